extends "res://support/crowd_case.gd"
## Riders under automatic detail.

const Ragdoll := preload("res://support/ragdoll.gd")
const NATURAL := {transition_style = RiderComponent.STYLE_NATURAL}


func test_an_unseen_rider_is_not_posed_and_is_right_at_a_cut() -> void:
	for kind in ["car", "motorcycle", "horse"]:
		use_models(Rigs.humanoid)
		add_riders(kind)
		look_away()
		both(get_in)
		await frames(30)
		check_unposed(kind)
		look_from(NEAR)
		await frames(1)
		check_posed(kind)
		both(func(it): mount_of(it).free())


func test_a_far_rider_stays_seated_in_every_frame() -> void:
	add_riders("motorcycle")
	both(get_in)
	look_from(DISTANT)
	await frames(20)
	for frame in 14:
		await frames(1)
		check_posed("frame %d" % frame)


func test_a_move_keeps_its_time_unseen_and_is_right_wherever_a_cut_finds_it() -> void:
	add_riders("car", NATURAL)
	var events := hear(func(it): return rider_of(it).mount_event)
	await frames(2)
	both(get_in.bind(false))
	for cut in 6:
		look_away()
		await frames(17)
		look_from(NEAR)
		await frames(1)
		check_posed("cut %d" % cut, 0.01)
	look_away()
	await until(rider_of(actor).is_seated)
	check_same(events, 4)
	rider_of(twin).request_dismount(true)
	rider_of(actor).request_dismount()
	await until(func(): return not rider_of(actor).is_mounted())
	await seconds(0.6)
	twin.global_transform = actor.global_transform
	look_from(NEAR)
	await frames(1)
	check_posed("on foot again")


func test_clips_call_their_keys_and_write_their_properties_unseen() -> void:
	var getting_in := Clips.head_turn(actor.model, [0, 60], 0.5)
	var seated := Rigs.clip(actor.model, {"Chest": [Vector3.ZERO, Vector3(60, 0, 0)]}, 0.4)
	Clips.add_track(seated, Animation.TYPE_VALUE, ^".:process_priority", [0, 0, 9, 9])
	for clip in [getting_in, seated]:
		Clips.add_call(clip, ^".", 0.21, &"emit_signal", [&"renamed"])
	var entries := [
		Clips.entry(&"Mount.Phase.Enter", getting_in), Clips.entry(&"Mount.Phase.Seated", seated)
	]
	add_riders("car", {animation_set = Clips.set_of(entries)})
	var calls := hear(func(it): return it.model.renamed)
	look_away()
	both(get_in.bind(false))
	var priorities := {}
	for frame in 100:
		await frames(1)
		check_eq(actor.model.process_priority, twin.model.process_priority)
		priorities[actor.model.process_priority] = true
	check(priorities.has(9))
	check_same(calls, 3)
	look_from(NEAR)
	await frames(1)
	check_posed()


func test_an_armed_rider_is_posed_whole_by_either_update_pose() -> void:
	add_riders("motorcycle")
	both(func(it): mount_of(it).get_node("Seat").item_policy = MountSeat3D.ITEMS_ALLOW)
	equip(Items.simple("pistol"))
	both(get_in)
	camera.free()
	for component in [actor.held, rider_of(actor)]:
		await frames(30)
		check_unposed()
		component.update_pose()
		check_posed()


func test_a_slump_and_a_held_clip_that_began_unseen_are_there_at_a_cut() -> void:
	add_riders()
	both(get_in)
	var death := Clips.head_turn(actor.model, [0, 70], 0.5)
	var starts := [
		func(it): rider_of(it).incapacitated = true,
		func(it): check(rider_of(it).play_seated(death, true)),
	]
	for start in starts:
		look_away()
		await frames(3)
		both(start)
		await seconds(4.0)
		await frames(1)
		look_from(NEAR)
		await frames(1)
		check_posed("", 0.01)
		check_near(actor.turn("Head"), twin.turn("Head"), 1.0)


func test_a_body_that_swayed_unseen_does_not_lurch_at_a_cut() -> void:
	add_riders()
	both(func(it): mount_of(it).get_node("Seat").body_sway = 1.0)
	both(get_in)
	await frames(10)
	look_away()
	camera.position.z = 200.0
	for tick in 180:
		await ticks(1)
		both(func(it): mount_of(it).position.z -= minf(tick, 30) * 0.01)
	for tick in 20:
		await ticks(1)
		both(func(it): mount_of(it).position.z -= 0.3)
		look_from(actor.position.z + NEAR)
		if tick > 0:
			check_posed("tick %d" % tick, 0.01)


func test_a_ragdoll_that_is_thrown_unseen_starts_from_the_seated_pose() -> void:
	both(func(it): it.player.play(&"idle"))
	both(func(it): Ragdoll.add_to(it.model))
	var bent := Rigs.clip(actor.model, {"Spine": Vector3(70, 0, 0)})
	add_riders("car", {animation_set = Clips.set_of([Clips.entry(&"Mount.Phase.Seated", bent)])})
	both(get_in)
	look_away()
	await seconds(0.3)
	both(func(it): check(rider_of(it).throw_off().ok))
	var chests := [actor, twin].map(func(it): return it.skeleton.get_node("Ragdoll/Chest"))
	check_near(chests[0].global_position, chests[1].global_position, 0.001)
	check_less(Wielder.degrees_between(chests[0].global_basis, chests[1].global_basis), 0.1)


func test_changing_the_detail_in_a_seat_does_not_restart_its_loop() -> void:
	var loop := Rigs.clip(actor.model, {"Spine": [Vector3(30, 0, 0), Vector3(90, 0, 0)]}, 2.0)
	add_riders("car", {animation_set = Clips.set_of([Clips.entry(&"Mount.Phase.Seated", loop)])})
	both(get_in)
	look_away()
	for round in 2:
		await frames(20)
		check_unposed()
		rider_of(actor).pose_detail = RiderComponent.DETAIL_FULL
		await frames(1)
		check_posed()
		rider_of(actor).pose_detail = RiderComponent.DETAIL_AUTOMATIC
