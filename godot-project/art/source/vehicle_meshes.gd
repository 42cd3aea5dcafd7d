extends RefCounted
## The truck, its trailer and the tank. Parts that move have their origin at their pivot.

const LowPoly := preload("low_poly.gd")

const TEAL := Color("2b9c96")
const CREAM := Color("f3e9d2")
const DARK := Color("30333d")
const STEEL := Color("8d96a3")
const TAN := Color("b9793f")
const OLIVE := Color("7f8f4e")
const LAMP := Color("fff0b0")
const RED := Color("d9483b")
const GLASS: Dictionary[StringName, Color] = {&"glass": Color(0.75, 0.9, 1.0, 0.18)}
const MIRRORS: Array[Transform3D] = [Transform3D.IDENTITY, Transform3D.FLIP_X]


static func truck(art: LowPoly) -> void:
	art.paint(DARK)
	art.box(Vector3(0, 0.47, 0), Vector3(1.5, 0.15, 4.5), 0.02)
	art.box(Vector3(0, 0.49, 0.1), Vector3(1.86, 0.12, 2.3), 0.02)
	art.box(Vector3(0, 0.92, -2.31), Vector3(0.95, 0.36, 0.06), 0.02)
	art.tube(Vector3(-0.45, 1.24, -1.0), Vector3(-0.45, 1.37, -0.69), 0.025)
	art.box(Vector3(0, 0.48, 2.5), Vector3(0.1, 0.07, 0.5))
	art.paint(TEAL)
	art.prism(
		[
			Vector2(-2.3, 0.55),
			Vector2(-2.3, 1.1),
			Vector2(-2.16, 1.22),
			Vector2(-1.0, 1.3),
			Vector2(-1.0, 0.55)
		],
		-0.76,
		0.76,
		0.05
	)
	art.box(Vector3(0, 0.9, 2.34), Vector3(1.8, 0.6, 0.08), 0.02)
	art.box(Vector3(0, 0.87, 1.3), Vector3(1.8, 0.66, 0.08), 0.02)
	art.paint(CREAM)
	art.box(Vector3(0, 1.22, -0.94), Vector3(1.7, 0.2, 0.26), 0.05)
	art.box(Vector3(0, 1.262, -1.58), Vector3(0.42, 0.02, 1.12), 0.005, Vector3(-4, 0, 0))
	art.paint(STEEL)
	art.box(Vector3(0, 0.58, -2.38), Vector3(1.9, 0.16, 0.18), 0.04)
	art.box(Vector3(0, 0.56, 2.42), Vector3(1.8, 0.12, 0.12), 0.03)
	art.ball(Vector3(0, 0.56, 2.7), Vector3.ONE * 0.055)
	for bar in 5:
		art.box(Vector3(-0.32 + bar * 0.16, 0.92, -2.34), Vector3(0.05, 0.3, 0.03))
	art.paint(TAN)
	art.box(Vector3(0, 0.8, 1.82), Vector3(1.7, 0.06, 1.0))
	art.box(Vector3(0.35, 1.07, 1.75), Vector3(0.6, 0.5, 0.6), 0.03, Vector3(0, 10, 0))
	art.paint(RED)
	art.box(Vector3(-0.5, 1.05, 1.6), Vector3(0.36, 0.46, 0.18), 0.04)
	for mirror in MIRRORS:
		art.frame = mirror
		_add_truck_side(art)
	art.paint(Color.WHITE, &"glass")
	art.box(Vector3(0, 1.66, -0.92), Vector3(1.68, 0.72, 0.01), 0.0, Vector3(16, 0, 0))


## Hinged at its front edge, and the same on both faces.
static func truck_door(art: LowPoly) -> void:
	art.paint(TEAL)
	art.prism(
		[
			Vector2(0, 0),
			Vector2(0, 0.66),
			Vector2(0.94, 0.66),
			Vector2(0.94, 0.14),
			Vector2(0.8, 0)
		],
		-0.035,
		0.035,
		0.012
	)
	art.paint(CREAM)
	art.box(Vector3(0, 0.44, 0.47), Vector3(0.08, 0.13, 0.92), 0.005)
	art.paint(DARK)
	art.box(Vector3(0, 0.66, 0.47), Vector3(0.09, 0.035, 0.93), 0.01)
	art.box(Vector3(0, 0.57, 0.78), Vector3(0.12, 0.03, 0.14), 0.008)


