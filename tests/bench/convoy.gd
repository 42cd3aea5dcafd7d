extends "res://bench/meter.gd".Stage
## Mounts with four seats each, and a rider for every seat, moved by nobody, a script or the addon.

enum Mover { NOBODY, SCRIPT, ADDON }
enum Activity { STANDING, SEATED, SLIDING }

const Follower := preload("res://bench/baselines/follower.gd")
const SlidingRider := preload("res://bench/baselines/slider.gd")
const SEATS: Array[Vector3] = [
	Vector3(-0.5, 0.3, -1), Vector3(0.5, 0.3, -1), Vector3(-0.5, 0.3, 1), Vector3(0.5, 0.3, 1)
]
## A slide outlasts the timing.
const SLIDE_SECONDS := 5.0
const SPEED := 30.0

var count := 1000
var is_moving := true
var is_interpolated := false
## Riders are CharacterBody3Ds with a capsule and a mesh, not bare nodes.
var has_bodies := false
var activity := Activity.SEATED
var mover := Mover.NOBODY

var _mounts: Array[Node3D] = []
var _seats: Array[Node3D] = []
var _riders: Array[Node3D] = []
var _capsule := CapsuleShape3D.new()
var _mesh := CapsuleMesh.new()


func _init(settings: Dictionary, moved_by: Mover) -> void:
	mover = moved_by
	for setting: String in settings:
		set(setting, settings[setting])
	for index in count / SEATS.size():
		_add_mount(Vector3(index % 50 * 10.0, 0, index / 50 * 10.0))
	for seat in _seats:
		_add_rider(seat)


func _enter_tree() -> void:
	get_tree().physics_interpolation = is_interpolated


func _exit_tree() -> void:
	get_tree().physics_interpolation = false


func _physics_process(delta: float) -> void:
	if is_moving:
		var step := Transform3D(Basis(Vector3.UP, 0.1 * delta), Vector3.FORWARD * SPEED * delta)
		for mount in _mounts:
			mount.transform *= step


func start() -> void:
	if mover != Mover.ADDON or activity == Activity.STANDING:
		return
	for index in count:
		var request := MountRequest.new()
		request.seat = _seats[index]
		request.instant = activity == Activity.SEATED
		MountUtils.get_rider_component(_riders[index]).request_mount_with_options(request)


func is_right() -> bool:
	if mover == Mover.NOBODY or activity == Activity.STANDING:
		return true
	for index in count:
		var miss := _riders[index].global_position.distance_to(_seats[index].global_position)
		var is_on_its_way := miss > 0.1 and miss < 1.0
		if not (miss < 0.001 if activity == Activity.SEATED else is_on_its_way):
			return false
	return true


func _add_mount(place: Vector3) -> void:
	var mount := Node3D.new()
	mount.name = "Mount%d" % _mounts.size()
	mount.position = place
	if mover == Mover.ADDON:
		mount.add_child(MountableComponent.new())
	for offset in SEATS:
		var seat := MountSeat3D.new() if mover == Mover.ADDON else Marker3D.new()
		seat.name = "Seat%d" % _seats.size()
		seat.position = offset
		if activity == Activity.SLIDING:
			var entry := MountEntryPoint3D.new() if mover == Mover.ADDON else Marker3D.new()
			entry.position = _way_in(seat)
			seat.add_child(entry)
		mount.add_child(seat)
		_seats.append(seat)
	add_child(mount)
	_mounts.append(mount)


func _add_rider(seat: Node3D) -> void:
	var rider := _body() if has_bodies else Node3D.new()
	rider.position = seat.get_parent_node_3d().position + seat.position + _way_in(seat)
	rider.rotation.y = PI / 2
	rider.name = "Rider%d" % _riders.size()
	if mover == Mover.ADDON:
		var component := RiderComponent.new()
		component.slide_duration = SLIDE_SECONDS
		rider.add_child(component)
	elif mover == Mover.SCRIPT:
		rider.set_script(SlidingRider if activity == Activity.SLIDING else Follower)
		rider.set(&"seat", seat)
		rider.set(&"duration", SLIDE_SECONDS)
	add_child(rider)
	_riders.append(rider)


func _body() -> Node3D:
	var body := CharacterBody3D.new()
	if mover != Mover.ADDON:
		body.collision_layer = 0
		body.collision_mask = 0
	var shape := CollisionShape3D.new()
	shape.shape = _capsule
	var visual := MeshInstance3D.new()
	visual.mesh = _mesh
	for part: Node3D in [shape, visual]:
		part.position.y = _capsule.height / 2
		body.add_child(part)
	return body


func _way_in(seat: Node3D) -> Vector3:
	return Vector3(signf(seat.position.x), -0.3, 0)
