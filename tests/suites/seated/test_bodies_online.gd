extends "res://support/network_case.gd"
## Lists are [server, Alice's peer, Bob's peer]. Alice drives. The server has no models.

const Garage = preload("res://support/garage.gd")
const Ragdoll = preload("res://support/ragdoll.gd")
const Rigs = preload("res://support/rigs.gd")

var games
var cars
var alices


func before_each():
	games = [host(), await join(null, 6), await join(null, 6)]
	cars = await everywhere(games, func(game): return add(game, Garage.build("car")))
	alices = await everywhere(games, add_player.bind("Alice", id(games[1])))
	sit(alices[0], cars[0].get_node("Seat"))
	await soon(func(): return alices.all(func(rider): return rider.is_driving()))


func add_model(rider):
	return add(rider.get_parent(), Rigs.humanoid(), "Model")


func test_a_body_that_is_pulled_out_is_a_ragdoll_on_every_peer():
	var ragdolls = alices.slice(1).map(func(rider): return Ragdoll.add_to(add_model(rider)))
	var bobs = await everywhere(games, add_player.bind("Bob", id(games[2])))
	for car in cars:
		car.get_node("Seat").allow_displace = true
	alices[0].incapacitated = true
	await soon(func(): return alices[2].incapacitated)
	var asked = request({seat = cars[2].get_node("Seat"), displace = true})
	check(bobs[2].request_mount_with_options(asked).ok)
	await soon(func(): return bobs.all(func(rider): return rider.is_driving()))
	check(alices.all(func(rider): return rider.is_down()))
	check(ragdolls.all(func(ragdoll): return ragdoll.is_simulating_physics()))
	alices[0].recover()
	await soon(func(): return alices.all(func(rider): return not rider.is_down()))


func test_a_server_that_sees_no_physical_bones_in_the_skeleton_puts_nobody_down():
	alices.map(add_model)
	alices[0].throw_off()
	await soon(func(): return alices.all(func(rider): return not rider.is_mounted()))
	check(alices.all(func(rider): return not rider.is_down()))


func test_a_thief_who_dies_on_the_server_gives_up_on_every_peer():
	var bobs = await everywhere(games, add_player.bind("Bob", id(games[2])))
	for car in cars:
		car.get_node("Seat").allow_displace = true
	var asked = request({seat = cars[2].get_node("Seat"), displace = true})
	check(bobs[2].request_mount_with_options(asked).ok)
	await soon(bobs[1].is_mounted)
	bobs[0].incapacitated = true
	await pass_frames(40)
	for peer in 3:
		check_eq([alices[peer].is_driving(), bobs[peer].is_mounted()], [true, false])
