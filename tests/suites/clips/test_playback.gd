extends "res://support/ride_case.gd"

var heard := []
## Written by a clip's value track.
var trigger := false:
	set(value):
		if value and rider.is_mounted():
			rider.request_dismount(true)


func _add_tree(root: AnimationRootNode) -> AnimationTree:
	var tree := AnimationTree.new()
	tree.anim_player = ^"../AnimationPlayer"
	tree.tree_root = root
	model.add_child(tree)
	return tree


func _clip_node(clip: StringName) -> AnimationNodeAnimation:
	return Clips.with(AnimationNodeAnimation.new(), {animation = clip})


func _machine(condition := "") -> AnimationNodeStateMachine:
	var machine := AnimationNodeStateMachine.new()
	machine.add_node("idle", _clip_node("idle"))
	machine.add_node("hold", _clip_node("hold"))
	var automatic := {advance_mode = AnimationNodeStateMachineTransition.ADVANCE_MODE_AUTO}
	machine.add_transition(
		"Start", "idle", Clips.with(AnimationNodeStateMachineTransition.new(), automatic)
	)
	var settings := automatic.merged({advance_expression = condition}) if condition else {}
	machine.add_transition(
		"idle", "hold", Clips.with(AnimationNodeStateMachineTransition.new(), settings)
	)
	return machine


func _elbow() -> float:
	return pose.turn(Rigs.bone(model, "RightLowerArm"))


func test_a_clip_fades_over_any_kind_of_mixer_and_leaves_it_the_other_bones() -> void:
	seat.posture = MountSeat3D.POSTURE_NONE
	for kind: String in ["player", "blend tree", "none"]:
		use_model(Rigs.humanoid())
		match kind:
			"player":
				Rigs.player(model).play("hold")
			"blend tree":
				var graph := AnimationNodeBlendTree.new()
				graph.add_node("hold", _clip_node("hold"))
				graph.connect_node("output", 0, "hold")
				_add_tree(graph)
			"none":
				Rigs.player(model).free()
		use([turning(Clips.ENTER, [40, 80])])
		start_get_in()
		await ticks(6)
		check(head_turn() > 5.0 and head_turn() < 35.0, "%s fades in: %f" % [kind, head_turn()])
		await ticks(24)
		check_near(head_turn(), 60.0, 1.0, kind)
		check_near(_elbow(), 0.0 if kind == "none" else 60.0, 0.01, kind)
		await until(rider.is_seated)
		await ticks(5)
		check(head_turn() > 10.0 and head_turn() < 70.0, "%s fades out: %f" % [kind, head_turn()])
		await seconds(0.3)
		check_near(head_turn(), 0.0, 0.001, kind)


func test_ten_get_ins_over_a_state_machine_leave_it_working() -> void:
	var tree := _add_tree(_machine())
	use([turning(Clips.ENTER, [50, 50.5], {}, 0.4)])
	rider.clip_started.connect(heard.append)
	for repeat in 10:
		start_get_in()
		await seconds(0.3)
		check_near(head_turn(), 50.4, 0.1)
		await until(rider.is_seated)
		rider.request_dismount(true)
		await seconds(0.25)
	check_eq([heard.size(), events.count(Clips.ATTACH), events.count(Clips.FINISHED)], [10, 10, 20])
	tree.get("parameters/playback").travel("hold")
	await frames(3)
	check_near(_elbow(), 60.0, 0.01)


func test_an_advance_expression_reads_the_rider() -> void:
	seat.posture = MountSeat3D.POSTURE_NONE
	var tree := _add_tree(_machine('is_driving() and get_seat_role() == "Mount.Role.Driver"'))
	tree.advance_expression_base_node = tree.get_path_to(rider)
	await frames(5)
	check_near(_elbow(), 0.0, 0.01)
	await get_in()
	await frames(3)
	check_near(_elbow(), 60.0, 0.01)


