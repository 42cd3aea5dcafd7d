extends "res://support/move_case.gd"
## The measures of every move, as it is drawn.


func _check_every_mount(who: String) -> void:
	for kind: String in Garage.KINDS:
		for side: float in [-1.0, 1.0] if kind == "car" else [-1.0]:
			use_mount(kind, side)
			await check_round_trip(kind, "%s %s" % [who, kind])


func _check_cast() -> void:
	for who: String in Cast.HUMANOIDS:
		if use_rider(who):
			await _check_every_mount(who)


func _drive() -> void:
	velocity = Vector3(0, 0, -8)
	turn_rate = 0.4


func test_the_showcases_character_on_parked_mounts() -> void:
	use_starter()
	await _check_every_mount("starter")


func test_the_showcases_character_on_moving_mounts() -> void:
	_drive()
	use_starter()
	await _check_every_mount("starter")


func test_real_characters_on_parked_mounts() -> void:
	await _check_cast()


func test_real_characters_on_moving_mounts() -> void:
	_drive()
	await _check_cast()


func test_generated_characters_on_parked_mounts() -> void:
	is_generated = true
	await _check_cast()


func test_generated_characters_on_moving_mounts() -> void:
	is_generated = true
	_drive()
	await _check_cast()


func test_doors_that_snap_slide_stand_open_or_have_no_handle() -> void:
	var changes := [
		{door_swing_time = 0.0},
		{door_swing_time = 0.25, handle = null},
		{door_swing_time = 1.2},
		{door_open_rotation = Vector3.ZERO, door_open_offset = Vector3(-0.1, 0, 1)},
		{},
	]
	for settings: Dictionary in changes:
		use_mount("car")
		for property: String in settings:
			door.set(property, settings[property])
		if settings.is_empty():
			await frames(2)
			door.set_door_open(true)
		await check_round_trip("car", str(settings))


func test_a_shuffle_keeps_the_head_low() -> void:
	await get_in({instant = true})
	await frames(5)
	var shots := await film(rider.request_shuffle.bind(car.get_node("Other")))
	check_eq(rider.get_occupied_seat(), car.get_node("Other"))
	check_measures(shots, shots[0], "car", "shuffle")
	check_less(shots.map(func(shot): return shot[HEAD].y).max() - shots[0][HEAD].y, 0.1)
	check_near(shots[-1][HIPS], Vector3(0.84, 0, 0), 0.005)


func test_a_rider_in_front_walks_round_to_the_door() -> void:
	rider.reach = 6.0
	actor.global_transform = Transform3D(Basis(), Vector3(0.8, 0, -2.4))
	var shots := await film(start_get_in)
	var arrived := false
	for shot: Array in shots:
		arrived = arrived or (shot[HIPS] - door.position).slide(Vector3.UP).length() < 0.2
		var hips: Vector3 = seat.transform * shot[HIPS]
		check(arrived or absf(hips.x) > 1.05 or absf(hips.z) > 2.0, "outside the car: %s" % hips)
	check(arrived and rider.is_seated())
