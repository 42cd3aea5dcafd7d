extends "res://support/approach_case.gd"

var bus
var riders = []


func before_each():
	ground()
	bus = add(self, Bus.build())
	await ticks(2)


func add_passengers(count, are_seated = false, have_bodies = true):
	riders = range(count).map(make_passenger.bind(have_bodies))
	if are_seated:
		for index in count:
			sit(riders[index], seat(bus, index))
	await ticks(2)


func all_in(phase):
	return riders.all(
		func(rider): return not is_instance_valid(rider) or rider.get_phase() == phase
	)


func order_of(signal_name, wanted = null):
	var order = []
	for index in riders.size():
		var note_it = func(...args):
			if wanted == null or args[0] == wanted:
				order.append(index)
		riders[index].connect(signal_name, note_it)
	return order


## Runs until everyone is in that phase, and checks that nobody bumps or passes through a wall.
func watch_until(phase, most_seconds):
	var closest = INF
	var strays = []
	var count = 0
	while not all_in(phase) and count < most_seconds * 60:
		await ticks(2)
		count += 2
		var places = riders.map(func(rider): return rider.get_parent().position)
		for index in places.size():
			var at = places[index]
			if absf(at.x - 1.22) < 0.15 and absf(at.z - Bus.DOOR.z) > 0.5 and absf(at.z) < 3.3:
				strays.append(at)
			for other in index:
				closest = minf(closest, flat_distance(at, places[other]))
	check(all_in(phase), "phases: %s" % [riders.map(func(rider): return rider.get_phase())])
	check(strays.is_empty(), "through the wall at %s" % [strays.slice(0, 3)])
	note("%.1f s, and never closer than %.2f m" % [count / 60.0, closest])
	return closest


func test_eight_passengers_get_in_and_out_in_order_by_one_door():
	await add_passengers(8)
	var entering = order_of("phase_changed", RiderComponent.PHASE_ENTERING)
	var failures = order_of("request_failed")
	for index in 8:
		check(walk_to(riders[index], seat(bus, index)).ok)
	check_less(0.45, await watch_until(RiderComponent.PHASE_SEATED, 40))
	check_eq(entering, range(8))

	var leaving = order_of("dismounted")
	var asking = [0, 7, 3, 2, 6, 1, 5, 4]
	for index in asking:
		check_eq(riders[index].request_dismount().entry_point, bus.get_node("Door"))
	await seconds(0.5)
	check(all_in(EXITING))
	check_eq(riders[4].get_occupied_seat(), seat(bus, 4))
	check_eq(riders[4].get_transition_progress(), 0.0)
	check_less(0.45, await watch_until(RiderComponent.PHASE_NONE, 40))
	check_eq([leaving.size(), failures], [8, []])
	for rider in riders:
		var at = rider.get_parent().position
		check(at.x > 1.6 and absf(flat_distance(at, Bus.DOOR) - 2.5) < 1.5, "clear: %s" % at)


func test_riders_with_no_bodies_take_turns_too():
	await add_passengers(4, false, false)
	for index in 4:
		walk_to(riders[index], seat(bus, index))
	await watch_until(RiderComponent.PHASE_SEATED, 30)
	for rider in riders:
		rider.request_dismount()
	check_less(0.45, await watch_until(RiderComponent.PHASE_NONE, 30))


func test_those_who_get_out_go_first_and_the_queue_stands_clear():
	await add_passengers(4)
	sit(riders[2], seat(bus, 2))
	sit(riders[3], seat(bus, 3))
	riders[0].get_parent().position = Bus.DOOR + Vector3.RIGHT * 0.6
	var starts = order_of("mount_event", MountTags.event_door_open())
	walk_to(riders[0], seat(bus, 0))
	walk_to(riders[1], seat(bus, 1))
	riders[3].request_dismount()
	riders[2].request_dismount()
	await until(func(): return riders[3].get_phase() == RiderComponent.PHASE_NONE, 10)
	for index in 2:
		check_eq(riders[index].get_phase(), APPROACHING)
		check_less(1.2, flat_distance(riders[index].get_parent().position, Bus.DOOR))
	await until(riders[1].is_seated, 20)
	check_eq(starts, [3, 2, 0, 1])


