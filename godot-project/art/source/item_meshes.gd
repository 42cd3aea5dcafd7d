extends RefCounted
## The held items. Each has its origin in the middle of the grip and points along -Z.

const LowPoly := preload("low_poly.gd")
const Rig := preload("rig.gd")

const STEEL := Color("4a5262")
const DARK := Color("2b2e38")
const WOOD := Color("a5683a")
const BRASS := Color("e0b44c")
const TEAL := Color("2fa39a")
const ROD_BONES := 5
const ROD_STEP := Vector3(0, 0.14, -0.2)


static func pistol() -> ArrayMesh:
	var art := LowPoly.new()
	_add_grip(art)
	art.paint(STEEL)
	art.box(Vector3(0, 0.064, -0.035), Vector3(0.034, 0.046, 0.135), 0.007)
	art.box(Vector3(0, 0.08, 0.036), Vector3(0.01, 0.012, 0.03), 0.0, Vector3(-30, 0, 0))
	art.paint(TEAL)
	art.tube(Vector3(0, 0.068, -0.05), Vector3(0, 0.068, -0.19), 0.023)
	art.paint(BRASS)
	art.tube(Vector3(0, 0.068, -0.175), Vector3(0, 0.068, -0.205), 0.026)
	art.tube(Vector3(0, 0.068, -0.045), Vector3(0, 0.068, -0.06), 0.026)
	art.paint(DARK)
	art.tube(Vector3(0, 0.068, -0.2), Vector3(0, 0.068, -0.206), 0.017)
	_add_sights(art, 0.102, 0.02, -0.19)
	return art.commit()


static func rifle() -> ArrayMesh:
	var art := LowPoly.new()
	_add_grip(art)
	art.prism(
		[Vector2(0.04, 0.08), Vector2(0.25, 0.06), Vector2(0.25, -0.04), Vector2(0.04, 0.04)],
		-0.018,
		0.018,
		0.006
	)
	art.box(Vector3(0, 0.056, -0.26), Vector3(0.046, 0.05, 0.22), 0.012)
	art.paint(STEEL)
	art.box(Vector3(0, 0.068, -0.05), Vector3(0.042, 0.062, 0.21), 0.008)
	art.tube(Vector3(0, 0.084, -0.15), Vector3(0, 0.084, -0.55), 0.013)
	art.tube(Vector3(0, 0.058, -0.36), Vector3(0, 0.058, -0.47), 0.009, 6)
	art.paint(TEAL)
	art.box(Vector3(0, -0.005, -0.115), Vector3(0.028, 0.11, 0.055), 0.005, Vector3(10, 0, 0))
	art.box(Vector3(0, 0.072, -0.06), Vector3(0.046, 0.022, 0.11), 0.003)
	art.paint(BRASS)
	art.box(Vector3(0, 0.066, -0.35), Vector3(0.051, 0.072, 0.018), 0.008)
	art.tube(Vector3(0, 0.084, -0.52), Vector3(0, 0.084, -0.57), 0.018)
	art.paint(DARK)
	art.box(Vector3(0, 0.01, 0.255), Vector3(0.04, 0.108, 0.016), 0.005)
	_add_sights(art, 0.128, -0.03, -0.535)
	return art.commit()


## The handle runs along Y, and the edge faces -Z.
static func sword() -> ArrayMesh:
	var art := LowPoly.new()
	art.paint(WOOD.darkened(0.25))
	art.tube(Vector3(0, -0.07, 0), Vector3(0, 0.06, 0), 0.016)
	art.paint(BRASS)
	art.ball(Vector3(0, -0.085, 0), Vector3.ONE * 0.025)
	art.box(Vector3(0, 0.07, 0), Vector3(0.03, 0.024, 0.19), 0.008)
	art.paint(TEAL)
	art.box(Vector3(0, 0.072, 0), Vector3(0.038, 0.03, 0.03), 0.0, Vector3(45, 0, 0))
	art.paint(Color("d5dae2"))
	var blade: Array[LowPoly.Ring] = []
	for section: Vector2 in [Vector2(0.08, 1.0), Vector2(0.62, 0.85), Vector2(0.72, 0.02)]:
		blade.append(LowPoly.ring(Vector3.UP * section.x, 1.0, 1.0))
		blade[-1].radii *= section.y
	var diamond := Basis.from_scale(Vector3(0.007, 1, 0.03)) * Basis(Vector3.UP, PI / 4.0)
	art.loft(blade, 4, diamond)
	return art.commit()


