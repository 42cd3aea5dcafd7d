extends "character.gd"
## A character who visits seats in turn and can drive a route, with the calls that a player makes.

const LOOK_AHEAD := 7.0
const RETRY_TIME := 0.5

## Mounts or seats. It walks to each in turn, and rests there.
@export var stops: Array[Node3D] = []
## How long it stays in a seat. At 0 it stays for good.
@export_range(0.0, 120.0, 0.1, "suffix:s") var rest_time := 7.0
## How long it stands after getting out.
@export_range(0.0, 120.0, 0.1, "suffix:s") var pause_time := 1.0
## A loop that it follows whenever it is in a driver's seat.
@export var route: Path3D
@export_range(0.0, 1.0) var throttle := 0.6

## While this is off, it stops the vehicle, gets out, and waits at [member home] if that is near.
var wants_seat := true
## While this is on, it holds the vehicle still.
var halts := false

var _next := 0
var _seconds_left := 0.0

@onready var home := global_position


func _ready() -> void:
	super()
	rider.mounted.connect(func(_seat: MountSeat3D) -> void: _seconds_left = rest_time)
	rider.dismounted.connect(_on_dismounted)


func _physics_process(delta: float) -> void:
	if is_multiplayer_authority():
		_seconds_left -= delta
		wish = Vector3.ZERO
		if rider.is_driving() and route:
			_drive()
		if rider.is_seated():
			_rest()
		elif not rider.is_mounted() and not rider.is_down():
			_roam()
	super(delta)


func _on_dismounted(_seat: MountSeat3D, _cause: int) -> void:
	_seconds_left = pause_time
	_next += 1


func _rest() -> void:
	var has_rested := rest_time > 0.0 and _seconds_left < 0.0
	if (has_rested or not wants_seat) and rider.check_dismount().ok:
		rider.request_dismount()


func _roam() -> void:
	var way := (home - global_position).slide(Vector3.UP)
	if not wants_seat and way.length() > 0.25 and way.length() < 12.0:
		wish = way.normalized() * 1.6
	elif wants_seat and stops and _seconds_left < 0.0:
		_seconds_left = RETRY_TIME
		var request := MountRequest.new()
		request.seat = stops[_next % stops.size()] as MountSeat3D
		request.mount = null if request.seat else stops[_next % stops.size()]
		request.approach = true
		rider.request_mount_with_options(request)


func _drive() -> void:
	var vehicle := get_vehicle()
	var here := route.curve.get_closest_offset(route.to_local(vehicle.global_position))
	var ahead := route.curve.sample_baked(fmod(here + LOOK_AHEAD, route.curve.get_baked_length()))
	var goal := vehicle.to_local(route.to_global(ahead))
	var brakes := halts or not wants_seat or _is_blocked(vehicle)
	rider.set_driver_input(&"steer", clampf(atan2(-goal.x, -goal.z) * 1.5, -1.0, 1.0))
	rider.set_driver_input(&"throttle", 0.0 if brakes else throttle)
	rider.set_driver_input(&"brake", float(brakes))


## Whether a character or another mount is in the way.
func _is_blocked(vehicle: Node3D) -> bool:
	var from := vehicle.to_global(Vector3.UP * 0.9)
	var reach := 5.0 + rider.get_mountable().get_velocity().length() * 0.6
	var ray := PhysicsRayQueryParameters3D.create(
		from, from - vehicle.global_basis.z * reach, 2 | 4
	)
	var hit: Object = get_world_3d().direct_space_state.intersect_ray(ray).get("collider")
	return hit is CharacterBody3D or hit is RigidBody3D
