extends "rig.gd"
## The humanoid's bones: Godot's humanoid names, in a T-pose that faces -Z with the palms down.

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


func _add_arm(side: String, x: float) -> void:
	var hand := side + "Hand"
	add(side + "Shoulder", "UpperChest", Vector3(0.04 * x, ARM_HEIGHT, 0))
	add(side + "UpperArm", side + "Shoulder", Vector3(0.19 * x, ARM_HEIGHT, 0))
	add(side + "LowerArm", side + "UpperArm", Vector3(0.48 * x, ARM_HEIGHT, 0))
	add(hand, side + "LowerArm", Vector3(0.75 * x, ARM_HEIGHT, 0))
	add(side + "ThumbMetacarpal", hand, Vector3(0.775 * x, ARM_HEIGHT - 0.008, -0.028))
	add(side + "ThumbProximal", names[-1], Vector3(0.81 * x, ARM_HEIGHT - 0.012, -0.062))
	for finger in FINGERS:
		var knuckle := Vector3(KNUCKLE_X * x, ARM_HEIGHT, FINGERS[finger].x)
		var joint := knuckle + Vector3(FINGERS[finger].y * 0.52 * x, 0, 0)
		add(side + finger + "Proximal", hand, knuckle)
		add(side + finger + "Intermediate", names[-1], joint)


func _add_leg(side: String, x: float) -> void:
	add(side + "UpperLeg", "Hips", Vector3(0.095 * x, 0.92, 0))
	add(side + "LowerLeg", names[-1], Vector3(0.095 * x, 0.505, -0.01))
	add(side + "Foot", names[-1], Vector3(0.095 * x, 0.09, 0))
	add(side + "Toes", names[-1], Vector3(0.095 * x, 0.03, -0.12))
