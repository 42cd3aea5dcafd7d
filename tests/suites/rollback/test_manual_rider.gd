extends "res://support/rollback_case.gd"
## A rider on the manual clock: its ticks, its bytes and its signals.

const Clips := preload("res://support/clips.gd")
const FinalPose := preload("res://support/final_pose.gd")
const GET_IN := [
	"phase_changed 1 0",
	"mount_event DoorOpen",
	"mount_event Attach",
	"mount_event DoorClose",
	"mount_event Finished",
	"phase_changed 2 1",
	"mounted Seat0",
]

var rider
var body


func before_each():
	await start_game(RiderComponent.STYLE_SLIDE)
	rider = riders[0]
	body = rider.get_parent()
	speed = 0.0


func test_time_passes_only_in_advance():
	rider.request_mount(car)
	var place = body.global_transform
	await seconds(1.0)
	check_eq(rider.get_transition_progress(), 0.0)
	check_eq(body.global_transform, place)
	rider.advance(rider.slide_duration / 2.0)
	check_near(rider.get_transition_progress(), 0.5, 1e-5)
	rider.advance(rider.slide_duration / 2.0)
	check(rider.is_seated(), "seated")
	car.position = Vector3(30, 0, 5)
	rider.advance(0.0)
	check_near(body.global_position, seat(car).global_position, 1e-5, "on the seat at once")


func test_signals_wait_for_the_frame_and_come_in_the_usual_order():
	var heard = record(rider)
	simulate({0: "mount"})
	check_eq(heard, [])
	await run(20)
	check_eq(heard, GET_IN)


func test_a_whole_get_in_within_one_frame_is_heard():
	var heard = record(rider)
	rider.request_mount(car)
	rider.advance(5.0)
	await frames(2)
	check_eq(heard, GET_IN.slice(1, 5) + ["phase_changed 2 0", "mounted Seat0"])


func test_a_ride_that_is_rolled_away_ends_as_corrected_and_moves_nothing():
	var on_foot = save()
	await run(20, {0: "mount"})
	var heard = record(rider, ["dismounted"])
	var at_mount = record(mountable(car), ["rider_exited", "driver_changed"])
	check_eq(body.collision_mask, 0)
	body.position = Vector3(7, 0, 7)
	body.velocity = Vector3.ONE
	rider.ride_state = on_foot[1][2]
	check_eq([body.position, body.velocity], [Vector3(7, 0, 7), Vector3.ONE])
	check_eq(body.collision_mask, 7)
	check(seat(car).is_available(), "the seat is free")
	await frames(2)
	check_eq(heard, ["dismounted Seat0 %d" % RiderComponent.CAUSE_CORRECTED])
	check_eq(at_mount, ["rider_exited P0 Seat0", "driver_changed null"])


func test_a_rewind_to_a_faint_moves_nothing():
	rider.transition_style = RiderComponent.STYLE_NATURAL
	body.position = Vector3(-1.5, 0, 0)
	var place = body.global_transform
	await run(3, {0: "mount"})
	body.global_transform = place
	rider.incapacitated = true
	rider.ride_state = PackedByteArray()
	check_eq(body.global_transform, place)


func test_a_faint_cancels_a_get_in_at_the_next_tick():
	rider.transition_style = RiderComponent.STYLE_NATURAL
	body.position = Vector3(-1.5, 0, 0)
	await run(3, {0: "mount"})
	rider.incapacitated = true
	check_eq(rider.get_phase(), RiderComponent.PHASE_ENTERING)
	rider.advance(TICK)
	check_eq(rider.get_phase(), RiderComponent.PHASE_NONE)


func test_a_rider_who_gets_out_after_a_drive_stays_beside_the_car():
	speed = 10.0
	await run(100, {0: "mount"})
	speed = 0.0
	await run(5, {0: "out"})
	var part_way = save()
	await run(20)
	restore(part_way)
	await run(20)
	check_eq(rider.get_phase(), RiderComponent.PHASE_NONE)
	check(car.position.length() > 10.0, "it drove")
	check_less(flat_distance(body.position, car.position), 2.0)


func test_two_riders_swap_seats_in_either_order():
	sit(riders[0], seat(car, 0))
	sit(riders[1], seat(car, 1))
	var states = [riders[0].ride_state, riders[1].ride_state]
	for first in 2:
		riders[first].ride_state = states[1 - first]
		riders[1 - first].ride_state = states[first]
		check_eq(
			[seat(car, 0).get_occupant().name, seat(car, 1).get_occupant().name], [&"P1", &"P0"]
		)
		check_eq([riders[1].ride_state, riders[0].ride_state], states)
		riders[0].ride_state = states[0]
		riders[1].ride_state = states[1]


