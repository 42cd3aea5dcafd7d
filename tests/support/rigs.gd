extends RefCounted
## Builds small skinned humanoids, laid out as an imported model is:
## Model/Armature/Skeleton3D/Body and Model/AnimationPlayer. They are 1.8 m tall and face +Z.
##
## Tests name bones by their role in Godot's humanoid profile ("RightHand"), whatever the scheme.

const SCHEMES: Array[String] = ["godot", "unreal", "mixamo", "rigify", "unknown"]
const SKELETON_PATH := "Armature/Skeleton3D"
## Role: the parent, the place of the left or middle bone, and the Unreal, Mixamo and Rigify names.
const BONES := {
	"Root": ["", Vector3.ZERO, "root", "Root", "root"],
	"Hips": ["Root", Vector3(0, 0.95, 0), "pelvis", "Hips", "spine"],
	"Spine": ["Hips", Vector3(0, 1.05, 0), "spine_01", "Spine", "spine.001"],
	"Chest": ["Spine", Vector3(0, 1.18, 0), "spine_02", "Spine1", "spine.002"],
	"UpperChest": ["Chest", Vector3(0, 1.32, 0), "spine_03", "Spine2", "spine.003"],
	"Neck": ["UpperChest", Vector3(0, 1.5, 0), "neck_01", "Neck", "spine.004"],
	"Head": ["Neck", Vector3(0, 1.6, 0.02), "head", "Head", "spine.006"],
	"Shoulder": ["UpperChest", Vector3(0.04, 1.45, 0), "clavicle", "Shoulder", "shoulder"],
	"UpperArm": ["Shoulder", Vector3(0.18, 1.45, 0), "upperarm", "Arm", "upper_arm"],
	"LowerArm": ["UpperArm", Vector3(0.46, 1.45, -0.01), "lowerarm", "ForeArm", "forearm"],
	"Hand": ["LowerArm", Vector3(0.72, 1.45, 0), "hand", "Hand", "hand"],
	"UpperLeg": ["Hips", Vector3(0.1, 0.9, 0), "thigh", "UpLeg", "thigh"],
	"LowerLeg": ["UpperLeg", Vector3(0.1, 0.5, 0.01), "calf", "Leg", "shin"],
	"Foot": ["LowerLeg", Vector3(0.1, 0.08, 0), "foot", "Foot", "foot"],
	"Toes": ["Foot", Vector3(0.1, 0.02, 0.13), "ball", "ToeBase", "toe"],
}
## Both hands together in front of the chest.
const HOLD := {
	"RightUpperArm": Vector3(0, 70, 25),
	"RightLowerArm": Vector3(0, 60, 0),
	"LeftUpperArm": Vector3(0, -75, -25),
	"LeftLowerArm": Vector3(0, -55, 0),
}


## Options: `scheme` (one of SCHEMES), `z_up` (bool), `scale` (the armature's: 0.01 gives bones in
## centimetres) and `without` (roles with no side, such as ["Neck", "Hand"]).
## The clips are "idle", "run" (the hips yaw 20° each way), "hold" and "hold_low".
static func humanoid(options := {}) -> Node3D:
	var model := Node3D.new()
	model.name = "Model"
	model.set_meta("scheme", options.get("scheme", "godot"))
	var armature := Node3D.new()
	armature.name = "Armature"
	armature.rotation.x = -PI / 2 if options.get("z_up", false) else 0.0
	armature.scale = Vector3.ONE * options.get("scale", 1.0)
	model.add_child(armature)
	var bones := Skeleton3D.new()
	bones.name = "Skeleton3D"
	armature.add_child(bones)
	_add_bones(model, options.get("without", []))
	var root := bone(model, "Root")
	add_boxes(bones, range(bones.get_bone_count()).filter(func(it): return it != root), "Body")
	var mixer := AnimationPlayer.new()
	mixer.name = "AnimationPlayer"
	mixer.add_animation_library("", clip_library(model))
	model.add_child(mixer)
	return model


static func skeleton(model: Node3D) -> Skeleton3D:
	return model.get_node(SKELETON_PATH)


static func player(model: Node3D) -> AnimationPlayer:
	return model.get_node("AnimationPlayer")


## The bone's index, or -1 if the model lacks it.
static func bone(model: Node3D, role: String) -> int:
	return skeleton(model).find_bone(bone_name(model, role))


static func bone_name(model: Node3D, role: String) -> String:
	if role in model.get_meta("names", {}):
		return model.get_meta("names")[role]
	var part := role.trim_prefix("Left").trim_prefix("Right")
	var side := role.trim_suffix(part)
	var row: Array = BONES[part]
	match model.get_meta("scheme"):
		"unreal":
			return row[2] + ("_" + side[0].to_lower() if side else "")
		"mixamo":
			return "mixamorig_" + side + row[3]
		"rigify":
			return "DEF-" + row[4] + ("." + side[0] if side else "")
		"unknown":
			return "Bone%d" % (BONES.keys().find(part) * 10 + side.length())
	return role


## The path by which the model's clips address the bone.
static func track_path(model: Node3D, role: String) -> NodePath:
	return NodePath("%s:%s" % [SKELETON_PATH, bone_name(model, role)])


