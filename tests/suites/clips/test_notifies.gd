extends "res://support/ride_case.gd"

const STEP := &"Game.Step"
const PLAIN: Array[StringName] = [Clips.DOOR_OPEN, Clips.ATTACH, Clips.DOOR_CLOSE, Clips.FINISHED]


func _enter(properties := {}, length := 1.0) -> Animation:
	var entry := turning(Clips.ENTER, [0, 60], properties, length)
	use([entry])
	return entry.animation


func _key(clip: Animation, time: float, tag: StringName) -> void:
	Clips.add_call(
		clip, Rigs.player(model).get_parent().get_path_to(rider), time, &"notify_mount_event", [tag]
	)


func _whole_ride() -> Array:
	var heard := []
	var on_phase := func(phase: int, _previous: int) -> void: heard.append(phase)
	var on_event := func(_rider: Node, tag: StringName) -> void: heard.append(tag)
	rider.phase_changed.connect(on_phase)
	mountable.mount_event.connect(on_event)
	await get_in()
	for next: MountSeat3D in [other_seat, seat]:
		check(rider.request_shuffle(next).ok)
		await until(rider.is_seated)
	await get_out()
	rider.phase_changed.disconnect(on_phase)
	mountable.mount_event.disconnect(on_event)
	return heard


func test_the_same_phases_and_events_arrive_with_clips_and_without() -> void:
	var by_slides := await _whole_ride()
	var phases := [Clips.ENTER, Clips.SEATED, Clips.SHUFFLE, Clips.EXIT]
	use(phases.map(turning.bind([0, 30])))
	var started := []
	rider.clip_started.connect(started.append)
	check_eq(await _whole_ride(), by_slides)
	check_eq([by_slides.size(), started.size()], [20, 7])


func test_with_no_notify_the_fraction_attaches_and_the_door_is_open_throughout() -> void:
	use([turning(Clips.ENTER, [0, 60]), turning(Clips.EXIT, [60, 0], {attach_fraction = 0.25})])
	start_get_in()
	check(door.is_door_open() and not seat.is_available() and seat.get_occupant() == null)
	await until(rider.is_seated)
	check_eq(events, PLAIN)
	check_fired(Clips.ATTACH, 0.55)
	check_fired(Clips.DOOR_CLOSE, 1.0)
	await get_out()
	check_fired(Clips.DETACH, 0.25)
	check_fired(Clips.FINISHED, 1.0)


func test_authored_notifies_are_never_pre_empted() -> void:
	var window := Clips.event(Clips.DOOR_OPEN, 0.2, Clips.DOOR_CLOSE, 0.8)
	_enter({events = [Clips.event(Clips.ATTACH, 0.7), window]})
	start_get_in()
	await seconds(0.1)
	check(not door.is_door_open())
	await seconds(0.5)
	check(door.is_door_open() and seat.get_occupant() == null)
	await seconds(0.3)
	check(not door.is_door_open() and seat.get_occupant() == actor)
	await until(rider.is_seated)
	check_eq(events, PLAIN)


func test_events_markers_and_method_keys_make_one_timeline() -> void:
	var clip := _enter({events = [Clips.event(&"Game.Entry", 0.3), Clips.event(STEP, 0.1)]})
	clip.add_marker("Game.Step", 0.1)
	clip.add_marker("Game.Step#2", 0.5)
	clip.add_marker("Climb", 0.6)
	clip.add_marker("mount.event.attach", 0.9)
	_key(clip, 0.2, &"Game.Key")
	_key(clip, 1.0, &"Game.Last")
	await get_in()
	await seconds(0.5)
	var wanted := [
		Clips.DOOR_OPEN, STEP, &"Game.Key", &"Game.Entry", STEP, Clips.ATTACH, &"Game.Last"
	]
	check_eq(Array(events), wanted + [Clips.DOOR_CLOSE, Clips.FINISHED])
	check_eq(clip.track_get_key_count(1), 2, "the clip keeps its keys")


func test_first_and_last_frame_events_fire_once_in_order_at_any_step() -> void:
	var marks := [
		Clips.event(&"A.Last", 0.25), Clips.event(&"A.First", 0.0), Clips.event(STEP, 0.1)
	]
	_enter({events = marks}, 0.25)
	for rate: int in [144, 60, 7, 1]:
		Engine.physics_ticks_per_second = rate
		events.clear()
		await get_in()
		var wanted := [Clips.DOOR_OPEN, &"A.First", STEP, Clips.ATTACH, &"A.Last"]
		check_eq(Array(events), wanted + [Clips.DOOR_CLOSE, Clips.FINISHED], str(rate))
		rider.request_dismount(true)


