extends "res://support/playground_case.gd"

const BY_THE_DOOR = Vector3(-2.4, 0, 1.2)


func files_under(folder):
	var files = []
	for file in DirAccess.get_files_at(folder):
		files.append(folder.path_join(file))
	for inner in DirAccess.get_directories_at(folder):
		files.append_array(files_under(folder.path_join(inner)))
	return files


func test_the_folder_is_small_and_stands_alone():
	var bytes = 0
	for file in files_under(STARTER):
		bytes += FileAccess.get_size(file)
		if file.get_extension() == "gd":
			check("class_name" not in FileAccess.get_file_as_string(file), file)
		elif file.get_extension() != "uid":
			for needed in ResourceLoader.get_dependencies(file):
				check(
					needed.get_slice("::", 2).begins_with(STARTER) or needed.begins_with(STARTER),
					needed
				)
	check_less(bytes, 2_000_000)
	note("%d KB" % (bytes / 1000))
	for file in files_under("res://addons/ride_and_wield/"):
		if not file.begins_with(STARTER) and file.get_extension() in ["gdextension", "gdshaderinc"]:
			check("starter" not in FileAccess.get_file_as_string(file), file)


func test_each_scene_runs_by_itself_with_no_warning():
	ground()
	for title in ["player", "npc", "car", "motorcycle", "horse", "bench"]:
		var scene = add(self, load(STARTER + title + ".tscn").instantiate())
		await seconds(0.5)
		check_less(scene.global_position.length(), 0.15, title)
		scene.free()


func test_an_action_of_the_project_is_left_alone():
	InputMap.action_erase_events("jump")
	load(STARTER + "scripts/actions.gd")._static_init()
	check_eq(InputMap.action_get_events("jump"), [])
	InputMap.erase_action("jump")
	load(STARTER + "scripts/actions.gd")._static_init()
	check_eq(InputMap.action_get_events("jump").size(), 2)


func test_each_mount_is_offered_driven_and_left():
	await play()
	for mount_name in ["Car", "Motorcycle", "Horse"]:
		var mount = playground.get_node(mount_name)
		await stand_by(mount_name, Vector3(-1.6, 0, 1.4))
		check(player.hud.prompts.offers.get(&"interact") in ["Drive", "Ride"], mount_name)
		await press(KEY_E)
		await until(player.rider.is_driving, 8.0)
		var start = mount.global_position
		await press(KEY_W, 1.0)
		await press(KEY_SPACE, 1.5)
		check_less(2.0, (mount.global_position - start).dot(-mount.global_basis.z), mount_name)
		await press(KEY_E)
		await until(func(): return not player.rider.is_mounted(), 5.0)


func test_a_gamepad_walks_and_gets_in():
	await play()
	var start = player.global_position
	for amount in [-1.0, 0.0]:
		var stick = InputEventJoypadMotion.new()
		stick.device = 2
		stick.axis = JOY_AXIS_LEFT_Y
		stick.axis_value = amount
		Input.parse_input_event(stick)
		await seconds(0.4)
	check_less(player.global_position.z, start.z - 1.0)
	await stand_by("Car", BY_THE_DOOR)
	for is_pressed in [true, false]:
		var button = InputEventJoypadButton.new()
		button.button_index = JOY_BUTTON_X
		button.pressed = is_pressed
		Input.parse_input_event(button)
		await ticks(3)
	check(player.rider.is_mounted())
	check_eq(player.hud.prompts.get_child(0).get_node("Row/Key").text, "X")


func test_the_open_menu_takes_the_input():
	await play()
	var start = player.global_position
	await press(KEY_ESCAPE)
	await press(KEY_W, 0.3)
	check_near(player.global_position, start, 0.02)
	await press(KEY_ESCAPE)
	await press(KEY_W, 0.3)
	check_less(player.global_position.z, start.z - 0.5)


func test_the_camera_stays_out_of_walls_and_the_ground():
	await play()
	block(Vector3(10, 5, 1), player.global_position + Vector3(0, 2.5, 2))
	await ticks(5)
	check_less(player.camera.global_position.z, player.global_position.z + 1.4)
	await get_in("Car", BY_THE_DOOR)
	player.look.y = 1.2
	await seconds(0.5)
	check_less(0.1, player.camera.global_position.y)


