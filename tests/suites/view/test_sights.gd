extends "res://support/view_case.gd"
## Aiming down the sights.


func test_the_sight_stays_on_the_axis_in_a_run_at_any_frame_rate() -> void:
	run()
	held.aiming = true
	actor.turn_speed = 1.0
	actor.camera.rotation = Vector3(-0.5, 0.2, 0.1)
	for frames_per_second in RATES:
		await set_rate(frames_per_second)
		for way in WAYS:
			equip(way)
			await wait(0.25)
			await check_on_sights(0.4, "%s at %d" % [way, rate])


func test_the_sights_take_aim_time_and_come_with_no_jump() -> void:
	for frames_per_second in RATES:
		await set_rate(frames_per_second)
		for way in WAYS:
			equip(way, {aim_time = 0.3})
			held.aiming = false
			await wait(0.4)
			held.aiming = true
			var places := await record(0.2, actor.item_in_view)
			check(sight_error().x > 5.0 and held.get_aim_amount() < 0.9, way)
			places += await record(0.1, actor.item_in_view)
			check_less(sight_error().x, 1.0, way)
			for index in places.size() - 1:
				check_less(spread(places.slice(index, index + 2)) * rate, 3.0, "m/s, " + way)


func test_sights_need_no_feel_and_work_on_odd_rigs_and_in_socket_mode() -> void:
	for options in [{scheme = "mixamo", scale = 0.01, z_up = true}, {without = ["Hand", "Neck"]}]:
		use_model(Rigs.humanoid(options))
		actor.view.camera_socket_bone = "Head" if "scale" in options else ""
		held.left_handed = "without" in options
		held.aiming = true
		run()
		for way in WAYS:
			equip(way, {feel = null, sight_distance = 0.31})
			await wait(0.25)
			await check_on_sights(0.2, "%s %s" % [way, options])


func test_a_mirrored_and_enlarged_model_aims_as_well() -> void:
	actor.model.scale = Vector3(-1.3, 1.3, 1.3)
	held.aiming = true
	for way in ["hold", "clip"]:
		equip(way)
		await wait(0.3)
		check_near(actor.item_in_view() * SIGHT, Vector3(0, 0, -0.25), 0.001, way)
		check_near(actor.item_in_view().basis.z, Vector3.BACK, 0.002, way)


func test_a_clip_with_no_grip_aims_by_its_holders_frame_and_with_no_sight_stays() -> void:
	var item := Wielder.item({first_person_transform = Transform3D(Basis(Vector3.UP, 1.0))})
	held.equip(item)
	await wait(0.3)
	var before := [actor.item_in_view(), actor.item_on_body()]
	held.aiming = true
	await wait(0.3)
	check_same(actor.item_in_view(), before[0], 0.0001)
	check_same(actor.item_on_body(), before[1], 0.0001)
	item.sight_position = SIGHT
	await wait(0.1)
	await check_on_sights(0.1, "with a sight")


func test_others_see_a_clips_sights_come_up_to_the_eye() -> void:
	actor.view.free()
	equip("clip")
	await wait(0.3)
	var low := actor.item_on_body() * SIGHT
	held.aiming = true
	await wait(0.3)
	var eye := actor.pose.in_world(bone("Head")).origin + Vector3(0.035, 0.07, 0)
	var sight := actor.item_on_body() * SIGHT
	check(absf(low.y - eye.y) > 0.05, "the clip holds it elsewhere")
	check_near(Vector2(sight.x, sight.y), Vector2(eye.x, eye.y), 0.03)
	check_near(actor.item_on_body().basis.z, Vector3.BACK, 0.01)


func test_an_action_shows_while_aiming_and_then_the_sights_are_back() -> void:
	var lift := Rigs.HOLD.merged({"RightHand": [Vector3.ZERO, Vector3(0, 40, 40), Vector3.ZERO]})
	var reload := Wielder.with(Rigs.clip(actor.model, lift, 0.4), {loop_mode = 0}) as Animation
	held.aiming = true
	for way in ["hold", "clip"]:
		equip(way)
		await wait(0.3)
		held.play_action(reload)
		await wait(0.2)
		check(sight_error().y > 5.0, way)
		await wait(0.5)
		await check_on_sights(0.1, way)


func test_a_passenger_aims_from_a_moving_truck_and_riding_is_not_walking() -> void:
	var truck := Node3D.new()
	var seat := MountSeat3D.new()
	seat.item_policy = MountSeat3D.ITEMS_ALLOW
	seat.position = Vector3(0.5, 1.0, 0)
	truck.add_child(seat)
	truck.add_child(MountableComponent.new())
	add_child(truck)
	var rider := RiderComponent.new()
	actor.add_child(rider)
	actor.is_carried = true
	rider.request_mount(truck)
	await until(rider.is_seated)
	var drive := create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	drive.tween_property(truck, "position", Vector3(100, 0, -100), 20.0)
	actor.camera.rotation = Vector3(0.2, -1.3, 0)
	for frames_per_second in RATES:
		await set_rate(frames_per_second)
		for way in WAYS:
			equip(way).feel.breathing = 0.0
			held.aiming = false
			await wait(0.8)
			check_less(spread(await record(0.2, actor.item_in_view)), 0.001, way + " bobs")
			held.aiming = true
			await wait(0.25)
			await check_on_sights(0.1, "%s at %d" % [way, rate])
	check(drive.is_running() and actor.global_position.x > 50.0)
