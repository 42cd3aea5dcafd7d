extends RefCounted
## The ferry, the buildings, the furniture and the plants.

const LowPoly := preload("low_poly.gd")

const WOOD := Color("b98550")
const BARK := Color("74502f")
const CREAM := Color("f3e9d2")
const RED := Color("d0503f")
const NAVY := Color("2f4562")
const DARK := Color("30333d")
const STONE := Color("9a9a9c")


## The deck is at the origin's height, 8 m by 16 m, and open at both ends.
static func ferry(art: LowPoly) -> void:
	art.paint(NAVY)
	art.prism(
		[
			Vector2(-8, -0.1),
			Vector2(8, -0.1),
			Vector2(8, -0.45),
			Vector2(6.8, -1.6),
			Vector2(-6.8, -1.6),
			Vector2(-8, -0.45)
		],
		-4.1,
		4.1,
		0.1
	)
	_add_planks(art, 8.0, 16.0)
	for x: float in [-3.95, 3.95]:
		art.paint(RED)
		art.box(Vector3(x, 0.05, 0), Vector3(0.4, 0.4, 15.6), 0.06)
		art.paint(CREAM)
		for height: float in [0.65, 1.05]:
			art.tube(Vector3(x, height, -7.5), Vector3(x, height, 7.5), 0.04, 6)
		for post in 9:
			art.tube(
				Vector3(x, 0, -7.5 + post * 1.875), Vector3(x, 1.08, -7.5 + post * 1.875), 0.05, 6
			)
		art.paint(DARK)
		for z: float in [-5.0, 0.0, 5.0]:
			art.tube(Vector3(x, -0.35, z), Vector3(x * 1.09, -0.35, z), 0.35, 10)
	art.paint(CREAM)
	art.box(Vector3(3.0, 1.3, 0), Vector3(1.6, 2.6, 3.2), 0.08)
	art.paint(NAVY)
	art.box(Vector3(3.0, 1.85, 0), Vector3(1.64, 0.65, 2.6))
	art.box(Vector3(3.0, 1.85, 0), Vector3(1.1, 0.65, 3.24))
	art.paint(RED)
	art.box(Vector3(3.0, 2.68, 0), Vector3(2.0, 0.16, 3.7), 0.05)
	art.tube(Vector3(3.0, 2.7, 0.5), Vector3(3.0, 3.9, 0.6), 0.38, 10)
	art.paint(DARK)
	art.tube(Vector3(3.0, 3.9, 0.6), Vector3(3.0, 4.15, 0.62), 0.39, 10)


## 6 m by 14 m.
static func pier(art: LowPoly) -> void:
	_add_planks(art, 6.0, 14.0)
	art.paint(BARK)
	for x: float in [-3.0, 3.0]:
		for post in 5:
			art.tube(
				Vector3(x, -3, -6.7 + post * 3.35), Vector3(x, 0.7, -6.7 + post * 3.35), 0.17, 7
			)


static func bench(art: LowPoly) -> void:
	art.paint(WOOD)
	for slat in 3:
		art.box(Vector3(0, 0.41, -0.28 + slat * 0.16), Vector3(1.7, 0.045, 0.14), 0.01)
		art.box(
			Vector3(0, 0.58 + slat * 0.15, 0.16 + slat * 0.025),
			Vector3(1.7, 0.125, 0.04),
			0.01,
			Vector3(10, 0, 0)
		)
	art.paint(NAVY)
	for x: float in [-0.8, 0.8]:
		art.pipe([Vector3(x, 0, -0.32), Vector3(x, 0.62, -0.32), Vector3(x, 0.64, 0.2)], 0.028)
		art.pipe([Vector3(x, 0, 0.25), Vector3(x, 0.4, 0.17), Vector3(x, 0.95, 0.26)], 0.028)


## The shelter is open towards -X, where the bus stops.
static func bus_shelter(art: LowPoly) -> void:
	art.paint(RED)
	art.box(Vector3(-0.1, 2.4, 0), Vector3(1.9, 0.1, 3.8), 0.03, Vector3(0, 0, -7))
	art.paint(NAVY)
	for z: float in [-1.7, 0.0, 1.7]:
		art.box(Vector3(0.6, 1.15, z), Vector3(0.1, 2.3, 0.1))
		art.tube(Vector3(0.6, 1.8, z), Vector3(-0.4, 2.4, z), 0.035, 4)
	for plank in 2:
		art.paint(WOOD.darkened(0.08 * (plank % 2)))
		art.box(Vector3(0.66, 0.4 + plank * 0.24, 0), Vector3(0.04, 0.22, 3.5))
	art.paint(Color.WHITE, &"glass")
	art.box(Vector3(0.66, 1.5, 0), Vector3(0.01, 1.5, 3.4))


