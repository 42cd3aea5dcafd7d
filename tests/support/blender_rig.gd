extends RefCounted
## Builds a model as Blender's glTF export and Godot's import leave it: each bone's Y points along
## it, and each clip has position, rotation and scale tracks for every bone.

const Rigs := preload("res://support/rigs.gd")
const KEYS_PER_SECOND := 30

var model := Node3D.new()
var skeleton := Skeleton3D.new()

var _sides: Array
var _library := AnimationLibrary.new()
var _rests: Array[Transform3D] = []


## `sides` are the left and the right, which replace `%s` in a bone's name.
func _init(armature_name: String, sides: Array) -> void:
	_sides = sides
	var armature := Node3D.new()
	armature.name = armature_name
	skeleton.name = "Skeleton3D"
	armature.add_child(skeleton)
	model.name = "Model"
	model.add_child(armature)
	var player := AnimationPlayer.new()
	player.name = "AnimationPlayer"
	player.add_animation_library("", _library)
	model.add_child(player)


## Adds bones that each reach from one of `joints` to the next, so there is one joint more than
## there are names. Names with `%s` are given for the left, and mirrored.
func add_chain(parent: String, names: Array, joints: Array, roll_degrees := 0.0) -> void:
	for side in 2 if "%s" in names[0] else 1:
		var mirror := Vector3(1 - 2 * side, 1, 1)
		var above := skeleton.find_bone(_on_side(parent, side))
		for at in names.size():
			var axes := _along(joints[at].direction_to(joints[at + 1]) * mirror)
			axes *= Basis(Vector3.UP, deg_to_rad(roll_degrees) * mirror.x)
			var rest := Transform3D(axes, joints[at] * mirror)
			var bone := skeleton.add_bone(_on_side(names[at], side))
			skeleton.set_bone_parent(bone, above)
			skeleton.set_bone_rest(bone, _rests[above].inverse() * rest if above >= 0 else rest)
			skeleton.reset_bone_pose(bone)
			_rests.append(rest)
			above = bone


## A skinned mesh over the bones whose names match one of the patterns.
func add_mesh(mesh_name: String, patterns := ["*"]) -> void:
	var is_covered := func(bone: int) -> bool:
		return patterns.any(
			func(pattern: String): return skeleton.get_bone_name(bone).match(pattern)
		)
	Rigs.add_boxes(skeleton, range(1, skeleton.get_bone_count()).filter(is_covered), mesh_name)


## A mesh with no skin, which follows a bone.
func add_prop(prop_name: String, bone_name: String) -> void:
	var attachment := BoneAttachment3D.new()
	attachment.name = prop_name
	attachment.bone_name = bone_name
	var prop := MeshInstance3D.new()
	prop.mesh = BoxMesh.new()
	prop.mesh.size = Vector3.ONE * 0.2
	attachment.add_child(prop)
	skeleton.add_child(attachment)


## A clip that eases through `poses`. A pose maps a bone's name to its turn from rest, as Euler
## degrees about the model's axes, and "shift" to how far the root's first child has moved.
func add_clip(clip_name: String, length: float, poses: Array) -> void:
	var clip := Animation.new()
	clip.length = length
	for bone in skeleton.get_bone_count():
		var rest := skeleton.get_bone_rest(bone)
		var axes := _rests[bone].basis.get_rotation_quaternion()
		var shifted := func(shift: Vector3) -> Vector3: return rest.origin + shift * _rests[0].basis
		var turned := func(degrees: Vector3) -> Quaternion:
			var turn := axes.inverse() * Quaternion.from_euler(degrees * PI / 180.0) * axes
			return (rest.basis.get_rotation_quaternion() * turn).normalized()
		var shifts := _samples(poses, "shift" if bone == 1 else "", length)
		var turns := _samples(poses, skeleton.get_bone_name(bone), length)
		_add_track(clip, Animation.TYPE_POSITION_3D, bone, shifts.map(shifted))
		_add_track(clip, Animation.TYPE_ROTATION_3D, bone, turns.map(turned))
		_add_track(clip, Animation.TYPE_SCALE_3D, bone, [Vector3.ONE])
	_library.add_animation(clip_name, clip)


func _on_side(bone_name: String, side: int) -> String:
	return bone_name.replace("%s", _sides[side])


## A bone in the plane of symmetry keeps its X pointing sideways, even when it points down.
static func _along(direction: Vector3) -> Basis:
	if is_zero_approx(direction.x):
		return Basis(Vector3.RIGHT, atan2(direction.z, direction.y))
	return Basis(Quaternion(Vector3.UP, direction))


## One value for each key, or a single one if it never changes.
static func _samples(poses: Array, what: String, length: float) -> Array:
	var values := poses.map(func(pose: Dictionary) -> Vector3: return pose.get(what, Vector3.ZERO))
	if values.count(values[0]) == values.size():
		return [values[0]]
	var last := roundi(length * KEYS_PER_SECOND)
	var sample := func(key: int) -> Vector3:
		var place := float(key) / last * (values.size() - 1)
		var from := mini(int(place), values.size() - 2)
		return values[from].lerp(values[from + 1], smoothstep(0.0, 1.0, place - from))
	return range(last + 1).map(sample)


func _add_track(clip: Animation, type: Animation.TrackType, bone: int, values: Array) -> void:
	var track := clip.add_track(type)
	clip.track_set_path(
		track, "%s:%s" % [model.get_path_to(skeleton), skeleton.get_bone_name(bone)]
	)
	if values.size() == 1:
		clip.track_set_interpolation_type(track, Animation.INTERPOLATION_NEAREST)
	for key in values.size():
		clip.track_insert_key(track, clip.length * key / maxi(values.size() - 1, 1), values[key])
