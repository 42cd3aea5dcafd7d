extends Camera3D
## Looks out of the player's eyes, or over their shoulder.

const Character := preload("character.gd")
const EYES_FROM_HEAD := Vector3(0, 0.11, -0.08)
const CROUCH_DROP := 0.38
const NECK_REACH := 0.11
const WORLD_LAYER := 1

@export var body_view: FirstPersonCameraComponent
@export var first_person := false

var _eyes := Vector3(0, 1.68, -0.08)
## From the pivot above the player: sideways, up and back.
var _boom := Vector3(0, 0, 4)
var _followed: Node3D
var _pivot := Vector3.ZERO
var _pivot_offset := Vector3(0, 1.5, 0)
var _bumper := PhysicsShapeQueryParameters3D.new()

@onready var _player: Character = get_parent()


func _ready() -> void:
	var ball := SphereShape3D.new()
	ball.radius = 0.2
	_bumper.shape = ball
	_bumper.collision_mask = WORLD_LAYER


func _process(delta: float) -> void:
	var ease_in := 1.0 - exp(-7.0 * delta)
	# A ragdoll is watched from outside.
	if top_level != (not first_person or _player.rider.is_down() or _player.is_rolling()):
		_switch_view()
	fov = (60.0 if top_level else 70.0) - 16.0 * _player.held.get_aim_amount()
	_move_pivot(ease_in)
	if top_level:
		_look_from_behind(ease_in)
	else:
		_look_from_eyes(1.0 - exp(-18.0 * delta))


## Where the held item's muzzle appears to be.
func get_item_muzzle() -> Vector3:
	var held := _player.held
	var item := held.get_world_item() if top_level else held.get_first_person_item()
	# The holder has the model's own scale and turn, and its parent is the item's frame.
	var muzzle := item.get_parent_node_3d().to_global(held.item.muzzle_position)
	return body_view.first_person_to_world(muzzle)


func _switch_view() -> void:
	top_level = not top_level
	body_view.view = (
		FirstPersonCameraComponent.VIEW_THIRD_PERSON
		if top_level
		else FirstPersonCameraComponent.VIEW_FIRST_PERSON
	)


func _look_from_eyes(ease_in: float) -> void:
	# On foot the eyes keep a steady height, and the item's feel supplies the bob.
	var head := _player.figure.standing_head + Vector3.DOWN * CROUCH_DROP * float(_player.crouches)
	_eyes = _eyes.lerp(_player.figure.head if _player.rider.is_mounted() else head, ease_in)
	var turned := Basis(Vector3.UP, _player.get_view_yaw())
	# Looking down cranes the neck, so that the view is of the legs and not into the collar.
	var craned := EYES_FROM_HEAD + Vector3.FORWARD * NECK_REACH * minf(_player.look.y, 0.0) ** 2.0
	position = _eyes + turned * craned
	global_basis = Basis.from_euler(Vector3(_player.look.y, _player.look.x, 0))
	if not _player.rider.is_seated() or _player.is_wielding():
		basis = turned * Basis(Vector3.RIGHT, _player.look.y)


func _look_from_behind(ease_in: float) -> void:
	var boom := Vector3(0.25, 0.15, 4.0)
	if _player.is_wielding() and not _player.rider.is_down():
		boom = Vector3(0.85, 0.25, 1.9 if _player.held.aiming else 2.9)
	elif _player.rider.is_seated():
		var mount := _player.rider.get_mountable().get_parent()
		boom = mount.get_meta(&"camera_boom", Vector3(0, 0.7, 5.0))
	_boom = _boom.lerp(boom, ease_in * 0.6)
	var view := Basis.from_euler(Vector3(_player.look.y, _player.look.x, 0))
	_bumper.transform.origin = _pivot
	_bumper.motion = view * _boom
	var free_part := get_world_3d().direct_space_state.cast_motion(_bumper)[0]
	global_transform = Transform3D(view, _pivot + _bumper.motion * free_part)


## A seated player is followed by way of the vehicle, which does not bob with the saddle.
func _move_pivot(ease_in: float) -> void:
	var followed: Node3D = _player.get_vehicle() if _player.rider.is_seated() else _player
	var offset := _player.to_global(_player.figure.hips) - followed.global_position
	offset.y += 0.55
	var origin := followed.get_global_transform_interpolated().origin
	if _followed and (followed != _followed or _pivot.distance_to(origin + _pivot_offset) > 1.0):
		_pivot_offset = offset + (_pivot - origin - offset).limit_length(3.0)
	_followed = followed
	_pivot_offset = _pivot_offset.lerp(offset, ease_in * 0.7)
	_pivot = origin + _pivot_offset
