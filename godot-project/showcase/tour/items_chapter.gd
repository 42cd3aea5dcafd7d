extends "chapter.gd"
## Items that need no clips, on foot and in seats, in both views.

var _held: HeldItemComponent


func cast() -> PackedStringArray:
	return ["Trucker"]


func play() -> void:
	_held = player.held
	await start_at(Vector3(-4, 0, -10))
	await _use_the_rifle()
	await get_in_at("Truck/DriverSeat/Entry")
	check(_held.is_stowed(), "the driver's seat stows the rifle")
	await get_out()
	await expect(player.is_wielding, "it comes back outside")

	await _draw("Pistol")
	await tap(&"off_hand")
	await wait(1.0)
	var torch := _held.get_off_hand_world_item().global_position
	check(await _is_in_hand("Left", torch), "takes the torch in the other hand")
	await tap(&"off_hand")
	await _draw("Sword")
	var balloon: Balloon = showcase.get_node(^"Level/Balloons/Balloon12")
	await start_at(balloon.global_position.slide(Vector3.UP) + Vector3.BACK * 1.3)
	await look_towards(balloon.global_position)
	await hold(&"fire", 0.1)
	await expect(func() -> bool: return balloon.is_popped, "swings it and pops a balloon")
	await _draw("Torch")
	await tap(&"next_item")
	check(_held.item == null, "puts it away")
	await _draw("Rifle")
	await _ride_shotgun()


func _draw(title: String) -> void:
	await tap(&"next_item")
	await wait(1.2)
	var is_held := await _is_in_hand("Right", _held.get_world_item().global_position)
	check(_held.item.resource_name == title and is_held, "draws the " + title.to_lower())


func _is_in_hand(side: String, spot: Vector3) -> bool:
	return player.to_global(await bone_position(player, side + "Hand")).distance_to(spot) < 0.15


## The first-person item's sight, in the camera's frame.
func _sight() -> Vector3:
	return player.camera.to_local(
		_held.get_first_person_item().to_global(_held.item.sight_position)
	)


func _use_the_rifle() -> void:
	await _draw("Rifle")
	check(_held.get_held_pose_animation() == null, "holds it with no clip")
	Input.action_press(&"sprint")
	await hold(&"move_forward", 0.6)
	check(_held.get_world_item().global_basis.z.y > 0.2, "lowers it to sprint")
	Input.action_release(&"sprint")
	await tap(&"toggle_view")
	check(player.camera.body_view.is_first_person(), "switches to first person")
	Input.action_press(&"aim")
	await shoot_balloon(2, "pops a balloon")
	await wait(0.6)
	var steady := _sight()
	check(Vector2(steady.x, steady.y).length() < 0.003, "aims down the sights")
	await hold(&"fire", 0.08)
	check(_sight().z > steady.z + 0.003, "the rifle kicks")
	Input.action_release(&"aim")
	var finished: Array[Animation] = []
	_held.action_finished.connect(finished.append)
	await wait(0.2)
	await tap(&"reload")
	await expect(func() -> bool: return finished.size() == 1, "reloads")


func _ride_shotgun() -> void:
	await get_in_at("Truck/RearLeftSeat/Entry")
	await expect(player.is_wielding, "a passenger keeps the rifle out")
	await expect(
		func() -> bool: return mount("Truck").linear_velocity.length() > 6.0,
		"the NPC drives off",
		15.0
	)
	await hold(&"look_left", 1.2)
	check(
		absf(player.get_view_yaw() - rider.get_occupied_seat().look_yaw_limit) < 0.05,
		"the seat limits the view"
	)
	await hold(&"look_right", 0.3)
	await hold(&"aim", 1.0)
	var barrel := -_held.get_first_person_item().global_basis.z
	check(
		barrel.angle_to(-player.camera.global_basis.z) < deg_to_rad(3.0),
		"aims out of the moving truck"
	)
