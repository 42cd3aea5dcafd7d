extends "res://support/network_case.gd"
## Doors that the server opens, and exit spots that it moves. Lists are [server, owner, other].

var games
var cars


func before_each():
	games = [host(), await join(null, 4), await join(null, 4)]
	cars = await everywhere(games, add_van)


func add_van(game):
	var car = add_car(game)
	add_entry(seat(car), Vector3(0, 0, 3), "Hatch")
	return car


func doors_of(car):
	var paths = ["Seat0/Entry", "Seat0/Hatch", "Seat1/Entry"]
	return paths.map(func(path): return car.get_node(path).is_door_open())


func all_doors_are(open):
	return await soon(func(): return cars.all(func(car): return doors_of(car) == open))


func test_the_servers_doors_open_and_close_on_every_peer_and_for_a_late_joiner():
	mountable(cars[0]).replicate_doors = true
	var heard = record(mountable(cars[2]), ["seat_door_changed"])
	cars[0].get_node("Seat0/Hatch").set_door_open(true)
	mountable(cars[0]).set_seat_door_open(seat(cars[0], 1), true)
	await all_doors_are([false, true, true])
	cars.append(add_van(await join()))
	await all_doors_are([false, true, true])
	cars[0].get_node("Seat1/Entry").set_door_open(false)
	await all_doors_are([false, true, false])
	check_eq(heard.slice(-2), ["seat_door_changed Seat1 true", "seat_door_changed Seat1 false"])


func test_a_seat_with_no_entry_point_has_its_door_sent_too():
	var benches = await everywhere(games, func(game): return add(game, build_mount(), "Bench"))
	mountable(benches[0]).replicate_doors = true
	mountable(benches[0]).set_seat_door_open(seat(benches[0]), true)
	await soon(func(): return mountable(benches[2]).is_seat_door_open(seat(benches[2])))


func test_doors_stay_on_their_own_peer_until_the_server_turns_it_on():
	cars[0].get_node("Seat0/Entry").set_door_open(true)
	mountable(cars[1]).replicate_doors = true
	cars[1].get_node("Seat0/Hatch").set_door_open(true)
	seat(cars[0]).locked = true
	await pass_frames(20)
	check_eq(
		cars.map(doors_of), [[true, false, false], [false, true, false], [false, false, false]]
	)
	mountable(cars[0]).replicate_doors = true
	await all_doors_are([true, false, false])


## The server alone has a wall at the door, from the time that the get-out has begun there.
func check_moved_spot(asking_peer):
	var riders = await everywhere(games, add_player.bind("Alice", id(games[1])))
	for rider in riders:
		add_shape(rider.get_parent(), CapsuleShape3D.new(), Vector3.UP)
	sit(riders[0], seat(cars[0]))
	await soon(func(): return riders.all(func(rider): return rider.is_seated()))
	var heard = riders.map(func(rider): return record(rider, ["dismounted", "request_failed"]))
	check(riders[asking_peer].request_dismount().ok)
	await soon(func(): return not riders[0].is_seated())
	add_box(add(server, StaticBody3D.new(), "Wall", Vector3(-1.6, 1, 0)), Vector3(1, 2, 1))
	await pass_frames(60)
	var spot = riders[0].get_parent().position
	check_less(1.0, spot.distance_to(Vector3(-1.5, 0, 0)), "the server has moved the spot")
	for peer in 3:
		check_near(riders[peer].get_parent().position, spot, 0.01, "on peer %d" % peer)
		check_eq(heard[peer], ["dismounted Seat0 0"])


func test_a_moved_spot_reaches_a_client_that_has_got_out_already():
	await check_moved_spot(1)


func test_a_moved_spot_reaches_clients_that_are_still_getting_out():
	await check_moved_spot(0)
