extends RefCounted
## The car, the motorcycle and the bus. Parts that move have their origin at their pivot.

const LowPoly := preload("low_poly.gd")

const CREAM := Color("f3e9d2")
const DARK := Color("30333d")
const STEEL := Color("8d96a3")
const CHROME := Color("c9ccd2")
const TAN := Color("b9793f")
const LAMP := Color("fff0b0")
const RED := Color("d9483b")
const BLUE := Color("3f7fd1")
const YELLOW := Color("f0b73a")
const MIRRORS: Array[Transform3D] = [Transform3D.IDENTITY, Transform3D.FLIP_X]
const BUS_ROWS: Array[float] = [-0.8, 0.3, 1.4, 2.5]


static func car(art: LowPoly) -> void:
	art.paint(DARK)
	art.box(Vector3(0, 0.27, 0), Vector3(1.66, 0.08, 1.75), 0.02)
	art.box(Vector3(0, 0.5, -1.4), Vector3(1.2, 0.46, 1.05))
	art.box(Vector3(0, 0.5, 1.3), Vector3(1.2, 0.46, 1.2))
	art.tube(Vector3(-0.4, 0.87, -0.66), Vector3(-0.4, 1.0, -0.34), 0.022)
	for x: float in [-0.52, -0.28]:
		art.tube(Vector3(x, 0.9, -0.6), Vector3(x, 0.9, -0.56), 0.045, 10)
	art.box(Vector3(0, 0.62, -2.0), Vector3(0.8, 0.22, 0.06), 0.02)
	art.paint(BLUE)
	var bonnet := [Vector2(-2, 0.72), Vector2(-1.93, 0.84), Vector2(-0.76, 1), Vector2(-0.76, 0.72)]
	art.prism(bonnet, -0.86, 0.86, 0.04)
	var boot := [Vector2(0.6, 0.72), Vector2(0.6, 1), Vector2(1.85, 0.96), Vector2(1.95, 0.72)]
	art.prism(boot, -0.86, 0.86, 0.04)
	art.box(Vector3(0, 0.57, -1.9), Vector3(1.72, 0.42, 0.2), 0.04)
	art.box(Vector3(0, 0.57, 1.85), Vector3(1.72, 0.42, 0.2), 0.04)
	art.paint(CREAM)
	art.box(Vector3(0, 0.88, -0.68), Vector3(1.56, 0.2, 0.22), 0.05)
	art.box(Vector3(0, 1.6, 0.37), Vector3(1.46, 0.07, 1.62), 0.03)
	art.box(Vector3(0, 0.6, 1.955), Vector3(0.4, 0.12, 0.02))
	art.paint(CHROME)
	art.box(Vector3(0, 0.4, -2.03), Vector3(1.76, 0.1, 0.14), 0.035)
	art.box(Vector3(0, 0.4, 1.98), Vector3(1.76, 0.1, 0.14), 0.035)
	for bar in 3:
		art.box(Vector3(0, 0.56 + bar * 0.06, -2.03), Vector3(0.74, 0.018, 0.02))
	for mirror in MIRRORS:
		art.frame = mirror
		_add_car_side(art)
	art.paint(Color.WHITE, &"glass")
	art.box(Vector3(0, 1.28, -0.6), Vector3(1.46, 0.68, 0.01), 0.0, Vector3(32, 0, 0))
	art.box(Vector3(0, 1.27, 1.36), Vector3(1.46, 0.72, 0.01), 0.0, Vector3(-36, 0, 0))


## Hinged at its front edge, and the same on both faces.
static func car_door(art: LowPoly) -> void:
	art.paint(BLUE)
	art.box(Vector3(0, 0.325, 0.66), Vector3(0.07, 0.65, 1.32), 0.015)
	art.paint(CREAM)
	art.box(Vector3(0, 0.04, 0.66), Vector3(0.076, 0.06, 1.3))
	art.paint(CHROME)
	art.box(Vector3(0, 0.65, 0.66), Vector3(0.075, 0.02, 1.3))
	art.box(Vector3(0, 0.55, 1.12), Vector3(0.13, 0.03, 0.15), 0.01)


