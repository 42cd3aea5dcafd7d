extends "res://support/mount_case.gd"
## Which seat a request gets, and the reason for each refusal.

var car
var rider


func before_each():
	car = make_mount([Vector3(-0.5, 0, 0), Vector3(0.5, 0, 0)])
	rider = make_rider(Vector3(2, 0, 0))


func test_priority_beats_the_nearest_entry_which_beats_tree_order():
	check_eq(rider.check_mount(car).seat, seat(car, 1))
	rider.get_parent().position = Vector3(0, 0, 2)
	check_eq(rider.check_mount(car).seat, seat(car))
	seat(car, 1).priority = 1
	check_eq(rider.check_mount(car).seat, seat(car, 1))


func test_of_seats_that_share_an_assumed_entry_the_nearer_wins():
	var boxy = add(self, build_car(StaticBody3D.new()))
	check_eq(rider.check_mount(boxy).seat, seat(boxy, 1))


func test_a_request_can_name_a_role_a_seat_or_an_entry_point():
	var far_door = add_entry(seat(car), Vector3(0, 0, 1))
	add_entry(seat(car), Vector3(2, 0, 0))
	var asked = func(options): return rider.check_mount_with_options(request(options))
	check_eq(asked.call({mount = car, role = "mount.role.driver"}).seat, seat(car))
	check_eq(asked.call({seat = seat(car)}).mount, car)
	check_eq(asked.call({mount = car, entry_point = far_door}).entry_point, far_door)
	check_refused(asked.call({mount = car, role = "Mount.Role.Gunner"}), MountResult.REASON_FULL)
	check_refused(
		asked.call({mount = make_mount(), seat = seat(car)}), MountResult.REASON_INVALID_REQUEST
	)


func test_checks_change_nothing_and_emit_nothing():
	var heard = record(rider)
	check(rider.can_mount(car) and rider.check_mount(car).ok)
	check(not rider.can_mount(self))
	check_refused(rider.check_dismount(), MountResult.REASON_NOT_MOUNTED)
	check_eq([heard, rider.is_mounted(), seat(car, 1).is_available()], [[], false, true])


func test_check_shuffle_answers_without_moving():
	sit(rider, seat(car))
	check_refused(rider.check_shuffle(seat(car, 1)), MountResult.REASON_NO_ROUTE)
	seat(car, 1).shuffle_targets = [seat(car)]
	check(rider.check_shuffle(seat(car, 1)).ok and rider.is_driving())


func test_a_seat_for_a_mount_and_a_bare_role_name_the_fix():
	check("MountRequest" in rider.check_mount(seat(car)).message)
	check(
		(
			"Mount.Role.Driver"
			in rider.check_mount_with_options(request({mount = car, role = "Driver"})).message
		)
	)
	var cart = build_mount()
	seat(cart).role = "Driver"
	expect_warning("only looks like a built-in one")
	add(self, cart)


func test_every_refused_request_emits_request_failed():
	var heard = record(rider, ["request_failed"])
	check_refused(rider.request_dismount(), MountResult.REASON_NOT_MOUNTED)
	check_refused(rider.request_shuffle(seat(car)), MountResult.REASON_NOT_MOUNTED)
	check_refused(rider.cancel_transition(), MountResult.REASON_NOT_MOUNTED)
	rider.request_mount(car)
	for result in [
		rider.request_mount(car), rider.request_dismount(), rider.request_shuffle(seat(car))
	]:
		check_refused(result, MountResult.REASON_BUSY)
	await ticks(SLIDE_TICKS)
	check_refused(rider.request_mount(car), MountResult.REASON_ALREADY_MOUNTED)
	check_refused(rider.request_shuffle(seat(car)), MountResult.REASON_NO_ROUTE)
	check_eq(heard.size(), 8)


func test_a_reserved_seat_is_taken_and_a_full_mount_is_full():
	make_rider().request_mount(car)
	check_refused(
		rider.request_mount_with_options(request({seat = seat(car)})), MountResult.REASON_SEAT_TAKEN
	)
	make_rider().request_mount(car)
	var result = rider.request_mount(car)
	check_refused(result, MountResult.REASON_FULL)
	check_eq([result.mount, result.message], [car, "Car: There is no free seat."])


func test_locks_keep_riders_out_but_never_in():
	seat(car).shuffle_targets = [seat(car, 1)]
	var inside = sit(make_rider(), seat(car))
	seat(car, 1).locked = true
	check_refused(rider.request_mount(car), MountResult.REASON_LOCKED)
	check_refused(inside.request_shuffle(seat(car, 1)), MountResult.REASON_LOCKED)
	seat(car, 1).locked = false
	mountable(car).locked = true
	check_refused(
		rider.request_mount_with_options(request({mount = car, instant = true})),
		MountResult.REASON_LOCKED
	)
	check(inside.request_dismount().ok)


func test_reach_is_measured_to_the_entry_point():
	add_entry(seat(car, 1), Vector3(9.5, 0, 0))
	rider.get_parent().position.x = 13.1
	check_refused(rider.request_mount(car), MountResult.REASON_TOO_FAR)
	check_eq(rider.find_nearest_mountable(), null)
	rider.get_parent().position.x = 12.9
	check_eq(rider.find_nearest_mountable(), mountable(car))
	check(rider.request_mount(car).ok)


