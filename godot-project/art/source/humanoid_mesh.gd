extends "low_poly.gd"
## The humanoid's skinned mesh. Skin, hair, jacket and trousers are surfaces that can be tinted.

const HumanoidRig := preload("humanoid_rig.gd")

const TINTS: Dictionary[StringName, Color] = {
	&"skin": Color("e8b08a"),
	&"hair": Color("5a3825"),
	&"jacket": Color("e2683c"),
	&"trousers": Color("3d5470"),
}
const SHADE := Color(0.78, 0.78, 0.78)
const LEATHER := Color("6b4630")
const DARK := Color("2b2630")
const CREAM := Color("f3e9d2")
const BRASS := Color("e0b44c")
const ALONG_X := Basis(Vector3.UP, Vector3.RIGHT, Vector3.BACK)
const ALONG_Z := Basis(Vector3.RIGHT, Vector3.FORWARD, Vector3.UP)


func build() -> ArrayMesh:
	var about_face := Transform3D(HumanoidRig.ABOUT_FACE)
	frame = about_face
	_add_torso()
	_add_head()
	for side in HumanoidRig.SIDES:
		frame = about_face.scaled(Vector3(HumanoidRig.SIDES[side], 1, 1))
		_add_half_face()
		_add_leg(side)
		_add_boot(side)
		frame.origin.y = HumanoidRig.ARM_HEIGHT
		_add_arm(side)
		_add_hand(side)
	return commit(TINTS)


static func _mix(first: String, second: String, amount: float) -> Dictionary:
	return {first: 1.0 - amount, second: amount}


func _add_torso() -> void:
	weights = {"Hips": 1.0}
	paint(Color.WHITE, &"trousers")
	var pelvis: Array[Ring] = [
		ring(Vector3(0, 0.84, 0.005), 0.09, 0.07),
		ring(Vector3(0, 0.91, 0.008), 0.168, 0.115),
		ring(Vector3(0, 1.0, 0), 0.16, 0.108),
	]
	loft(pelvis, 10, Basis.IDENTITY, 0.8)
	paint(LEATHER)
	var belt: Array[Ring] = [
		ring(Vector3(0, 0.975, 0), 0.17, 0.118), ring(Vector3(0, 1.025, 0), 0.166, 0.115)
	]
	loft(belt, 10, Basis.IDENTITY, 0.8)
	paint(BRASS)
	box(Vector3(0, 0.998, -0.116), Vector3(0.055, 0.042, 0.016), 0.004)
	paint(Color.WHITE, &"jacket")
	var jacket: Array[Ring] = [
		ring(Vector3(0, 1.02, 0), 0.172, 0.122, _mix("Hips", "Spine", 0.2)),
		ring(Vector3(0, 1.11, 0), 0.162, 0.116, _mix("Spine", "Chest", 0.2)),
		ring(Vector3(0, 1.22, -0.004), 0.178, 0.126, _mix("Spine", "Chest", 0.8)),
		ring(Vector3(0, 1.34, -0.004), 0.198, 0.134, _mix("Chest", "UpperChest", 0.75)),
		ring(Vector3(0, 1.44, 0.004), 0.2, 0.11, {"UpperChest": 1.0}),
		ring(Vector3(0, 1.5, 0.008), 0.1, 0.07, {"UpperChest": 1.0}),
	]
	loft(jacket, 10, Basis.IDENTITY, 0.8)
	weights = _mix("Chest", "UpperChest", 0.6)
	for x: float in [-1.0, 1.0]:
		paint(SHADE, &"jacket")
		box(
			Vector3(0.088 * x, 1.3, -0.12),
			Vector3(0.08, 0.085, 0.022),
			0.006,
			Vector3(-3, -16 * x, 0)
		)
		paint(BRASS)
		box(Vector3(0.092 * x, 1.322, -0.133), Vector3(0.014, 0.014, 0.008))
	paint(CREAM)
	var zip: Array[Ring] = []
	for section in jacket.slice(0, 5) as Array[Ring]:
		var front := section.center + Vector3.FORWARD * section.radii.y
		zip.append(ring(front, 0.014, 0.008, section.weights))
	loft(zip, 4)
	weights = {"Neck": 1.0}
	var scarf: Array[Ring] = [
		ring(Vector3(0, 1.468, -0.004), 0.092, 0.092),
		ring(Vector3(0, 1.505, 0), 0.098, 0.096),
		ring(Vector3(0, 1.54, 0.004), 0.07, 0.072),
	]
	loft(scarf, 8)