## In the XY plane.
static func steering_wheel(art: LowPoly) -> void:
	var rim := PackedVector3Array()
	for step in 13:
		rim.append(Vector3.RIGHT.rotated(Vector3.BACK, TAU * (step + 0.5) / 12.0) * 0.18)
	art.paint(DARK)
	art.pipe(rim, 0.018)
	art.paint(STEEL)
	for spoke: Vector3 in [Vector3.LEFT, Vector3.RIGHT, Vector3.DOWN]:
		art.tube(Vector3(0, 0, -0.02), spoke * 0.17, 0.012, 4)
	art.paint(RED)
	art.tube(Vector3(0, 0, -0.04), Vector3(0, 0, 0.005), 0.045)


static func wheel(art: LowPoly) -> void:
	art.paint(DARK)
	for mirror in MIRRORS:
		art.frame = mirror
		art.paint(DARK)
		art.tube(Vector3.ZERO, Vector3(0.11, 0, 0), 0.44, 14)
		art.tube(Vector3(0.11, 0, 0), Vector3(0.17, 0, 0), 0.44, 14, 0.36)
		for nut in 5:
			var spot := Vector3(0.18, 0.15, 0).rotated(Vector3.RIGHT, TAU * nut / 5.0)
			art.tube(spot, spot + Vector3(0.012, 0, 0), 0.035, 5)
		art.paint(CREAM)
		art.tube(Vector3(0.16, 0, 0), Vector3(0.185, 0, 0), 0.26, 14, 0.23)
		art.paint(STEEL)
		art.tube(Vector3(0.18, 0, 0), Vector3(0.22, 0, 0), 0.07, 6)


static func trailer(art: LowPoly) -> void:
	art.paint(TAN)
	for plank in 6:
		art.color = TAN.darkened(0.08 * (plank % 2))
		art.box(Vector3(-0.75 + plank * 0.3, 0.6, 0), Vector3(0.29, 0.1, 2.5))
	art.paint(TEAL)
	art.box(Vector3(0, 0.8, -1.25), Vector3(1.86, 0.5, 0.07), 0.02)
	art.paint(STEEL)
	art.tube(Vector3(0, 0.65, 0), Vector3(0, 0.67, 0), 0.82, 16)
	art.box(Vector3(0, 0.56, -2.4), Vector3(0.14, 0.1, 0.3), 0.02)
	for mirror in MIRRORS:
		art.frame = mirror
		art.paint(DARK)
		art.tube(Vector3(0.6, 0.52, -1.2), Vector3(0, 0.54, -2.35), 0.045, 4)
		art.box(Vector3(0.25, 0.32, 1.35), Vector3(0.5, 0.04, 0.24))
		_add_fender(art, Vector3(1.1, 0.44, 0.25))
		art.paint(TEAL)
		art.box(Vector3(0.92, 0.8, 0), Vector3(0.07, 0.5, 2.55), 0.02)
		art.paint(CREAM)
		art.box(Vector3(0.92, 0.95, 0), Vector3(0.08, 0.1, 2.5))
		art.paint(RED)
		art.box(Vector3(0.8, 0.58, 1.27), Vector3(0.18, 0.09, 0.04))


## The post that turns with the gunner, who stands at the origin.
static func gun_post(art: LowPoly) -> void:
	art.paint(DARK)
	art.tube(Vector3.ZERO, Vector3(0, 0.03, 0), 0.76, 16)
	art.tube(Vector3(0, 0, -0.62), Vector3(0, 0.3, -0.62), 0.12, 8, 0.05)
	art.tube(Vector3(0, 0.3, -0.62), Vector3(0, 1.2, -0.62), 0.045)


