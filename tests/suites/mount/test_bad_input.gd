extends "res://support/mount_case.gd"
## Wrong arguments, wrong settings, frees, and calls from inside signals.

var car
var rider
var player


func before_each():
	car = make_mount([Vector3.ZERO, Vector3.RIGHT])
	seat(car).shuffle_targets = [seat(car, 1)]
	rider = make_walker(Vector3(-1, 0, 0))
	player = rider.get_parent()


func reach_phase(phase):
	check(rider.request_mount(car).ok)
	if phase > RiderComponent.PHASE_ENTERING:
		await ticks(SLIDE_TICKS)
	if phase > RiderComponent.PHASE_SEATED:
		check((rider.request_shuffle(seat(car, 1)) if phase == 3 else rider.request_dismount()).ok)
	await ticks(5)
	check_eq(rider.get_phase(), phase)


func check_standing():
	check(not rider.is_mounted())
	check_eq([player.collision_layer, player.collision_mask], [3, 7])
	check_near(player.global_basis.y, Vector3.UP, 0.0001)


func check_agreement(label):
	if not is_instance_valid(rider):
		check(mountable(car).get_seats().all(func(one): return one.is_available()), label)
	elif not is_instance_valid(car):
		check_standing()
	else:
		check(rider.get_phase() in [0, 2], label)
		check_eq(player.collision_mask == 0, rider.is_seated(), label)
		for one in mountable(car).get_seats():
			check_eq(one.is_available(), one != rider.get_occupied_seat(), label)
			check(not mountable(car).is_seat_door_open(one), label)


func test_null_freed_and_out_of_tree_nodes_give_failed_results():
	var freed = Node3D.new()
	freed.free()
	var outside = build_mount()
	for node in [null, freed, outside, self, 5, "Car"]:
		check_refused(rider.request_mount(node), MountResult.REASON_NOT_A_MOUNT)
		check_refused(rider.request_mount_with_options(node), MountResult.REASON_INVALID_REQUEST)
		check(not mountable(car).eject_rider(node) and not mountable(car).is_linked_to(node))
		check(not mountable(car).is_seat_door_open(node))
	sit(rider, seat(car))
	for node in [null, freed, seat(outside), seat(car)]:
		check_refused(rider.request_shuffle(node), MountResult.REASON_INVALID_REQUEST)
	var loose = add(outside, RiderComponent.new())
	check_refused(loose.request_mount(car), MountResult.REASON_INVALID_REQUEST)
	check_eq(mountable(outside).get_seats(), [seat(outside)])
	outside.free()


func test_a_request_whose_seat_was_freed_is_invalid():
	var stale = request({mount = car, seat = seat(car, 1)})
	seat(car, 1).free()
	check_refused(rider.request_mount_with_options(stale), MountResult.REASON_INVALID_REQUEST)
	check(rider.request_mount(car).ok)


func test_a_bad_slide_duration_warns_once_and_seats_at_once():
	expect_warning("`slide_duration`")
	for duration in [0.0, -1.0, NAN, INF]:
		rider.slide_duration = duration
		check(rider.request_mount(car).ok and rider.is_seated())
		check(rider.request_dismount().ok)
		check_standing()


func test_non_finite_settings_never_reach_a_transform():
	var entry = add_entry(seat(car), Vector3.LEFT)
	entry.door = add(car, Node3D.new())
	entry.door_open_offset = Vector3(NAN, 0, 0)
	rider.slide_arc_height = NAN
	mountable(car).velocity_provider = func(): return Vector3.INF
	for property in ["slide_arc_height", "door_open_offset", "velocity_provider", "reach"]:
		expect_warning("`%s`" % property)
	await reach_phase(RiderComponent.PHASE_EXITING)
	await ticks(SLIDE_TICKS)
	check(
		(
			player.transform.is_finite()
			and entry.door.transform.is_finite()
			and player.velocity.is_finite()
		)
	)
	rider.reach = NAN
	player.position.x -= 0.5
	check_refused(rider.request_mount(car), MountResult.REASON_TOO_FAR)