func _add_head() -> void:
	weights = {"Head": 1.0}
	paint(SHADE.lightened(0.4), &"skin")
	loft(
		[
			ring(Vector3(0, 1.5, 0.005), 0.052, 0.052, {"Neck": 1.0}),
			ring(Vector3(0, 1.6, 0.005), 0.05, 0.05)
		]
	)
	paint(Color.WHITE, &"skin")
	var skull: Array[Ring] = [
		ring(Vector3(0, 1.555, -0.04), 0.045, 0.05),
		ring(Vector3(0, 1.595, -0.018), 0.085, 0.088),
		ring(Vector3(0, 1.655, -0.005), 0.102, 0.108),
		ring(Vector3(0, 1.745, -0.003), 0.104, 0.11),
		ring(Vector3(0, 1.8, 0), 0.075, 0.08),
	]
	loft(skull, 12, Basis.IDENTITY, 0.8)
	prism(
		[Vector2(-0.105, 1.69), Vector2(-0.132, 1.645), Vector2(-0.1, 1.634)], -0.015, 0.015, 0.005
	)
	paint(Color("9c4f45"))
	box(Vector3(0, 1.608, -0.105), Vector3(0.03, 0.007, 0.008))
	paint(Color.WHITE, &"hair")
	var crown: Array[Ring] = [
		ring(Vector3(0, 1.742, 0.004), 0.116, 0.122),
		ring(Vector3(0, 1.795, 0), 0.11, 0.12),
		ring(Vector3(0, 1.835, 0.004), 0.065, 0.078),
	]
	loft(crown, 10, Basis.IDENTITY, 0.8)
	var nape: Array[Ring] = [
		ring(Vector3(0, 1.61, 0.048), 0.07, 0.05),
		ring(Vector3(0, 1.67, 0.045), 0.108, 0.078),
		ring(Vector3(0, 1.75, 0.03), 0.117, 0.098),
	]
	loft(nape, 10, Basis.IDENTITY, 0.8)
	box(Vector3(0.025, 1.785, -0.098), Vector3(0.13, 0.06, 0.07), 0.016, Vector3(18, -8, -12))
	box(Vector3(-0.058, 1.772, -0.09), Vector3(0.07, 0.055, 0.06), 0.014, Vector3(10, 22, 20))


func _add_half_face() -> void:
	weights = {"Head": 1.0}
	var cheek := Vector3(0, -15, 0)
	paint(Color.WHITE)
	box(Vector3(0.044, 1.684, -0.104), Vector3(0.036, 0.028, 0.01), 0.004, cheek)
	paint(DARK)
	box(Vector3(0.042, 1.684, -0.108), Vector3(0.018, 0.026, 0.008), 0.003, cheek)
	paint(Color("9c4f45"))
	box(Vector3(0.021, 1.611, -0.104), Vector3(0.016, 0.006, 0.008), 0.0, Vector3(0, -8, 25))
	paint(SHADE, &"hair")
	box(Vector3(0.046, 1.714, -0.106), Vector3(0.046, 0.011, 0.012), 0.0, Vector3(0, -15, -5))
	box(Vector3(0.1, 1.715, -0.025), Vector3(0.018, 0.07, 0.03))
	paint(Color.WHITE, &"skin")
	box(Vector3(0.107, 1.672, 0), Vector3(0.022, 0.05, 0.032), 0.008, Vector3(0, 20, 0))


func _add_arm(side: String) -> void:
	var upper := side + "UpperArm"
	var lower := side + "LowerArm"
	weights = {lower: 1.0}
	paint(Color.WHITE, &"jacket")
	var sleeve: Array[Ring] = [
		ring(Vector3(0.13, 0, 0), 0.045, 0.055, _mix(side + "Shoulder", upper, 0.25)),
		ring(Vector3(0.19, 0, 0), 0.066, 0.074, _mix(side + "Shoulder", upper, 0.75)),
		ring(Vector3(0.26, 0, 0), 0.066, 0.068, {upper: 1.0}),
		ring(Vector3(0.42, 0, 0), 0.054, 0.056, _mix(upper, lower, 0.08)),
		ring(Vector3(0.48, 0, 0), 0.053, 0.058, _mix(upper, lower, 0.5)),
		ring(Vector3(0.53, 0, 0), 0.052, 0.053, _mix(upper, lower, 0.92)),
		ring(Vector3(0.6, 0, 0), 0.046, 0.047),
	]
	loft(sleeve, 8, ALONG_X)
	paint(CREAM)
	loft(
		[ring(Vector3(0.59, 0, 0), 0.052, 0.053), ring(Vector3(0.63, 0, 0), 0.05, 0.051)],
		8,
		ALONG_X
	)
	paint(Color.WHITE, &"skin")
	var wrist := _mix(lower, side + "Hand", 0.3)
	loft(
		[ring(Vector3(0.62, 0, 0), 0.039, 0.042), ring(Vector3(0.74, 0, 0), 0.026, 0.031, wrist)],
		8,
		ALONG_X
	)


