extends "res://support/mount_case.gd"
## What counts as a seat's speed, and where riders are drawn after a jump.

var car
var rider
var player


func before_each():
	car = make_mount([Vector3.UP])
	rider = make_walker()
	player = rider.get_parent()
	await ticks(2)


func drive(count, speed):
	for tick in count:
		car.position.z -= speed / 60.0
		await ticks(1)


## Queued nodes are freed as the last thing before drawing.
func just_before_drawing():
	var last = add(self, Node.new())
	last.queue_free()
	await last.tree_exiting


func test_a_teleport_leaves_the_exit_velocity_as_it_was():
	for is_interpolated in [false, true]:
		get_tree().physics_interpolation = is_interpolated
		for trip in [[0, 1000, 1], [0, 3, 8], [20, -1000, 3], [20, 5, 12]]:
			sit(rider, seat(car))
			await drive(35, trip[0])
			car.position.x += trip[1]
			car.reset_physics_interpolation()
			await drive(trip[2], trip[0])
			rider.request_dismount(true)
			check_near(player.velocity, Vector3(0, 0, -trip[0]), 0.05, str(trip))
			await ticks(6)


func test_an_origin_shift_during_a_get_out_flings_nobody():
	sit(rider, seat(car))
	await ticks(30)
	rider.request_dismount()
	await ticks(20)
	car.position.x -= 1000
	player.position.x -= 1000
	await until(func(): return not rider.is_mounted())
	check_near(player.velocity, Vector3.ZERO, 0.01)


func test_a_parked_mount_is_never_too_fast_after_a_shift():
	mountable(car).max_entry_speed = 2
	await ticks(30)
	car.position.x -= 1000
	player.position.x -= 1000
	for tick in 40:
		await ticks(1)
		check(rider.can_mount(car))


func test_short_jumps_in_a_row_are_speed_unless_the_game_says_otherwise():
	for is_told in [false, true]:
		sit(rider, seat(car))
		for jump in 8:
			car.position.x += 1
			if is_told:
				mountable(car).notify_teleported()
			await ticks(5)
		rider.request_dismount(true)
		check_near(player.velocity.x, 0.0 if is_told else 12.0, 0.01)


func test_a_seat_that_moves_within_its_mount_adds_its_own_velocity():
	var lift = add(car, Node3D.new(), "Lift")
	var on_lift = add(lift, MountSeat3D.new())
	mountable(car).max_exit_speed = 4
	for pair in [[lift, on_lift], [seat(car), seat(car)]]:
		sit(rider, pair[1])
		for tick in 30:
			pair[0].position.y += 0.05
			await drive(1, 3)
		check_refused(rider.check_dismount(), MountResult.REASON_TOO_FAST)
		rider.request_dismount(true)
		check_near(player.velocity, Vector3(0, 3, -3), 0.01)


func test_a_mount_moved_after_a_timer_is_drawn_with_its_rider():
	sit(rider, seat(car))
	for has_tween in [false, true]:
		if has_tween:
			create_tween().tween_interval(5)
		await get_tree().create_timer(0.1).timeout
		car.position.x += 50
		await just_before_drawing()
		check_near(player.global_position, seat(car).global_position, 0.001)
		await ticks(1)


func test_each_part_of_a_mount_that_a_timer_moves_is_drawn_with_its_own_rider():
	var parts = [add(car, Node3D.new(), "Turret"), add(car, Node3D.new(), "Sidecar")]
	var seats = parts.map(func(part): return add(part, MountSeat3D.new(), "Seat"))
	var riders = [make_rider(), make_rider()]
	for index in 2:
		sit(riders[index], seats[index])
	for index in [0, 1, 0]:
		await get_tree().create_timer(0.1).timeout
		parts[index].position.x += 5
		await just_before_drawing()
		check_near(riders[index].get_parent().global_position, seats[index].global_position, 0.001)
	# Reading a node that is outside the tree would log an error.
	riders[0].request_dismount(true)
	seats[0].reparent(car)
	car.remove_child(parts[0])
	await ticks(3)
	parts[0].free()
	await ticks(3)
	check(riders[1].is_seated())


func test_a_camera_finds_a_rider_who_is_not_interpolated_where_it_is_drawn():
	get_tree().physics_interpolation = true
	Engine.physics_ticks_per_second = 23
	var move = func(): car.position.z -= 1
	get_tree().physics_frame.connect(move)
	physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
	car.physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_ON
	for mode in [Node.PHYSICS_INTERPOLATION_MODE_OFF, Node.PHYSICS_INTERPOLATION_MODE_INHERIT]:
		player.physics_interpolation_mode = mode
		sit(rider, seat(car))
		seat(car).get_global_transform_interpolated()
		await ticks(4)
		for frame in 20:
			await frames(1)
			var drawn = seat(car).get_global_transform_interpolated()
			check_near(player.global_position, drawn.origin, 0.001)
		rider.request_dismount(true)
		check_eq(player.physics_interpolation_mode, mode)
	get_tree().physics_frame.disconnect(move)


func test_a_forced_exit_follows_an_animatable_body_once_it_has_moved():
	ground()
	for is_synced in [true, false]:
		var body = add(self, build_car(AnimatableBody3D.new()), "Body", Vector3(0, 0, 20))
		body.sync_to_physics = is_synced
		sit(rider, seat(body))
		await ticks(3)
		await get_tree().process_frame
		body.global_position = Vector3(100, 0, 0)
		if is_synced:
			var held = PhysicsServer3D.body_get_direct_state(body.get_rid()).transform
			check_near(held.origin, Vector3(0, 0, 20), 0.001, "the engine hides the new place")
			await get_tree().physics_frame
			await get_tree().physics_frame
		rider.request_dismount(true)
		check_near(player.position, Vector3(98.55, 0, 0), 0.01)
		check_near(player.velocity, Vector3.ZERO, 0.01)
		body.free()
