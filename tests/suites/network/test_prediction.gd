extends "res://support/network_case.gd"
## Prediction, refusal, authority and traffic. Lists are [server, alice, bob].

var games
var cars
var alices
var bobs


func before_each():
	games = [host(), await join(null, 4), await join(null, 4)]
	cars = await everywhere(games, add_car)
	alices = await everywhere(games, add_player.bind("Alice", id(games[1])))
	bobs = await everywhere(games, add_player.bind("Bob", id(games[2])))
	await pass_frames(6)


func all_are(riders, phase):
	return await soon(func(): return riders.all(func(rider): return rider.get_phase() == phase))


func test_a_whole_ride_is_predicted_and_every_peer_hears_the_same_signals_once():
	var heard = alices.map(record)
	var on_mounts = cars.map(func(car): return record(mountable(car)))
	check(alices[1].request_mount(cars[1]).ok)
	check_eq(
		[alices[1].get_phase(), alices[0].get_phase()],
		[1, 0],
		"it starts in the frame of the request"
	)
	await all_are(alices, 2)
	check(alices[1].request_shuffle(seat(cars[1], 1)).ok)
	await pass_frames(60)
	check_eq(alices.map(seat_name), ["Car/Seat1", "Car/Seat1", "Car/Seat1"])
	check(alices[1].request_dismount().ok)
	await pass_frames(60)
	check_eq(heard[0].back(), "dismounted Seat1 0")
	for peer in [1, 2]:
		check_eq(heard[peer], heard[0])
		check_eq(on_mounts[peer], on_mounts[0])
		check_near(alices[peer].get_parent().position, alices[0].get_parent().position, 0.002)


func test_two_clients_race_for_one_seat_and_the_loser_is_undone():
	var heard = [alices[1], bobs[2]].map(
		func(rider): return record(rider, ["dismounted", "request_failed"])
	)
	check(alices[1].request_mount_with_options(request({seat = seat(cars[1])})).ok)
	check(bobs[2].request_mount_with_options(request({seat = seat(cars[2])})).ok)
	await pass_frames(60)
	var winners = cars.map(func(car): return seat(car).get_occupant().name)
	check_eq(winners, [winners[0], winners[0], winners[0]])
	var loser = 1 if winners[0] == "Alice" else 0
	check_eq(heard[loser], ["dismounted Seat0 4", "request_failed 7"])
	check_eq(heard[1 - loser], [])
	check(cars.all(func(car): return not mountable(car).is_seat_door_open(seat(car))))


func test_a_refusal_carries_the_servers_reason_and_glides_the_rider_back():
	wire(games[1]).delay = 15
	mountable(cars[0]).mount_filter = func(_who, _where): return false
	var results = []
	alices[1].request_failed.connect(results.append)
	var doors = record(mountable(cars[1]), ["seat_door_changed"])
	var body = alices[1].get_parent()
	alices[1].request_mount(cars[1])
	var farthest = 0.0
	for frame in 40:
		var last = body.position
		await pass_frames(1)
		check_less(body.position.distance_to(last), 0.15)
		farthest = maxf(farthest, body.position.x)
	check_eq([results[0].reason, results[0].mount], [MountResult.REASON_VETOED, cars[1]])
	check_eq(doors, ["seat_door_changed Seat0 true", "seat_door_changed Seat0 false"])
	check_near(body.position, Vector3(-1.5, 0, 0), 0.001)
	check(alices.all(func(rider): return not rider.is_mounted()))


func test_the_server_checks_reach_with_tolerance_and_speed_again():
	var heard = record(alices[1], ["request_failed"])
	alices[0].get_parent().position.x = -20
	alices[1].request_mount(cars[1])
	await pass_frames(15)
	alices[0].get_parent().position.x = -5.5
	mountable(cars[0]).max_entry_speed = 1
	mountable(cars[0]).velocity_provider = func(): return Vector3.FORWARD * 2
	alices[1].request_mount(cars[1])
	await pass_frames(15)
	check_eq(heard, ["request_failed 9", "request_failed 10"])
	mountable(cars[0]).max_exit_speed = 1
	mountable(cars[0]).max_entry_speed = 0
	alices[1].request_mount(cars[1])
	await all_are(alices, 2)
	check(alices[1].request_dismount().ok)
	await pass_frames(30)
	check_eq([heard.back(), alices[1].is_seated()], ["request_failed 10", true])
	check_near(alices[1].get_parent().position, seat(cars[1]).global_position, 0.001)


func test_no_answer_in_five_seconds_times_out():
	wire(server).delay = 100000
	var heard = record(alices[1], ["dismounted", "request_failed"])
	alices[1].request_mount(cars[1])
	await pass_frames(290)
	check(alices[1].is_seated())
	await pass_frames(20)
	check_eq(heard, ["dismounted Seat0 4", "request_failed 17"])


func test_a_cancel_reaches_every_peer():
	alices[1].request_mount(cars[1])
	await all_are(alices, 1)
	var heard = alices.map(func(rider): return record(rider, ["dismounted", "mounted"]))
	check(alices[1].cancel_transition().ok)
	await pass_frames(45)
	check_eq(heard, [["dismounted Seat0 2"], ["dismounted Seat0 2"], ["dismounted Seat0 2"]])


