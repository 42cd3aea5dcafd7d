extends RefCounted
## The humanoid's clips on foot. They play in place.

const Pose := preload("humanoid_pose.gd")

## Metres per second, seconds per cycle, the part of it that a foot is down, and the gait's shape.
const GAITS := {
	"walk": {speed = 1.6, period = 0.9, down = 0.56, lift = 0.1, hips = 0.915, lean = 4.0},
	"run": {speed = 4.8, period = 0.64, down = 0.3, lift = 0.34, hips = 0.9, lean = 13.0},
	"crouch_walk": {speed = 1.3, period = 0.9, down = 0.56, lift = 0.08, hips = 0.6, lean = 14.0},
}

var _pose := Pose.new()


func add_to(clips: Dictionary[String, Animation]) -> void:
	clips["idle"] = _bake(3.0, _idle)
	clips["crouch"] = _bake(3.0, _crouch)
	clips["jump"] = _bake(0.8, _jump)
	for gait: String in GAITS:
		clips[gait] = _bake(GAITS[gait].period, _stride.bind(GAITS[gait]))


func _bake(length: float, controls_at: Callable) -> Animation:
	var pose_at := func(time: float) -> Dictionary:
		return _pose.solve(controls_at.call(time / length))
	return _pose.rig.bake(length, true, ["Root", "Hips"], pose_at)


## The left foot is ahead, and the knees and the elbows are loose.
func _idle(cycle: float) -> Dictionary:
	var controls := _breathing(cycle)
	var sway := Vector3(0, 0.004, -0.012) * sin(cycle * TAU)
	controls.hips += Vector3(0.01, -0.022, 0)
	controls.hips_turn = Vector3(0, -12, 0)
	controls.chest_turn += Vector3(-2, 9, 0)
	controls.foot_l = Vector3(-0.15, 0.09, -0.12)
	controls.foot_r = Vector3(0.18, 0.09, 0.11)
	controls.foot_turn_l = Vector3(0, 3, 0)
	controls.foot_turn_r = Vector3(0, -28, 0)
	controls.hang_l = Vector3(-0.12, -0.485, -0.13) + sway
	controls.hang_r = Vector3(0.11, -0.5, -0.08) + sway
	return controls.merged(Pose.both_sides({curl_r = Vector3(0.5, 0.38, 0.3)}), true)


func _breathing(cycle: float) -> Dictionary:
	var breath := sin(cycle * TAU)
	var controls := Pose.standing()
	controls.hips += Vector3(0.008 * cos(cycle * TAU), 0.003 * breath, 0)
	controls.chest_turn = Vector3(1.5 * breath, 0, cos(cycle * TAU))
	controls.head_turn = Vector3(breath, 3.0 * cos(cycle * TAU), 0)
	return controls


func _crouch(cycle: float) -> Dictionary:
	var controls := _breathing(cycle)
	controls.hips += Vector3(0, -0.36, 0.06)
	controls.hips_turn = Vector3(-10, 0, 0)
	controls.chest_turn.x -= 14.0
	controls.foot_l = Vector3(-0.16, 0.09, -0.14)
	controls.foot_r = Vector3(0.16, 0.14, 0.16)
	controls.foot_turn_r = Vector3(-28, -14, 0)
	return controls.merged(Pose.both_sides({hang_r = Vector3(0.04, -0.38, -0.26)}), true)


func _jump(cycle: float) -> Dictionary:
	var drift := Vector3.UP * 0.02 * sin(cycle * TAU)
	var controls := Pose.standing(Pose.both_sides({hang_r = Vector3(0.24, -0.36, -0.12) + drift}))
	controls.chest_turn = Vector3(-8, 0, 0)
	controls.foot_l = Vector3(-0.11, 0.36, -0.14) + drift
	controls.foot_r = Vector3(0.11, 0.26, 0.22) - drift
	controls.foot_turn_l = Vector3(-15, 0, 0)
	controls.foot_turn_r = Vector3(-45, 0, 0)
	return controls


func _stride(cycle: float, gait: Dictionary) -> Dictionary:
	var runs: bool = gait.down < 0.5
	var swing := cos(cycle * TAU)
	# A walker is highest over the planted foot, where a runner is lowest.
	var bounce := cos((cycle - gait.down / 2.0) * 2.0 * TAU) * (-0.035 if runs else 0.022)
	var controls := Pose.standing()
	controls.hips = Vector3(0.012 * sin(cycle * TAU), gait.hips + bounce, 0)
	controls.hips_turn = Vector3(-gait.lean * 0.5, 7.0 * swing, 0)
	controls.chest_turn = Vector3(-gait.lean * 0.6, -16.0 * swing, 0)
	controls.merge(_step(cycle, gait), true)
	controls.merge(Pose.mirrored(_step(fmod(cycle + 0.5, 1.0), gait)), true)
	return controls


## The right limbs, from the moment that the heel lands.
func _step(cycle: float, gait: Dictionary) -> Dictionary:
	var runs: bool = gait.down < 0.5
	var half: float = gait.speed * gait.period * gait.down / 2.0
	var foot := Vector3(0.09, 0.09, 0.1 if runs else 0.04)
	var pitch := 0.0
	if cycle < gait.down:
		var planted: float = cycle / gait.down
		foot.z += lerpf(-half, half, planted)
		pitch = (
			14.0 * (1.0 - smoothstep(0.0, 0.25, planted)) - 42.0 * smoothstep(0.55, 1.0, planted)
		)
	else:
		var lifted: float = (cycle - gait.down) / (1.0 - gait.down)
		var carry := 0.55 if runs else 0.15
		foot.z += bezier_interpolate(half, half + carry, -half - carry, -half, lifted)
		foot.y += gait.lift * sin(PI * pow(lifted, 0.8))
		pitch = (
			lerpf(-42.0, 14.0, smoothstep(0.2, 1.0, lifted)) - gait.lift * 90.0 * sin(PI * lifted)
		)
	foot.y += 0.12 * sin(deg_to_rad(clampf(-pitch, 0.0, 42.0)))
	var back := cos((cycle + 0.06) * TAU)
	var limbs := {foot_r = foot, foot_turn_r = Vector3(pitch, -4, 0)}
	limbs.hang_r = Vector3(0.07, -0.51, -0.06).rotated(Vector3.RIGHT, -0.4 * back)
	if runs:
		limbs.hang_r = Vector3(0.04 + 0.05 * back, -0.3, -0.2).rotated(Vector3.RIGHT, -0.8 * back)
		limbs.curl_r = Vector3(0.9, 0.85, 0.7)
	return limbs
