extends "res://support/approach_case.gd"
## A mistake or a refusal is explained in words that lead to the fix.


func test_a_lock_is_said_to_be_the_seats_or_the_mounts():
	var car = make_mount([Vector3.ZERO, Vector3.RIGHT])
	seat(car, 1).shuffle_targets = [seat(car)]
	var rider = make_rider()
	seat(car).locked = true
	var named = rider.check_mount_with_options(request({seat = seat(car)}))
	check_refused(named, MountResult.REASON_LOCKED)
	check("That seat is locked" in named.message, named.message)
	var passenger = sit(make_rider(), seat(car, 1))
	check("That seat is locked" in passenger.request_shuffle(seat(car)).message)
	check("Every seat that the rider could take" in rider.check_mount(car).message)
	mountable(car).locked = true
	check("It is locked" in rider.check_mount(car).message)


func test_a_door_that_is_the_mount_does_not_turn_it():
	var car = make_mount()
	var entry = add_entry(seat(car), Vector3.LEFT)
	entry.door = car
	entry.door_open_rotation = Vector3.UP
	expect_warning("`door` is the whole mount")
	check(make_rider().request_mount(car).ok)
	await ticks(15)
	check_eq(car.rotation, Vector3.ZERO)


func test_a_door_above_its_seat_warns():
	var car = make_mount()
	var only = seat(car)
	var entry = add_entry(only, Vector3.LEFT)
	entry.door = add(car, Node3D.new(), "Cab")
	entry.door_open_rotation = Vector3.UP
	only.reparent(entry.door)
	expect_warning("`door` has the seat beneath it")
	entry.set_door_open(true)
	check(entry.is_door_open())


func test_a_walk_to_an_entry_point_inside_the_hull_names_that_cause():
	ground()
	var car = make_car()
	var rider = make_walker(Vector3(-4, 0, 0))
	var messages = []
	rider.request_failed.connect(func(result): messages.append(result.message))
	await ticks(2)
	check(walk_to(rider, car).ok)
	seat(car).get_node("Entry").global_position = Vector3.ZERO
	await follow(rider)
	check("outside the mount's collision shapes" in "".join(messages), str(messages))
