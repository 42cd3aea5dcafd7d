extends SkeletonModifier3D
## The floor under any pose that is laid over another: the engine saves every bone, works out the
## branch again and restores every bone, however little the modifier does.

const TURN := Quaternion(0.6, 0, 0, 0.8)

var bone := 0

@onready var _skeleton := get_skeleton()


func _process_modification_with_delta(_delta: float) -> void:
	_skeleton.set_bone_pose_rotation(bone, TURN)
