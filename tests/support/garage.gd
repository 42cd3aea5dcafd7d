extends RefCounted
## Life-size mounts for moves, made of visible boxes. Each has the children "Seat" and "Seat/Entry".

const KINDS := ["bench", "car", "cab", "motorcycle", "horse", "gun"]
## For each kind with a door: the heights of the floor, of the hips over that and of the roof over
## the hips, then half the width, and where the doorway starts and ends. The van and the lorry suit
## a cartoon character with a big head. The cabin's parts are named, for tests of clearance.
const CABINS := {
	car = [0.2, 0.38, 0.98, 0.87, -0.85, 0.3],
	cab = [1.15, 0.48, 0.98, 0.87, -0.85, 0.3],
	van = [0.2, 0.34, 1.7, 1.12, -1.1, 0.5],
	lorry = [0.66, 0.34, 1.7, 1.12, -1.1, 0.5],
}
const PAINT := Color(0.2, 0.45, 0.6)
const DARK := Color(0.17, 0.17, 0.19)
const LEATHER := Color(0.5, 0.33, 0.2)


## `side` is -1 to get in from the left, and 1 from the right.
static func build(kind: String, side := -1.0) -> Node3D:
	var mount := Node3D.new()
	mount.name = kind.capitalize()
	mount.add_child(MountableComponent.new())
	var seat: MountSeat3D = _add(mount, MountSeat3D.new(), "Seat", Vector3.ZERO)
	seat.alignment = MountSeat3D.ALIGN_HIPS
	var entry: MountEntryPoint3D = _add(seat, MountEntryPoint3D.new(), "Entry", Vector3.ZERO)
	entry.rotation.y = side * PI / 3.0
	var ground := Vector3(side * 0.85, 0, 0)
	match kind:
		"bench":
			_bench(mount, seat)
			ground = Vector3(0, 0, -0.8)
			entry.rotation.y = PI
		"car", "cab", "van", "lorry":
			_cabin(mount, seat, entry, side, CABINS[kind])
			ground = Vector3(side * (CABINS[kind][3] + 0.55), 0, CABINS[kind][5] + 0.03)
			ground.z += 0.25 * float(kind == "lorry")
		"bus":
			_bus(mount, seat, entry, side)
			ground = Vector3(side * 1.75, 0, -1.7)
		"motorcycle":
			_motorcycle(mount, seat)
		"horse":
			_horse(mount, seat)
		"gun":
			_gun(mount, seat)
			ground = Vector3(side * 1.1, 0, 0.1)
	entry.position = ground - seat.position
	return mount


static func _add(parent: Node, node: Node3D, node_name: String, at: Vector3) -> Node3D:
	node.name = node_name
	node.position = at
	parent.add_child(node, true)
	return node


static func _box(parent: Node, size: Vector3, at: Vector3, color := PAINT) -> Node3D:
	var box := MeshInstance3D.new()
	box.mesh = BoxMesh.new()
	box.mesh.size = size
	box.material_override = StandardMaterial3D.new()
	box.material_override.albedo_color = color
	return _add(parent, box, "Box", at)


static func _wheel(parent: Node, radius: float, width: float, at: Vector3) -> void:
	var wheel: MeshInstance3D = _box(parent, Vector3.ONE, at + Vector3.UP * radius, DARK)
	wheel.mesh = CylinderMesh.new()
	wheel.mesh.top_radius = radius
	wheel.mesh.bottom_radius = radius
	wheel.mesh.height = width
	wheel.rotation.z = PI / 2.0


## One collision box that stands on the ground.
static func _solid(mount: Node, size: Vector3) -> void:
	var shape := CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	shape.shape.size = size
	var body := _add(mount, StaticBody3D.new(), "Body", Vector3.UP * size.y / 2.0)
	body.add_child(shape)


## Targets for both hands or both feet, given the right one's place from the seat.
static func _targets(seat: MountSeat3D, limb: String, at: Vector3, roll := 0.0) -> void:
	for side: String in ["left", "right"]:
		var out := -1.0 if side == "left" else 1.0
		var target := _add(seat, Marker3D.new(), side + limb, at * Vector3(out, 1, 1))
		target.rotation.z = -out * roll
		seat.set("%s_%s_target" % [side, limb], target)


