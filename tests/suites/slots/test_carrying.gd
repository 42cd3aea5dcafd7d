extends "res://support/slot_case.gd"
## Holsters, the off hand, and bad values in their fields.

const Copies := preload("res://support/copies.gd")
const OddRigs := preload("res://support/odd_rigs.gd")


func _places(items: Array) -> Array:
	return items.map(func(item): return item_at(held.get_holstered_item(item)).origin)


func test_each_holster_is_on_its_part_of_any_rig_and_mirrors_for_a_left_hander() -> void:
	var items := ["rifle", "pistol", "sword"].map(timed)
	var odd := {z_up = true, scale = 0.01, scheme = "unknown"}
	for body: Variant in [{}, odd, {without = ["Hand", "Neck"]}, OddRigs.retargeted()]:
		use_body(body)
		held.carried_items = items
		await frames(3)
		var places := _places(items)
		check_near(places[0], Vector3(0.08, 1.4, 0.08), 0.1, "back")
		check_near(places[1], Vector3(0.2, 0.95, 0.0), 0.06, "hip")
		check_near(places[2], Vector3(-0.2, 1.0, -0.11), 0.06, "off hip")
		check_near(held.get_holstered_item(items[0]).global_basis.get_scale(), Vector3.ONE, 1e-3)
		held.left_handed = true
		await frames(2)
		for index in 3:
			check_near(_places(items)[index], places[index] * Vector3(-1, 1, 1), 1e-3)


func test_a_holstered_item_follows_its_bone_with_no_lag() -> void:
	var pistol := timed("pistol")
	held.carried_items = [pistol, timed("torch"), null]
	actor.player.play("run")
	var on_hips := []
	for moment in 4:
		await frames(9)
		on_hips.append(actor.at("Hips").inverse() * _places([pistol])[0])
		check_near(on_hips[-1], on_hips[0], 1e-4)
	check_eq(held.get_holstered_item(held.carried_items[1]), null, "it has no holster")
	held.carried_items = []
	await frames(1)
	check_eq(actor.skeleton.get_node_or_null("Holsters"), null)


func test_an_item_on_the_back_stays_there_in_every_frame_of_other_draws() -> void:
	var rifle := timed("rifle")
	held.carried_items = [rifle]
	held.aim_pitch = 1.0
	await frames(2)
	var on_chest := func(): return actor.at("UpperChest").inverse() * _places([rifle])[0]
	var home: Vector3 = on_chest.call()
	var worst := 0.0
	for item: Resource in [timed("pistol"), timed("sword"), null]:
		held.item = item
		for frame in 45:
			await frames(1)
			worst = maxf(worst, home.distance_to(on_chest.call()))
	check_less(worst, 1e-4)


func test_items_that_share_a_holster_do_not_overlap_and_stay_put_when_one_is_drawn() -> void:
	var items := [timed("pistol"), timed("pistol")]
	held.carried_items = items
	await frames(2)
	var places := _places(items)
	check(places[1].x > places[0].x + 0.02)
	held.equip(items[0])
	await seconds(0.5)
	check_near(_places([items[1]])[0], places[1], 1e-3)


func test_a_holstered_scene_is_only_for_show() -> void:
	var body := RigidBody3D.new()
	add(body, OmniLight3D.new(), "Flame")
	var scene := Wielder.scene(body, "var count := 0\nfunc _process(_d): count += 1")
	var item := timed("sword")
	Wielder.with(item, {world_mesh = null, first_person_mesh = null})
	Wielder.with(item, {world_scene = scene, first_person_scene = scene})
	held.carried_items = [item]
	await frames(3)
	var hung: RigidBody3D = held.get_holstered_item(item).get_child(1)
	check_eq([hung.count, hung.collision_layer, hung.get_node("Flame").visible], [0, 0, false])
	held.equip(item)
	await seconds(0.4)
	var drawn := held.get_world_item().get_child(1)
	check(drawn.count > 0 and drawn.get_node("Flame").is_visible_in_tree())


func test_a_copy_of_the_character_carries_one_set() -> void:
	var original := Node3D.new()
	add(original, Rigs.humanoid(), "Model")
	add(original, HeldItemComponent.new(), "Held").carried_items = [timed("rifle")]
	add_child(original)
	await frames(2)
	var count := func(node: Node):
		return node.find_children("*", "MeshInstance3D", true, false).size()
	for copy_of in Copies.ways():
		var copy: Node = add(self, copy_of.call(original))
		await frames(2)
		check_eq(count.call(copy), count.call(original))


