class_name Ferry
extends AnimatableBody3D
## Shuttles between two piers. A horse at the stall rides it, as a mount on a mount.

@export var crossing := Vector3(0, 0, -23.8)
@export_range(1.0, 60.0, 0.1, "suffix:s") var wait_time := 10.0
@export_range(1.0, 60.0, 0.1, "suffix:s") var crossing_time := 11.0

## Seconds since the ferry last reached the first pier.
var clock := 0.0

@onready var _home := position
@onready var _mountable: MountableComponent = $MountableComponent


func _ready() -> void:
	_mountable.mount_filter = func(rider: Node, _seat: MountSeat3D) -> bool:
		return rider.is_in_group(&"horses")


func _physics_process(delta: float) -> void:
	if not is_multiplayer_authority():
		return
	var was_docked := is_docked()
	var leg_time := wait_time + crossing_time
	clock = fmod(clock + delta, 2.0 * leg_time)
	var along := smoothstep(wait_time, leg_time, fmod(clock, leg_time))
	position = _home + crossing * (along if clock < leg_time else 1.0 - along)
	if is_docked():
		for horse: Node in _mountable.get_riders():
			if MountUtils.is_seated(horse):
				MountUtils.get_rider_component(horse).request_dismount()
	elif was_docked:
		for horse in get_tree().get_nodes_in_group(&"horses"):
			var rider := MountUtils.get_rider_component(horse)
			if rider.can_mount(self):
				rider.request_mount(self)


func is_docked() -> bool:
	return fmod(clock, wait_time + crossing_time) < wait_time
