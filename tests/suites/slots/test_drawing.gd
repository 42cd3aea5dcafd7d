extends "res://support/slot_case.gd"
## Drawing, putting away and stowing.

const Cast := preload("res://support/cast.gd")
const OddRigs := preload("res://support/odd_rigs.gd")
const StandIns := preload("res://support/stand_ins.gd")


## Goes through every holster, with a change of mind, and gives the hands' top speed in m/s.
func _top_speed(rate: int) -> float:
	var items := ["rifle", "pistol", "sword", "torch"].map(timed)
	held.carried_items = items
	await set_rate(rate)
	var found := held.get_found_bones()
	var hands := ["LeftHand", "RightHand"].map(func(it): return actor.skeleton.find_bone(found[it]))
	var places := func() -> Array: return hands.map(func(it): return actor.bone_at(it).origin)
	var top := 0.0
	var before: Array = places.call()
	var steps := [[0, 0.45], [1, 0.7], [2, 0.7], [0, 0.5], [3, 0.2], [0, 0.5], [-1, 0.7]]
	for step: Array in steps:
		held.item = items[step[0]] if step[0] >= 0 else null
		for frame in roundi(step[1] * rate):
			await frames(1)
			var now: Array = places.call()
			for side in 2:
				top = maxf(top, now[side].distance_to(before[side]) * rate)
			before = now
	return top


func test_no_hand_moves_faster_than_7_metres_a_second_at_any_rate() -> void:
	for rate: int in RATES:
		var top := await _top_speed(rate)
		note("%d fps: %.2f m/s" % [rate, top])
		check(top > 2.0 and top < 7.0, "%.2f m/s at %d" % [top, rate])


func test_nor_on_other_generated_rigs() -> void:
	var odd := {z_up = true, scale = 0.01, scheme = "mixamo"}
	for body: Variant in [odd, StandIns.stocky_knight(), OddRigs.retargeted()]:
		use_body(body)
		var top := await _top_speed(30)
		check(top > 2.0 and top < 7.0, "%.2f m/s" % top)


func test_nor_on_the_shared_humanoids() -> void:
	for who: String in Cast.HUMANOIDS:
		var model := load_shared_model(Cast.HUMANOIDS[who].file)
		if model == null:
			return
		model.add_child(AnimationPlayer.new())
		use_body(model)
		if "idle" in Cast.HUMANOIDS[who]:
			Cast.loop(model, Cast.HUMANOIDS[who].idle)
		var top := await _top_speed(60)
		note("%s: %.2f m/s" % [who, top])
		check(top > 2.0 and top < 7.0, who)


func test_the_item_changes_at_once_and_is_ready_after_both_times_at_any_rate() -> void:
	var rifle := timed("rifle", 0.0, 0.4)
	var pistol := timed("pistol", 0.5, 0.0)
	var lines := hear(["item_changed", "item_ready"])
	for rate: int in RATES:
		held.equip(rifle)
		await set_rate(rate)
		await until(held.is_item_ready)
		lines.clear()
		held.equip(pistol)
		check_eq([held.item, held.is_item_ready(), lines], [pistol, false, ["item_changed pistol"]])
		check_eq(held.get_world_item().get_node("Mesh").mesh, rifle.world_mesh, "still going down")
		var count := 0
		while lines.size() < 2 and count < 2 * rate:
			await frames(1)
			count += 1
		check_near(float(count) / rate, 0.9, 1.01 / rate, "at %d" % rate)
		check_eq([lines[-1], held.is_item_ready()], ["item_ready pistol", true])


func test_an_item_with_no_times_is_ready_before_equip_returns() -> void:
	var lines := hear(["item_changed", "item_ready"])
	held.equip(Wielder.item({resource_name = "knife"}))
	check_eq(lines, ["item_changed knife", "item_ready knife"])


func test_the_hand_takes_the_item_where_it_hangs_and_the_item_never_jumps() -> void:
	for kind: String in ["rifle", "pistol", "sword"]:
		var item := timed(kind, 1.0, 1.0)
		held.carried_items = [item]
		await seconds(0.5)
		var home := item_at(held.get_holstered_item(item)).origin
		var nearest := INF
		var step := 0.0
		var before := home
		for wanted: Resource in [item, null]:
			held.item = wanted
			for frame in 65:
				await frames(1)
				var hung := held.get_holstered_item(item)
				check(held.get_world_item().visible == (hung == null), "seen exactly once")
				var now := item_at(hung if hung else held.get_world_item()).origin
				nearest = minf(nearest, hand("Right").distance_to(now) + now.distance_to(before))
				step = maxf(step, now.distance_to(before))
				before = now
		check_less(step, 0.07, kind)
		check_less(nearest, 0.13, kind)
		# The trunk leans towards the holster, and takes a moment to come back.
		await seconds(0.4)
		check_near(item_at(held.get_holstered_item(item)).origin, home, 0.005, kind)


func test_putting_away_ends_in_the_characters_own_pose_with_nothing_left_running() -> void:
	await frames(2)
	var own := hand("Right")
	var count := actor.skeleton.get_child_count(true)
	held.equip(timed("rifle"))
	await until(held.is_item_ready)
	held.unequip()
	await seconds(0.8)
	check_near(hand("Right"), own, 1e-4)
	check_eq([actor.skeleton.get_child_count(true), held.get_overlay_weight()], [count, 0.0])


