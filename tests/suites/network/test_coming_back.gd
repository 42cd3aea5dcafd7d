extends "res://support/network_case.gd"
## A seat that waits for a player who has left. Lists are [server, Alice's peer, other].

var games
var cars
var alices
var bobs


func before_each():
	games = [host(), await join(), await join()]
	cars = await everywhere(games, add_car)
	alices = await everywhere(games, add_player.bind("Alice", id(games[1])))
	bobs = await everywhere(games, add_player.bind("Bob", id(games[2])))
	mountable(cars[0]).seat_hold_time = 2.0
	alices[0].player_key = "account 7"
	sit(alices[0], seat(cars[0]))
	await soon(alices[2].is_seated)


func drop():
	games[1].multiplayer.multiplayer_peer.close()
	await soon(func(): return server.multiplayer.get_peers().size() == 1)
	await pass_frames(6)


func is_free():
	return [seat(cars[0]).is_available(), seat(cars[2]).is_available()]


## Alice's player joins again, and has a new body on each peer that is left.
func come_back(key):
	var again = await join()
	add_car(again)
	var riders = [server, again, games[2]].map(add_player.bind("Alice2", id(again)))
	riders[0].player_key = key
	await pass_frames(10)
	return riders


func test_a_new_rider_with_the_key_gets_the_seat_which_nobody_else_could_take():
	server.multiplayer.peer_disconnected.connect(func(_peer): alices[0].get_parent().free())
	await drop()
	check_eq(is_free(), [false, false])
	for peer in [0, 2]:
		var asked = request({seat = seat(cars[peer])})
		check_refused(bobs[peer].request_mount_with_options(asked), MountResult.REASON_SEAT_TAKEN)
	var riders = await come_back("account 7")
	check_eq(riders.map(seat_name), ["Car/Seat0", "Car/Seat0", "Car/Seat0"])
	check(riders[1].request_dismount().ok)
	await soon(func(): return is_free() == [true, true])


func test_the_old_rider_is_seated_again_when_it_passes_to_the_new_peer():
	await drop()
	check_eq([seat_name(alices[0]), seat_name(alices[2])], ["", ""])
	await join(games[1])
	for alice in alices:
		alice.get_parent().set_multiplayer_authority(id(games[1]))
	await soon(func(): return alices.all(func(alice): return alice.is_driving()))


func test_the_old_rider_is_seated_again_when_it_is_given_the_key_again():
	await drop()
	alices[0].player_key = "account 7"
	await soon(alices[2].is_driving, 10)


func test_a_player_who_is_back_before_the_old_peer_has_timed_out_gets_the_seat_then():
	var riders = await come_back("account 7")
	check_eq(seat_name(riders[0]), "")
	games[1].multiplayer.multiplayer_peer.close()
	await soon(func(): return riders.all(func(rider): return rider.is_driving()))


func test_another_key_or_a_clients_key_gets_no_seat_and_the_wait_ends():
	await drop()
	var riders = await come_back("account 8")
	riders[1].player_key = "account 7"
	await pass_frames(10)
	check_eq([riders.map(seat_name), is_free()], [["", "", ""], [false, false]])
	check(not seat(riders[1].get_node("../../Car")).is_available(), "a late joiner knows too")
	await pass_frames(120)
	check_eq(is_free(), [true, true])
	riders[0].player_key = "account 7"
	await pass_frames(10)
	check_eq(seat_name(riders[0]), "")


func test_no_seat_is_kept_by_default():
	mountable(cars[0]).seat_hold_time = mountable(cars[2]).seat_hold_time
	await drop()
	check_eq(is_free(), [true, true])


func test_no_seat_is_kept_for_a_rider_with_no_key():
	alices[0].player_key = ""
	await drop()
	check_eq(is_free(), [true, true])


func test_a_hold_time_that_is_not_a_number_frees_the_seat_with_a_warning():
	await drop()
	expect_warning("`seat_hold_time` is negative or not a number")
	mountable(cars[0]).seat_hold_time = NAN
	await soon(func(): return is_free() == [true, true], 10)


func test_the_seat_is_free_again_on_peers_that_go_offline():
	await drop()
	server.multiplayer.multiplayer_peer.close()
	await soon(func(): return is_free() == [true, true])
