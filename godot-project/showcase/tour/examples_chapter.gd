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

	await _open("first_person")
	var held: HeldItemComponent = _scene.get_node(^"Player/HeldItemComponent")
	await hold(&"crouch", 0.3)
	check(
		held.get_held_pose_animation().resource_name == "rifle_crouch",
		"first_person: clips hold the rifle"
	)
	await tap(&"toggle_tuning")
	check(_scene.get_node(^"Hud/TuningPanel").visible, "first_person: opens the tuning panel")

	await _try_saving()
	await _try_multiplayer()


func _open(example: String) -> void:
	get_tree().change_scene_to_file("res://examples/%s/%s.tscn" % [example, example])
	await get_tree().scene_changed
	await wait(0.5)
	_scene = get_tree().current_scene
	_rider = MountUtils.get_rider_component(_scene.get_node_or_null(^"Player"))


func _is_in(seat_path: String) -> bool:
	return _rider.is_seated() and _rider.get_occupied_seat() == _scene.get_node(seat_path)


func _try_saving() -> void:
	await _open("saving")
	for action: StringName in [&"interact", &"quick_save", &"interact"]:
		await tap(action)
		await wait(1.0)
	var stood_up := not _rider.is_mounted()
	await tap(&"quick_load")
	check(stood_up and _rider.is_seated(), "saving: a load puts the player back on the bench")


## The client is a second copy of the scene, with a world and a multiplayer API of its own.
func _try_multiplayer() -> void:
	var copies: Array[Node] = []
	get_tree().unload_current_scene()
	var port := randi_range(20000, 30000)
	for role: String in ["host", "join"]:
		var window := SubViewport.new()
		window.own_world_3d = true
		add_child(window)
		get_tree().set_multiplayer(SceneMultiplayer.new(), window.get_path())
		copies.append(load("res://examples/multiplayer/multiplayer.tscn").instantiate())
		window.add_child(copies[-1])
		copies[-1].port = port
		copies[-1].call(role)
	var path := "Players/%d" % copies[1].multiplayer.get_unique_id()
	await expect(copies[1].has_node.bind(path), "multiplayer: the client is spawned", 60.0)
	await wait(0.5)
	MountUtils.get_rider_component(copies[1].get_node(path)).request_mount(
		copies[1].get_node(^"Bench")
	)
	await expect(
		MountUtils.get_rider_component(copies[0].get_node(path)).is_seated,
		"multiplayer: the host sees the client sit down"
	)
	for copy in copies:
		var window_path := copy.get_parent().get_path()
		copy.multiplayer.multiplayer_peer = null
		copy.free()
		get_tree().set_multiplayer(null, window_path)
