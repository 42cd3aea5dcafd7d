extends "res://support/network_case.gd"
## Late joiners, spawn order, visibility, scene changes, and peers that come and go.


func test_a_late_joiner_gets_seats_links_locks_tags_and_authority_in_any_order():
	host()
	var driver = await join()
	var car = add_car(server)
	mountable(car).driver_gets_authority = true
	mountable(add_car(server, "Trailer")).link_to_mount(car)
	sit(add_player(server, "Alice", id(driver)), seat(car)).add_tag("State.Hurt")
	mountable(car).locked = true
	mountable(car).add_tag("Vehicle.Truck")
	seat(car, 1).locked = true
	for order in [["Alice", "Car", "Trailer"], ["Trailer", "Car", "Alice"]]:
		var late = await join()
		var rider
		var heard
		for node_name in order:
			if node_name == "Alice":
				rider = add_player(late, "Alice", id(driver))
				heard = record(rider)
			else:
				add_car(late, node_name)
			await pass_frames(3)
		var seen = late.get_node("Car")
		check_eq(heard, ["phase_changed 2 0", "mounted Seat0"], "no get-in is replayed")
		check_near(rider.get_parent().position, seat(seen).global_position, 0.001)
		check(rider.has_tag("State.Hurt") and mountable(seen).has_tag("Vehicle.Truck"))
		check(mountable(seen).locked and seat(seen, 1).locked)
		check_eq(mountable(late.get_node("Trailer")).linked_parent, seen)
		check_eq(seen.get_multiplayer_authority(), id(driver))


func test_a_late_joiner_picks_up_a_transition_part_way():
	host()
	var rider = add_player(server, "Alice")
	rider.slide_duration = 3.0
	rider.request_mount(add_car(server))
	await pass_frames(60)
	var late = make_game()
	var car = add_car(late)
	var seen = add_player(late, "Alice")
	await join(late)
	check_near(seen.get_transition_progress(), rider.get_transition_progress(), 0.03)
	check_near(seen.get_parent().position, rider.get_parent().position, 0.05)
	check(mountable(car).is_seat_door_open(seat(car)))
	await soon(seen.is_seated)
	check(not mountable(car).is_seat_door_open(seat(car)))


func test_the_api_and_the_peer_may_be_set_and_replaced_after_ready():
	var game = add(self, Node3D.new(), "Lobby")
	var rider = sit(add_player(game, "Alice"), seat(add_car(game)))
	await pass_frames(2)
	get_tree().set_multiplayer(SceneMultiplayer.new(), game.get_path())
	_games.append(game)
	var client = make_game()
	var seen = add_player(client, "Alice")
	add_car(client)
	for index in 2:
		host(game)
		await join(client)
		check_eq(seat_name(seen), "Car/Seat%d" % index)
		for each in [client, game]:
			each.multiplayer.multiplayer_peer = null
		check(rider.request_dismount(true).ok)
		sit(rider, seat(game.get_node("Car"), 1))


func test_the_server_overrules_a_starting_seat_and_a_scene_change_starts_afresh():
	var games = [host(), await join()]
	for round_index in 2:
		var riders = []
		for game in games:
			var level = Node3D.new()
			level.name = "Level"
			var car = add_car(level)
			riders.append(add_player(level, "Alice"))
			riders[-1].starting_seat = seat(car)
			game.add_child(level)
			if game == server and round_index == 0:
				riders[0].request_dismount(true)
			await pass_frames(4)
		check_eq(riders[1].is_seated(), round_index == 1)
		for game in games:
			game.get_node("Level").free()


func test_a_reloaded_level_does_not_inherit_the_old_ones_seats():
	var games = [host(), await join(null, 10)]
	var build = func(game):
		var level = add(game, Node3D.new(), "Level")
		add_car(level)
		return add_player(level, "Alice")
	var riders = await everywhere(games, build)
	sit(riders[0], seat(server.get_node("Level/Car")))
	await soon(riders[1].is_seated)
	for game in games:
		game.get_node("Level").free()
	riders = games.map(build)
	var heard = record(riders[1])
	await pass_frames(30)
	check_eq([heard, riders[1].get_parent().position], [[], Vector3(-1.5, 0, 0)])
	sit(riders[0], seat(server.get_node("Level/Car")))
	await soon(riders[1].is_seated)