static func _bench(mount: Node3D, seat: MountSeat3D) -> void:
	seat.position.y = 0.54
	_solid(mount, Vector3(1.4, 0.9, 0.55))
	_box(mount, Vector3(1.4, 0.05, 0.45), Vector3(0, 0.42, -0.03), LEATHER).name = "Cushion"
	_box(mount, Vector3(1.4, 0.3, 0.04), Vector3(0, 0.75, 0.22), LEATHER)
	for x: float in [-0.6, 0.6]:
		_box(mount, Vector3(0.05, 0.4, 0.4), Vector3(x, 0.2, 0), DARK)


static func _cabin(
	mount: Node3D, seat: MountSeat3D, entry: MountEntryPoint3D, side: float, sizes: Array
) -> void:
	var deck: float = sizes[0]
	var hips: float = deck + sizes[1]
	var roof: float = hips + sizes[2]
	var half: float = sizes[3]
	var front: float = sizes[4]
	var back: float = sizes[5]
	var is_high := deck > 0.5
	var across := 0.42 if half < 1.0 else 0.55
	seat.position = Vector3(side * across, hips, 0)
	var other: MountSeat3D = _add(mount, MountSeat3D.new(), "Other", Vector3.UP * hips)
	other.position.x = -side * across
	other.alignment = MountSeat3D.ALIGN_HIPS
	seat.shuffle_targets = [other]
	var width := 2.0 * half
	var middle := (front + back + 0.15) / 2.0
	_solid(mount, Vector3(width, roof, 3.6))
	_box(mount, Vector3(width, 0.1, 3.4), Vector3(0, deck - 0.05, 0)).name = "Floor"
	var top := Vector3(width - 0.1, 0.04, back - front + 0.2)
	_box(mount, top, Vector3(0, roof, middle)).name = "Roof"
	_box(mount, Vector3(width, 0.68, 0.8), Vector3(0, deck + 0.34, front - 0.42)).name = "Bonnet"
	_box(mount, Vector3(width, 0.68, 1.3), Vector3(0, deck + 0.34, back + 0.68)).name = "Boot"
	var bench := width - 0.34
	_box(mount, Vector3(bench, 0.14, 0.5), Vector3(0, hips - 0.18, -0.05), LEATHER).name = "Cushion"
	var rest := Vector3(0, hips + 0.2, back - 0.06)
	_box(mount, Vector3(bench, 0.62, 0.1), rest, LEATHER).name = "Backrest"
	var rim: MeshInstance3D = _box(seat, Vector3.ONE, Vector3(0, 0.38, -0.5), DARK)
	rim.mesh = TorusMesh.new()
	rim.mesh.inner_radius = 0.145
	rim.mesh.outer_radius = 0.175
	rim.mesh.rings = 20
	rim.mesh.ring_segments = 6
	rim.rotation.x = 1.2
	_box(rim, Vector3(0.3, 0.02, 0.04), Vector3.ZERO, DARK)
	_box(rim, Vector3(0.04, -0.4 - front, 0.04), Vector3(0, (0.4 + front) / 2.0, 0), DARK)
	_targets(seat, "hand", Vector3(0.18, 0.38, -0.42), PI / 2.0)
	for each: MountSeat3D in [seat, other]:
		_targets(each, "foot", Vector3(0.13, deck + 0.1 - hips, -0.5 if is_high else -0.62))
	for x: float in [0.07 - half, half - 0.07]:
		for z: float in [front, back + 0.15]:
			var pillar := _box(mount, Vector3(0.05, roof - deck, 0.05), Vector3(x, 0, z))
			pillar.position.y = (roof + deck) / 2.0
			_wheel(mount, maxf(0.31, 0.45 * deck), 0.22, Vector3(x, 0, signf(z) * 1.35))
	entry.door = _add(mount, Node3D.new(), "Door", Vector3(side * half, deck, front))
	entry.door_open_rotation.y = side * 1.05
	entry.door_swing_time = 0.45
	var length := back - front - 0.1
	var panel := Vector3(0.04, 0.68, length)
	_box(entry.door, panel, Vector3(0, 0.35, length / 2.0), PAINT.lightened(0.25)).name = "Panel"
	var grip := Vector3(side * 0.04, 0.35 if is_high else 0.6, length - 0.15)
	entry.handle = _add(entry.door, Marker3D.new(), "Handle", grip)
	_box(entry.handle, Vector3(0.025, 0.025, 0.14), Vector3.ZERO, DARK)
	if is_high:
		entry.step = _add(mount, Marker3D.new(), "Step", Vector3(side * (half + 0.08), 0, -0.3))
		entry.step.position.y = deck / 2.0
		_box(entry.step, Vector3(0.3, 0.04, 0.6), Vector3(0, -0.02, 0), DARK)


