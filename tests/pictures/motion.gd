extends "playing.gd"
## The manual's GIFs, played in the playground. A camera that stands still keeps a GIF small.
##
## With RIDE_AND_WIELD_STRIP set, each is a strip of a few frames instead, to try a camera quickly.

const TICKS_PER_FRAME := 4
const TICKS_IN_STRIP := 48

var _is_strip := OS.has_environment("RIDE_AND_WIELD_STRIP")


func _initialize() -> void:
	var pictures: Dictionary[String, Array] = {
		hero = [_hero, "motion-hero.gif", Vector2i(720, 300), 3],
		car = [_car, "motion-car.gif", Vector2i(480, 280), 4],
		horse = [_horse, "motion-horse.gif", Vector2i(480, 280), 4],
		view = [_view, "motion-first-person.gif", Vector2i(480, 270), 4],
		steer = [_steer, "motion-steer.gif", Vector2i(400, 240), 4],
		crash = [_crash, "motion-crash.gif", Vector2i(560, 220), 4],
	}
	if _is_strip:
		for picture: Array in pictures.values():
			picture[1] = picture[1].replace(".gif", ".jpg")
	_render(pictures)


func _hero() -> void:
	var car := await _open_alone()
	_arrange(^"Horse", car, Vector3(-0.3, 0, 3.9), -0.3)
	_arrange(^"Motorcycle", car, Vector3(-1.6, 0, -2.6), 0.45)
	_place(car.to_global(Vector3(-3.2, 0, 1.6)))
	_player.look.x = car.global_rotation.y - 0.9
	_player.rotation.y = _player.look.x
	var jockey := _add_npc(^"Horse", Vector3(-1.7, 0, 0.6), Color("4f9d69"))
	var biker := _add_npc(^"Motorcycle", Vector3(-1.5, 0, -0.3), Color("e0b93c"))
	_aim(car, Vector3(-11, 2.0, 1.2), Vector3(-1, 1.2, 0.55), 22.5)
	await _wait(0.4)
	for npc: Node in [jockey, biker]:
		npc.wants_seat = true
	_hold(&"interact", 0.0)
	await _film(4.4)
	jockey.held.item = _player.held.equippable_items[0]
	biker.rider.set_driver_input(&"throttle", 0.5)
	_hold(&"move_forward", 1.6)
	await _film(1.7)

	await _open_alone()
	await _take_aim()
	await _film_shooting()


func _car() -> void:
	var car := await _open_alone()
	current_scene.get_node(^"Motorcycle").free()
	_aim(car, Vector3(-7, 1.8, 2.0), Vector3(-0.9, 0.85, 0.1), 23)
	await _film_in_and_out(car.to_global(Vector3(-2.4, 0, 1.5)), car)


func _horse() -> void:
	await _open_alone()
	var horse: Node3D = current_scene.get_node(^"Horse")
	for title: NodePath in [^"Bench", ^"Car", ^"Motorcycle"]:
		current_scene.get_node(title).free()
	_aim(horse, Vector3(-6.8, 1.9, -2.4), Vector3(-0.3, 1.25, 0), 26)
	await _film_in_and_out(horse.to_global(Vector3(-1.7, 0, 1.0)), horse)


func _view() -> void:
	await _open_alone()
	await _take_aim()
	await _film_shooting()
	_hold(&"reload", 0.0)
	await _film(2.0, _aim_as_player)
	_hold(&"next_item", 0.0)
	_hold(&"off_hand", 0.0)
	await _film(1.4, _aim_as_player)
	_hold(&"fire", 0.4)
	await _film(1.0, _aim_as_player)


func _steer() -> void:
	var car := await _open_alone()
	await _board("Car/DriverSeat/Entry", 4.0)
	_aim(car, Vector3(0.55, 1.35, 0.3), Vector3(-0.4, 1.1, -0.12), 50)
	for action: StringName in [&"move_left", &"move_right"]:
		_hold(action, 1.2)
		await _film(2.4)


func _crash() -> void:
	await _open_alone()
	var wall: Node3D = current_scene.get_node(^"HayWall")
	current_scene.get_node(^"Motorcycle").top_speed = 8.0
	_aim(wall, Vector3(-13, 2.0, -4.2), Vector3(0, 1.3, -4.2), 27)
	await _board("Motorcycle/LeftEntry", 3.0)
	Input.action_press(&"move_forward")
	while _player.global_position.z > wall.global_position.z + 4.5:
		await process_frame
	await _film(0.8)
	Input.action_release(&"move_forward")
	await _film(3.8)


## Opens the playground with no NPCs and one car, and gives that car.
func _open_alone() -> Node3D:
	await _open(PLAYGROUND)
	for title: NodePath in [^"Stroller", ^"Motorist", ^"TakenCar"]:
		current_scene.get_node(title).free()
	return current_scene.get_node(^"Car")


func _arrange(title: NodePath, frame: Node3D, at: Vector3, turn: float) -> void:
	var mount: Node3D = current_scene.get_node(title)
	mount.global_transform = frame.global_transform * Transform3D(Basis(Vector3.UP, turn), at)
	mount.reset_physics_interpolation()


func _add_npc(mount_title: NodePath, at: Vector3, jacket: Color) -> Node:
	var mount: Node3D = current_scene.get_node(mount_title)
	var npc: Node3D = load(STARTER + "npc.tscn").instantiate()
	npc.transform = mount.global_transform.translated_local(at).rotated_local(Vector3.UP, -1.5)
	npc.stops.append(mount)
	npc.rest_time = 0.0
	npc.wants_seat = false
	npc.get_node(^"Figure/Model").jacket = jacket
	current_scene.add_child(npc)
	return npc


func _film_in_and_out(start: Vector3, mount: Node3D) -> void:
	var way := mount.global_position - start
	_place(start)
	_player.look.x = atan2(-way.x, -way.z)
	_player.rotation.y = _player.look.x
	await _wait(0.4)
	for is_done: Callable in [_player.rider.is_seated, _is_on_foot]:
		await _hold(&"interact", 0.0)
		while not is_done.call():
			await _film(0.0)
		await _film(0.6)


func _is_on_foot() -> bool:
	return not _player.rider.is_mounted()


## Looks at a balloon in first person.
func _take_aim() -> void:
	_player.camera.first_person = true
	await _wait(0.5)
	var balloon: Node3D = current_scene.get_node(^"Balloon4")
	var way: Vector3 = _player.camera.global_position.direction_to(balloon.global_position)
	_player.look = Vector2(atan2(-way.x, -way.z), asin(way.y))
	await _wait(0.5)


func _film_shooting() -> void:
	_hold(&"next_item", 0.0)
	await _film(1.0, _aim_as_player)
	_hold(&"aim", 1.2)
	await _film(0.6, _aim_as_player)
	_hold(&"fire", 0.4)
	await _film(1.1, _aim_as_player)


## Films at least one frame. `aim` is called before each.
func _film(seconds: float, aim := Callable()) -> void:
	_sheet.frame_time = TICKS_PER_FRAME / 60.0
	for tick in maxi(roundi(seconds * 60.0), TICKS_PER_FRAME):
		await process_frame
		if Engine.get_process_frames() % (TICKS_IN_STRIP if _is_strip else TICKS_PER_FRAME) == 0:
			if aim:
				aim.call_deferred()
			await _sheet.shoot()
