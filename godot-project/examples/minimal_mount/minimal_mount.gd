extends Node3D
## The smallest set-up: a MountableComponent, a MountSeat3D and a RiderComponent, all at defaults.

@onready var _rider: RiderComponent = $Player/RiderComponent


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"interact"):
		if _rider.is_mounted():
			_rider.request_dismount()
		else:
			_rider.request_mount($Car)
