extends "res://support/crowd_case.gd"
## Held items under automatic detail: far poses, time that passes unseen, and `update_pose()`.

const Copies := preload("res://support/copies.gd")
const OddRigs := preload("res://support/odd_rigs.gd")
const Ragdoll := preload("res://support/ragdoll.gd")
const STARTER := "res://addons/ride_and_wield/starter/art/humanoid/humanoid.tscn"


func test_a_far_pose_is_made_less_often_and_never_drops_out() -> void:
	equip(Items.simple("rifle"))
	for row in [[FAR, 8], [DISTANT, 4]]:
		look_from(row[0])
		await frames(8)
		var turns := {}
		for frame in 24:
			both(func(it): it.held.aim_pitch = frame * 0.005 + 0.01)
			await frames(1)
			if frame == 0:
				turns[&"before"] = _arm()
			elif _arm() != turns[&"before"]:
				turns[_arm()] = true
			check_posed("at %s m" % row[0], 0.12)
		check_near(turns.size() - 1, row[1] - 0.5, 0.5, "poses in 24 frames")


func test_far_characters_take_turns() -> void:
	var crowd := []
	for index in 6:
		crowd.append(Wielder.new(self))
		crowd[-1].held.pose_detail = HeldItemComponent.DETAIL_AUTOMATIC
		crowd[-1].held.equip(Items.simple("rifle"))
	look_from(FAR)
	await frames(20)
	for frame in 6:
		var before := crowd.map(_arm)
		for it: Wielder in crowd:
			it.held.aim_pitch += 0.1
		await frames(1)
		check_eq(range(6).filter(func(at): return _arm(crowd[at]) != before[at]).size(), 2)


func test_far_fingers_stay_as_the_games_animation_has_them() -> void:
	use_models(func(): return load(STARTER).instantiate(), &"")
	both(func(it): it.player.active = false)
	equip(Items.simple("rifle"))
	var finger := actor.skeleton.find_bone("RightMiddleIntermediate")
	var own := actor.pose.turn(finger)
	look_from(FAR)
	await frames(20)
	for frame in 6:
		await frames(1)
		check_near(actor.pose.turn(finger), own, 0.01)
	check_less(5.0, absf(twin.pose.turn(finger) - own))
	look_from(NEAR)
	await frames(1)
	check_posed()


func test_an_action_and_its_keys_keep_their_time() -> void:
	equip(Wielder.item())
	for place in [look_away, look_from.bind(DISTANT)]:
		for is_additive in [false, true]:
			place.call()
			await frames(20)
			var ends := hear(func(it): return it.held.action_finished)
			var calls := hear(func(it): return it.model.renamed)
			var clip := Clips.head_turn(actor.model, [0, 40, 0], 0.4)
			for time in [0.0, 0.21, 0.39]:
				Clips.add_call(clip, ^".", time, &"emit_signal", [&"renamed"])
			both(func(it): check(it.held.play_action(clip, 1.0, is_additive)))
			await seconds(0.5)
			check_same(ends)
			check_same(calls, 3)


func test_a_cut_finds_an_action_a_loop_and_a_kick_where_they_should_be() -> void:
	var swaying := Rigs.HOLD.merged({"Chest": [Vector3.ZERO, Vector3(40, 0, 0), Vector3.ZERO]})
	var loop := Rigs.clip(actor.model, swaying)
	equip(Wielder.item({fallback_animation_name = "", fallback_animation = loop}))
	var starts := {
		"loop": func(_it): pass,
		"action": func(it): it.held.play_action(&"hold_low"),
		"kick": func(it): it.held.kick(3.0),
		"weight": func(it): it.held.pose_weight = 0.7,
	}
	for what: String in starts:
		look_away()
		await frames(37)
		both(starts[what])
		await frames(4)
		check_eq(actor.held.get_overlay_weight(), twin.held.get_overlay_weight(), what)
		look_from(NEAR)
		await frames(1)
		check_posed(what)
		await seconds(1.2)


func test_a_looping_pose_calls_its_keys_unseen() -> void:
	var loop := Rigs.clip(actor.model, Rigs.HOLD, 0.25)
	Clips.add_call(loop, ^".", 0.11, &"emit_signal", [&"renamed"])
	var calls := hear(func(it): return it.model.renamed)
	look_away()
	equip(Wielder.item({fallback_animation_name = "", fallback_animation = loop}))
	await seconds(1.0)
	check_same(calls, 4)


