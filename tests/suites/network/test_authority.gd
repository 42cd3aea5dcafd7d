extends "res://support/network_case.gd"
## Lending a synchronized mount to its driver. Lists are [server, driver, other].

var games
var cars
var riders


class Car:
	extends Node3D
	var paint = ""
	var lights = false
	var gear = 0


func build(_data):
	var car = build_mount([Vector3.ZERO], Car.new())
	car.name = "Car"
	mountable(car).driver_gets_authority = true
	var config = SceneReplicationConfig.new()
	var modes = {
		position = config.REPLICATION_MODE_ALWAYS,
		paint = config.REPLICATION_MODE_NEVER,
		lights = config.REPLICATION_MODE_ON_CHANGE,
		gear = config.REPLICATION_MODE_ON_CHANGE,
	}
	for property in modes:
		config.add_property(".:" + property)
		config.property_set_replication_mode(".:" + property, modes[property])
	add(car, MultiplayerSynchronizer.new(), "Sync").replication_config = config
	return car


func add_spawner(game):
	var spawner = add(game, MultiplayerSpawner.new(), "Spawner")
	spawner.spawn_path = ".."
	spawner.spawn_function = build
	return spawner


func before_each():
	games = [host(), await join(), await join()]
	(await everywhere(games, add_spawner))[0].spawn(0).paint = "red"
	riders = await everywhere(games, add_player.bind("Alice", id(games[1])))
	await pass_frames(10)
	cars = games.map(func(game): return game.get_node("Car"))


func owners():
	return cars.map(func(car): return car.get_node("Sync").get_multiplayer_authority())


func values(property):
	return cars.map(func(car): return car.get(property))


func lend():
	sit(riders[0], seat(cars[0]))
	await soon(func(): return owners().count(id(games[1])) == 3)
	await pass_frames(10)


## Godot logs each packet that was under way at a handover, so only on-change values are sent here.
func stop_sending_positions():
	for car in cars:
		car.get_node("Sync").replication_config.remove_property(".:position")
	await pass_frames(4)


func check_a_joiner_sees_the_lent_car(late):
	add_spawner(late)
	add_player(late, "Alice", id(games[1]))
	await join(late)
	await soon(func(): return late.has_node("Car"))
	check_eq(late.get_node("Car").paint, "red")
	cars[1].position.z = -7
	cars[1].gear = 3
	cars.append(late.get_node("Car"))
	await soon(func(): return cars.all(func(car): return car.position.z == -7 and car.gear == 3))
	check_eq(cars[0].get_node("Sync").get_child_count(true), 0)


func test_a_late_joiner_gets_the_spawn_state_of_a_lent_car():
	await lend()
	await check_a_joiner_sees_the_lent_car(make_game())


func test_a_late_joiner_that_authenticates_gets_it_too():
	await lend()
	var late = make_game()
	for game in [server, late]:
		var api = game.multiplayer
		api.auth_callback = func(peer, _data): game.multiplayer.complete_auth(peer)
		api.peer_authenticating.connect(func(peer): game.multiplayer.send_auth(peer, [1]))
	await check_a_joiner_sees_the_lent_car(late)


func test_what_the_server_sets_as_the_driver_sits_down_is_kept():
	var synchronizer = cars[0].get_node("Sync")
	synchronizer.delta_interval = 4.0
	cars[0].position.x = 0.25
	cars[0].gear = 1
	riders[0].mounted.connect(func(_seat): cars[0].lights = true)
	await lend()
	check_eq([values("gear"), values("lights")], [[1, 1, 1], [true, true, true]])
	check_eq([cars[1].position.x, synchronizer.delta_interval], [0.25, 4.0])


func test_what_either_side_sets_as_the_driver_leaves_is_kept():
	await stop_sending_positions()
	await lend()
	cars[0].gear = -1
	riders[0].request_dismount(true)
	cars[1].gear = 5
	cars[1].lights = true
	await pass_frames(20)
	check_eq(owners(), [1, 1, 1])
	check_eq([values("gear"), values("lights")], [[-1, -1, -1], [true, true, true]])


func test_only_the_last_driver_may_send_last_values():
	await stop_sending_positions()
	await lend()
	riders[0].request_dismount(true)
	var claim = func(game):
		game.get_node("RideAndWieldHub").rpc_id(1, "take_values", ^"Car/Sync", [true, 9])
	claim.call(games[2])
	await pass_frames(10)
	claim.call(games[1])
	await pass_frames(10)
	check_eq(values("gear"), [0, 0, 0])


func test_a_loan_ends_everywhere_when_only_the_server_loses_the_component():
	await stop_sending_positions()
	await lend()
	seat(cars[0]).set_multiplayer_authority(77)
	mountable(cars[0]).free()
	await soon(func(): return owners() == [1, 1, 1])
	check_eq(seat(cars[0]).get_multiplayer_authority(), 77, "the game's own change is kept")


func test_lending_with_no_server_relay_warns():
	await stop_sending_positions()
	for car in cars:
		car.get_node("Sync").public_visibility = car == cars[0]
	server.multiplayer.server_relay = false
	expect_warning("`server_relay` is off")
	await lend()