func test_the_servers_duration_wins():
	alices[0].slide_duration = 2.0
	alices[1].request_mount(cars[1])
	await pass_frames(70)
	check_eq(alices.map(func(rider): return rider.get_phase()), [1, 1, 1])
	await all_are(alices, 2)


func test_going_in_by_another_door_survives_a_long_round_trip():
	wire(server).delay = 25
	wire(server).jitter = 10
	wire(games[1]).delay = 25
	seat(cars[1], 1).get_node("Entry").can_enter = false
	var heard = record(alices[1], ["request_failed", "dismounted"])
	check(
		(
			alices[1]
			. request_mount_with_options(request({seat = seat(cars[1], 1), allow_shuffle = true}))
			. ok
		)
	)
	await pass_frames(180)
	check_eq([alices.map(seat_name), heard], [["Car/Seat1", "Car/Seat1", "Car/Seat1"], []])


func test_the_linked_fallback_is_resolved_once_on_the_client():
	var trailers = await everywhere(games, add_car.bind("Trailer"))
	mountable(trailers[0]).link_to_mount(cars[0])
	mountable(cars[0]).locked = true
	await pass_frames(10)
	var result = alices[1].request_mount_with_options(
		request({mount = cars[1], allow_linked_mounts = true})
	)
	check_eq(result.mount, cars[1])
	mountable(cars[0]).locked = false
	await all_are(alices, 2)
	check_eq(alices.map(seat_name), ["Trailer/Seat0", "Trailer/Seat0", "Trailer/Seat0"])


func test_a_client_may_ask_only_for_its_own_rider_and_decree_nothing():
	var trailers = await everywhere(games, add_car.bind("Trailer"))
	sit(alices[0], seat(cars[0]))
	await all_are(alices, 2)
	var not_authority = MountResult.REASON_NOT_AUTHORITY
	check_refused(bobs[1].request_mount(cars[1]), not_authority)
	check_refused(alices[2].request_dismount(), not_authority)
	check_refused(alices[1].request_dismount(true), not_authority)
	check_refused(
		bobs[2].request_mount_with_options(request({mount = cars[2], instant = true})),
		not_authority
	)
	var car = mountable(cars[1])
	check(
		(
			not car.eject_rider(alices[1])
			and car.eject_all_riders() == 0
			and not car.link_to_mount(trailers[1])
		)
	)
	expect_warning("only the server may link")
	car.linked_parent = trailers[1]
	check_eq(MountUtils.load_state(games[1], MountUtils.save_state(games[1])).size(), 1)
	check(alices[1].is_seated() and not car.is_linked_to(trailers[1]))


func test_the_server_refuses_a_client_that_claims_anothers_rider():
	bobs[1].controlling_peer = id(games[1])
	expect_warning("does not control that node")
	var heard = record(bobs[1], ["request_failed"])
	for attempt in 2:
		check(bobs[1].request_mount(cars[1]).ok)
		await pass_frames(25)
	check_eq(heard, ["request_failed 16", "request_failed 16"])
	check(bobs.all(func(rider): return not rider.is_mounted()))


func test_a_server_that_owns_every_body_names_the_controlling_peer():
	var pawns = await everywhere(games, add_player.bind("Pawn"))
	for pawn in pawns:
		pawn.controlling_peer = id(games[2])
	check(pawns[2].request_mount(cars[2]).ok)
	await all_are(pawns, 2)
	pawns[2].set_driver_input("steer", -0.5)
	await soon(func(): return mountable(cars[0]).get_driver_input("steer") == -0.5)


func test_a_bad_packet_is_dropped_with_one_warning():
	expect_warning("was dropped")
	for packet in [PackedByteArray([1, 200, 7]), "text", PackedByteArray([9, 0])]:
		games[1].get_node("RideAndWieldHub").rpc_id(1, "take_reliable", packet)
	check(alices[1].request_mount(cars[1]).ok)
	await all_are(alices, 2)


func test_an_ejection_gives_every_peer_the_spot_and_the_servers_velocity():
	mountable(cars[0]).velocity_provider = func(): return Vector3(0, 0, -30)
	sit(alices[0], seat(cars[0]))
	await all_are(alices, 2)
	var heard = record(alices[1], ["dismounted"])
	mountable(cars[0]).eject_rider(alices[0])
	await all_are(alices, 0)
	check_eq(heard, ["dismounted Seat0 1"])
	for rider in alices:
		check_near(rider.get_parent().velocity, Vector3(0, 0, -30), 0.01)
		check_near(rider.get_parent().position, Vector3(-1.5, 0, 0), 0.002)


