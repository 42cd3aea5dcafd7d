extends "res://support/mount_case.gd"
## Runs the scripts of docs/first-mount.md and the README in the tutorial's scene.


func scripts_in(page, preamble = ""):
	var text = FileAccess.get_file_as_string(
		ProjectSettings.globalize_path("res://").path_join("../" + page)
	)
	var scripts = []
	for block in text.replace("\r", "").split("```gdscript\n").slice(1):
		scripts.append(GDScript.new())
		scripts[-1].source_code = preamble + block.get_slice("```", 0)
		check_eq(scripts[-1].reload(), OK)
	return scripts


func press(action, tick_count):
	Input.action_press(action)
	await ticks(tick_count)
	Input.action_release(action)


func play(player_script):
	var floor_body = StaticBody3D.new()
	add_shape(floor_body, WorldBoundaryShape3D.new())
	add(self, floor_body)
	var car = scripts_in("docs/first-mount.md")[1].new()
	add_box(car, Vector3(2, 1, 4))
	add(car, MountableComponent.new())
	var driver_seat = add(car, MountSeat3D.new(), "Seat", Vector3(-0.4, 0, 0))
	add(self, car, "Car", Vector3(2.5, 0.5, 0))
	var player = player_script.new()
	add_shape(player, CapsuleShape3D.new())
	add(player, RiderComponent.new())
	add(self, player, "Player", Vector3(0, 1, 0))
	await ticks(2)

	await press("ui_accept", SLIDE_TICKS + 2)
	check_eq(driver_seat.get_occupant(), player)
	await press("ui_up", 60)
	await ticks(30)
	await press("ui_accept", SLIDE_TICKS + 2)
	check(not player.rider.is_mounted())
	check_near(player.position, Vector3(0.85, 1, -10), 0.2)


func test_the_tutorials_player_gets_in_drives_and_gets_out():
	await play(scripts_in("docs/first-mount.md")[0])


func test_the_readmes_player_does_too():
	await play(scripts_in("README.md", "extends CharacterBody3D\n")[0])
