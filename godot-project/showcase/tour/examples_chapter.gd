extends "chapter.gd"
## Opens each small example and tries what it shows.

var _scene: Node
var _rider: RiderComponent


func play() -> void:
	await _open("minimal_mount")
	await tap(&"interact")
	await expect(_rider.is_driving, "minimal_mount: gets in")

	await _open("doors_and_seats")
	await tap(&"interact")
	await wait(0.3)
	check(
		_scene.get_node(^"Truck/LeftSeat/Entry").is_door_open(), "doors_and_seats: the door opens"
	)
	await until(_rider.is_seated)
	await tap(&"change_seat")
	await expect(_is_in.bind("Truck/RightSeat"), "doors_and_seats: shuffles across")

	await _open("linked_mounts")
	await tap(&"couple")
	await tap(&"interact")
	check(not _rider.is_mounted(), "linked_mounts: the unlinked hull is full")
	await tap(&"couple")
	await tap(&"interact")
	await expect(_is_in.bind("Turret/Seat"), "linked_mounts: the linked turret has room")

	await _open("clips")
	await tap(&"interact")
	await wait(0.8)
	check(_rider.get_active_entry() != null, "clips: a get-in clip plays")
	await expect(_rider.is_driving, "clips: it ends in the seat")

	await _open("postures")
	var sitter: Node3D = _scene.get_node(^"Sitter")
	check((await bone_position(sitter, "LeftLowerLeg")).z < -0.3, "postures: sits with no clip")


func _open(example: String) -> void:
	get_tree().change_scene_to_file("res://examples/%s/%s.tscn" % [example, example])
	await get_tree().scene_changed
	await wait(0.5)
	_scene = get_tree().current_scene
	_rider = MountUtils.get_rider_component(_scene.get_node_or_null(^"Player"))


func _is_in(seat_path: String) -> bool:
	return _rider.is_seated() and _rider.get_occupied_seat() == _scene.get_node(seat_path)