static func car_wheel(art: LowPoly) -> void:
	for mirror in MIRRORS:
		art.frame = mirror
		art.paint(DARK)
		art.tube(Vector3.ZERO, Vector3(0.07, 0, 0), 0.33, 16)
		art.tube(Vector3(0.07, 0, 0), Vector3(0.11, 0, 0), 0.33, 16, 0.28)
		art.paint(CREAM)
		art.tube(Vector3(0.1, 0, 0), Vector3(0.116, 0, 0), 0.22, 16, 0.2)
		art.paint(STEEL)
		art.tube(Vector3(0.11, 0, 0), Vector3(0.14, 0, 0), 0.13, 5, 0.07)


static func motorcycle(art: LowPoly) -> void:
	art.paint(RED)
	var tank: Array[LowPoly.Ring] = [
		LowPoly.ring(Vector3(0, 0.87, -0.43), 0.07, 0.06),
		LowPoly.ring(Vector3(0, 0.86, -0.3), 0.15, 0.115),
		LowPoly.ring(Vector3(0, 0.83, -0.1), 0.135, 0.105),
		LowPoly.ring(Vector3(0, 0.77, 0.06), 0.08, 0.05),
	]
	art.loft(tank, 10, Basis(Vector3.RIGHT, Vector3.FORWARD, Vector3.UP), 0.8)
	art.box(Vector3(0, 0.6, 0.22), Vector3(0.25, 0.18, 0.26), 0.04)
	_add_mudguard(art, Vector3(0, 0.33, 0.72), -0.6, 1.2)
	art.paint(TAN)
	art.box(Vector3(0, 0.75, 0.34), Vector3(0.27, 0.09, 0.66), 0.035)
	art.paint(DARK)
	art.box(Vector3(0, 0.34, -0.04), Vector3(0.3, 0.24, 0.42), 0.06)
	art.box(Vector3(0, 0.56, -0.14), Vector3(0.2, 0.26, 0.17), 0.0, Vector3(-12, 0, 0))
	art.paint(CHROME)
	art.tube(Vector3(0, 0.95, -0.27), Vector3(0, 0.985, -0.27), 0.03)
	for fin in 5:
		var center := Vector3(0, 0.49 + fin * 0.042, -0.125 - fin * 0.009)
		art.box(center, Vector3(0.28, 0.016, 0.22), 0.0, Vector3(-12, 0, 0))
	art.paint(Color("ff5a48"))
	art.box(Vector3(0, 0.69, 0.98), Vector3(0.11, 0.06, 0.07), 0.015)
	for mirror in MIRRORS:
		art.frame = mirror
		_add_motorcycle_side(art)


## It turns about its Y axis, which leans back by 25 degrees on the motorcycle.
static func motorcycle_fork(art: LowPoly) -> void:
	art.frame = Transform3D(Basis(Vector3.RIGHT, deg_to_rad(-25.0)))
	art.paint(RED)
	_add_mudguard(art, Vector3(0, -0.62, -0.29), -0.6, 1.2)
	art.tube(Vector3(0, -0.02, -0.05), Vector3(0, -0.02, -0.17), 0.05, 10, 0.1)
	art.paint(LAMP)
	art.tube(Vector3(0, -0.02, -0.17), Vector3(0, -0.02, -0.195), 0.09, 10, 0.07)
	art.paint(DARK)
	art.box(Vector3.ZERO, Vector3(0.24, 0.04, 0.08), 0.01, Vector3(25, 0, 0))
	art.tube(Vector3(0, 0.06, -0.05), Vector3(0, 0.1, -0.03), 0.045)
	for x: float in [-1.0, 1.0]:
		art.paint(CHROME)
		art.tube(Vector3(0.09 * x, 0, 0), Vector3(0.09 * x, -0.62, -0.29), 0.019)
		var bend := Vector3(0.17 * x, 0.15, 0.11)
		art.pipe([Vector3(0.04 * x, 0, 0), bend, Vector3(0.25 * x, 0.15, 0.15)], 0.012)
		art.paint(DARK)
		art.tube(Vector3(0.09 * x, -0.36, -0.168), Vector3(0.09 * x, -0.64, -0.3), 0.027)
		art.tube(Vector3(0.24 * x, 0.15, 0.145), Vector3(0.37 * x, 0.15, 0.18), 0.018)


