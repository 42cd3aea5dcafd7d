extends RefCounted
## A list of bones, and the skeleton, skin, scene and baked clips that follow from it.

const FRAMES_PER_SECOND := 30.0

var names := PackedStringArray()
var parents := PackedInt32Array()
## Rest transforms in model space.
var rests: Array[Transform3D] = []


func add(bone: String, parent: String, origin: Vector3, basis := Basis.IDENTITY) -> void:
	parents.append(names.find(parent))
	names.append(bone)
	rests.append(Transform3D(basis, origin))


func origin_of(bone: String) -> Vector3:
	return rests[names.find(bone)].origin


func local_rest(index: int) -> Transform3D:
	return rests[index] if parents[index] < 0 else rests[parents[index]].inverse() * rests[index]


## A model laid out as an imported one is: Skeleton3D, its mesh, and an AnimationPlayer.
func make_model(model_name: String, mesh: Mesh, library: AnimationLibrary) -> Node3D:
	var model := Node3D.new()
	model.name = model_name
	var skeleton := Skeleton3D.new()
	skeleton.name = "Skeleton3D"
	for index in names.size():
		skeleton.add_bone(names[index])
		skeleton.set_bone_parent(index, parents[index])
		skeleton.set_bone_rest(index, local_rest(index))
	skeleton.reset_bone_poses()
	model.add_child(skeleton)
	var body := MeshInstance3D.new()
	body.name = "Body"
	body.mesh = mesh
	body.skeleton = ^".."
	skeleton.add_child(body)
	var player := AnimationPlayer.new()
	player.name = "AnimationPlayer"
	player.add_animation_library(&"", library)
	player.autoplay = &"idle"
	model.add_child(player)
	for node: Node in [skeleton, body, player]:
		node.owner = model
	return model


## Samples [param pose_at], which maps seconds to a local transform per bone name. Only the bones
## in [param moving] get position tracks.
func bake(length: float, loops: bool, moving: PackedStringArray, pose_at: Callable) -> Animation:
	var clip := Animation.new()
	clip.length = length
	clip.loop_mode = Animation.LOOP_LINEAR if loops else Animation.LOOP_NONE
	var steps := ceili(length * FRAMES_PER_SECOND)
	var poses: Array[Dictionary] = []
	for step in steps + 1:
		poses.append(pose_at.call(length * step / steps))
	for bone: String in poses[0]:
		var turns := poses.map(
			func(pose: Dictionary) -> Quaternion: return pose[bone].basis.get_rotation_quaternion()
		)
		_add_track(clip, Animation.TYPE_ROTATION_3D, bone, turns)
		if bone in moving:
			var places := poses.map(func(pose: Dictionary) -> Vector3: return pose[bone].origin)
			_add_track(clip, Animation.TYPE_POSITION_3D, bone, places)
	clip.optimize(0.002, 0.002, 4)
	return clip


static func _add_track(clip: Animation, type: int, bone: String, values: Array) -> void:
	var track := clip.add_track(type)
	clip.track_set_path(track, "Skeleton3D:" + bone)
	var still := values.all(func(value: Variant) -> bool: return value.is_equal_approx(values[0]))
	for step in 1 if still else values.size():
		clip.track_insert_key(track, clip.length * step / (values.size() - 1), values[step])
