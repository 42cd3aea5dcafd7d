extends RefCounted
## Turns a few controls (where the hips, hands and feet are) into a transform for every bone.
##
## Every control is a Vector3; angles are Euler degrees. A limb's controls end in _l or _r.

const HumanoidRig := preload("humanoid_rig.gd")

const STANDING := {
	"floor": Vector3.ZERO,
	"hips": Vector3(0, 0.95, 0),
	"hips_turn": Vector3.ZERO,
	"chest_turn": Vector3.ZERO,  # From the hips.
	"head_turn": Vector3.ZERO,  # From the way that the root faces.
}
## The right limbs' controls; the left ones mirror them.
const STANDING_LIMBS := {
	"foot_r": Vector3(0.12, 0.09, 0),
	"foot_turn_r": Vector3(0, -7, 0),
	"hang_r": Vector3(0.075, -0.535, -0.05),  # The free wrist, from the shoulder.
	"reach_r": Vector3.ZERO,  # X blends from the free arm to hand, fingers and palm.
	"hand_r": Vector3(0.25, 1.0, -0.2),
	"fingers_r": Vector3.FORWARD,
	"palm_r": Vector3.LEFT,
	"elbow_r": Vector3(0.35, -0.2, 1),
	"curl_r": Vector3(0.35, 0.25, 0.2),  # Fingers, index finger and thumb, from 0 to 1.
}

var rig := HumanoidRig.new()

var _posed: Dictionary[String, Transform3D] = {}


## The standing pose with [param changes] made.
static func standing(changes := {}) -> Dictionary:
	return STANDING.merged(both_sides(STANDING_LIMBS)).merged(changes, true)


static func both_sides(controls: Dictionary) -> Dictionary:
	return controls.merged(mirrored(controls))


static func mirrored(controls: Dictionary) -> Dictionary:
	var result := {}
	for control: String in controls:
		var other := control
		if control.right(2) in ["_l", "_r"]:
			other = control.left(-1) + ("l" if control.ends_with("r") else "r")
		var flip := Vector3(-1, 1, 1)
		if "turn" in control:
			flip = Vector3(1, -1, -1)
		elif control.begins_with("curl") or control.begins_with("reach"):
			flip = Vector3.ONE
		result[other] = controls[control] * flip
	return result


## Interpolates each control through the [param keys] (seconds to controls) that name it. The
## curve never overshoots, so a foot keyed twice in one place stays planted.
static func sample(keys: Dictionary, time: float) -> Dictionary:
	var result := {}
	for control: String in keys.values()[0]:
		var times := keys.keys().filter(func(at: float) -> bool: return keys[at].has(control))
		var values := times.map(func(at: float) -> Vector3: return keys[at][control])
		var next := times.bsearch(time, false)
		if next >= times.size():
			result[control] = values[-1]
			continue
		var span: float = times[next] - times[next - 1]
		var from: Vector3 = values[next - 1]
		var to: Vector3 = values[next]
		result[control] = from.bezier_interpolate(
			from + _slope(times, values, next - 1) * span / 3.0,
			to - _slope(times, values, next) * span / 3.0,
			to,
			(time - times[next - 1]) / span
		)
	return result


static func turn(degrees: Vector3) -> Basis:
	return Basis.from_euler(degrees * PI / 180.0)


## Local bone transforms. With [param travels], Root follows the hips over the floor.
func solve(controls: Dictionary, travels := false) -> Dictionary:
	var hips: Vector3 = controls.hips
	var root := Transform3D.IDENTITY
	if travels:
		root.basis = turn(controls.hips_turn * Vector3.UP)
		root.origin = Vector3(hips.x, controls.floor.y, hips.z)
	_posed = {"Root": root, "Hips": Transform3D(turn(controls.hips_turn), hips)}
	for bone: String in ["Spine", "Chest", "UpperChest"]:
		_bend(bone, turn(controls.chest_turn / 3.0))
	var head := root.basis * turn(controls.head_turn)
	_aim("Neck", _posed["UpperChest"].basis.slerp(head, 0.5))
	_aim("Head", head)
	for side in HumanoidRig.SIDES:
		var limb := {}
		for control: String in STANDING_LIMBS:
			limb[control.left(-2)] = controls[control.left(-1) + side[0].to_lower()]
		_pose_leg(side, limb)
		_pose_arm(side, limb)
		_pose_fingers(side, limb.curl)
	var locals := {"Root": root}
	for bone: String in _posed.keys().slice(1):
		locals[bone] = _parent_pose(bone).affine_inverse() * _posed[bone]
	return locals


