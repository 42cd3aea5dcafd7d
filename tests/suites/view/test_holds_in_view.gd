extends "res://support/view_case.gd"
## Where a hold's item and arms are in the first-person view.

const Flesh := preload("res://support/flesh.gd")
const EXAMPLE := "res://addons/ride_and_wield/starter/art/humanoid/humanoid.tscn"
## The tangent of half the arms' vertical field of view, and the screen's aspect.
const SLOPE := 0.7002
const WIDE := 16.0 / 9.0


func test_on_generated_rigs_the_item_is_low_in_view_and_no_shoulder_shows() -> void:
	for who: String in Cast.HUMANOIDS:
		use_model(StandIns.for_file(Cast.HUMANOIDS[who].file))
		await _check_every_hold(who)
	use_model(Rigs.humanoid({scale = 0.01, z_up = true, without = ["Hand"]}))
	await _check_every_hold("no hands")


func test_on_real_rigs_the_item_is_low_in_view_and_no_shoulder_shows() -> void:
	for who: String in Cast.HUMANOIDS:
		var model := load_shared_model(Cast.HUMANOIDS[who].file)
		if model == null:
			return
		use_model(model)
		await _check_every_hold(who)


func test_a_generated_blaster_and_crossbow_are_on_screen_on_generated_rigs() -> void:
	await _check_pairs(Items.stand_in, StandIns.for_file)


func test_the_real_blaster_and_crossbow_are_on_screen_on_real_rigs() -> void:
	if shared_asset(Items.BLASTER):
		await _check_pairs(load_shared_model, load_shared_model)


func test_the_support_hand_leaves_the_view_with_no_jump_to_draw_a_second_item() -> void:
	var torch: Resource = Wielder.with(Items.simple("torch"), {draw_time = 0.4})
	var wrist := func() -> Vector3: return actor.bone_in_view(bone("LeftHand")).origin
	for frames_per_second in RATES:
		await set_rate(frames_per_second)
		held.off_hand_item = null
		equip("hold")
		await wait(0.5)
		var places := [wrist.call()]
		held.off_hand_item = torch
		places += await record(0.5, wrist)
		var seen := places.map(_is_seen.bind(0.0))
		check(seen[0] and seen[-1] and false in seen, "it goes out and comes back")
		for index in places.size() - 1:
			if seen[index] and seen[index + 1] or index == 0:
				check_less(places[index].distance_to(places[index + 1]) * rate, 4.0, "m/s")


func test_the_support_hand_goes_down_with_an_item_that_is_put_away() -> void:
	equip("hold", {put_away_time = 0.4, holster = NativeFirstPersonItemConfig.HOLSTER_BACK})
	await wait(0.3)
	held.unequip()
	for frame in 8:
		await frames(1)
		var grip := actor.item_in_view() * Vector3(0, 0.056, -0.24)
		check_less(actor.bone_in_view(bone("LeftHand")).origin.distance_to(grip), 0.15)


func test_an_item_is_out_of_view_when_its_draw_begins() -> void:
	for kind in Items.KINDS:
		held.equip(Wielder.with(Items.simple(kind), {draw_time = 1.0}))
		await frames(2)
		check_eq(_share_seen(), 0.0, kind)
		await wait(1.0)
		check(_share_seen() > 0.3, kind)


func test_a_pistol_spends_a_third_of_its_draw_rising_in_the_view() -> void:
	held.equip(Wielder.with(Items.simple("pistol"), {draw_time = 1.0}))
	var places: Array = await record(1.1, actor.item_in_view)
	var is_rising := func(place: Transform3D) -> bool:
		var is_seen := _is_seen(place * Vector3(0, 0.1, 0), 0.0)
		return is_seen and place.origin.y < places[-1].origin.y - 0.01
	check(places.filter(is_rising).size() > rate / 3.0)


func test_a_look_down_past_a_hold_meets_the_legs_and_a_clip_leaves_them_alone() -> void:
	actor.camera.rotation_degrees.x = -85
	for way in ["hold", "clip"]:
		equip(way)
		await wait(0.5)
		var legs: MeshInstance3D = actor.skeleton.find_children("BodyLegs", "", true, false)[0]
		var shift := func(role: String) -> Vector3:
			var drawn := legs.global_transform * actor.pose.bones[bone(role)].origin
			return drawn - actor.pose.in_world(bone(role)).origin
		check_near(shift.call("LeftFoot"), Vector3.ZERO, 0.005, way)
		check_near(shift.call("Hips"), Vector3.BACK * (0.23 if way == "hold" else 0.0), 0.03, way)


func test_a_left_hand_mirrors_the_place_and_an_off_hand_item_takes_the_other_side() -> void:
	held.equip(Items.simple("pistol"))
	await frames(2)
	var right := actor.item_in_view().origin
	held.left_handed = true
	await frames(2)
	check_near(actor.item_in_view().origin, right * Vector3(-1, 1, 1), 0.001)
	held.left_handed = false
	held.off_hand_item = Items.simple("pistol")
	for main: Resource in [held.item, null]:
		held.item = main
		actor.camera.rotation.x = 0.8 if main else -0.8
		await wait(0.4)
		var second := held.get_off_hand_first_person_item()
		var place := actor.camera.to_local(second.global_position)
		check(second.is_visible_in_tree())
		check_near(place, right * Vector3(-1, 1, 1), 0.001)
		check_less(actor.bone_in_view(bone("LeftHand")).origin.distance_to(place), 0.15)
	actor.view.view = FirstPersonCameraComponent.VIEW_THIRD_PERSON
	check(not held.get_off_hand_first_person_item().is_visible_in_tree())