## The handle runs along Y. The flame is part of the scene.
static func torch() -> ArrayMesh:
	var art := LowPoly.new()
	art.paint(WOOD)
	art.tube(Vector3(0, -0.12, 0), Vector3(0, 0.26, 0), 0.014, 7, 0.022)
	art.paint(BRASS)
	art.tube(Vector3(0, 0.2, 0), Vector3(0, 0.24, 0), 0.023, 7, 0.036)
	art.paint(DARK)
	for wrap in 3:
		art.tube(
			Vector3(0, 0.24 + wrap * 0.03, 0), Vector3(0, 0.27 + wrap * 0.03, 0), 0.033, 7, 0.039
		)
	return art.commit()


static func rod_rig() -> Rig:
	var rig := Rig.new()
	for index in ROD_BONES:
		rig.add("Rod%d" % index, "Rod%d" % (index - 1), ROD_STEP * index)
	rig.add("Line", rig.names[-1], ROD_STEP * ROD_BONES)
	return rig


## A fishing rod that bends along its bones, with a float on a line.
static func rod() -> ArrayMesh:
	var rig := rod_rig()
	var art := LowPoly.new(rig.names)
	art.weights = {"Rod0": 1.0}
	_add_grip(art)
	var lift := Vector3.UP * 0.045
	art.tube(lift - ROD_STEP * 0.15, lift + ROD_STEP * 0.55, 0.017)
	art.paint(BRASS)
	art.tube(Vector3(-0.045, 0.1, -0.04), Vector3(-0.012, 0.1, -0.04), 0.034)
	art.paint(TEAL)
	var rings: Array[LowPoly.Ring] = []
	for index in ROD_BONES + 1:
		var radius := lerpf(0.012, 0.004, float(index) / ROD_BONES)
		var bone := {rig.names[mini(index, ROD_BONES - 1)]: 1.0}
		rings.append(LowPoly.ring(lift + ROD_STEP * index, radius, radius, bone))
	art.loft(rings, 6, Basis(Quaternion(Vector3.UP, ROD_STEP.normalized())))
	var tip := lift + ROD_STEP * ROD_BONES
	art.weights = {"Line": 1.0}
	art.paint(Color.WHITE)
	art.tube(tip, tip + Vector3.DOWN * 0.42, 0.002, 4)
	art.ball(tip + Vector3.DOWN * 0.45, Vector3.ONE * 0.024)
	art.paint(Color("e5483c"))
	art.ball(tip + Vector3.DOWN * 0.43, Vector3.ONE * 0.026)
	return art.commit()


static func rod_sway() -> Animation:
	var rig := rod_rig()
	var pose_at := func(time: float) -> Dictionary:
		var pose := {}
		for index in range(1, rig.names.size()):
			var bend := -0.06 + 0.04 * sin(time * PI - index * 0.5)
			if rig.names[index] == "Line":
				bend = 0.24 + 0.3 * sin(time * PI)
			pose[rig.names[index]] = Transform3D(Basis(Vector3.RIGHT, bend))
		return pose
	return rig.bake(2.0, true, [], pose_at)


static func _add_grip(art: LowPoly) -> void:
	art.paint(DARK)
	art.pipe(
		[Vector3(0, 0.012, -0.015), Vector3(0, 0.012, -0.058), Vector3(0, 0.045, -0.07)], 0.004, 4
	)
	art.paint(WOOD)
	art.box(Vector3(0, -0.006, 0.004), Vector3(0.03, 0.115, 0.044), 0.008, Vector3(-10, 0, 0))


## A notch and a post whose tips are at [param height], where the aim pose puts the eye.
static func _add_sights(art: LowPoly, height: float, rear: float, front: float) -> void:
	for x: float in [-0.009, 0.009]:
		art.box(Vector3(x, height - 0.016, rear), Vector3(0.007, 0.032, 0.008))
	art.paint(Color("ff7a3c"))
	art.box(Vector3(0, height - 0.016, front), Vector3(0.005, 0.032, 0.012))
