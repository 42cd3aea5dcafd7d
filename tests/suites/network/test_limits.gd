extends "res://support/network_case.gd"
## Rate and size limits, bad messages, and the addon's own traffic. Lists are [server, client].

const Rigs = preload("res://support/rigs.gd")
const Wielder = preload("res://support/wielder.gd")
const PROTOCOL = 3

var games
var cars
var riders


func before_each():
	games = [host(), await join()]
	cars = await everywhere(games, add_car)
	riders = await everywhere(games, add_player.bind("Alice", id(games[1])))
	await pass_frames(6)


func send(game, packet):
	var to = id(games[1]) if game == server else 1
	game.get_node("RideAndWieldHub").rpc_id(to, "take_reliable", PackedByteArray(packet))


func text(string):
	return [string.length()] + Array(string.to_utf8_buffer())


## The bytes of a request that Alice gets into the first seat.
func get_in(number, version = PROTOCOL):
	return [version, 1, number, 1] + text("Alice") + [0, 1] + text("Car/Seat0") + [0, 0, 0]


func zeros(count):
	return range(count).map(func(_index): return 0)


func check_only_a_sound_request_works():
	await pass_frames(70)
	check(not riders[0].is_mounted(), "the dropped request changed nothing")
	send(games[1], get_in(100))
	await soon(riders[0].is_mounted)


func bytes_sent(game):
	return wire(game).sent.reduce(func(sum, size): return sum + size, 0)


func add_hands(items):
	var hands = riders.map(func(rider): return add(rider.get_parent(), HeldItemComponent.new()))
	for hand in hands:
		add(hand.get_parent(), Rigs.humanoid(), "Model")
		hand.equippable_items = items
	await pass_frames(6)
	return hands


func test_a_request_of_another_version_is_dropped():
	expect_warning("protocol version 1, not 3")
	send(games[1], get_in(1, 1))
	await check_only_a_sound_request_works()


func test_an_oversized_request_is_dropped():
	expect_warning("over the size limit")
	send(games[1], get_in(1) + zeros(4096))
	await check_only_a_sound_request_works()


func test_a_stale_request_is_dropped():
	mountable(cars[0]).locked = true
	send(games[1], get_in(5))
	await pass_frames(6)
	mountable(cars[0]).locked = false
	expect_warning("repeats or precedes")
	send(games[1], get_in(5))
	send(games[1], get_in(4))
	await check_only_a_sound_request_works()


func test_a_request_over_the_rate_is_dropped_and_the_peer_recovers():
	expect_warning("over the rate limit")
	wire(server).is_stalled = true
	for greeting in 250:
		send(games[1], [PROTOCOL, 0])
	send(games[1], get_in(1))
	await pass_frames(20)
	wire(server).is_stalled = false
	await check_only_a_sound_request_works()


func test_a_client_drops_a_packet_of_another_version():
	expect_warning("protocol version 9")
	await check_the_client_ignores([9, 1, 1, 1])


func test_a_client_drops_an_oversized_packet():
	expect_warning("over the size limit")
	await check_the_client_ignores([PROTOCOL, 1, 1, 1] + zeros(16 * 1024))


## The packets say to forget the first node, which is the car.
func check_the_client_ignores(packet):
	send(server, packet)
	await pass_frames(20)
	mountable(cars[0]).locked = true
	await soon(func(): return mountable(cars[1]).locked)


func test_many_drivers_stay_under_the_rate_and_starve_nothing():
	var drivers = []
	var mounts = []
	for index in 12:
		mounts.append(games.map(add_car.bind("Car%d" % index))[0])
		var pair = games.map(add_player.bind("Driver%d" % index, id(games[1])))
		sit(pair[0], seat(mounts[index]))
		drivers.append(pair[1])
	var throttles = func():
		return mounts.map(func(car): return mountable(car).get_driver_input("throttle"))
	await soon(drivers[-1].is_driving)
	var failures = record(riders[1], ["request_failed"])
	wire(games[1]).sent.clear()
	for frame in 420:
		for driver in drivers:
			driver.set_driver_input("throttle", frame)
		if frame == 300:
			riders[1].request_mount(cars[1])
		await pass_frames(1)
	check_less(wire(games[1]).sent.size(), 240 * 7)
	check_less(400, throttles.call().min(), "every driver has its turn")
	check_eq([riders[0].is_seated(), failures], [true, []])
	for driver in drivers:
		driver.set_driver_input("throttle", 0)
	await soon(func(): return throttles.call().max() == 0, 30)


