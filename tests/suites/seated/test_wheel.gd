extends "res://support/seat_case.gd"
## `steering_wheel` and `hand_grip`.

const Wielder := preload("res://support/wielder.gd")
## A wrist is about a palm from the rim that its fist holds.
const PALM := 0.15


func _check_steering(label: String) -> void:
	use_mount("car")
	add_wheel()
	await settle()
	for speed: float in [-4.0, 9.0, -40.0]:
		var shots := await watch(70, func(_frame): wheel.rotation.z += speed * TICK)
		var nearest := func(shot):
			return minf(from_rim(shot[LEFT_HAND]), from_rim(shot[RIGHT_HAND]))
		check_less(shots.map(nearest).max(), PALM, label + ": one hand always holds")
		check(shots.all(func(shot): return shot[LEFT_HAND].x < shot[RIGHT_HAND].x - 0.08), label)
		check(furthest(shots, LEFT_HAND, shots[0]) > 0.1, label + ": the hands work")
		check_less(top_speed(shots), 8.0, label)


func _finger_bend() -> float:
	return pose.turn(pose.skeleton.find_bone("LeftMiddleIntermediate"))


func test_hands_never_cross_however_far_and_fast_it_turns() -> void:
	await _check_steering("generated")
	use_starter()
	await _check_steering("starter")


func test_real_characters_steer() -> void:
	for who: String in ["quaternius", "m2m"]:
		if use_rider(who):
			await _check_steering(who)


func test_a_small_turn_carries_the_fist_with_the_rim() -> void:
	use_starter()
	add_wheel()
	await settle()
	var knuckle := pose.skeleton.find_bone("RightMiddleProximal")
	var before := wheel.to_local(pose.in_world(knuckle).origin)
	check_less(from_rim(seat.to_local(pose.in_world(knuckle).origin)), 0.05)
	await watch(20, func(_frame): wheel.rotation.z += 0.02)
	check_near(wheel.to_local(pose.in_world(knuckle).origin), before, 0.015)


func test_a_get_in_ends_on_the_rim_of_a_turned_wheel() -> void:
	seat.left_hand_target = null
	seat.right_hand_target = null
	add_wheel()
	wheel.rotation.z = 2.0
	var shots := await film(start_get_in)
	check_less(top_speed(shots), 8.0)
	check_less(top_speed([shots[-1]] + await watch(20)), 0.1, "nothing moves after it")
	check_less(from_rim(shots[-1][LEFT_HAND]), PALM)
	check_less(top_speed(await film(start_get_out)), 8.0)


func test_one_hand_steers_while_the_other_holds_an_item() -> void:
	var held := HeldItemComponent.new()
	actor.add_child(held)
	var arms := {"RightUpperArm": Vector3(0, 30, 0), "LeftUpperArm": Vector3(0, 0, -80)}
	held.equip(Wielder.item({fallback_animation = Rigs.clip(model, arms)}))
	seat.item_policy = MountSeat3D.ITEMS_ALLOW
	add_wheel()
	var calm := await settle()
	var shots := await watch(90, func(_frame): wheel.rotation.z += 5.0 * TICK)
	check_less(furthest(shots, RIGHT_HAND, calm), 0.005)
	check(from_rim(calm[RIGHT_HAND]) > 0.2 and furthest(shots, LEFT_HAND, calm) > 0.1)
	check_less(shots.map(func(shot): return from_rim(shot[LEFT_HAND])).max(), PALM + 0.06)


func test_hands_go_to_their_targets_when_the_wheel_is_freed() -> void:
	add_wheel()
	var calm := await settle()
	wheel.free()
	var shots := await watch(40)
	check_less(top_speed([calm] + shots), 3.0)
	check_near(seat.to_global(shots[-1][LEFT_HAND]), seat.left_hand_target.global_position, 0.001)


func test_hand_grip_closes_the_fingers_at_a_target_only() -> void:
	use_starter()
	await settle()
	var open := _finger_bend()
	seat.hand_grip = 1.0
	await watch(20)
	var closed := _finger_bend()
	check(closed > open + 15.0, "from %f to %f" % [open, closed])
	seat.left_hand_target = null
	await watch(20)
	check_near(_finger_bend(), open, 3.0)