static func gun(art: LowPoly) -> void:
	art.paint(DARK)
	art.box(Vector3(0, 0.03, -0.03), Vector3(0.15, 0.17, 0.46), 0.02)
	art.tube(Vector3(0, 0.05, -0.2), Vector3(0, 0.05, -1.05), 0.025)
	art.tube(Vector3(0, 0.05, -1.0), Vector3(0, 0.05, -1.12), 0.03, 8, 0.045)
	art.paint(STEEL)
	art.tube(Vector3(0, 0.05, -0.26), Vector3(0, 0.05, -0.7), 0.05)
	art.paint(OLIVE)
	art.box(Vector3(0.17, -0.02, -0.05), Vector3(0.18, 0.18, 0.14), 0.015)
	for mirror in MIRRORS:
		art.frame = mirror
		art.paint(TEAL)
		art.box(Vector3(0.22, 0.04, -0.27), Vector3(0.32, 0.42, 0.025), 0.01, Vector3(0, -18, 0))
		art.paint(TAN)
		art.pipe(
			[
				Vector3(0.05, 0.09, 0.18),
				Vector3(0.13, 0.09, 0.25),
				Vector3(0.13, -0.04, 0.25),
				Vector3(0.05, -0.04, 0.18)
			],
			0.016
		)


static func tank_hull(art: LowPoly) -> void:
	art.paint(OLIVE)
	art.prism(
		[
			Vector2(-1.9, 0.35),
			Vector2(-2.35, 0.85),
			Vector2(-1.85, 1.3),
			Vector2(1.8, 1.3),
			Vector2(2.2, 1.0),
			Vector2(2.0, 0.35)
		],
		-1.0,
		1.0,
		0.05
	)
	_add_hatch(art, Vector3(-0.45, 1.3, -1.4))
	art.paint(DARK)
	for slat in 4:
		art.box(Vector3(0, 1.31, 1.3 + slat * 0.13), Vector3(1.3, 0.04, 0.06))
	for mirror in MIRRORS:
		art.frame = mirror
		art.paint(DARK)
		art.prism(
			[
				Vector2(-1.6, 0),
				Vector2(-2.2, 0.5),
				Vector2(-2.1, 0.85),
				Vector2(2.05, 0.85),
				Vector2(2.15, 0.5),
				Vector2(1.6, 0)
			],
			0.95,
			1.5,
			0.04
		)
		art.tube(Vector3(0.6, 1.0, 2.1), Vector3(0.6, 1.15, 2.4), 0.07)
		for roller in 5:
			var hub := Vector3(1.5, 0.39, -1.44 + roller * 0.72)
			art.paint(OLIVE.darkened(0.15))
			art.tube(hub, hub + Vector3(0.04, 0, 0), 0.31, 10, 0.27)
			art.paint(STEEL)
			art.tube(hub, hub + Vector3(0.08, 0, 0), 0.09, 6)
		art.paint(OLIVE.lightened(0.08))
		art.prism(
			[Vector2(-2.35, 0.78), Vector2(-2.05, 1.0), Vector2(2.05, 1.0), Vector2(2.3, 0.78)],
			0.92,
			1.58,
			0.03
		)
		art.paint(TAN)
		art.box(Vector3(1.25, 1.13, 1.3), Vector3(0.42, 0.26, 0.9), 0.03)
		art.paint(LAMP)
		art.tube(Vector3(0.75, 1.1, -2.0), Vector3(0.75, 1.1, -2.22), 0.1)


static func tank_turret(art: LowPoly) -> void:
	art.paint(OLIVE.lightened(0.06))
	art.loft(
		[
			LowPoly.ring(Vector3.ZERO, 0.8, 0.85),
			LowPoly.ring(Vector3(0, 0.2, 0.05), 0.98, 1.05),
			LowPoly.ring(Vector3(0, 0.68, 0.1), 0.74, 0.8)
		],
		8,
		Basis.IDENTITY,
		0.85
	)
	_add_hatch(art, Vector3(0, 0.68, 0.2))
	art.paint(DARK)
	art.tube(Vector3(0.55, 0.6, 0.6), Vector3(0.6, 2.0, 0.75), 0.01, 4)
	art.paint(RED)
	art.prism([Vector2(0.74, 1.98), Vector2(0.72, 1.76), Vector2(1.15, 1.85)], 0.59, 0.6)
	art.paint(CREAM)
	for x: float in [-1.0, 1.0]:
		art.box(
			Vector3(0.815 * x, 0.43, 0.08), Vector3(0.02, 0.16, 0.6), 0.0, Vector3(0, 0, 25 * x)
		)