## A looping clip. `turns` maps a role to its turn from rest, as Euler degrees about the model's
## axes, or to an Array of them spread evenly over the clip.
static func clip(model: Node3D, turns: Dictionary, length := 1.0) -> Animation:
	var animation := Animation.new()
	animation.length = length
	animation.loop_mode = Animation.LOOP_LINEAR
	var bones := skeleton(model)
	var armature: Node3D = bones.get_parent()
	for role: String in turns:
		var index := bone(model, role)
		if index < 0:
			continue
		var track := animation.add_track(Animation.TYPE_ROTATION_3D)
		animation.track_set_path(track, track_path(model, role))
		var keys: Array = turns[role] if turns[role] is Array else [turns[role]]
		var rest := bones.get_bone_rest(index).basis.get_rotation_quaternion()
		var frame := armature.quaternion * global_rest(bones, index).basis.get_rotation_quaternion()
		for key in keys.size():
			var turn := Quaternion.from_euler(keys[key] * PI / 180.0)
			var time := length * key / maxi(keys.size() - 1, 1)
			animation.rotation_track_insert_key(track, time, rest * frame.inverse() * turn * frame)
	return animation


static func clip_library(model: Node3D) -> AnimationLibrary:
	var arms_down := {"LeftUpperArm": Vector3(0, 0, -75), "RightUpperArm": Vector3(0, 0, 75)}
	var swing := func(turn: Vector3) -> Array: return [turn, -turn, turn]
	var run := {
		"Hips": swing.call(Vector3(0, 20, 0)),
		"Chest": swing.call(Vector3(5, -8, 0)),
		"LeftUpperLeg": swing.call(Vector3(35, 0, 0)),
		"RightUpperLeg": swing.call(Vector3(-35, 0, 0)),
	}
	var library := AnimationLibrary.new()
	library.add_animation("idle", clip(model, arms_down))
	library.add_animation("run", clip(model, run.merged(arms_down)))
	library.add_animation("hold", clip(model, HOLD))
	library.add_animation("hold_low", clip(model, HOLD.merged({"UpperChest": Vector3(30, 0, 0)})))
	return library


static func global_rest(bones: Skeleton3D, index: int) -> Transform3D:
	if index < 0:
		return Transform3D.IDENTITY
	return global_rest(bones, bones.get_bone_parent(index)) * bones.get_bone_rest(index)


static func _add_bones(model: Node3D, without: Array) -> void:
	var bones := skeleton(model)
	var skeleton_from_model: Transform3D = bones.get_parent().transform.affine_inverse()
	for part: String in BONES:
		if part in without:
			continue
		var parent: String = BONES[part][0]
		while parent in without:
			parent = BONES[parent][0]
		var place: Vector3 = BONES[part][1]
		for side: String in ["Left", "Right"] if place.x else [""]:
			var above := -1
			if parent:
				above = bone(model, (side if BONES[parent][1].x else "") + parent)
			var index := bones.add_bone(bone_name(model, side + part))
			# No two limb or spine bones share axes, so code that assumes any is caught.
			var axes := Basis.from_euler(
				Vector3(0.3, -0.5, 0.7) * maxi(BONES.keys().find(part) - 1, 0)
			)
			var origin := place * Vector3(-1 if side == "Right" else 1, 1, 1)
			var rest := Transform3D(axes, skeleton_from_model * origin)
			bones.set_bone_parent(index, above)
			bones.set_bone_rest(index, global_rest(bones, above).affine_inverse() * rest)
	bones.reset_bone_poses()


## A skinned mesh with one box for each of the bones in `boxed`, reaching to its first child.
static func add_boxes(bones: Skeleton3D, boxed: Array, mesh_name: String) -> void:
	var metre: float = 1.0 / bones.get_parent().scale.x
	var cube := BoxMesh.new().get_mesh_arrays()
	var surface := SurfaceTool.new()
	surface.begin(Mesh.PRIMITIVE_TRIANGLES)
	var skin := Skin.new()
	for index in bones.get_bone_count():
		var rest := global_rest(bones, index)
		skin.add_named_bind(bones.get_bone_name(index), rest.affine_inverse())
		if index not in boxed:
			continue
		var box := Transform3D(Basis.from_scale(Vector3.ONE * 0.1 * metre), rest.origin)
		for child in range(index + 1, bones.get_bone_count()):
			if bones.get_bone_parent(child) == index:
				var along := global_rest(bones, child).origin - rest.origin
				box = Transform3D(box.basis, rest.origin + along / 2)
				box.basis = Basis.from_scale(along.abs().max(Vector3.ONE * 0.08 * metre))
				break
		for corner: int in cube[Mesh.ARRAY_INDEX]:
			surface.set_bones([index, 0, 0, 0])
			surface.set_weights([1.0, 0.0, 0.0, 0.0])
			surface.set_normal(cube[Mesh.ARRAY_NORMAL][corner])
			surface.add_vertex(box * cube[Mesh.ARRAY_VERTEX][corner])
	surface.index()
	var body := MeshInstance3D.new()
	body.name = mesh_name
	body.mesh = surface.commit()
	body.skin = skin
	body.skeleton = ^".."
	bones.add_child(body)