static func hay_bale(art: LowPoly) -> void:
	art.paint(Color("e3c565"))
	art.box(Vector3(0, 0.3, 0), Vector3(1.18, 0.6, 0.7), 0.07)
	art.paint(BARK)
	for x: float in [-0.3, 0.3]:
		art.box(Vector3(x, 0.3, 0), Vector3(0.03, 0.61, 0.71), 0.012)


static func lighthouse(art: LowPoly) -> void:
	art.paint(STONE)
	art.tube(Vector3.DOWN, Vector3.UP, 3.2, 10, 2.9)
	for band in 5:
		art.paint(RED if band % 2 == 1 else CREAM)
		art.tube(
			Vector3.UP * (1 + band * 2.4),
			Vector3.UP * (3.4 + band * 2.4),
			2.5 - band * 0.2,
			10,
			2.3 - band * 0.2
		)
	art.paint(NAVY)
	art.tube(Vector3.UP * 13, Vector3.UP * 13.4, 2.2, 10)
	art.box(Vector3(0, 2, 2.3), Vector3(1, 2, 0.3), 0.1)
	art.paint(Color("ffe9a0"))
	art.tube(Vector3.UP * 13.4, Vector3.UP * 15, 1.1, 10)
	art.paint(RED)
	art.tube(Vector3.UP * 15, Vector3.UP * 16.6, 1.7, 10, 0.05)


static func barn(art: LowPoly) -> void:
	art.paint(RED)
	art.prism(
		[
			Vector2(-3.5, 0),
			Vector2(-3.5, 3),
			Vector2(-2.2, 4.9),
			Vector2(0, 5.8),
			Vector2(2.2, 4.9),
			Vector2(3.5, 3),
			Vector2(3.5, 0)
		],
		-4.5,
		4.5
	)
	for side: float in [-1.0, 1.0]:
		art.paint(NAVY)
		art.box(
			Vector3(0, 3.85, 3.0 * side), Vector3(9.6, 0.16, 2.75), 0.04, Vector3(55.6 * side, 0, 0)
		)
		art.box(
			Vector3(0, 5.42, 1.12 * side),
			Vector3(9.6, 0.16, 2.55),
			0.04,
			Vector3(22.2 * side, 0, 0)
		)
		art.paint(CREAM)
		art.box(Vector3(4.52, 1.4, 1.4 * side), Vector3(0.12, 2.8, 0.18))
		art.box(
			Vector3(4.5, 1.4, 0),
			Vector3(0.1 + side * 0.01, 3.8, 0.16),
			0.0,
			Vector3(45 * side, 0, 0)
		)
		art.box(Vector3(4.48, 1.5, 3.46 * side), Vector3(0.16, 3, 0.16))
		art.box(Vector3(2.0 * side, 1.8, 0), Vector3(1.1, 1, 7.06))
		art.paint(NAVY)
		art.box(Vector3(2.0 * side, 1.8, 0), Vector3(0.85, 0.75, 7.1))
	art.paint(CREAM)
	art.box(Vector3(4.52, 2.85, 0), Vector3(0.14, 0.18, 3.0))
	art.tube(Vector3(4.5, 4.2, 0), Vector3(4.56, 4.2, 0), 0.5)


## One 3 m length, along X.
static func fence(art: LowPoly) -> void:
	art.paint(CREAM)
	art.box(Vector3(-1.5, 0.55, 0), Vector3(0.14, 1.2, 0.14), 0.02)
	art.box(Vector3(1.5, 0.55, 0), Vector3(0.13, 1.19, 0.13), 0.02)
	for height: float in [0.45, 0.9]:
		art.box(Vector3(0, height, 0), Vector3(3, 0.13, 0.05))


static func signpost(art: LowPoly) -> void:
	art.paint(BARK)
	for x: float in [-0.8, 0.8]:
		art.box(Vector3(x, 0.9, -0.06), Vector3(0.1, 1.8, 0.1), 0.015)
	art.paint(WOOD)
	art.box(Vector3(0, 1.35, -0.01), Vector3(2.1, 0.95, 0.06), 0.02)
	art.paint(NAVY)
	art.box(Vector3(0, 1.35, 0.01), Vector3(1.98, 0.83, 0.04))


