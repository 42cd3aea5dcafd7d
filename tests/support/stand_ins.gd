extends RefCounted
## Generated models with the bone names, hierarchies, bone axes and kinds of clip of the optional
## ones in `cast.gd`. Their measurements and motions are made up. They are in metres and face +Z.

const BlenderRig := preload("res://support/blender_rig.gd")
const Cast := preload("res://support/cast.gd")
const Clips := preload("res://support/clips.gd")

## A root that lies along the ground, as Blender's does, so that its Z is up.
const LYING_ROOT := [Vector3.ZERO, Vector3(0, 0, -0.3)]
## The joints of a grown human's chains. The arms lie behind the spine, and the hips tilt forwards.
const SPINE := [
	Vector3(0, 0.94, -0.04),
	Vector3(0, 1.06, -0.01),
	Vector3(0, 1.19, 0.0),
	Vector3(0, 1.33, -0.005),
	Vector3(0, 1.5, -0.03),
	Vector3(0, 1.6, 0.01),
	Vector3(0, 1.72, 0.015),
]
const ARM := [
	Vector3(0.03, 1.44, 0.05),
	Vector3(0.18, 1.45, -0.055),
	Vector3(0.465, 1.45, -0.06),
	Vector3(0.75, 1.45, -0.055),
	Vector3(0.85, 1.45, -0.055),
]
const LEG := [
	Vector3(0.1, 0.95, 0.0),
	Vector3(0.1, 0.54, 0.005),
	Vector3(0.1, 0.11, -0.03),
	Vector3(0.1, 0.025, 0.12),
	Vector3(0.1, 0.025, 0.19),
]
## How far the hips move as a human sits down on the spot. They end 0.33 m behind its origin.
const SITTING_SHIFT := Vector3(0, -0.42, -0.29)


## The stand-in for the optional model at that path.
static func for_file(path: String) -> Node3D:
	var builders := {
		Cast.HUMANOIDS.quaternius.file: rigify_mannequin,
		Cast.HUMANOIDS.kaykit.file: stocky_knight,
		Cast.HUMANOIDS.m2m.file: unreal_human,
		Cast.HORSE: horse,
		Cast.PUPPET: puppet,
	}
	return builders[path].call()


## 53 bones with Rigify's names.
static func rigify_mannequin() -> Node3D:
	var rig := BlenderRig.new("Rig", ["L", "R"])
	var deforming := func(names: Array) -> Array: return names.map(func(it): return "DEF-" + it)
	var spine := ["hips", "spine.001", "spine.002", "spine.003", "neck", "head"]
	var arm := ["shoulder.%s", "upper_arm.%s", "forearm.%s", "hand.%s"]
	rig.add_chain("", ["root"], LYING_ROOT)
	rig.add_chain("root", deforming.call(spine), SPINE)
	rig.add_chain("DEF-spine.003", deforming.call(arm), ARM)
	var fingers := ["thumb", "f_index", "f_middle", "f_ring", "f_pinky"]
	_add_fingers(rig, "DEF-hand.%s", deforming.call(fingers), [".01.%s", ".02.%s", ".03.%s"])
	rig.add_chain("DEF-hips", deforming.call(["thigh.%s", "shin.%s", "foot.%s", "toe.%s"]), LEG)
	rig.add_mesh("Mannequin")
	var poses := _poses("quaternius", "DEF-spine.002", SITTING_SHIFT)
	_add_sitting_clips(rig, Cast.HUMANOIDS.quaternius, poses)
	_add_aiming_clips(rig, poses)
	return rig.model