static func tank_barrel(art: LowPoly) -> void:
	art.paint(OLIVE.darkened(0.15))
	art.box(Vector3.ZERO, Vector3(0.55, 0.4, 0.45), 0.08)
	art.tube(Vector3.ZERO, Vector3(0, 0, -0.8), 0.13)
	art.tube(Vector3(0, 0, -0.8), Vector3(0, 0, -2.1), 0.085)
	art.paint(DARK)
	art.tube(Vector3(0, 0, -2.0), Vector3(0, 0, -2.3), 0.125)


static func _add_truck_side(art: LowPoly) -> void:
	art.paint(TEAL)
	art.box(Vector3(0.82, 0.92, -1.07), Vector3(0.22, 0.74, 0.16), 0.03)
	art.box(Vector3(0.89, 0.88, 0.065), Vector3(0.08, 0.68, 0.19), 0.015)
	art.box(Vector3(0.86, 0.88, 1.75), Vector3(0.14, 0.68, 1.27), 0.02)
	art.paint(CREAM)
	art.box(Vector3(0.89, 1.0, 0.065), Vector3(0.09, 0.13, 0.18))
	art.box(Vector3(0.865, 1.0, 1.75), Vector3(0.145, 0.13, 1.24))
	art.pipe(
		[Vector3(0.86, 1.28, -1.03), Vector3(0.84, 2.02, -0.82), Vector3(0, 2.02, -0.82)], 0.035
	)
	art.pipe([Vector3(0.85, 1.2, 1.3), Vector3(0.76, 2.05, 1.34), Vector3(0, 2.05, 1.34)], 0.04)
	art.pipe([Vector3(0.76, 2.03, 1.35), Vector3(0.85, 1.2, 2.2)], 0.035)
	art.paint(DARK)
	art.box(Vector3(1.02, 1.42, -0.98), Vector3(0.2, 0.13, 0.05), 0.015)
	art.tube(Vector3(0.3, 2.14, 1.38), Vector3(0.3, 2.14, 1.27), 0.09)
	_add_fender(art, Vector3(0.92, 0.44, -1.68))
	_add_fender(art, Vector3(0.96, 0.44, 1.75))
	art.paint(LAMP)
	art.tube(Vector3(0.6, 0.97, -2.28), Vector3(0.6, 0.97, -2.35), 0.115, 10)
	art.tube(Vector3(0.3, 2.14, 1.28), Vector3(0.3, 2.14, 1.26), 0.075)
	art.paint(RED)
	art.box(Vector3(0.76, 1.0, 2.39), Vector3(0.14, 0.2, 0.04), 0.01)
	for z: float in [-0.25, 0.88]:
		art.paint(DARK)
		art.box(Vector3(0.45, 0.66, z - 0.05), Vector3(0.46, 0.22, 0.42))
		art.paint(TAN)
		art.box(Vector3(0.45, 0.83, z - 0.08), Vector3(0.58, 0.14, 0.54), 0.04)
		art.box(Vector3(0.45, 1.16, z + 0.22), Vector3(0.56, 0.62, 0.12), 0.04, Vector3(8, 0, 0))


static func _add_fender(art: LowPoly, hub: Vector3) -> void:
	art.paint(DARK)
	art.box(hub + Vector3(0, 0.56, 0), Vector3(0.4, 0.05, 0.66), 0.015)
	for end: float in [-1.0, 1.0]:
		art.box(
			hub + Vector3(0, 0.39, 0.45 * end),
			Vector3(0.4, 0.05, 0.46),
			0.015,
			Vector3(52 * end, 0, 0)
		)


static func _add_hatch(art: LowPoly, center: Vector3) -> void:
	art.paint(OLIVE.darkened(0.2))
	art.tube(center, center + Vector3.UP * 0.1, 0.42, 10, 0.38)
	art.paint(DARK.darkened(0.4))
	art.tube(center, center + Vector3.UP * 0.105, 0.32, 10)
