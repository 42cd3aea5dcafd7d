extends "res://support/mount_case.gd"
## Getting in where there is little room, or from aboard, and what a refusal names.

var rider
var player


func before_each():
	ground()
	rider = make_walker()
	player = rider.get_parent()
	await ticks(2)


func make_chair():
	var body = StaticBody3D.new()
	add_box(body, Vector3(0.5, 0.45, 0.5), Vector3(0, 0.225, 0))
	return add(self, build_mount([Vector3.ZERO], body), "Chair")


func make_car():
	return add(self, build_car(StaticBody3D.new()), "Car")


## A sealed box with its floor at 0.5 m, and seats to the left of an aisle.
func make_bus(width = 3.0):
	var body = StaticBody3D.new()
	for side in [-1, 1]:
		add_box(body, Vector3(0.1, 2.4, 8), Vector3(side * width / 2, 1.6, 0))
		add_box(body, Vector3(width, 2.4, 0.1), Vector3(0, 1.6, side * 4))
		add_box(body, Vector3(width, 0.2, 8), Vector3(0, 1.6 + side * 1.2, 0))
	var seats = [Vector3(-1.1, 0.9, 0), Vector3(-0.5, 0.9, 0), Vector3(-1.1, 0.9, 2)]
	return add(self, build_mount(seats, body), "Bus")


func stand_at(place):
	player.position = place
	await ticks(2)


func check_seat(target):
	return rider.check_mount_with_options(request({seat = target}))


func check_blocked_by(result, node):
	check_refused(result, MountResult.REASON_ENTRY_BLOCKED)
	check(result.message.ends_with("blocked by %s." % node.get_path()), result.message)


func test_a_chair_close_to_a_desk_is_taken_from_any_open_side():
	var chair = make_chair()
	var desk = block(Vector3(1.6, 0.75, 0.8), Vector3(0, 0.375, -0.6))
	await stand_at(Vector3(0, 0, -1.6))
	check_blocked_by(rider.check_mount(chair), desk)
	for place in [Vector3(1.2, 0, 0.3), Vector3(-1.5, 0, 0.2), Vector3(0, 0, 1)]:
		await stand_at(place)
		check(rider.request_mount(chair).ok, str(place))
		await ticks(SLIDE_TICKS)
		check(rider.request_dismount().ok)
		await ticks(SLIDE_TICKS)
		check_near(player.position.y, 0.0, 0.01)


func test_a_chair_against_a_wall_is_taken_from_the_front():
	var chair = make_chair()
	block(Vector3(9, 3, 0.2), Vector3(0, 1.5, 0.35))
	await stand_at(Vector3(0, 0, -1.5))
	check(rider.check_mount(chair).ok)


func test_a_chair_between_walls_is_taken_from_behind_but_a_car_is_not():
	var chair = make_chair()
	var car = add(self, build_car(StaticBody3D.new()), "Car", Vector3(20, 0, 0))
	for side in [-1, 1]:
		block(Vector3(0.05, 2, 3), Vector3(side * 0.7, 1, 0))
		block(Vector3(0.05, 2, 9), Vector3(20 + side * 1.2, 1, 0))
	await stand_at(Vector3(0, 0, 1.2))
	check(rider.check_mount(chair).ok)
	rider.reach = 4
	await stand_at(Vector3(20, 0, 2.4))
	check_refused(rider.check_mount(car), MountResult.REASON_ENTRY_BLOCKED)


func test_a_seat_is_taken_from_the_aisle_without_leaving_the_bus():
	var bus = make_bus()
	await stand_at(Vector3(0.3, 0.5, 2))
	check_eq(rider.request_mount(bus).seat, seat(bus, 2))
	for tick in SLIDE_TICKS:
		await ticks(1)
		check_less(-1.11, player.position.x)
		check_less(0.49, player.position.y)
	check(rider.is_seated())


func test_a_rider_aboard_passes_neither_a_passenger_nor_a_partition():
	var bus = make_bus()
	add_box(bus, Vector3(1.4, 2.2, 0.05), Vector3(-0.8, 1.6, -0.5))
	add_box(bus, Vector3(1.4, 2.2, 0.05), Vector3(-0.8, 1.6, 0.5))
	await stand_at(Vector3(0.5, 0.5, 0))
	check(check_seat(seat(bus)).ok)
	var passenger = sit(make_walker(Vector3(9, 0, 0)), seat(bus, 1))
	await ticks(2)
	check_blocked_by(check_seat(seat(bus)), passenger.get_parent())
	add_box(bus, Vector3(3, 2.2, 0.05), Vector3(0, 1.6, 1))
	await ticks(2)
	check_blocked_by(check_seat(seat(bus, 2)), bus)


func test_a_sealed_bus_is_entered_neither_from_outside_nor_from_its_roof():
	var bus = make_bus()
	rider.reach = 5
	for place in [Vector3(-2, 0, 0), Vector3(-1, 2.9, 0)]:
		await stand_at(place)
		check_blocked_by(rider.check_mount(bus), bus)


func test_aboard_a_wide_mount_reach_is_measured_to_the_seat():
	var bus = make_bus(20.0)
	await stand_at(Vector3(0.5, 0.5, 0))
	check_eq(rider.find_nearest_mountable(), mountable(bus))
	check_eq(rider.check_mount(bus).seat, seat(bus, 1))
	await stand_at(Vector3(rider.reach, 0.5, 0))
	check_eq(rider.find_nearest_mountable(), null)
	check_refused(rider.check_mount(bus), MountResult.REASON_TOO_FAR)


func test_a_door_in_a_narrow_gap_serves_whoever_stands_in_the_gap():
	var car = make_car()
	var fence = block(Vector3(0.05, 1.2, 12), Vector3(-1.7, 0.6, 0))
	for along in [1.0, 0.0]:
		await stand_at(Vector3(-1.33, 0, along))
		check_eq(rider.check_mount(car).seat, seat(car))
	var door = add_entry(seat(car), Vector3(-1, -0.3, 0))
	check_eq(check_seat(seat(car)).entry_point, door)
	door.position.x = -1.3
	await stand_at(Vector3(-2.05, 0, 0))
	check_blocked_by(check_seat(seat(car)), fence)


func test_a_fence_is_stepped_over_up_to_the_knees():
	var car = make_car()
	seat(car).position = Vector3(-0.75, 0.4, 0)
	sit(rider, seat(car))
	for trial in [[0.7, -1.45], [0.78, 1.45]]:
		var fence = block(Vector3(0.02, trial[0], 12), Vector3(-1.1, trial[0] / 2, 0))
		await ticks(2)
		check_near(rider.check_dismount().exit_transform.origin.x, trial[1], 0.001)
		fence.free()
