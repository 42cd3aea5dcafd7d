extends Node
## Plays the starter's playground by its keys: draws the rifle, drives the car and gets out.

const PLAYGROUND := "res://addons/ride_and_wield/starter/playground.tscn"


## Gives what went wrong, or nothing.
func play() -> String:
	var playground: Node = load(PLAYGROUND).instantiate()
	add_child(playground)
	var car: Node3D = playground.get_node(^"Car")
	var player: Node3D = playground.get_node(^"Players/1")
	var rider := MountUtils.get_rider_component(player)
	var held: HeldItemComponent = player.get_node(^"HeldItemComponent")

	if not await _hold_until(KEY_TAB, held.is_item_ready):
		return "Tab drew no item"
	await _hold_until(KEY_V, player.get_node(^"FirstPersonCameraComponent").is_first_person)
	await get_tree().create_timer(0.2).timeout
	if not held.get_first_person_item().is_visible_in_tree():
		return "V did not show the item in first person"
	player.global_position = car.to_global(Vector3(-2.4, 0, 1.2))
	if not await _hold_until(KEY_E, rider.is_driving):
		return "E did not get the player into the car"
	var start := car.global_position
	if not await _hold_until(KEY_W, func() -> bool: return start.distance_to(car.position) > 3.0):
		return "W did not drive the car"
	await _hold_until(KEY_SPACE, func() -> bool: return rider.check_dismount().ok)
	var is_out := await _hold_until(KEY_E, func() -> bool: return not rider.is_mounted())
	return "" if is_out else "E did not get the player out"


## False if `is_done` does not hold within eight seconds.
func _hold_until(key: Key, is_done: Callable) -> bool:
	_set_key(key, true)
	for tick: int in 8 * Engine.physics_ticks_per_second:
		await get_tree().physics_frame
		if is_done.call():
			break
	_set_key(key, false)
	return is_done.call()


func _set_key(key: Key, is_pressed: bool) -> void:
	var event := InputEventKey.new()
	event.physical_keycode = key
	event.pressed = is_pressed
	Input.parse_input_event(event)
