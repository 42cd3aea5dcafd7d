extends "res://support/slot_case.gd"
## A long item stays out of the head on its way from the back to the hands.

const Cast := preload("res://support/cast.gd")
const Flesh := preload("res://support/flesh.gd")
const EXAMPLE := "res://addons/ride_and_wield/starter/art/humanoid/humanoid.tscn"


func test_on_the_example_character_with_either_hand() -> void:
	use_body(load(EXAMPLE).instantiate())
	for is_left_handed: bool in [false, true]:
		held.left_handed = is_left_handed
		await _check_draws("the left hand" if is_left_handed else "the right hand")


func test_on_the_shared_humanoids() -> void:
	for who: String in Cast.HUMANOIDS:
		var model := load_shared_model(Cast.HUMANOIDS[who].file)
		if model == null:
			return
		model.add_child(AnimationPlayer.new())
		use_body(model)
		await _check_draws(who)


func test_a_gun_comes_round_under_the_arm_and_the_other_hand_meets_it() -> void:
	use_body(load(EXAMPLE).instantiate())
	var rifle := timed("rifle", 1.0, 1.0)
	rifle.holster = NativeFirstPersonItemConfig.HOLSTER_BACK
	held.item = rifle
	var has_met := false
	for frame in 60:
		await frames(1)
		if held.get_world_item().visible:
			var muzzle := item_at() * Vector3(0, 0.08, -0.57)
			check_less(muzzle.y, 1.6, "the muzzle stays under the eyes")
			var is_on_grip := hand("Left").distance_to(item_at() * rifle.off_grip.position) < 0.12
			has_met = has_met or (is_on_grip and item_at().basis.z.y > 0.25)
	check(has_met, "while the muzzle is still low")


func _check_draws(who: String) -> void:
	await frames(1)
	var flesh := Flesh.new(actor.skeleton, [actor.skeleton.find_bone(held.get_found_bones().Head)])
	for kind: String in ["rifle", "sword"]:
		var item := timed(kind, 0.45, 0.4)
		item.holster = NativeFirstPersonItemConfig.HOLSTER_BACK
		var deepest := 0.0
		var points := PackedVector3Array()
		for wanted: Resource in [item, null]:
			held.item = wanted
			for frame in 45:
				await frames(1)
				var holder := held.get_world_item()
				if holder.visible:
					points = points if points else Flesh.surface_of(holder, 200)
					var socket := holder.get_parent_node_3d().transform
					deepest = maxf(deepest, flesh.depth(actor.pose, socket * points))
		check(not points.is_empty(), "it was drawn")
		check_less(deepest, 0.005, "%s, %s" % [who, kind])