## 66 bones with the Unreal mannequin's names, and a leaf bone at the end of each chain.
static func unreal_human() -> Node3D:
	var rig := BlenderRig.new("Armature", ["l", "r"])
	var spine := ["pelvis", "spine_01", "spine_02", "spine_03", "neck_01", "head", "head_leaf"]
	var leg := ["thigh_%s", "calf_%s", "foot_%s", "ball_%s", "ball_leaf_%s"]
	rig.add_chain("", ["root"], LYING_ROOT)
	rig.add_chain("root", spine, SPINE + [SPINE[-1] + Vector3.UP])
	rig.add_chain("spine_03", ["clavicle_%s", "upperarm_%s", "lowerarm_%s", "hand_%s"], ARM)
	var fingers := ["thumb", "index", "middle", "ring", "pinky"]
	_add_fingers(rig, "hand_%s", fingers, ["_01_%s", "_02_%s", "_03_%s", "_04_leaf_%s"])
	rig.add_chain("pelvis", leg, LEG + [LEG[-1] + Vector3.BACK])
	rig.add_mesh("Mannequin")
	_add_aiming_clips(rig, _poses("m2m", "spine_02", SITTING_SHIFT))
	return rig.model


## 41 bones: short legs, no neck or shoulders, a wrist and a slot for each hand, and control bones
## whose names look like those of limbs. It is made of many meshes.
static func stocky_knight() -> Node3D:
	var rig := BlenderRig.new("Rig", ["l", "r"])
	var spine := [0.42, 0.62, 0.96, 1.26, 1.8].map(func(y: float): return Vector3(0, y, 0))
	var arm := [0.22, 0.47, 0.72, 0.8, 0.9].map(func(x: float): return Vector3(x, 1.1, 0))
	arm[1].z = -0.015
	var ankle := Vector3(0.18, 0.14, -0.015)
	var toes := Vector3(0.18, 0.02, 0.11)
	var leg := [Vector3(0.18, 0.53, 0), Vector3(0.18, 0.3, 0.015), ankle, toes, toes + Vector3.BACK]
	var slot := Vector3(0.9, 1.05, 0)
	rig.add_chain("", ["root"], [Vector3.ZERO, Vector3.UP])
	rig.add_chain("root", ["hips", "spine", "chest", "head"], spine)
	rig.add_chain("chest", ["upperarm.%s", "lowerarm.%s", "wrist.%s", "hand.%s"], arm, -90.0)
	rig.add_chain("hand.%s", ["handslot.%s"], [slot, slot + Vector3.BACK], 180.0)
	rig.add_chain("hips", ["upperleg.%s", "lowerleg.%s", "foot.%s", "toes.%s"], leg)
	var rolls := ["control-toe-roll.%s", "control-heel-roll.%s", "control-foot-roll.%s"]
	var heel := toes + Vector3(0, 0, -0.2)
	rig.add_chain("root", rolls, [toes + Vector3(0, 0, 0.12), heel, toes, ankle])
	for control: Array in [
		["control-foot-roll.%s", "heelIK.%s", ankle],
		["control-foot-roll.%s", "IK-foot.%s", ankle],
		["control-heel-roll.%s", "IK-toe.%s", heel],
		["root", "kneeIK.%s", leg[1] + Vector3(0, 0, 0.5)],
		["root", "elbowIK.%s", arm[1] + Vector3(0, 0, -0.5)],
		["root", "handIK.%s", arm[2]],
	]:
		rig.add_chain(control[0], [control[1]], [control[2], control[2] + Vector3.BACK])
	rig.add_mesh("Body", ["hips", "spine", "chest"])
	rig.add_mesh("Head", ["head"])
	for side: String in ["l", "r"]:
		rig.add_mesh("Arm_" + side, ["*arm." + side, "wrist." + side, "hand." + side])
		rig.add_mesh("Leg_" + side, ["*leg." + side, "foot." + side, "toes." + side])
		rig.add_prop("Gear_" + side, "handslot." + side)
	rig.add_prop("Helmet", "head")
	var poses := _poses("kaykit", "chest", Vector3(0, -0.1, -0.2))
	_add_sitting_clips(rig, Cast.HUMANOIDS.kaykit, poses)
	_add_aiming_clips(rig, poses)
	return rig.model


