extends "ground_mount.gd"
## Leans into turns, and throws its riders off when it hits something hard.

const WHEEL_RADIUS := 0.33
const MAX_LEAN := deg_to_rad(32.0)

## Losing this much speed in one tick is a crash.
@export_range(0.0, 30.0, 0.1, "suffix:m/s") var crash_speed := 6.0

## The velocity that a wall took away in the last tick.
var _lost := Vector3.ZERO

@onready var _frame: Node3D = $Frame
@onready var _fork: Node3D = $Frame/Head/Fork
@onready var _wheels: Array[Node3D] = [$Frame/Head/Fork/Wheel, $Frame/Wheel]


func _physics_process(delta: float) -> void:
	var before := velocity
	super(delta)
	# Riders leave with the seat's velocity, so they are thrown a tick after the blow has taken it.
	if _lost.length() > crash_speed and multiplayer.is_server():
		_crash()
	_lost = (before - velocity).slide(Vector3.UP) if is_on_wall() else Vector3.ZERO
	if _lost.length() > crash_speed:
		speed = 0.0
	var lean := clampf(atan(turning * speed / 25.0), -MAX_LEAN, MAX_LEAN)
	_frame.rotation.z = lerpf(_frame.rotation.z, lean, 6.0 * delta)
	_fork.rotation.y = lerpf(_fork.rotation.y, turning / (2.5 + absf(speed)), 10.0 * delta)
	for wheel in _wheels:
		wheel.rotation.x = wrapf(wheel.rotation.x - speed / WHEEL_RADIUS * delta, -PI, PI)


## A motorcycle cannot turn on the spot.
func get_turn_speed() -> float:
	return turn_speed * clampf(speed / 3.0, -1.0, 1.0) / (1.0 + absf(speed) * 0.04)


func _crash() -> void:
	for actor in mountable.get_riders():
		MountUtils.get_rider_component(actor).throw_off(_lost * 0.7 + Vector3.UP * 4.5)
