class_name Truck
extends VehicleBody3D
## Drives by its driver's input, whoever that is.

const ENGINE_FORCE := 2600.0
const BRAKE_FORCE := 60.0
const TOP_SPEED := 20.0
const STEERING_LOCK := 0.6

## The get-in, get-out and seated clips. Without them riders play a move and take a posture.
@export var clips: MountAnimationSet

var uses_clips := true:
	set(value):
		uses_clips = value
		_mountable.animation_set = clips if value else null

@onready var _mountable: MountableComponent = $MountableComponent
@onready var _steering_wheel: Node3D = $SteeringColumn/SteeringWheel


func _physics_process(delta: float) -> void:
	_steering_wheel.rotation.z = steering * 1.6
	if not is_multiplayer_authority():
		return
	var throttle := _mountable.get_driver_input(&"throttle")
	var speed := linear_velocity.dot(-global_basis.z)
	var lock := STEERING_LOCK / (1.0 + absf(speed) * 0.09)
	steering = move_toward(steering, _mountable.get_driver_input(&"steer") * lock, 2.2 * delta)
	var stops := throttle * speed < -1.0 or _mountable.get_driver_input(&"brake") > 0.5
	var wanted_speed := TOP_SPEED * absf(throttle) * (1.0 if throttle > 0.0 else 0.35)
	# VehicleBody3D drives towards +Z, and the truck faces -Z.
	engine_force = (
		0.0
		if stops
		else -signf(throttle) * ENGINE_FORCE * clampf((wanted_speed - absf(speed)) / 4.0, 0.0, 1.0)
	)
	if stops or _mountable.get_driver() == null:
		brake = BRAKE_FORCE
	else:
		brake = BRAKE_FORCE * 0.15 if is_zero_approx(throttle) else 0.0
	if global_basis.y.y < 0.6:
		apply_torque(global_basis.y.cross(Vector3.UP).normalized() * mass * 16.0)
