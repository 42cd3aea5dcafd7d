extends SceneTree
## The pictures of docs/starter.md and docs/showcase.md. Name some to render only those:
##
##     tests/pictures/render showcase starter items models level stations

const Cast := preload("../support/cast.gd")
const Models := preload("models.gd")
const Sheet := preload("sheet.gd")
const PLAYGROUND := "res://addons/ride_and_wield/starter/playground.tscn"
const SHOWCASE := "res://showcase/showcase.tscn"

var _player: CharacterBody3D
var _sheet: Sheet
var _camera: Camera3D


func _initialize() -> void:
	var pictures: Dictionary[String, Array] = {
		starter = [_starter, "starter.jpg", Vector2i(1200, 520), 1],
		items = [_items, "starter-items.jpg", Vector2i(400, 260), 3],
		models = [_models, "starter-models.jpg", Vector2i(200, 270), 6],
		level = [_level, "showcase.jpg", Vector2i(1280, 600), 1],
		stations = [_stations, "showcase-stations.jpg", Vector2i(270, 190), 4],
	}
	await process_frame
	var wanted := OS.get_cmdline_user_args()
	for picture: String in wanted if wanted else PackedStringArray(pictures.keys()):
		_sheet = Sheet.new()
		_sheet.tile = pictures[picture][2]
		_sheet.columns = pictures[picture][3]
		root.add_child(_sheet)
		_camera = _sheet.add_camera()
		await pictures[picture][0].call()
		var folder := ProjectSettings.globalize_path("res://").path_join("../docs/images")
		_sheet.save(folder.path_join(pictures[picture][1]).simplify_path())
		_sheet.queue_free()
	quit()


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
				await _shoot_own_view()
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
	_seat("Trucker", "Motorcycle")
	_seat("Tanker", "Horse").held.item = _player.held.equippable_items[0]
	await _wait(2.4)
	await _board("Mounts/Car/DriverSeat/Entry", 1.95, &"change_seat")
	await _shoot(stop, Vector3(3.2, 2.1, -15.5), Vector3(2.6, 1.15, -5), 36)


func _seat(villager: String, mount: String) -> Node:
	var npc := current_scene.get_node("Villagers/" + villager)
	npc.get_node(^"Chauffeur").free()
	npc.set_physics_process(false)
	var request := MountRequest.new()
	request.mount = current_scene.get_node("Mounts/" + mount)
	request.instant = true
	npc.rider.request_mount_with_options(request)
	return npc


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


func _open(path: String, model: Node3D = null) -> void:
	if current_scene:
		current_scene.free()
	var scene: Node = load(path).instantiate()
	if model:
		var custom: Node = scene.get_node(^"Session").player_scene.instantiate()
		custom.model_scene = _pack(model)
		scene.get_node(^"Session").player_scene = _pack(custom)
	root.add_child(scene)
	current_scene = scene
	_player = get_first_node_in_group(&"players")
	await _wait(0.5)


func _pack(node: Node) -> PackedScene:
	var scene := PackedScene.new()
	scene.pack(node)
	node.free()
	return scene


func _place(spot: Vector3) -> void:
	_player.global_position = spot
	_player.reset_physics_interpolation()


func _board(entry_path: String, seconds: float, action := &"interact") -> void:
	var entry: Node3D = current_scene.get_node(entry_path)
	_player.look.x = entry.global_rotation.y
	_player.rotation.y = entry.global_rotation.y
	_place(entry.global_position)
	await _wait(0.4)
	await _hold(action, 0.0)
	await _wait(seconds)


func _hold(action: StringName, seconds: float) -> void:
	for is_pressed: bool in [true, false]:
		var event := InputEventAction.new()
		event.action = action
		event.pressed = is_pressed
		Input.parse_input_event(event)
		await _wait(seconds if is_pressed else 0.0)


func _wait(seconds: float) -> void:
	await create_timer(seconds).timeout


func _shoot(frame: Node3D, from: Vector3, at: Vector3, fov: float) -> void:
	_camera.fov = fov
	_camera.look_at_from_position(frame.to_global(from), frame.to_global(at))
	await _sheet.shoot()


func _shoot_own_view() -> void:
	for property: StringName in [&"fov", &"near", &"cull_mask", &"global_transform"]:
		_camera.set(property, _player.camera.get(property))
	await _sheet.shoot()
