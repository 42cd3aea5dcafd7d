extends "res://support/ride_case.gd"
## A prepared clip holds one Animation, so the engine's object count shows how many there are.


func _objects() -> int:
	return int(Performance.get_monitor(Performance.OBJECT_COUNT))


func _set_of(count: int) -> MountAnimationSet:
	var entries := []
	for index in count:
		entries.append(turning(Clips.ENTER, [10, 80, 30 + index]))
	return Clips.set_of(entries)


func _head_turns() -> Array:
	var turns := []
	start_get_in()
	for tick in 50:
		await ticks()
		turns.append(head_turn())
	rider.request_dismount(true)
	await seconds(0.5)
	actor.global_transform = door.global_transform
	return turns


func test_one_clip_is_prepared_in_each_frame_and_all_go_with_the_set() -> void:
	var clips := _set_of(3)
	for holder: Node in [rider, seat, mountable]:
		# Not `frames`, whose own coroutine is an object.
		await get_tree().process_frame
		await get_tree().process_frame
		var before := _objects()
		holder.animation_set = clips
		var prepared := []
		for frame in 10:
			await get_tree().process_frame
			prepared.append(_objects() - before)
		check_eq(prepared.slice(0, 3), [1, 2, 3], holder.get_class())
		check_eq(prepared.back(), 3, "the trees that evaluated the first poses have gone")
		holder.animation_set = null
		check_eq(_objects(), before, holder.get_class())


func test_a_set_is_prepared_for_a_rider_who_arrives_later() -> void:
	var clips := _set_of(2)
	use_model(null)
	mountable.animation_set = clips
	await frames(4)
	use_model(Rigs.humanoid())
	await frames(10)
	var before := _objects()
	mountable.animation_set = null
	check_eq(before - _objects(), 2)


func test_a_clip_plays_alike_whether_or_not_it_was_prepared_ahead() -> void:
	await ticks()
	rider.animation_set = _set_of(1)
	var at_once: Array = await _head_turns()
	rider.animation_set = _set_of(1)
	await ticks(6)
	var ahead: Array = await _head_turns()
	check(ahead.max() > 70.0, "the clip plays")
	for tick in ahead.size():
		check_near(ahead[tick], at_once[tick], 0.001)


func test_preparing_neither_moves_the_rider_nor_plays_a_track_of_the_game() -> void:
	var with_property := turning(Clips.EXIT, [40, 80])
	Clips.add_track(with_property.animation, Animation.TYPE_VALUE, ^".:visible", [false, false])
	use([turning(Clips.ENTER, [40, 80]), with_property])
	model.visibility_changed.connect(check.bind(false, "a track was played"))
	var head := Rigs.bone(model, "Head")
	var before := pose.skeleton.get_bone_pose(head)
	for frame in 10:
		await frames()
		check_eq(pose.skeleton.get_bone_pose(head), before)
	model.visibility_changed.disconnect(check)


func test_a_clip_that_is_edited_after_it_was_prepared_plays_as_edited() -> void:
	var entry := turning(Clips.ENTER, [20, 21])
	use([entry])
	await frames(6)
	var other := Clips.head_turn(model, [70, 71])
	for key in 2:
		entry.animation.track_set_key_value(0, key, other.track_get_key_value(0, key))
	start_get_in()
	await seconds(0.5)
	check_near(head_turn(), 70.5, 0.1)


func test_a_set_that_does_not_fit_warns_only_when_it_is_played() -> void:
	var alien := Clips.add_track(
		Clips.blank(), Animation.TYPE_POSITION_3D, ^"Squid:Tentacle", [Vector3.ZERO, Vector3.UP]
	)
	mountable.animation_set = (
		Clips
		. set_of(
			[
				Clips.entry(Clips.ENTER, alien),
				Clips.entry(Clips.EXIT, null, {animation_name = &"missing"}),
				Clips.entry(Clips.SHUFFLE, null, {animation_path = "res://missing.tres"}),
			]
		)
	)
	await frames(10)
	expect_warning("made for another rig")
	await get_in()


func test_the_rider_or_the_set_may_go_while_clips_are_being_prepared() -> void:
	mountable.animation_set = _set_of(4)
	await frames()
	mountable.animation_set.entries = []
	await frames()
	mountable.animation_set = _set_of(4)
	await frames()
	use_model(Rigs.humanoid())
	await frames()
	mountable.animation_set = _set_of(1)
	start_get_in()
	await seconds(0.5)
	check_near(head_turn(), 80.0, 3.0)