func test_two_instances_play_their_own_sides_and_change_nothing_shared() -> void:
	var left := turning(Clips.ENTER, [20, 21], {entry_tags = ["Mount.Entry.Left"]})
	var right := turning(Clips.ENTER, [70, 71], {entry_tags = ["Mount.Entry.Right"]})
	use([left, right])
	for shared: Resource in [left, right, left.animation, right.animation, rider.animation_set]:
		shared.changed.connect(heard.append.bind(str(shared)))
	var second_model := Rigs.humanoid()
	var second := add_rider(second_model, other_seat.get_child(0).global_transform)
	var second_pose := FinalPose.new(Rigs.skeleton(second_model))
	second.animation_set = rider.animation_set
	start_get_in()
	check(second.request_mount(car).ok)
	await seconds(0.5)
	check_near(head_turn(), 20.5, 0.1)
	check_near(second_pose.turn(Rigs.bone(second_model, "Head")), 70.5, 0.1)
	check_eq(heard, [])


func test_a_character_of_plain_nodes_is_faded_and_restored() -> void:
	var puppet := Node3D.new()
	var leg := Node3D.new()
	leg.name = "Leg"
	leg.position.y = 1.0
	puppet.add_child(leg)
	use_model(puppet)
	var lift := Clips.add_track(
		Clips.blank(), Animation.TYPE_POSITION_3D, ^"Leg", [Vector3(0, 2, 0)]
	)
	var sit := Clips.add_track(
		Clips.blank(), Animation.TYPE_VALUE, ^"Leg:position", [Vector3(0, 3, 0)]
	)
	use([Clips.entry(Clips.ENTER, lift), Clips.entry(Clips.SEATED, sit)])
	start_get_in()
	var heights := [1.0]
	for frame in 160:
		if frame == 100:
			start_get_out()
		await frames(1)
		check_less(absf(leg.position.y - heights[-1]), 0.14, "no pop at frame %d" % frame)
		heights.append(leg.position.y)
	check_eq([heights[40], heights[95], heights[-1]], [2.0, 3.0, 1.0])


func test_the_seated_pose_loops_only_while_seated() -> void:
	var sit := turning(Clips.SEATED, [20, 40, 20], {}, 0.5)
	use([turning(Clips.ENTER, [80]), sit])
	rider.clip_started.connect(func(entry: Resource) -> void: heard.append("+" + entry.phase_tag))
	rider.clip_stopped.connect(func(entry: Resource) -> void: heard.append("-" + entry.phase_tag))
	check_eq(rider.resolve_seated_pose(), null)
	await get_in()
	check_eq([rider.get_active_entry(), rider.resolve_seated_pose()], [sit, sit])
	await seconds(2.0)
	var turns := []
	for frame in 30:
		await frames(1)
		turns.append(head_turn())
	check_near(Vector2(turns.min(), turns.max()), Vector2(20, 40), 1.0)
	await get_out()
	await frames(3)
	check_near(head_turn(), 0.0, 0.001)
	check_eq(heard, ["+" + Clips.ENTER, "-" + Clips.ENTER, "+" + Clips.SEATED, "-" + Clips.SEATED])
	check_eq(rider.get_active_entry(), null)


func test_a_rider_who_starts_seated_is_posed_in_the_first_frame() -> void:
	var body := Node3D.new()
	var clips := Clips.set_of([turning(Clips.SEATED, [35])])
	body.add_child(Clips.with(RiderComponent.new(), {starting_seat = seat, animation_set = clips}))
	model = Rigs.humanoid()
	body.add_child(model)
	pose = FinalPose.new(Rigs.skeleton(model))
	add_child(body)
	await get_tree().process_frame
	await get_tree().physics_frame
	check_near(head_turn(), 35.0, 0.01)


func test_a_cancelled_get_out_goes_back_to_the_seated_pose() -> void:
	use([turning(Clips.SEATED, [30]), turning(Clips.EXIT, [70])])
	await get_in()
	start_get_out()
	await seconds(0.3)
	check_near(head_turn(), 70.0, 0.01)
	rider.cancel_transition()
	await seconds(0.5)
	check_near(head_turn(), 30.0, 0.01)


func test_the_clip_moves_in_every_frame_between_interpolated_ticks() -> void:
	Engine.physics_ticks_per_second = 10
	get_tree().physics_interpolation = true
	use([turning(Clips.ENTER, [0, 60], {blend_in = 0.0})])
	start_get_in()
	await frames(20)
	for frame in 20:
		var before := head_turn()
		await frames(1)
		check_near(head_turn() - before, 1.0, 0.3)


