extends TestCase
## Changes that a game makes to the character, the view or a config while an item is held.

const Wielder := preload("res://support/wielder.gd")
const Rigs := preload("res://support/rigs.gd")
const OTHERS := 1 << 19
const RAISED := Transform3D(Basis(), Vector3.UP)

var actor: Wielder
var held: HeldItemComponent


func before_each() -> void:
	actor = Wielder.new(self)
	held = actor.held
	held.equip(Wielder.item())
	await frames(2)


func test_a_swapped_model_takes_up_the_item_and_the_view() -> void:
	actor.add_view()
	await frames(2)
	for is_freed in [true, false]:
		var old := actor.model
		actor.remove_child(old)
		if is_freed:
			old.free()
		_add_model(actor)
		await frames(3)
		_check_is_holding()
		check_eq(actor.skeleton.get_node("Body").layers, OTHERS)
		check(held.get_first_person_item().is_visible_in_tree())
		if not is_freed:
			old.free()


func test_a_skeleton_on_another_thread_is_left_alone_with_a_warning() -> void:
	expect_warning("Set its process_thread_group to Main Thread")
	actor.player.play("run")
	for group in [Node.PROCESS_THREAD_GROUP_SUB_THREAD, Node.PROCESS_THREAD_GROUP_INHERIT]:
		# Inside the tree, the engine does not move internal children to the new group.
		remove_child(actor)
		actor.model.process_thread_group = group
		add_child(actor)
		await frames(5)
	_check_is_holding()


func test_a_model_that_comes_frames_later_is_taken_up() -> void:
	var pivot := Node3D.new()
	actor.add_child(pivot)
	actor.model.reparent(pivot)
	await frames(2)
	actor.model.free()
	await frames(3)
	check_eq(held.get_overlay_weight(), 0.0)
	_add_model(pivot)
	await frames(3)
	_check_is_holding()


func test_a_model_that_comes_under_a_node_that_never_had_one_is_taken_up() -> void:
	var pivot := Node3D.new()
	actor.add_child(pivot)
	var listeners := get_tree().node_added.get_connections().size()
	actor.model.free()
	await frames(3)
	_add_model(pivot)
	await frames(3)
	_check_is_holding()
	check_eq(get_tree().node_added.get_connections().size(), listeners)


func test_actors_that_wait_for_a_model_share_one_listener() -> void:
	var listeners := get_tree().node_added.get_connections().size()
	var others := [Wielder.new(self), Wielder.new(self)]
	await frames(2)
	for wielder: Wielder in others + [actor]:
		wielder.model.free()
	await frames(3)
	check_eq(get_tree().node_added.get_connections().size(), listeners + 1)
	others[0].free()
	_add_model(actor)
	await frames(3)
	_check_is_holding()
	others[1].free()
	check_eq(get_tree().node_added.get_connections().size(), listeners)


func test_an_items_own_skeleton_is_not_taken_for_a_new_model() -> void:
	actor.model.free()
	await frames(3)
	var scene := Wielder.scene(Skeleton3D.new())
	var item := Wielder.item({first_person_mesh = null, world_mesh = null})
	held.equip(Wielder.with(item, {first_person_scene = scene, world_scene = scene}))
	var shown := held.get_world_item().get_children()
	await frames(3)
	check(shown.any(func(node: Node) -> bool: return node is Skeleton3D))
	check_eq(held.get_world_item().get_children(), shown)


func test_the_skeleton_of_an_actor_named_from_elsewhere_is_not_taken() -> void:
	var passenger := Rigs.humanoid()
	actor.add_child(passenger)
	var component := RiderComponent.new()
	component.actor = passenger
	add_child(component)
	actor.model.free()
	await frames(3)
	check_eq(held.get_overlay_weight(), 0.0)
	component.free()
	_add_model(actor)
	passenger.free()
	await frames(3)
	_check_is_holding()


func test_a_model_that_a_sibling_component_names_is_still_the_actors_own() -> void:
	actor.model.free()
	_add_model(actor)
	var component := RiderComponent.new()
	component.actor = actor.model
	actor.add_child(component)
	await frames(3)
	_check_is_holding()


func test_a_new_bone_keeps_the_pose_and_the_aim() -> void:
	held.aim_pitch = 0.6
	await frames(2)
	var hand := actor.at("RightHand").origin
	actor.skeleton.add_bone("Extra")
	await frames(3)
	check_near(actor.at("RightHand").origin, hand, 0.0001)


func test_a_holder_stays_where_the_game_put_it_until_its_transform_is_edited() -> void:
	var holder := held.get_first_person_item()
	holder.position = Vector3.ONE
	Wielder.item()
	held.item.overlay_blend_time = 0.5
	await frames(3)
	check_eq([holder.position, held.get_overlay_blend_time()], [Vector3.ONE, 0.5])
	held.get_tuning().reset_to_config()
	check_eq(holder.position, Vector3.ZERO)
	held.item.first_person_transform = RAISED
	await frames(3)
	check_eq(holder.position, Vector3.UP)