func test_a_free_arm_stays_out_of_view() -> void:
	held.equip(Items.simple("torch"))
	run()
	for degrees in [-80, 0, 80]:
		actor.camera.rotation_degrees.x = degrees
		await wait(0.2)
		for role in ["LeftHand", "LeftLowerArm", "LeftUpperArm"]:
			check(not _is_seen(actor.bone_in_view(bone(role)).origin, 0.05), role)


func test_a_clip_that_wins_over_the_hold_comes_with_no_jump_and_a_sprint_lowers_it() -> void:
	var item := equip("hold", {feel = null})
	item.held_poses = [Wielder.entry("State.Odd", "hold")]
	await wait(0.3)
	var rest := actor.item_in_view()
	for tags in [["State.Odd"], [], ["State.Sprinting"]]:
		var places := [actor.item_in_view()]
		held.tags = tags
		places += await record(0.5, actor.item_in_view)
		for index in places.size() - 1:
			check_less(spread(places.slice(index, index + 2)), 0.05, str(tags))
	check((actor.item_in_view().basis.z - rest.basis.z).y > 0.1, "the muzzle is down")


func test_with_no_pose_weight_or_no_item_the_arms_are_the_bodys_again() -> void:
	equip("hold")
	await wait(0.2)
	var arms: MeshInstance3D = actor.arms()[0]
	check(arms.get_node(arms.skeleton) != actor.skeleton)
	held.pose_weight = 0.0
	await wait(0.1)
	check_eq(arms.get_node(arms.skeleton), actor.skeleton)
	held.pose_weight = 1.0
	await wait(0.1)
	held.unequip()
	await wait(0.5)
	check_eq(arms.get_node(arms.skeleton), actor.skeleton)


func test_the_trunk_leans_away_from_a_view_that_looks_aside_or_behind() -> void:
	await frames(2)
	var legs: MeshInstance3D = actor.skeleton.find_children("BodyLegs", "", true, false)[0]
	var neck := actor.skeleton.get_bone_global_rest(bone("Neck")).origin
	var bind := bone("UpperChest")
	for yaw in [0, 70, 110, 180, -130]:
		actor.camera.rotation_degrees = Vector3(-55, yaw, 0)
		await frames(2)
		var cut := actor.pose.in_world(bone("Hips")) * legs.skin.get_bind_pose(bind) * neck
		check(not _is_seen(actor.camera.to_local(cut), 0.07), "at %d°" % yaw)


## The two callables make an item's model and a character's from the path of a shared one.
func _check_pairs(item_at: Callable, character_at: Callable) -> void:
	var items := [
		Items.blaster(item_at.call(Items.BLASTER)), Items.crossbow(item_at.call(Items.CROSSBOW))
	]
	for file: String in [EXAMPLE] + Cast.HUMANOIDS.values().map(func(it): return it.file):
		use_model(load(file).instantiate() if file == EXAMPLE else character_at.call(file))
		for step in 6:
			held.equip(items[step % 2])
			actor.camera.rotation_degrees.x = [-80, 0, 80][step % 3]
			await frames(2)
			var what := "%s, step %d" % [file, step]
			check(_share_seen() > 0.7 and actor.item_in_view().origin.y < -0.1, what)
			_check_shoulders(what)


## How much of the first-person model's surface is on the screen.
func _share_seen() -> float:
	var holder := held.get_first_person_item()
	var points := Array(holder.get_parent_node_3d().transform * Flesh.surface_of(holder))
	return float(points.filter(_is_seen.bind(0.0)).size()) / points.size()


func _check_every_hold(who: String) -> void:
	for kind in Items.KINDS:
		held.equip(Items.simple(kind))
		var places := []
		for degrees in [-89, -45, 0, 45, 89]:
			actor.camera.rotation_degrees.x = degrees
			await frames(2)
			places.append(actor.item_in_view())
			var grip: Vector3 = places[-1].origin
			check(_is_seen(grip, 0.0) and grip.y < -0.1, "%s %s: %s" % [who, kind, grip])
			_check_shoulders("%s %s at %d°" % [who, kind, degrees])
		check_less(spread(places), 0.001, "%s %s keeps its place" % [who, kind])
		held.aiming = true
		await wait(0.25)
		_check_shoulders("%s %s, aimed" % [who, kind])
		held.aiming = false
		await wait(0.25)


func _check_shoulders(message: String) -> void:
	for role in ["LeftUpperArm", "RightUpperArm"]:
		var joint := actor.bone_in_view(bone(role)).origin
		check(not _is_seen(joint, 0.07), "%s: %s at %s" % [message, role, joint])


## Whether any of a ball is on the screen.
static func _is_seen(centre: Vector3, radius: float) -> bool:
	var below := Vector3(0, -1, SLOPE).normalized().dot(centre)
	var beside := Vector3(signf(centre.x), 0, SLOPE * WIDE).normalized().dot(centre)
	return maxf(below, beside) < radius and centre.z < radius
