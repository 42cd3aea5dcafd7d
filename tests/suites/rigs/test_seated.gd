extends "res://support/ride_case.gd"
## Rigs of unusual shapes, in a seat.

const OddRigs := preload("res://support/odd_rigs.gd")
const WHEEL := Vector3(0, 0.35, -0.35)


func before_each() -> void:
	super()
	seat.alignment = MountSeat3D.ALIGN_HIPS


func _hip_joints() -> Vector3:
	return (in_seat("LeftUpperLeg") + in_seat("RightUpperLeg")) / 2.0


## Where a limb's lower bone ends, in the seat's frame, whether or not a hand or foot is there.
func _end_of(side: String, lower: String, end: String) -> Vector3:
	var bone := Rigs.bone(model, side + lower)
	var at_rest: Vector3 = Rigs.BONES[end][1] * Vector3(1 if side == "Left" else -1, 1, 1)
	var point := pose.skeleton.get_bone_global_rest(bone).affine_inverse() * at_rest
	return seat.to_local(pose.in_world(bone) * point)


func _add_pedal(at: Vector3) -> Node3D:
	var pedal: Node3D = Clips.with(Marker3D.new(), {position = at})
	seat.add_child(pedal)
	return pedal


func test_every_shape_sits_in_one_piece_with_its_hip_joints_at_the_marker() -> void:
	for shape in OddRigs.SHAPES:
		for scheme: String in ["unreal", "unknown"]:
			var label := "%s, %s" % [shape, scheme]
			use_model(OddRigs.shaped(shape, scheme))
			await get_in()
			await frames(2)
			check_less(_hip_joints().length(), 0.051, label)
			check_less(in_seat("Hips").length(), 0.15, label)
			check_near(in_seat("Head").y - _hip_joints().y, 0.7, 0.02, label)
			check_near(
				in_seat("LeftLowerLeg") - _hip_joints(), Vector3(-0.15, 0, -0.4), 0.04, label
			)
			check_near(in_seat("LeftFoot"), _end_of("Left", "LowerLeg", "Foot"), 0.001, label)


func test_every_shape_reaches_the_targets_on_its_own_side() -> void:
	Cast.add_wheel(seat, WHEEL)
	seat.left_foot_target = _add_pedal(Vector3(-0.1, -0.3, -0.55))
	for shape in OddRigs.SHAPES:
		use_model(OddRigs.shaped(shape))
		await get_in()
		await frames(2)
		var has_hand := Rigs.bone(model, "LeftHand") >= 0
		var wrist := _end_of("Left", "LowerArm", "Hand")
		check_near(wrist, WHEEL + Vector3(-0.17, 0, 0), 0.001 if has_hand else 0.04, shape)
		if has_hand:
			check_near(in_seat("LeftHand"), wrist, 0.001, shape)
		check_near(in_seat("LeftFoot"), seat.left_foot_target.position, 0.001, shape)
		check_near(in_seat("LeftFoot"), _end_of("Left", "LowerLeg", "Foot"), 0.001, shape)


func test_loose_feet_stay_on_their_shins_while_the_posture_fades() -> void:
	use_model(OddRigs.shaped("loose_feet"))
	start_get_in()
	for frame in 80:
		if frame == 40:
			start_get_out()
		await frames(1)
		check_near(in_seat("RightFoot"), _end_of("Right", "LowerLeg", "Foot"), 0.001)


func test_only_hips_that_lie_well_above_the_joints_give_way_to_them() -> void:
	for has_clip: bool in [false, true]:
		for is_high: bool in [false, true]:
			use_model(OddRigs.shaped("high_hips") if is_high else Rigs.humanoid())
			use([turning(Clips.SEATED, [30])] if has_clip else [])
			await get_in()
			await frames(2)
			check_near(_hip_joints() if is_high else in_seat("Hips"), Vector3.ZERO, 0.001)


