extends "res://support/ride_case.gd"


func _add_model() -> void:
	model = Rigs.humanoid({scheme = "mixamo"})
	model.rotation.y = PI
	actor.add_child(model)
	pose = FinalPose.new(Rigs.skeleton(model))


func _check_seated(message: String) -> void:
	check_near(in_seat("Hips"), Vector3.ZERO, 0.002, message)
	check(pose.turn(Rigs.bone(model, "LeftUpperLeg")) > 45.0, message)
	var layer := rider.get_seat_layer()
	check(layer != null and layer.get_skeleton() == pose.skeleton, message)


func before_each() -> void:
	super()
	seat.alignment = MountSeat3D.ALIGN_HIPS
	seat.anim_layer = Clips.packed(PoseLayer3D.new())


func test_a_new_model_is_posed_and_gets_the_seats_layer_however_the_old_one_goes() -> void:
	await get_in()
	for way: String in ["free", "queue_free", "remove", "assign"]:
		var old := model
		match way:
			"remove":
				actor.remove_child(old)
			"free", "queue_free":
				old.call(way)
		_add_model()
		if way == "assign":
			rider.skeleton = pose.skeleton
		await frames(4)
		_check_seated(way)
		if is_instance_valid(old):
			old.free()


func test_a_model_that_arrives_later_is_posed() -> void:
	await get_in()
	var listeners := get_tree().node_added.get_connections().size()
	model.free()
	await frames(10)
	_add_model()
	await frames(4)
	_check_seated("late")
	check_eq(get_tree().node_added.get_connections().size(), listeners)


func test_a_gap_between_models_is_no_cause_for_a_warning() -> void:
	use([Clips.entry(Clips.SEATED, null, {animation_name = &"hold"})])
	await get_in()
	model.free()
	await frames(5)
	rider.add_tag("State.Hurt")
	_add_model()
	await frames(4)
	check_eq(rider.get_active_entry(), rider.animation_set.entries[0])


func test_clips_by_name_outlast_the_tree_that_listed_them() -> void:
	var tree := AnimationTree.new()
	tree.anim_player = ^"../AnimationPlayer"
	model.add_child(tree)
	var player := Rigs.player(model)
	player.get_animation_library("").add_animation("out", Clips.head_turn(model, [40, 41]))
	use([Clips.entry(Clips.EXIT, null, {animation_name = &"out"})])
	await get_in()
	tree.free()
	start_get_out()
	await seconds(0.5)
	check_near(head_turn(), 40.5, 0.1)


func test_a_model_replaced_during_a_get_in_is_posed_in_the_seat() -> void:
	use([turning(Clips.ENTER, [10, 20])])
	start_get_in()
	await ticks(10)
	model.free()
	_add_model()
	await until(rider.is_seated)
	await seconds(0.4)
	_check_seated("after the get-in")


func test_a_ride_leaves_no_listener_on_the_skeleton() -> void:
	var listeners := pose.skeleton.tree_exiting.get_connections().size()
	await get_in()
	await get_out()
	check_eq(pose.skeleton.tree_exiting.get_connections().size(), listeners)