## Rows of seats on both sides of an aisle, with a stair at the front and no walls.
static func _bus(mount: Node3D, seat: MountSeat3D, entry: MountEntryPoint3D, side: float) -> void:
	seat.position = Vector3(side * 0.65, 0.94, 0.6)
	_solid(mount, Vector3(2.3, 2.5, 4.6))
	_box(mount, Vector3(2.3, 0.1, 4.6), Vector3(0, 0.35, 0)).name = "Floor"
	_box(mount, Vector3(2.3, 0.04, 4.6), Vector3(0, 2.5, 0)).name = "Roof"
	for x: float in [-1.0, 1.0]:
		for z: float in [-0.35, 0.6, 1.55]:
			_box(mount, Vector3(0.55, 0.1, 0.45), Vector3(x * 0.67, 0.79, z - 0.03), LEATHER)
			_box(mount, Vector3(0.55, 0.6, 0.06), Vector3(x * 0.67, 1.1, z + 0.22), LEATHER)
			_box(mount, Vector3(0.06, 0.36, 0.06), Vector3(x * 0.67, 0.57, z), DARK)
		for z: float in [-2.27, 2.27]:
			_box(mount, Vector3(0.05, 2.1, 0.05), Vector3(x * 1.12, 1.45, z))
			_wheel(mount, 0.2, 0.2, Vector3(x, 0, z * 0.4 + 0.6))
	var waypoints: Array[Node3D] = []
	for at: Vector2 in [Vector2(side * 0.9, -1.7), Vector2(0, -1.6), Vector2(0, 1.5)]:
		waypoints.append(_add(mount, Marker3D.new(), "Waypoint", Vector3(at.x, 0.4, at.y)))
	entry.waypoints = waypoints


static func _motorcycle(mount: Node3D, seat: MountSeat3D) -> void:
	seat.position.y = 0.88
	seat.posture = MountSeat3D.POSTURE_STRADDLE
	_solid(mount, Vector3(0.4, 1.05, 2.0))
	_box(mount, Vector3(0.26, 0.1, 0.75), Vector3(0, 0.73, 0.15), LEATHER)
	_box(mount, Vector3(0.26, 0.22, 0.42), Vector3(0, 0.82, -0.42), Color(0.7, 0.15, 0.1))
	_box(mount, Vector3(0.26, 0.4, 0.65), Vector3(0, 0.48, -0.08), Color.GRAY)
	_box(mount, Vector3(0.68, 0.03, 0.03), Vector3(0, 1.12, -0.58), DARK)
	_box(mount, Vector3(0.12, 0.8, 0.05), Vector3(0, 0.72, -0.68), Color.GRAY).rotation.x = 0.25
	_box(mount, Vector3(0.64, 0.03, 0.05), Vector3(0, 0.26, -0.14), DARK)
	for z: float in [-0.78, 0.62]:
		_wheel(mount, 0.31, 0.13, Vector3(0, 0, z))
	_targets(seat, "hand", Vector3(0.28, 0.27, -0.5))
	_targets(seat, "foot", Vector3(0.25, -0.52, -0.06))


static func _horse(mount: Node3D, seat: MountSeat3D) -> void:
	seat.position.y = 1.6
	seat.posture = MountSeat3D.POSTURE_STRADDLE
	_solid(mount, Vector3(0.66, 1.5, 2.0))
	_box(mount, Vector3(0.5, 0.6, 1.6), Vector3(0, 1.18, 0), LEATHER)
	_targets(seat, "foot", Vector3(0.37, -0.7, -0.15))


static func _gun(mount: Node3D, seat: MountSeat3D) -> void:
	seat.position.y = 0.35
	seat.alignment = MountSeat3D.ALIGN_FEET
	seat.posture = MountSeat3D.POSTURE_STAND
	_solid(mount, Vector3(1.1, 0.35, 1.5))
	_box(mount, Vector3(1.1, 0.35, 1.5), Vector3(0, 0.175, 0))
	_box(seat, Vector3(0.08, 1.15, 0.08), Vector3(0, 0.57, -0.62), DARK)
	_box(seat, Vector3(0.14, 0.14, 1.0), Vector3(0, 1.2, -0.95), DARK)
	_box(seat, Vector3(0.36, 0.04, 0.04), Vector3(0, 1.2, -0.45), DARK)
	_targets(seat, "hand", Vector3(0.17, 1.2, -0.37), PI / 2.0)