func test_the_camera_turns_to_the_front_of_a_car_that_faced_the_player():
	await play()
	var car = playground.get_node("Car")
	await stand_by("Car", BY_THE_DOOR)
	await press(KEY_E)
	player.look.x = car.global_rotation.y + PI
	await until(player.rider.is_seated, 8.0)
	check_eq(player.get_vehicle(), car)
	await seconds(0.6)
	for view in ["third person", "first person"]:
		check_near(player.camera.global_basis.z.dot(car.global_basis.z), 1.0, 0.03, view)
		await press(KEY_V)


func test_a_rider_looks_behind_in_first_person_with_no_warning():
	await play()
	await get_in("Car", BY_THE_DOOR)
	await seconds(1.1)
	player.rider.get_occupied_seat().look_yaw_limit = PI
	player.look.x += PI
	await press(KEY_V)
	await seconds(2.2)
	check_less(3.0, absf(player.get_view_yaw()))


func test_a_driver_is_pulled_out_and_comes_back_for_the_car():
	await play()
	var motorist = playground.get_node("Motorist").rider
	await until(motorist.is_driving, 8.0)
	await stand_by("TakenCar", BY_THE_DOOR)
	await press(KEY_Q)
	await until(player.rider.is_driving, 8.0)
	check(not motorist.is_mounted())
	await press(KEY_E)
	await until(motorist.is_driving, 20.0)


func test_a_driver_bails_out_at_speed():
	await play()
	await get_in("Car", BY_THE_DOOR)
	await press(KEY_W, 1.3)
	await press(KEY_C)
	await until(func(): return not player.rider.is_mounted(), 2.0)
	check_less(3.0, playground.get_node("Car").linear_velocity.length())
	await ticks(1)
	check(player.is_rolling())
	check_less(3.0, player.velocity.length(), "it keeps the car's speed")
	await until(func(): return not player.is_rolling(), 1.2)
	check_less(player.velocity.length(), 1.0, "and the roll takes it off")
	await until(player.is_on_floor, 5.0)


func test_a_crash_throws_the_rider_who_then_gets_up():
	await play()
	await get_in("Motorcycle", Vector3(-1, 0, 0.3))
	await press(KEY_V)
	set_key(KEY_W, true)
	await until(player.rider.is_down, 5.0)
	set_key(KEY_W, false)
	await seconds(2.5)
	check(not player.camera.body_view.is_first_person(), "the ragdoll is seen from outside")
	var hips = player.to_global(player.figure.hips)
	check_less(hips.z, playground.get_node("HayWall").position.z - 2.0)
	check_near(hips.y, 0.2, 0.2)
	await until(func(): return not player.rider.is_down() and player.is_on_floor(), 2.0)
	check_less(player.global_position.distance_to(hips), 1.5)


func test_the_rifle_pops_a_balloon_through_its_sights():
	await play()
	await press(KEY_TAB)
	await press(KEY_V)
	await seconds(0.6)
	var balloon = playground.get_node("Balloon1")
	var way = player.camera.global_position.direction_to(balloon.global_position)
	player.look = Vector2(atan2(-way.x, -way.z), asin(way.y))
	for button in [MOUSE_BUTTON_RIGHT, MOUSE_BUTTON_LEFT]:
		click(button, true)
		await seconds(0.5)
	check_eq(player.held.get_aim_amount(), 1.0)
	check(balloon.is_popped)
	click(MOUSE_BUTTON_RIGHT, false)
	click(MOUSE_BUTTON_LEFT, false)


func test_an_item_with_no_metadata_fires_from_its_muzzle():
	await play()
	var gun = NativeFirstPersonItemConfig.new()
	gun.world_mesh = BoxMesh.new()
	gun.first_person_mesh = gun.world_mesh
	gun.world_transform = Transform3D(Basis(Vector3.UP, PI).scaled(Vector3.ONE * 0.1))
	gun.hold_style = NativeFirstPersonItemConfig.HOLD_PISTOL
	gun.muzzle_position = Vector3(0, 0, -0.3)
	player.held.item = gun
	await seconds(0.6)
	var way = player.camera.get_item_muzzle() - player.held.get_world_item().global_position
	check_near(way, Vector3.FORWARD * 0.3, 0.06)
	var children = player.get_child_count()
	click(MOUSE_BUTTON_LEFT, true)
	await ticks(3)
	click(MOUSE_BUTTON_LEFT, false)
	check_eq(player.get_child_count(), children + 1, "a shot flies")


func test_a_bench_says_sit():
	await play()
	await stand_by("FarBench", Vector3(0, 0, -1.2))
	check_eq(player.hud.prompts.offers.get(&"interact"), "Sit")


func click(button, is_pressed):
	var event = InputEventMouseButton.new()
	event.button_index = button
	event.pressed = is_pressed
	Input.parse_input_event(event)
