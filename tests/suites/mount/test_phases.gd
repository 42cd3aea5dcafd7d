extends "res://support/mount_case.gd"
## The five phases, their signals, and cancelling, ejecting and starting seated.

var car
var rider
var player


func before_each():
	car = make_mount([Vector3(0, 0.5, 0), Vector3(1, 0.5, 0)])
	seat(car).shuffle_targets = [seat(car, 1)]
	rider = make_rider()
	player = rider.get_parent()


func test_three_nodes_get_in_and_out():
	var result = rider.request_mount(car)
	check_eq([result.ok, result.reason, result.mount, result.seat], [true, 0, car, seat(car)])
	check_eq(rider.get_phase(), RiderComponent.PHASE_ENTERING)
	check(rider.is_mounted() and not rider.is_seated() and not rider.is_driving())
	check(not seat(car).is_available())
	await ticks(32)
	check_near(rider.get_transition_progress(), 32 / 33.0, 0.001)
	await ticks(1)
	check(rider.is_seated() and rider.is_driving())
	check_eq([seat(car).get_occupant(), mountable(car).get_driver()], [player, player])
	check_eq([rider.get_mountable(), rider.get_occupied_seat()], [mountable(car), seat(car)])
	check_near(player.global_position, seat(car).global_position, 0.0001)
	check_eq(player.get_parent(), self)

	result = rider.request_dismount()
	check_eq(rider.get_phase(), RiderComponent.PHASE_EXITING)
	check_eq([mountable(car).get_riders(), mountable(car).get_driver()], [[player], null])
	await ticks(SLIDE_TICKS)
	check(not rider.is_mounted() and seat(car).is_available())
	check_near(player.global_position, result.exit_transform.origin, 0.0001)
	check_near(player.global_position, Vector3(-0.55, 0, 0), 0.001)


func test_signals_of_a_get_in_come_in_order():
	var heard = record(rider)
	var on_mount = record(mountable(car))
	rider.request_mount(mountable(car))
	await ticks(SLIDE_TICKS)
	check_eq(
		heard,
		[
			"phase_changed 1 0",
			"mount_event DoorOpen",
			"mount_event Attach",
			"mount_event DoorClose",
			"mount_event Finished",
			"phase_changed 2 1",
			"mounted Seat0"
		]
	)
	check_eq(
		on_mount,
		[
			"mount_event Player DoorOpen",
			"seat_door_changed Seat0 true",
			"mount_event Player Attach",
			"rider_entered Player Seat0",
			"mount_event Player DoorClose",
			"seat_door_changed Seat0 false",
			"mount_event Player Finished",
			"driver_changed Player"
		]
	)


func test_signals_of_a_get_out_come_in_order():
	sit(rider, seat(car))
	var heard = record(rider)
	var on_mount = record(mountable(car), ["rider_exited", "driver_changed"])
	rider.request_dismount()
	check_eq(on_mount, ["driver_changed null"])
	await ticks(SLIDE_TICKS)
	check_eq(
		heard,
		[
			"phase_changed 4 2",
			"mount_event DoorOpen",
			"mount_event Detach",
			"mount_event DoorClose",
			"mount_event Finished",
			"phase_changed 0 4",
			"dismounted Seat0 0"
		]
	)
	check_eq(on_mount, ["driver_changed null", "rider_exited Player Seat0"])


func test_shuffle_works_both_ways_and_opens_no_door():
	sit(rider, seat(car, 1))
	var heard = record(rider)
	check(rider.request_shuffle(seat(car)).ok)
	check(not rider.is_driving())
	await ticks(SLIDE_TICKS)
	check_eq(
		heard,
		[
			"phase_changed 3 2",
			"mount_event Attach",
			"seat_changed Seat0 Seat1",
			"mount_event Finished",
			"phase_changed 2 3"
		]
	)
	check(rider.is_driving() and seat(car, 1).is_available())
	check_near(player.global_position, seat(car).global_position, 0.0001)


