extends RefCounted
## Rebuilds the humanoids of `rigs.gd` in the shapes that riggers and Godot's importer give models.

const Rigs := preload("res://support/rigs.gd")

const SIDES: Array[String] = ["Left", "Right"]
const SHAPES: Array[String] = [
	"loose_feet",
	"loose_hands",
	"biped",
	"high_hips",
	"hips_under_torso",
	"torso_alone",
	"helpers",
	"swapped",
	"swapped_with_no_toes",
	"no_hands_or_neck",
]
const SKINNED_PATH := Rigs.SKELETON_PATH + "/Retarget/Skinned"


## A model in one of SHAPES. `Rigs.bone` finds its bones by their true roles.
static func shaped(shape: String, scheme := "unreal") -> Node3D:
	var without: Array = (
		{
			hips_under_torso = ["Chest", "UpperChest"],
			torso_alone = ["Spine", "Chest", "UpperChest"],
			swapped_with_no_toes = ["Toes"],
			no_hands_or_neck = ["Hand", "Neck"],
		}
		. get(shape, [])
	)
	var model := Rigs.humanoid({scheme = scheme, without = without})
	match shape:
		"high_hips":
			_move(model, "Hips", Vector3(0, 1.04, 0))
		"biped":
			_move(model, "Hips", Vector3(0, 0.9, 0))
		"hips_under_torso":
			_hang(model, Rigs.bone(model, "Spine"), Rigs.bone(model, "Root"))
			_hang(model, Rigs.bone(model, "Hips"), Rigs.bone(model, "Spine"))
		"swapped", "swapped_with_no_toes":
			_swap_names(model)
	for side in SIDES:
		_shape_side(model, shape, side)
	return _finish(model)


## As "Use Retarget Modifier" imports a model: the clips move a skeleton that has no mesh, and that
## drives the skinned one. `extra` is how many bones the skinned one has beyond hand slots, or with
## -1 the posed one has more. With a `stretch` other than 1, the skinned one keeps its own size.
static func retargeted(extra := 4, stretch := 1.0) -> Node3D:
	var model := Rigs.humanoid()
	var posed := Rigs.skeleton(model)
	var skinned: Skeleton3D = posed.duplicate()
	skinned.name = "Skinned"
	posed.get_node("Body").free()
	for bone in skinned.get_bone_count():
		var rest := skinned.get_bone_rest(bone)
		skinned.set_bone_rest(bone, Transform3D(rest.basis, rest.origin * stretch))
	skinned.motion_scale = stretch
	for side in SIDES:
		var slot := skinned.add_bone("handslot." + side[0].to_lower())
		skinned.set_bone_parent(slot, skinned.find_bone(side + "Hand"))
		skinned.set_bone_rest(slot, Transform3D(Basis(), Vector3(0, 0.08, 0)))
	var larger := skinned if extra >= 0 else posed
	for count in extra if extra >= 0 else 6:
		larger.set_bone_parent(larger.add_bone("Hair%d" % count), larger.find_bone("Head"))
	skinned.reset_bone_poses()
	var modifier := RetargetModifier3D.new()
	modifier.name = "Retarget"
	modifier.profile = SkeletonProfileHumanoid.new()
	modifier.use_global_pose = stretch == 1.0
	posed.add_child(modifier)
	modifier.add_child(skinned)
	return model


## A model whose names all mislead, since its arms and legs have each other's.
static func misnamed() -> Node3D:
	var model := Rigs.humanoid({scheme = "unreal"})
	var names := {}
	for side in SIDES:
		for pair: Array in [["UpperArm", "UpperLeg"], ["LowerArm", "LowerLeg"], ["Hand", "Foot"]]:
			names[side + pair[0]] = Rigs.bone_name(model, side + pair[1])
			names[side + pair[1]] = Rigs.bone_name(model, side + pair[0])
	_rename(model, names)
	return _finish(model)


## The map that tells each role of a generated model truly.
static func bone_map(model: Node3D) -> BoneMap:
	var map := BoneMap.new()
	map.profile = SkeletonProfileHumanoid.new()
	for part: String in Rigs.BONES:
		for side: String in SIDES if Rigs.BONES[part][1].x else [""]:
			map.set_skeleton_bone_name(side + part, Rigs.bone_name(model, side + part))
	return map


static func _shape_side(model: Node3D, shape: String, side: String) -> void:
	var bone := func(role: String) -> int: return Rigs.bone(model, role)
	match shape:
		"loose_feet":
			_hang(model, bone.call(side + "Foot"), bone.call("Root"))
		"loose_hands":
			_hang(model, bone.call(side + "Hand"), bone.call("Root"))
		"biped":
			_hang(model, bone.call(side + "UpperLeg"), bone.call("Spine"))
			_hang(model, bone.call(side + "Shoulder"), bone.call("Neck"))
		"helpers":
			for part: String in ["LowerArm", "Hand", "LowerLeg", "Foot"]:
				_add_helper_above(model, bone.call(side + part))


static func _add_helper_above(model: Node3D, bone: int) -> void:
	var bones := Rigs.skeleton(model)
	var helper := bones.add_bone("Aid%d" % bone)
	bones.set_bone_parent(helper, bones.get_bone_parent(bone))
	bones.set_bone_rest(helper, Transform3D(Basis(), bones.get_bone_rest(bone).origin / 2))
	_hang(model, bone, helper)


## Gives the bone another parent, and keeps its place.
static func _hang(model: Node3D, bone: int, parent: int) -> void:
	var bones := Rigs.skeleton(model)
	var rest := Rigs.global_rest(bones, bone)
	bones.set_bone_parent(bone, parent)
	bones.set_bone_rest(bone, Rigs.global_rest(bones, parent).affine_inverse() * rest)


## Moves the bone, and none of its children.
static func _move(model: Node3D, role: String, to: Vector3) -> void:
	var bones := Rigs.skeleton(model)
	var bone := Rigs.bone(model, role)
	var before := Rigs.global_rest(bones, bone)
	var after := Transform3D(before.basis, to)
	var parent := Rigs.global_rest(bones, bones.get_bone_parent(bone))
	bones.set_bone_rest(bone, parent.affine_inverse() * after)
	for child in bones.get_bone_children(bone):
		bones.set_bone_rest(child, after.affine_inverse() * before * bones.get_bone_rest(child))


static func _swap_names(model: Node3D) -> void:
	var names := {}
	for part: String in Rigs.BONES:
		if Rigs.BONES[part][1].x and Rigs.bone(model, "Left" + part) >= 0:
			names["Left" + part] = Rigs.bone_name(model, "Right" + part)
			names["Right" + part] = Rigs.bone_name(model, "Left" + part)
	_rename(model, names)


static func _rename(model: Node3D, names_by_role: Dictionary) -> void:
	var bones := Rigs.skeleton(model)
	var indices := {}
	for role: String in names_by_role:
		indices[role] = Rigs.bone(model, role)
		bones.set_bone_name(indices[role], "Renaming" + role)
	for role: String in names_by_role:
		bones.set_bone_name(indices[role], names_by_role[role])
	model.set_meta("names", names_by_role)


## Makes the mesh and the clips again for the changed bones.
static func _finish(model: Node3D) -> Node3D:
	Rigs.skeleton(model).reset_bone_poses()
	Rigs.skeleton(model).get_node("Body").free()
	Rigs.add_boxes(Rigs.skeleton(model), range(1, Rigs.skeleton(model).get_bone_count()), "Body")
	Rigs.player(model).remove_animation_library("")
	Rigs.player(model).add_animation_library("", Rigs.clip_library(model))
	return model
