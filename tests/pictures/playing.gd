extends SceneTree
## Plays the playground or the showcase for a camera. A script that extends this lists its pictures.
##
## Each argument names a picture to render, and `--out=FOLDER` writes them elsewhere.

const Sheet := preload("sheet.gd")
const STARTER := "res://addons/ride_and_wield/starter/"
const PLAYGROUND := STARTER + "playground.tscn"
const SHOWCASE := "res://showcase/showcase.tscn"

var _player: CharacterBody3D
var _sheet: Sheet
var _camera: Camera3D


## Each picture has the function that plays it, its file, the size of a frame and the columns.
## Those in `on_request` are left out when none is named.
func _render(pictures: Dictionary[String, Array], on_request: Array[String] = []) -> void:
	var folder := ProjectSettings.globalize_path("res://").path_join("../docs/images")
	var wanted := []
	for argument in OS.get_cmdline_user_args():
		if argument.begins_with("--out="):
			folder = argument.trim_prefix("--out=")
		elif argument in pictures:
			wanted.append(argument)
		else:
			push_error("There is no picture %s. There are %s." % [argument, pictures.keys()])
			quit(1)
			return
	if wanted.is_empty():
		wanted = pictures.keys().filter(func(title: String) -> bool: return title not in on_request)
	root.disable_3d = true
	await process_frame
	for picture: String in wanted:
		_sheet = Sheet.new()
		_sheet.tile = pictures[picture][2]
		_sheet.columns = pictures[picture][3]
		root.add_child(_sheet)
		_camera = _sheet.add_camera()
		await pictures[picture][0].call()
		_sheet.save(folder.path_join(pictures[picture][1]).simplify_path())
		_sheet.queue_free()
	quit()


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


## Both places are in `frame`'s space.
func _aim(frame: Node3D, from: Vector3, at: Vector3, fov: float) -> void:
	var drawn := frame.get_global_transform_interpolated()
	_camera.fov = fov
	_camera.look_at_from_position(drawn * from, drawn * at)


func _aim_as_player() -> void:
	for property: StringName in [&"fov", &"near", &"cull_mask", &"global_transform"]:
		_camera.set(property, _player.camera.get(property))


## Puts an NPC in a mount or a seat at once, and keeps it there.
func _seat(npc: Node, place: Node) -> Node:
	if npc.has_node(^"Chauffeur"):
		npc.get_node(^"Chauffeur").free()
	npc.set_physics_process(false)
	var request := MountRequest.new()
	request.seat = place as MountSeat3D
	request.mount = null if request.seat else place
	request.instant = true
	npc.rider.request_dismount(true)
	npc.rider.request_mount_with_options(request)
	return npc
