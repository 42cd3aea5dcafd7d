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
	# The addon places riders, but each walks to the door on its own peer.
	var phase := MountUtils.get_phase(_body)
	if phase != RiderComponent.PHASE_NONE and phase != RiderComponent.PHASE_APPROACHING:
		return
	if _body.global_position.distance_to(pose.origin) > SNAP_DISTANCE:
		_body.global_transform = pose
		_body.reset_physics_interpolation()
	elif _body is RigidBody3D:
		# It is steered there and not frozen, so that its wheels and springs still work.
		var turn := (pose.basis * _body.global_basis.inverse()).get_rotation_quaternion()
		_body.linear_velocity = (pose.origin - _body.global_position) * EASE_RATE
		_body.angular_velocity = Vector3(turn.x, turn.y, turn.z) * 2.0 * signf(turn.w) * EASE_RATE
	else:
		_body.global_transform = _body.global_transform.interpolate_with(pose, EASE_RATE * delta)