## The spine's bones point forwards, with their Z down. In "Run" the back rises, pitches and flexes.
static func horse() -> Node3D:
	var rig := BlenderRig.new("Armature", ["l", "r"])
	var chain := func(parent: String, names: Array, x: float, joints: Array) -> void:
		rig.add_chain(parent, names, joints.map(func(at: Array): return Vector3(x, at[0], at[1])))
	var back := [[1.32, -0.5], [1.3, -0.25], [1.3, 0.0], [1.33, 0.3], [1.4, 0.55]]
	var neck := [[1.4, 0.55], [1.52, 0.75], [1.66, 0.92], [1.8, 1.1], [1.5, 1.45]]
	var front := ["front_scapula_%s", "front_leg_upper_%s", "front_leg_lower_%s"]
	var hind := ["back_leg_upper_%s", "back_leg_lower_%s", "back_leg_ankle_%s"]
	rig.add_chain("", ["root"], LYING_ROOT)
	chain.call("root", ["hips", "spine_1", "spine_2", "spine_3"], 0.0, back)
	chain.call("spine_3", ["spine_4", "spine_5", "spine_6", "head"], 0.0, neck)
	chain.call("spine_4", front, 0.17, [[1.4, 0.5], [1.0, 0.65], [0.5, 0.6], [0.0, 0.6]])
	chain.call("hips", hind, 0.19, [[1.2, -0.55], [0.9, -0.45], [0.5, -0.75], [0.0, -0.75]])
	chain.call("hips", ["tail_1", "tail_2"], 0.0, [[1.4, -0.65], [1.4, -1.1], [1.35, -1.6]])
	rig.add_mesh("Horse")
	var stride := func(sense: float) -> Dictionary:
		var pose := {shift = Vector3(0, 0.08, 0.04) * sense}
		var pitches := {hips = 6, spine_1 = -3, spine_2 = 2, spine_3 = -3, spine_5 = 8, tail_1 = 20}
		for side: String in ["l", "r"]:
			pitches.merge({front[1] % side: 40, hind[0] % side: -35})
		for bone: String in pitches:
			pose[bone] = Vector3(pitches[bone] * sense, 0, 0)
		return pose
	rig.add_clip("Run", 0.6, [1.0, -1.0, 1.0].map(stride))
	return rig.model


## Rigid parts and no skeleton. Only "walk" has tracks for the legs.
static func puppet() -> Node3D:
	var model := Node3D.new()
	var parts := {
		"character": Vector3.ZERO,
		"character/root": Vector3.ZERO,
		"character/root/leg-left": Vector3(0.15, 0.25, 0),
		"character/root/leg-right": Vector3(-0.15, 0.25, 0),
		"character/root/torso": Vector3(0, 0.25, 0),
		"character/root/torso/arm-left": Vector3(0.3, 0.2, 0),
		"character/root/torso/arm-right": Vector3(-0.3, 0.2, 0),
	}
	var idle := Clips.blank(1.2)
	var walk := Clips.blank(0.6)
	for path: String in parts:
		var part := MeshInstance3D.new() if parts[path] else Node3D.new()
		part.name = path.get_file()
		part.position = parts[path]
		model.get_node("./" + path.get_base_dir()).add_child(part)
		if part is MeshInstance3D:
			part.mesh = Clips.with(BoxMesh.new(), {size = Vector3.ONE * 0.2})
			var swing := Quaternion(Vector3.RIGHT, 0.7 * signf(part.position.x) + 0.1)
			var keys := [Quaternion(), swing, Quaternion(), swing.inverse(), Quaternion()]
			Clips.add_track(walk, Animation.TYPE_ROTATION_3D, path, keys)
	var breaths := [0.25, 0.27, 0.25].map(func(y: float): return Vector3(0, y, 0))
	Clips.add_track(idle, Animation.TYPE_POSITION_3D, "character/root/torso", breaths)
	var library := AnimationLibrary.new()
	library.add_animation("idle", idle)
	library.add_animation("walk", walk)
	var player := AnimationPlayer.new()
	player.name = "AnimationPlayer"
	player.add_animation_library("", library)
	model.add_child(player)
	return model


