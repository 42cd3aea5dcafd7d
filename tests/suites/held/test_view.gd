extends TestCase
## The first-person view's nodes, layers, materials and framing. Its pixels are tested in
## rendered/test_first_person.gd.

const Wielder := preload("res://support/wielder.gd")
const NO_SHADOW := GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
const WITH_SHADOW := GeometryInstance3D.SHADOW_CASTING_SETTING_ON
const ONLY_SHADOW := GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY
const OWNER := 1 << 18
const OTHERS := 1 << 19
const ALL := (1 << 20) - 1

var actor: Wielder
var held: HeldItemComponent
var view: FirstPersonCameraComponent
var body: MeshInstance3D
var profile := FirstPersonCameraProfile.new()


func before_each() -> void:
	actor = Wielder.new(self)
	actor.add_view({profile = profile})
	held = actor.held
	view = actor.view
	body = actor.skeleton.get_node("Body")
	actor.player.play("idle")
	held.equip(Wielder.item())
	await frames(2)


func test_the_owner_gets_arms_legs_and_item_and_the_body_becomes_a_shadow() -> void:
	check(view.is_first_person())
	check_eq([body.layers, actor.camera.cull_mask], [OTHERS, ALL & ~OTHERS])
	check_eq(_seen(NO_SHADOW), ["BodyArms", "BodyLegs", "Mesh"])
	check_eq(_seen(ONLY_SHADOW), ["BodyShadow", "MeshShadow"])
	check_eq(_seen(WITH_SHADOW), [])
	for part in ["BodyArms", "BodyLegs", "BodyShadow"]:
		check_eq(_part(part).get_node(_part(part).skeleton), actor.skeleton)
	var arms := _part("BodyArms").mesh.get_aabb()
	check(arms.position.y > 1.3 and arms.end.y < 1.52, "no head and no legs")
	check_less(_part("BodyLegs").mesh.get_aabb().end.y, 1.55)


func test_third_person_restores_everything_and_the_cut_is_made_once() -> void:
	var arms := _part("BodyArms").mesh
	actor.camera.set_cull_mask_value(3, false)
	view.view = FirstPersonCameraComponent.VIEW_THIRD_PERSON
	check_eq([body.layers, actor.camera.cull_mask, view.is_first_person()], [1, ALL & ~4, false])
	await frames(2)
	check_eq(_seen(WITH_SHADOW), ["Body", "Mesh"])
	check_eq(_seen(NO_SHADOW), [])
	check_eq(view.first_person_to_world(Vector3.ONE), Vector3.ONE)
	view.view = FirstPersonCameraComponent.VIEW_AUTOMATIC
	check_eq(_part("BodyArms").mesh, arms)
	view.free()
	check_eq([body.layers, actor.camera.cull_mask], [1, ALL & ~4])
	check(not held.get_first_person_item().is_visible_in_tree())


func test_the_automatic_view_needs_control_and_a_current_camera() -> void:
	var other := Camera3D.new()
	add_child(other)
	other.make_current()
	await frames(2)
	check_eq([view.is_first_person(), body.layers], [false, 1])
	actor.camera.make_current()
	actor.set_multiplayer_authority(7)
	check(not view.is_first_person())
	held.controlling_peer = 1
	check(view.is_first_person())
	held.controlling_peer = 7
	view.view = FirstPersonCameraComponent.VIEW_FIRST_PERSON
	check_eq([view.is_first_person(), body.layers], [true, OTHERS])


func test_the_aim_follows_the_camera_only_in_first_person() -> void:
	actor.rotation.y = 2.0
	actor.camera.rotation = Vector3(-0.9, 0.4, 0)
	await frames(1)
	check_near(Vector2(held.aim_pitch, held.aim_yaw), Vector2(-0.9, 0.4), 0.0001)
	view.view = FirstPersonCameraComponent.VIEW_THIRD_PERSON
	held.aim_pitch = 0.25
	await frames(2)
	check_eq([held.aim_pitch, held.aim_yaw], [0.25, 0])