func test_writing_puts_the_door_back():
	await run(3, {0: "mount"})
	var getting_in = save()
	var entry = seat(car).get_node("Entry")
	await run(20)
	check_eq(entry.is_door_open(), false)
	restore(getting_in)
	check_eq(entry.is_door_open(), true)


func test_a_refusal_is_returned_each_time_and_signalled_once_a_frame():
	var heard = record(rider)
	for attempt in 5:
		check_refused(rider.request_dismount(), MountResult.REASON_NOT_MOUNTED)
	await frames(2)
	check_eq(heard, ["request_failed %d" % MountResult.REASON_NOT_MOUNTED])


func test_a_clip_starts_once_and_keeps_the_written_time():
	var model = add(body, Rigs.humanoid())
	var pose = FinalPose.new(model.find_children("*", "Skeleton3D", true, false)[0])
	var clip = Clips.head_turn(model, [0.0, 1.0], 1.0)
	var entry = Clips.entry(&"Mount.Phase.Enter", clip, {blend_in = 0.0})
	rider.animation_set = Clips.set_of([entry])
	var heard = record(rider, ["clip_started", "clip_stopped"])
	var on_foot = save()
	for length in range(1, 16):
		restore(on_foot)
		for tick in length:
			simulate({0: "mount"} if tick == 0 else {})
		await frames(1)
	await frames(1)
	check_eq(heard.size(), 1)
	check_near(pose.turn(Rigs.bone(model, "Head")), 0.5, 0.01)


func test_bytes_that_make_no_sense_warn_once_and_change_nothing():
	await run(5, {0: "mount"})
	var state = rider.ride_state
	var too_long = PackedByteArray()
	too_long.resize(1_000_000)
	var not_a_number = state.duplicate()
	not_a_number.encode_float(state.size() - 6, NAN)
	expect_warning("the bytes are no rider's state", 1)
	for bytes in [too_long, state.slice(0, 9), state + state.slice(0, 1), not_a_number]:
		rider.ride_state = bytes
		check_eq(rider.ride_state, state)


func test_a_state_whose_mount_is_gone_warns_and_changes_nothing():
	await run(20, {0: "mount"})
	var seated = rider.ride_state
	var heard = record(rider, ["dismounted"])
	car.free()
	await frames(2)
	check_eq(heard, ["dismounted null %d" % RiderComponent.CAUSE_MOUNT_REMOVED])
	expect_warning("same path and the same seats", 1)
	rider.ride_state = seated
	check_eq(rider.get_phase(), RiderComponent.PHASE_NONE)


func test_randomly_damaged_bytes_leave_nobody_stuck():
	var states = []
	for key in ["walk", "", "", "", "shuffle", "", "out", ""]:
		await run(8, {0: key})
		states.append(rider.ride_state)
	expect_warning("the bytes are no rider's state", 1)
	expect_warning("same path and the same seats", 1)
	seed(3)
	for attempt in 1500:
		var bytes = states.pick_random().duplicate()
		bytes[randi() % bytes.size()] = randi() % 256
		rider.ride_state = bytes
		rider.advance(TICK)
		check(body.global_transform.is_finite(), "finite after %s" % bytes)
		if attempt % 100 == 0:
			await frames(1)
	rider.ride_state = PackedByteArray()
	check(seat(car, 0).is_available() and seat(car, 1).is_available(), "the seats are free")
	check_eq(body.collision_mask, 7)


func test_the_physics_clock_refuses_ticks_and_states():
	rider.clock = RiderComponent.CLOCK_PHYSICS
	expect_warning("advance() did nothing. Set `clock`", 1)
	expect_warning("`ride_state` was not written. Set `clock`", 1)
	rider.advance(TICK)
	rider.ride_state = riders[1].ride_state
	check_eq(rider.ride_state, PackedByteArray())
	expect_warning("the length of the tick", 1)
	for delta in [NAN, INF, -1.0]:
		riders[1].advance(delta)


func test_the_clock_can_change_in_mid_transition():
	var heard = record(rider)
	await run(4, {0: "mount"})
	rider.clock = RiderComponent.CLOCK_PHYSICS
	await ticks(4)
	rider.clock = MANUAL
	var state = save()
	await run(20)
	restore(state)
	await run(20)
	check_eq(heard.filter(func(line): return not line.begins_with("phase")).size(), 5)
	check(rider.is_seated(), "seated")


func test_a_freed_rider_is_still_announced_to_its_mount():
	await run(20, {0: "mount"})
	var heard = record(mountable(car), ["rider_exited", "driver_changed"])
	body.free()
	await frames(2)
	check_eq(heard, ["rider_exited null Seat0", "driver_changed null"])


func test_the_state_is_not_saved_in_a_scene_or_a_copy():
	await run(20, {0: "mount"})
	var copy = add(self, body.duplicate())
	check_eq(copy.get_node("Rider").clock, MANUAL)
	check_eq(copy.get_node("Rider").get_phase(), RiderComponent.PHASE_NONE)
