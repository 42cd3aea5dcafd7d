extends "chapter.gd"
## Hosts on this machine alone, and rides with a second process that plays guest_chapter.gd.

const LOOPBACK := "127.0.0.1"


func _process(_delta: float) -> void:
	# With --fixed-fps the game runs flat out, and would leave the guest behind.
	OS.delay_msec(8)


func play() -> void:
	Session.bind_address = LOOPBACK
	Session.port = randi_range(20000, 30000)
	await tap(&"menu")
	check(showcase.get_node(^"Lobby").is_open(), "opens the lobby")
	showcase.get_node(^"Lobby/%Host").pressed.emit()
	await wait(0.5)
	check(multiplayer.multiplayer_peer is ENetMultiplayerPeer, "hosts a game")
	await tap(&"next_item")
	villager("Trucker").get_node(^"Chauffeur").queue_free()
	await get_in_at("Truck/RearLeftSeat/Entry")

	var truck := MountUtils.get_mountable(mount("Truck"))
	var process := _start_guest()
	await expect(
		func() -> bool: return truck.get_driver() is Player, "the guest takes the wheel", 60.0
	)
	await expect(
		func() -> bool: return truck.get_driver() and truck.get_driver().held.item,
		"the guest's item arrives"
	)
	await expect(
		func() -> bool: return player.global_position.z < -6.0,
		"the guest drives the host along",
		20.0
	)
	await expect(
		func() -> bool: return truck.get_driver() == null,
		"the guest leaves and the seat is free",
		30.0
	)
	if await until(func() -> bool: return not OS.is_process_running(process), 20.0):
		check(OS.get_process_exit_code(process) == 0, "the guest passed its own steps")
	else:
		OS.kill(process)
		check(false, "the guest quits")
	showcase.get_node(^"Lobby/%Alone").pressed.emit()
	await wait(0.2)
	check(multiplayer.multiplayer_peer is OfflineMultiplayerPeer, "goes back to playing alone")


func _start_guest() -> int:
	var arguments := PackedStringArray(
		["--headless", "--path", ProjectSettings.globalize_path("res://")]
	)
	arguments.append_array(
		["--", "--join", LOOPBACK, "--port", str(Session.port), "--tour", "--chapter", "guest"]
	)
	return OS.create_process(OS.get_executable_path(), arguments)
