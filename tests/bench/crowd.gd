extends "res://bench/meter.gd".Stage
## Characters who each play a walk in their own AnimationTree, with another clip over it or not.

enum Overlay {
	## No tree runs.
	UNANIMATED,
	NONE,
	OWN_TREE,
	ADDON,
	## The game switches its own tree off.
	ADDON_ALONE,
	## A modifier that only turns the first bone of the branch.
	ONE_BONE,
}

const OneBone := preload("res://bench/baselines/one_bone.gd")
const Rigs := preload("res://support/rigs.gd")
const COUNT := 100
const PITCH := 0.3
## Looked at to see that the overlay shows: the walk turns them far less than a quarter turn.
const TELLTALES := {true: "LeftLowerLeg", false: "RightUpperArm"}

var _clip: StringName
var _overlay: Overlay
var _is_seated: bool
var _models: Array[Node3D] = []
var _item := NativeFirstPersonItemConfig.new()
var _seated_set := MountAnimationSet.new()
var _turns: Array[float] = []


func _init(character: PackedScene, clip: StringName, overlay: Overlay) -> void:
	_clip = clip
	_overlay = overlay
	_is_seated = clip == &"sit"
	_item.first_person_mesh = BoxMesh.new()
	_item.world_mesh = _item.first_person_mesh
	_item.fallback_animation_name = clip
	var entry := MountAnimationEntry.new()
	entry.phase_tag = &"Mount.Phase.Seated"
	entry.animation_name = clip
	_seated_set.entries = [entry]
	for index in COUNT:
		_add_character(character.instantiate(), index)


## Everyone starts at another moment, so that no two share a pose.
func start() -> void:
	for index in COUNT:
		(_models[index].get_node("Tree") as AnimationTree).advance(index * 0.01)
		if _overlay in [Overlay.ADDON, Overlay.ADDON_ALONE]:
			_start_addon(_models[index].get_parent())
		if index % 10 == 9:
			await get_tree().process_frame


func is_right() -> bool:
	if _overlay in [Overlay.UNANIMATED, Overlay.NONE, Overlay.ONE_BONE]:
		return true
	for model in _models:
		var skeleton := Rigs.skeleton(model)
		skeleton.skeleton_updated.connect(_read_turn.bind(skeleton), CONNECT_ONE_SHOT)
	await get_tree().process_frame
	return _turns.size() == COUNT and _turns.min() > PI / 4


func _read_turn(skeleton: Skeleton3D) -> void:
	var bone := skeleton.find_bone(TELLTALES[_is_seated])
	var rest := skeleton.get_bone_rest(bone).basis.get_rotation_quaternion()
	_turns.append(rest.angle_to(skeleton.get_bone_pose_rotation(bone)))


func _add_character(model: Node3D, index: int) -> void:
	var actor := Node3D.new()
	actor.position.x = index * 2.0
	model.rotation.y = PI
	actor.add_child(model)
	add_child(actor)
	_models.append(model)
	var graph := AnimationNodeBlendTree.new()
	graph.add_node(&"walk", _playing(&"walk"))
	var tree := AnimationTree.new()
	tree.name = "Tree"
	tree.add_animation_library(&"", Rigs.player(model).get_animation_library(&""))
	Rigs.player(model).free()
	tree.tree_root = graph
	tree.active = _overlay != Overlay.UNANIMATED
	model.add_child(tree)
	if _overlay == Overlay.ONE_BONE:
		var modifier := OneBone.new()
		modifier.bone = Rigs.skeleton(model).find_bone("Hips" if _is_seated else "Spine")
		Rigs.skeleton(model).add_child(modifier)
	if _overlay != Overlay.OWN_TREE:
		graph.connect_node(&"output", 0, &"walk")
		return
	var blend := AnimationNodeBlend2.new()
	graph.add_node(&"over", _playing(_clip))
	graph.add_node(&"blend", blend)
	graph.connect_node(&"blend", 0, &"walk")
	graph.connect_node(&"blend", 1, &"over")
	graph.connect_node(&"output", 0, &"blend")
	tree.set(&"parameters/blend/blend_amount", 1.0)
	if not _is_seated:
		_filter_upper_body(blend, Rigs.skeleton(model))
		_add_hand_ik(Rigs.skeleton(model))


func _playing(clip: StringName) -> AnimationNodeAnimation:
	var node := AnimationNodeAnimation.new()
	node.animation = clip
	return node


func _filter_upper_body(blend: AnimationNodeBlend2, skeleton: Skeleton3D) -> void:
	blend.filter_enabled = true
	var branch := [skeleton.find_bone("Spine")]
	for bone: int in branch:
		blend.set_filter_path(Rigs.SKELETON_PATH + ":" + skeleton.get_bone_name(bone), true)
		branch.append_array(skeleton.get_bone_children(bone))


## The addon also pitches the spine and places the item. This baseline is let off both.
func _add_hand_ik(skeleton: Skeleton3D) -> void:
	var grip := Node3D.new()
	grip.name = "Grip"
	grip.position = Vector3(0, 1.3, 0.4)
	skeleton.add_child(grip)
	var pole := Node3D.new()
	pole.name = "Pole"
	pole.position = Vector3(0.6, 0.9, -0.3)
	skeleton.add_child(pole)
	var ik := TwoBoneIK3D.new()
	skeleton.add_child(ik)
	ik.setting_count = 1
	ik.set_root_bone_name(0, "LeftUpperArm")
	ik.set_middle_bone_name(0, "LeftLowerArm")
	ik.set_end_bone_name(0, "LeftHand")
	ik.set_target_node(0, ^"../Grip")
	ik.set_pole_node(0, ^"../Pole")


func _start_addon(actor: Node3D) -> void:
	if not _is_seated:
		var held := HeldItemComponent.new()
		actor.add_child(held)
		held.equip(_item)
		held.aim_pitch = PITCH
		return
	var chair := Node3D.new()
	chair.position = actor.position
	var rider := RiderComponent.new()
	rider.animation_set = _seated_set
	rider.starting_seat = MountSeat3D.new()
	if _overlay == Overlay.ADDON_ALONE:
		var tree: AnimationTree = actor.get_child(0).get_node("Tree")
		rider.phase_changed.connect(
			func(phase: int, _previous: int) -> void:
				tree.active = phase != RiderComponent.PHASE_SEATED
		)
	chair.add_child(MountableComponent.new())
	chair.add_child(rider.starting_seat)
	add_child(chair)
	actor.add_child(rider)
