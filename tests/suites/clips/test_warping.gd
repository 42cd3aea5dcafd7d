extends "res://support/ride_case.gd"


## Stands for half of the clip, then walks 0.8 m forwards (the model's +Z) and turns a little.
func _walk(bone := "Root") -> Animation:
	var clip := Clips.head_turn(model, [0, 30])
	var index := Rigs.bone(model, bone)
	var rest := pose.skeleton.get_bone_rest(index)
	var step: Vector3 = pose.skeleton.get_parent().basis.inverse() * Vector3(0, 0, 0.8)
	var up: Vector3 = (pose.skeleton.get_parent().basis.inverse() * Vector3.UP).normalized()
	var path := Rigs.track_path(model, bone)
	Clips.add_track(
		clip, Animation.TYPE_POSITION_3D, path, [rest.origin, rest.origin, rest.origin + step]
	)
	var still := rest.basis.get_rotation_quaternion()
	return Clips.add_track(
		clip, Animation.TYPE_ROTATION_3D, path, [still, still, Quaternion(up, -0.5) * still]
	)


func _drive() -> void:
	velocity = Vector3(0, 0, -20)
	turn_rate = 1.0


func _in_car() -> Transform3D:
	return car.global_transform.affine_inverse() * actor.global_transform


func test_every_kind_of_clip_lands_on_a_moving_turning_mount_with_no_jump() -> void:
	_drive()
	for clip: Animation in [_walk(), _walk("Hips"), Clips.head_turn(model, [30])]:
		use(
			[Clips.entry(Clips.ENTER, clip), Clips.entry(Clips.EXIT, clip, {attach_fraction = 1.0})]
		)
		actor.global_transform = door.global_transform.translated(Vector3(0.2, 0, 0.2))
		var before := _in_car()
		start_get_in()
		while not rider.is_seated():
			await ticks(1)
			check_less(_in_car().origin.distance_to(before.origin), 0.06)
			before = _in_car()
		check_at(seat.global_transform)
		start_get_out()
		while rider.get_transition_progress() < 0.98:
			await ticks(1)
			check_less(_in_car().origin.distance_to(before.origin), 0.06)
			before = _in_car()
		check_near(actor.global_position, door.global_position, 0.06)
		await until(func() -> bool: return not rider.is_mounted())


func test_the_rider_blends_onto_the_entry_and_stands_while_the_root_does() -> void:
	for options: Dictionary in [{}, {z_up = true, scale = 0.01, scheme = "unreal"}]:
		use_model(Rigs.humanoid(options))
		use([Clips.entry(Clips.ENTER, _walk())])
		actor.position += Vector3(-0.5, 0, 0.5)
		actor.rotation.y = 2.0
		start_get_in()
		await seconds(0.25)
		check_at(door.global_transform)
		await seconds(0.5)
		check_near(
			actor.global_position, door.global_position.lerp(seat.global_position, 0.5), 0.05
		)
		var root := Rigs.bone(model, "Root")
		check(
			pose.locals[root].is_equal_approx(pose.skeleton.get_bone_rest(root)), "not moved twice"
		)


func test_each_window_ends_on_its_target_and_later_motion_is_dropped() -> void:
	var windows := [
		Clips.window(MountWarpWindow.TARGET_ENTRY, 0.0, 0.3),
		Clips.window(MountWarpWindow.TARGET_SEAT, 0.4, 0.75)
	]
	var marks := [
		Clips.event(&"At.Entry", 0.3), Clips.event(&"At.Seat", 0.75), Clips.event(&"At.Seat", 0.9)
	]
	use([Clips.entry(Clips.ENTER, _walk(), {warp_windows = windows, events = marks})])
	var targets := {&"At.Entry": door, &"At.Seat": seat}
	rider.mount_event.connect(
		func(tag: StringName) -> void:
			if tag in targets:
				check_at(targets[tag].global_transform, tag)
	)
	actor.position.z += 1.0
	_drive()
	await get_in()
	check_eq(events.count(&"At.Seat"), 2)


func test_with_warping_off_the_clip_plays_as_authored_and_snaps_at_attach() -> void:
	for options: Dictionary in [{}, {z_up = true, scale = 0.01}]:
		use_model(Rigs.humanoid(options))
		use(
			[Clips.entry(Clips.ENTER, _walk(), {use_motion_warping = false, attach_fraction = 0.8})]
		)
		start_get_in()
		await until(func() -> bool: return rider.get_transition_progress() > 0.749)
		var share := rider.get_transition_progress() * 2.0 - 1.0
		check_at(
			door.global_transform.translated_local(Vector3(0, 0, -0.8 * share)).rotated_local(
				Vector3.UP, -0.5 * share
			)
		)
		await seconds(0.1)
		check_at(seat.global_transform)


func test_the_mixers_root_motion_track_and_the_motion_scale_are_used() -> void:
	use_model(Rigs.humanoid({without = ["Root"]}))
	use(
		[
			Clips.entry(
				Clips.ENTER, _walk("Hips"), {use_motion_warping = false, attach_fraction = 1.0}
			)
		]
	)
	Rigs.player(model).root_motion_track = Rigs.track_path(model, "Hips")
	pose.skeleton.motion_scale = 0.5
	start_get_in()
	await until(func() -> bool: return rider.get_transition_progress() > 0.749)
	var share := rider.get_transition_progress() * 2.0 - 1.0
	check_near(actor.global_position, door.to_global(Vector3(0, 0, -0.4 * share)), 0.001)


func test_a_get_out_is_free_of_the_clips_motion_after_detach() -> void:
	use([Clips.entry(Clips.EXIT, _walk(), {attach_fraction = 0.7})])
	await get_in()
	start_get_out()
	await until(func() -> bool: return Clips.DETACH in events)
	var spot := actor.global_transform
	check_near(spot.origin, door.global_position, 0.001)
	await seconds(0.2)
	check_eq([actor.global_transform, rider.get_phase()], [spot, RiderComponent.PHASE_EXITING])


func test_hips_alignment_puts_the_seated_clips_hips_on_the_marker() -> void:
	seat.alignment = MountSeat3D.ALIGN_HIPS
	var sit := Clips.add_track(
		Clips.blank(),
		Animation.TYPE_POSITION_3D,
		Rigs.track_path(model, "Hips"),
		[Vector3(0, 0.5, -0.3)]
	)
	use([Clips.entry(Clips.ENTER, _walk()), Clips.entry(Clips.SEATED, sit)])
	_drive()
	await get_in()
	await seconds(0.3)
	check_near(in_seat("Hips"), Vector3.ZERO, 0.001)
	await get_out()