func test_overrides_apply_to_the_whole_set_or_the_item_on_copies() -> void:
	var paint := StandardMaterial3D.new()
	paint.next_pass = StandardMaterial3D.new()
	var item := Wielder.item({override_fov = true, first_person_fov = 50.0})
	Wielder.with(item, {override_scale = true, first_person_scale = 0.5})
	item.first_person_mesh.material = paint
	held.equip(item)
	check_eq([view.get_first_person_fov(), view.get_first_person_scale()], [50, 0.5])
	check_eq([_arms_paint().fov_override, _item_paint().next_pass.z_clip_scale], [50, 0.5])
	item.override_scope = NativeFirstPersonItemConfig.SCOPE_ITEM_ONLY
	profile.first_person_fov = 80
	await frames(2)
	check_eq([view.get_first_person_fov(), view.get_first_person_scale()], [80, 0.2])
	check_eq([_arms_paint().fov_override, _item_paint().fov_override], [80, 50])
	check(not paint.use_fov_override and not paint.next_pass.use_z_clip_scale)
	check_eq([actor.camera.fov, _part("BodyLegs").get_active_material(0)], [75, null])


func test_bad_numbers_warn_once_and_the_defaults_are_used() -> void:
	for field in ["first_person_fov", "first_person_scale", "max_correction", "smoothing_time"]:
		expect_warning("profile." + field)
		profile.set(field, NAN)
	expect_warning("profile.safe_box")
	profile.safe_box = AABB(Vector3.INF, Vector3.ONE)
	expect_warning("profile.anchors[0].bone")
	profile.anchors[0].bone = "Tail"
	expect_warning("first_person_fov is 0")
	held.equip(Wielder.item({override_fov = true, first_person_fov = 0.0}))
	expect_warning("owner_layer and others_layer")
	view.owner_layer = 20
	await frames(3)
	check_eq([view.get_first_person_fov(), body.layers], [70, OTHERS])
	check(held.get_first_person_item().global_transform.is_finite())


func test_a_shader_without_the_include_warns() -> void:
	var item := Wielder.item()
	var shader := Wielder.with(Shader.new(), {code = "shader_type spatial;"}) as Shader
	item.first_person_mesh.material = Wielder.with(ShaderMaterial.new(), {shader = shader})
	expect_warning("first_person.gdshaderinc")
	held.equip(item)


func test_framing_moves_arms_and_item_just_into_the_box_and_leaves_the_legs() -> void:
	Wielder.with(
		profile, {aim_steadying = 0.0, smoothing_time = 0.0, keep_shoulders_hidden = false}
	)
	var box := profile.safe_box
	for degrees in range(-90, 91, 15):
		actor.camera.rotation_degrees.x = degrees
		await frames(1)
		var unframed := actor.camera.to_local(held.get_world_item().global_position)
		var wanted := unframed.clamp(box.position, box.end)
		check_near(_item_in_view(), wanted, 0.0001)
		check_near(view.get_framing_offset(), wanted - unframed, 0.0001)
		var offset := actor.camera.global_basis * view.get_framing_offset()
		check_near(_part("BodyArms").global_position, body.global_position + offset, 0.0001)
		check_eq(_part("BodyLegs").global_transform, body.global_transform)
	profile.max_correction = 0.05
	await frames(1)
	check_near(view.get_framing_offset().length(), 0.05, 0.0001)


func test_anchors_are_weighted_and_corrections_are_smoothed() -> void:
	var hand := Wielder.with(FramingAnchor.new(), {bone = "hand_l", weight = 3.0}) as FramingAnchor
	var point := Vector3(0.2, -0.1, -0.5)
	Wielder.with(profile, {anchors = [null, FramingAnchor.new(), hand], smoothing_time = 0.5})
	Wielder.with(profile, {safe_box = AABB(point, Vector3.ZERO), keep_shoulders_hidden = false})
	var centre := actor.at("RightHand").origin.lerp(actor.at("LeftHand").origin, 0.75)
	var wanted := point - actor.camera.to_local(centre)
	var start := view.get_framing_offset()
	await frames(30)
	check_near(view.get_framing_offset(), wanted.lerp(start, exp(-1)), 0.001)


