extends TestCase

const Clips := preload("res://support/clips.gd")
const FinalPose := preload("res://support/final_pose.gd")
const Rigs := preload("res://support/rigs.gd")

var model: Node3D
var pose: FinalPose
var layer: PoseLayer3D
var head: int
var calls := 0


func before_each() -> void:
	model = Rigs.humanoid()
	add_child(model)
	pose = FinalPose.new(Rigs.skeleton(model))
	head = Rigs.bone(model, "Head")
	layer = PoseLayer3D.new()
	pose.skeleton.add_child(layer)


func count_call() -> void:
	calls += 1


func _blend_of(first: StringName, second: StringName) -> AnimationNodeBlendTree:
	var graph := AnimationNodeBlendTree.new()
	graph.add_node("mix", AnimationNodeBlend2.new())
	graph.connect_node("output", 0, "mix")
	for input in 2:
		var clip: StringName = [first, second][input]
		graph.add_node(clip, Clips.with(AnimationNodeAnimation.new(), {animation = clip}))
		graph.connect_node("mix", input, clip)
	return graph


func test_a_graph_plays_its_library_and_follows_its_parameters() -> void:
	layer.library = AnimationLibrary.new()
	layer.library.add_animation("a", Clips.head_turn(model, [10]))
	layer.library.add_animation("b", Clips.head_turn(model, [50]))
	layer.tree_root = _blend_of("a", "b")
	layer.set_parameter("parameters/mix/blend_amount", 1.0)
	await frames(3)
	check_near(pose.turn(head), 50.0, 0.01)
	layer.set_parameter("mix/blend_amount", 0.5)
	await frames(2)
	check_near(pose.turn(head), 30.0, 0.1)
	check_eq(layer.get_parameter("mix/blend_amount"), 0.5)
	layer.influence = 0.5
	await frames(2)
	check_near(pose.turn(head), 15.0, 0.1)


func test_with_no_library_a_graph_plays_the_characters_clips_on_its_branch_only() -> void:
	layer.tree_root = _blend_of("hold", "idle")
	layer.branch_root = "RightShoulder"
	await frames(3)
	check_near(pose.turn(Rigs.bone(model, "RightLowerArm")), 60.0, 0.01)
	check_near(pose.turn(Rigs.bone(model, "LeftLowerArm")), 0.0, 0.01)


func test_a_one_off_clip_fades_in_finishes_once_and_fades_out() -> void:
	var finished := []
	layer.animation_finished.connect(func(animation: Animation) -> void: finished.append(animation))
	var clip := Clips.head_turn(model, [40, 60], 0.5)
	check(layer.play(clip))
	var turns: Array[float] = [0.0]
	for frame in 50:
		await frames(1)
		check_less(absf(pose.turn(head) - turns[-1]), 11.0, "no pop")
		turns.append(pose.turn(head))
	check_near(turns.max(), 60.0, 1.0)
	check_near(turns[-1], 0.0, 0.01)
	check_eq([finished, layer.is_playing()], [[clip], false])


func test_a_loop_played_by_name_leaves_unkeyed_bones_to_the_mixer_until_stopped() -> void:
	Rigs.player(model).play("run")
	layer.play("hold")
	await seconds(1.6)
	check_near(pose.turn(Rigs.bone(model, "RightLowerArm")), 60.0, 0.01)
	check(pose.turn(Rigs.bone(model, "LeftUpperLeg")) > 10.0, "the legs still run")
	layer.stop()
	await seconds(0.3)
	check_near(pose.turn(Rigs.bone(model, "RightLowerArm")), 0.0, 0.01)


## Loops are blended from shared key poses, and must come out as the engine itself samples them.
func test_a_loop_matches_the_engines_sampling_for_every_kind_of_track() -> void:
	layer.blend_time = 0.0
	await frames(2)
	for kind in ["linear", "cubic", "eased", "compressed", "open ended"]:
		var clip := Clips.head_turn(model, [0, 50, -20, 10], 0.41)
		clip.loop_mode = Animation.LOOP_LINEAR
		match kind:
			"cubic":
				clip.track_set_interpolation_type(0, Animation.INTERPOLATION_CUBIC)
			"eased":
				clip.track_set_key_transition(0, 1, 3.0)
			"compressed":
				clip.compress()
			"open ended":
				clip.length = 0.53
		layer.play(clip)
		var worst := 0.0
		for frame in 70:
			await pose.updated
			var wanted := clip.rotation_track_interpolate(0, fmod(frame / 60.0, clip.length))
			var shown := pose.locals[head].basis.get_rotation_quaternion()
			worst = maxf(worst, FinalPose.degrees_between(wanted, shown))
		check_less(worst, 0.05, kind)
		await frames(1)


