extends "res://support/ride_case.gd"


class Watcher:
	extends SkeletonModifier3D
	var head := Quaternion.IDENTITY

	func _process_modification_with_delta(_delta: float) -> void:
		head = get_skeleton().get_bone_pose_rotation(get_skeleton().find_bone("Head"))


func _layer(degrees: float) -> PackedScene:
	var layer := PoseLayer3D.new()
	layer.library = AnimationLibrary.new()
	layer.library.add_animation("look", Clips.head_turn(model, [degrees]))
	layer.tree_root = Clips.with(AnimationNodeAnimation.new(), {animation = "look"})
	return Clips.packed(layer)


func test_it_is_linked_at_attach_and_that_instance_is_faded_and_freed_at_detach() -> void:
	seat.anim_layer = _layer(50)
	use([Clips.ENTER, Clips.SEATED, Clips.EXIT].map(turning.bind([10])))
	start_get_in()
	await seconds(0.5)
	check_eq(rider.get_seat_layer(), null)
	await until(rider.is_seated)
	var layer := rider.get_seat_layer()
	check(layer is PoseLayer3D and layer not in pose.skeleton.get_children())
	seat.anim_layer = _layer(80)
	await seconds(0.3)
	check_near(head_turn(), 50.0, 0.01, "over the seated pose")
	start_get_out()
	await seconds(0.5)
	check_eq(rider.get_seat_layer(), layer)
	await seconds(0.15)
	check_eq(rider.get_seat_layer(), null)
	check(head_turn() > 12.0 and head_turn() < 48.0, "fading")
	await seconds(0.25)
	check(not is_instance_valid(layer))


func test_a_shuffle_swaps_layers_and_a_freed_mount_unlinks() -> void:
	seat.anim_layer = _layer(50)
	other_seat.anim_layer = _layer(20)
	await get_in()
	rider.request_shuffle(other_seat)
	await seconds(0.7)
	check_near(head_turn(), 20.0, 0.01)
	car.free()
	await seconds(0.4)
	check_near(head_turn(), 0.0, 0.001)


func test_the_games_own_modifiers_run_last() -> void:
	var watcher := Watcher.new()
	pose.skeleton.add_child(watcher)
	seat.anim_layer = _layer(50)
	await get_in()
	var drawn := pose.locals[Rigs.bone(model, "Head")].basis.get_rotation_quaternion()
	check_near(head_turn(), 50.0, 0.01)
	check_less(FinalPose.degrees_between(watcher.head, drawn), 0.01)


func test_a_layer_that_the_game_frees_or_that_is_no_modifier_does_no_harm() -> void:
	seat.anim_layer = _layer(50)
	await get_in()
	rider.get_seat_layer().free()
	check_eq(rider.get_seat_layer(), null)
	await get_out()
	seat.anim_layer = Clips.packed(Node3D.new())
	expect_warning("anim_layer is a scene whose root is a Node3D")
	await get_in()
	check_eq(rider.get_seat_layer(), null)
