extends RefCounted
## The humanoid's clips for the truck. Get-ins and get-outs carry root motion on Root.
##
## Controls are in the seat's frame, whose origin is on the cab's floor under the hips.

const Pose := preload("humanoid_pose.gd")

## Where the truck's left entry points are from their seats, and how far they turn to the door.
const ENTRY := Vector3(-1.1, -0.55, 0.1)
const ENTRY_YAW := -60.0
const SEATED_HIPS := Vector3(0, 0.46, 0)
const GET_IN_TIME := 1.6
const GET_OUT_TIME := 1.35
const SHUFFLE_TIME := 0.9

var _pose := Pose.new()


func add_to(clips: Dictionary[String, Animation]) -> void:
	var keys := _get_in_keys()
	for side: String in ["left", "right"]:
		var get_in := func(part: float) -> Dictionary:
			var controls := Pose.sample(keys, part * GET_IN_TIME)
			return Pose.mirrored(controls) if side == "right" else controls
		var get_out := func(part: float) -> Dictionary: return get_in.call(1.0 - part)
		clips["get_in_" + side] = _bake(GET_IN_TIME, false, get_in)
		clips["get_out_" + side] = _bake(GET_OUT_TIME, false, get_out)
	clips["shuffle"] = _bake(SHUFFLE_TIME, false, _shuffle)
	clips["seated_passenger"] = _bake(4.0, true, _breathe.bind(_seated()))
	clips["seated_driver"] = _bake(4.0, true, _breathe.bind(_driving()))


func _bake(length: float, loops: bool, controls_at: Callable) -> Animation:
	var start: Transform3D = _pose.solve(controls_at.call(0.0), true).Root
	var pose_at := func(time: float) -> Dictionary:
		var pose := _pose.solve(controls_at.call(time / length), true)
		pose.Root = start.inverse() * pose.Root
		return pose
	return _pose.rig.bake(length, loops, ["Root", "Hips"], pose_at)


func _seated() -> Dictionary:
	var limbs := {
		foot_r = Vector3(0.13, 0.09, -0.5),
		reach_r = Vector3.RIGHT,
		hand_r = Vector3(0.15, 0.575, -0.21),
		fingers_r = Vector3(-0.15, -0.1, -1),
		palm_r = Vector3.DOWN,
		curl_r = Vector3(0.2, 0.15, 0.1),
	}
	var trunk := {hips = SEATED_HIPS, hips_turn = Vector3(10, 0, 0), chest_turn = Vector3(-9, 0, 0)}
	return Pose.standing(Pose.both_sides(limbs).merged(trunk))


func _driving() -> Dictionary:
	var hands := {
		hand_r = Vector3(0.195, 0.79, -0.36),
		fingers_r = Vector3(-0.1, 0.35, -1),
		palm_r = Vector3.LEFT,
		elbow_r = Vector3(0.5, -1, 0.2),
		curl_r = Vector3(0.85, 0.85, 0.6),
	}
	return _seated().merged(Pose.both_sides(hands), true)


func _breathe(cycle: float, controls: Dictionary) -> Dictionary:
	var breathing := controls.duplicate()
	breathing.chest_turn += Vector3.RIGHT * 1.2 * sin(cycle * TAU)
	breathing.head_turn = Vector3(0, 7.0 * sin(cycle * TAU), 0)
	return breathing


## Lifts off the cushion and tucks the feet. It has no root motion, so it serves both directions.
func _shuffle(part: float) -> Dictionary:
	var lifted := Pose.both_sides(
		{hand_r = Vector3(0.3, 0.52, -0.04), fingers_r = Vector3(0.6, -0.2, -1)}
	)
	lifted.hips = SEATED_HIPS + Vector3.UP * 0.11
	lifted.hips_turn = Vector3(-6, 0, 0)
	lifted.chest_turn = Vector3(-22, 0, 0)
	lifted.head_turn = Vector3(-14, 0, 0)
	var first := lifted.merged({foot_l = Vector3(-0.15, 0.2, -0.36), foot_r = _seated().foot_r})
	var second := lifted.merged({foot_r = Vector3(0.15, 0.2, -0.36), foot_l = _seated().foot_l})
	return Pose.sample({0.0: _seated(), 0.33: first, 0.66: second, 1.0: _seated()}, part)