func test_a_track_may_end_the_ride_and_a_signal_may_free_the_rider() -> void:
	var entry := turning(Clips.ENTER, [40])
	Clips.add_track(entry.animation, Animation.TYPE_VALUE, ^"../..:trigger", [false, true, true])
	entry.animation.value_track_set_update_mode(1, Animation.UPDATE_DISCRETE)
	use([entry])
	start_get_in()
	await seconds(0.8)
	check(not rider.is_mounted())
	check_near(head_turn(), 0.0, 0.001)
	rider.clip_started.connect(func(_entry: Resource) -> void: actor.queue_free())
	start_get_in()
	await frames(3)
	check(seat.is_available())


func test_a_ride_leaves_nothing_on_the_skeleton_and_rides_do_not_add_up() -> void:
	var children := pose.skeleton.get_child_count(true)
	use([Clips.ENTER, Clips.SEATED, Clips.EXIT].map(turning.bind([0, 30], {}, 0.3)))
	seat.anim_layer = Clips.packed(PoseLayer3D.new())
	seat.left_hand_target = door
	var counts := []
	for repeat in 6:
		await get_in()
		await get_out()
		await seconds(0.5)
		counts.append(Performance.get_monitor(Performance.OBJECT_COUNT))
	check_eq(pose.skeleton.get_child_count(true), children)
	check_eq(counts[-1], counts[-3])


func test_removing_the_component_restores_the_pose() -> void:
	use([turning(Clips.SEATED, [30])])
	await get_in()
	rider.free()
	await frames(3)
	check_near(head_turn(), 0.0, 0.001)


func test_the_seated_pose_follows_the_role_and_tags_but_never_the_request() -> void:
	var hurt := {context_query = Clips.query({all_of = ["State.Hurt"]})}
	var passenger := {role_tags = ["Mount.Role.Passenger"]}
	use(
		[
			turning(Clips.SEATED, [10]),
			turning(Clips.SEATED, [30], hurt),
			turning(Clips.SEATED, [50], passenger)
		]
	)
	await get_in({tags = ["State.Hurt"]})
	await frames(2)
	check_near(head_turn(), 10.0, 0.01)
	for tagged: Node in [rider, mountable]:
		tagged.add_tag("State.Hurt")
		await seconds(0.3)
		check_near(head_turn(), 30.0, 0.01)
		tagged.remove_tag("State.Hurt")
		await seconds(0.3)
		check_near(head_turn(), 10.0, 0.01)
	rider.request_shuffle(other_seat)
	await seconds(0.7)
	check_near(head_turn(), 50.0, 0.01)


func _hips_at(place: Vector3) -> Animation:
	var path := Rigs.track_path(model, "Hips")
	return Clips.add_track(Clips.blank(), Animation.TYPE_POSITION_3D, path, [place])


func test_the_hips_stay_on_the_marker_while_the_seated_pose_changes() -> void:
	seat.alignment = MountSeat3D.ALIGN_HIPS
	var hurt := {context_query = Clips.query({all_of = ["State.Hurt"]}), blend_in = 0.5}
	var low := Clips.entry(Clips.SEATED, _hips_at(Vector3(0, 0.1, 0)), hurt)
	use([Clips.entry(Clips.SEATED, _hips_at(Vector3(0, 0.6, 0))), low])
	await get_in()
	await seconds(0.3)
	rider.add_tag("State.Hurt")
	var farthest := 0.0
	for frame in 40:
		await drawn()
		farthest = maxf(farthest, in_seat("Hips").length())
		if frame == 10:
			rider.add_tag("State.Other")
	check_less(farthest, 0.03)
	check_near(in_seat("Hips"), Vector3.ZERO, 0.001)

	low.animation = _hips_at(Vector3(0, 0.4, 0.3))
	rider.remove_tag("State.Other")
	await seconds(0.6)
	check_near(in_seat("Hips"), Vector3.ZERO, 0.001, "an entry that was given another clip")


func test_blend_out_sets_how_long_a_clip_takes_to_fade() -> void:
	seat.posture = MountSeat3D.POSTURE_NONE
	use([turning(Clips.ENTER, [60, 60], {blend_out = 1.0})])
	await get_in()
	await seconds(0.5)
	check_near(head_turn(), 30.0, 4.0)
	await seconds(0.6)
	check_near(head_turn(), 0.0, 0.01)