func test_a_one_off_clip_matches_the_engines_sampling_the_second_time_too() -> void:
	layer.blend_time = 0.0
	await frames(2)
	var clip := Clips.head_turn(model, [0, 50, -20, 10], 0.41)
	clip.track_remove_key(0, 0)
	clip.length = 0.6
	for playing in 2:
		layer.play(clip)
		var worst := 0.0
		for frame in 36:
			await pose.updated
			var wanted := clip.rotation_track_interpolate(0, frame / 60.0)
			var shown := pose.locals[head].basis.get_rotation_quaternion()
			worst = maxf(worst, FinalPose.degrees_between(wanted, shown))
		check_less(worst, 0.05)
		await frames(5)


func test_a_loop_that_is_playing_follows_a_new_branch_root() -> void:
	layer.play("hold")
	await seconds(0.3)
	check(pose.turn(Rigs.bone(model, "LeftLowerArm")) > 10.0)
	layer.branch_root = "RightShoulder"
	await seconds(0.3)
	check_near(pose.turn(Rigs.bone(model, "LeftLowerArm")), 0.0, 0.01)
	check_near(pose.turn(Rigs.bone(model, "RightLowerArm")), 60.0, 0.01)


func test_a_rebuilt_graph_keeps_good_values_and_repeats_no_request() -> void:
	expect_warning("finite number")
	var graph := _blend_of("hold", "idle")
	graph.disconnect_node("output", 0)
	graph.add_node("shot", AnimationNodeOneShot.new())
	graph.add_node("run", Clips.with(AnimationNodeAnimation.new(), {animation = &"run"}))
	graph.connect_node("shot", 0, "mix")
	graph.connect_node("shot", 1, "run")
	graph.connect_node("output", 0, "shot")
	layer.tree_root = graph
	layer.set_parameter("mix/blend_amount", 0.25)
	layer.set_parameter("shot/request", AnimationNodeOneShot.ONE_SHOT_REQUEST_FIRE)
	await frames(3)
	check(layer.get_parameter("shot/active"), "a request waits for the first tree")
	layer.set_parameter("shot/request", AnimationNodeOneShot.ONE_SHOT_REQUEST_FIRE)
	layer.set_parameter("mix/blend_amount", NAN)
	layer.branch_root = "Spine"
	await frames(3)
	check(not layer.get_parameter("shot/active"))
	check_eq(layer.get_parameter("mix/blend_amount"), 0.25)


func test_positions_follow_the_skeletons_motion_scale_whether_still_or_moving() -> void:
	pose.skeleton.motion_scale = 2.0
	layer.blend_time = 0.0
	for values: Array in [[Vector3.UP], [Vector3.UP, Vector3.UP, Vector3.ONE]]:
		var path := Rigs.track_path(model, "Hips")
		layer.play(Clips.add_track(Clips.blank(), Animation.TYPE_POSITION_3D, path, values))
		await frames(3)
		check_near(pose.locals[Rigs.bone(model, "Hips")].origin, Vector3.UP * 2.0, 0.0001)


func test_an_edited_clip_plays_as_it_now_is() -> void:
	layer.blend_time = 0.0
	var clip := Clips.head_turn(model, [20])
	layer.play(clip)
	await frames(3)
	clip.track_set_key_value(0, 0, Clips.head_turn(model, [70]).track_get_key_value(0, 0))
	layer.play(clip)
	await frames(3)
	check_near(pose.turn(head), 70.0, 0.01)


func test_method_keys_fire_once_and_properties_are_restored() -> void:
	var body: Node3D = pose.skeleton.get_node("Body")
	var clip := Clips.head_turn(model, [0, 40], 0.5)
	for time: float in [0.0, 0.25, 0.5]:
		Clips.add_call(clip, ^"..", time, &"count_call")
	var path := "Armature/Skeleton3D/Body:"
	Clips.add_track(clip, Animation.TYPE_VALUE, path + "transparency", [0.8])
	Clips.add_track(clip, Animation.TYPE_VALUE, path + "visible", [false])
	clip.value_track_set_update_mode(3, Animation.UPDATE_DISCRETE)
	layer.play(clip)
	await frames(5)
	check(body.transparency > 0.1 and body.transparency < 0.7, "a number fades")
	await frames(15)
	check_near(body.transparency, 0.8, 0.001)
	check(not body.visible)
	await seconds(0.6)
	check_eq([calls, body.transparency, body.visible], [3, 0.0, true])


func test_a_clip_imported_under_another_path_finds_its_bones_by_name() -> void:
	var clip := Clips.head_turn(model, [30, 30.1])
	clip.track_set_path(0, ^"%GeneralSkeleton:Head")
	layer.play(clip)
	await seconds(0.3)
	check_near(pose.turn(head), 30.0, 0.1)


func test_wrong_input_gives_one_warning_each() -> void:
	expect_warning('branch_root names the bone "Tail"')
	expect_warning("found no clip for dance")
	expect_warning("made for another rig")
	expect_warning('no parameter "parameters/lean"')
	expect_warning("finite number")
	layer.branch_root = "Tail"
	layer.tree_root = _blend_of("hold", "idle")
	var stray := Clips.head_turn(model, [30])
	stray.track_set_path(0, ^"Armature/Skeleton3D:Tail")
	for repeat in 2:
		check(not layer.play("dance") and not layer.play(stray))
		layer.set_parameter("lean", 1.0)
		layer.set_parameter("mix/blend_amount", NAN)
		await frames(3)
	check(not layer.is_playing())
	check_near(pose.turn(Rigs.bone(model, "RightLowerArm")), 60.0, 0.01)


