extends "chapter.gd"
## Items on foot and in seats, in both views.


func play() -> void:
	var held := player.held
	await tap(&"next_item")
	await wait(0.3)
	check(_held_pose() == "rifle_idle", "takes out the rifle")
	Input.action_press(&"sprint")
	await hold(&"move_forward", 0.5)
	check(_held_pose() == "rifle_sprint", "sprints with it")
	Input.action_release(&"sprint")
	await hold(&"crouch", 0.5)
	check(_held_pose() == "rifle_crouch", "crouches with it")
	await tap(&"toggle_view")
	await wait(0.5)
	check(player.camera.body_view.is_first_person(), "switches to first person")
	Input.action_press(&"aim")
	await shoot_balloon(2, "pops a balloon")
	check(_held_pose() == "rifle_aim", "aims down the sights")
	Input.action_release(&"aim")
	var finished: Array[Animation] = []
	held.action_finished.connect(finished.append)
	await tap(&"reload")
	await expect(func() -> bool: return finished.size() == 1, "reloads")
	await tap(&"toggle_tuning")
	check(hud.tuning_panel.visible, "opens the tuning panel")
	await tap(&"toggle_tuning")

	await get_in_at("Truck/DriverSeat/Entry")
	await wait(0.3)
	check(held.is_stowed(), "the driver's seat stows the rifle")
	await get_out()
	check(not held.is_stowed(), "it comes back outside")
	await _ride_shotgun()
	await tap(&"toggle_view")
	for title: String in ["pistol", "fishing_rod"]:
		await tap(&"next_item")
		await wait(0.5)
		check(
			title in held.item.resource_path,
			"swaps to the %s in the seat" % title.replace("_", " ")
		)
	await tap(&"next_item")
	check(held.item == null, "puts it away")


func _held_pose() -> String:
	var pose := player.held.get_held_pose_animation()
	return pose.resource_name if pose else ""


func _ride_shotgun() -> void:
	await get_in_at("Truck/RearLeftSeat/Entry")
	await wait(0.3)
	check(sits_in("Truck/RearLeftSeat") and player.is_wielding(), "a passenger keeps the rifle out")
	await expect(
		func() -> bool: return mount("Truck").linear_velocity.length() > 6.0,
		"the AI drives off",
		15.0
	)
	await hold(&"look_left", 1.2)
	check(
		absf(player.get_view_yaw() - rider.get_occupied_seat().look_yaw_limit) < 0.05,
		"the seat limits the view"
	)
	await hold(&"look_right", 0.3)
	await wait(1.0)
	var barrel := -player.held.get_first_person_item().global_basis.z
	check(
		barrel.angle_to(-player.camera.global_basis.z) < deg_to_rad(3.0),
		"aims out of the moving truck"
	)
