extends "playing.gd"
## Stills of the playground and the showcase. `models` needs the third-party models, so it is
## rendered only when it is named:
##
##     cargo xtask pictures showcase -- starter models

const Cast := preload("../support/cast.gd")
const Models := preload("models.gd")


func _initialize() -> void:
	var pictures: Dictionary[String, Array] = {
		starter = [_starter, "starter.jpg", Vector2i(1200, 520), 1],
		items = [_items, "starter-items.jpg", Vector2i(400, 260), 3],
		models = [_models, "starter-models.jpg", Vector2i(200, 270), 6],
		level = [_level, "showcase.jpg", Vector2i(1280, 600), 1],
		stations = [_stations, "showcase-stations.jpg", Vector2i(270, 190), 4],
		postures = [_postures, "postures.jpg", Vector2i(300, 320), 3],
		linked = [_linked, "linked-mounts.jpg", Vector2i(900, 340), 1],
		deck = [_deck, "deck.jpg", Vector2i(900, 380), 1],
		clips = [_clips, "clips.jpg", Vector2i(200, 240), 5],
		overlay = [_overlay, "debug-overlay.png", Vector2i(900, 440), 1],
	}
	_render(pictures, ["models"])


func _starter() -> void:
	await _open(PLAYGROUND)
	await _wait(3.0)
	await _board("Motorcycle/LeftEntry", 1.15)
	await _shoot(current_scene, Vector3(-4.2, 2.0, 4.6), Vector3(-1.2, 1.0, -5), 38)


func _items() -> void:
	await _open(PLAYGROUND)
	for is_first_person: bool in [false, true]:
		_player.camera.first_person = is_first_person
		_player.look.x = 0.0 if is_first_person else 2.6
		for index in 3:
			_player.held.item = _player.held.equippable_items[index]
			_player.held.off_hand_item = _player.items.off_hand_item if index == 1 else null
			await _wait(1.5)
			if is_first_person:
				_aim_as_player()
				await _sheet.shoot()
			else:
				await _shoot(_player, Vector3(2.3, 1.6, -1.5), Vector3(0, 1.3, -0.2), 32)


func _models() -> void:
	for who: String in Cast.HUMANOIDS:
		var model := Models.shared(Cast.HUMANOIDS[who].file)
		for prop in model.find_children("*Sword*") + model.find_children("*Shield*"):
			prop.set(&"visible", false)
		model.scale *= 0.75 if who == "kaykit" else 1.0
		await _open(PLAYGROUND, model)
		_player.held.item = _player.held.equippable_items[0]
		_player.look.x = 2.6
		await _hold(&"move_forward", 1.1)
		await _shoot(_player, Vector3(3.2, 1.6, -3), Vector3(0, 1.15, -0.1), 36)
		current_scene.get_node(^"Motorcycle").rotation.y = 2.0
		await _board("Motorcycle/LeftEntry", 4.0)
		await _shoot(_player, Vector3(-2.4, 1.7, -3.6), Vector3(0, 0.95, -0.2), 34)


func _level() -> void:
	await _open(SHOWCASE)
	var stop: Node3D = current_scene.get_node(^"BusStop")
	var places: Dictionary[String, Vector3] = {
		Car = Vector3(6.2, -60, -6.3),
		Motorcycle = Vector3(-0.2, -40, -8),
		Horse = Vector3(-2.9, -80, -4.6)
	}
	for title in places:
		var turn := Basis(Vector3.UP, deg_to_rad(places[title].y))
		var place := Transform3D(turn, places[title].slide(Vector3.UP))
		current_scene.get_node("Mounts/" + title).global_transform = stop.global_transform * place
	_place(stop.to_global(Vector3(6, 0, -9)))
	_seat_villager("Trucker", "Motorcycle")
	_seat_villager("Tanker", "Horse").held.item = _player.held.equippable_items[0]
	await _wait(2.4)
	await _board("Mounts/Car/DriverSeat/Entry", 1.95, &"change_seat")
	await _shoot(stop, Vector3(3.2, 2.1, -15.5), Vector3(2.6, 1.15, -5), 36)