func test_a_start_section_and_a_play_rate_shift_and_scale_everything() -> void:
	var marks := [
		Clips.event(&"Game.Early", 0.5),
		Clips.event(STEP, 1.5),
		Clips.event(&"W.Open", 0.5, &"W.Shut", 1.2)
	]
	(
		_enter({events = marks, start_section = "Climb", play_rate = 2.0, blend_in = 0.0}, 2.0)
		. add_marker("Climb", 1.0)
	)
	start_get_in()
	await frames(2)
	check_near(head_turn(), 31.0, 1.5)
	await until(rider.is_seated)
	check(&"Game.Early" not in events)
	var times := {
		&"W.Open": 0.0, &"W.Shut": 0.1, STEP: 0.25, Clips.ATTACH: 0.275, Clips.FINISHED: 0.5
	}
	for tag: StringName in times:
		check_fired(tag, times[tag])


func test_finished_ends_it_early_attaching_first() -> void:
	_enter({events = [Clips.event(Clips.FINISHED, 0.3), Clips.event(STEP, 0.8)]})
	await get_in()
	check_eq(events, PLAIN)
	check_fired(Clips.FINISHED, 0.3)
	check_at(seat.global_transform)


func test_a_cancel_inside_windows_closes_each_exactly_once() -> void:
	_enter(
		{
			events =
			[
				Clips.event(Clips.DOOR_OPEN, 0.1, Clips.DOOR_CLOSE, 0.9),
				Clips.event(&"W.Open", 0.1, &"W.Shut", 0.9)
			]
		}
	)
	start_get_in()
	await seconds(0.4)
	rider.cancel_transition()
	await seconds(1.0)
	check_eq([events.count(Clips.DOOR_CLOSE), events.count(&"W.Shut")], [1, 1])
	check(not door.is_door_open())
	check_near(head_turn(), 0.0, 0.001)


func test_the_rider_is_seated_in_time_whatever_happens_to_the_model() -> void:
	var mishaps: Array[Callable] = [
		func() -> void: Rigs.player(model).active = false,
		func() -> void: Rigs.player(model).free(),
		func() -> void: pose.skeleton.free(),
		func() -> void: model.free(),
		func() -> void:
			actor.remove_child(model)
			model.queue_free(),
		func() -> void: model.process_mode = PROCESS_MODE_DISABLED,
		func() -> void: rider.get_active_entry().animation.clear(),
		func() -> void: rider.animation_set = null,
	]
	for mishap in mishaps:
		use_model(Rigs.humanoid())
		_enter()
		start_get_in()
		await seconds(0.4)
		mishap.call()
		await until(rider.is_seated)
		check_fired(Clips.FINISHED, 1.0)
		check(not door.is_door_open())
		await get_out()


func test_a_server_with_no_skeleton_keeps_the_same_time_in_silence() -> void:
	var clip := _enter({events = [Clips.event(Clips.ATTACH, 0.7)]})
	clip.add_marker(STEP, 0.2)
	var clips := rider.animation_set
	use_model(null)
	rider.animation_set = clips
	await get_in()
	check_fired(STEP, 0.2)
	check_fired(Clips.ATTACH, 0.7)
	check_at(seat.global_transform)


func test_manual_playback_plays_nothing_and_the_games_own_keys_do_not_repeat() -> void:
	var clip := _enter({animation_name = "get_in"})
	_key(clip, 0.3, STEP)
	Rigs.player(model).get_animation_library("").add_animation("get_in", clip)
	rider.playback_mode = RiderComponent.PLAYBACK_MANUAL
	await get_in()
	await frames(20)
	check_near(head_turn(), 0.0, 0.001)
	check_near(pose.turn(Rigs.bone(model, "LeftUpperLeg")), 0.0, 0.001, "no posture")
	await get_out()
	var play := func(entry: MountAnimationEntry) -> void:
		Rigs.player(model).play(entry.animation_name)
	rider.clip_started.connect(play)
	await get_in()
	check_near(head_turn(), 60.0, 3.0)
	check_eq(events.count(STEP), 2)


func test_a_paused_game_holds_the_clip_with_its_events() -> void:
	_enter()
	start_get_in()
	await seconds(0.4)
	get_tree().paused = true
	await frames(2)
	var held := head_turn()
	await frames(60)
	check_eq([head_turn(), events.size()], [held, 1])
	get_tree().paused = false
	await until(rider.is_seated)
