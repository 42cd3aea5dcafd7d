extends "res://support/network_case.gd"

const Bus := preload("res://support/bus.gd")
const APPROACHING = RiderComponent.PHASE_APPROACHING
const START = Vector3(4, 0, -2.5)

var games = []
## For each player, its rider in each game.
var players = []
## Stands in for a MultiplayerSynchronizer.
var is_synchronized = true


func before_each():
	games = [host(), await join(null, 3), await join(null, 3)]
	await everywhere(games, func(game): return add(game, Bus.build()))


func _physics_process(_delta):
	for riders in players if is_synchronized else []:
		var owners = riders.filter(func(rider): return rider.is_multiplayer_authority())
		for rider in riders if owners else []:
			if rider.get_phase() in [RiderComponent.PHASE_NONE, APPROACHING]:
				rider.get_parent().transform = owners[0].get_parent().transform


func add_passenger(game, index, peer):
	var body = Node3D.new()
	var rider = add(body, RiderComponent.new())
	rider.transition_style = RiderComponent.STYLE_NATURAL
	rider.move_time_scale = 0.4
	body.set_multiplayer_authority(peer)
	add(game, body, "P%d" % index, START + Vector3.BACK * index)
	return rider


func add_everywhere(peer):
	players.append(await everywhere(games, add_passenger.bind(players.size(), peer)))
	return players[-1]


func seat_for(rider, index = 0):
	return seat(rider.get_node("../../Bus"), index)


func walk(rider, index = 0):
	return rider.request_mount_with_options(
		request({seat = seat_for(rider, index), approach = true})
	)


func all_in(riders, phase):
	return await soon(func(): return riders.all(func(it): return it.get_phase() == phase), 900)


func record_all(riders):
	return riders.map(record.bind(["phase_changed", "request_failed", "dismounted"]))


func test_the_controlling_peer_walks_and_everyone_sees_the_same_phases():
	for asker in [1, 0]:
		var riders = await add_everywhere(id(games[1]))
		var lines = record_all(riders)
		check(walk(riders[asker], asker).ok)
		await all_in(riders, APPROACHING)
		check(not seat_for(riders[2], asker).is_available())
		await all_in(riders, RiderComponent.PHASE_SEATED)
		for heard in lines:
			check_eq(heard, ["phase_changed 5 0", "phase_changed 1 5", "phase_changed 2 1"])


func test_the_server_walks_a_body_that_it_owns_for_a_client():
	var riders = await add_everywhere(1)
	for rider in riders:
		rider.controlling_peer = id(games[1])
	var lines = record_all(riders)
	check(walk(riders[1]).ok)
	check_less(0.9, riders[1].get_approach_direction().length())
	await all_in(riders, RiderComponent.PHASE_SEATED)
	check_eq(lines[1], ["phase_changed 5 0", "phase_changed 1 5", "phase_changed 2 1"])


func test_the_server_checks_reach_and_locks_on_arrival():
	var riders = await add_everywhere(id(games[1]))
	var reasons = []
	riders[1].request_failed.connect(func(result): reasons.append(result.reason))
	is_synchronized = false
	riders[0].get_parent().position.x = 30
	walk(riders[1])
	await soon(func(): return reasons == [MountResult.REASON_TOO_FAR])
	await all_in(riders, RiderComponent.PHASE_NONE)

	is_synchronized = true
	await pass_frames(20)
	riders[1].get_parent().position = START
	walk(riders[1])
	await all_in(riders, APPROACHING)
	mountable(server.get_node("Bus")).mount_filter = func(..._args): return false
	await soon(func(): return reasons.size() == 2)
	await all_in(riders, RiderComponent.PHASE_NONE)
	check_eq(reasons[-1], MountResult.REASON_VETOED)


func test_the_server_holds_a_seat_only_for_so_long():
	var riders = await add_everywhere(id(games[1]))
	var lines = record_all(riders)
	walk(riders[1])
	riders[1].process_mode = Node.PROCESS_MODE_DISABLED
	await pass_frames(270)
	check_eq(riders[0].get_phase(), APPROACHING)
	await all_in(riders, RiderComponent.PHASE_NONE)
	var failure = "request_failed %d" % MountResult.REASON_NO_ROUTE
	check_eq(lines[1], ["phase_changed 5 0", failure, "phase_changed 0 5", "dismounted Seat0 2"])
	check(failure not in lines[2])


