extends RefCounted
## The horse: its bones, its saddled mesh and its gaits.

const LowPoly := preload("low_poly.gd")
const Rig := preload("rig.gd")

const TINTS: Dictionary[StringName, Color] = {&"coat": Color("a8663a")}
const MANE := Color("3a2a26")
const CREAM := Color("f3e9d2")
const LEATHER := Color("5c3a26")
const ALONG_Z := Basis(Vector3.RIGHT, Vector3.FORWARD, Vector3.UP)
const LEGS: Dictionary[String, Vector3] = {
	"FrontLeft": Vector3(-0.17, 1.08, -0.5),
	"FrontRight": Vector3(0.17, 1.08, -0.5),
	"HindLeft": Vector3(-0.17, 1.08, 0.55),
	"HindRight": Vector3(0.17, 1.08, 0.55),
}
const SEGMENT := 0.48
## Seconds per cycle, half a stride in metres, and when in the cycle each of LEGS lands.
const GAITS := {
	"idle":
	{
		period = 4.0,
		half = 0.0,
		down = 1.0,
		lift = 0.0,
		drop = 0.005,
		rock = 0.003,
		lands = [0, 0, 0, 0]
	},
	"walk":
	{
		period = 0.8,
		half = 0.36,
		down = 0.55,
		lift = 0.16,
		drop = 0.06,
		rock = 0.015,
		lands = [0.25, 0.75, 0, 0.5]
	},
	"gallop":
	{
		period = 0.52,
		half = 0.5,
		down = 0.26,
		lift = 0.42,
		drop = 0.08,
		rock = 0.085,
		lands = [0.36, 0.5, 0, 0.12]
	},
}

var rig := Rig.new()


func _init() -> void:
	rig.add("Body", "", Vector3(0, 1.2, 0))
	rig.add("Neck", "Body", Vector3(0, 1.3, -0.55))
	rig.add("Head", "Neck", Vector3(0, 1.92, -0.98))
	rig.add("Tail", "Body", Vector3(0, 1.4, 0.8))
	for leg in LEGS:
		rig.add(leg + "Upper", "Body", LEGS[leg])
		rig.add(leg + "Lower", leg + "Upper", LEGS[leg] + Vector3.DOWN * SEGMENT)
		rig.add(leg + "Hoof", leg + "Lower", LEGS[leg] + Vector3.DOWN * SEGMENT * 2.0)


func build_mesh() -> ArrayMesh:
	var art := LowPoly.new(rig.names)
	_add_body(art)
	_add_head(art)
	_add_saddle(art)
	for leg in LEGS:
		_add_leg(art, leg)
	return art.commit(TINTS)


func build_clips() -> Dictionary[String, Animation]:
	var clips: Dictionary[String, Animation] = {}
	for gait: String in GAITS:
		clips[gait] = rig.bake(GAITS[gait].period, true, ["Body"], _pose_at.bind(GAITS[gait]))
	return clips


static func _pitched(angle: float) -> Transform3D:
	return Transform3D(Basis(Vector3.RIGHT, angle))


func _pose_at(time: float, gait: Dictionary) -> Dictionary:
	var cycle: float = time / gait.period
	var pitch: float = gait.rock * cos(cycle * TAU)
	var height: float = 1.2 - gait.drop - gait.rock * 0.7 * sin(cycle * TAU)
	var body := _pitched(pitch).translated(Vector3.UP * height)
	var pose := {
		"Body": body,
		"Neck": _pitched(-gait.lift * 0.7 + (0.04 + gait.rock) * sin(cycle * TAU + 2.0)),
		"Head": _pitched(gait.lift * 0.6),
		"Tail":
		_pitched(-gait.lift * 2.2 - pitch * 2.0).rotated(Vector3.BACK, 0.18 * sin(cycle * TAU)),
	}
	for index in LEGS.size():
		var leg: String = LEGS.keys()[index]
		var step := fposmod(cycle - gait.lands[index], 1.0)
		var lifted := 0.0 if step <= gait.down else inverse_lerp(gait.down, 1.0, step)
		var hoof := LEGS[leg] + Vector3.DOWN * SEGMENT * 2.0
		hoof.z += gait.half * (cos(lifted * PI) if lifted > 0.0 else 2.0 * step / gait.down - 1.0)
		hoof.y += gait.lift * sin(lifted * PI)
		var reach := body.inverse() * hoof - (LEGS[leg] - rig.origin_of("Body"))
		# Knees bend forwards and hocks backwards.
		var bend := acos(minf(reach.length() / (2.0 * SEGMENT), 1.0)) * -signf(LEGS[leg].z)
		var swing := atan2(-reach.z, -reach.y)
		pose[leg + "Upper"] = _pitched(swing + bend)
		pose[leg + "Lower"] = _pitched(-2.0 * bend)
		pose[leg + "Hoof"] = _pitched(bend - swing - pitch - gait.lift * 3.0 * sin(lifted * PI))
	return pose