func test_the_off_hand_lets_go_of_the_main_item_to_hold_its_own() -> void:
	var rifle := timed("rifle")
	held.equip(rifle)
	await seconds(0.4)
	var from_grip := func(): return hand("Left").distance_to(item_at() * rifle.off_grip.position)
	check_less(from_grip.call(), 0.13)
	check_eq(held.get_off_hand_world_item(), null)
	held.off_hand_item = timed("torch")
	check_eq((await held.item_ready).resource_name, "torch")
	await frames(5)
	check(from_grip.call() > 0.2)
	check_less(item_at(held.get_off_hand_world_item()).origin.distance_to(hand("Left")), 0.13)
	check(held.get_off_hand_first_person_item() != held.get_first_person_item())
	held.off_hand_item = null
	await seconds(0.8)
	check_less(from_grip.call(), 0.13)
	check(not held.get_off_hand_world_item().visible)


func test_an_off_hand_item_alone_leaves_the_main_arm_to_the_character() -> void:
	await frames(2)
	var own := hand("Left")
	held.off_hand_item = timed("torch")
	await seconds(0.5)
	check(hand("Left").distance_to(own) > 0.25)
	check_near(actor.turn("RightUpperArm"), 75.0, 0.1)


func test_one_config_makes_a_pair_of_pistols_with_a_hip_each() -> void:
	var pistol := timed("pistol")
	held.item = pistol
	held.off_hand_item = pistol
	held.aim_pitch = 0.3
	await seconds(0.5)
	for holder: Node3D in [held.get_world_item(), held.get_off_hand_world_item()]:
		check_near(-item_at(holder).basis.z, Vector3.FORWARD.rotated(Vector3.RIGHT, 0.3), 0.01)
	held.stow()
	await seconds(0.8)
	var hung: Array = actor.skeleton.get_node("Holsters").get_children(true).map(item_at)
	check_near(hung[0].origin, hung[1].origin * Vector3(-1, 1, 1), 1e-3)
	check(absf(hung[0].origin.x) > 0.15)


func test_an_item_with_no_model_is_refused_by_the_off_hand_and_left_out_of_the_holsters() -> void:
	var empty: Resource = Wielder.with(NativeFirstPersonItemConfig.new(), {holster = 1})
	expect_warning("There is nothing to show", 2)
	held.off_hand_item = empty
	held.carried_items = [empty]
	await frames(2)
	check_eq([held.off_hand_item, held.get_holstered_item(empty)], [null, null])


func test_each_bad_value_gives_one_warning_that_names_it_and_the_item_still_shows() -> void:
	var bad := {
		"main_grip:position": Vector3(NAN, 0, 0),
		"main_grip:rotation": Vector3(0, INF, 0),
		"main_grip:radius": -1.0,
		"off_grip:position": Vector3(0, 0, -240),
		"off_grip:radius": NAN,
		"custom_hold:ready_position": Vector3(0, 50, 0),
		"custom_hold:lowered_rotation": Vector3(NAN, 0, 0),
		"stock_position": Vector3.INF,
		"muzzle_position": Vector3(NAN, 0, 0),
		"sight_position": Vector3(1e9, 0, 0),
		"sight_distance": 0.0,
		"aim_time": NAN,
		"draw_time": INF,
		"put_away_time": -1.0,
		"holster": 9,
		"first_person_attach": -1,
		"hold_style": 7,
	}
	for path: String in bad:
		var item := timed("rifle", 0.0, 0.0)
		item.custom_hold = HoldPosture.new()
		item.fallback_animation_name = "hold"
		item.set_indexed(path, bad[path])
		var words := "%s is " % path.replace(":", ".")
		expect_warning(words)
		check(held.equip(item))
		held.aiming = not held.aiming
		await frames(3)
		check(item.validate_overlay().size() == 1 and words in item.validate_overlay()[0], path)
		check(held.is_item_ready() and held.get_world_item().is_visible_in_tree(), path)
		check_less(item_at().origin.distance_to(hand("Right")), 0.15, path)


func test_editing_a_grip_of_a_held_item_moves_it_within_a_frame_or_two() -> void:
	held.item = timed("torch", 0.0)
	held.off_hand_item = timed("torch", 0.0)
	await frames(2)
	for slot: Array in [
		["item", "Right", "get_world_item"], ["off_hand_item", "Left", "get_off_hand_world_item"]
	]:
		held.get(slot[0]).main_grip.position = Vector3(0, 0.3, 0)
		await frames(3)
		var grip := item_at(held.call(slot[2])) * Vector3(0, 0.3, 0)
		check_less(grip.distance_to(hand(slot[1])), 0.13, slot[0])
