extends "res://support/move_case.gd"
## What refines a move, what interrupts it, and settings that make no sense.


func _marker(at: Vector3) -> Marker3D:
	var marker := Marker3D.new()
	car.add_child(marker)
	marker.position = at
	return marker


## Gets in from the entry point and out again, and gives the ticks that getting in took.
func _ticks_to_get_in() -> int:
	actor.global_transform = door.global_transform
	await film(start_get_in)
	var taken: int = fired_at[MountTags.event_finished()]
	await film(start_get_out)
	return taken


func _nearest(shots: Array, joint: int, node: Node3D) -> int:
	var place := seat.to_local(node.global_position)
	var distances := shots.map(func(shot): return shot[joint].distance_to(place))
	check_less(distances.min(), 0.16, "reaches " + node.name)
	return distances.find(distances.min())


func test_times_follow_the_scale_and_not_the_rig() -> void:
	var usual := await _ticks_to_get_in()
	var times := fired_at.duplicate()
	check_at(door.global_transform)
	rider.move_time_scale = 0.5
	check_near(await _ticks_to_get_in(), usual / 2.0, 1.5)
	use_model(null)
	rider.transition_style = RiderComponent.STYLE_NATURAL
	await ticks(1)
	await get_in()
	check_near(fired_at[MountTags.event_finished()], usual, 1)
	await get_out()
	for tag: StringName in [MountTags.event_door_open(), MountTags.event_detach()]:
		check_near(fired_at[tag], times[tag], 1, tag)
	check_at(door.global_transform)


func test_events_come_in_order_and_a_clip_still_wins() -> void:
	await get_in()
	var order := ["door_open", "attach", "door_close", "finished"]
	check_eq(
		Array(events),
		order.map(func(tag): return ClassDB.class_call_static("MountTags", "event_" + tag))
	)
	use([turning(Clips.EXIT, [0, 40], {}, 0.5)])
	await get_out()
	check_fired(MountTags.event_finished(), 0.5)


func test_the_entry_points_move_overrides_the_seats() -> void:
	use_mount("motorcycle")
	var automatic := await _ticks_to_get_in()
	seat.move = MountSeat3D.MOVE_STIRRUP
	check(await _ticks_to_get_in() > automatic + 15)
	door.move = MountSeat3D.MOVE_LEG_OVER
	check_near(await _ticks_to_get_in(), automatic, 1)


func test_a_hand_follows_the_handle_and_a_foot_takes_the_step() -> void:
	use_mount("cab")
	door.door_open_rotation.y = -0.5
	start_get_in()
	var held := []
	var shots := []
	while not rider.is_seated():
		await drawn()
		shots.append(joints())
		if shots[-1][LEFT_HAND].distance_to(seat.to_local(door.handle.global_position)) < 0.15:
			held.append(door.door.rotation.y)
	check(held and held.max() - held.min() > 0.1, "held as it swings: %s" % [held])
	_nearest(shots, LEFT_FOOT, door.step)


func test_waypoints_are_walked_in_order() -> void:
	use_mount("bench")
	door.position = Vector3(2, -0.54, -3)
	actor.global_transform = door.global_transform
	door.waypoints = [_marker(Vector3(2, 0, -1.2)), _marker(Vector3(0, 0, -1.2))]
	for start: Callable in [start_get_in, start_get_out]:
		var shots := await film(start)
		var passed := []
		for waypoint: Node3D in door.waypoints:
			var over := _marker(waypoint.position + Vector3.UP * 0.92)
			passed.append(_nearest(shots, HIPS, over))
		check_eq(passed[0] < passed[1], rider.is_seated())


func test_a_move_ends_in_a_seated_clips_pose() -> void:
	var lounging := Rigs.clip(
		model, {LeftUpperLeg = Vector3(-60, 0, 0), Spine = Vector3(-20, 0, 0)}
	)
	use([Clips.entry(Clips.SEATED, lounging)])
	var shots := await film(start_get_in)
	await seconds(0.5)
	await drawn()
	for joint in bones.size():
		check_near(shots[-1][joint], joints()[joint], 0.01)


func test_cancelling_part_way_leaves_a_stable_pose() -> void:
	await drawn()
	var standing := joints()
	for wait: float in [0.1, 1.2, 2.4]:
		start_get_in()
		await seconds(wait)
		check(rider.cancel_transition().ok)
		await seconds(0.6)
		check(not rider.is_mounted() and seat.is_available() and not door.is_door_open())
		for joint in bones.size():
			check_near(joints()[joint], standing[joint], 0.01)
	await get_in()
	await seconds(0.5)
	var seated := joints()
	start_get_out()
	await seconds(1.2)
	check(rider.cancel_transition().ok)
	await seconds(0.6)
	check(rider.is_seated() and not door.is_door_open())
	for joint in bones.size():
		check_near(joints()[joint], seated[joint], 0.005)


func test_a_save_part_way_loads_as_where_the_move_was_heading() -> void:
	actor.name = "Player"
	await drawn()
	var standing := joints()
	await get_in({instant = true})
	await seconds(0.5)
	var seated := joints()
	start_get_out()
	await seconds(1.2)
	var leaving := MountUtils.save_state(self)
	await until(func(): return not rider.is_mounted())
	start_get_in()
	await seconds(1.2)
	var entering := MountUtils.save_state(self)
	# Each is loaded in the middle of the opposite move, with the door open.
	for text: String in [leaving, entering]:
		check(door.is_door_open() and not rider.is_seated())
		check_eq(MountUtils.load_state(self, text), PackedStringArray())
		check_eq([rider.is_mounted(), rider.is_seated()], [text == entering, text == entering])
		if text == leaving:
			actor.global_transform = door.global_transform
		await seconds(0.7)
		check(not door.is_door_open())
		for joint in bones.size():
			check_near(joints()[joint], (seated if text == entering else standing)[joint], 0.01)
		if text == leaving:
			await get_in({instant = true})
			start_get_out()
			await seconds(1.2)


func test_the_handle_the_model_or_the_mount_may_go_part_way() -> void:
	start_get_in()
	await seconds(0.4)
	door.handle.free()
	door.handle = null
	await seconds(0.4)
	model.free()
	await until(rider.is_seated)
	use_model(Rigs.humanoid())
	use_rider()
	start_get_in()
	await seconds(1.5)
	car.free()
	await seconds(0.5)
	check(not rider.is_mounted())
	check_less(pose.turn(bones[LEFT_FOOT]), 0.1, "the move has let go")


func test_settings_that_make_no_sense_warn_once_and_are_ignored() -> void:
	door.handle = null
	var usual := await _ticks_to_get_in()
	rider.move_time_scale = NAN
	seat.move = 99
	door.step = _marker(Vector3(0, 9, 0))
	door.handle = _marker(Vector3(9, 0, 0))
	door.waypoints = [_marker(Vector3.ZERO), _marker(Vector3(900, 0, 0))]
	door.waypoints[0].free()
	for text: String in [
		"`move_time_scale`", "`move` is", "`step`", "`handle`", "over 50 m", "freed"
	]:
		expect_warning(text)
	for attempt in 2:
		check_near(await _ticks_to_get_in(), usual, 1)
	rider.transition_style = 7
	expect_warning("`transition_style`")
	check_near(await _ticks_to_get_in(), rider.slide_duration / TICK, 1.5)