func _add_body(art: LowPoly) -> void:
	art.weights = {"Body": 1.0}
	art.paint(Color.WHITE, &"coat")
	var barrel: Array[LowPoly.Ring] = []
	for section: Vector4 in [
		Vector4(-0.8, 1.2, 0.13, 0.16),
		Vector4(-0.6, 1.2, 0.27, 0.32),
		Vector4(-0.2, 1.16, 0.28, 0.31),
		Vector4(0.2, 1.17, 0.28, 0.28),
		Vector4(0.58, 1.23, 0.3, 0.29),
		Vector4(0.84, 1.25, 0.16, 0.18)
	]:
		barrel.append(LowPoly.ring(Vector3(0, section.y, section.x), section.z, section.w))
	art.loft(barrel, 10, ALONG_Z)
	var neck: Array[LowPoly.Ring] = [
		LowPoly.ring(Vector3(0, 1.25, -0.52), 0.21, 0.3),
		LowPoly.ring(Vector3(0, 1.55, -0.74), 0.14, 0.22, {"Neck": 0.8, "Body": 0.2}),
		LowPoly.ring(Vector3(0, 1.93, -0.98), 0.095, 0.13, {"Neck": 0.6, "Head": 0.4}),
	]
	art.loft(neck, 8, Basis(Vector3.RIGHT, -0.55))
	art.paint(MANE)
	art.weights = {"Neck": 1.0}
	for lock in 5:
		art.box(
			Vector3(0, 1.58 + lock * 0.105, -0.47 - lock * 0.1),
			Vector3(0.07, 0.2, 0.17),
			0.025,
			Vector3(-20, 0, 0)
		)
	art.weights = {"Tail": 1.0}
	art.loft(
		[
			LowPoly.ring(Vector3(0, 1.42, 0.82), 0.04, 0.05),
			LowPoly.ring(Vector3(0, 1.25, 0.98), 0.09, 0.1),
			LowPoly.ring(Vector3(0, 0.85, 1.03), 0.08, 0.09),
			LowPoly.ring(Vector3(0, 0.58, 1.0), 0.01, 0.02)
		],
		6
	)


func _add_head(art: LowPoly) -> void:
	art.weights = {"Head": 1.0}
	art.frame = _pitched(-0.65).translated(rig.origin_of("Head"))
	art.paint(Color.WHITE, &"coat")
	art.loft(
		[
			LowPoly.ring(Vector3(0, 0.02, 0.1), 0.07, 0.08),
			LowPoly.ring(Vector3(0, -0.01, -0.08), 0.12, 0.155),
			LowPoly.ring(Vector3(0, 0.01, -0.4), 0.075, 0.09)
		],
		8,
		ALONG_Z
	)
	for x: float in [-1.0, 1.0]:
		art.paint(Color.WHITE, &"coat")
		art.tube(Vector3(0.06 * x, 0.08, 0.04), Vector3(0.09 * x, 0.24, 0.15), 0.04, 4, 0.005)
		art.paint(MANE)
		art.ball(Vector3(0.102 * x, 0.06, -0.12), Vector3.ONE * 0.024, 6, 3)
	art.box(Vector3(0, 0.13, 0), Vector3(0.08, 0.05, 0.17), 0.02)
	art.paint(CREAM)
	art.box(Vector3(0, 0.113, -0.24), Vector3(0.05, 0.012, 0.3), 0.0, Vector3(-7, 0, 0))
	art.paint(Color("5b4238"))
	art.box(Vector3(0, 0.005, -0.45), Vector3(0.145, 0.165, 0.16), 0.04)
	art.frame = Transform3D.IDENTITY
	art.paint(LEATHER)
	for x: float in [-1.0, 1.0]:
		art.loft(
			[
				LowPoly.ring(Vector3(0.08 * x, 1.67, -1.28), 0.006, 0.012),
				LowPoly.ring(Vector3(0.18 * x, 1.6, -0.8), 0.006, 0.012, {"Neck": 1.0}),
				LowPoly.ring(Vector3(0.1 * x, 1.78, -0.38), 0.006, 0.012, {"Body": 1.0})
			],
			4,
			ALONG_Z
		)


