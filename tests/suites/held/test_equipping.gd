extends TestCase
## The component's item, its holders and its signals.

const Wielder := preload("res://support/wielder.gd")

var actor: Wielder
var held: HeldItemComponent
var changes := []


func before_each() -> void:
	actor = Wielder.new(self)
	held = actor.held
	held.item_changed.connect(func(item, previous): changes.append([item, previous]))


func test_the_two_holders_are_reused_and_show_each_items_models() -> void:
	var holders := [held.get_first_person_item(), held.get_world_item()]
	var shifted := Transform3D(Basis(), Vector3(0, 0, 0.3))
	for item in [Wielder.item(), Wielder.item({world_transform = shifted})]:
		check(held.equip(item))
		await frames(2)
		check_eq([held.get_first_person_item(), held.get_world_item()], holders)
		check_eq(holders[0].get_child(0).mesh, item.first_person_mesh)
		check_eq(holders[1].get_child(0).mesh, item.world_mesh)
		var wanted: Transform3D = actor.at("RightHand") * item.world_transform
		check_near(holders[1].global_position, wanted.origin, 0.0001)
		check(holders[1].is_visible_in_tree() and not holders[0].is_visible_in_tree())
	held.unequip()
	check(not holders[1].is_visible_in_tree())


func test_a_scene_item_is_instantiated_and_freed() -> void:
	var item := _scene_item(Wielder.scene(Marker3D.new()))
	held.equip(item)
	var marker := held.get_world_item().get_child(1)
	check(marker is Marker3D and held.get_first_person_item().get_child(1) is Marker3D)
	held.equip(Wielder.item())
	check_eq(held.get_world_item().get_child_count(), 1)
	await frames(2)
	check(not is_instance_valid(marker))


func test_assigning_item_is_equipping_and_each_change_is_signalled_once() -> void:
	var a := Wielder.item()
	var b := Wielder.item()
	held.item = a
	check(held.equip(a))
	held.item = b
	held.item = null
	held.unequip()
	check_eq(changes, [[a, null], [b, a], [null, b]])


func test_an_invalid_item_is_refused_and_nothing_changes() -> void:
	var good := Wielder.item()
	held.equip(good)
	expect_warning("world_mesh is not", 2)
	expect_warning("equip() needs", 2)
	check(not held.equip(Wielder.item({world_mesh = null})))
	held.item = Wielder.item({world_mesh = null})
	check(not held.equip(null) and not held.equip(self))
	check_eq([held.item, changes.size()], [good, 1])
	check_eq(held.get_overlay_weight(), 1.0)


func test_an_item_set_in_the_scene_shows_when_ready_and_after_a_reparent() -> void:
	remove_child(actor)
	held.free()
	held = Wielder.with(HeldItemComponent.new(), {item = Wielder.item()})
	actor.add_child(held)
	actor.move_child(held, 0)
	add_child(actor)
	var holder := held.get_world_item()
	var other := Node3D.new()
	add_child(other)
	for i in 2:
		await frames(2)
		check(actor.turn("RightLowerArm") > 59 and holder.is_visible_in_tree())
		actor.reparent(other)
	check_eq(held.get_world_item(), holder)


func test_the_debug_toggle_needs_its_item() -> void:
	expect_warning("default_debug_item")
	held.toggle_debug_item()
	check_eq(held.item, null)
	held.default_debug_item = Wielder.item()
	held.toggle_debug_item()
	check_eq(held.item, held.default_debug_item)
	held.toggle_debug_item()
	check_eq(held.item, null)


func test_no_item_means_no_modifier_no_callback_and_no_processing() -> void:
	for i in 2:
		await seconds(0.3)
		var children := actor.skeleton.get_children(true)
		check(not children.any(func(n): return n.get_class().begins_with("RideAndWield")))
		check_eq(actor.skeleton.skeleton_updated.get_connections().size(), 1, "only the test's")
		check(not held.is_processing() and not held.is_physics_processing())
		check_eq([held.get_held_pose_animation(), held.get_overlay_weight()], [null, 0])
		check_eq([held.get_overlay_blend_time(), held.get_held_pose_transition_time()], [0, 0])
		held.equip(Wielder.item())
		await frames(2)
		held.unequip()


func test_a_thousand_equips_leave_the_node_and_object_counts_alone() -> void:
	actor.add_view()
	var items := [Wielder.item(), _scene_item(Wielder.scene(MeshInstance3D.new()))]
	items[1].fallback_animation_name = "run"
	items[1].linked_layer = Wielder.scene(SkeletonModifier3D.new())
	var counts := func() -> Array:
		var monitors := [Performance.OBJECT_NODE_COUNT, Performance.OBJECT_COUNT]
		return (monitors + [Performance.OBJECT_ORPHAN_NODE_COUNT]).map(Performance.get_monitor)
	# The first await leaves one more coroutine object alive than later ones do.
	await frames(1)
	await seconds(0.3)
	var before: Array = counts.call()
	for i in 1000:
		held.equip(items[i % 2])
		if i % 25 == 0:
			await frames(1)
		held.unequip()
	await seconds(0.5)
	check_eq(counts.call(), before)


