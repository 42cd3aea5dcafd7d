extends "res://support/view_case.gd"
## Items that follow the camera, with or without a skeleton.


func test_the_bodys_arms_are_hidden_and_others_see_the_hold() -> void:
	equip("hold", {feel = null})
	await wait(0.3)
	var on_body := actor.item_on_body()
	var item := equip("camera", {feel = null})
	actor.camera.rotation.x = 1.2
	await wait(0.3)
	check_same(actor.item_in_view(), item.first_person_transform, 0.0001)
	check(held.get_first_person_item().is_visible_in_tree() and not actor.arms()[0].visible)
	actor.camera.rotation.x = 0.0
	await wait(0.1)
	check_same(actor.item_on_body(), on_body, 0.002)
	held.unequip()
	await wait(0.5)
	check(actor.arms()[0].visible)


func test_a_bare_capsule_has_sights_bob_and_recoil() -> void:
	use_model(null)
	run()
	var gun := Wielder.item({fallback_animation_name = "", feel = ItemFeel.new()})
	gun.first_person_transform.origin = Vector3(0.2, -0.2, -0.4)
	gun.world_transform.origin = Vector3(0.2, 1.3, -0.4)
	gun.sight_position = SIGHT
	for attach in [gun.ATTACH_HAND, gun.ATTACH_CAMERA]:
		gun.first_person_attach = attach
		held.equip(gun)
		held.aiming = false
		await wait(0.6)
		var size := spread(await record(0.75, actor.item_in_view))
		check(size > 0.015 and size < 0.05)
		held.aiming = true
		await wait(0.25)
		await check_on_sights(0.2, "a capsule")
		held.kick()
		await frames(2)
		check(sight_error().x > 20.0 and actor.item_on_body().origin.z > -0.39)
		await wait(0.6)
		check_same(actor.item_on_body(), gun.world_transform, 0.0005)


func test_a_scene_that_was_made_round_the_camera_marks_its_sight_with_a_node() -> void:
	var arms := Node3D.new()
	var marker := Wielder.with(Marker3D.new(), {name = "Sight"}) as Marker3D
	marker.position = Vector3(0.15, -0.1, -0.3)
	arms.add_child(marker)
	var item := Items.simple("rifle")
	Wielder.with(item, {first_person_mesh = null, world_mesh = null})
	item.first_person_scene = Wielder.scene(arms)
	item.world_scene = Wielder.scene(Node3D.new())
	item.first_person_attach = item.ATTACH_CAMERA
	held.equip(item)
	await wait(0.1)
	check_same(actor.item_in_view(), Transform3D.IDENTITY, 0.0001)
	held.aiming = true
	await wait(0.25)
	check_near(actor.item_in_view() * Vector3(0.15, -0.1, -0.3), Vector3(0, 0, -0.25), 0.001)


func test_the_worlds_own_model_floats_where_its_hold_would_have_it() -> void:
	equip("hold", {feel = null})
	await wait(0.1)
	var in_hold := actor.item_in_view()
	equip("camera", {feel = null, first_person_transform = Transform3D.IDENTITY})
	await wait(0.1)
	check_same(actor.item_in_view(), in_hold, 0.001)
	use_model(null)
	equip("hold", {feel = null})
	await wait(0.1)
	check_same(actor.item_in_view(), in_hold, 0.001)
