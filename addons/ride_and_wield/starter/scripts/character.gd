extends CharacterBody3D
## A person who walks, rides and holds items. A player's controls or an NPC's script say what to do.

const Figure := preload("figure.gd")
const GRAVITY := 18.0
const JUMP_SPEED := 6.0
const ACCELERATION := 30.0
## How long a bail's roll lasts after the ride, and how hard the ground brakes it, in m/s².
const ROLL_TIME := 1.0
const ROLL_BRAKING := 22.0
const TURN_RATE := 14.0
const STRAFE_TURN := deg_to_rad(55.0)

## Your own humanoid, in place of the example's. It must face +Z, as imported models do.
@export var model_scene: PackedScene
## How long it lies on the ground after a crash. At 0 it has no ragdoll, and lands on its feet.
@export_range(0.0, 10.0, 0.1, "suffix:s") var down_time := 3.0

## The velocity that the character tries to walk at.
var wish := Vector3.ZERO
## Yaw in the world and pitch, in radians.
var look := Vector2.ZERO
## Whether the body turns to [member look] instead of to where it is going.
var strafes := false
var crouches := false
var airborne := false
## A passenger who wants to get out of a moving mount. NPCs who drive stop for them.
var wants_to_stop := false

var _seconds_down := 0.0
var _is_diving := false
var _roll_left := 0.0

@onready var rider: RiderComponent = $RiderComponent
@onready var held: HeldItemComponent = $HeldItemComponent
@onready var figure: Figure = $Figure


func _enter_tree() -> void:
	if model_scene and not is_node_ready():
		($Figure as Figure).replace_model(model_scene.instantiate())


func _ready() -> void:
	look.x = global_rotation.y
	figure.fit(rider.get_found_bones(), down_time > 0.0)


func _physics_process(delta: float) -> void:
	_seconds_down = _seconds_down + delta if rider.is_down() else 0.0
	if _seconds_down > down_time and multiplayer.is_server():
		rider.recover()
	if _is_diving and rider.get_phase() != RiderComponent.PHASE_EXITING:
		_is_diving = false
		_roll_left = ROLL_TIME
	_roll_left = 0.0 if rider.is_mounted() else maxf(_roll_left - delta, 0.0)
	# The addon moves a rider, from the walk to the door until the last step out.
	if rider.is_mounted() or rider.is_down() or not is_multiplayer_authority():
		return
	var level := Vector3(velocity.x, 0, velocity.z)
	var rate := (ROLL_BRAKING if is_rolling() else ACCELERATION) * (0.3 if airborne else 1.0)
	level = level.move_toward(Vector3.ZERO if is_rolling() else wish, rate * delta)
	velocity = level + Vector3.UP * (velocity.y - GRAVITY * delta)
	move_and_slide()
	airborne = not is_on_floor() and (airborne or absf(velocity.y) > 2.5)
	_turn(delta)


func _process(delta: float) -> void:
	# The addon sends these to the other peers.
	if is_multiplayer_authority():
		held.aim_pitch = look.y
		held.aim_yaw = get_view_yaw() if strafes else 0.0
		var is_up := not (rider.is_down() or _is_diving or is_rolling())
		held.pose_weight = move_toward(held.pose_weight, float(is_up), 3.0 * delta)
	if rider.is_mounted() or rider.is_down() or is_rolling():
		figure.animate(Vector3.ZERO, false, false)
	else:
		figure.animate(velocity * global_basis, crouches, airborne)


## The yaw of [param node] as it is drawn in this frame.
static func heading_of(node: Node3D) -> float:
	var back := node.get_global_transform_interpolated().basis.z
	return atan2(back.x, back.z)


func is_wielding() -> bool:
	return (held.item or held.off_hand_item) and not held.is_stowed()


## The body that carries this character's seat, or null when it is not seated.
func get_vehicle() -> Node3D:
	if not rider.is_seated():
		return null
	var actor := rider.get_mountable().get_parent()
	return actor.get_parent() if actor.get_parent() is PhysicsBody3D else actor


## How far [member look] is turned from the way that the body faces.
func get_view_yaw() -> float:
	var vehicle := get_vehicle()
	if vehicle == null:
		return angle_difference(heading_of(self), look.x)
	var back := rider.get_occupied_seat().global_basis.z * vehicle.global_basis
	return angle_difference(heading_of(vehicle) + atan2(back.x, back.z), look.x)


func jump() -> void:
	if is_on_floor() and not rider.is_mounted() and not rider.is_down() and not is_rolling():
		velocity.y = JUMP_SPEED


## Dives out at any speed. The character takes no steering until it has rolled to its feet.
func bail_out() -> void:
	var request := DismountRequest.new()
	request.bail = true
	_is_diving = rider.request_dismount_with_options(request).ok or _is_diving


func is_rolling() -> bool:
	return _roll_left > 0.0


func _turn(delta: float) -> void:
	var heading := atan2(-wish.x, -wish.z) if wish else rotation.y
	if is_rolling():
		# It tumbles the way that it is going.
		var is_sliding := Vector2(velocity.x, velocity.z).length() > 2.0
		heading = atan2(-velocity.x, -velocity.z) if is_sliding else rotation.y
	elif strafes:
		# The legs lean towards the step, forwards or backwards, and the torso turns back to the view.
		var step := angle_difference(look.x, heading) if wish and is_wielding() else 0.0
		if absf(step) > PI * 0.6:
			step = angle_difference(PI, step)
		heading = look.x + clampf(step, -STRAFE_TURN, STRAFE_TURN)
	rotation.y = lerp_angle(rotation.y, heading, TURN_RATE * delta)
