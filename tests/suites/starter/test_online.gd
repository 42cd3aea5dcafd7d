extends "res://support/playground_case.gd"
## The playground as a host and as a client. Keys reach only the client's player.

var hosted
var on_host


func before_each():
	hosted = open_playground(host())
	hosted.get_node("Players/1").process_mode = Node.PROCESS_MODE_DISABLED
	var game = make_game()
	playground = open_playground(game)
	# It began offline, as any scene does before it joins.
	playground.get_node("Players/1").free()
	await join(game)
	var path = "Players/%d" % id(game)
	await soon(playground.has_node.bind(path))
	player = playground.get_node(path)
	on_host = hosted.get_node(path)
	await pass_frames(20)


## The client's game is in a viewport of its own, which gets events only when they are pushed.
func act(action):
	var event = InputEventAction.new()
	event.action = action
	event.pressed = true
	player.get_viewport().push_input(event)
	await pass_frames(3)


func test_a_client_draws_rides_crashes_and_gets_up_on_both_peers():
	await act(&"next_item")
	await soon(func(): return on_host.held.item == player.held.item and on_host.held.item)
	await stand_by("Motorcycle", Vector3(-1.5, 0, 1.5))
	await pass_frames(20)
	await act(&"interact")
	await soon(on_host.rider.is_driving)
	set_key(KEY_W, true)
	await soon(player.rider.is_down)
	set_key(KEY_W, false)
	check(on_host.rider.is_down())
	await soon(func(): return not player.rider.is_down())
	await pass_frames(60)
	check_near(on_host.global_position, player.global_position, 0.1)
	check_less(player.global_position.z, playground.get_node("HayWall").position.z - 2.0)


func test_the_host_sees_a_clients_aim_torch_reload_and_swing():
	await act(&"off_hand")
	await soon(func(): return on_host.held.off_hand_item == player.items.off_hand_item)
	await act(&"off_hand")
	await act(&"next_item")
	await soon(player.held.is_item_ready)
	player.look.y = 0.4
	Input.action_press(&"aim")
	await soon(func(): return on_host.held.aiming and absf(on_host.held.aim_pitch - 0.4) < 0.01)
	Input.action_release(&"aim")
	await act(&"reload")
	await soon(on_host.held.get_action_animation)

	player.held.item = player.held.equippable_items[2]
	await stand_by("Balloon4", Vector3(0, -1.4, 0.8))
	await pass_frames(70)
	Input.action_press(&"fire")
	await soon(func(): return hosted.get_node("Balloon4").is_popped)
	Input.action_release(&"fire")
	check(on_host.held.get_action_animation(), "the swing plays on the host")


func test_a_client_takes_an_npcs_car():
	await soon(playground.get_node("Motorist").rider.is_driving)
	await stand_by("TakenCar", Vector3(-2.4, 0, 1.2))
	await pass_frames(20)
	await act(&"change_seat")
	await soon(func(): return on_host.rider.is_driving() and player.rider.is_driving())
	check(not playground.get_node("Motorist").rider.is_mounted())
