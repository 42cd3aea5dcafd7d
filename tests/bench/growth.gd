extends RefCounted
## The cost of ten times the riders, doors or seats.

const Meter := preload("res://bench/meter.gd")
const Probe := preload("res://support/probe.gd")
const TARGET := 15.0
const FEW := 50
## Long enough for the default slide.
const SLIDE_FRAMES := 36
const TRIMESH_QUERIES := 20

var _meter: Meter
var _scene: Node3D


func run(meter: Meter) -> void:
	_meter = meter
	var cases: Dictionary[String, Callable] = {
		"riders get out": _get_out,
		"riders get in by swinging doors": _swing_doors,
		"riders with seats get on and off": _carry_seats,
		"seats, check_mount": _ask.bind(false),
		"seats, find_nearest_mountable": _ask.bind(true),
		"seats enter and leave the tree": _add_and_free,
		"seats are filled and emptied": _fill_and_eject,
		"trimesh faces, check_mount": _ask_trimesh,
	}
	for subject in cases:
		var title := "growth: " + subject
		if meter.wants(title):
			var few: Array[float] = []
			var many: Array[float] = []
			for turn in meter.rounds:
				few.append(await _in_new_scene(cases[subject], FEW))
				many.append(await _in_new_scene(cases[subject], FEW * 10))
			var detail := "%.0f us, for a tenth %.0f us" % [Meter.median(many), Meter.median(few)]
			meter.report_ratio(title, Meter.ratios(many, few), TARGET, detail)


func _in_new_scene(cost: Callable, count: int) -> float:
	_scene = Node3D.new()
	_meter.add_child(_scene)
	var time: float = await cost.call(count)
	_scene.free()
	await _meter.frames(2)
	return time


func _get_out(count: int) -> float:
	var riders: Array[RiderComponent] = []
	for index in count:
		riders.append(_add_rider(_place(index)))
		_sit(riders[index], _add_mount(1, _place(index)).get_seats()[0])
	await _meter.frames(2)
	var began := Probe.microseconds()
	for rider in riders:
		rider.request_dismount()
	await _meter.frames(SLIDE_FRAMES)
	return _since(began, not riders[-1].is_mounted())


func _swing_doors(count: int) -> float:
	var riders: Array[RiderComponent] = []
	var mounts: Array[MountableComponent] = []
	for index in count:
		riders.append(_add_rider(_place(index)))
		mounts.append(_add_mount(1, _place(index)))
		var entry := MountEntryPoint3D.new()
		entry.position = Vector3.LEFT
		entry.door = Node3D.new()
		entry.door_open_rotation = Vector3.UP
		entry.add_child(entry.door)
		mounts[index].get_seats()[0].add_child(entry)
	await _meter.frames(2)
	var began := Probe.microseconds()
	for index in count:
		riders[index].request_mount(mounts[index])
	await _meter.frames(SLIDE_FRAMES)
	return _since(began, riders[-1].is_seated())


func _carry_seats(count: int) -> float:
	var horses: Array[RiderComponent] = []
	var rafts: Array[MountableComponent] = []
	for index in count:
		horses.append(RiderComponent.new())
		_add_mount(1, _place(index)).add_sibling(horses[index])
		rafts.append(_add_mount(1, _place(index)))
	await _meter.frames(2)
	var began := Probe.microseconds()
	for index in count:
		_sit(horses[index], rafts[index].get_seats()[0])
	var ejected := 0
	for raft in rafts:
		ejected += raft.eject_all_riders()
	return _since(began, ejected == count)


func _ask(count: int, is_search: bool) -> float:
	var bus := _add_mount(count, Vector3.ZERO)
	var rider := _add_rider(Vector3.ZERO)
	await _meter.frames(2)
	var began := Probe.microseconds()
	if is_search:
		return _since(began, rider.find_nearest_mountable() == bus)
	return _since(began, rider.check_mount(bus).ok)


func _add_and_free(count: int) -> float:
	var began := Probe.microseconds()
	var bus := _add_mount(count, Vector3.ZERO)
	var is_whole := bus.get_seats().size() == count
	bus.get_parent().free()
	return _since(began, is_whole)


func _fill_and_eject(count: int) -> float:
	var bus := _add_mount(count, Vector3.ZERO)
	var seats := bus.get_seats()
	var riders: Array[RiderComponent] = []
	for index in count:
		riders.append(_add_rider(Vector3.ZERO))
	await _meter.frames(2)
	var began := Probe.microseconds()
	for index in count:
		_sit(riders[index], seats[index])
	return _since(began, bus.eject_all_riders() == count)


## The first query measures the hull, and is left out.
func _ask_trimesh(count: int) -> float:
	var mesh := SphereMesh.new()
	mesh.radial_segments = count
	var collision := CollisionShape3D.new()
	collision.shape = mesh.create_trimesh_shape()
	var hull := StaticBody3D.new()
	hull.add_child(collision)
	var car := _add_mount(1, Vector3.ZERO)
	car.add_sibling(hull)
	var rider := _add_rider(Vector3.ZERO)
	await _meter.frames(2)
	var is_right := rider.check_mount(car).ok
	var began := Probe.microseconds()
	for query in TRIMESH_QUERIES:
		is_right = rider.check_mount(car).ok and is_right
	return _since(began, is_right) / TRIMESH_QUERIES


func _since(began: float, is_right: bool) -> float:
	if not is_right:
		push_error("A scene did not do its work, so its time means nothing.")
	return Probe.microseconds() - began


func _place(index: int) -> Vector3:
	return Vector3(index % 25, 0, floori(index / 25.0)) * 8.0


func _add_mount(seat_count: int, place: Vector3) -> MountableComponent:
	var actor := Node3D.new()
	actor.position = place
	var mountable := MountableComponent.new()
	actor.add_child(mountable)
	for index in seat_count:
		var seat := MountSeat3D.new()
		seat.position.z = index
		actor.add_child(seat)
	_scene.add_child(actor)
	return mountable


func _add_rider(beside: Vector3) -> RiderComponent:
	var actor := Node3D.new()
	actor.position = beside + Vector3.LEFT * 1.5
	var rider := RiderComponent.new()
	actor.add_child(rider)
	_scene.add_child(actor)
	return rider


func _sit(rider: RiderComponent, seat: MountSeat3D) -> void:
	var request := MountRequest.new()
	request.seat = seat
	request.instant = true
	rider.request_mount_with_options(request)
