extends "rig.gd"
## The humanoid's bones, in a T-pose with the palms down.
##
## The mesh and the poses are written facing -Z, with no bone turned. They are stored as Godot's
## importer leaves a model that has a BoneMap: facing +Z, with the names and the rest axes of
## SkeletonProfileHumanoid. That is what lets the clips play on any such model.

const SIDES: Dictionary[String, float] = {"Left": -1.0, "Right": 1.0}
const ARM_HEIGHT := 1.43
const KNUCKLE_X := 0.84
## Each finger's offset from the middle of the hand, and its length.
const FINGERS: Dictionary[String, Vector2] = {
	"Index": Vector2(-0.033, 0.088),
	"Middle": Vector2(-0.011, 0.095),
	"Ring": Vector2(0.011, 0.088),
	"Little": Vector2(0.032, 0.072),
}
## Turns the right hand from its rest to a pistol grip: knuckles forward, thumb up.
const GRIP := Basis(Vector3.FORWARD, Vector3.RIGHT, Vector3.DOWN)
const ABOUT_FACE := Basis(Vector3.LEFT, Vector3.UP, Vector3.FORWARD)
## Where the right thumb starts and which way it points, from the shoulder's height.
const THUMB := Vector3(0.775, -0.008, -0.028)
const THUMB_DIRECTION := Vector3(0.816, 0, -0.577)

## The profile's rest axes for each bone, in the frame that poses are written in.
var _axes: Dictionary[String, Basis] = {"": ABOUT_FACE}


func _init() -> void:
	add("Root", "", Vector3.ZERO)
	add("Hips", "Root", Vector3(0, 0.96, 0))
	add("Spine", "Hips", Vector3(0, 1.06, 0))
	add("Chest", "Spine", Vector3(0, 1.19, 0))
	add("UpperChest", "Chest", Vector3(0, 1.32, 0))
	add("Neck", "UpperChest", Vector3(0, 1.49, 0))
	add("Head", "Neck", Vector3(0, 1.57, 0))
	for side in SIDES:
		_add_arm(side, SIDES[side])
		_add_leg(side, SIDES[side])
	add("weapon_r", "RightHand", Vector3(0.828, ARM_HEIGHT - 0.032, 0), GRIP.inverse())
	skeleton_path = "%GeneralSkeleton"
	motion_scale = origin_of("Hips").y
	var profile := SkeletonProfileHumanoid.new()
	for index in profile.bone_size:
		var parent := _axes[profile.get_bone_parent(index)]
		_axes[profile.get_bone_name(index)] = parent * profile.get_reference_pose(index).basis


func stored(index: int, local: Transform3D) -> Transform3D:
	var parent := _axes[names[parents[index]] if parents[index] >= 0 else ""]
	var own: Basis = _axes.get(names[index], Basis.IDENTITY)
	return (Transform3D(parent.inverse()) * local * Transform3D(own)).orthonormalized()


func _add_arm(side: String, x: float) -> void:
	var hand := side + "Hand"
	add(side + "Shoulder", "UpperChest", Vector3(0.04 * x, ARM_HEIGHT, 0))
	add(side + "UpperArm", side + "Shoulder", Vector3(0.19 * x, ARM_HEIGHT, 0))
	add(side + "LowerArm", side + "UpperArm", Vector3(0.48 * x, ARM_HEIGHT, 0))
	add(hand, side + "LowerArm", Vector3(0.75 * x, ARM_HEIGHT, 0))
	var thumb := (THUMB + Vector3.UP * ARM_HEIGHT) * Vector3(x, 1, 1)
	var along := THUMB_DIRECTION * Vector3(x, 1, 1)
	add(side + "ThumbMetacarpal", hand, thumb)
	add(side + "ThumbProximal", names[-1], thumb + along * 0.045)
	add(side + "ThumbDistal", names[-1], thumb + along * 0.077)
	for finger in FINGERS:
		var knuckle := Vector3(KNUCKLE_X * x, ARM_HEIGHT, FINGERS[finger].x)
		var span := Vector3.RIGHT * FINGERS[finger].y * x
		add(side + finger + "Proximal", hand, knuckle)
		add(side + finger + "Intermediate", names[-1], knuckle + span * 0.45)
		add(side + finger + "Distal", names[-1], knuckle + span * 0.74)


func _add_leg(side: String, x: float) -> void:
	add(side + "UpperLeg", "Hips", Vector3(0.095 * x, 0.92, 0))
	add(side + "LowerLeg", names[-1], Vector3(0.095 * x, 0.505, -0.01))
	add(side + "Foot", names[-1], Vector3(0.095 * x, 0.09, 0))
	add(side + "Toes", names[-1], Vector3(0.095 * x, 0.03, -0.12))
