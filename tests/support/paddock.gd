extends RefCounted
## More life-size mounts for moves, straddled or climbed. They are built as `Garage`'s are.

const Garage := preload("garage.gd")

const KINDS := ["cob", "tower", "hull"]
## The radius of the cob's barrel, and the height of its axis.
const BARREL := 0.3
const BARREL_HEIGHT := 1.2


## `side` is -1 to get in from the left, and 1 from the right.
static func build(kind: String, side := -1.0) -> Node3D:
	var mount := Node3D.new()
	mount.name = kind.capitalize()
	mount.add_child(MountableComponent.new())
	var seat: MountSeat3D = Garage._add(mount, MountSeat3D.new(), "Seat", Vector3.ZERO)
	seat.alignment = MountSeat3D.ALIGN_HIPS
	var entry: MountEntryPoint3D = Garage._add(seat, MountEntryPoint3D.new(), "Entry", Vector3.ZERO)
	entry.rotation.y = side * PI / 2.0
	var ground := Vector3(side * 0.9, 0, 0)
	match kind:
		"cob":
			_cob(mount, seat)
		"tower":
			ground.x = side * 1.25
			_tower(mount, seat, entry, side)
		"hull":
			ground.x = side * 1.65
			_hull(mount, seat)
			entry.step = Garage._add(mount, Marker3D.new(), "Step", Vector3(side * 1.13, 0.65, 0))
			Garage._box(entry.step, Vector3(0.16, 0.04, 0.7), Vector3(0, -0.02, 0), Garage.DARK)
	entry.position = ground - seat.position
	return mount


## A horse that is one round barrel, with stirrups and reins.
static func _cob(mount: Node3D, seat: MountSeat3D) -> void:
	seat.position.y = BARREL_HEIGHT + BARREL + 0.1
	seat.posture = MountSeat3D.POSTURE_STRADDLE
	Garage._solid(mount, Vector3(2.0 * BARREL, BARREL_HEIGHT + BARREL, 1.7))
	var barrel: MeshInstance3D = Garage._box(
		mount, Vector3.ONE, Vector3.UP * BARREL_HEIGHT, Garage.LEATHER
	)
	barrel.mesh = CapsuleMesh.new()
	barrel.mesh.radius = BARREL
	barrel.mesh.height = 1.7
	barrel.rotation.x = PI / 2.0
	Garage._targets(seat, "foot", Vector3(0.38, -0.7, -0.15))
	Garage._targets(seat, "hand", Vector3(0.13, 0.17, -0.32), PI / 2.0)


## A lookout's platform, with a ladder up its side.
static func _tower(mount: Node3D, seat: MountSeat3D, entry: MountEntryPoint3D, side: float) -> void:
	const HEIGHT := 2.0
	seat.position.y = HEIGHT
	seat.alignment = MountSeat3D.ALIGN_FEET
	seat.posture = MountSeat3D.POSTURE_STAND
	Garage._solid(mount, Vector3(1.6, HEIGHT, 1.4))
	Garage._box(mount, Vector3(1.6, 0.08, 1.4), Vector3(0, HEIGHT - 0.04, 0))
	Garage._box(mount, Vector3(0.3, HEIGHT, 0.3), Vector3(0, HEIGHT / 2.0 - 0.01, 0))
	for z: float in [-0.27, 0.27]:
		var rail := Vector3(side * 0.83, HEIGHT / 2.0, z)
		Garage._box(mount, Vector3(0.04, HEIGHT, 0.04), rail, Garage.DARK)
	for rung in range(1, 7):
		var at := Vector3(side * 0.83, rung * HEIGHT / 6.0 - 0.015, 0)
		Garage._box(mount, Vector3(0.03, 0.03, 0.54), at, Garage.DARK)
	entry.waypoints = [Garage._add(mount, Marker3D.new(), "Top", Vector3(side * 0.5, HEIGHT, 0))]


## A wide hull with the seat sunk under an open hatch.
static func _hull(mount: Node3D, seat: MountSeat3D) -> void:
	const DECK := 1.3
	seat.position.y = DECK - 0.3
	Garage._solid(mount, Vector3(2.1, DECK, 2.6))
	for out: float in [-1.0, 1.0]:
		Garage._box(mount, Vector3(0.73, DECK, 2.6), Vector3(out * 0.685, DECK / 2.0, 0))
		Garage._box(mount, Vector3(0.64, 0.05, 0.93), Vector3(0, DECK - 0.025, out * 0.885 - 0.05))
	Garage._box(mount, Vector3(0.5, 0.1, 0.45), seat.position - Vector3(0, 0.15, 0), Garage.LEATHER)
