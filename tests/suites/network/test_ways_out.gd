extends "res://support/network_case.gd"
## Lists are [server, Alice's peer, Bob's peer]. Alice drives. The server has no models.

const Clips = preload("res://support/clips.gd")
const Garage = preload("res://support/garage.gd")
const Ragdoll = preload("res://support/ragdoll.gd")
const Rigs = preload("res://support/rigs.gd")

var games
var cars
var alices
var bobs


func before_each():
	games = [host(), await join(null, 6), await join(null, 6)]
	cars = await everywhere(games, add_saloon)
	alices = await everywhere(games, add_character.bind("Alice", 1))
	bobs = await everywhere(games, add_character.bind("Bob", 2))
	sit(alices[0], cars[0].get_node("Seat"))
	await soon(func(): return alices.all(func(rider): return rider.is_driving()))


func add_saloon(game):
	var car = add(game, Garage.build("car"))
	car.get_node("Seat").allow_displace = true
	return car


func add_character(game, player_name, index):
	var rider = add_player(game, player_name, id(games[index]))
	if game != server:
		Ragdoll.add_to(add(rider.get_parent(), Rigs.humanoid(), "Model"))
	return rider


func simulator(rider):
	return rider.get_parent().find_child("Ragdoll", true, false)


func carjack():
	var asked = request({seat = cars[2].get_node("Seat"), displace = true})
	check(bobs[2].request_mount_with_options(asked).ok)


func test_a_client_pulls_another_player_out_on_every_peer():
	var ends = alices.map(func(rider): return record(rider, ["dismounted"]))
	var of_thief = bobs.map(func(rider): return record(rider, ["dismounted", "mounted"]))
	carjack()
	await soon(func(): return bobs.all(func(rider): return rider.is_driving()))
	for peer in 3:
		check_eq(ends[peer], ["dismounted Seat %d" % RiderComponent.CAUSE_DISPLACED])
		check_eq(of_thief[peer], ["mounted Seat"])
		check_near(alices[peer].get_parent().position, alices[0].get_parent().position, 0.02)


func test_a_carjack_that_the_server_refuses_never_moves_the_occupant():
	cars[0].get_node("Seat").allow_displace = false
	var phases = record(alices[2], ["phase_changed"])
	carjack()
	await soon(func(): return not bobs[2].is_mounted())
	check_eq(phases, [])


func test_an_occupant_who_cancels_keeps_the_seat_on_every_peer():
	carjack()
	await soon(func(): return not alices[1].is_seated())
	check(alices[1].cancel_transition().ok)
	await pass_frames(40)
	for peer in 3:
		check_eq([alices[peer].is_driving(), bobs[peer].is_mounted()], [true, false])


func test_a_client_bails_past_the_servers_speed_limit():
	for car in cars:
		MountUtils.get_mountable(car).max_exit_speed = 1
		MountUtils.get_mountable(car).velocity_provider = func(): return Vector3.BACK * 9
	check(
		alices[1].request_dismount_with_options(Clips.with(DismountRequest.new(), {bail = true})).ok
	)
	await soon(func(): return alices.all(func(rider): return not rider.is_mounted()))
	for rider in alices:
		check_near(rider.get_parent().velocity, Vector3.BACK * 9, 0.02)


func test_a_throw_and_the_recovery_reach_every_peer_and_a_late_joiner():
	check_refused(alices[1].throw_off(), MountResult.REASON_NOT_AUTHORITY)
	var ends = record(alices[2], ["dismounted"])
	alices[0].throw_off(Vector3(0, 0, -8))
	await soon(func(): return not alices[2].is_mounted())
	check_eq(ends, ["dismounted Seat %d" % RiderComponent.CAUSE_THROWN])
	await pass_frames(2)
	check_less(simulator(alices[2]).get_child(0).linear_velocity.z, -6.0)
	var late = add_character(await join(), "Alice", 1)
	await soon(late.is_down)
	alices[0].recover()
	await soon(func(): return (alices + [late]).all(func(rider): return not rider.is_down()))
	check(not simulator(alices[1]).is_simulating_physics())


func test_the_server_hears_a_passengers_input_and_tells_of_a_death():
	sit(bobs[0], cars[0].get_node("Other"))
	await soon(bobs[2].is_seated)
	bobs[2].set_driver_input(&"fire", 1.0)
	await soon(func(): return cars[0].get_node("Other").get_input(&"fire") == 1.0)
	bobs[0].incapacitated = true
	await soon(func(): return bobs.all(func(rider): return rider.incapacitated))
	check_eq(cars[0].get_node("Other").get_input(&"fire"), 0.0)
