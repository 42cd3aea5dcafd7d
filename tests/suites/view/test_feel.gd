extends "res://support/view_case.gd"
## Sway, bob, the landing dip and recoil.

const MUZZLE := Vector3(0, 0.06, -0.5)


func test_bob_replaces_the_bounce_of_the_legs_and_stays_under_5_cm() -> void:
	run()
	equip("clip", {feel = null})
	await wait(0.5)
	check(spread(await record(0.7, actor.item_in_view)) > 0.06, "the clip bounces")
	for frames_per_second in RATES:
		await set_rate(frames_per_second)
		for way in WAYS:
			equip(way)
			await wait(0.6)
			var places := await record(0.75, actor.item_in_view)
			for point in [Vector3.ZERO, MUZZLE]:
				var size := spread(places, point)
				check(size > 0.015 and size < 0.05, "%s at %d: %.3f m" % [way, rate, size])


func test_running_on_the_spot_or_standing_on_a_platform_only_breathes() -> void:
	var deck := block(Vector3(6, 1, 6), Vector3(0, 2, 0), AnimatableBody3D.new())
	actor.position.y = 2.52
	run()
	actor.wish = Vector3.ZERO
	await wait(0.3)
	var sail := create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	sail.tween_property(deck, "position:x", 60.0, 10.0)
	for way in WAYS:
		equip(way)
		await wait(1.0)
		var size := spread(await record(1.5, actor.item_in_view))
		check(size > 0.0003 and size < 0.004, "%s: %.4f m" % [way, size])
	check(actor.position.x > 30.0, "the deck carried it")


func test_a_node_that_is_no_body_counts_as_on_the_ground() -> void:
	actor.free()
	var walker := Wielder.new(self)
	walker.add_view()
	walker.held.equip(Wielder.item({feel = ItemFeel.new()}))
	create_tween().tween_property(walker, "position:z", -20.0, 4.0)
	await wait(0.6)
	var holder := walker.held.get_first_person_item().get_parent_node_3d()
	var size := spread(await record(0.75, holder.get_transform))
	check(size > 0.015 and size < 0.05, "%.3f m" % size)


func test_the_item_trails_a_turn_and_tilts_into_a_strafe() -> void:
	for way in WAYS:
		Wielder.with(equip(way).feel, {bob = 0.0, breathing = 0.0})
		await wait(0.8)
		var rest := actor.item_in_view().basis
		actor.turn_speed = 3.0
		await wait(0.3)
		var turn := (actor.item_in_view().basis * rest.inverse()).get_euler()
		check(turn.y < -0.03 and turn.y > -0.1, "%s trails by %f" % [way, turn.y])
		actor.turn_speed = 0.0
		actor.wish = Vector3(5, 0, 0)
		await wait(0.6)
		check_less((actor.item_in_view().basis * rest.inverse()).get_euler().z, -0.03, way)
		actor.wish = Vector3.ZERO


func test_a_landing_dips_the_item_and_the_air_has_no_steps() -> void:
	equip("hold").feel.breathing = 0.0
	await wait(0.3)
	var rest := actor.item_in_view().origin
	actor.position.y = 4.0
	actor.wish = Vector3(0, 0, -5)
	await wait(0.1)
	var falling := await record(0.7, func() -> float: return actor.item_in_view().origin.x)
	check_less(falling.max() - falling.min(), 0.002)
	actor.wish = Vector3.ZERO
	var landing := await record(1.2, func() -> float: return actor.item_in_view().origin.y)
	check(landing.min() < rest.y - 0.015 and landing.min() > rest.y - 0.05)
	check_near(landing[-1], rest.y, 0.0005)


func test_the_same_input_gives_the_same_motion_at_any_frame_rate() -> void:
	var films := []
	for frames_per_second in RATES:
		use_model(Rigs.humanoid())
		await set_rate(frames_per_second)
		await wait(0.2)
		await ticks(1)
		await frames(1)
		while rate == 240 and not await _has_just_ticked():
			pass
		equip("hold")
		await wait(0.2)
		run()
		var film := []
		for moment in 30:
			actor.turn_speed = [2.0, -5.0, 0.0][moment / 10]
			if moment % 7 == 0:
				held.kick()
			await wait(1.0 / 30.0)
			film.append(actor.item_in_view())
		films.append(film)
	var worst := 0.0
	for moment in 30:
		worst = maxf(worst, spread(films.map(func(film): return film[moment]), MUZZLE))
	note("the muzzle differs by at most %.1f mm" % (worst * 1000.0))
	check_less(worst, 0.004)


