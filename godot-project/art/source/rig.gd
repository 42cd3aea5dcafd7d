extends RefCounted
## A list of bones, and the skeleton, skin, scene and baked clips that follow from it.

const FRAMES_PER_SECOND := 30.0

var names := PackedStringArray()
var parents := PackedInt32Array()
## Rest transforms in model space.
var rests: Array[Transform3D] = []
## The skeleton's path in tracks. A leading % makes it a unique name.
var skeleton_path := "Skeleton3D"
## Position keys are divided by this, and the skeleton multiplies them again.
var motion_scale := 1.0


func add(bone: String, parent: String, origin: Vector3, basis := Basis.IDENTITY) -> void:
	parents.append(names.find(parent))
	names.append(bone)
	rests.append(Transform3D(basis, origin))


func origin_of(bone: String) -> Vector3:
	return rests[names.find(bone)].origin


func local_rest(index: int) -> Transform3D:
	return rests[index] if parents[index] < 0 else rests[parents[index]].inverse() * rests[index]


## A bone's local transform as the skeleton and the clips store it.
func stored(_index: int, local: Transform3D) -> Transform3D:
	return local


## A model laid out as an imported one is: Skeleton3D, its mesh, and an AnimationPlayer.
func make_model(model_name: String, mesh: Mesh, library: AnimationLibrary) -> Node3D:
	var model := Node3D.new()
	model.name = model_name
	var skeleton := Skeleton3D.new()
	skeleton.name = skeleton_path.trim_prefix("%")
	skeleton.motion_scale = motion_scale
	for index in names.size():
		skeleton.add_bone(names[index])
		skeleton.set_bone_parent(index, parents[index])
		skeleton.set_bone_rest(index, stored(index, local_rest(index)))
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
	skeleton.unique_name_in_owner = skeleton_path.begins_with("%")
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
		var turns := []
		var places := []
		for pose in poses:
			var local := stored(names.find(bone), pose[bone])
			turns.append(local.basis.get_rotation_quaternion())
			places.append(local.origin / motion_scale)
		_add_track(clip, Animation.TYPE_ROTATION_3D, bone, turns)
		if bone in moving:
			_add_track(clip, Animation.TYPE_POSITION_3D, bone, places)
	clip.optimize(0.002, 0.002, 4)
	return clip


func _add_track(clip: Animation, type: int, bone: String, values: Array) -> void:
	var track := clip.add_track(type)
	clip.track_set_path(track, skeleton_path + ":" + bone)
	var still := values.all(func(value: Variant) -> bool: return value.is_equal_approx(values[0]))
	for step in 1 if still else values.size():
		clip.track_insert_key(track, clip.length * step / (values.size() - 1), values[step])