func test_the_item_is_in_the_hand_on_the_first_frame_while_running_interpolated() -> void:
	get_tree().physics_interpolation = true
	Engine.physics_ticks_per_second = 20
	actor.player.play("run")
	get_tree().physics_frame.connect(actor.translate.bind(Vector3.FORWARD * 0.4))
	await frames(10)
	held.equip(Wielder.item())
	for i in 6:
		await frames(1)
		var hand := actor.pose.bones[Wielder.Rigs.bone(actor.model, "RightHand")].origin
		var drawn := actor.skeleton.get_global_transform_interpolated() * hand
		check(actor.turn("RightLowerArm") > 59)
		check_near(held.get_world_item().get_global_transform_interpolated().origin, drawn, 0.001)


func test_items_keep_their_size_on_a_rig_made_in_centimetres() -> void:
	var small := Wielder.new(self, {scale = 0.01, z_up = true})
	small.scale = Vector3.ONE * 2
	small.held.equip(Wielder.item())
	await frames(2)
	check_near(small.held.get_world_item().global_basis.get_scale(), Vector3.ONE * 2, 0.001)


func test_an_unknown_socket_lists_near_matches_and_the_right_hand_is_used() -> void:
	expect_warning("the nearest are: RightHand")
	held.socket_bone = "RigthHandd"
	held.equip(Wielder.item())
	await frames(2)
	check_near(held.get_world_item().global_position, actor.at("RightHand").origin, 0.0001)
	held.socket_bone = "hand_l"
	await frames(2)
	check_near(held.get_world_item().global_position, actor.at("LeftHand").origin, 0.0001)


func test_with_no_skeleton_the_item_still_shows_and_a_new_model_is_taken_up() -> void:
	actor.model.free()
	check(held.equip(Wielder.item()) and held.get_world_item().is_visible_in_tree())
	var model := Wielder.Rigs.humanoid()
	actor.add_child(model)
	held.skeleton = Wielder.Rigs.skeleton(model)
	await frames(2)
	check(held.get_overlay_weight() == 1.0 and model.is_ancestor_of(held.get_world_item()))


func test_a_handler_may_equip_and_its_signal_follows() -> void:
	var a := Wielder.item()
	var b := Wielder.item()
	held.item_changed.connect(func(_i, _p): check(held.equip(b)), CONNECT_ONE_SHOT)
	held.equip(a)
	check_eq(changes, [[a, null], [b, a]])
	check_eq(held.get_world_item().get_child(0).mesh, b.world_mesh)


func test_handlers_that_never_stop_are_cut_off() -> void:
	expect_warning("set each other off")
	var items := [Wielder.item(), Wielder.item()]
	held.item_changed.connect(func(item, _previous): held.equip(items[int(item == items[0])]))
	held.equip(items[0])
	check_less(changes.size(), 110_005)
	check_eq(held.get_world_item().get_child(0).mesh, held.item.world_mesh)


func test_a_handler_may_free_the_character() -> void:
	held.item_changed.connect(func(_item, _previous): actor.model.free())
	held.item = Wielder.item()
	await frames(2)
	var other := Wielder.new(self)
	other.held.held_pose_changed.connect(func(_clip): other.queue_free())
	other.held.equip(Wielder.item())
	await frames(2)
	check(not is_instance_valid(other))


func test_an_items_own_script_may_unequip_it() -> void:
	var source := "func _ready(): get_node('%s').unequip()" % held.get_path()
	held.equip(_scene_item(Wielder.scene(Node3D.new(), source)))
	check_eq([held.item, held.get_world_item().get_child_count()], [null, 1])


func test_freeing_the_component_takes_its_nodes_and_its_pose_away() -> void:
	held.equip(Wielder.item())
	var holder := held.get_world_item()
	await frames(2)
	held.free()
	await frames(2)
	check(not is_instance_valid(holder))
	check_less(actor.turn("RightLowerArm"), 0.01)


func test_a_holder_that_the_game_has_cleared_still_shows_the_next_item() -> void:
	var holder := held.get_world_item()
	holder.get_child(0).free()
	held.equip(Wielder.item())
	check_eq([held.get_world_item(), holder.get_child(0).mesh], [holder, held.item.world_mesh])


func test_a_script_that_extends_the_component_still_holds_items() -> void:
	var source := "func _ready(): pass\nfunc _enter_tree(): pass\nfunc _exit_tree(): pass"
	held.free()
	held = Wielder.scene(HeldItemComponent.new(), source).instantiate()
	actor.skeleton.add_child(held)
	held.actor = actor
	held.item = Wielder.item()
	await frames(2)
	check_near(actor.turn("RightLowerArm"), 60, 0.01)


func _scene_item(scene: PackedScene) -> NativeFirstPersonItemConfig:
	var item := Wielder.item({first_person_scene = scene, world_scene = scene})
	return Wielder.with(item, {first_person_mesh = null, world_mesh = null})
