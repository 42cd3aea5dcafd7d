extends SceneTree
## A client in a process of its own, on the default MultiplayerAPI: it gets in, drives and gets out.

var builder = preload("res://support/network_case.gd").new()


func _initialize():
	Engine.max_fps = 60
	create_timer(40.0).timeout.connect(quit.bind(1))
	var peer = ENetMultiplayerPeer.new()
	peer.create_client(builder.LOOPBACK, int(OS.get_cmdline_user_args()[0]))
	get_multiplayer().multiplayer_peer = peer
	await get_multiplayer().connected_to_server
	var car = builder.add_car(root)
	var rider = builder.add_player(root, "Remote", peer.get_unique_id())
	while not rider.has_tag("Game.Ready"):
		await process_frame
	rider.request_mount(car)
	await rider.mounted
	rider.set_driver_input("throttle", 0.5)
	while not builder.mountable(car).locked:
		await process_frame
	rider.request_dismount()
	await rider.dismounted
	builder.free()
	quit()
