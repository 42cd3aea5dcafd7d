class_name Character
extends CharacterBody3D
## A person who walks, rides and holds items. A child node (controls or AI) says what to do.

const SPRINTING := &"State.Sprinting"
const CROUCHING := &"State.Crouching"
const AIMING := &"State.Aiming"
const SHOT := preload("res://showcase/level/shot.tscn")
const GRAVITY := 18.0
const JUMP_SPEED := 6.0
const ACCELERATION := 30.0
const TURN_RATE := 14.0
const STRAFE_TURN := deg_to_rad(55.0)
## The ground speed that each clip was made for, in metres per second.
const CLIP_SPEEDS: Dictionary[StringName, float] = {&"walk": 1.6, &"run": 4.8, &"crouch_walk": 1.3}

## The velocity that the character tries to walk at.
var wish := Vector3.ZERO
## Yaw in the world and pitch, in radians.
var look := Vector2.ZERO
## Whether the body turns to [member look] instead of to where it is going.
var strafes := false
var crouches := false
var airborne := false
## A passenger who wants to get out of a moving mount. AI drivers stop for them.
var wants_to_stop := false
## The tag that picks the held pose, or an empty name.
var stance := &"":
	set = set_stance

var _hips_position := Vector3(0, 0.95, 0)

@onready var rider: RiderComponent = $RiderComponent
@onready var held: HeldItemComponent = $HeldItemComponent
@onready var _animation: AnimationPlayer = $Humanoid/AnimationPlayer
@onready var _skeleton: Skeleton3D = $Humanoid/GeneralSkeleton


func _ready() -> void:
	look.x = global_rotation.y
	_skeleton.skeleton_updated.connect(_note_hips)


func _physics_process(delta: float) -> void:
	if rider.is_mounted() or not is_multiplayer_authority():
		return
	var level := Vector3(velocity.x, 0, velocity.z)
	level = level.move_toward(wish, ACCELERATION * delta * (0.3 if airborne else 1.0))
	velocity = level + Vector3.UP * (velocity.y - GRAVITY * delta)
	move_and_slide()
	airborne = not is_on_floor() and (airborne or absf(velocity.y) > 2.5)
	_turn(delta)


func _process(_delta: float) -> void:
	held.aim_pitch = look.y
	held.aim_yaw = get_view_yaw()
	_animate()


## The yaw of [param node] as it is drawn in this frame.
static func heading_of(node: Node3D) -> float:
	if node is Swivel:
		return heading_of(node.get_parent_node_3d()) + node.rotation.y
	var back := node.get_global_transform_interpolated().basis.z
	return atan2(back.x, back.z)


func set_stance(tag: StringName) -> void:
	if tag != stance and is_node_ready():
		held.tags = [tag] if tag else []
		stance = tag


func is_wielding() -> bool:
	return held.item != null and not held.is_stowed()


## The mount that this character is on, or null.
func get_mount() -> Node3D:
	return rider.get_mountable().get_parent() if rider.is_mounted() else null


## The turret or gun post that this character works, or null.
func get_swivel() -> Swivel:
	return rider.get_occupied_seat().get_parent() as Swivel if rider.is_seated() else null


## How far [member look] is turned from the way that the body faces.
func get_view_yaw() -> float:
	var body: Node3D = self
	if rider.is_seated():
		body = get_swivel() if get_swivel() else get_mount()
	return angle_difference(heading_of(body), look.x)


func get_hips_position() -> Vector3:
	return _hips_position


func jump() -> void:
	if is_on_floor() and not rider.is_mounted():
		velocity.y = JUMP_SPEED


## Heads straight for [param spot], and tells whether it is there.
func walk_to(spot: Vector3, speed: float) -> bool:
	var way := (spot - global_position).slide(Vector3.UP)
	var arrived := way.length() < 0.25
	wish = Vector3.ZERO if arrived else way.normalized() * speed
	return arrived


@rpc("call_local")
func show_shot(from: Vector3, to: Vector3, size: float) -> void:
	var shot: Shot = SHOT.instantiate()
	add_child(shot)
	shot.fly(from, to, size)


@rpc("call_local")
func show_reload() -> void:
	if held.item and held.item.has_meta(&"reload"):
		held.play_action(held.item.get_meta(&"reload"))


## The seated pose can be read only while the skeleton reports its update.
func _note_hips() -> void:
	_hips_position = (
		_skeleton.transform * _skeleton.get_bone_global_pose(_skeleton.find_bone("Hips")).origin
	)


func _turn(delta: float) -> void:
	var heading := atan2(-wish.x, -wish.z) if wish else rotation.y
	if strafes:
		# The legs lean towards the step, forwards or backwards, and the torso turns back to the view.
		var step := angle_difference(look.x, heading) if wish and is_wielding() else 0.0
		if absf(step) > PI * 0.6:
			step = angle_difference(PI, step)
		heading = look.x + clampf(step, -STRAFE_TURN, STRAFE_TURN)
	rotation.y = lerp_angle(rotation.y, heading, TURN_RATE * delta)


func _animate() -> void:
	var speed := 0.0 if rider.is_mounted() else Vector2(velocity.x, velocity.z).length()
	var clip := &"run" if speed > 2.4 else (&"walk" if speed > 0.2 else &"idle")
	if airborne and not rider.is_mounted():
		clip = &"jump"
	elif crouches:
		clip = &"crouch_walk" if speed > 0.2 else &"crouch"
	var rate := speed / CLIP_SPEEDS[clip] if clip in CLIP_SPEEDS else 1.0
	if strafes and velocity.dot(global_basis.z) > speed * 0.3:
		rate = -rate
	if _animation.current_animation != clip:
		_animation.play(clip, 0.18)
	_animation.speed_scale = rate
