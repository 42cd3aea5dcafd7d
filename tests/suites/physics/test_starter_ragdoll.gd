extends "res://support/mount_case.gd"
## The hinges of the ragdoll that the starter scenes build.

const STARTER = "res://addons/ride_and_wield/starter/"
const StarterRagdoll = preload(STARTER + "scripts/ragdoll.gd")


## How far the lower half of a limb has turned towards the character's front, from the upper half.
func bend(parts, limb, front):
	var upper = parts["LeftUpper" + limb]
	var carried = upper.body.global_basis * upper.rest.inverse() * front
	return parts["LeftLower" + limb].body.global_basis.x.dot(carried)


func test_knees_fold_back_and_elbows_forwards_however_the_skeleton_is_turned():
	for turn in [0.0, PI]:
		var model = load(STARTER + "art/humanoid/humanoid.tscn").instantiate()
		var skeleton = model.get_node("%GeneralSkeleton")
		skeleton.rotation.y = turn
		model.get_node("AnimationPlayer").free()
		var rider = add(model, RiderComponent.new())
		add(self, model)
		StarterRagdoll.add_to(skeleton, rider.get_found_bones())
		var simulator = skeleton.get_child(-1)
		simulator.active = true
		simulator.physical_bones_start_simulation()
		var front = skeleton.global_basis.z
		var parts = {}
		for body in simulator.get_children():
			parts[body.get("bone_name")] = {body = body, rest = body.global_basis}
		await ticks(2)
		for limb in ["Leg", "Arm"]:
			var lower = parts["LeftLower" + limb].body
			var way = front if limb == "Arm" else -front
			lower.apply_impulse(way * 4.0, lower.global_basis.x * 0.2)
		await ticks(10)
		check_less(bend(parts, "Leg", front), -0.25, "the knee")
		check_less(0.25, bend(parts, "Arm", front), "the elbow")
		model.free()