func test_equipping_the_held_item_sends_nothing():
	var knife = Wielder.item()
	var hands = await add_hands([knife])
	hands[1].equip(knife)
	await pass_frames(10)
	for game in games:
		wire(game).sent.clear()
	for frame in 10:
		check(hands.all(func(hand): return hand.equip(knife)))
		await pass_frames(1)
	check_eq(games.map(bytes_sent), [0, 0])


func test_a_flood_of_equips_and_a_stall_trip_no_limit():
	var items = [Wielder.item(), Wielder.item(), Wielder.item()]
	var hands = await add_hands(items)
	for frame in 200:
		wire(server).is_stalled = frame > 20 and frame < 150
		for index in 6:
			hands[1].equip(items[index % 2])
		await pass_frames(1)
	hands[1].equip(items[2])
	await soon(func(): return hands[0].item == items[2], 20)


func test_superseded_settings_do_not_hold_up_news():
	var crowd = range(500).map(func(index): return add_player(server, "Npc%d" % index))
	var seen = add_player(games[1], "Npc499")
	await pass_frames(20)
	for frame in 40:
		wire(server).sent.clear()
		for rider in crowd:
			rider.tags = ["State.Locomotion.Grounded", "State.Alert.Suspicious", "N%d" % frame]
		await pass_frames(1)
		check_less(bytes_sent(server), 20 * 1024, "a frame's bytes, with the RPC headers")
	mountable(cars[0]).locked = true
	await soon(func(): return mountable(cars[1]).locked and seen.has_tag("N39"), 30)


func test_a_setting_that_flips_all_through_one_frame_is_sent_a_few_times():
	wire(server).sent.clear()
	for flip in 1001:
		mountable(cars[0]).locked = flip % 2 == 0
	await pass_frames(10)
	check_less(wire(server).sent.size(), 10)
	check(mountable(cars[1]).locked)


class Messenger:
	extends Node
	var look
	var seen = []

	@rpc("any_peer", "reliable")
	func ping():
		seen.append(look.call())


func test_packets_keep_their_order_with_the_games_rpcs():
	var knife = Wielder.item()
	var hands = await add_hands([knife])
	var messengers = games.map(func(game): return add(game, Messenger.new(), "Messenger"))
	for peer in 2:
		messengers[peer].look = func():
			return [hands[peer].item, riders[peer].is_mounted(), mountable(cars[peer]).locked]
	hands[0].item_changed.connect(func(..._items): messengers[0].ping.rpc(), CONNECT_ONE_SHOT)
	riders[0].phase_changed.connect(func(..._phases): messengers[0].ping.rpc(), CONNECT_ONE_SHOT)
	for step in [hands[1].equip.bind(knife), riders[1].request_mount.bind(cars[1])]:
		messengers[1].ping.rpc()
		step.call()
		messengers[1].ping.rpc()
	await soon(riders[0].is_seated)
	var before_and_after = [[null, false], [knife, false], [knife, false], [knife, true]]
	check_eq(messengers[0].seen.map(func(state): return state.slice(0, 2)), before_and_after)
	check_eq(messengers[1].seen.size(), 2)
	messengers[1].seen.clear()
	var steps = [
		hands[0].unequip,
		mountable(cars[0]).eject_all_riders,
		mountable(cars[0]).set_locked.bind(true)
	]
	for step in steps:
		step.call()
		messengers[0].ping.rpc()
	await pass_frames(10)
	check_eq(messengers[1].seen, [[null, true, false], [null, false, false], [null, false, true]])


func test_a_bystander_has_a_clients_item_before_the_rpc_of_the_servers_handler():
	var knife = Wielder.item()
	var hands = await add_hands([knife])
	var other = await join()
	riders = [add_player(other, "Alice", id(games[1]))]
	var seen = (await add_hands([knife]))[0]
	var messengers = [server, other].map(func(game): return add(game, Messenger.new(), "Messenger"))
	messengers[1].look = func(): return seen.item
	hands[0].item_changed.connect(func(..._items): messengers[0].ping.rpc_id(id(other)))
	hands[1].equip(knife)
	await pass_frames(10)
	check_eq(messengers[1].seen, [knife])
