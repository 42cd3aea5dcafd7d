extends "res://support/ride_case.gd"


func _direction(from: String, to: String) -> Vector3:
	return (in_seat(to) - in_seat(from)).normalized()


func test_any_humanoid_sits_by_default_with_its_feet_on_the_floor() -> void:
	var rigs := [{z_up = true, scale = 0.01}, {without = ["Root", "Neck", "Hand", "Toes"]}]
	for scheme in Rigs.SCHEMES:
		rigs.append({scheme = scheme})
	for options: Dictionary in rigs:
		use_model(Rigs.humanoid(options))
		Rigs.player(model).play("run")
		await get_in()
		await frames(2)
		check_at(seat.global_transform)
		check_near(in_seat("Hips"), Vector3(0, 0.56, 0), 0.03, str(options))
		check_near(in_seat("LeftFoot").y, 0.08, 0.001, str(options))
		check_near(_direction("LeftUpperLeg", "LeftLowerLeg"), Vector3.FORWARD, 0.2, str(options))
		check_near(_direction("RightLowerLeg", "RightFoot"), Vector3.DOWN, 0.3, str(options))


func test_the_posture_blends_in_over_the_slide_and_out_again() -> void:
	var heights := [0.95]
	start_get_in()
	for frame in 80:
		if frame == 40:
			start_get_out()
		await frames(1)
		var height := pose.bones[Rigs.bone(model, "Hips")].origin.y
		check_less(absf(height - heights[-1]), 0.04, "frame %d" % frame)
		heights.append(height)
	check_near(heights[16], 0.755, 0.05)
	check_near(heights[35], 0.56, 0.03)
	check_near(heights[-1], 0.95, 0.0001)


func test_straddle_stand_and_none_can_be_chosen_while_seated() -> void:
	await get_in()
	seat.posture = MountSeat3D.POSTURE_STRADDLE
	await seconds(0.3)
	check(in_seat("RightLowerLeg").x > 0.3 and in_seat("LeftLowerLeg").x < -0.3, "knees apart")
	seat.posture = MountSeat3D.POSTURE_STAND
	await seconds(0.3)
	check_near(in_seat("Hips").y, 0.95, 0.02)
	check_near(_direction("LeftUpperArm", "LeftLowerArm"), Vector3.DOWN, 0.3)
	seat.posture = MountSeat3D.POSTURE_NONE
	await seconds(0.5)
	check_near(_direction("LeftUpperArm", "LeftLowerArm"), Vector3.LEFT, 0.1, "the T-pose")


func test_a_custom_posture_points_each_limb_and_ignores_unusable_directions() -> void:
	var wave := {
		right_upper_arm = Vector3(2, 0, 0), right_forearm = Vector3.UP, spine = Vector3.ZERO
	}
	seat.custom_posture = Clips.with(
		MountPosture.new(), wave.merged({left_upper_arm = Vector3(NAN, 0, 0)})
	)
	await get_in()
	await frames(2)
	check_near(_direction("RightUpperArm", "RightLowerArm"), Vector3.RIGHT, 0.001)
	check_near(_direction("RightLowerArm", "RightHand"), Vector3.UP, 0.001)
	check_near(_direction("LeftUpperArm", "LeftLowerArm"), Vector3.LEFT, 0.1)


func test_hips_alignment_seats_riders_of_any_size_on_the_marker() -> void:
	seat.alignment = MountSeat3D.ALIGN_HIPS
	for posture in 4:
		seat.posture = posture
		use_model(Rigs.humanoid({z_up = true, scale = 0.01}))
		actor.scale = Vector3.ONE * (0.6 + 0.3 * posture)
		await get_in()
		await frames(2)
		check_near(in_seat("Hips"), Vector3.ZERO, 0.001, str(posture))
	seat.posture = MountSeat3D.POSTURE_SIT
	await seconds(0.3)
	check_near(in_seat("Hips"), Vector3.ZERO, 0.001, "after a change of posture")


func test_a_turned_model_that_faces_plus_z_is_aligned_and_reaches_its_targets() -> void:
	rider.model = model
	rider.facing = RiderComponent.FACING_PLUS_Z
	model.rotation.y = 1.0
	seat.alignment = MountSeat3D.ALIGN_HIPS
	Cast.add_wheel(seat, Vector3(0, 0.35, -0.35))
	await get_in()
	await frames(2)
	check_near(in_seat("Hips"), Vector3.ZERO, 0.001)
	check_near(in_seat("LeftHand"), Vector3(-0.17, 0.35, -0.35), 0.001)


func test_a_seated_clip_takes_the_place_of_the_posture() -> void:
	use([turning(Clips.SEATED, [30])])
	await get_in()
	await frames(2)
	check_near(in_seat("Hips").y, 0.95, 0.001)


func test_a_skeleton_that_is_no_humanoid_is_left_alone() -> void:
	var bones := Skeleton3D.new()
	bones.add_bone("Blob")
	use_model(bones)
	seat.alignment = MountSeat3D.ALIGN_HIPS
	Cast.add_wheel(seat, Vector3.ONE)
	await get_in()
	check_at(seat.global_transform)
	check_eq(pose.locals[0], Transform3D.IDENTITY)


func test_a_model_swapped_while_seated_is_posed_once_its_skeleton_is_assigned() -> void:
	await get_in()
	model.free()
	model = Rigs.humanoid({scheme = "mixamo", without = ["Neck", "Toes"]})
	model.rotation.y = PI
	actor.add_child(model)
	pose = FinalPose.new(Rigs.skeleton(model))
	rider.skeleton = pose.skeleton
	await frames(2)
	check_near(in_seat("Hips").y, 0.56, 0.03)


func test_a_skeleton_that_loses_its_bones_while_seated_logs_nothing() -> void:
	Cast.add_wheel(seat, Vector3(0, 0.9, -0.35))
	await get_in()
	pose.skeleton.get_node("Body").free()
	pose.skeleton.clear_bones()
	await frames(3)
	await get_out()