func _add_hand(side: String) -> void:
	var hand := side + "Hand"
	weights = {hand: 1.0}
	paint(LEATHER)
	var glove: Array[Ring] = [
		ring(Vector3(0.725, 0, 0), 0.031, 0.036, _mix(side + "LowerArm", hand, 0.25)),
		ring(Vector3(0.755, 0, 0), 0.025, 0.034, _mix(side + "LowerArm", hand, 0.7)),
		ring(Vector3(0.79, 0, 0), 0.023, 0.048),
		ring(Vector3(0.846, 0, 0), 0.016, 0.049),
	]
	loft(glove, 8, ALONG_X, 0.7)
	weights = {side + "ThumbMetacarpal": 1.0}
	var thumb := HumanoidRig.THUMB
	var along := HumanoidRig.THUMB_DIRECTION
	tube(thumb - along * 0.01, thumb + along * 0.049, 0.02, 6, 0.015)
	paint(Color.WHITE, &"skin")
	weights = {side + "ThumbProximal": 1.0}
	tube(thumb + along * 0.04, thumb + along * 0.08, 0.0135, 6, 0.0125)
	weights = {side + "ThumbDistal": 1.0}
	tube(thumb + along * 0.073, thumb + along * 0.103, 0.0125, 6, 0.009)
	for finger in HumanoidRig.FINGERS:
		var near := side + finger + "Proximal"
		var middle := side + finger + "Intermediate"
		var far := side + finger + "Distal"
		var knuckle := Vector3(HumanoidRig.KNUCKLE_X, 0, HumanoidRig.FINGERS[finger].x)
		var span := Vector3.RIGHT * HumanoidRig.FINGERS[finger].y
		var rings: Array[Ring] = [
			ring(knuckle - span * 0.08, 0.012, 0.011, _mix(hand, near, 0.4)),
			ring(knuckle + span * 0.15, 0.0125, 0.0115, {near: 1.0}),
			ring(knuckle + span * 0.45, 0.0135, 0.011, _mix(near, middle, 0.5)),
			ring(knuckle + span * 0.74, 0.012, 0.0105, _mix(middle, far, 0.5)),
			ring(knuckle + span * 0.93, 0.01, 0.01, {far: 1.0}),
			ring(knuckle + span, 0.006, 0.006, {far: 1.0}),
		]
		loft(rings, 6, ALONG_X)


func _add_leg(side: String) -> void:
	var upper := side + "UpperLeg"
	var lower := side + "LowerLeg"
	paint(Color.WHITE, &"trousers")
	var rings: Array[Ring] = [
		ring(Vector3(0.08, 0.97, 0), 0.07, 0.085, _mix("Hips", upper, 0.3)),
		ring(Vector3(0.092, 0.87, 0), 0.094, 0.108, _mix("Hips", upper, 0.8)),
		ring(Vector3(0.097, 0.74, -0.003), 0.088, 0.098, {upper: 1.0}),
		ring(Vector3(0.095, 0.57, -0.008), 0.072, 0.078, _mix(upper, lower, 0.08)),
		ring(Vector3(0.095, 0.505, -0.012), 0.07, 0.08, _mix(upper, lower, 0.5)),
		ring(Vector3(0.095, 0.44, -0.002), 0.069, 0.075, _mix(upper, lower, 0.92)),
		ring(Vector3(0.095, 0.32, 0.004), 0.068, 0.074, {lower: 1.0}),
		ring(Vector3(0.095, 0.26, 0), 0.052, 0.056, {lower: 1.0}),
	]
	loft(rings, 8)
	weights = {upper: 1.0}
	paint(SHADE, &"trousers")
	box(Vector3(0.174, 0.71, 0), Vector3(0.026, 0.12, 0.095), 0.008, Vector3(0, 0, -4))


func _add_boot(side: String) -> void:
	var foot := side + "Foot"
	var toes := side + "Toes"
	weights = {side + "LowerLeg": 1.0}
	paint(LEATHER)
	var shaft: Array[Ring] = [
		ring(Vector3(0.095, 0.28, 0), 0.066, 0.07),
		ring(Vector3(0.095, 0.15, 0), 0.054, 0.06, _mix(side + "LowerLeg", foot, 0.2)),
		ring(Vector3(0.095, 0.06, 0), 0.055, 0.068, {foot: 1.0}),
	]
	loft(shaft, 8)
	weights = {foot: 1.0}
	var shoe: Array[Ring] = [
		ring(Vector3(0.095, 0.055, 0.072), 0.042, 0.04),
		ring(Vector3(0.095, 0.075, -0.03), 0.056, 0.062),
		ring(Vector3(0.095, 0.055, -0.12), 0.06, 0.04, _mix(foot, toes, 0.5)),
		ring(Vector3(0.095, 0.043, -0.195), 0.044, 0.026, {toes: 1.0}),
	]
	loft(shoe, 8, ALONG_Z, 0.6)
	paint(DARK)
	var sole: Array[Ring] = []
	for section in shoe:
		var under := Vector3(0.095, 0.013, section.center.z * 1.03)
		sole.append(ring(under, section.radii.x * 1.42, 0.018, section.weights))
	loft(sole, 4, ALONG_Z)