func _add_saddle(art: LowPoly) -> void:
	art.weights = {"Body": 1.0}
	art.paint(Color("2b9c96"))
	art.loft(
		[
			LowPoly.ring(Vector3(0, 1.27, -0.34), 0.3, 0.245),
			LowPoly.ring(Vector3(0, 1.25, 0.3), 0.305, 0.245)
		],
		10,
		ALONG_Z
	)
	art.paint(LEATHER)
	art.box(Vector3(0, 1.49, 0), Vector3(0.32, 0.09, 0.52), 0.035)
	art.box(Vector3(0, 1.56, 0.23), Vector3(0.3, 0.16, 0.07), 0.03, Vector3(22, 0, 0))
	art.box(Vector3(0, 1.56, -0.26), Vector3(0.14, 0.15, 0.08), 0.03)
	for x: float in [-1.0, 1.0]:
		art.paint(LEATHER)
		art.pipe(
			[
				Vector3(0.15 * x, 1.5, -0.1),
				Vector3(0.3 * x, 1.33, -0.14),
				Vector3(0.36 * x, 0.95, -0.22)
			],
			0.016,
			4
		)
		art.paint(Color("c9ccd2"))
		art.pipe(
			[
				Vector3(0.36 * x, 0.96, -0.22),
				Vector3(0.45 * x, 0.8, -0.22),
				Vector3(0.3 * x, 0.8, -0.22),
				Vector3(0.36 * x, 0.96, -0.22)
			],
			0.01,
			4
		)


func _add_leg(art: LowPoly, leg: String) -> void:
	art.frame = Transform3D.IDENTITY.translated(LEGS[leg] * Vector3(1, 0, 1))
	var haunch := 0.22 if leg.begins_with("Hind") else 0.16
	art.weights = {leg + "Lower": 1.0}
	art.paint(Color.WHITE, &"coat")
	var rings: Array[LowPoly.Ring] = [
		LowPoly.ring(Vector3(0, 1.3, 0), 0.09, haunch * 0.8, {"Body": 1.0}),
		LowPoly.ring(Vector3(0, 1.02, 0), 0.125, haunch, {"Body": 0.3, leg + "Upper": 0.7}),
		LowPoly.ring(Vector3(0, 0.7, 0), 0.062, 0.075, {leg + "Upper": 1.0}),
		LowPoly.ring(Vector3(0, 0.6, 0), 0.064, 0.075, {leg + "Upper": 0.5, leg + "Lower": 0.5}),
		LowPoly.ring(Vector3(0, 0.5, 0), 0.047, 0.052),
		LowPoly.ring(Vector3(0, 0.3, 0), 0.044, 0.048),
	]
	art.loft(rings, 8)
	art.paint(CREAM)
	art.loft(
		[
			LowPoly.ring(Vector3(0, 0.3, 0), 0.044, 0.048),
			LowPoly.ring(Vector3(0, 0.09, 0), 0.064, 0.07, {leg + "Hoof": 1.0})
		],
		8
	)
	art.weights = {leg + "Hoof": 1.0}
	art.paint(MANE)
	art.tube(Vector3(0, 0.09, 0), Vector3(0, 0, -0.015), 0.064, 8, 0.08)
