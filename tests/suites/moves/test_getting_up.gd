extends "res://support/move_case.gd"
## How a rider who has been thrown gets up from its ragdoll.

const Ragdoll := preload("res://addons/ride_and_wield/starter/scripts/ragdoll.gd")


func _check_gets_up(thrown: Vector3, is_twisted := false) -> void:
	var ground := StaticBody3D.new()
	var shape := CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	shape.shape.size = Vector3(40, 1, 40)
	shape.position.y = -0.5
	ground.add_child(shape)
	add_child(ground)
	use_starter()
	use_mount("motorcycle")
	var names := {}
	for bone in pose.skeleton.get_bone_count():
		names[pose.skeleton.get_bone_name(bone)] = pose.skeleton.get_bone_name(bone)
	Ragdoll.add_to(pose.skeleton, names)
	await get_in({instant = true})
	await frames(5)
	check(rider.throw_off(thrown).ok)
	await seconds(3.0)
	if is_twisted:
		for body: PhysicalBone3D in model.find_children("*", "PhysicalBone3D", true, false):
			if body.get(&"bone_name") == "LeftUpperLeg":
				body.rotate_object_local(Vector3.RIGHT, 2.8)
	check(rider.recover().ok)
	var shots := []
	for frame in 40:
		await drawn()
		shots.append(bones.map(func(bone): return actor.to_local(pose.in_world(bone).origin)))
	check_less(shots[0][HIPS].y, 0.3, "it starts lying")
	check_less(0.85, shots[-1][HIPS].y, "and ends standing")
	for shot: Array in shots:
		check_less(-0.05, shot.map(func(at): return at.y).min(), "nothing goes into the ground")
		for foot: int in [LEFT_FOOT, RIGHT_FOOT]:
			check_less(shot[foot].y, maxf(shots[0][foot].y, 0.25) + 0.08, "no foot is swung up")
		if shot[HIPS].y > 0.65:
			# The crouch has its feet side by side, and the character's own idle staggers them.
			for foot: int in [LEFT_FOOT, RIGHT_FOOT]:
				check_near(shot[foot], shots[-1][foot], 0.2, "the hips rise over planted feet")


func test_from_a_fall_forwards() -> void:
	await _check_gets_up(Vector3(0, 3.5, -5))


func test_with_a_thigh_that_a_loose_joint_has_let_twist_round() -> void:
	await _check_gets_up(Vector3(0, 3.5, -5), true)


func test_from_a_fall_backwards() -> void:
	await _check_gets_up(Vector3(0, 3.5, 5))