func test_previews_follow_the_fields_that_are_edited_in_the_config() -> void:
	var tuning := held.get_tuning()
	tuning.preview_first_person_transform = RAISED.inverse()
	tuning.apply_preview_to_presentation()
	held.item.world_transform = RAISED
	await frames(3)
	check_eq([tuning.preview_world_transform, held.get_world_item().transform], [RAISED, RAISED])
	check_eq(tuning.preview_first_person_transform, RAISED.inverse())
	check_eq(held.get_first_person_item().transform, RAISED.inverse())


func test_a_pose_appended_in_place_counts_at_the_next_change_of_tags() -> void:
	var entry := Wielder.entry("Low", "hold_low")
	await frames(3)
	held.item.held_poses.append(entry)
	held.add_tag("Low")
	check_eq(held.get_held_pose_animation(), actor.player.get_animation("hold_low"))


func test_the_first_person_holder_outlives_a_camera_that_is_no_longer_used() -> void:
	var muzzle := Marker3D.new()
	held.get_first_person_item().add_child(muzzle)
	for is_freed in [false, true]:
		actor.add_view()
		await frames(2)
		check(actor.camera.is_ancestor_of(muzzle))
		if is_freed:
			actor.view.free()
			await frames(1)
		else:
			actor.view.view = FirstPersonCameraComponent.VIEW_THIRD_PERSON
		actor.camera.free()
		check(is_instance_valid(muzzle))
		if not is_freed:
			actor.view.free()


func test_a_second_component_warns_and_waits_for_the_first_to_go() -> void:
	actor.add_view()
	var second := HeldItemComponent.new()
	expect_warning("already has a HeldItemComponent")
	actor.add_child(second)
	second.equip(Wielder.item())
	await frames(2)
	check(held.get_first_person_item().is_visible_in_tree())
	held.free()
	await frames(2)
	check(second.get_first_person_item().is_visible_in_tree())


func test_refresh_gives_the_arms_the_meshs_new_material() -> void:
	actor.add_view()
	await frames(2)
	var paint: Material = Wielder.with(StandardMaterial3D.new(), {albedo_color = Color.RED})
	actor.skeleton.get_node("Body").mesh.surface_set_material(0, paint)
	actor.view.refresh()
	await frames(2)
	var arms := actor.camera.find_children("BodyArms*", "MeshInstance3D", true, false)
	check_eq(arms[0].get_active_material(0).albedo_color, Color.RED)


func test_authored_meshes_show_again_when_the_view_lets_go_of_them() -> void:
	var sleeves: MeshInstance3D = Wielder.with(MeshInstance3D.new(), {mesh = BoxMesh.new()})
	actor.skeleton.add_child(sleeves)
	actor.add_view({upper_body_meshes = [sleeves]})
	await frames(2)
	check(not sleeves.visible)
	actor.view.upper_body_meshes = []
	check(sleeves.visible)
	actor.view.upper_body_meshes = [sleeves]
	actor.view.free()
	check(sleeves.visible)


func test_a_lowered_pose_does_not_lift_the_shoulders_into_view() -> void:
	actor.add_view()
	held.item.fallback_animation_name = "idle"
	await frames(2)
	var slope := tan(deg_to_rad(actor.view.get_first_person_fov() / 2))
	for frame in 40:
		await frames(1)
		var joint := actor.camera.to_local(actor.at("RightUpperArm").origin)
		joint += actor.view.get_framing_offset()
		check_less(joint.y, minf(joint.z * slope, 0.0) - 0.05)


func test_a_model_that_faces_away_from_the_camera_warns() -> void:
	actor.model.rotation.y = 0
	actor.add_view()
	expect_warning("faces away from camera")
	await seconds(2.2)
	check(actor.view.is_first_person())


func test_a_camera_that_starts_with_a_look_behind_gives_no_warning() -> void:
	actor.add_view()
	for turn in [PI, 0.0, PI]:
		actor.camera.rotation.y = turn
		await seconds(1.5)
	check(actor.view.is_first_person())


func test_a_linked_layer_with_a_wrong_root_fails_validation() -> void:
	var problems := Wielder.item({linked_layer = Wielder.scene(Node.new())}).validate_overlay()
	check(problems.size() == 1 and problems[0].begins_with("linked_layer"))


func _add_model(parent: Node) -> void:
	actor.model = Rigs.humanoid({scheme = "mixamo"})
	actor.model.rotation.y = PI
	parent.add_child(actor.model)
	actor.skeleton = Rigs.skeleton(actor.model)
	actor.pose = Wielder.FinalPose.new(actor.skeleton)


func _check_is_holding() -> void:
	check_eq(held.get_overlay_weight(), 1.0)
	check_near(actor.turn("LeftLowerArm"), 55, 0.01)
	check_near(held.get_world_item().global_position, actor.at("RightHand").origin, 0.0001)