func test_draws_and_sights_keep_their_time_and_holsters_are_in_place_at_a_cut() -> void:
	var rifle := _timed("rifle", NativeFirstPersonItemConfig.HOLSTER_BACK)
	var pistol := _timed("pistol", NativeFirstPersonItemConfig.HOLSTER_HIP)
	both(func(it): Clips.with(it.held, {carried_items = [rifle, pistol]}))
	var ready := hear(func(it): return it.held.item_ready)
	look_away()
	for item in [rifle, pistol]:
		equip(item)
		await seconds(0.8)
	check_same(ready, 2)
	both(func(it): it.held.aiming = true)
	await frames(4)
	check_less(0.0, twin.held.get_aim_amount())
	check_near(actor.held.get_aim_amount(), twin.held.get_aim_amount(), 0.0001)
	look_from(NEAR)
	for frame in 3:
		await frames(1)
		check_posed()
		var hung := [actor, twin].map(func(it): return it.held.get_holstered_item(rifle))
		check_near(hung[0].global_position, hung[1].global_position, 0.001)


func test_a_cut_in_the_middle_of_a_draw_finds_the_hand_on_its_way() -> void:
	var rifle := _timed("rifle", NativeFirstPersonItemConfig.HOLSTER_BACK)
	rifle.draw_time = 1.0
	look_away()
	await frames(3)
	equip(rifle)
	await frames(42)
	look_from(NEAR)
	for frame in 25:
		await frames(1)
		check_posed("frame %d" % frame, 0.03)


func test_an_item_that_is_equipped_unseen_is_put_in_the_posed_hand() -> void:
	both(func(it): it.player.play(&"idle"))
	look_away()
	for kind in ["pistol", "torch"]:
		equip(Items.simple(kind))
		await frames(10)
		var items := [actor, twin].map(func(it): return it.held.get_world_item())
		check_near(items[0].global_position, items[1].global_position, 0.005, kind)
		check_unposed()


func test_holsters_follow_again_once_the_hands_have_emptied_unseen() -> void:
	var pistol := _timed("pistol", NativeFirstPersonItemConfig.HOLSTER_HIP)
	both(func(it): Clips.with(it.held, {carried_items = [pistol]}))
	equip(Wielder.item())
	look_away()
	await frames(10)
	both(func(it): it.held.unequip())
	await seconds(0.7)
	look_from(NEAR)
	await frames(5)
	var hung := [actor, twin].map(func(it): return it.held.get_holstered_item(pistol))
	check_near(hung[0].global_position, hung[1].global_position, 0.001)


func test_update_pose_gives_a_server_the_muzzle_and_the_hit_boxes() -> void:
	var box := _add_hit_box("RightHand")
	camera.free()
	equip(Items.simple("rifle"))
	await frames(5)
	both(func(it): it.held.aim_pitch = 0.9)
	await frames(2)
	await ticks(1)
	check_unposed()
	actor.held.update_pose()
	check_posed()
	var query := PhysicsPointQueryParameters3D.new()
	query.position = twin.at("RightHand").origin
	query.collide_with_areas = true
	var hits := actor.get_world_3d().direct_space_state.intersect_point(query)
	check_eq(hits.map(func(hit): return hit.collider), [box])
	await frames(3)
	check_unposed("it lasts for one frame")


func test_update_pose_takes_a_new_aim_at_any_detail_and_passes_no_time() -> void:
	equip(Wielder.item())
	for place in [look_away, look_from.bind(FAR), look_from.bind(NEAR)]:
		place.call()
		await frames(20)
		var ends := hear(func(it): return it.held.action_finished)
		both(func(it): it.held.play_action(Clips.head_turn(actor.model, [0, 40, 0], 0.31)))
		for frame in 25:
			actor.held.update_pose()
			actor.held.update_pose.call_deferred()
			await frames(1)
		check_same(ends)
		var before := twin.held.get_world_item().global_position
		both(func(it): it.held.aim_pitch += 0.3)
		both(func(it): it.held.update_pose())
		check_posed()
		check_less(0.03, twin.held.get_world_item().global_position.distance_to(before))


func test_update_pose_is_safe_from_within_a_skeletons_update() -> void:
	equip(Items.simple("rifle"))
	var small := Wielder.new(self, {without = ["Neck", "Toes"]})
	small.held.equip(Items.simple("pistol"))
	actor.skeleton.skeleton_updated.connect(actor.held.update_pose)
	actor.skeleton.skeleton_updated.connect(small.held.update_pose)
	actor.skeleton.pose_updated.connect(actor.held.update_pose)
	await frames(5)
	actor.held.update_pose()
	check_posed()
	both(func(it): it.held.unequip())
	await seconds(0.5)
	check_posed("nothing has stuck to the bones")


