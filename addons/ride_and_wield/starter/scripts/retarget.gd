extends RefCounted
## Copies the example character's clips onto any humanoid, so that a new model can walk at once.
##
## Each bone is turned from its rest as far as the example's is. A game with clips of its own for
## its model does not need this script.

const EXAMPLE := preload("../art/humanoid/humanoid.tscn")
const CLIPS := preload("../art/humanoid/clips.tres")
const STEP := 1.0 / 30.0
## Bones that are first pointed the way that the example's rest, in case the model is in an A-pose.
const NEXT_IN_LIMB: Dictionary[String, String] = {
	"UpperArm": "LowerArm", "LowerArm": "Hand", "UpperLeg": "LowerLeg", "LowerLeg": "Foot"
}

var _skeleton: Skeleton3D
var _example: Skeleton3D
var _model_from_skeleton: Transform3D
## The role of each of the model's bones that has one.
var _roles: Dictionary[int, String] = {}


func _init(model: Node3D, skeleton: Skeleton3D, bones: Dictionary) -> void:
	_skeleton = skeleton
	_model_from_skeleton = model.global_transform.affine_inverse() * skeleton.global_transform
	for role: String in bones:
		if bones[role] and role != "Root":
			_roles[skeleton.find_bone(bones[role])] = role


func add_missing_clips(player: AnimationPlayer) -> void:
	if not player.has_animation_library(&""):
		player.add_animation_library(&"", AnimationLibrary.new())
	var path := player.get_node(player.root_node).get_path_to(_skeleton)
	for clip in CLIPS.get_animation_list():
		if not player.has_animation(clip):
			player.get_animation_library(&"").add_animation(clip, _copy(clip, path))


func _copy(clip: StringName, path: NodePath) -> Animation:
	var example := EXAMPLE.instantiate()
	_example = example.get_node(^"%GeneralSkeleton")
	var original := CLIPS.get_animation(clip)
	var copy := Animation.new()
	copy.length = original.length
	copy.loop_mode = original.loop_mode
	var hips: int = _roles.find_key("Hips")
	for bone: int in _roles.keys() + [hips]:
		var type := Animation.TYPE_ROTATION_3D
		if copy.get_track_count() == _roles.size():
			type = Animation.TYPE_POSITION_3D
		copy.track_set_path(copy.add_track(type), "%s:%s" % [path, _skeleton.get_bone_name(bone)])
	for step in ceili(copy.length / STEP) + 1:
		var time := minf(step * STEP, copy.length)
		_pose_example(original, time)
		for track in _roles.size():
			var bone: int = _roles.keys()[track]
			var turn := _turn_of(_skeleton.get_bone_parent(bone)).inverse() * _turn_of(bone)
			copy.rotation_track_insert_key(track, time, turn.normalized())
		copy.position_track_insert_key(_roles.size(), time, _place_of(hips))
	example.free()
	return copy


func _pose_example(clip: Animation, time: float) -> void:
	for track in clip.get_track_count():
		var bone := _example.find_bone(clip.track_get_path(track).get_subname(0))
		if clip.track_get_type(track) == Animation.TYPE_ROTATION_3D:
			_example.set_bone_pose_rotation(bone, clip.rotation_track_interpolate(track, time))
		else:
			var place := clip.position_track_interpolate(track, time) * _example.motion_scale
			_example.set_bone_pose_position(bone, place)


## The posed bone's rotation, in the model's frame.
func _turn_of(bone: int) -> Quaternion:
	if bone < 0:
		return _model_from_skeleton.basis.get_rotation_quaternion()
	if bone not in _roles:
		var own := _skeleton.get_bone_rest(bone).basis.get_rotation_quaternion()
		return _turn_of(_skeleton.get_bone_parent(bone)) * own
	var twin := _example.find_bone(_roles[bone])
	var turn := _example_pose(twin).basis * _example.get_bone_global_rest(twin).basis.inverse()
	return (turn * _alignment(bone) * _rest(bone).basis).get_rotation_quaternion()


## Hands and feet turn with the limb that they are on.
func _alignment(bone: int) -> Basis:
	if bone < 0:
		return Basis.IDENTITY
	var role: String = _roles.get(bone, "")
	var next: Variant = _roles.find_key(role.left(-8) + NEXT_IN_LIMB.get(role.right(8), "?"))
	if next == null:
		return _alignment(_skeleton.get_bone_parent(bone))
	var wanted := _example.get_bone_global_rest(_example.find_bone(role)).basis.y
	return Basis(Quaternion(_rest(bone).origin.direction_to(_rest(next).origin), wanted))


## The hips' position key. They move as the example's do, in proportion to their height.
func _place_of(hips: int) -> Vector3:
	var twin := _example.find_bone("Hips")
	var rest := _example.get_bone_global_rest(twin).origin
	var shift := (_example_pose(twin).origin - rest) * _rest(hips).origin.y / rest.y
	var parent := _rest(hips) * _skeleton.get_bone_rest(hips).affine_inverse()
	return parent.affine_inverse() * (_rest(hips).origin + shift) / _skeleton.motion_scale


func _rest(bone: int) -> Transform3D:
	return _model_from_skeleton * _skeleton.get_bone_global_rest(bone)


func _example_pose(bone: int) -> Transform3D:
	var parent := _example.get_bone_parent(bone)
	var own := _example.get_bone_pose(bone)
	return own if parent < 0 else _example_pose(parent) * own
