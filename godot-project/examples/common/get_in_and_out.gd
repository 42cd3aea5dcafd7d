extends Node
## One key gets in the nearest mount, and out again.

@export var rider: RiderComponent


func _unhandled_input(event: InputEvent) -> void:
	if not event.is_action_pressed(&"interact") or not is_multiplayer_authority():
		return
	if rider.is_mounted():
		rider.request_dismount()
	elif rider.find_nearest_mountable():
		rider.request_mount(rider.find_nearest_mountable())