func test_a_mount_flattened_mid_ride_leaves_the_rider_whole():
	sit(rider, seat(car))
	car.basis = Basis(Vector3.ZERO, Vector3.ZERO, Vector3.ZERO)
	await ticks(2)
	check(rider.request_dismount(true).ok)
	check_standing()
	check_refused(rider.request_mount(car), MountResult.REASON_FULL)


func test_wrong_set_ups_warn_once_with_the_fix():
	add(player, RiderComponent.new())
	add(self, MountableComponent.new())
	add(self, MountSeat3D.new())
	for text in ["already has a component", "It has no actor", "belongs to no mount"]:
		expect_warning(text)
	await frames(3)
	check(rider.request_mount(car).ok)


func test_an_array_given_the_wrong_class_warns_and_keeps_the_rest():
	expect_warning("Seat0: `shuffle_targets` was given")
	seat(car).shuffle_targets = [self, seat(car, 1)]
	check_eq(seat(car).shuffle_targets, [null, seat(car, 1)])
	seat(car, 1).shuffle_targets.append(seat(car))
	check_eq(seat(car, 1).shuffle_targets.size(), 1)


func test_a_mount_freed_or_removed_in_each_phase_leaves_the_rider_standing():
	var heard = record(rider, ["dismounted"])
	for phase in [1, 2, 3, 4]:
		for how in ["free", "queue_free", "remove"]:
			player.position = Vector3(-1, 0, 0)
			await reach_phase(phase)
			car.rotation.z = 0.4
			await ticks(1)
			if how == "remove":
				remove_child(car)
			elif how == "free":
				car.free()
			else:
				car.queue_free()
			await frames(3)
			check_standing()
			check_eq(heard.pop_back().right(1), str(RiderComponent.CAUSE_MOUNT_REMOVED))
			if how == "remove":
				car.free()
			car = make_mount([Vector3.ZERO, Vector3.RIGHT])
			seat(car).shuffle_targets = [seat(car, 1)]
	check_eq(heard, [])


func test_a_rider_freed_in_each_phase_frees_its_seat_and_door():
	for phase in [1, 2, 3, 4]:
		await reach_phase(phase)
		player.free()
		check(seat(car).is_available() and seat(car, 1).is_available())
		check(not mountable(car).is_seat_door_open(seat(car)))
		rider = make_walker(Vector3(-1, 0, 0))
		player = rider.get_parent()


func test_a_rider_taken_out_of_the_tree_comes_back_on_foot():
	car.rotation.z = 0.4
	sit(rider, seat(car))
	remove_child(player)
	await frames(2)
	check(seat(car).is_available())
	add_child(player)
	check_standing()


func test_freeing_only_the_seat_or_a_component_restores_the_rider():
	sit(rider, seat(car, 1))
	seat(car, 1).free()
	check_standing()
	sit(rider, seat(car))
	rider.free()
	check_eq(
		[player.collision_layer, player.collision_mask, seat(car).is_available()], [3, 7, true]
	)


func test_reparenting_is_not_removal():
	var garage = add(self, Node3D.new(), "Garage", Vector3(5, 0, 0))
	await reach_phase(RiderComponent.PHASE_ENTERING)
	car.reparent(garage)
	player.reparent(garage)
	await ticks(SLIDE_TICKS)
	check(rider.is_driving())
	check_near(player.global_position, seat(car).global_position, 0.0001)