func test_arms_never_cross_when_the_rider_or_the_car_is_mirrored() -> void:
	Cast.add_wheel(seat, WHEEL)
	for mirrored: Array in [["model"], ["actor"], ["car"], ["model", "car"], ["seat"]]:
		car.transform = Transform3D()
		seat.basis = Basis()
		use_model(Rigs.humanoid())
		for property: String in mirrored:
			get(property).scale.x = -1.0
		await get_in({instant = true})
		await frames(12)
		for side in OddRigs.SIDES:
			var grip := WHEEL + Vector3(0.17 * signf(in_seat(side + "UpperArm").x), 0, 0)
			check_near(in_seat(side + "Hand"), grip, 0.001, str(mirrored))
		check_less(in_seat("LeftLowerLeg").z, -0.3, str(mirrored))
		check_near(in_seat("Hips"), Vector3.ZERO, 0.001, str(mirrored))


func test_a_mirrored_rider_takes_a_posture_on_the_seats_side() -> void:
	seat.custom_posture = Clips.with(MountPosture.new(), {right_upper_arm = Vector3.RIGHT})
	model.scale.x = -1.0
	await get_in()
	await frames(2)
	var raised := in_seat("LeftLowerArm") - in_seat("LeftUpperArm")
	check_near(raised.normalized(), Vector3.RIGHT, 0.001)


func test_a_root_bone_that_is_scaled_or_mirrored_still_reaches() -> void:
	Cast.add_wheel(seat, WHEEL)
	for size: Vector3 in [Vector3.ONE * 1.2, Vector3(-1, 1, 1)]:
		use_model(Rigs.humanoid())
		pose.skeleton.set_bone_rest(0, Transform3D(Basis.from_scale(size), Vector3.ZERO))
		pose.skeleton.reset_bone_poses()
		await get_in()
		await frames(2)
		check_near(in_seat("LeftHand"), WHEEL + Vector3(-0.17 * signf(size.x), 0, 0), 0.001)
		check_near(in_seat("Hips"), Vector3.ZERO, 0.001)
		check_less(in_seat("LeftLowerLeg").z, -0.3)


func test_a_bone_map_corrects_a_rig_even_during_a_ride() -> void:
	Cast.add_wheel(seat, WHEEL)
	use_model(OddRigs.misnamed())
	await get_in()
	check(rider.get_found_bones().LeftHand != Rigs.bone_name(model, "LeftHand"))
	rider.bone_map = OddRigs.bone_map(model)
	await seconds(0.5)
	check_eq(rider.get_found_bones().LeftHand, StringName(Rigs.bone_name(model, "LeftHand")))
	check_near(in_seat("LeftHand"), WHEEL + Vector3(-0.17, 0, 0), 0.001)
	check_less(in_seat("LeftLowerLeg").z, -0.3)


func test_a_bone_map_with_a_missing_bone_warns_once_and_the_rest_is_found() -> void:
	var map := BoneMap.new()
	expect_warning("bone_map has no profile")
	rider.bone_map = map
	check_eq(rider.get_found_bones().Hips, &"Hips", "a map with no profile")
	use_model(Rigs.humanoid({scheme = "mixamo"}))
	map.profile = SkeletonProfileHumanoid.new()
	map.set_skeleton_bone_name("LeftHand", "paw")
	rider.bone_map = map
	expect_warning('bone_map gives LeftHand the bone "paw"')
	await get_in()
	await frames(2)
	check_less(in_seat("LeftLowerLeg").z, -0.3)


func test_the_map_that_a_model_was_imported_with_still_fits_it() -> void:
	var original := Rigs.humanoid({scheme = "mixamo"})
	rider.bone_map = OddRigs.bone_map(original)
	original.free()
	await get_in()
	check_eq(rider.get_found_bones().RightFoot, &"RightFoot")


func test_found_bones_leave_out_what_the_rig_lacks() -> void:
	use_model(OddRigs.shaped("no_hands_or_neck"))
	var found := rider.get_found_bones()
	check_eq([found.Neck, found.LeftHand, found.LeftLowerArm], [&"", &"", &"lowerarm_l"])
	use_model(null)
	check_eq(rider.get_found_bones(), {})