## From the left: swing the door, step on the sill, pull up by the frame and drop into the seat.
func _get_in_keys() -> Dictionary:
	var entry := Transform3D(Pose.turn(Vector3.UP * ENTRY_YAW), ENTRY)
	var start := Pose.standing({floor = ENTRY})
	for place: String in ["hips", "foot_l", "foot_r", "hand_l", "hand_r"]:
		start[place] = entry * start[place]
	for angles: String in ["hips_turn", "foot_turn_l", "foot_turn_r"]:
		start[angles] += Vector3.UP * ENTRY_YAW
	var sill := Vector3(-0.4, 0.09, -0.22)
	var pillar := Vector3(-0.5, 0.72, -0.58)
	var backrest := Vector3(-0.2, 0.74, 0.14)
	var near_foot := Vector3(-0.86, -0.46, -0.2)
	return {
		0.0: start,
		0.1: {foot_l = start.foot_l, reach_r = Vector3.ZERO},
		0.24:
		{
			hand_l = Vector3(-0.74, 0.52, -0.22),
			reach_l = Vector3.RIGHT,
			fingers_l = Vector3(0.6, 0, -1),
			palm_l = Vector3.DOWN,
			foot_l = start.foot_l.lerp(near_foot, 0.5) + Vector3.UP * 0.08,
			head_turn = Vector3(-18, 0, 0),
		},
		0.38:
		{
			hips = Vector3(-0.96, 0.36, -0.03),
			hips_turn = Vector3(-4, -64, 0),
			floor = ENTRY,
			foot_l = near_foot,
			foot_r = start.foot_r,
			foot_turn_r = start.foot_turn_r,
		},
		0.54: {foot_r = Vector3(-0.72, 0.12, -0.02)},
		0.68:
		{
			hips = Vector3(-0.8, 0.39, -0.1),
			hips_turn = Vector3(-8, -58, 0),
			chest_turn = Vector3(-22, 0, 0),
			foot_l = near_foot,
			foot_turn_l = start.foot_turn_l,
			foot_r = sill,
			foot_turn_r = Vector3(0, -40, 0),
			hand_l = pillar,
			fingers_l = Vector3(0.5, 0.3, -1),
			palm_l = Vector3(1, 0, 0.4),
			curl_l = Vector3(0.8, 0.8, 0.6),
			hand_r = backrest,
			reach_r = Vector3.RIGHT,
			fingers_r = Vector3(1, 0.2, 0),
			palm_r = Vector3.DOWN,
		},
		0.98:
		{
			hips = Vector3(-0.46, 0.68, -0.06),
			hips_turn = Vector3(-14, -26, 0),
			floor = Vector3(0, -0.1, 0),
			chest_turn = Vector3(-30, 0, -8),
			head_turn = Vector3(-20, 0, 0),
			foot_l = Vector3(-0.72, 0.02, -0.16),
			foot_turn_l = Vector3(-35, -25, 0),
			foot_r = sill,
			hand_l = pillar,
			hand_r = backrest + Vector3(0.14, 0, 0),
		},
		1.14:
		{
			foot_l = Vector3(-0.42, 0.17, -0.38),
			foot_r = Vector3(-0.1, 0.17, -0.38),
			floor = Vector3.ZERO,
			hand_r = Vector3(0.18, 0.56, -0.06),
		},
		1.32:
		{
			hips = Vector3(-0.06, 0.47, -0.01),
			hips_turn = Vector3(2, -3, 0),
			chest_turn = Vector3(-20, 0, 4),
			foot_r = _seated().foot_r,
			foot_turn_r = _seated().foot_turn_r,
			foot_l = Vector3(-0.22, 0.12, -0.48),
			hand_l = Vector3(-0.46, 0.6, -0.28),
		},
		GET_IN_TIME: _seated(),
	}