func test_a_kick_goes_back_and_up_and_rests_within_half_a_second() -> void:
	for frames_per_second in RATES:
		await set_rate(frames_per_second)
		for way in WAYS:
			equip(way).feel.breathing = 0.0
			await wait(0.3)
			for reading: Callable in [actor.item_in_view, actor.item_on_body]:
				var rest: Transform3D = reading.call()
				held.kick()
				var places := await record(0.5, reading)
				var name := "%s %s at %d" % [way, reading.get_method(), rate]
				var peak: Transform3D = places[rate / 30 - 1]
				check(peak.origin.z > rest.origin.z + 0.012, name + " goes back")
				check((peak.basis * rest.basis.inverse()).y.z > 0.04, name + " goes up")
				check_less(spread([rest, places[-1]], MUZZLE), 0.0005, name)


func test_others_see_recoil_in_the_trunk_with_no_view_and_no_feel() -> void:
	actor.view.free()
	for way in ["hold", "clip"]:
		equip(way, {feel = null})
		await wait(0.3)
		var head := actor.pose.in_world(bone("Head")).origin
		held.kick(1.5)
		await frames(3)
		check(actor.pose.in_world(bone("Head")).origin.z > head.z + 0.01, way)
		await wait(0.7)
		check_near(actor.pose.in_world(bone("Head")).origin, head, 0.0005, way)


func test_the_hands_never_leave_the_grips() -> void:
	var hands := [bone("LeftHand"), bone("RightHand")]
	var on_item := func() -> Array:
		var places := []
		for hand: int in hands:
			var world := held.get_world_item().global_transform
			places.append(world.affine_inverse() * actor.pose.in_world(hand))
			places.append(actor.item_in_view().affine_inverse() * actor.bone_in_view(hand))
		return places
	run()
	actor.turn_speed = 4.0
	for frames_per_second in RATES:
		await set_rate(frames_per_second)
		for way in ["hold", "clip"]:
			equip(way)
			held.aiming = false
			await wait(0.3)
			var rest: Array = on_item.call()
			var worst := 0.0
			for shot in 6:
				held.kick(2.0)
				held.aiming = shot in [2, 3]
				for places: Array in await record(0.1, on_item):
					for index in 4:
						var grip := (
							(held.item.off_grip if index < 2 else held.item.main_grip).position
						)
						var palm: Vector3 = rest[index].affine_inverse() * grip
						worst = maxf(worst, grip.distance_to(places[index] * palm))
			check_less(worst, 0.001, "%s at %d" % [way, rate])


func test_aiming_keeps_recoil_and_feel_scale_turns_all_of_it_down() -> void:
	run()
	equip("hold")
	held.aiming = true
	await wait(0.3)
	held.kick()
	await frames(3)
	check(sight_error().y > 3.0)
	held.aiming = false
	actor.view.feel_scale = 0.0
	actor.turn_speed = 2.0
	await wait(0.3)
	held.kick()
	check_less(spread(await record(0.5, actor.item_in_view), MUZZLE), 0.0002)


func test_the_viewmodel_rolls_with_the_camera_and_takes_the_games_offset() -> void:
	var offset := Transform3D(Basis(Vector3.BACK, 0.2), Vector3(0.01, -0.03, 0.02))
	for way in WAYS:
		var feel := equip(way).feel
		feel.breathing = 0.0
		await wait(0.5)
		var rest := actor.item_in_view()
		actor.camera.rotation.z = 0.4
		await wait(0.1)
		check_same(actor.item_in_view(), rest, 0.001, way)
		actor.view.viewmodel_offset = offset
		feel.rest_offset = Vector3(0, 0.02, 0)
		await frames(2)
		check_same(actor.item_in_view(), offset * rest.translated(feel.rest_offset), 0.001, way)
		actor.view.viewmodel_offset = Transform3D.IDENTITY
		actor.camera.rotation.z = 0.0


func test_a_pause_stops_the_motion() -> void:
	run()
	equip("hold")
	await wait(0.5)
	held.kick()
	await frames(2)
	get_tree().paused = true
	await frames(1)
	check_less(spread(await record(0.3, actor.item_in_view), MUZZLE), 0.0001)


func test_bad_numbers_warn_once_and_the_item_still_shows() -> void:
	var feel := Wielder.with(ItemFeel.new(), {recoil_time = 0.0}) as ItemFeel
	expect_warning("feel.recoil_time is 0")
	equip("hold", {feel = feel})
	await frames(2)
	expect_warning("feel.weight is NaN")
	expect_warning("feel.rest_offset")
	feel.weight = NAN
	await frames(2)
	feel.rest_offset = Vector3.INF
	expect_warning("feel_scale is NaN")
	expect_warning("viewmodel_offset is flat")
	Wielder.with(actor.view, {feel_scale = NAN, viewmodel_offset = Transform3D.IDENTITY * 0.0})
	expect_warning("kick() did nothing")
	for strength in [NAN, -1.0, INF, 1e30, 0.0]:
		held.kick(strength)
	await frames(3)
	check_less(actor.item_in_view().origin.distance_to(Vector3(0.17, -0.2, -0.3)), 0.25)
	held.unequip()
	held.kick()
	await frames(2)


func _has_just_ticked() -> bool:
	var tick := Engine.get_physics_frames()
	await frames(1)
	return Engine.get_physics_frames() != tick