## The thumb comes first in `fingers`.
static func _add_fingers(rig: BlenderRig, hand: String, fingers: Array, endings: Array) -> void:
	for at in fingers.size():
		var base: Vector3 = ARM[-1] + Vector3(0, 0, 0.05 - 0.02 * at)
		var step := Vector3(0.035, 0, 0)
		if at == 0:
			base = ARM[-2] + Vector3(0.03, -0.02, 0.03)
			step = Vector3(0.03, -0.015, 0.02)
		var names := endings.map(func(ending: String): return fingers[at] + ending)
		var joints := range(names.size() + 1).map(func(joint: int): return base + step * joint)
		rig.add_chain(hand, names, joints, 90.0)


## Named poses for the bones of one of `Cast.HUMANOIDS`.
static func _poses(who: String, chest: String, sitting_shift: Vector3) -> Dictionary:
	var bones: Dictionary = Cast.HUMANOIDS[who]
	# The turns are those of the left limb's two long bones. `right` scales their mirror image.
	var limbs := func(part: String, turns: Array, right := 1.0) -> Dictionary:
		var pose := {}
		for at in turns.size():
			pose[bones[part][at] % bones.sides[0]] = turns[at]
			pose[bones[part][at] % bones.sides[1]] = turns[at] * Vector3(1, -1, -1) * right
		return pose
	var stand: Dictionary = limbs.call("arm", [Vector3(0, 0, -72), Vector3(0, -12, 0)])
	var breathe: Dictionary = limbs.call("arm", [Vector3(0, -4, -68), Vector3(0, -16, 0)])
	var sit: Dictionary = limbs.call("leg", [Vector3(-85, 0, 0), Vector3(103, 0, 0)])
	sit.merge(limbs.call("arm", [Vector3(-15, 0, -65), Vector3(0, -55, 0)]))
	sit.shift = sitting_shift
	var stride := func(sense: float) -> Dictionary:
		var pose: Dictionary = limbs.call("leg", [Vector3(40 * sense, 0, 0)], -1.0)
		pose[bones.hips] = Vector3(8, 15 * sense, 3 * sense)
		pose[chest] = Vector3(4, -20 * sense, 0)
		pose.shift = Vector3(0.02 * sense, -0.04, 0)
		return pose.merged(stand)
	var aim: Dictionary = limbs.call("arm", [Vector3(0, -72, -25), Vector3(0, -58, 0)])
	aim[bones.hips] = Vector3(0, -15, 0)
	aim[chest] = Vector3(3, 10, 0)
	return {
		stand = stand,
		breathe = breathe.merged({chest: Vector3(-2, 0, 0)}),
		sit = sit,
		slouch = sit.merged({chest: Vector3(4, 0, 0)}),
		run = [1.0, -1.0, 1.0].map(stride),
		aim = aim,
	}


## The root stays where it is, and only the hips travel.
static func _add_sitting_clips(rig: BlenderRig, names: Dictionary, poses: Dictionary) -> void:
	rig.add_clip(names.idle, 2.0, [poses.stand, poses.breathe, poses.stand])
	rig.add_clip(names.clips[0], 1.2, [poses.stand, poses.sit])
	rig.add_clip(names.clips[1], 1.6, [poses.sit, poses.slouch, poses.sit])
	rig.add_clip(names.clips[2], 1.0, [poses.sit, poses.stand])


static func _add_aiming_clips(rig: BlenderRig, poses: Dictionary) -> void:
	rig.add_clip("Run Forward", 0.8, poses.run)
	rig.add_clip("Aim", 0.5, [poses.aim])