func _stations() -> void:
	await _open(SHOWCASE)
	var car: Node3D = current_scene.get_node(^"Mounts/Car")
	await _board("Mounts/Car/DriverSeat/Entry", 0.9, &"change_seat")
	for moment in 4:
		await _shoot(car, Vector3(-6.4, 1.9, 0.6), Vector3(-1.1, 0.8, 0.1), 27)
		await _wait(0.6)
	_player.rider.request_dismount(true)
	await _board("Mounts/Motorcycle/LeftEntry", 3.0)
	Input.action_press(&"move_forward")
	await _player.rider.dismounted
	Input.action_release(&"move_forward")
	for pause: float in [0.05, 0.2, 0.3, 1.9]:
		await _wait(pause)
		var hips: Vector3 = _player.to_global(_player.figure.hips) * Vector3(1, 0.5, 1)
		await _shoot(current_scene, hips + Vector3(0.5, 1.4, 5), hips + Vector3(0.5, 0.5, 0), 36)
	await _wait(2.0)
	var bus: Node3D = current_scene.get_node(^"Mounts/Bus")
	_place(bus.to_global(Vector3(9, 0, -6)))
	for pause: float in [1.0, 2.0, 2.2, 2.6]:
		await _wait(pause)
		await _shoot(bus, Vector3(6.2, 1.9, -6.2), Vector3(1.2, 1.25, -1.7), 33)


func _postures() -> void:
	await _open(SHOWCASE)
	var sitters: Array[Node] = [
		_seat_villager("Stroller", "Bench"),
		_seat_villager("Tanker", "Horse"),
		_seat_villager("Trucker", "Trailer"),
	]
	await _wait(1.0)
	await _shoot(sitters[0], Vector3(-2.4, 1.3, -3.4), Vector3(0, 0.7, -0.1), 26)
	await _shoot(sitters[1], Vector3(-4.6, 1.0, -2.6), Vector3(0, 0.3, -0.2), 33)
	await _shoot(sitters[2], Vector3(4.6, 1.6, -1.6), Vector3(0, 0.9, -0.4), 28)


func _linked() -> void:
	await _open(SHOWCASE)
	current_scene.get_node(^"Mounts/Horse").hide()
	_seat_villager("Trucker", "Truck/DriverSeat")
	_seat_villager("Stroller", "Truck/RearLeftSeat").held.item = _player.held.equippable_items[0]
	_seat_villager("Tanker", "Trailer")
	await _wait(1.5)
	var truck: Node3D = current_scene.get_node(^"Mounts/Truck")
	await _shoot(truck, Vector3(-10, 2.6, -1.5), Vector3(0, 1.3, 1.9), 24)


func _deck() -> void:
	await _open(SHOWCASE)
	var ferry: Node3D = current_scene.get_node(^"Mounts/Ferry")
	ferry.clock = ferry.wait_time - 1.0
	for title: String in ["Horse", "Car"]:
		var spot := Vector3(-2.5, 0.1, 0) if title == "Horse" else Vector3(0.2, 0.1, -3.5)
		current_scene.get_node("Mounts/" + title).global_transform = (
			ferry.global_transform.translated_local(spot)
		)
	_place(ferry.to_global(Vector3(-0.5, 0.1, 4.5)))
	await _wait(6.5)
	await _shoot(ferry, Vector3(-14, 6, 8), Vector3(0, 0.5, 0.6), 28)


func _clips() -> void:
	await _open(SHOWCASE)
	var truck: Node3D = current_scene.get_node(^"Mounts/Truck")
	truck.uses_clips = true
	await _board("Mounts/Truck/DriverSeat/Entry", 0.0)
	for part: float in [0.15, 0.35, 0.55, 0.75, 0.97]:
		while _player.rider.get_transition_progress() < part and _player.rider.is_mounted():
			await process_frame
		await _shoot(truck, Vector3(-5.5, 1.9, 1.6), Vector3(-1.0, 1.15, -0.3), 26)


func _overlay() -> void:
	await _open(PLAYGROUND)
	var overlay := MountDebugOverlay.new()
	overlay.max_distance = 9.0
	_camera.get_viewport().add_child(overlay)
	var car: Node3D = current_scene.get_node(^"Car")
	_seat(current_scene.get_node(^"Motorist"), car.get_node(^"PassengerSeat"))
	_aim(car, Vector3(0.6, 2.6, -6), Vector3(-0.4, 0.85, 0), 28)
	_player.name = "Player"
	await _board("Car/DriverSeat/Entry", 0.9)
	await _sheet.shoot()


func _seat_villager(villager: String, place: String) -> Node:
	return _seat(
		current_scene.get_node("Villagers/" + villager), current_scene.get_node("Mounts/" + place)
	)


func _shoot(frame: Node3D, from: Vector3, at: Vector3, fov: float) -> void:
	_aim(frame, from, at, fov)
	await _sheet.shoot()
