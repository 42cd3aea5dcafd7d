extends "res://support/ride_case.gd"
## `pause_own_animation`.

const Animated := preload("res://support/animated.gd")
const Copies := preload("res://support/copies.gd")
const Ragdoll := preload("res://support/ragdoll.gd")

var player: AnimationPlayer


func before_each() -> void:
	super()
	use_model(Animated.scene().instantiate())
	player = Rigs.player(model)
	player.play(&"walk")
	rider.pause_own_animation = true
	use([Clips.entry(Clips.SEATED, player.get_animation(&"sit"))])


func test_the_mixer_rests_only_while_the_seated_pose_is_fully_in() -> void:
	start_get_in()
	check(await _is_running(player), "getting in")
	await _settle()
	check(not await _is_running(player), "seated")
	var knee := pose.turn(Rigs.bone(model, "LeftLowerLeg"))
	await frames(10)
	check_near(knee, 85.0, 3.0)
	check(knee != pose.turn(Rigs.bone(model, "LeftLowerLeg")), "the seated loop plays on")
	rider.request_shuffle(other_seat)
	check(await _is_running(player), "shuffling")
	await _settle()
	check(not await _is_running(player), "in the other seat")
	start_get_out()
	check(await _is_running(player), "getting out")


func test_it_is_off_by_default_and_follows_the_property() -> void:
	var fresh := RiderComponent.new()
	check_eq([fresh.pause_own_animation, fresh.pose_detail], [false, RiderComponent.DETAIL_FULL])
	fresh.free()
	await _sit()
	for pauses in [false, true]:
		rider.pause_own_animation = pauses
		await seconds(0.4)
		check_eq(await _is_running(player), not pauses)


func test_a_posture_covers_the_body_and_a_clip_for_the_head_does_not() -> void:
	use([])
	seat.posture = MountSeat3D.POSTURE_SIT
	await _sit()
	check(not await _is_running(player))
	use([turning(Clips.SEATED, [0, 40])])
	await seconds(1.0)
	check(await _is_running(player))


func test_a_state_machine_goes_on_where_it_was_with_no_jump() -> void:
	for callback in [
		AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_IDLE,
		AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_PHYSICS,
	]:
		var tree := _use_tree(callback)
		var machine: AnimationNodeStateMachinePlayback = tree.get(&"parameters/playback")
		await frames(2)
		machine.travel(&"walk")
		await _sit()
		var time := machine.get_current_play_position()
		var beneath := _own_turns()
		await seconds(0.37)
		check_eq(machine.get_current_play_position(), time)
		check(tree.active)
		rider.request_dismount(true)
		await ticks(1)
		check_eq(machine.get_current_node(), &"walk")
		check_near(fposmod(machine.get_current_play_position() - time, 1.0), TICK, 0.001)
		var now := _own_turns()
		for bone in now.size():
			check_less(FinalPose.degrees_between(beneath[bone], now[bone]), 1.5)
		tree.free()


func test_a_copy_of_a_paused_character_animates() -> void:
	var tree := _use_tree(AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_IDLE)
	await _sit()
	for way in Copies.ways():
		var copy: Node = way.call(model)
		var copied: AnimationTree = copy.get_node("Tree")
		check(copied.active and copied.process_mode == Node.PROCESS_MODE_INHERIT)
		add_child(copy)
		await frames(2)
		check(copied.is_processing_internal())
	check(not await _is_running(tree))


func test_every_end_of_a_ride_hands_the_mixer_back() -> void:
	Ragdoll.add_to(model)
	var ends := {
		"thrown": func(): rider.throw_off(),
		"pooled": _pool,
		"manual playback": func(): rider.playback_mode = RiderComponent.PLAYBACK_MANUAL,
		"component freed": func(): rider.free(),
	}
	for end: String in ends:
		rider.playback_mode = RiderComponent.PLAYBACK_AUTOMATIC
		await _sit()
		check(not await _is_running(player), end)
		await ends[end].call()
		check(await _is_running(player), end)


func test_the_mixer_is_handed_back_when_the_mount_is_freed() -> void:
	await _sit()
	car.free()
	check(await _is_running(player))


func test_what_the_game_does_to_a_paused_mixer_holds_afterwards() -> void:
	await _sit()
	player.stop()
	player.play(&"aim")
	await frames(2)
	check(not await _is_running(player), "a new clip waits too")
	rider.request_dismount(true)
	check(await _is_running(player))
	check_eq(player.current_animation, &"aim")
	for stop in [player.pause, player.set_active.bind(false)]:
		player.play(&"walk")
		await _sit()
		stop.call()
		rider.request_dismount(true)
		check(not await _is_running(player))


func test_a_freed_mixer_is_forgotten_and_a_new_one_is_paused() -> void:
	await _sit()
	var tree := _use_tree(AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_IDLE)
	await seconds(0.5)
	check(not await _is_running(tree))
	tree.free()
	await frames(3)
	await get_out()


func test_it_also_pauses_a_rider_whom_no_camera_sees() -> void:
	rider.pose_detail = RiderComponent.DETAIL_AUTOMATIC
	await _sit()
	check(not await _is_running(player))
	var camera := Camera3D.new()
	camera.position.z = 5.0
	add_child(camera)
	await frames(1)
	check_near(pose.turn(Rigs.bone(model, "LeftLowerLeg")), 85.0, 3.0)


func _sit() -> void:
	if not rider.is_mounted():
		actor.global_transform = door.global_transform
		start_get_in({instant = true})
	await _settle()


func _settle() -> void:
	await until(rider.is_seated)
	await seconds(0.9)


func _pool() -> void:
	remove_child(actor)
	await frames(2)
	add_child(actor)


func _is_running(mixer: AnimationMixer) -> bool:
	var applied := []
	var note_it := func(): applied.append(true)
	mixer.mixer_applied.connect(note_it)
	await frames(2)
	mixer.mixer_applied.disconnect(note_it)
	return not applied.is_empty()


func _own_turns() -> Array:
	return range(pose.skeleton.get_bone_count()).map(pose.skeleton.get_bone_pose_rotation)


## A state machine that starts in "aim", and can travel to "walk".
func _use_tree(callback: int) -> AnimationTree:
	player.stop()
	var machine := AnimationNodeStateMachine.new()
	for state: StringName in [&"aim", &"walk"]:
		machine.add_node(state, Clips.with(AnimationNodeAnimation.new(), {animation = state}))
	var start := AnimationNodeStateMachineTransition.new()
	start.advance_mode = AnimationNodeStateMachineTransition.ADVANCE_MODE_AUTO
	machine.add_transition(&"Start", &"aim", start)
	machine.add_transition(&"aim", &"walk", AnimationNodeStateMachineTransition.new())
	var tree: AnimationTree = Clips.with(
		AnimationTree.new(), {name = "Tree", tree_root = machine, callback_mode_process = callback}
	)
	tree.add_animation_library(&"", player.get_animation_library(&""))
	model.add_child(tree)
	rider.animation_mixer = tree
	return tree