func test_control_passes_from_one_driver_to_the_next():
	mountable(cars[0]).driver_gets_authority = true
	var throttle = func(): return mountable(cars[0]).get_driver_input("throttle")
	var owners = func(): return cars.map(func(car): return seat(car).get_multiplayer_authority())
	for peer in [1, 2]:
		var riders = alices if peer == 1 else bobs
		riders[peer].request_mount(cars[peer])
		await soon(riders[peer].is_driving)
		riders[peer].set_driver_input("throttle", peer * 0.25)
		await soon(func(): return throttle.call() == peer * 0.25, 12)
		riders[3 - peer].set_driver_input("throttle", 1.0)
		await pass_frames(10)
		check_eq(
			[throttle.call(), owners.call()],
			[peer * 0.25, [id(games[peer]), id(games[peer]), id(games[peer])]]
		)
		riders[peer].request_dismount()
		await all_are(riders, 4)
		check_eq(
			[throttle.call(), owners.call()[0]],
			[0.0, id(games[peer])],
			"it coasts on the driver's peer"
		)
		await all_are(riders, 0)
		await pass_frames(6)
		check_eq([throttle.call(), owners.call()], [0.0, [1, 1, 1]])


func test_authority_follows_a_change_of_the_drivers_controlling_peer():
	mountable(cars[0]).driver_gets_authority = true
	sit(alices[0], seat(cars[0])).controlling_peer = id(games[2])
	await soon(
		func(): return cars.all(func(car): return car.get_multiplayer_authority() == id(games[2]))
	)


func test_links_and_the_roles_that_they_imply_reach_every_peer():
	var trailer = build_mount()
	mountable(trailer).linked_parent = cars[0]
	add(server, trailer, "Trailer")
	var seen = add(games[1], build_mount(), "Trailer")
	var heard = record(mountable(seen), ["link_changed"])
	await pass_frames(10)
	check_eq(seat(seen).get_effective_role(), MountTags.role_passenger())
	mountable(trailer).unlink_from_mount()
	await pass_frames(10)
	check_eq(heard, ["link_changed Mountable", "link_changed null"])


func test_a_get_out_that_the_server_blocks_at_detach_is_refused_on_the_client():
	add_shape(alices[0].get_parent(), CapsuleShape3D.new(), Vector3.UP)
	sit(alices[0], seat(cars[0]))
	await all_are(alices, 2)
	var heard = alices.map(func(rider): return record(rider, ["request_failed"]))
	alices[1].request_dismount()
	await all_are(alices, 4)
	for side in [Vector3.LEFT, Vector3.RIGHT, Vector3.FORWARD, Vector3.BACK]:
		var wall = add(server, StaticBody3D.new(), "Wall", seat(cars[0]).position + side * 0.2)
		add_box(wall, Vector3.ONE * 9 - side.abs() * 8.98)
	add_box(add(server, StaticBody3D.new(), "Roof", Vector3(0, 1.5, 0)), Vector3(9, 0.02, 9))
	await pass_frames(60)
	check_eq(heard, [["request_failed 13"], ["request_failed 13"], []])
	check(alices.all(func(rider): return rider.is_seated()))


func test_a_mount_freed_on_the_server_ends_a_clients_get_in():
	alices[1].request_mount(cars[1])
	await all_are(alices, 1)
	var heard = record(alices[1], ["dismounted"])
	cars[0].free()
	await all_are(alices, 0)
	check_eq(heard, ["dismounted Seat0 3"])


func test_a_transition_costs_at_most_64_bytes_a_peer_and_sitting_costs_none():
	mountable(cars[0]).velocity_provider = func(): return Vector3(21, 1, -21)
	games[2].multiplayer.multiplayer_peer = null
	await pass_frames(10)
	var steps = {
		"get-in": alices[1].request_mount.bind(cars[1]),
		"shuffle": alices[1].request_shuffle.bind(seat(cars[1], 1)),
		"sitting": alices[1].check_dismount,
		"get-out": alices[1].request_dismount,
	}
	for step in steps:
		wire(server).sent.clear()
		wire(games[1]).sent.clear()
		check(steps[step].call().ok)
		await pass_frames(90)
		var bytes = [server, games[1]].map(
			func(game): return wire(game).sent.reduce(func(a, b): return a + b, 0)
		)
		note("%s: %d bytes down, %d up, RPC headers included" % [step, bytes[0], bytes[1]])
		check_less(bytes.max(), 1 if step == "sitting" else 65, step)


func test_every_peer_seats_a_rider_from_the_deck_by_the_same_side():
	var rafts = await everywhere(games, add_raft)
	for alice in alices:
		alice.get_parent().position = Vector3(50, 0, 1.5)
	await pass_frames(6)
	check(alices[1].request_mount(rafts[1]).ok)
	for frame in 60:
		await pass_frames(1)
		for alice in alices:
			check_near(alice.get_parent().position.x, 50.0, 0.01)
	check_eq(alices.map(seat_name), ["Raft/Seat0", "Raft/Seat0", "Raft/Seat0"])


func add_raft(game):
	var raft = StaticBody3D.new()
	add_box(raft, Vector3(20, 0.2, 20), Vector3(0, -0.1, 0))
	return add(game, build_mount([Vector3.ZERO], raft), "Raft", Vector3(50, 0, 0))
