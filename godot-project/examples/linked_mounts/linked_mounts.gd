extends Node3D
## The hull's only seat is taken. While the turret is linked, asking for the hull gives the turret.

@onready var _rider: RiderComponent = $Player/RiderComponent
@onready var _turret: MountableComponent = $Turret/MountableComponent
@onready var _message: Label = $Message


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"couple"):
		if _turret.is_linked_to($Hull):
			_turret.unlink_from_mount()
		else:
			_turret.link_to_mount($Hull)
		_message.text = "Linked" if _turret.is_linked_to($Hull) else "Not linked"
	elif event.is_action_pressed(&"interact") and _rider.is_mounted():
		_rider.request_dismount()
	elif event.is_action_pressed(&"interact"):
		var request := MountRequest.new()
		request.mount = $Hull
		request.allow_linked_mounts = true
		_message.text = _rider.request_mount_with_options(request).message