func test_cancelled_get_in_closes_its_door_and_returns_the_rider():
	var doors = record(mountable(car), ["seat_door_changed"])
	var heard = record(rider, ["dismounted", "mounted"])
	rider.request_mount(car)
	await ticks(15)
	check(rider.cancel_transition().ok)
	check_eq(doors, ["seat_door_changed Seat0 true", "seat_door_changed Seat0 false"])
	check_eq(heard, ["dismounted Seat0 2"])
	check(seat(car).is_available() and not rider.is_mounted())
	check_near(player.global_position, Vector3(-1, 0, 0), 0.001)


func test_cancelled_get_out_and_shuffle_return_to_the_seat():
	sit(rider, seat(car))
	for start in [rider.request_dismount, rider.request_shuffle.bind(seat(car, 1))]:
		check(start.call().ok)
		await ticks(15)
		check(rider.cancel_transition().ok)
		check(rider.is_driving() and seat(car, 1).is_available())
		check_near(player.global_position, seat(car).global_position, 0.0001)
		check(not mountable(car).is_seat_door_open(seat(car)))


func test_cancelled_shuffle_stays_put_when_the_old_seat_is_gone():
	sit(rider, seat(car))
	rider.request_shuffle(seat(car, 1))
	sit(make_rider(), seat(car))
	rider.cancel_transition()
	check_eq([rider.is_seated(), rider.get_occupied_seat()], [true, seat(car, 1)])


func test_ejection_is_immediate_in_every_phase():
	var heard = record(rider, ["dismounted"])
	for phase in [1, 2, 3, 4]:
		rider.request_mount(car)
		if phase > 1:
			await ticks(SLIDE_TICKS)
		if phase > 2:
			check(
				(rider.request_shuffle(seat(car, 1)) if phase == 3 else rider.request_dismount()).ok
			)
		check_eq(rider.get_phase(), phase)
		check(mountable(car).eject_rider(player))
		check(not rider.is_mounted() and seat(car).is_available() and seat(car, 1).is_available())
	check_eq(heard.map(func(line): return line.right(1)), ["1", "1", "1", "1"])
	check(not mountable(car).eject_rider(player))


func test_starting_seat_is_taken_at_ready_whatever_the_tree_order():
	var level = Node3D.new()
	var early = add(add(level, Node3D.new()), RiderComponent.new())
	var bus = add(level, build_mount([Vector3(5, 1, 0)]))
	mountable(bus).locked = true
	early.starting_seat = seat(bus)
	add_child(level)
	check(early.is_driving())
	check_near(early.get_parent().global_position, Vector3(5, 1, 0), 0.0001)


func test_starting_seat_keeps_the_layers_that_the_actor_sets_in_ready():
	var body = CharacterBody3D.new()
	body.ready.connect(body.set_collision_layer.bind(6))
	var early = add(body, RiderComponent.new())
	early.starting_seat = seat(car)
	add(self, body)
	check_eq([early.is_seated(), body.collision_layer], [true, 0])
	early.request_dismount(true)
	check_eq(body.collision_layer, 6)


func test_starting_seat_that_is_taken_warns():
	sit(rider, seat(car))
	var late = RiderComponent.new()
	late.starting_seat = seat(car)
	add(add(self, Node3D.new()), late)
	await frames(2)
	expect_warning("`starting_seat` is ignored")
	check(not late.is_mounted())


func test_transitions_obey_pause_process_mode_and_time_scale():
	process_mode = PROCESS_MODE_PAUSABLE
	rider.request_mount(car)
	get_tree().paused = true
	await ticks(5)
	get_tree().paused = false
	player.process_mode = PROCESS_MODE_DISABLED
	await ticks(5)
	check_eq(rider.get_transition_progress(), 0.0)
	player.process_mode = PROCESS_MODE_INHERIT
	Engine.time_scale = 0.5
	await ticks(33)
	check_near(rider.get_transition_progress(), 0.5, 0.02)