func test_by_default_the_item_keeps_its_place_in_view_at_any_pitch() -> void:
	var level := _item_in_view()
	for degrees in [90, -90, 30]:
		actor.camera.rotation_degrees.x = degrees
		await frames(1)
		check_near(_item_in_view(), level, 0.001)


func test_the_item_is_steady_in_view_while_the_actor_is_carried_at_30_m_s() -> void:
	actor.camera.rotation.x = 0.4
	Engine.physics_ticks_per_second = 25
	var source := "func _process(_d):\n\tget_parent().translate.call_deferred(Vector3.FORWARD * 0.5)"
	source += "\n\tget_parent().rotate_y.call_deferred(0.01)"
	actor.add_child(Wielder.scene(Node.new(), source).instantiate())
	for is_interpolated in [false, true]:
		get_tree().physics_interpolation = is_interpolated
		await frames(5)
		var first := _item_as_drawn()
		for i in 60:
			await frames(1)
			check_near(_item_as_drawn(), first, 0.001)
	check(actor.position.length() > 50)


func test_the_item_is_steady_under_an_interpolated_camera_turned_in_physics() -> void:
	get_tree().physics_interpolation = true
	Engine.physics_ticks_per_second = 20
	get_tree().physics_frame.connect(actor.camera.rotate_x.bind(0.1))
	await frames(5)
	var first := _item_as_drawn()
	for i in 20:
		await frames(1)
		check_near(_item_as_drawn(), first, 0.001)


func test_in_socket_mode_the_camera_rides_the_bone_and_framing_is_off() -> void:
	var before := actor.camera.position
	view.camera_socket_bone = "head"
	actor.player.play("run")
	actor.camera.rotation.x = -1.0
	for i in 5:
		await frames(3)
		check_near(actor.camera.global_position, actor.at("Head").origin, 0.0001)
		check_eq(view.get_framing_offset(), Vector3.ZERO)
		check_near(
			held.get_first_person_item().global_position, actor.at("RightHand").origin, 0.0001
		)
	view.camera_socket_offset = Vector3(0, 0, -0.2)
	await frames(1)
	var ahead := actor.camera.global_basis * view.camera_socket_offset
	check_near(actor.camera.global_position, actor.at("Head").origin + ahead, 0.0001)
	expect_warning("camera_socket_bone")
	view.camera_socket_bone = "Antenna"
	check_eq(actor.camera.position, before)


func test_authored_arms_and_legs_replace_the_cut_and_show_only_in_first_person() -> void:
	var parts := ["Sleeves", "Boots"].map(_add_mesh)
	Wielder.with(view, {upper_body_meshes = [parts[0]], lower_body_meshes = [null, parts[1]]})
	await frames(2)
	check_eq(_seen(NO_SHADOW), ["Boots", "Mesh", "SleevesArms"])
	check_eq(_part("SleevesArms").mesh, parts[0].mesh)
	view.view = FirstPersonCameraComponent.VIEW_THIRD_PERSON
	check(not parts[0].visible and not parts[1].visible)


func test_only_the_listed_full_body_meshes_are_moved() -> void:
	var cape := _add_mesh("Cape")
	view.refresh()
	check_eq(cape.layers, OTHERS)
	view.full_body_meshes = [body]
	check_eq([cape.layers, body.layers], [1, OTHERS])


func test_the_view_follows_a_new_mesh_a_hidden_model_and_a_new_camera() -> void:
	var arms := _part("BodyArms").mesh
	body.mesh = body.mesh.duplicate()
	actor.model.hide()
	await frames(2)
	check_eq(_seen(NO_SHADOW), [])
	actor.model.show()
	actor.camera.free()
	actor.camera = Camera3D.new()
	actor.add_child(actor.camera)
	await frames(2)
	check(_part("BodyArms").mesh != arms and held.get_first_person_item().is_visible_in_tree())
	actor.camera.free()
	expect_warning("camera is not set")
	await frames(2)
	check_eq(body.layers, 1)