static func motorcycle_wheel(art: LowPoly) -> void:
	art.paint(DARK)
	art.pipe(_circle(0.28, 0.0, TAU, 18), 0.052)
	art.paint(CHROME)
	art.pipe(_circle(0.228, 0.0, TAU, 18), 0.018, 4)
	art.tube(Vector3(-0.06, 0, 0), Vector3(0.06, 0, 0), 0.06)
	for spoke in _circle(0.225, 0.0, TAU * 8.0 / 9.0, 8):
		art.tube(Vector3.ZERO, spoke, 0.009, 4)


## The floor is 0.55 m up, and the door is at the front on the right.
static func bus(art: LowPoly) -> void:
	art.paint(DARK)
	art.box(Vector3(0, 0.49, 0.6), Vector3(2.3, 0.12, 5.5))
	art.box(Vector3(-0.3, 0.49, -2.8), Vector3(1.7, 0.12, 1.3))
	art.box(Vector3(0.85, 0.26, -2.72), Vector3(0.66, 0.06, 1.0))
	art.box(Vector3(0.53, 0.38, -2.72), Vector3(0.04, 0.3, 1.0))
	art.box(Vector3(0, 1.25, -3.33), Vector3(2.2, 0.25, 0.24), 0.05)
	art.tube(Vector3(-0.62, 1.15, -3.25), Vector3(-0.62, 1.42, -2.97), 0.025)
	art.box(Vector3(0, 0.88, -3.53), Vector3(1.0, 0.4, 0.05), 0.02)
	art.box(Vector3(0, 2.58, -3.5), Vector3(1.2, 0.2, 0.1), 0.02)
	_add_seat(art, Vector3(-0.62, 0.55, -2.5), 0.48)
	for z: float in [-3.47, 3.37]:
		art.paint(YELLOW)
		art.box(Vector3(0, 0.88, z), Vector3(2.38, 1.0, 0.12), 0.05)
		art.paint(CHROME)
		art.box(Vector3(0, 0.42, z * 1.025), Vector3(2.44, 0.16, 0.18), 0.05)
		art.paint(CREAM)
		art.box(Vector3(0, 1.9, z), Vector3(0.06, 1.1, 0.06))
		art.paint(Color.WHITE, &"glass")
		art.box(Vector3(0, 1.9, z), Vector3(2.26, 1.1, 0.01))
	art.paint(CHROME)
	for bar in 4:
		art.box(Vector3(0, 0.76 + bar * 0.08, -3.56), Vector3(0.92, 0.025, 0.02))
	art.paint(CREAM)
	art.box(Vector3(0, 2.66, -0.05), Vector3(2.42, 0.22, 7.0), 0.1)
	art.paint(YELLOW)
	art.box(Vector3(-1.16, 0.88, -2.72), Vector3(0.07, 1.0, 1.04))
	art.paint(CHROME)
	art.tube(Vector3(0.62, 0.55, -2.18), Vector3(0.62, 2.55, -2.18), 0.018)
	for mirror in MIRRORS:
		art.frame = mirror
		_add_bus_side(art)


