extends Node
## Works the player through the input actions, as a person would.

signal checked(passed: bool, description: String)

const Hud := preload("res://addons/ride_and_wield/starter/scripts/hud.gd")
const Player := preload("res://addons/ride_and_wield/starter/scripts/player.gd")
const Session := preload("res://addons/ride_and_wield/starter/scripts/session.gd")

var showcase: Showcase:
	get:
		return get_tree().current_scene as Showcase
var player: Player:
	get:
		return showcase.player
var rider: RiderComponent:
	get:
		return player.rider
var hud: Hud:
	get:
		return player.hud


func _exit_tree() -> void:
	for action in InputMap.get_actions():
		Input.action_release(action)


func check(passed: bool, description: String) -> void:
	checked.emit(passed, description)


func until(condition: Callable, seconds := 4.0) -> bool:
	for tick in ceili(seconds * Engine.physics_ticks_per_second):
		if condition.call():
			return true
		await get_tree().physics_frame
	return condition.call()


func wait(seconds: float) -> void:
	await until(func() -> bool: return false, seconds)


func tap(action: StringName) -> void:
	for pressed: bool in [true, false]:
		var event := InputEventAction.new()
		event.action = action
		event.pressed = pressed
		Input.parse_input_event(event)
		await wait(0.04)


func hold(action: StringName, seconds: float) -> void:
	Input.action_press(action)
	await wait(seconds)
	Input.action_release(action)


## Sets the movement stick: X is right and Y is back.
func push(stick: Vector2) -> void:
	_tilt(&"move_left", &"move_right", stick.x)
	_tilt(&"move_forward", &"move_back", stick.y)


func walk_to(spot: Vector3) -> void:
	var step := func() -> bool:
		var way := (spot - player.global_position).rotated(Vector3.UP, -player.look.x)
		push(Vector2(way.x, way.z).normalized())
		return Vector2(way.x, way.z).length() < 0.3
	if not await until(step, 30.0):
		check(false, "walks to %v, and not only to %v" % [spot, player.global_position])
	push(Vector2.ZERO)
	await wait(0.2)


## Steers to [param spot], slowing as it nears, and brakes there.
func drive_to(spot: Vector3) -> void:
	var step := func() -> bool:
		var way := player.get_vehicle().to_local(spot) * Vector3(1, 0, 1)
		push(
			Vector2(
				clampf(atan2(way.x, -way.z) * 2.0, -0.7, 0.7),
				-clampf(0.3 + way.length() * 0.02, 0.0, 0.7)
			)
		)
		return way.length() < 1.2
	if not await until(step, 40.0):
		check(false, "drives to %v, and not only to %v" % [spot, player.global_position])
	await brake()


func brake() -> void:
	push(Vector2.ZERO)
	await hold(&"jump", 1.5)


## Turns the view until the crosshair is on [param spot].
func look_towards(spot: Vector3) -> void:
	var step := func() -> bool:
		var way := player.camera.to_local(spot)
		var miss := Vector2(atan2(way.x, -way.z), atan2(way.y, Vector2(way.x, way.z).length()))
		var stick := miss.normalized() * minf(0.21 + miss.length() * 2.0, 1.0)
		_tilt(&"look_left", &"look_right", stick.x)
		_tilt(&"look_down", &"look_up", stick.y)
		return miss.length() < 0.003
	await until(step, 4.0)
	_tilt(&"look_left", &"look_right", 0.0)
	_tilt(&"look_down", &"look_up", 0.0)


func _tilt(negative: StringName, positive: StringName, amount: float) -> void:
	Input.action_release(negative)
	Input.action_release(positive)
	if amount != 0.0:
		Input.action_press(positive if amount > 0.0 else negative, absf(amount))
