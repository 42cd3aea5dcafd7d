extends "res://support/mount_case.gd"
## The path of the procedural slide, and doors.

var car
var entry
var rider
var player


func before_each():
	car = make_mount([Vector3(0, 1, 0), Vector3(0, 1, 1)])
	entry = add_entry(seat(car), Vector3(-2, -1, 0))
	rider = make_rider(entry.global_position)
	player = rider.get_parent()


func in_seat():
	return seat(car).to_local(player.global_position)


func hang_door():
	entry.door = add(car, Node3D.new(), "Door", Vector3(-1, 0, 0))
	entry.door_open_rotation = Vector3(0, 1, 0)
	entry.door_open_offset = Vector3(0, 0, 0.5)
	return entry.door


func test_the_slide_is_a_smoothstep_with_an_arc_in_the_seats_frame():
	rider.slide_duration = 1.0
	rider.request_mount(car)
	for tick in range(1, 60):
		car.position.z -= 0.5
		car.rotate(Vector3(1, 1, 0).normalized(), 0.02)
		await ticks(1)
		var eased = smoothstep(0, 1, tick / 60.0)
		var arc = Vector3.UP * eased * (1 - eased)
		check_near(in_seat(), entry.position * (1 - eased) + arc, 0.001, "tick %d" % tick)


func test_a_curve_replaces_the_smoothstep():
	rider.slide_duration = 1.0
	rider.slide_arc_height = 0.0
	rider.slide_easing = Curve.new()
	rider.slide_easing.add_point(Vector2.ZERO, 1, 1)
	rider.slide_easing.add_point(Vector2.ONE, 1, 1)
	rider.request_mount(car)
	await ticks(15)
	check_near(in_seat(), entry.position * 0.75, 0.001)


func test_a_rider_who_stands_elsewhere_joins_the_path_with_no_jump():
	player.position += Vector3(-1, 0, 2)
	var last = player.position
	rider.request_mount(car)
	check_near(player.position, last, 0.0001)
	for tick in SLIDE_TICKS:
		await ticks(1)
		check_less(player.position.distance_to(last), 0.27 if tick else 0.04)
		last = player.position


func test_rotation_is_interpolated_unless_turned_off():
	for turns in [true, false]:
		rider.request_dismount(true)
		player.rotation.y = 2.0
		rider.slide_duration = 1.0
		rider.slide_interpolate_rotation = turns
		rider.request_mount(car)
		await ticks(30)
		check_near(player.rotation.y, 1.0 if turns else 2.0, 0.001)
		await ticks(30)
		check_near(player.rotation.y, 0.0, 0.001)


func test_a_rider_fetched_from_far_away_sits_exactly():
	player.position = Vector3(31234.5, 80, -17654.25)
	player.rotation.y = 1.0
	sit(rider, seat(car))
	check_near(in_seat(), Vector3.ZERO, 0.00001)


func test_a_plus_z_rider_faces_the_seats_forward():
	rider.facing = RiderComponent.FACING_PLUS_Z
	car.rotation.y = 0.7
	sit(rider, seat(car))
	check_near(player.global_basis.z, -seat(car).global_basis.z, 0.0001)


func test_with_a_model_the_model_turns_and_the_body_does_not():
	rider.model = add(player, Node3D.new(), "Model", Vector3(0, 0.2, 0))
	rider.model.rotation.y = 2.0
	car.rotation = Vector3(0.3, 0.7, 0)
	sit(rider, seat(car))
	check(rider.model.global_basis.is_equal_approx(seat(car).global_basis))
	check_near(seat(car).to_local(rider.model.global_position), Vector3(0, 0.2, 0), 0.0001)
	rider.request_dismount(true)
	check(player.basis.is_equal_approx(Basis.IDENTITY))
	check_near(rider.model.position, Vector3(0, 0.2, 0), 0.0001)
	check_near(rider.model.global_basis.y, Vector3.UP, 0.0001)


func test_the_riders_scale_survives_any_scale_of_the_mount():
	player.scale = Vector3.ONE * 1.5
	rider.reach = 100
	seat(car).rotation = Vector3(0.2, 0.6, 0)
	for size in [Vector3.ONE * 0.01, Vector3.ONE * 3, Vector3(1, 2, 3)]:
		car.scale = size
		for start in [
			rider.request_mount_with_options.bind(request({seat = seat(car)})),
			rider.request_dismount
		]:
			check(start.call().ok)
			await ticks(SLIDE_TICKS)
			check(player.global_basis.is_conformal())
			check_near(player.scale, Vector3.ONE * 1.5, 0.0001)


func test_a_door_node_swings_open_and_shuts_exactly():
	var door = hang_door()
	var closed = door.transform
	var heard = record(entry, ["door_changed"])
	rider.request_mount(car)
	await ticks(20)
	check(entry.is_door_open() and mountable(car).is_seat_door_open(seat(car)))
	check_near(door.rotation.y, 1.0, 0.0001)
	check_near(door.position, Vector3(-1, 0, 0.5), 0.0001)
	await ticks(40)
	check_eq([door.transform, heard], [closed, ["door_changed true", "door_changed false"]])


func test_a_shared_door_closes_when_the_last_rider_lets_go():
	seat(car, 1).entry_points = [null, entry]
	var heard = record(entry, ["door_changed"])
	rider.request_mount(car)
	await ticks(20)
	check(make_rider(entry.global_position).request_mount(car).ok)
	await ticks(20)
	check(rider.is_seated() and entry.is_door_open())
	await ticks(20)
	check_eq(heard, ["door_changed true", "door_changed false"])


func test_a_door_that_a_script_opened_stays_open():
	var heard = record(mountable(car), ["seat_door_changed"])
	mountable(car).set_seat_door_open(seat(car), true)
	rider.request_mount(car)
	await ticks(SLIDE_TICKS)
	check(entry.is_door_open())
	entry.set_door_open(false)
	check_eq(heard, ["seat_door_changed Seat0 true", "seat_door_changed Seat0 false"])


func test_a_seats_door_is_the_one_last_used_and_riders_leave_by_it():
	var right = add_entry(seat(car), Vector3(2, -1, 0), "Right")
	player.position = right.global_position
	rider.request_mount(car)
	await ticks(SLIDE_TICKS)
	mountable(car).set_seat_door_open(seat(car), true)
	check_eq([entry.is_door_open(), right.is_door_open()], [false, true])
	check_eq(rider.check_dismount().entry_point, right)
	right.can_exit = false
	check_eq(rider.check_dismount().entry_point, entry)


func test_an_exit_only_point_is_no_way_in():
	entry.can_enter = false
	check_refused(
		rider.request_mount_with_options(request({seat = seat(car)})), MountResult.REASON_NO_ROUTE
	)


func test_freeing_an_entry_point_mid_way_shuts_its_door():
	var door = hang_door()
	rider.request_mount(car)
	await ticks(10)
	entry.free()
	await ticks(SLIDE_TICKS)
	check(rider.is_seated())
	check_eq(door.rotation.y, 0.0)