## It slides back along the side.
static func bus_door(art: LowPoly) -> void:
	art.paint(YELLOW)
	art.box(Vector3(0, 0.35, 0), Vector3(0.04, 0.7, 1.04), 0.01)
	art.paint(DARK)
	art.box(Vector3(0, 2.16, 0), Vector3(0.05, 0.06, 1.04))
	for z: float in [-0.5, 0.0, 0.5]:
		art.box(Vector3(0, 1.09, z), Vector3(0.05, 2.18, 0.045))
	art.paint(Color.WHITE, &"glass")
	art.box(Vector3(0, 1.42, 0), Vector3(0.01, 1.44, 1.0))


static func _add_car_side(art: LowPoly) -> void:
	art.paint(BLUE)
	_add_arch(art, Vector3(0.81, 0.33, -1.32), 0.41, 0.78, Vector2(-1.85, -0.76))
	_add_arch(art, Vector3(0.81, 0.33, 1.24), 0.41, 0.78, Vector2(0.58, 1.8))
	art.paint(CREAM)
	art.pipe([Vector3(0.79, 0.98, -0.78), Vector3(0.69, 1.58, -0.4)], 0.03)
	art.pipe([Vector3(0.8, 0.98, 0.63), Vector3(0.69, 1.58, 0.65)], 0.035)
	art.pipe([Vector3(0.78, 0.95, 1.6), Vector3(0.68, 1.58, 1.13)], 0.05)
	art.box(Vector3(0.12, 0.922, -1.35), Vector3(0.12, 0.01, 1.12), 0.0, Vector3(-7.8, 0, 0))
	art.paint(CHROME)
	art.tube(Vector3(0.62, 0.69, -1.9), Vector3(0.62, 0.69, -2.02), 0.125, 10)
	art.box(Vector3(0.92, 1.04, -0.8), Vector3(0.15, 0.09, 0.04), 0.015)
	art.paint(LAMP)
	art.tube(Vector3(0.62, 0.69, -2.02), Vector3(0.62, 0.69, -2.045), 0.105, 10, 0.08)
	art.paint(RED)
	art.box(Vector3(0.66, 0.66, 1.95), Vector3(0.24, 0.11, 0.04), 0.012)
	_add_seat(art, Vector3(0.4, 0.31, 0.15), 0.21)


static func _add_motorcycle_side(art: LowPoly) -> void:
	art.paint(DARK)
	var head := Vector3(0.02, 0.86, -0.49)
	var pivot := Vector3(0.11, 0.3, 0.24)
	art.pipe([head, Vector3(0.1, 0.24, -0.28), pivot, Vector3(0.11, 0.7, 0.1)], 0.018)
	art.pipe([head, Vector3(0.11, 0.7, 0.1), Vector3(0.11, 0.7, 0.7)], 0.018)
	art.tube(pivot, Vector3(0.11, 0.33, 0.74), 0.024, 4)
	art.tube(Vector3(0.1, 0.3, 0), Vector3(0.32, 0.3, 0), 0.018)
	art.paint(YELLOW)
	art.tube(Vector3(0.12, 0.36, 0.68), Vector3(0.12, 0.68, 0.54), 0.026)
	art.paint(CHROME)
	var bend := Vector3(0.15, 0.21, -0.3)
	art.pipe([Vector3(0.08, 0.58, -0.22), Vector3(0.1, 0.5, -0.35), bend], 0.022)
	art.tube(bend, Vector3(0.18, 0.22, 0.3), 0.022)
	art.tube(Vector3(0.18, 0.22, 0.3), Vector3(0.2, 0.3, 0.9), 0.03, 8, 0.05)
	art.tube(Vector3(0.14, 0.35, -0.06), Vector3(0.17, 0.35, -0.06), 0.09, 10, 0.07)
	art.paint(CREAM)
	art.box(Vector3(0.138, 0.85, -0.21), Vector3(0.02, 0.06, 0.17), 0.008, Vector3(8, -4, 0))