static func _slope(times: Array, values: Array, index: int) -> Vector3:
	var slope := Vector3.ZERO
	if index == 0 or index == times.size() - 1:
		return slope
	var before: Vector3 = (values[index] - values[index - 1]) / (times[index] - times[index - 1])
	var after: Vector3 = (values[index + 1] - values[index]) / (times[index + 1] - times[index])
	for axis in 3:
		if before[axis] * after[axis] > 0.0:
			slope[axis] = 2.0 * before[axis] * after[axis] / (before[axis] + after[axis])
	return slope


static func _frame(along: Vector3, hinge: Vector3) -> Basis:
	return Basis(along, hinge, along.cross(hinge)).orthonormalized()


func _pose_leg(side: String, limb: Dictionary) -> void:
	var foot := turn(limb.foot_turn)
	var heading := turn(limb.foot_turn * Vector3.UP)
	var knee := (heading * Vector3.FORWARD - _posed["Hips"].basis.z) + Vector3.UP * 0.5
	_reach([side + "UpperLeg", side + "LowerLeg", side + "Foot"], limb.foot, knee, Vector3.FORWARD)
	_aim(side + "Foot", foot)
	# The toes stay flat while the heel lifts.
	var grounded := 1.0 - smoothstep(0.16, 0.24, limb.foot.y)
	_bend(side + "Toes", turn(Vector3.RIGHT * maxf(-limb.foot_turn.x, 0.0) * grounded))


func _pose_arm(side: String, limb: Dictionary) -> void:
	var x := HumanoidRig.SIDES[side]
	var reach: float = limb.reach.x
	var chest := _posed["UpperChest"].basis
	_bend(side + "Shoulder", turn(Vector3(0, 12 * reach * x, -5 * x)))
	var free: Vector3 = _origin(side + "UpperArm") + chest * limb.hang
	var lower := side + "LowerArm"
	var bones: Array[String] = [side + "UpperArm", lower, side + "Hand"]
	_reach(bones, free.lerp(limb.hand, reach), chest * limb.elbow, Vector3.BACK)
	var forearm := _posed[lower].basis
	var hand := forearm.slerp(_frame(limb.fingers * x, -limb.palm), reach)
	# The forearm takes most of the hand's roll, or the wrist would pinch.
	var wrist := (forearm.inverse() * hand).get_rotation_quaternion()
	var roll := wrapf(2.0 * atan2(wrist.x, wrist.w), -PI, PI)
	_aim(lower, forearm * Basis(Vector3.RIGHT, roll * 0.6))
	_aim(side + "Hand", hand)


func _pose_fingers(side: String, curl: Vector3) -> void:
	var x := HumanoidRig.SIDES[side]
	for finger in HumanoidRig.FINGERS:
		var amount := curl.y if finger == "Index" else curl.x
		_bend(side + finger + "Proximal", turn(Vector3(0, 0, -72 * amount * x)))
		_bend(side + finger + "Intermediate", turn(Vector3(0, 0, -80 * amount * x)))
		_bend(side + finger + "Distal", turn(Vector3(0, 0, -45 * amount * x)))
	_bend(side + "ThumbMetacarpal", turn(Vector3(-62 * curl.z, -8 * x, 0)))
	_bend(side + "ThumbProximal", turn(Vector3(0, -22 * curl.z * x, 0)))
	_bend(side + "ThumbDistal", turn(Vector3(0, -25 * curl.z * x, 0)))


## Two-bone IK: bends the joint towards [param pole] and puts the last bone on [param target].
func _reach(bones: Array[String], target: Vector3, pole: Vector3, rest_pole: Vector3) -> void:
	var start := _origin(bones[0])
	var upper := rig.origin_of(bones[1]) - rig.origin_of(bones[0])
	var lower := rig.origin_of(bones[2]) - rig.origin_of(bones[1])
	var along := start.direction_to(target)
	var span := minf(start.distance_to(target), (upper.length() + lower.length()) * 0.998)
	var ahead := (upper.length_squared() - lower.length_squared() + span * span) / (2.0 * span)
	var out := pole.slide(along).normalized()
	var joint := along * ahead + out * sqrt(maxf(upper.length_squared() - ahead * ahead, 0.0))
	var hinge := along.cross(out)
	_aim(bones[0], _frame(joint, hinge) * _frame(upper, upper.cross(rest_pole)).inverse())
	var rest := _frame(lower, lower.cross(rest_pole))
	_aim(bones[1], _frame(along * span - joint, hinge) * rest.inverse())


func _parent_pose(bone: String) -> Transform3D:
	return _posed[rig.names[rig.parents[rig.names.find(bone)]]]


func _origin(bone: String) -> Vector3:
	return _parent_pose(bone) * rig.local_rest(rig.names.find(bone)).origin


func _aim(bone: String, in_model: Basis) -> void:
	_posed[bone] = Transform3D(in_model.orthonormalized(), _origin(bone))


func _bend(bone: String, from_parent: Basis) -> void:
	_aim(bone, _parent_pose(bone).basis * from_parent)