func test_anything_may_be_done_from_inside_any_signal():
	var deeds = [
		func(): rider.request_mount(car),
		func(): rider.request_dismount(),
		func(): rider.request_dismount(true),
		func(): rider.request_shuffle(seat(car, 1)),
		func(): rider.cancel_transition(),
		func(): mountable(car).eject_all_riders(),
		func(): player.queue_free(),
		func(): car.queue_free(),
	]
	for on_rider in [true, false]:
		# The engine forbids freeing the node whose signal is being emitted.
		var free_the_other = (func(): car.free()) if on_rider else (func(): player.free())
		for signal_name in RIDER_SIGNALS if on_rider else MOUNT_SIGNALS:
			for deed in deeds + [free_the_other]:
				await ride_with_handler(rider if on_rider else mountable(car), signal_name, deed)


func ride_with_handler(source, signal_name, deed):
	source.connect(signal_name, func(..._args): deed.call(), CONNECT_ONE_SHOT)
	rider.slide_duration = 0.03
	var other = make_mount([], Vector3(50, 0, 0))
	var steps = [
		func(): rider.request_mount(car),
		func(): rider.request_shuffle(seat(car, 1)),
		func(): mountable(car).link_to_mount(other),
		func(): rider.request_mount(null),
		func(): rider.request_dismount(),
	]
	for step in steps:
		if is_instance_valid(car) and is_instance_valid(rider):
			step.call()
		await ticks(5)
	check_agreement(signal_name)
	for child in get_children():
		child.free()
	before_each()


func test_a_call_in_a_handler_acts_at_once_and_its_signals_follow():
	var heard = record(rider, ["phase_changed", "mounted", "dismounted"])
	var seen = []
	var leave = func(_who, _where):
		seen.append_array(
			[rider.request_dismount(true).ok, rider.is_mounted(), player.collision_mask]
		)
	mountable(car).rider_entered.connect(leave)
	sit(rider, seat(car))
	check_eq(seen, [true, false, 7])
	check_eq(
		heard, ["phase_changed 2 0", "mounted Seat0", "phase_changed 0 2", "dismounted Seat0 0"]
	)


func test_handlers_that_set_each_other_off_are_cut_off():
	var retry_twice = func(_result):
		rider.request_mount(null)
		rider.request_mount(null)
	rider.request_failed.connect(retry_twice)
	expect_warning("keep setting each other off")
	check(not rider.request_mount(null).ok)
	check(rider.request_mount(car).ok)


func test_a_filter_that_frees_the_seat_or_asks_again_does_no_harm():
	mountable(car).mount_filter = func(_who, _where): return rider.can_mount(car)
	expect_warning("keeps causing calls to itself")
	check(not rider.can_mount(car))
	mountable(car).mount_filter = func(_who, where):
		where.free()
		return true
	check(not rider.request_mount(car).ok)
	check_standing()


func test_a_filter_whose_object_was_freed_lets_nobody_in():
	var guard = Node.new()
	mountable(car).mount_filter = guard.is_ancestor_of.unbind(1)
	guard.free()
	expect_warning("`mount_filter` cannot be called")
	check_refused(rider.request_mount(car), MountResult.REASON_VETOED)


func test_a_component_can_replace_one_that_is_queued_for_deletion():
	rider.queue_free()
	check(add(player, RiderComponent.new()).request_mount(car).ok)


func test_actors_freed_apart_from_their_components_leave_nothing_behind():
	rider.actor = player
	rider.reparent(self)
	sit(rider, seat(car))
	player.free()
	check_refused(rider.request_shuffle(seat(car, 1)), MountResult.REASON_INVALID_REQUEST)
	var truck = MountableComponent.new()
	truck.actor = add(self, Node3D.new())
	mountable(car).link_to_mount(add(self, truck))
	truck.actor.free()
	await frames(2)
	check(seat(car).is_available() and mountable(car).get_linked_root() == mountable(car))


func test_a_script_that_extends_a_component_keeps_it_working():
	var script = GDScript.new()
	script.source_code = "extends RiderComponent\nfunc _ready(): pass\nfunc _enter_tree(): pass"
	script.reload()
	var custom = add(add(self, Node3D.new()), script.new())
	check(custom.request_mount(car).ok)
