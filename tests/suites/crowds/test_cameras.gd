extends "res://support/crowd_case.gd"
## Which cameras count, and that a character is right in the frame in which one finds it.


class LateCut:
	extends Node
	var cut: Callable

	func _ready():
		process_priority = 1000000

	func _process(_delta):
		cut.call()
		set_process(false)


func before_each() -> void:
	super()
	equip(Items.simple("rifle"))
	both(func(it): it.held.aim_pitch = 0.4)
	await frames(3)


func test_a_near_character_is_posed_as_at_full_detail() -> void:
	for frame in 10:
		await frames(1)
		check_posed()


func test_one_behind_the_camera_is_not_posed_and_its_item_stays_on_its_body() -> void:
	var place := actor.held.get_world_item().global_position
	look_away()
	await frames(10)
	check_unposed()
	actor.position.x += 2.0
	check_near(actor.held.get_world_item().global_position, place + Vector3.RIGHT * 2.0, 0.02)


func test_with_no_camera_nobody_is_posed_until_full_detail_is_set() -> void:
	camera.free()
	await frames(3)
	check_unposed()
	actor.held.pose_detail = HeldItemComponent.DETAIL_FULL
	await frames(1)
	check_posed()


func test_it_is_right_in_the_frame_of_a_cut_whenever_that_is_made() -> void:
	var cut := look_from.bind(NEAR)
	var ways := {
		"early": cut,
		"late": func(): add_child(Clips.with(LateCut.new(), {cut = cut})),
		"deferred": func(): cut.call_deferred(),
		"timer": func(): get_tree().create_timer(0.0).timeout.connect(cut),
		"tween": func(): create_tween().tween_callback(cut),
	}
	for way: String in ways:
		look_away()
		await frames(7)
		check_unposed(way)
		ways[way].call()
		await frames(1)
		check_near(camera.position.z, NEAR, 0.001, way)
		check_posed(way)


func test_it_is_right_in_the_frame_in_which_it_is_teleported_into_view() -> void:
	both(func(it): it.position.z = 100.0)
	await frames(3)
	check_unposed()
	get_tree().create_timer(0.0).timeout.connect(both.bind(func(it): it.position.z = 0.0))
	await frames(1)
	check_posed()


func test_a_photo_mode_finds_it_posed_while_the_game_is_paused() -> void:
	look_away()
	await frames(5)
	get_tree().paused = true
	await frames(2)
	look_from(NEAR)
	await frames(1)
	check_posed()


func test_one_just_outside_the_view_is_posed_for_its_shadow() -> void:
	look_from(-4.0)
	await frames(3)
	check(not camera.is_position_in_frustum(Vector3.UP))
	check_posed()


func test_any_viewport_that_draws_its_world_counts() -> void:
	look_away()
	var screen := SubViewport.new()
	screen.add_child(Clips.with(Camera3D.new(), {position = Vector3(0, 1, NEAR)}))
	await frames(3)
	add_child(screen)
	await frames(1)
	check_posed("a second screen")
	var ways := {
		render_target_update_mode = SubViewport.UPDATE_DISABLED,
		disable_3d = true,
	}
	for property: String in ways:
		var usual: Variant = screen.get(property)
		screen.set(property, ways[property])
		await frames(3)
		check_unposed(property)
		screen.set(property, usual)
		await frames(1)
		check_posed(property)
	remove_child(screen)
	screen.own_world_3d = true
	add_child(screen)
	await frames(3)
	check_unposed("another world")


func test_a_scope_and_an_orthogonal_camera_give_full_detail_from_afar() -> void:
	for lens in [{fov = 4.0}, {projection = Camera3D.PROJECTION_ORTHOGONAL, size = 8.0}]:
		look_from(DISTANT)
		camera.set_perspective(75.0, 0.05, 4000.0)
		await frames(8)
		Clips.with(camera, lens)
		for frame in 6:
			await frames(1)
			check_posed(str(lens))


func test_a_hidden_character_is_not_posed_until_it_is_shown() -> void:
	actor.hide()
	await frames(3)
	check_unposed()
	actor.show()
	await frames(1)
	check_posed()


func test_the_owners_first_person_view_is_as_at_full_detail() -> void:
	var screen := SubViewport.new()
	add_child(screen)
	twin.reparent(screen)
	twin.add_view({owner_layer = 11, others_layer = 12})
	actor.add_view()
	both(func(it): it.model.hide())
	await frames(20)
	for frame in 6:
		both(func(it): it.camera.rotation.x += 0.1)
		await frames(1)
		check_posed()
		var models := [actor, twin].map(func(it): return it.held.get_first_person_item())
		check_near(models[0].global_position, models[1].global_position, 0.001)


func test_a_model_in_centimetres_is_judged_by_its_real_size() -> void:
	use_models(Rigs.humanoid.bind({scale = 0.01, z_up = true}))
	equip(Items.simple("rifle"))
	await frames(5)
	check_posed()
	look_away()
	await frames(3)
	check_unposed()


func test_a_fast_character_is_posed_where_interpolation_draws_it() -> void:
	get_tree().physics_interpolation = true
	Engine.physics_ticks_per_second = 10
	camera.physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
	await ticks(2)
	both(func(it): it.position.z = 40.0)
	for frame in 4:
		await frames(1)
		check_less(gap(), 0.1, "it is still drawn on its way out of the view")
	await ticks(2)
	await frames(2)
	check_unposed()