func test_a_still_character_is_redrawn_when_its_clip_stops_at_once() -> void:
	layer.blend_time = 0.0
	layer.play("hold")
	await frames(3)
	layer.stop()
	await frames(3)
	check_near(pose.turn(Rigs.bone(model, "RightLowerArm")), 0.0, 0.001)


func test_playing_in_every_frame_neither_restarts_a_loop_nor_piles_up_trees() -> void:
	for frame in 20:
		layer.play("hold")
		await frames(1)
	check_near(pose.turn(Rigs.bone(model, "RightLowerArm")), 60.0, 0.01)
	var clip := Clips.head_turn(model, [0, 40])
	for frame in 40:
		layer.play(clip)
		await frames(1)
	check_less(layer.get_child_count(true), 10)


func test_a_blend_shape_fades_and_a_sound_plays() -> void:
	var mesh := ArrayMesh.new()
	mesh.add_blend_shape("smile")
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = PackedVector3Array([Vector3.ZERO, Vector3.UP, Vector3.RIGHT])
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays, [arrays])
	var face: MeshInstance3D = Clips.with(MeshInstance3D.new(), {name = "Face", mesh = mesh})
	var voice: AudioStreamPlayer = Clips.with(AudioStreamPlayer.new(), {name = "Voice"})
	model.add_child(face)
	model.add_child(voice)
	var silence := PackedByteArray()
	silence.resize(441000)
	var clip := Clips.add_track(Clips.blank(0.5), Animation.TYPE_BLEND_SHAPE, ^"Face:smile", [1.0])
	clip.track_set_path(clip.add_track(Animation.TYPE_AUDIO), ^"Voice")
	clip.audio_track_insert_key(1, 0.2, Clips.with(AudioStreamWAV.new(), {data = silence}))
	layer.play(clip)
	await frames(5)
	check_near(face.get_blend_shape_value(0), 0.5, 0.3)
	check(not voice.playing)
	await frames(15)
	check_eq([face.get_blend_shape_value(0), voice.playing], [1.0, true])
	await seconds(0.6)
	check_eq(face.get_blend_shape_value(0), 0.0)
	# The audio server lets go of a stopped sound on its own thread, in real time.
	voice.stop()
	OS.delay_msec(200)
	await frames(2)


func test_a_branch_root_is_found_by_its_role_on_any_rig() -> void:
	for scheme: String in Rigs.SCHEMES:
		var other := Rigs.humanoid({scheme = scheme})
		add_child(other)
		var drawn := FinalPose.new(Rigs.skeleton(other))
		var upper_body: PoseLayer3D = Clips.with(PoseLayer3D.new(), {branch_root = "Spine"})
		drawn.skeleton.add_child(upper_body)
		var turn := Vector3(30, 0, 0)
		upper_body.play(Rigs.clip(other, {"Spine": turn, "LeftUpperLeg": turn}))
		await seconds(0.3)
		check_near(drawn.turn(Rigs.bone(other, "Spine")), 30.0, 0.01, scheme)
		check_near(drawn.turn(Rigs.bone(other, "LeftUpperLeg")), 0.0, 0.01, scheme)


func test_mistyped_names_list_near_matches() -> void:
	expect_warning("the nearest are: Spine")
	expect_warning("The nearest clips are: hold")
	layer.branch_root = "Spinee"
	check(not layer.play("hold_Loop"))
	await frames(2)


func test_the_branch_follows_a_change_of_bones() -> void:
	layer.tree_root = _blend_of("hold", "idle")
	layer.branch_root = "RightShoulder"
	await frames(3)
	pose.skeleton.get_node("Body").free()
	var forearm := Rigs.bone(model, "RightLowerArm")
	pose.skeleton.set_bone_name(Rigs.bone(model, "RightShoulder"), "Spare")
	pose.skeleton.set_bone_name(Rigs.bone(model, "LeftShoulder"), "RightShoulder")
	await frames(3)
	check_near(pose.turn(forearm), 0.0, 0.01)
	pose.skeleton.clear_bones()
	pose.skeleton.add_bone("RightShoulder")
	await frames(3)


func test_a_stopped_or_replaced_clip_fires_no_keys_while_it_fades() -> void:
	var clip := Clips.head_turn(model, [0, 40])
	for time: float in [0.1, 0.5]:
		Clips.add_call(clip, ^"..", time, &"count_call")
	layer.animation_finished.connect(count_call.unbind(1))
	for ending: Callable in [layer.stop, layer.play.bind("hold")]:
		calls = 0
		layer.play(clip)
		await frames(27)
		ending.call()
		await seconds(1.0)
		check_eq(calls, 1)
