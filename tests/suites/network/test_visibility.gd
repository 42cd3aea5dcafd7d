extends "res://support/presentation_case.gd"
## `follow_visibility`. Alice is hidden from the other client until a test shows her.

const HiddenCrowd = preload("res://support/hidden_crowd.gd")

var cars
var riders
var synchronizers


func before_each():
	ProjectSettings.set_setting(HiddenCrowd.SETTING, true)
	games = [host(), await join(), await join()]
	cars = games.map(add_car)
	hands = games.map(add_character)
	riders = hands.map(func(held): return held.get_parent().get_child(0))
	synchronizers = hands.map(func(held): return add_synchronizer(held.get_parent(), false))
	await pass_frames(12)


func after_each():
	ProjectSettings.set_setting(HiddenCrowd.SETTING, false)
	super()


func add_synchronizer(actor, is_public):
	var synchronizer = MultiplayerSynchronizer.new()
	synchronizer.replication_config = SceneReplicationConfig.new()
	synchronizer.public_visibility = is_public
	return add(actor, synchronizer, "Synchronizer")


func test_a_peer_hears_nothing_of_a_hidden_player_and_catches_up_when_it_is_shown():
	var heard = record(riders[2])
	check(riders[1].request_mount(cars[1]).ok, "her own peer is always told")
	hands[1].equip(knife)
	hands[1].add_tag("State.Lowered")
	hands[1].aim_pitch = 0.5
	await soon(riders[0].is_seated)
	await pass_frames(20)
	check_eq([heard, hands[2].item, hands[2].tags.size(), hands[2].aim_pitch], [[], null, 0, 0.0])
	synchronizers[0].set_visibility_for(id(games[2]), true)
	await pass_frames(12)
	check_eq(heard, ["phase_changed 2 0", "mounted Seat0"], "no get-in is replayed")
	check(hands[2].item == knife and hands[2].has_tag("State.Lowered"))
	check_near(hands[2].aim_pitch, 0.5, 0.002)


func test_a_player_who_is_hidden_again_leaves_no_ride_or_action_behind():
	synchronizers[0].public_visibility = true
	await arm()
	hands[1].play_action("wave")
	await soon(func(): return action_of(hands[2]) == "wave")
	for is_shown in [false, true]:
		synchronizers[0].public_visibility = is_shown
		await soon(func(): return action_of(hands[2]) == ("wave" if is_shown else ""), 10)
	sit(riders[0], seat(cars[0]))
	await soon(riders[2].is_seated)
	synchronizers[0].public_visibility = false
	await soon(func(): return not riders[2].is_mounted(), 10)
	check(riders[1].is_seated())


func test_a_seat_that_a_hidden_player_has_is_refused_by_the_server():
	sit(riders[0], seat(cars[0]))
	var bobs = await everywhere(games, add_player.bind("Bob", id(games[2])))
	var heard = record(bobs[2], ["request_failed"])
	check(bobs[2].request_mount_with_options(request({seat = seat(cars[2])})).ok)
	await pass_frames(20)
	check_eq(heard, ["request_failed %d" % MountResult.REASON_SEAT_TAKEN])


func test_a_rider_is_on_foot_until_its_mount_is_shown():
	var of_car = cars.map(add_synchronizer.bind(false))
	await pass_frames(2)
	synchronizers[0].public_visibility = true
	sit(riders[0], seat(cars[0]))
	mountable(cars[0]).locked = true
	await pass_frames(12)
	check_eq([riders[2].is_mounted(), mountable(cars[2]).locked], [false, false])
	of_car[0].public_visibility = true
	await soon(func(): return riders[2].is_seated() and mountable(cars[2]).locked, 10)


func test_a_mount_that_is_lent_to_its_driver_stays_hidden_from_the_others():
	var of_car = cars.map(add_synchronizer.bind(false))
	of_car[0].set_visibility_for(id(games[1]), true)
	mountable(cars[0]).driver_gets_authority = true
	await pass_frames(2)
	sit(riders[0], seat(cars[0]))
	await soon(cars[1].is_multiplayer_authority)
	await pass_frames(20)
	mountable(cars[0]).locked = true
	await pass_frames(10)
	check_eq(cars.map(func(car): return mountable(car).locked), [true, true, false])
	of_car[0].set_visibility_for(id(games[2]), true)
	await soon(func(): return mountable(cars[2]).locked, 6)


func test_a_synchronizer_that_a_client_owns_hides_nothing():
	expect_warning("It hides nothing from other peers")
	for synchronizer in synchronizers:
		synchronizer.set_multiplayer_authority(id(games[1]))
	hands.append(add_character(await join()))
	add_synchronizer(hands[-1].get_parent(), false).set_multiplayer_authority(id(games[1]))
	hands[0].equip(knife)
	await soon(func(): return hands[-1].item == knife, 20)


func test_a_spawned_player_comes_and_goes_with_its_seat():
	var spawn = func(_data):
		var body = Node3D.new()
		body.name = "Guard"
		add(body, RiderComponent.new(), "Rider")
		add_synchronizer(body, false)
		return body
	var spawners = games.map(
		func(game):
			var settings = {spawn_path = "..", spawn_function = spawn}
			return add(game, Clips.with(MultiplayerSpawner.new(), settings), "Spawner")
	)
	var guard = spawners[0].spawn(0)
	for index in 2:
		sit(guard.get_node("Rider"), seat(cars[0], index))
		await pass_frames(6)
		guard.get_node("Synchronizer").set_visibility_for(id(games[2]), true)
		await pass_frames(10)
		check_eq(seat_name(games[2].get_node("Guard/Rider")), "Car/Seat%d" % index)
		guard.get_node("Synchronizer").set_visibility_for(id(games[2]), false)
		await pass_frames(10)
		check(not games[2].has_node("Guard") and seat(cars[2], index).is_available())
		guard.get_node("Rider").request_dismount(true)


func test_a_visibility_filter_gets_a_warning():
	expect_warning("ignores its visibility filters")
	var filtered = add_synchronizer(add_car(server, "Van"), false)
	filtered.add_visibility_filter(func(_peer): return false)
	await pass_frames(6)
	check(filtered.is_processing_internal())


func test_a_clients_traffic_does_not_grow_with_the_hidden_crowd():
	var bytes = []
	for case in [[10, true], [100, true], [10, false]]:
		bytes.append(await add(self, HiddenCrowd.new()).bytes_among(case[0], case[1]))
	note(str(bytes))
	check_less(0, bytes[0])
	check_eq(bytes[1], bytes[0])
	check_less(bytes[0] * 2, bytes[2], "with the setting off, every rider counts")
