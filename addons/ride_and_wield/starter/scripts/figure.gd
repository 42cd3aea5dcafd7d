@tool
extends Node3D
## Holds a character's model, plays its walk, and tells where its head and hips are.

const Ragdoll := preload("ragdoll.gd")
const Retarget := preload("retarget.gd")
## The ground speed that each clip was made for, in metres per second.
const CLIP_SPEEDS: Dictionary[StringName, float] = {&"walk": 1.6, &"run": 4.8, &"crouch_walk": 1.3}
const NO_HUMANOID := (
	"model_scene has no humanoid skeleton, so it cannot walk. Choose a rigged humanoid. If it is"
	+ " one, name its bones in the bone_map of the RiderComponent and of the HeldItemComponent."
)

## Where the head bone is at rest and as it was last drawn, in the character's frame.
var standing_head := Vector3(0, 1.57, 0)
var head := standing_head
## Where the hips were last drawn, in the character's frame.
var hips := Vector3(0, 0.96, 0)
var skeleton: Skeleton3D

var _animation: AnimationPlayer
var _from_skeleton := Transform3D.IDENTITY
var _head_bone := -1
var _hips_bone := -1
## The model and the bone map that the Scene dock's warning is about.
var _checked: Array[Resource] = [null, null]


func _ready() -> void:
	set_process(Engine.is_editor_hint())


# The character's own script does not run in the editor, so it cannot tell of an edit.
func _process(_delta: float) -> void:
	var rider := get_node_or_null(^"../RiderComponent") as RiderComponent
	var chosen: Array[Resource] = [
		get_parent().get(&"model_scene"), rider.bone_map if rider else null
	]
	if chosen != _checked:
		_checked = chosen
		update_configuration_warnings()


func _get_configuration_warnings() -> PackedStringArray:
	var scene := _checked[0] as PackedScene
	if scene == null or not scene.can_instantiate():
		return []
	var trial := Node3D.new()
	var rider := RiderComponent.new()
	rider.bone_map = _checked[1]
	trial.add_child(scene.instantiate())
	trial.add_child(rider)
	var bones := rider.get_found_bones()
	trial.free()
	return [] if _can_walk(bones) else ["%s's %s" % [get_parent().name, NO_HUMANOID]]


func replace_model(model: Node3D) -> void:
	model.transform = $Model.transform * model.transform
	$Model.free()
	model.name = "Model"
	if model.find_children("*", "AnimationPlayer", true, false).is_empty():
		model.add_child(AnimationPlayer.new())
	add_child(model)


## Gives the model the clips and the ragdoll that it lacks. [param bones] names its bones by role.
func fit(bones: Dictionary, has_ragdoll: bool) -> void:
	if not _can_walk(bones):
		push_warning("%s: %s" % [owner.get_path(), NO_HUMANOID])
		return
	skeleton = find_children("*", "Skeleton3D", true, false)[0]
	_animation = find_children("*", "AnimationPlayer", true, false)[0]
	Retarget.new($Model, skeleton, bones).add_missing_clips(_animation)
	if has_ragdoll and find_children("*", "PhysicalBone3D", true, false).is_empty():
		Ragdoll.add_to(skeleton, bones)
	_head_bone = skeleton.find_bone(bones[&"Head"])
	_hips_bone = skeleton.find_bone(bones[&"Hips"])
	_from_skeleton = global_transform.affine_inverse() * skeleton.global_transform
	standing_head = _from_skeleton * skeleton.get_bone_global_rest(_head_bone).origin
	skeleton.skeleton_updated.connect(_note_pose)


## [param velocity] is in the character's frame.
func animate(velocity: Vector3, crouches: bool, airborne: bool) -> void:
	if _animation == null:
		return
	var speed := Vector2(velocity.x, velocity.z).length()
	var clip := &"run" if speed > 2.4 else (&"walk" if speed > 0.2 else &"idle")
	if airborne:
		clip = &"jump"
	elif crouches:
		clip = &"crouch_walk" if speed > 0.2 else &"crouch"
	if _animation.current_animation != clip:
		_animation.play(clip, 0.18)
	_animation.speed_scale = 1.0
	if clip in CLIP_SPEEDS:
		var way := -1.0 if velocity.z > speed * 0.3 else 1.0
		_animation.speed_scale = way * speed / CLIP_SPEEDS[clip]


func _can_walk(bones: Dictionary) -> bool:
	return bones.get(&"Hips") and bones.get(&"Head")


## A seated pose or a ragdoll can be read only while the skeleton reports its update.
func _note_pose() -> void:
	head = _from_skeleton * skeleton.get_bone_global_pose(_head_bone).origin
	hips = _from_skeleton * skeleton.get_bone_global_pose(_hips_bone).origin
