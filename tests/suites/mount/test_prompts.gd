extends "res://support/mount_case.gd"


func seats_of(offers):
	return offers.map(func(offer): return offer.seat)


func test_offers_list_each_seat_in_reach_with_the_accepted_first():
	var car = make_mount([Vector3(-0.5, 0, 0), Vector3(-0.5, 0, 1), Vector3(0, 0, 30)])
	var doors = [0, 1, 2].map(func(index): return add_entry(seat(car, index), Vector3(-1, 0, 0)))
	sit(make_rider(), seat(car, 0))
	var rider = make_rider(Vector3(-2, 0, 0))
	var heard = record(rider)

	var offers = rider.find_offers()
	check_eq(seats_of(offers), [seat(car, 1), seat(car, 0)])
	check(offers[0].ok)
	check_refused(offers[1], MountResult.REASON_SEAT_TAKEN)
	check_eq([offers[0].entry_point, offers[1].entry_point], [doors[1], doors[0]])
	check_eq(offers[1].entry_transform, doors[0].global_transform)
	check_eq(offers[1].mount, car)
	check_eq(heard, [])


func test_a_direction_prefers_the_seat_that_lies_along_it():
	var near = make_mount([Vector3.ZERO], Vector3(-1.5, 0, 0))
	var far = make_mount([Vector3.ZERO], Vector3(2, 0, 0))
	var rider = make_rider(Vector3.ZERO)
	check_eq(seats_of(rider.find_offers()), [seat(near), seat(far)])
	check_eq(seats_of(rider.find_offers(Vector3(1, -2, 0))), [seat(far), seat(near)])
	check_eq(seats_of(rider.find_offers(Vector3(NAN, 0, 0))), [seat(near), seat(far)])


func test_an_assumed_entry_has_a_transform_and_no_node():
	var car = make_mount()
	var offer = make_rider().find_offers()[0]
	check_eq(offer.entry_point, null)
	check_eq(seat(car).get_entry_transforms().size(), 2)
	check(offer.entry_transform in seat(car).get_entry_transforms())
	check_less(offer.entry_transform.origin.x, 0.0)


func test_a_seat_lists_only_its_ways_in():
	var car = make_mount()
	var way_in = add_entry(seat(car), Vector3(1, 0, 0))
	add_entry(seat(car), Vector3(-1, 0, 0)).can_enter = false
	check_eq(Array(seat(car).get_entry_transforms()), [way_in.global_transform])


func test_a_refusal_points_at_the_nearest_free_seat():
	var car = make_mount([Vector3.ZERO, Vector3(0, 0, 1)])
	add_entry(seat(car, 0), Vector3(-1, 0, 0))
	var door = add_entry(seat(car, 1), Vector3(-1, 0, 0))
	sit(make_rider(), seat(car, 0))
	var result = make_rider(Vector3(-20, 0, 0)).request_mount(car)
	check_refused(result, MountResult.REASON_TOO_FAR)
	check_eq([result.seat, result.entry_point], [seat(car, 1), door])
	check_eq(result.entry_transform, door.global_transform)


func test_a_filter_that_frees_things_leaves_offers_safe():
	var car = make_mount([Vector3.ZERO, Vector3(0, 0, 0.5)])
	var rider = make_rider()
	mountable(car).mount_filter = func(_actor, asked):
		asked.get_parent().get_node("Seat1").free()
		return true
	check_eq(seats_of(rider.find_offers().filter(func(offer): return offer.ok)), [seat(car)])


func test_a_fallen_mount_is_refused_only_with_a_limit():
	var bike = make_mount()
	var rider = make_rider()
	bike.rotation.z = 1.2
	check(rider.can_mount(bike))
	mountable(bike).max_entry_tilt = 1.0
	check_refused(rider.request_mount(bike), MountResult.REASON_OVERTURNED)
	bike.rotation.z = 0.9
	check(rider.can_mount(bike))


func test_a_mount_reports_its_velocity_with_nobody_aboard():
	var cart = make_mount()
	mountable(cart).get_velocity()
	for tick in 40:
		cart.position.x += 3.0 / 60.0
		await ticks(1)
	check_near(mountable(cart).get_velocity(), Vector3(3, 0, 0), 0.05)
	mountable(cart).velocity_provider = func(): return Vector3.UP
	check_eq(mountable(cart).get_velocity(), Vector3.UP)
