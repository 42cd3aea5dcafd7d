extends VehicleBody3D
## Drives by its driver's input, whoever that is. It faces -Z.

const STEERING_LOCK := 0.6
## How many times further the steering wheel turns than the road wheels.
const STEERING_RATIO := 6.0

@export_range(0.0, 20.0, 0.1, "suffix:m/s²") var acceleration := 8.0
@export_range(0.0, 60.0, 0.1, "suffix:m/s") var top_speed := 20.0
@export var steering_wheel: Node3D

@onready var mountable: MountableComponent = $MountableComponent


func _physics_process(delta: float) -> void:
	if steering_wheel:
		steering_wheel.rotation.z = steering * STEERING_RATIO
	if not is_multiplayer_authority():
		return
	var throttle := clampf(mountable.get_driver_input(&"throttle"), -1.0, 1.0)
	var steer := clampf(mountable.get_driver_input(&"steer"), -1.0, 1.0)
	var speed := linear_velocity.dot(-global_basis.z)
	steering = move_toward(
		steering, steer * STEERING_LOCK / (1.0 + absf(speed) * 0.09), 1.3 * delta
	)
	var stops := throttle * speed < -1.0 or mountable.get_driver_input(&"brake") > 0.5
	var wanted_speed := top_speed * absf(throttle) * (1.0 if throttle > 0.0 else 0.35)
	var effort := 0.0 if stops else clampf((wanted_speed - absf(speed)) / 4.0, 0.0, 1.0)
	# VehicleBody3D drives towards +Z, and gives this force to each of the four wheels.
	engine_force = -signf(throttle) * effort * acceleration * mass / 4.0
	# With nobody at the wheel, it rolls to a stop and then stays there.
	var is_parked := mountable.get_driver() == null and absf(speed) < 3.0
	brake = mass * (0.046 if stops or is_parked else (0.007 if throttle == 0.0 else 0.0))
	if global_basis.y.y < 0.6:
		apply_torque(global_basis.y.cross(Vector3.UP).normalized() * mass * 16.0)