func test_a_door_with_no_aisle_serves_one_rider_at_a_time():
	bus.get_node("Door").waypoints = [] as Array[Node3D]
	await add_passengers(3)
	for index in 3:
		riders[index].get_parent().position = Bus.DOOR + Vector3.RIGHT * 0.7 * index
		riders[index].reach = 10
	for rider in riders:
		check(rider.request_mount(bus).ok)
	var most = 0
	for tick in 1200:
		var entering = riders.filter(func(rider): return rider.get_phase() == 1)
		most = maxi(most, entering.size())
		await ticks(1)
		if all_in(RiderComponent.PHASE_SEATED):
			break
	check_eq([most, all_in(RiderComponent.PHASE_SEATED)], [1, true])


func test_someone_who_stands_in_the_door_is_no_reason_to_leave_by_a_wall():
	await add_passengers(1, true)
	make_walker(Bus.DOOR)
	await ticks(2)
	var result = riders[0].request_dismount()
	check_eq(result.entry_point, bus.get_node("Door"))
	await watch_until(RiderComponent.PHASE_NONE, 10)
	check_near(riders[0].get_parent().position, result.exit_transform.origin, 0.01)
	check_less(1.0, flat_distance(result.exit_transform.origin, Bus.DOOR))


func test_a_lone_passenger_stops_at_the_door_whatever_stands_beside_the_bus():
	block(Vector3(2, 2, 4), Vector3(2.3, 1, Bus.DOOR.z + 2.5))
	await add_passengers(1, true)
	riders[0].request_dismount()
	await watch_until(RiderComponent.PHASE_NONE, 10)
	check_near(riders[0].get_parent().position, Bus.DOOR, 0.01)


func test_a_distant_rider_keeps_nobody_waiting():
	await add_passengers(2)
	riders[0].get_parent().position.x = 60
	walk_to(riders[0], seat(bus, 0))
	walk_to(riders[1], seat(bus, 1))
	await until(riders[1].is_seated, 9)
	check_eq(riders[0].get_phase(), APPROACHING)


func test_a_paused_rider_keeps_nobody_waiting():
	await add_passengers(4)
	for index in [2, 3]:
		sit(riders[index], seat(bus, index)).request_dismount()
	for index in [0, 1]:
		walk_to(riders[index], seat(bus, index))
	for index in [0, 3]:
		riders[index].process_mode = Node.PROCESS_MODE_DISABLED
	await until(riders[1].is_seated, 15)
	check_eq(riders.map(func(rider): return rider.get_phase()), [5, 2, 0, 4])


func test_a_rider_who_is_hemmed_in_by_the_queue_squeezes_past_it():
	await add_passengers(6)
	var centre = Vector3(4, 0, -2.5)
	riders[0].get_parent().position = centre
	for index in range(1, 6):
		var offset = Vector3.LEFT.rotated(Vector3.UP, index * TAU / 5) * 0.65
		riders[index].get_parent().position = centre + offset
		riders[index].approach_mode = RiderComponent.APPROACH_MANUAL
	await ticks(2)
	for index in 6:
		walk_to(riders[index], seat(bus, index))
	await follow(riders[0], 5.0)
	check_eq(riders[0].get_phase(), RiderComponent.PHASE_ENTERING)
	check_eq(riders[0].get_parent().get_collision_exceptions(), [])