func test_update_pose_aims_an_item_that_has_no_skeleton() -> void:
	var body := Node3D.new()
	var held := HeldItemComponent.new()
	held.pose_detail = HeldItemComponent.DETAIL_AUTOMATIC
	held.update_pose()
	body.add_child(held)
	add_child(body)
	held.equip(Wielder.item({fallback_animation_name = ""}))
	await frames(2)
	var before := held.get_world_item().global_basis
	held.aim_pitch = 0.5
	held.update_pose()
	var turned := Wielder.degrees_between(before, held.get_world_item().global_basis)
	check_near(turned, rad_to_deg(0.5), 0.1)


func test_a_retargeted_model_is_right_at_a_cut_and_after_update_pose() -> void:
	use_models(OddRigs.retargeted)
	equip(Items.simple("rifle"))
	for way in [look_from.bind(NEAR), actor.held.update_pose]:
		look_away()
		await frames(5)
		both(func(it): it.held.aim_pitch += 0.4)
		await frames(2)
		way.call()
		if way.get_method() == &"look_from":
			await frames(1)
		check_posed()


func test_the_item_follows_a_ragdoll_whose_actor_is_out_of_view() -> void:
	equip(Items.simple("pistol"))
	look_away()
	await frames(5)
	Ragdoll.add_to(actor.model).physical_bones_start_simulation()
	await seconds(1.0)
	await frames(1)
	var hand := actor.pose.in_world(Rigs.bone(actor.model, "RightHand")).origin
	check_less(hand.y, -1.0, "it has fallen")
	check_near(actor.held.get_world_item().global_position, hand, 0.2)


func test_a_copy_and_a_pooled_character_are_posed_when_they_are_seen() -> void:
	equip(Items.simple("rifle"))
	var body := Node3D.new()
	body.add_child(Clips.with(Rigs.humanoid(), {rotation = Vector3.UP * PI}))
	body.add_child(HeldItemComponent.new(), true)
	Clips.with(body.get_child(1), {pose_detail = 1, item = twin.held.item})
	add_child(body)
	both(func(it): it.player.stop())
	both(func(it): it.skeleton.reset_bone_poses())
	look_away()
	await frames(5)
	var copies := Copies.ways().map(func(way): return way.call(body))
	remove_child(body)
	await frames(2)
	look_from(NEAR)
	for it: Node in copies + [body]:
		add_child(it)
		await frames(3)
		var item: Node3D = it.get_node("HeldItemComponent").get_world_item()
		check_near(item.global_position, twin.held.get_world_item().global_position, 0.001)


func test_a_handler_may_free_an_unseen_character() -> void:
	equip(Wielder.item())
	look_away()
	await frames(3)
	actor.held.action_finished.connect(func(_clip): actor.queue_free())
	actor.held.play_action(Clips.head_turn(actor.model, [0, 40], 0.1))
	await seconds(0.3)
	check(not is_instance_valid(actor))


func test_an_unknown_detail_is_refused() -> void:
	expect_warning("pose_detail was not set", 2)
	add_riders()
	for component in [actor.held, rider_of(actor)]:
		component.pose_detail = 7
		check_eq(component.pose_detail, HeldItemComponent.DETAIL_AUTOMATIC)


func _arm(of: Wielder = actor) -> Basis:
	return of.pose.locals[Rigs.bone(of.model, "RightLowerArm")].basis * _upper_arm(of)


func _upper_arm(of: Wielder) -> Basis:
	return of.pose.locals[Rigs.bone(of.model, "RightUpperArm")].basis


func _timed(kind: String, holster: int) -> NativeFirstPersonItemConfig:
	var settings := {holster = holster, draw_time = 0.31, put_away_time = 0.31}
	return Wielder.with(Items.simple(kind), settings)


func _add_hit_box(role: String) -> Area3D:
	var attachment := BoneAttachment3D.new()
	attachment.bone_name = Rigs.bone_name(actor.model, role)
	var box := Area3D.new()
	var ball: Shape3D = Clips.with(SphereShape3D.new(), {radius = 0.05})
	box.add_child(Clips.with(CollisionShape3D.new(), {shape = ball}))
	attachment.add_child(box)
	actor.skeleton.add_child(attachment)
	return box
