extends RefCounted
## Humanoids with fingers whose clips key every bone, as imported characters' do.

const Clips := preload("res://support/clips.gd")
const Rigs := preload("res://support/rigs.gd")
const FINGERS: Array[String] = ["Thumb", "Index", "Middle", "Ring", "Little"]
const JOINTS: Array[String] = ["Proximal", "Intermediate", "Distal"]
const KEYS_PER_SECOND := 30
const SITTING := {
	"LeftUpperLeg": Vector3(-85, 0, 0),
	"RightUpperLeg": Vector3(-85, 0, 0),
	"LeftLowerLeg": Vector3(85, 0, 0),
	"RightLowerLeg": Vector3(85, 0, 0),
}


## 53 bones. Its player has the looping clips "walk", "sit", "aim" and "aim_still".
static func scene() -> PackedScene:
	var model := Rigs.humanoid()
	var skeleton := Rigs.skeleton(model)
	for side: String in ["Left", "Right"]:
		for finger in FINGERS:
			var parent := skeleton.find_bone(side + "Hand")
			for joint in JOINTS:
				var bone := skeleton.add_bone(side + finger + joint)
				skeleton.set_bone_parent(bone, parent)
				skeleton.set_bone_rest(bone, Transform3D(Basis(), Vector3(0, 0.03, 0)))
				parent = bone
	skeleton.reset_bone_poses()
	var library := Rigs.player(model).get_animation_library("")
	library.add_animation("walk", clip(model, {}, 0.2))
	library.add_animation("sit", clip(model, SITTING, 0.03))
	library.add_animation("aim", clip(model, Rigs.HOLD, 0.03))
	library.add_animation("aim_still", clip(model, Rigs.HOLD, 0.0))
	return Clips.packed(model)


## One second of the pose `turns`. All but the fingers sway about it by `sway` radians.
static func clip(model: Node3D, turns: Dictionary, sway: float) -> Animation:
	var skeleton := Rigs.skeleton(model)
	var animation := Rigs.clip(model, turns)
	for bone in range(1, skeleton.get_bone_count()):
		var bone_name := skeleton.get_bone_name(bone)
		var path := NodePath(Rigs.SKELETON_PATH + ":" + bone_name)
		var turn := skeleton.get_bone_rest(bone).basis.get_rotation_quaternion()
		var track := animation.find_track(path, Animation.TYPE_ROTATION_3D)
		if track < 0:
			track = animation.add_track(Animation.TYPE_ROTATION_3D)
			animation.track_set_path(track, path)
		else:
			turn = animation.track_get_key_value(track, 0)
		var is_finger := JOINTS.any(bone_name.ends_with)
		for key in 1 if is_finger or sway == 0.0 else KEYS_PER_SECOND + 1:
			var time := float(key) / KEYS_PER_SECOND
			var swayed := turn * Quaternion(Vector3.RIGHT, sway * sin(TAU * time + bone))
			animation.rotation_track_insert_key(track, time, swayed)
	return animation
