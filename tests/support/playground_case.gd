extends "res://support/network_case.gd"
## Plays the starter's playground with real keys and buttons, in a project that has no input map.

const STARTER = "res://addons/ride_and_wield/starter/"
const Session = preload(STARTER + "scripts/session.gd")

var playground
var player

var _pressed = []


func after_each():
	for key in _pressed.duplicate():
		set_key(key, false)
	super()


## With a model, the player's `model_scene` is set as a user would in the inspector.
func open_playground(parent = self, model = null):
	var scene = load(STARTER + "playground.tscn").instantiate()
	if model:
		var session = scene.get_node("Session")
		var custom = session.player_scene.instantiate()
		for node in model.find_children("*", "", true, false):
			node.owner = model
		custom.model_scene = _pack(model)
		session.player_scene = _pack(custom)
	parent.add_child(scene)
	return scene


func play(model = null):
	playground = open_playground(self, model)
	player = playground.get_node("Players/1")
	await ticks(10)


func set_key(key, is_pressed):
	var event = InputEventKey.new()
	event.physical_keycode = key
	event.pressed = is_pressed
	Input.parse_input_event(event)
	_pressed.erase(key)
	if is_pressed:
		_pressed.append(key)


func press(key, duration = 0.05):
	set_key(key, true)
	await seconds(duration)
	set_key(key, false)
	await ticks(2)


## Stands the player beside a mount, and leaves time for the prompt to show.
func stand_by(mount_name, offset):
	player.global_position = playground.get_node(mount_name).to_global(offset)
	await ticks(10)


func get_in(mount_name, offset):
	await stand_by(mount_name, offset)
	await press(KEY_E)
	await until(player.rider.is_seated, 8.0)


func _pack(node):
	var scene = PackedScene.new()
	scene.pack(node)
	node.free()
	return scene
