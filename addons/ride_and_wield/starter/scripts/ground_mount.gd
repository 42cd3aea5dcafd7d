extends CharacterBody3D
## A mount that goes by its driver's input and leans with the ground.

@export_range(0.0, 30.0, 0.1, "suffix:m/s") var top_speed := 7.0
@export_range(0.0, 30.0, 0.1, "suffix:m/s") var boosted_speed := 7.0
@export_range(0.0, 30.0, 0.1, "suffix:m/s²") var acceleration := 6.0
@export_range(0.0, 5.0, 0.1, "suffix:rad/s") var turn_speed := 1.1

## Forwards, in metres per second.
var speed := 0.0
## To the left, in radians per second.
var turning := 0.0

@onready var mountable: MountableComponent = $MountableComponent


func _physics_process(delta: float) -> void:
	if not is_multiplayer_authority():
		return
	if MountUtils.get_phase(self) != RiderComponent.PHASE_NONE:
		speed = 0.0
		turning = 0.0
		return
	var throttle := clampf(mountable.get_driver_input(&"throttle"), -0.4, 1.0)
	var steer := clampf(mountable.get_driver_input(&"steer"), -1.0, 1.0)
	var limit := boosted_speed if mountable.get_driver_input(&"boost") > 0.5 else top_speed
	if mountable.get_driver_input(&"brake") > 0.5:
		speed = move_toward(speed, 0.0, 1.5 * acceleration * delta)
	else:
		speed = move_toward(speed, maxf(throttle * limit, -3.0), acceleration * delta)
	turning = move_toward(turning, steer * get_turn_speed(), 8.0 * delta)
	var ground := get_floor_normal() if is_on_floor() else Vector3.UP
	var up := global_basis.y.lerp(ground, 6.0 * delta).normalized()
	global_basis = Basis.looking_at(
		-global_basis.z.rotated(Vector3.UP, turning * delta).slide(up), up
	)
	velocity = -global_basis.z.slide(Vector3.UP) * speed + Vector3.UP * (velocity.y - 18.0 * delta)
	move_and_slide()
	if is_on_wall():
		speed = move_toward(speed, velocity.dot(-global_basis.z), 30.0 * delta)


func get_turn_speed() -> float:
	return turn_speed
