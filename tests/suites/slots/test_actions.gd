extends "res://support/slot_case.gd"
## Additive actions, speeds, items' own clips, and how every action ends.

const ENDINGS := ["action_finished", "action_interrupted"]


func _shot(length := 0.4) -> Animation:
	var keys := [Vector3(0, 30, 0), Vector3(0, 50, 0), Vector3(0, 30, 0)]
	var clip := Rigs.clip(actor.model, {"RightLowerArm": keys}, length)
	return Wielder.with(clip, {loop_mode = Animation.LOOP_NONE, resource_name = "shot"})


## An item whose "shot" slides its bolt 1 m in 0.4 s, and whose "idle" loops.
func _animated(settings := {}) -> NativeFirstPersonItemConfig:
	var root := Node3D.new()
	add(root, Node3D.new(), "Bolt")
	var player: AnimationPlayer = add(root, AnimationPlayer.new(), "Player")
	var library := AnimationLibrary.new()
	var shot := Clips.add_track(
		Clips.blank(0.4), Animation.TYPE_VALUE, "Bolt:position:z", [0.0, 1.0]
	)
	shot.resource_name = "shot"
	library.add_animation("shot", shot)
	library.add_animation("idle", Wielder.with(Clips.blank(), {loop_mode = Animation.LOOP_LINEAR}))
	player.add_animation_library("", library)
	player.autoplay = "idle"
	var scene := Wielder.scene(root)
	var item := (
		Wielder.with(timed("torch", 0.0, 0.0), {world_mesh = null, first_person_mesh = null})
		as Resource
	)
	return Wielder.with(item, settings.merged({world_scene = scene, first_person_scene = scene}))


func _part(part_name: String, holder: Node3D = held.get_world_item()) -> Node:
	return holder.find_child(part_name, true, false)


func test_an_additive_shot_adds_the_same_motion_to_every_pose_at_any_rate() -> void:
	var low := Wielder.item({fallback_animation_name = "hold_low"})
	for rate: int in RATES:
		await set_rate(rate)
		for item: Resource in [low, timed("rifle", 0.0, 0.0)]:
			held.equip(item)
			await frames(2)
			var forearm := func():
				return actor.pose.locals[Rigs.bone(actor.model, "RightLowerArm")].basis
			var before: Basis = forearm.call()
			check(held.play_action(_shot(), 1.0, true))
			await frames(roundi(0.2 * rate))
			check_near(Wielder.degrees_between(before, forearm.call()), 20.0, 0.1, "at %d" % rate)
			await held.action_finished
			await frames(1)
			check_near(Wielder.degrees_between(before, forearm.call()), 0.0, 0.01)


func test_the_off_hand_stays_on_its_grip_through_rapid_additive_fire() -> void:
	held.equip(timed("rifle", 0.0))
	await frames(2)
	var start := item_at()
	var on_item := start.inverse() * hand("Left")
	var shot := _shot(0.2)
	for count in 10:
		held.play_action(shot, 1.0, true)
		await frames(3)
		check_near(item_at().inverse() * hand("Left"), on_item, 1e-3)
	check(Wielder.degrees_between(start.basis, item_at().basis) > 5.0)


func test_speed_scales_an_action_and_a_bad_one_is_refused() -> void:
	held.equip(Wielder.item())
	var lines := hear(ENDINGS)
	held.play_action(_shot(1.0), 4.0)
	await frames(14)
	check_eq(lines, [])
	await frames(2)
	check_eq(lines, ["action_finished shot"])
	expect_warning("Give it a speed above 0")
	for speed: float in [0.0, -1.0, NAN, INF]:
		check(not held.play_action(_shot(), speed))


func test_every_action_ends_with_exactly_one_signal() -> void:
	var lines := hear(ENDINGS)
	var cuts: Array[Callable] = [
		held.stop_action,
		held.unequip,
		held.stow,
		func(): held.equip(timed("pistol")),
		func(): held.play_action("hold_low"),
		func(): held.play_action("hold_low", 1.0, true),
		func(): held.socket_bone = "LeftHand" if held.socket_bone == &"weapon_r" else "weapon_r",
		func(): actor.reparent(add(self, Node3D.new())),
	]
	for is_additive: bool in [false, true]:
		for cut in cuts:
			held.unstow()
			held.equip(timed("rifle", 0.0, 0.1 * int(is_additive)))
			await until(held.is_item_ready)
			await frames(1)
			lines.clear()
			check(held.play_action(_shot(0.2), 1.0, is_additive))
			await frames(2)
			cut.call()
			await frames(15)
			check_eq(lines, ["action_interrupted shot"], "cut %d" % cuts.find(cut))


func test_no_action_starts_on_an_item_that_is_going_down() -> void:
	held.equip(timed("rifle", 0.0))
	held.unequip()
	check(not held.play_action(_shot()))


func test_an_items_own_clip_plays_in_step_and_its_idle_comes_back() -> void:
	held.equip(_animated())
	for rate: int in RATES:
		await set_rate(rate)
		held.play_action(_shot(), 2.0)
		await frames(roundi(0.1 * rate))
		check_near(_part("Bolt").position.z, 0.5, 1e-3, "at %d" % rate)
		await held.action_finished
		check_near(_part("Bolt").position.z, 1.0, 1e-3)
		await frames(3)
		check_eq(_part("Player").current_animation, "idle")
		check_eq(
			_part("Player").callback_mode_process,
			AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_IDLE
		)


func test_an_items_clip_needs_none_on_the_body_and_goes_back_when_cut_short() -> void:
	held = add(add(self, Node3D.new()), HeldItemComponent.new())
	await frames(2)
	held.equip(_animated())
	var lines := hear(ENDINGS)
	check(held.play_action("shot") and not held.play_action("reload"))
	await frames(12)
	check_near(_part("Bolt").position.z, 0.5, 1e-3)
	held.stop_action()
	check_eq(_part("Bolt").position.z, 0.0)
	held.play_action("shot")
	await seconds(0.5)
	check_eq(lines, ["action_interrupted shot", "action_finished shot"])


func test_the_first_person_model_joins_an_action_that_began_in_third_person() -> void:
	actor.add_view({view = FirstPersonCameraComponent.VIEW_THIRD_PERSON})
	held.equip(_animated())
	await frames(2)
	held.play_action("shot")
	await frames(6)
	actor.view.view = FirstPersonCameraComponent.VIEW_FIRST_PERSON
	await frames(6)
	check_near(_part("Bolt", held.get_first_person_item()).position.z, 0.5, 1e-3)


func test_a_draw_plays_the_items_clip_of_the_same_name() -> void:
	await frames(1)
	held.equip(_animated({draw_animation = _shot(), draw_time = 1.0}))
	await frames(30)
	check_near(_part("Bolt").position.z, 0.5, 1e-3)
	await held.item_ready
	check_near(_part("Bolt").position.z, 1.0, 1e-3)