func test_a_client_that_cancels_or_gives_up_frees_the_seat():
	var riders = await add_everywhere(id(games[1]))
	riders[1].approach_mode = RiderComponent.APPROACH_MANUAL
	for cancels in [true, false]:
		walk(riders[1])
		await all_in(riders, APPROACHING)
		if cancels:
			check(riders[1].request_dismount().ok)
		await soon(func(): return not riders[2].is_mounted(), 20 if cancels else 140)
		check(seat_for(riders[0]).is_available())


func test_players_take_turns_in_and_out_and_a_late_joiner_sees_the_queue():
	for game in [games[1], games[2], games[0]]:
		await add_everywhere(id(game))
	var owners = [players[0][1], players[1][2], players[2][0]]
	var everyone = players[0] + players[1] + players[2]
	var failures = everyone.map(record.bind(["request_failed"]))
	var order = []
	for index in 3:
		players[index][0].mounted.connect(func(_seat): order.append(index))
		check(walk(owners[index], index).ok)
		await pass_frames(6)
	await all_in(everyone, RiderComponent.PHASE_SEATED)
	check_eq(order, [0, 1, 2])

	for rider in everyone:
		rider.move_time_scale = 1.0
	for rider in owners:
		check(rider.request_dismount().ok)
	var late = make_game()
	add(late, Bus.build())
	var seen = range(3).map(
		func(at): return add_passenger(late, at, owners[at].multiplayer.get_unique_id())
	)
	await join(late)
	await all_in(seen + everyone, RiderComponent.PHASE_EXITING)
	await pass_frames(12)
	for riders in [seen, players.map(func(it): return it[1]), players.map(func(it): return it[2])]:
		var moving = riders.filter(func(rider): return rider.get_transition_progress() > 0.0)
		check_eq(moving, [riders[2]])
		check(riders.all(func(rider): return rider.get_occupied_seat() != null))
	is_synchronized = false
	await all_in(seen + everyone, RiderComponent.PHASE_NONE)
	for index in 3:
		for rider in players[index] + [seen[index]]:
			check_near(rider.get_parent().position, players[index][0].get_parent().position, 0.06)
	check(failures.all(func(lines): return lines.is_empty()))


func test_of_two_clients_who_get_in_at_once_one_is_sent_to_wait():
	for game in games.slice(1):
		await add_everywhere(id(game))
	var owners = [players[0][1], players[1][2]]
	var everyone = players[0] + players[1]
	var failures = everyone.map(record.bind(["request_failed"]))
	for rider in owners:
		rider.get_parent().position = Bus.DOOR
	await pass_frames(2)
	for index in 2:
		check(walk(owners[index], index).ok)
		check_eq(owners[index].get_phase(), RiderComponent.PHASE_ENTERING)
	await soon(func(): return owners.any(func(rider): return rider.get_phase() == APPROACHING))
	await all_in(everyone, RiderComponent.PHASE_SEATED)
	check(failures.all(func(lines): return lines.is_empty()))


func test_the_server_keeps_the_seat_of_a_client_who_waits_long_for_the_aisle():
	var slow = await add_everywhere(1)
	var riders = await add_everywhere(id(games[1]))
	var failures = record(riders[1], ["request_failed"])
	for rider in slow:
		rider.move_time_scale = 4.0
	walk(slow[0], 0)
	walk(riders[1], 1)
	await soon(func(): return riders[0].get_parent().position.distance_to(Bus.DOOR) < 0.3)
	await pass_frames(330)
	check_eq([riders[0].get_phase(), failures], [APPROACHING, []])
	check(slow[0].cancel_transition().ok)
	await all_in(riders, RiderComponent.PHASE_SEATED)


func test_a_late_joiner_sees_an_approach_and_a_peer_that_leaves_ends_its_own():
	var riders = await add_everywhere(id(games[1]))
	riders[1].get_parent().position.x = 40
	await pass_frames(2)
	walk(riders[1])
	var late = make_game()
	add(late, Bus.build())
	var seen = add_passenger(late, 0, id(games[1]))
	await join(late)
	await all_in([seen], APPROACHING)
	check_eq(seen.get_parent().position, START, "only its own peer walks it")
	is_synchronized = false
	games[1].multiplayer.multiplayer_peer.close()
	await all_in([seen, riders[0]], RiderComponent.PHASE_NONE)
