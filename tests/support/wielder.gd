extends Node3D
## An actor that faces -Z, with a model and a HeldItemComponent, and builders for its items.

const Clips := preload("res://support/clips.gd")
const Rigs := preload("res://support/rigs.gd")
const FinalPose := preload("res://support/final_pose.gd")

var model: Node3D
var skeleton: Skeleton3D
var player: AnimationPlayer
var held := HeldItemComponent.new()
var pose: FinalPose
var camera: Camera3D
var view: FirstPersonCameraComponent


## `body` is a model that faces +Z, or the options for a procedural one.
func _init(parent: Node, body: Variant = {}) -> void:
	model = body if body is Node3D else Rigs.humanoid(body)
	model.rotation.y = PI
	skeleton = model.find_children("*", "Skeleton3D", true, false)[0]
	player = model.find_children("*", "AnimationPlayer", true, false)[0]
	add_child(model)
	add_child(held)
	parent.add_child(self)
	pose = FinalPose.new(skeleton)


## A valid item, held in the clip of that name.
static func item(properties := {}) -> NativeFirstPersonItemConfig:
	var config := NativeFirstPersonItemConfig.new()
	for slot in ["first_person_mesh", "world_mesh"]:
		config.set(slot, with(BoxMesh.new(), {size = Vector3.ONE * 0.12}))
	config.fallback_animation_name = "hold"
	return with(config, properties)


static func entry(tag: String, clip: String, priority := 0) -> HeldPoseEntry:
	return with(HeldPoseEntry.new(), {tag = tag, animation_name = clip, priority = priority})


static func solve(properties: Dictionary) -> UpperBodySolveSettings:
	return with(UpperBodySolveSettings.new(), properties)


static func weight(bone_name: String, share: float) -> PitchBoneWeight:
	return with(PitchBoneWeight.new(), {bone = bone_name, weight = share})


static func pair(hand: String, target: String) -> HandIKBonePair:
	return with(HandIKBonePair.new(), {hand_bone = hand, target_bone = target})


static func with(object: Object, properties: Dictionary) -> Variant:
	return Clips.with(object, properties)


## Packs `root` and frees it. With `source`, the root gets that script.
static func scene(root: Node, source := "") -> PackedScene:
	if source:
		var script := GDScript.new()
		script.source_code = "extends %s\n%s" % [root.get_class(), source]
		script.reload()
		root.set_script(script)
	return Clips.packed(root)


## Gives the actor a current camera at its eyes, and a FirstPersonCameraComponent.
func add_view(properties := {}) -> void:
	camera = Camera3D.new()
	camera.position = Vector3(0, 1.62, -0.08)
	add_child(camera)
	camera.make_current()
	view = with(FirstPersonCameraComponent.new(), properties)
	add_child(view)


## The final pose of a procedural model's bone, in the actor's space and with no scale.
func at(role: String) -> Transform3D:
	return bone_at(Rigs.bone(model, role))


func bone_at(bone: int) -> Transform3D:
	return (global_transform.affine_inverse() * pose.in_world(bone)).orthonormalized()


## How far a procedural model's bone is turned from rest, in degrees.
func turn(role: String) -> float:
	return pose.turn(Rigs.bone(model, role))


static func degrees_between(from: Basis, to: Basis) -> float:
	return FinalPose.degrees_between(from.get_rotation_quaternion(), to.get_rotation_quaternion())