func test_the_queue_forms_where_there_is_room():
	block(Vector3(6, 2, 0.2), Vector3(4.3, 1, Bus.DOOR.z + 0.8))
	await add_passengers(3)
	for index in 3:
		riders[index].get_parent().position = Vector3(4 + index, 0, -4)
		riders[index].move_time_scale = 2.0
		check(walk_to(riders[index], seat(bus, index)).ok)
	await seconds(3.0)
	var last = riders[2].get_parent()
	check(last.position.z < Bus.DOOR.z - 1.2 and last.velocity.length() < 0.1, str(last.position))
	await until(func(): return riders[2].get_phase() == RiderComponent.PHASE_ENTERING, 15)


func test_the_queue_goes_on_when_riders_drop_out_of_it():
	await add_passengers(5, true)
	for rider in riders:
		rider.request_dismount()
	await seconds(0.5)
	riders[0].get_parent().free()
	check(riders[2].cancel_transition().ok)
	check(riders[2].is_seated())
	check_refused(riders[3].request_dismount(), MountResult.REASON_BUSY)
	seat(bus, 3).free()
	await until(func(): return not riders[1].is_mounted() and not riders[4].is_mounted(), 15)
	check_eq([riders[2].is_seated(), riders[3].is_mounted()], [true, false])


func test_a_rider_whose_turn_comes_at_speed_stays_seated():
	await add_passengers(2, true)
	mountable(bus).max_exit_speed = 1.0
	var lines = record(riders[1], ["phase_changed", "request_failed"])
	for rider in riders:
		rider.request_dismount()
	mountable(bus).velocity_provider = func(): return Vector3.FORWARD * 5
	await until(riders[1].is_seated, 10)
	var failure = "request_failed %d" % MountResult.REASON_TOO_FAST
	check_eq(lines, ["phase_changed 4 2", failure, "phase_changed 2 4"])


func test_losing_the_bus_or_its_door_leaves_nobody_stuck():
	await add_passengers(6)
	for index in 6:
		if index < 3:
			sit(riders[index], seat(bus, index)).request_dismount()
		else:
			walk_to(riders[index], seat(bus, index))
	await seconds(1.0)
	bus.get_node("Door").free()
	var is_settled = func(rider): return rider.is_seated() or not rider.is_mounted()
	await until(func(): return riders.all(is_settled), 20)
	for rider in riders:
		if rider.is_seated():
			rider.request_dismount()
		else:
			walk_to(rider, bus)
	await ticks(10)
	bus.free()
	check(all_in(RiderComponent.PHASE_NONE))
	check(riders.all(func(rider): return rider.get_parent().collision_layer == 3))


func test_a_save_in_a_queue_keeps_those_who_are_bound_for_a_seat_and_past_the_door():
	await add_passengers(6)
	sit(riders[5], seat(bus, 5))
	sit(riders[4], seat(bus, 4))
	for index in 3:
		walk_to(riders[index], seat(bus, index))
	await until(func(): return riders[0].get_transition_progress() > 0.3, 10)
	riders[4].request_dismount()
	var phases = riders.map(func(rider): return rider.get_phase())
	check_eq(phases, [1, 5, 5, 0, 4, 2])
	var text = MountUtils.save_state(self)
	check_eq(JSON.parse_string(text).riders.map(func(it): return it.path), ["P0", "P5"])
	for wait in [0.0, 2.0]:
		await seconds(wait)
		check_eq(MountUtils.load_state(self, text), PackedStringArray())
		check_eq(riders.map(func(rider): return rider.get_phase()), [2, 0, 0, 0, 0, 2])
		check_eq(MountUtils.save_state(self), text)
		check_eq(riders[4].get_parent().collision_layer, 3)
		check_near(riders[0].get_parent().position, seat(bus).position, 0.001)
		check(not bus.get_node("Door").is_door_open())
		for index in [1, 2]:
			check(walk_to(riders[index], seat(bus, index)).ok)
		riders[0].request_dismount()
		riders[5].request_dismount()
	await until(func(): return riders[2].is_seated() and not riders[5].is_mounted(), 25)
