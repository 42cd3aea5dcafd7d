extends "res://support/ride_case.gd"

var wheel: Node3D


func before_each() -> void:
	super()
	wheel = Cast.add_wheel(seat, Vector3(0, 0.9, -0.35))


func _miss(role: String, target: Node3D) -> float:
	return pose.in_world(Rigs.bone(model, role)).origin.distance_to(target.global_position)


func test_hands_follow_a_turning_wheel_in_the_same_frame_at_speed() -> void:
	velocity = Vector3(0, 0, -30)
	turn_rate = 0.5
	await get_in()
	for frame in 40:
		await get_tree().process_frame
		wheel.rotation.z = sin(frame) * 1.5
		car.position.y += 0.1
		await drawn()
		check_less(_miss("LeftHand", seat.left_hand_target), 0.001)
		check_less(_miss("RightHand", seat.right_hand_target), 0.001)


func test_hands_stay_on_the_drawn_wheel_between_interpolated_ticks() -> void:
	Engine.physics_ticks_per_second = 10
	get_tree().physics_interpolation = true
	velocity = Vector3(0, 0, -30)
	await get_in()
	get_tree().physics_frame.connect(wheel.rotate_z.bind(0.1))
	await frames(12)
	for frame in 30:
		await drawn()
		var hand := (
			pose.skeleton.get_global_transform_interpolated()
			* pose.bones[Rigs.bone(model, "LeftHand")]
		)
		check_near(
			hand.origin, seat.left_hand_target.get_global_transform_interpolated().origin, 0.001
		)


func test_fingers_point_along_the_targets_minus_z() -> void:
	seat.left_hand_target.rotation = Vector3(0.4, 0.0, 0.0)
	await get_in()
	await frames(2)
	var hand := Rigs.bone(model, "LeftHand")
	var from_rest := (
		pose.in_world(hand).basis * pose.skeleton.get_bone_global_rest(hand).basis.inverse()
	)
	check_near(from_rest * Vector3.RIGHT, -seat.left_hand_target.global_basis.z, 0.05)
	check_near(from_rest * Vector3.UP, seat.left_hand_target.global_basis.y, 0.05)


func test_targets_fade_with_every_transition() -> void:
	Rigs.player(model).play("idle")
	Cast.add_wheel(other_seat, Vector3(0, 0.7, -0.3))
	await frames(2)
	var hand := Rigs.bone(model, "RightHand")
	var start := pose.bones[hand].origin
	var steps: Array[Callable] = [
		start_get_in, rider.request_shuffle.bind(other_seat), start_get_out
	]
	for step in steps:
		step.call()
		for frame in 40:
			var before := pose.bones[hand].origin
			await frames(1)
			check_less(pose.bones[hand].origin.distance_to(before), 0.08)
		if rider.is_seated():
			check_less(_miss("RightHand", rider.get_occupied_seat().right_hand_target), 0.001)
	check_near(pose.bones[hand].origin, start, 0.0001)


func test_an_instant_rider_holds_at_once_and_follows_a_new_target() -> void:
	start_get_in({instant = true})
	await drawn()
	check_less(_miss("LeftHand", seat.left_hand_target), 0.001)
	var pedal := Marker3D.new()
	pedal.position = Vector3(0.15, 0.2, -0.6)
	seat.add_child(pedal)
	seat.right_foot_target = pedal
	await seconds(0.3)
	check_less(_miss("RightFoot", pedal), 0.001)


func test_a_far_flat_or_freed_target_does_no_harm() -> void:
	await get_in()
	seat.left_hand_target.position.z = -1000.0
	seat.right_hand_target.scale = Vector3.ONE * 1e-30
	await frames(3)
	check(pose.bones.all(func(bone: Transform3D) -> bool: return bone.is_finite()))
	check_near(in_seat("LeftHand").distance_to(in_seat("LeftUpperArm")), 0.54, 0.005, "straight")
	wheel.free()
	await frames(3)
	check(pose.bones.all(func(bone: Transform3D) -> bool: return bone.is_finite()))
	await get_out()
