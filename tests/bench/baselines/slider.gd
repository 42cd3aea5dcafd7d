extends Node3D
## An eased arc from where the rider stands to the seat, in the seat's frame.

const ARC_HEIGHT := 0.25

var seat: Node3D
var duration := 0.55

var _elapsed := 0.0
var _from_position: Vector3
var _from_rotation: Quaternion


func _ready() -> void:
	var from := seat.global_transform.affine_inverse() * global_transform
	_from_position = from.origin
	_from_rotation = from.basis.get_rotation_quaternion()


func _physics_process(delta: float) -> void:
	_elapsed += delta
	var eased := smoothstep(0.0, duration, _elapsed)
	var place := _from_position * (1.0 - eased)
	place.y += ARC_HEIGHT * 4.0 * eased * (1.0 - eased)
	var turn := _from_rotation.slerp(Quaternion.IDENTITY, eased)
	global_transform = seat.global_transform * Transform3D(Basis(turn), place)
