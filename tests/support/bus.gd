extends RefCounted
## An open-topped bus with one door on its right, an aisle, and the seats "Seat0" to "Seat7".

const Garage := preload("garage.gd")

const FLOOR := 0.3
## Where the entry point, "Door", is.
const DOOR := Vector3(1.75, 0, -2.5)


static func build() -> Node3D:
	var bus := Node3D.new()
	bus.name = "Bus"
	var mountable := MountableComponent.new()
	mountable.name = "Mountable"
	bus.add_child(mountable)
	_panel(bus, Vector3(2.5, FLOOR, 6.6), Vector3(0, FLOOR / 2.0, 0))
	_panel(bus, Vector3(0.06, 0.8, 6.6), Vector3(-1.22, FLOOR + 0.4, 0))
	_panel(bus, Vector3(0.06, 0.8, 5.2), Vector3(1.22, FLOOR + 0.4, 0.7))
	for z: float in [-3.27, 3.27]:
		_panel(bus, Vector3(2.5, 0.8, 0.06), Vector3(0, FLOOR + 0.4, z))
	var door: MountEntryPoint3D = Garage._add(bus, MountEntryPoint3D.new(), "Door", DOOR)
	door.rotation.y = PI / 2.0
	var aisle: Array[Node3D] = []
	for at: Vector2 in [Vector2(1.0, DOOR.z), Vector2(0, DOOR.z), Vector2(0, 2.7)]:
		aisle.append(Garage._add(bus, Marker3D.new(), "Aisle", Vector3(at.x, FLOOR, at.y)))
	door.waypoints = aisle
	for index in 8:
		var at := Vector3(0.7 if index % 2 else -0.7, FLOOR + 0.52, 2.6 - 1.2 * (index >> 1))
		var seat: MountSeat3D = Garage._add(bus, MountSeat3D.new(), "Seat%d" % index, at)
		seat.alignment = MountSeat3D.ALIGN_HIPS
		seat.entry_points = [door]
		Garage._box(seat, Vector3(0.55, 0.1, 0.45), Vector3(0, -0.15, -0.03), Garage.LEATHER)
		Garage._box(seat, Vector3(0.55, 0.6, 0.06), Vector3(0, 0.15, 0.22), Garage.LEATHER)
	return bus


static func _panel(bus: Node3D, size: Vector3, at: Vector3) -> void:
	var shape := CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	shape.shape.size = size
	Garage._add(bus, StaticBody3D.new(), "Panel", at).add_child(shape)
	Garage._box(bus, size, at)