static func _add_bus_side(art: LowPoly) -> void:
	art.paint(YELLOW)
	_add_arch(art, Vector3(1.14, 0.44, -1.55), 0.52, 1.38, Vector2(-2.2, 0.3))
	_add_arch(art, Vector3(1.14, 0.44, 1.95), 0.52, 1.38, Vector2(0.3, 3.36))
	art.box(Vector3(1.15, 0.88, -3.35), Vector3(0.08, 1.0, 0.24))
	art.paint(DARK)
	art.box(Vector3(1.19, 1.16, 0.58), Vector3(0.03, 0.09, 5.54))
	art.box(Vector3(1.34, 1.85, -3.45), Vector3(0.16, 0.3, 0.05), 0.015)
	art.tube(Vector3(1.15, 2.1, -3.42), Vector3(1.34, 1.98, -3.45), 0.012, 4)
	art.paint(CREAM)
	art.box(Vector3(1.15, 2.5, -0.05), Vector3(0.08, 0.14, 6.9))
	for z: float in [-3.42, -2.16, -0.4, 0.85, 2.1, 3.33]:
		art.box(Vector3(1.14, 1.93, z), Vector3(0.08, 1.12, 0.1), 0.015)
	art.paint(LAMP)
	art.tube(Vector3(0.85, 0.88, -3.5), Vector3(0.85, 0.88, -3.57), 0.14, 10)
	art.paint(RED)
	art.box(Vector3(0.92, 0.9, 3.44), Vector3(0.16, 0.3, 0.04), 0.012)
	for z in BUS_ROWS:
		_add_seat(art, Vector3(0.74, 0.55, z), 0.43)
	art.paint(Color.WHITE, &"glass")
	art.box(Vector3(1.14, 1.92, 0.58), Vector3(0.01, 1.08, 5.5))


## A seat whose sitter's hips are over [param floor_spot], with its cushion at [param height].
static func _add_seat(art: LowPoly, floor_spot: Vector3, height: float) -> void:
	art.paint(DARK)
	art.box(floor_spot + Vector3(0, height / 2.0 - 0.05, 0), Vector3(0.4, height - 0.1, 0.3))
	art.paint(TAN)
	var top := floor_spot + Vector3.UP * height
	art.box(top + Vector3(0, -0.06, -0.08), Vector3(0.54, 0.12, 0.5), 0.04)
	art.box(top + Vector3(0, 0.28, 0.22), Vector3(0.52, 0.62, 0.1), 0.04, Vector3(8, 0, 0))


## A side panel that spans [param ends] along Z, with an opening for the wheel at [param hub].
static func _add_arch(art: LowPoly, hub: Vector3, radius: float, top: float, ends: Vector2) -> void:
	var edge := _circle(radius, -PI / 2.0, PI / 2.0, 8)
	edge.insert(0, Vector3.BACK * (ends.x - hub.z))
	edge.append(Vector3.BACK * (ends.y - hub.z))
	for index in edge.size() - 1:
		var from := Vector2(hub.z + edge[index].z, hub.y + edge[index].y)
		var to := Vector2(hub.z + edge[index + 1].z, hub.y + edge[index + 1].y)
		art.prism([from, to, Vector2(to.x, top), Vector2(from.x, top)], hub.x - 0.05, hub.x + 0.05)


static func _add_mudguard(art: LowPoly, hub: Vector3, from: float, to: float) -> void:
	var inner := _circle(0.36, from, to, 6)
	for index in inner.size() - 1:
		var outline := PackedVector2Array()
		for point: Vector3 in [
			inner[index], inner[index + 1], inner[index + 1] * 1.06, inner[index] * 1.06
		]:
			outline.append(Vector2(hub.z + point.z, hub.y + point.y))
		art.prism(outline, -0.07, 0.07)


## Points round the X axis, by their angle from the top towards the back.
static func _circle(radius: float, from: float, to: float, steps: int) -> PackedVector3Array:
	var points := PackedVector3Array()
	for step in steps + 1:
		points.append(
			Vector3.UP.rotated(Vector3.RIGHT, lerpf(from, to, float(step) / steps)) * radius
		)
	return points