func test_disconnects_and_kicks_free_the_seat_and_zero_the_input():
	var car = add_car(host())
	for is_kick in [false, true]:
		var client = await join()
		var player_name = "Player%d" % id(client)
		var rider = add_player(client, player_name, id(client))
		add_car(client)
		sit(add_player(server, player_name, id(client)), seat(car))
		await soon(rider.is_driving)
		rider.set_driver_input("throttle", 1e300)
		await soon(func(): return mountable(car).get_driver_input("throttle") > 1)
		check(is_finite(mountable(car).get_driver_input("throttle")))
		if is_kick:
			server.multiplayer.disconnect_peer(id(client))
		else:
			client.multiplayer.multiplayer_peer.close()
		await soon(seat(car).is_available)
		check_eq(mountable(car).get_driver_input("throttle"), 0.0)


func test_losing_the_server_undoes_predictions_and_leaves_riders_free_to_get_out():
	var games = [host(), await join(null, 100)]
	wire(games[1]).delay = 0
	var cars = await everywhere(games, add_car)
	var seated = await everywhere(games, add_player.bind("Seated"))
	var hopeful = await everywhere(games, add_player.bind("Hopeful", id(games[1])))
	sit(seated[0], seat(cars[0], 1))
	await soon(seated[1].is_seated)
	wire(server).delay = 1000
	var heard = record(hopeful[1], ["dismounted", "request_failed"])
	check(hopeful[1].request_mount(cars[1]).ok)
	wire(server).close()
	await soon(func(): return heard.size() == 2)
	check_eq(heard, ["dismounted Seat0 4", "request_failed 17"])
	check(seated[1].request_dismount(true).ok)


func spawn(data):
	var scratch = Node.new()
	var node = add_car(scratch) if data == 0 else add_player(scratch, "Player", data).get_parent()
	scratch.remove_child(node)
	scratch.free()
	var synchronizer = MultiplayerSynchronizer.new()
	synchronizer.replication_config = SceneReplicationConfig.new()
	for property in [".:position", ".:editor_description"]:
		synchronizer.replication_config.add_property(property)
	synchronizer.set_multiplayer_authority(maxi(data, 1))
	add(node, synchronizer, "Synchronizer")
	return node


func add_spawner(game):
	var spawner = MultiplayerSpawner.new()
	spawner.spawn_path = ".."
	spawner.spawn_function = spawn
	return add(game, spawner, "Spawner")


func test_a_spawned_and_synchronized_rider_rides_hides_and_leaves():
	var games = [host(), await join(), await join()]
	var spawners = await everywhere(games, add_spawner)
	var car = spawners[0].spawn(0)
	spawners[0].spawn(id(games[1]))
	await pass_frames(10)
	var bodies = games.map(func(game): return game.get_node("Player"))
	var riders = bodies.map(MountUtils.get_rider_component)
	check(riders[1].request_mount(games[1].get_node("Car")).ok)
	await soon(func(): return riders.all(func(rider): return rider.is_seated()))
	var gaps = []
	var probe = on_each_frame(
		func():
			gaps.append(
				bodies[2].position.distance_to(seat(games[2].get_node("Car")).global_position)
			)
	)
	bodies[1].editor_description = "riding"
	for frame in 20:
		car.position.z -= 0.5
		await pass_frames(1)
	probe.queue_free()
	await pass_frames(3)
	check_less(gaps.max(), 0.001, "the synchronizer's stale position is overruled")
	check(
		bodies.all(func(body): return body.editor_description == "riding" and body.position.z < -9)
	)

	var is_shown = [false]
	car.get_node("Synchronizer").add_visibility_filter(
		func(peer): return peer != 0 and (peer != id(games[2]) or is_shown[0])
	)
	await soon(func(): return not riders[2].is_mounted())
	is_shown[0] = true
	await soon(riders[2].is_seated)

	riders[1].request_dismount()
	await pass_frames(50)
	bodies[1].position.x = 7
	await soon(func(): return bodies.all(func(body): return body.position.x == 7))
	check_eq(games.map(func(game): return game.get_node("Player")), bodies)


