extends RefCounted
## The cost of a hold with both grips and fingers, against a Blend2 and a TwoBoneIK3D.

const Animated := preload("res://support/animated.gd")
const Crowd := preload("res://bench/crowd.gd")
const Items := preload("res://support/hold_items.gd")
const Meter := preload("res://bench/meter.gd")
const Rigs := preload("res://support/rigs.gd")
const TITLE := "100 in a hold, both grips and fingers"


## Each character holds a rifle, and shows its fingers' pose as the sign that the hold is on.
class Riflemen:
	extends Crowd

	func _init(character: PackedScene) -> void:
		super(character, &"aim", Overlay.ADDON)
		_item = Items.simple("rifle")

	func _read_turn(skeleton: Skeleton3D) -> void:
		var bone := skeleton.find_bone("LeftRingDistal")
		var rest := skeleton.get_bone_rest(bone).basis.get_rotation_quaternion()
		_turns.append(rest.angle_to(skeleton.get_bone_pose_rotation(bone)))


func run(meter: Meter) -> void:
	if not meter.wants(TITLE):
		return
	var character := character_with_hands()
	var costs := await meter.measure_paired(
		Crowd.new.bind(character, &"aim", Crowd.Overlay.NONE),
		Crowd.new.bind(character, &"aim", Crowd.Overlay.OWN_TREE),
		Riflemen.new.bind(character)
	)
	meter.report_costs(TITLE, costs, Crowd.COUNT, 1.0)


## The character of the other rows, with its fingers laid out as a hand's are.
static func character_with_hands() -> PackedScene:
	var model: Node3D = Animated.scene().instantiate()
	var skeleton := Rigs.skeleton(model)
	for side: String in ["Left", "Right"]:
		var outward := Vector3.RIGHT if side == "Left" else Vector3.LEFT
		var to_hand := Rigs.global_rest(skeleton, skeleton.find_bone(side + "Hand")).basis.inverse()
		for finger in Animated.FINGERS.size():
			var knuckle := (
				outward * (0.09 if finger else 0.03) + Vector3.BACK * (2.5 - finger) * 0.02
			)
			for joint in Animated.JOINTS.size():
				var bone := skeleton.find_bone(
					side + Animated.FINGERS[finger] + Animated.JOINTS[joint]
				)
				var step := outward * 0.032 if joint else knuckle
				skeleton.set_bone_rest(bone, Transform3D(Basis.IDENTITY, to_hand * step))
	skeleton.reset_bone_poses()
	return Animated.Clips.packed(model)
