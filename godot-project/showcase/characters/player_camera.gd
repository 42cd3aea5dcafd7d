class_name PlayerCamera
extends Camera3D
## Looks out of the player's eyes, or over their shoulder.

const EYES_FROM_HIPS := Vector3(0, 0.73, -0.08)
const NECK_REACH := 0.11
const SHOULDERS := Vector3(0, 1.5, 0)
const WORLD_LAYER := 1

@export var body_view: FirstPersonCameraComponent

var first_person := false:
	set = set_first_person

var _eyes := Vector3(0, 1.68, -0.08)
## From the pivot above the player: sideways, up and back.
var _boom := Vector3(0, 0, 4)
var _followed: Node3D
var _pivot := Vector3.ZERO
var _pivot_offset := SHOULDERS

@onready var _player: Player = get_parent()


func _process(delta: float) -> void:
	var ease_in := 1.0 - exp(-7.0 * delta)
	var aims := _player.stance == Character.AIMING
	fov = lerpf(fov, (70.0 if first_person else 60.0) - (16.0 if aims else 0.0), ease_in)
	if first_person:
		# The eyes trail the hips, which bobs the item. Aiming closes the gap to steady the sights.
		_look_from_eyes(1.0 - exp(-(120.0 if aims else 18.0) * delta))
	else:
		_look_from_behind(ease_in, aims)


func set_first_person(value: bool) -> void:
	first_person = value
	top_level = not value
	body_view.view = (
		FirstPersonCameraComponent.VIEW_FIRST_PERSON
		if value
		else FirstPersonCameraComponent.VIEW_THIRD_PERSON
	)


## Where the held item's muzzle appears to be.
func get_item_muzzle() -> Vector3:
	var muzzle: Vector3 = _player.held.item.get_meta(&"muzzle")
	if first_person:
		return body_view.first_person_to_world(
			_player.held.get_first_person_item().global_transform * muzzle
		)
	return _player.held.get_world_item().global_transform * muzzle


func _look_from_eyes(ease_in: float) -> void:
	_eyes = _eyes.lerp(_player.get_hips_position() + EYES_FROM_HIPS, ease_in)
	var turned := Basis(Vector3.UP, _player.get_view_yaw())
	# Looking down cranes the neck, so that the view is of the legs and not into the collar.
	var craned := _eyes + Vector3.FORWARD * NECK_REACH * minf(_player.look.y, 0.0) ** 2.0
	transform = Transform3D(turned * Basis(Vector3.RIGHT, _player.look.y), turned * craned)


func _look_from_behind(ease_in: float, aims: bool) -> void:
	var boom := Vector3(0.25, 0.15, 4.0)
	if _player.is_wielding():
		boom = Vector3(0.85, 0.25, 1.9 if aims else 2.9)
	elif _player.get_swivel():
		boom = Vector3(0, 1.1, 4.2)
	elif _player.rider.is_mounted():
		boom = Vector3(0, 0.7, _player.get_mount().get_meta(&"camera_distance", 4.0))
	_boom = _boom.lerp(boom, ease_in * 0.6)
	_move_pivot(ease_in)
	var view := Basis.from_euler(Vector3(_player.look.y, _player.look.x, 0))
	var ray := PhysicsRayQueryParameters3D.create(_pivot, _pivot + view * _boom, WORLD_LAYER)
	var hit := get_world_3d().direct_space_state.intersect_ray(ray)
	global_transform = Transform3D(view, hit.position + hit.normal * 0.15 if hit else ray.to)


## A seated player is followed by way of the mount, which does not bob with the saddle.
func _move_pivot(ease_in: float) -> void:
	var followed: Node3D = _player
	var offset := SHOULDERS + Vector3.UP * (_player.get_hips_position().y - 0.95)
	if _player.rider.is_seated():
		var seat := _player.rider.get_occupied_seat()
		followed = _player.get_mount()
		offset = seat.global_position - followed.global_position
		offset.y += 0.55 if seat.alignment == MountSeat3D.ALIGN_HIPS else SHOULDERS.y
	var origin := followed.get_global_transform_interpolated().origin
	if followed != _followed and _followed:
		_pivot_offset = (_pivot - origin).limit_length(4.0)
	_followed = followed
	_pivot_offset = _pivot_offset.lerp(offset, ease_in * 0.7)
	_pivot = origin + _pivot_offset