func test_a_ride_and_a_large_snapshot_over_websocket():
	uses_websocket = true
	var client = make_game()
	for game in [host(), client]:
		for index in 900:
			add(
				game,
				build_mount(),
				"A_parked_vehicle_with_a_long_name_%d" % index,
				Vector3(100, 0, 0)
			)
		add_car(game)
	mountable(server.get_node("A_parked_vehicle_with_a_long_name_899")).locked = true
	await join(client)
	var riders = await everywhere([server, client], add_player.bind("Alice", id(client)))
	check(riders[1].request_mount(client.get_node("Car")).ok)
	await soon(riders[0].is_seated)
	check(
		(
			riders[1].is_seated()
			and mountable(client.get_node("A_parked_vehicle_with_a_long_name_899")).locked
		)
	)


func test_random_play_on_a_bad_link_ends_in_agreement():
	var random = RandomNumberGenerator.new()
	random.seed = 5
	var games = [host(), await join(), await join(), await join()]
	for index in 4:
		await everywhere(games, add_player.bind("P%d" % index, id(games[index])))
	await everywhere(games, add_car)
	for game in games:
		wire(game).delay = random.randi_range(0, 9)
		wire(game).jitter = 3
		wire(game).loss = 0.1
	var accepted = 0
	for frame in 900:
		var index = random.randi_range(0, 3)
		var rider = MountUtils.get_rider_component(games[index].get_node("P%d" % index))
		var car = games[index].get_node("Car")
		var deeds = [
			rider.request_mount.bind(car),
			rider.request_shuffle.bind(seat(car, frame % 2)),
			rider.request_dismount,
			rider.cancel_transition
		]
		if frame % 3 == 0:
			accepted += int(deeds[random.rand_weighted([5, 3, 1, 0.5])].call().ok)
		if frame == 450:
			await everywhere([await join(null, 5)], func(late): games.append(late))
			add_car(games[4])
			for other in 4:
				add_player(games[4], "P%d" % other, id(games[other]))
		await pass_frames(1)
	await pass_frames(240)
	var seats = func(game):
		return range(4).map(
			func(index):
				return seat_name(MountUtils.get_rider_component(game.get_node("P%d" % index)))
		)
	check(accepted > 20)
	for game in games:
		check_eq(seats.call(game), seats.call(server))


func test_paths_start_from_the_root_path():
	var games = [host(), await join()]
	var roots = [add(server, Node3D.new(), "Server"), add(games[1], Node3D.new(), "Client")]
	var cars = roots.map(add_car)
	var riders = roots.map(add_player.bind("Alice", id(games[1])))
	for index in 2:
		games[index].multiplayer.root_path = roots[index].get_path()
	expect_warning("outside the multiplayer's `root_path`")
	add_player(server, "Outsider")
	await pass_frames(10)
	check(riders[1].request_mount(cars[1]).ok)
	await soon(riders[0].is_seated)
	mountable(cars[0]).locked = true
	await soon(func(): return mountable(cars[1]).locked)
	for game in games:
		game.multiplayer.root_path = game.get_path()


func test_a_server_in_its_lobby_hears_the_greeting():
	host()
	var client = make_game()
	var seen = add_player(client, "Alice")
	add_car(client)
	await join(client)
	await pass_frames(70)
	sit(add_player(server, "Alice"), seat(add_car(server)))
	await soon(seen.is_seated, 10)


func test_a_seat_that_was_lost_while_away_is_not_left_by_request():
	var games = [host(), await join()]
	var cars = await everywhere(games, add_car)
	var riders = await everywhere(games, add_player.bind("Alice", id(games[1])))
	sit(riders[0], seat(cars[0]))
	await soon(riders[1].is_seated)
	var heard = record(riders[1], ["dismounted"])
	wire(games[1]).close()
	await soon(seat(cars[0]).is_available)
	await join(games[1])
	check_eq(heard, ["dismounted Seat0 %d" % RiderComponent.CAUSE_CORRECTED])
