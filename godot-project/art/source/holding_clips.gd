extends RefCounted
## The humanoid's held poses and actions, posed for a camera at the eyes, (0, 1.68, -0.08).
##
## A pose places the item; the hands follow from it. The off hand's controls are in its frame.

const Pose := preload("humanoid_pose.gd")

const RIFLE := {
	item = Vector3(0.135, 1.48, -0.37),
	item_turn = Vector3.ZERO,
	chest_turn = Vector3(-4, -32, 0),
	hand_l = Vector3(-0.055, -0.015, -0.15),
	fingers_l = Vector3(0.7, 0.2, -0.7),
	palm_l = Vector3(0.2, 1, 0),
	curl_l = Vector3(0.7, 0.6, 0.1),
	elbow_l = Vector3(-0.5, -1, 0),
	elbow_r = Vector3(0.6, -1, 0.2),
	curl_r = Vector3(0.95, 0.55, 0.8),
	reach_l = Vector3.RIGHT,
	reach_r = Vector3.RIGHT,
}
const PISTOL := {
	item = Vector3(0.16, 1.5, -0.5),
	chest_turn = Vector3(-2, 8, 0),
	hand_l = Vector3(-0.3, -0.4, 0.3),
	fingers_l = Vector3(0.25, 0, -1),
	palm_l = Vector3.RIGHT,
	curl_l = Vector3(0.4, 0.3, 0.2),
	elbow_l = Vector3(-0.4, -0.6, 0.6),
	reach_l = Vector3.ZERO,
}
const RIFLE_STANCES := {
	"idle": {},
	"sprint":
	{
		item = Vector3(0.12, 1.41, -0.34),
		item_turn = Vector3(12, 48, 14),
		chest_turn = Vector3(-8, -12, 0)
	},
	"crouch": {item = Vector3(0.11, 1.49, -0.36), item_turn = Vector3(0, 0, 14)},
	"aim": {item = Vector3(0, 1.552, -0.34), head_turn = Vector3(-6, 0, -8)},
}
const PISTOL_STANCES := {
	"idle": {},
	"sprint": {item = Vector3(0.22, 1.48, -0.39), item_turn = Vector3(52, 8, 0)},
	"crouch": {item = Vector3(0.13, 1.51, -0.45), item_turn = Vector3(0, 0, 14)},
	"aim":
	{
		item = Vector3(0, 1.578, -0.52),
		chest_turn = Vector3(-5, 0, 0),
		reach_l = Vector3.RIGHT,
		hand_l = Vector3(-0.058, -0.022, 0.058),
		curl_l = Vector3(0.7, 0.7, 0.3),
		elbow_l = Vector3(-0.6, -1, 0.2),
	},
}

var _pose := Pose.new()
var _rifle := Pose.standing(RIFLE).merged({hips = Vector3(0, 0.96, 0)}, true)
var _pistol := _rifle.merged(PISTOL, true)


func add_poses_to(clips: Dictionary[String, Animation]) -> void:
	for stance: String in RIFLE_STANCES:
		clips["rifle_" + stance] = _hold(_rifle.merged(RIFLE_STANCES[stance], true), stance)
		clips["pistol_" + stance] = _hold(_pistol.merged(PISTOL_STANCES[stance], true), stance)


func add_actions_to(clips: Dictionary[String, Animation]) -> void:
	clips["swing"] = _swing()
	clips["rifle_reload"] = _reload(_rifle, Vector3(-0.05, -0.07, -0.03))
	clips["pistol_reload"] = _reload(_pistol, Vector3(-0.045, -0.09, 0.06))


## A sprint swings the item in step with the run; the other stances hold still.
func _hold(controls: Dictionary, stance: String) -> Animation:
	var length := 0.64
	var sway := 0.014 if stance == "sprint" else 0.0
	var pose_at := func(time: float) -> Dictionary:
		var angle := TAU * time / length
		var item: Vector3 = controls.item + Vector3(sin(angle), 0.6 * cos(2.0 * angle), 0) * sway
		return _solve(controls.merged({item = item}, true))
	return _pose.rig.bake(length, true, [], pose_at)


## Tips the item over, fetches a magazine from the belt and slaps it in at [param well].
func _reload(held: Dictionary, well: Vector3) -> Animation:
	var tipped := {item = Vector3(0.1, 1.52, -0.42), item_turn = Vector3(20, 22, -28)}
	var at_well := {hand_l = well, reach_l = Vector3.RIGHT}
	var keys := {
		0.0: held,
		0.3: tipped.merged(at_well),
		0.6: {hand_l = well + Vector3(-0.02, -0.36, 0.16)},
		0.85: tipped.merged({hand_l = well + Vector3(0, -0.08, 0)}),
		0.95: at_well.merged({item = tipped.item + Vector3.UP * 0.025}),
		1.1: tipped.merged(at_well),
		1.4: held,
	}
	var pose_at := func(time: float) -> Dictionary: return _solve(Pose.sample(keys, time))
	return _pose.rig.bake(1.4, false, [], pose_at)


## Winds up to the right, and cuts across the view.
func _swing() -> Animation:
	var guard := {item = Vector3(0.22, 1.15, -0.4), item_turn = Vector3(-20, 0, 0)}
	var keys := {
		0.0: _pistol.merged(guard, true),
		0.16:
		{
			item = Vector3(0.4, 1.28, -0.34),
			item_turn = Vector3(5, -20, -40),
			chest_turn = Vector3(2, -18, 0)
		},
		0.26: {item = Vector3(0.14, 1.2, -0.52), item_turn = Vector3(-35, 25, -55)},
		0.36:
		{
			item = Vector3(-0.12, 1.06, -0.42),
			item_turn = Vector3(-45, 95, -55),
			chest_turn = Vector3(-8, 16, 0)
		},
		0.65: _pistol.merged(guard, true),
	}
	var pose_at := func(time: float) -> Dictionary: return _solve(Pose.sample(keys, time))
	return _pose.rig.bake(0.65, false, [], pose_at)


func _solve(held: Dictionary) -> Dictionary:
	var item := Transform3D(Pose.turn(held.item_turn), held.item)
	var rig := _pose.rig
	var hand := item * rig.local_rest(rig.names.find("weapon_r")).inverse()
	var hands := {
		hand_r = hand.origin,
		fingers_r = hand.basis.x,
		palm_r = -hand.basis.y,
		hand_l = item * held.hand_l,
		fingers_l = item.basis * held.fingers_l,
		palm_l = item.basis * held.palm_l,
	}
	return _pose.solve(held.merged(hands, true))