func test_stow_puts_both_items_away_until_unstow() -> void:
	var rifle := timed("rifle")
	held.item = rifle
	held.off_hand_item = timed("torch")
	await seconds(0.5)
	var lines := hear(["item_changed", "item_ready"])
	held.stow()
	check(held.is_stowed() and held.get_world_item().visible, "it takes its time")
	await seconds(0.4)
	check(not held.get_world_item().visible and not held.get_off_hand_world_item().visible)
	check(held.get_holstered_item(rifle).is_visible_in_tree(), "a stowed item shows on the body")
	held.unstow()
	await seconds(0.4)
	check_eq(lines, ["item_ready rifle", "item_ready torch"])
	check_eq(held.get_holstered_item(rifle), null)


func test_a_scenes_own_item_and_a_pooled_characters_are_up_at_once() -> void:
	held.equip(timed("rifle", 5.0))
	await frames(3)
	remove_child(actor)
	add_child(actor)
	await frames(2)
	check(held.is_item_ready())
	var copy := Node3D.new()
	copy.add_child(Rigs.humanoid())
	add(copy, Wielder.with(HeldItemComponent.new(), {item = timed("rifle", 5.0)}), "Held")
	add_child(copy)
	check(copy.get_node("Held").is_item_ready())


func test_a_draw_clip_plays_in_its_own_time_or_is_fitted() -> void:
	for draw_time: float in [0.0, 0.5]:
		var item := timed("torch", draw_time, 0.0)
		item.draw_animation = Clips.head_turn(actor.model, [0.0, 60.0, 0.0], 1.0)
		held.equip(item)
		var half: float = 0.25 if draw_time else 0.5
		await seconds(half)
		check_near(actor.turn("Head"), 60.0, 5.0)
		check(not held.is_item_ready())
		await seconds(half + 0.05)
		check(held.is_item_ready())


func test_a_put_away_clip_for_another_rig_warns_and_the_item_still_goes() -> void:
	var item := timed("rifle")
	item.put_away_animation = Clips.blank()
	held.equip(item)
	await until(held.is_item_ready)
	expect_warning("put_away_animation has no enabled track")
	held.unequip()
	await seconds(0.4)
	check(not held.get_world_item().visible)


func test_a_floating_item_comes_up_from_below() -> void:
	var capsule: Node3D = add(self, Node3D.new())
	held = add(capsule, HeldItemComponent.new())
	await frames(2)
	held.equip(timed("rifle"))
	check_less(held.get_world_item().global_position.y, -0.3)
	await held.item_ready
	check(held.get_world_item().global_transform.is_equal_approx(Transform3D.IDENTITY))


func test_the_model_can_be_swapped_or_freed_in_the_middle_of_a_draw() -> void:
	var rifle := timed("rifle")
	held.carried_items = [rifle, timed("pistol")]
	held.equip(rifle)
	await frames(5)
	actor.model.free()
	actor.add_child(Rigs.humanoid({scheme = "unreal", without = ["Neck"]}))
	await until(held.is_item_ready)
	check(held.get_holstered_item(held.carried_items[1]).is_visible_in_tree())
	held.unequip()
	await frames(5)
	actor.free()
	await frames(2)


func test_pose_weight_fades_the_pose_and_the_aim_and_keeps_the_item_in_the_hand() -> void:
	await frames(2)
	var own := hand("Right")
	held.aim_pitch = 0.8
	for item: Resource in [Wielder.item(), timed("rifle", 0.0, 0.0)]:
		held.equip(item)
		var distances := []
		for weight: float in [1.0, 0.5, 0.0]:
			held.pose_weight = weight
			await frames(2)
			distances.append(hand("Right").distance_to(own))
			check_less(item_at().origin.distance_to(hand("Right")), 0.15)
		check(distances[0] > distances[1] and distances[1] > 0.1, str(distances))
		check_near(distances[2], 0.0, 1e-4)
	expect_warning("pose_weight was not set")
	held.pose_weight = NAN
	check_eq(held.pose_weight, 0.0)


func test_aiming_is_a_tag_and_an_amount_that_takes_aim_time_at_any_rate() -> void:
	var item := Wielder.item({aim_time = 0.4})
	item.held_poses = [Wielder.entry("State.Aiming", "hold_low")]
	held.equip(item)
	for rate: int in RATES:
		await set_rate(rate)
		held.aiming = true
		check_eq([held.has_tag("State.Aiming"), held.tags.size()], [true, 0])
		check_eq(held.get_held_pose_animation(), actor.player.get_animation("hold_low"))
		await frames(roundi(0.2 * rate))
		check_near(held.get_aim_amount(), 0.5, 1e-3, "at %d" % rate)
		held.aiming = false
		await frames(roundi(0.2 * rate) + 1)
		check_eq([held.get_aim_amount(), held.has_tag("State.Aiming")], [0.0, false])


func test_the_sights_wait_for_the_draw() -> void:
	held.aiming = true
	held.equip(timed("rifle"))
	await seconds(0.25)
	check_eq(held.get_aim_amount(), 0.0)
	await seconds(0.3)
	check_eq(held.get_aim_amount(), 1.0)