func test_the_view_survives_a_reparent_and_needs_no_held_item_component() -> void:
	var other := Node3D.new()
	add_child(other)
	actor.reparent(other)
	await frames(2)
	check_eq(_seen(NO_SHADOW), ["BodyArms", "BodyLegs", "Mesh"])
	held.free()
	await frames(2)
	check_eq(_seen(NO_SHADOW), ["BodyArms", "BodyLegs"])


func test_split_screen_players_need_a_pair_of_layers_each() -> void:
	var screen := SubViewport.new()
	add_child(screen)
	var second := Wielder.new(screen)
	second.add_view()
	expect_warning("pair of their own")
	await frames(2)
	Wielder.with(second.view, {owner_layer = 17, others_layer = 18})
	await frames(2)
	check_eq(actor.camera.cull_mask, ALL & ~OTHERS & ~(1 << 16))
	check_eq(second.camera.cull_mask, ALL & ~OWNER & ~(1 << 17))
	second.free()
	await frames(2)
	check_eq(actor.camera.cull_mask, ALL & ~OTHERS)


func test_the_owners_trunk_moves_with_the_hips_and_the_bodys_skin_is_unchanged() -> void:
	var chest := Wielder.Rigs.bone(actor.model, "Chest")
	check_eq(
		[_part("BodyLegs").skin.get_bind_name(chest), body.skin.get_bind_name(chest)],
		["Hips", "Chest"]
	)


func test_empty_hands_are_not_framed_and_use_the_cameras_field_of_view() -> void:
	held.unequip()
	await seconds(1.5)
	check_near(view.get_framing_offset(), Vector3.ZERO, 0.0001)
	check_near(_arms_paint().fov_override, actor.camera.fov, 0.001)


func _add_mesh(mesh_name: String) -> MeshInstance3D:
	var mesh := MeshInstance3D.new()
	Wielder.with(mesh, {name = mesh_name, mesh = body.mesh.duplicate(), skin = body.skin})
	mesh.skeleton = ^".."
	actor.skeleton.add_child(mesh)
	return mesh


func _drawn() -> Array[Node]:
	var is_drawn := func(mesh: MeshInstance3D) -> bool:
		return mesh.mesh and mesh.is_visible_in_tree() and mesh.layers & actor.camera.cull_mask
	return actor.find_children("*", "MeshInstance3D", true, false).filter(is_drawn)


## The names of what the actor's camera draws with this shadow setting.
func _seen(shadows: int) -> Array:
	var meshes := _drawn().filter(func(mesh): return mesh.cast_shadow == shadows)
	var names := meshes.map(func(mesh): return mesh.name.rstrip("0123456789"))
	names.sort()
	return names


func _part(part_name: String) -> MeshInstance3D:
	return _drawn().filter(func(mesh): return mesh.name.rstrip("0123456789") == part_name)[0]


func _arms_paint() -> Material:
	return _part("BodyArms").get_active_material(0)


func _item_paint() -> Material:
	return _part("Mesh").get_active_material(0)


func _item_in_view() -> Vector3:
	return actor.camera.to_local(held.get_first_person_item().global_position)


func _item_as_drawn() -> Vector3:
	var item := held.get_first_person_item().get_global_transform_interpolated()
	return actor.camera.get_global_transform_interpolated().affine_inverse() * item.origin


func test_switching_to_another_actors_camera_gives_no_warning_about_shared_layers():
	var actors := [Wielder.new(self), Wielder.new(self)]
	for actor in actors:
		actor.add_view()
	for turn in [1, 0, 1]:
		actors[turn].camera.make_current()
		await frames(2)
		check(actors[turn].view.is_first_person() and not actors[1 - turn].view.is_first_person())
