extends MultiplayerSynchronizer
## Sends its body's pose from the peer that simulates it, and eases the copies on other peers to it.

const SNAP_DISTANCE := 6.0
const EASE_RATE := 18.0

@onready var pose: Transform3D = get_parent().global_transform
@onready var _body: Node3D = get_parent()


func _physics_process(delta: float) -> void:
	if is_multiplayer_authority():
		pose = _body.global_transform
		return
	if _body is RigidBody3D:
		_body.freeze = true
	# The addon places riders.
	if MountUtils.get_phase(_body) != RiderComponent.PHASE_NONE:
		return
	if _body.global_position.distance_to(pose.origin) > SNAP_DISTANCE:
		_body.global_transform = pose
		_body.reset_physics_interpolation()
	else:
		_body.global_transform = _body.global_transform.interpolate_with(pose, EASE_RATE * delta)