func test_speed_limits_use_the_provider():
	mountable(car).velocity_provider = func(): return Vector3(0, 0, 5)
	mountable(car).max_entry_speed = 4
	mountable(car).max_exit_speed = 4
	check_refused(rider.request_mount(car), MountResult.REASON_TOO_FAST)
	sit(rider, seat(car))
	check_refused(rider.request_dismount(), MountResult.REASON_TOO_FAST)
	check(rider.request_dismount(true).ok)


func test_the_speed_of_a_mount_moved_by_a_script_is_measured():
	mountable(car).max_entry_speed = 1.4
	for tick in 30:
		car.position.z += 1.5 / 60
		await ticks(1)
	check_refused(rider.check_mount(car), MountResult.REASON_TOO_FAST)
	mountable(car).max_entry_speed = 1.6
	check(rider.can_mount(car))


func test_the_filter_vetoes_seat_by_seat():
	var asked = []
	mountable(car).mount_filter = func(who, where):
		asked.append(who)
		return where == seat(car)
	check_eq(rider.check_mount(car).seat, seat(car))
	check_eq(asked, [rider.get_parent(), rider.get_parent()])
	mountable(car).mount_filter = func(_who, _where): return false
	check_refused(rider.request_mount(car), MountResult.REASON_VETOED)


func test_a_shuffle_target_with_no_entry_has_no_way_in_of_its_own():
	seat(car).shuffle_targets = [seat(car, 1)]
	check_refused(
		rider.request_mount_with_options(request({seat = seat(car, 1)})),
		MountResult.REASON_NO_ROUTE
	)


func test_allow_shuffle_goes_in_by_a_neighbours_door():
	seat(car).shuffle_targets = [seat(car, 1)]
	var heard = record(rider, ["phase_changed", "mounted"])
	check(rider.request_mount_with_options(request({seat = seat(car, 1), allow_shuffle = true})).ok)
	await ticks(SLIDE_TICKS * 2)
	check_eq(
		heard,
		[
			"phase_changed 1 0",
			"phase_changed 2 1",
			"mounted Seat0",
			"phase_changed 3 2",
			"phase_changed 2 3"
		]
	)
	check_eq(rider.get_occupied_seat(), seat(car, 1))


func test_a_refused_onward_shuffle_leaves_the_rider_where_it_sat_down():
	seat(car).shuffle_targets = [seat(car, 1)]
	var heard = record(rider, ["request_failed"])
	rider.request_mount_with_options(request({seat = seat(car, 1), allow_shuffle = true}))
	sit(make_rider(), seat(car, 1))
	await ticks(SLIDE_TICKS * 2)
	check_eq([rider.get_occupied_seat(), heard], [seat(car), ["request_failed 7"]])


func test_a_rider_cannot_get_onto_what_it_carries():
	var horse = make_mount([Vector3.UP])
	var horse_rider = add(horse, RiderComponent.new())
	var ferry_rider = add(car, RiderComponent.new())
	check_refused(horse_rider.request_mount(horse), MountResult.REASON_CYCLE)
	sit(horse_rider, seat(car))
	check_refused(ferry_rider.request_mount(horse), MountResult.REASON_CYCLE)


func test_empty_roles_are_settled_at_ready():
	var roles = func(mount):
		return mountable(mount).get_seats().map(func(one): return one.get_effective_role())
	check_eq(roles.call(car), [MountTags.role_driver(), MountTags.role_passenger()])
	var named = build_mount([Vector3.ZERO, Vector3.ZERO])
	seat(named, 1).role = MountTags.role_driver()
	check_eq(roles.call(add(self, named)), [MountTags.role_passenger(), MountTags.role_driver()])
	var trailer = build_mount()
	mountable(trailer).linked_parent = car
	check_eq(roles.call(add(self, trailer)), [MountTags.role_passenger()])
	mountable(trailer).unlink_from_mount()
	mountable(car).link_to_mount(named)
	check_eq(
		roles.call(trailer) + roles.call(car).slice(0, 1),
		[MountTags.role_passenger(), MountTags.role_driver()]
	)
	seat(car).free()
	add(car, MountSeat3D.new())
	check_eq(roles.call(car), [MountTags.role_passenger(), MountTags.role_passenger()])


func test_seats_belong_to_the_nearest_mount_whatever_the_order():
	var hull = build_mount()
	var turret = add(hull, Node3D.new())
	var gunner = add(add(turret, Node3D.new()), MountSeat3D.new())
	var turret_mount = add(turret, MountableComponent.new())
	add(self, hull)
	check_eq([gunner.get_mountable(), mountable(hull).get_seats()], [turret_mount, [seat(hull)]])


func test_components_can_serve_an_actor_elsewhere():
	var body = add(self, Node3D.new(), "Body", Vector3(1, 0, 0))
	var remote = RiderComponent.new()
	remote.actor = body
	add(self, remote)
	sit(remote, seat(car))
	check_eq([seat(car).get_occupant(), body.position], [body, seat(car).global_position])
	body.free()
	await frames(2)
	check(seat(car).is_available() and not remote.is_mounted())


func test_the_nearest_mount_is_found_among_many_as_they_move():
	var fleet = range(100).map(
		func(index): return make_mount([Vector3.ZERO], Vector3(100 + index * 10, 0, 0))
	)
	rider.get_parent().position.x = 502
	check_eq(rider.find_nearest_mountable(), mountable(fleet[40]))
	for index in [7, 8]:
		fleet[index].position.x = 510 - index
		await frames(2)
		check_eq(rider.find_nearest_mountable(), mountable(fleet[7]))
		fleet[7].position.z += 0.01
	fleet[7].free()
	check_eq(rider.find_nearest_mountable(), mountable(fleet[8]))