func test_driver_input_is_zero_once_the_driver_stops_driving():
	var stops = [
		rider.request_dismount, rider.request_shuffle.bind(seat(car, 1)), func(): player.free()
	]
	for index in stops.size():
		rider.request_dismount(true)
		sit(rider, seat(car))
		check_eq(mountable(car).get_driver_input("throttle"), 0.0)
		rider.set_driver_input("throttle", 0.7)
		check_eq(mountable(car).get_driver_input("throttle"), 0.7)
		stops[index].call()
		check_eq(mountable(car).get_driver_input("throttle"), 0.0)


func test_only_a_seated_driver_gives_finite_input():
	sit(make_rider(), seat(car, 1)).set_driver_input("steer", 1.0)
	rider.request_mount(car)
	rider.set_driver_input("steer", 1.0)
	await ticks(SLIDE_TICKS)
	check_eq(mountable(car).get_driver_input("steer"), 0.0)
	rider.set_driver_input("steer", NAN)
	check_eq(mountable(car).get_driver_input("steer"), 0.0)


func test_driver_put_straight_into_another_vehicle_drives_only_that():
	var other = make_mount([Vector3.ZERO], Vector3(50, 0, 0))
	sit(rider, seat(car)).set_driver_input("throttle", 1.0)
	rider.request_dismount(true)
	sit(rider, seat(other)).set_driver_input("throttle", 0.5)
	check_eq(
		[car, other].map(func(mount): return mountable(mount).get_driver_input("throttle")),
		[0.0, 0.5]
	)


func test_a_script_can_finish_early_and_send_its_own_events():
	rider.request_mount(car)
	var heard = record(rider, ["mount_event"])
	rider.notify_mount_event("Game.Wave")
	rider.notify_mount_event(" mount.event.finished ")
	check(rider.is_seated())
	check_eq(heard, ["mount_event Game.Wave", "mount_event DoorClose", "mount_event Finished"])


func test_mount_utils_answer_for_any_node():
	sit(rider, seat(car))
	for node in [player, rider]:
		check_eq(
			[MountUtils.get_phase(node), MountUtils.is_seated(node), MountUtils.is_driving(node)],
			[2, true, true]
		)
		check_eq(
			[MountUtils.get_seat_role(node), MountUtils.get_occupied_seat(node)],
			[MountTags.role_driver(), seat(car)]
		)
		check_eq(MountUtils.get_rider_component(node), rider)
	check_eq(MountUtils.get_mountable(car), mountable(car))
	var freed = Node.new()
	freed.free()
	for node in [null, freed, self, 7]:
		check_eq([MountUtils.get_phase(node), MountUtils.get_seat_role(node)], [0, &""])
		check_eq(
			[MountUtils.get_rider_component(node), MountUtils.get_mountable(node)], [null, null]
		)


func test_tags_are_hierarchical_and_ignore_case():
	for tagged in [rider, mountable(car), MountRequest.new()]:
		tagged.add_tag("State.Hurt.Leg")
		tagged.add_tag(" state.hurt.leg")
		check_eq(tagged.tags.size(), 1)
		check(tagged.has_tag("STATE.hurt") and not tagged.has_tag("State.Hur"))
		tagged.remove_tag("state.hurt.leg ")
		check(not tagged.has_tag("State"))


func test_look_is_clamped_only_in_a_seat_with_limits():
	seat(car).look_yaw_limit = 1.0
	seat(car).look_pitch_limit = 0.5
	check_eq(rider.clamp_look(Vector2(7, 2)), Vector2(7, 2))
	sit(rider, seat(car))
	check_near(rider.clamp_look(Vector2(2, -1)), Vector2(1, -0.5), 0.0001)
	check_near(rider.clamp_look(Vector2(TAU + 0.25, NAN)), Vector2(0.25, 0), 0.0001)


func test_the_loop_sleeps_while_nobody_rides():
	sit(rider, seat(car))
	await frames(2)
	var clock = get_tree().root.get_node("RideAndWieldClock")
	check(clock.is_processing())
	rider.request_dismount(true)
	await ticks(10)
	for node in [clock, rider, mountable(car), seat(car)]:
		check(not node.is_processing() and not node.is_physics_processing(), node.name)
