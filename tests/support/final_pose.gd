extends RefCounted
## Keeps a skeleton's pose as it was last drawn. Outside `skeleton_updated`, a skeleton only gives
## the pose from before its modifiers.

signal updated

var skeleton: Skeleton3D
## In skeleton space, by bone index.
var bones: Array[Transform3D] = []
var locals: Array[Transform3D] = []


func _init(watched: Skeleton3D) -> void:
	skeleton = watched
	skeleton.skeleton_updated.connect(_read)
	_read()


func in_world(bone: int) -> Transform3D:
	return skeleton.global_transform * bones[bone]


## How far the bone is turned from its rest pose relative to its parent, in degrees.
func turn(bone: int) -> float:
	var rest := skeleton.get_bone_rest(bone).basis.get_rotation_quaternion()
	return degrees_between(rest, locals[bone].basis.get_rotation_quaternion())


## Unlike `Quaternion.angle_to`, it is exact for small angles.
static func degrees_between(from: Quaternion, to: Quaternion) -> float:
	var step := from.inverse() * to
	return rad_to_deg(2.0 * atan2(Vector3(step.x, step.y, step.z).length(), absf(step.w)))


func _read() -> void:
	bones.clear()
	locals.clear()
	for bone in skeleton.get_bone_count():
		bones.append(skeleton.get_bone_global_pose(bone))
		locals.append(skeleton.get_bone_pose(bone))
	updated.emit()
