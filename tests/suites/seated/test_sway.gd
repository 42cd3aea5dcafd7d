extends "res://support/seat_case.gd"
## `body_sway` and `keep_upright`.

var braking := 0.0


func _physics_process(delta: float) -> void:
	velocity = velocity.move_toward(Vector3.ZERO, braking * delta)
	super(delta)


func _check_braking(label: String) -> void:
	use_mount("car")
	seat.body_sway = 1.0
	braking = 0.0
	velocity = Vector3(0, 0, -12)
	var calm := await settle()
	braking = 9.81
	var shots := await watch(60)
	var ahead: float = calm[HEAD].z - shots[-1][HEAD].z
	note("%s: braking moves the head %.0f cm" % [label, ahead * 100.0])
	check(ahead > 0.05 and furthest(shots, HEAD, calm) < 0.25, "%s: %f" % [label, ahead])
	for joint: int in [LEFT_HAND, RIGHT_HAND, LEFT_FOOT, RIGHT_FOOT]:
		check_less(furthest(shots, joint, calm), 0.002, "%s: joint %d stays" % [label, joint])
	await seconds(1.8)
	check_less(furthest(await watch(1), HEAD, calm), 0.003, label + " comes back")


func test_braking_moves_the_head_forwards_and_leaves_hands_and_feet() -> void:
	await _check_braking("generated")
	use_starter()
	await _check_braking("starter")


func test_braking_with_real_characters() -> void:
	for who: String in Cast.HUMANOIDS:
		if use_rider(who):
			await _check_braking(who)


func test_a_corner_sways_outwards_at_any_tick_rate_with_or_without_interpolation() -> void:
	var sways := []
	for setting: Array in [[60, false], [25, false], [25, true], [144, true]]:
		Engine.physics_ticks_per_second = setting[0]
		get_tree().physics_interpolation = setting[1]
		use_rider()
		use_mount("car")
		seat.body_sway = 1.0
		velocity = Vector3(0, 0, -10)
		turn_rate = 0.6
		await settle()
		await seconds(1.2)
		await drawn()
		sways.append(-pose.bones[bones[HEAD]].origin.x)
	check(sways[0] > 0.04, "to the right in a left turn: %s" % [sways])
	check_less(sways.max() - sways.min(), 0.005, str(sways))


func test_teleports_and_pauses_are_not_felt() -> void:
	seat.body_sway = 1.0
	velocity = Vector3(0, 0, -20)
	var calm := await settle()
	for jump: float in [0.6, 4.0, 500.0]:
		car.position.x += jump
		check_less(furthest(await watch(40), HEAD, calm), 0.003, "a jump of %s m" % jump)
	get_tree().paused = true
	await frames(30)
	get_tree().paused = false
	check_less(furthest(await watch(30), HEAD, calm), 0.003, "a pause")


func test_a_mount_that_moves_in_uneven_network_steps_shakes_nobody_and_still_brakes() -> void:
	seat.body_sway = 1.0
	var calm := await settle()
	var follow := func(frame: int, start: float, slowing: float) -> void:
		var packet := floori(frame / 3.0)
		if frame % 3 == packet * packet % 5 % 3:
			var time := packet * 3 * TICK
			car.position.z = start - 25.0 * time + slowing * time * time / 2.0
	await watch(180, follow.bind(0.0, 0.0))
	check_less(furthest(await watch(120, follow.bind(-75.0, 0.0)), HEAD, calm), 0.025)
	var shots := await watch(140, follow.bind(-125.0, 9.81))
	check(calm[HEAD].z - shots[-1][HEAD].z > 0.05, "forwards under braking")
	check_less(top_speed(shots), 0.5)


func test_a_gallop_rocks_the_rider() -> void:
	if not use_horse():
		return
	seat.body_sway = 1.0
	await settle()
	var shots := await watch(60)
	check(furthest(shots, HEAD, shots[0]) > 0.02, "the head moves against the saddle")
	check_less(top_speed(shots), 3.0)


func test_the_trunk_stays_upright_on_a_tilted_seat() -> void:
	use_mount("horse")
	var level := await settle()
	var trunk := func(shot: Array) -> Vector3: return shot[HEAD] - shot[HIPS]
	car.rotation.x = 0.7
	for amount: float in [0.0, 0.5, 1.0]:
		seat.keep_upright = amount
		var shots := await watch(50)
		var tilt: float = (seat.global_basis * trunk.call(shots[-1])).angle_to(trunk.call(level))
		check_near(tilt, 0.7 * (1.0 - amount), 0.15, "at %s" % amount)
		check_less(furthest(shots, LEFT_FOOT, level), 0.002)
	check_less(top_speed(await watch(180, func(_frame): car.rotate_z(TAU / 180.0))), 2.5, "a roll")


func test_silly_settings_warn_once_and_fall_back() -> void:
	add_wheel()
	var calm := await settle()
	for property: String in ["body_sway", "keep_upright", "hand_grip", "steering_wheel_radius"]:
		expect_warning(property + " is NaN", 1)
		seat.set(property, NAN)
	var shots := await watch(20)
	check_less(furthest(shots, HEAD, calm) + furthest(shots, LEFT_HAND, calm), 0.001)