static func balloon(art: LowPoly) -> void:
	art.paint(RED)
	art.ball(Vector3.ZERO, Vector3(0.5, 0.6, 0.5), 10, 6)
	art.paint(CREAM)
	art.tube(Vector3.DOWN * 0.55, Vector3.DOWN * 4.0, 0.008, 4)


static func pine(art: LowPoly) -> void:
	art.paint(BARK)
	art.tube(Vector3.DOWN * 0.5, Vector3.UP * 1.8, 0.26, 6, 0.18)
	for tier in 4:
		art.paint(Color("2f7552").lightened(tier * 0.05))
		art.frame = Transform3D(Basis(Vector3.UP, tier * 0.5))
		art.tube(
			Vector3.UP * (1.4 + tier * 1.1),
			Vector3.UP * (3.5 + tier * 1.05),
			1.9 - tier * 0.38,
			7,
			0.03
		)


static func oak(art: LowPoly) -> void:
	art.paint(BARK)
	art.tube(Vector3.DOWN * 0.5, Vector3(0.1, 3, 0), 0.32, 6, 0.18)
	art.tube(Vector3(0, 1.7, 0), Vector3(-1.1, 3.1, 0.4), 0.14, 5)
	_add_clumps(
		art,
		Color("6aa544"),
		[
			Vector4(0.1, 4.3, 0, 1.8),
			Vector4(-1.3, 3.4, 0.5, 1.2),
			Vector4(1.3, 3.5, -0.4, 1.25),
			Vector4(0.3, 3.3, 1.2, 1.0)
		]
	)


static func bush(art: LowPoly) -> void:
	_add_clumps(
		art,
		Color("569447"),
		[Vector4(0, 0.35, 0, 0.7), Vector4(0.65, 0.2, 0.2, 0.5), Vector4(-0.5, 0.2, -0.3, 0.45)]
	)


static func rock(art: LowPoly) -> void:
	_add_clumps(art, STONE, [Vector4(0, 0.3, 0, 1.0), Vector4(0.9, 0.1, 0.4, 0.55)], 5)


static func cloud(art: LowPoly) -> void:
	_add_clumps(
		art,
		Color.WHITE,
		[
			Vector4(0, 1, 0, 7),
			Vector4(8, 0, 1, 5),
			Vector4(-8, 0, -1, 5.5),
			Vector4(14, -1, 0, 3),
			Vector4(-14, -1, 1, 3)
		]
	)


static func grass(art: LowPoly) -> void:
	art.paint(Color("86b852"))
	for blade in 4:
		var lean := Vector3.RIGHT.rotated(Vector3.UP, blade * 1.7)
		art.tube(lean * 0.04, lean * 0.12 + Vector3.UP * (0.16 + blade * 0.04), 0.03, 3, 0.002)


static func flowers(art: LowPoly) -> void:
	for stem in 3:
		var head := Vector3(0.16, 0.18 + stem * 0.04, 0).rotated(Vector3.UP, stem * 2.2)
		art.paint(Color("569447"))
		art.tube(head * Vector3(0.6, 0, 0.6), head, 0.008, 3)
		art.paint(Color("ffd84d") if stem == 0 else CREAM)
		art.tube(head, head + Vector3.UP * 0.03, 0.02, 5, 0.05)


## Each clump is a centre and a radius.
static func _add_clumps(art: LowPoly, color: Color, clumps: Array[Vector4], sides := 7) -> void:
	for index in clumps.size():
		var clump := clumps[index]
		art.paint(color.darkened(0.05 * index))
		art.frame = Transform3D(
			Basis.from_euler(Vector3(0.25, index * 1.3, 0.15)), Vector3(clump.x, clump.y, clump.z)
		)
		art.ball(Vector3.ZERO, Vector3(1, 0.85, 1) * clump.w, sides, sides - 3)


static func _add_planks(art: LowPoly, width: float, length: float) -> void:
	for plank in int(length * 2.0):
		art.paint(WOOD.darkened(0.05 * (plank * plank % 5 % 3)))
		art.box(Vector3(0, -0.06, 0.25 + plank * 0.5 - length / 2.0), Vector3(width, 0.12, 0.485))
