extends Node
## What the player's three control scripts share. They ignore input while a menu has the focus.

const Character := preload("character.gd")

@onready var player: Character = get_parent()


func is_enabled() -> bool:
	return get_viewport().gui_get_focus_owner() == null and not player.rider.is_down()


func holds(action: StringName) -> bool:
	return is_enabled() and Input.is_action_pressed(action)


## X is to the right, and Y is back.
func get_move() -> Vector2:
	var move := Input.get_vector(&"move_left", &"move_right", &"move_forward", &"move_back")
	return move if is_enabled() else Vector2.ZERO
