extends TestCase
## A PoseLayer3D's graph, against an AnimationTree and under edits.

const Clips := preload("res://support/clips.gd")
const FinalPose := preload("res://support/final_pose.gd")
const Rigs := preload("res://support/rigs.gd")

var model: Node3D
var pose: FinalPose
var layer := PoseLayer3D.new()
var lamp: OmniLight3D


func before_each() -> void:
	model = Rigs.humanoid()
	lamp = Clips.with(OmniLight3D.new(), {name = "Lamp"})
	model.add_child(lamp)
	add_child(model)
	pose = FinalPose.new(Rigs.skeleton(model))
	layer.library = AnimationLibrary.new()
	layer.library.add_animation("a", Clips.head_turn(model, [40]))
	layer.library.add_animation("b", Clips.head_turn(model, [20]))
	layer.library.add_animation("arm", Rigs.clip(model, {"LeftLowerArm": [Vector3(0, 5, 0)]}, 1.0))
	pose.skeleton.add_child(layer)


func _leaf(clip: String) -> AnimationNodeAnimation:
	return Clips.with(AnimationNodeAnimation.new(), {animation = clip})


func _graph(mix: AnimationNode, first: String, second: String) -> AnimationNodeBlendTree:
	var graph := AnimationNodeBlendTree.new()
	graph.add_node("mix", mix)
	graph.connect_node("output", 0, "mix")
	for input in 2:
		graph.add_node("in%d" % input, _leaf([first, second][input]))
		graph.connect_node("mix", input, "in%d" % input)
	return graph


func _turn(role := "Head") -> float:
	await frames(3)
	return pose.turn(Rigs.bone(model, role))


func test_a_graph_blends_as_an_animation_tree_does() -> void:
	var other := Rigs.humanoid()
	add_child(other)
	var control := FinalPose.new(Rigs.skeleton(other))
	for row in [
		[_graph(AnimationNodeAdd2.new(), "a", "b"), "parameters/mix/add_amount", 1.0, 60.0],
		[_graph(AnimationNodeSub2.new(), "a", "b"), "parameters/mix/sub_amount", 0.5, 30.0],
		[_graph(AnimationNodeBlend2.new(), "arm", "a"), "parameters/mix/blend_amount", 0.1, 4.0],
	]:
		var tree: AnimationTree = Clips.with(AnimationTree.new(), {tree_root = row[0]})
		tree.add_animation_library("", layer.library)
		other.add_child(tree)
		tree.set(row[1], row[2])
		layer.free()
		layer = Clips.with(PoseLayer3D.new(), {library = tree.get_animation_library("")})
		layer.tree_root = row[0]
		layer.set_parameter(row[1], row[2])
		pose.skeleton.add_child(layer)
		check_near(await _turn(), row[3], 0.1)
		check_near(control.turn(Rigs.bone(other, "Head")), row[3], 0.1)
		tree.free()


func test_bones_that_only_other_clips_key_keep_the_pose_beneath() -> void:
	Rigs.player(model).play("hold")
	var beneath := await _turn("LeftLowerArm")
	layer.tree_root = _leaf("a")
	check(beneath > 10.0)
	check_near(await _turn("LeftLowerArm"), beneath, 0.01)


func test_edits_to_the_graph_the_library_and_a_clip_show() -> void:
	var graph := _graph(AnimationNodeBlend2.new(), "arm", "arm")
	layer.tree_root = graph
	check_near(await _turn(), 0.0, 0.01)
	graph.get_node("in0").animation = "b"
	check_near(await _turn(), 20.0, 0.01)
	layer.library.add_animation("b", Clips.head_turn(model, [30]))
	check_near(await _turn(), 30.0, 0.01)
	graph.disconnect_node("output", 0)
	graph.add_node("late", _leaf("a"))
	graph.connect_node("output", 0, "late")
	check_near(await _turn(), 40.0, 0.01)
	Clips.add_track(
		layer.library.get_animation("a"), Animation.TYPE_VALUE, "Lamp:omni_range", [9.0]
	)
	await frames(3)
	check_near(lamp.omni_range, 9.0, 0.001)


func test_properties_fade_with_the_influence_and_are_restored() -> void:
	var clip := layer.library.get_animation("a")
	Clips.add_track(clip, Animation.TYPE_VALUE, "Lamp:light_energy", [5.0])
	for is_graph in [true, false]:
		layer.tree_root = _leaf("a") if is_graph else null
		if not is_graph:
			clip.loop_mode = Animation.LOOP_LINEAR
			layer.play(clip)
		for row in [[1.0, true, 5.0], [0.5, true, 3.0], [1.0, false, 1.0], [1.0, true, 5.0]]:
			Clips.with(layer, {influence = row[0], active = row[1]})
			await frames(15)
			check_near(lamp.light_energy, row[2], 0.001, str(is_graph, row))
	layer.tree_root = _leaf("a")
	await frames(3)
	layer.free()
	check_eq(lamp.light_energy, 1.0)


func test_paths_are_found_from_a_unique_name_and_after_a_track_on_the_root() -> void:
	pose.skeleton.owner = model
	pose.skeleton.unique_name_in_owner = true
	var clip := Clips.blank()
	Clips.add_call(clip, ".", 0.9, "show")
	layer.library.get_animation("a").copy_track(0, clip)
	var bone := clip.track_get_path(1).get_concatenated_subnames()
	clip.track_set_path(1, "%%%s:%s" % [pose.skeleton.name, bone])
	Clips.add_track(clip, Animation.TYPE_VALUE, "Lamp:light_energy", [5.0])
	layer.library.add_animation("both", clip)
	layer.tree_root = _leaf("both")
	check_near(await _turn(), 40.0, 0.01)
	check_eq(lamp.light_energy, 5.0)


func test_a_bone_with_no_scale_outside_the_branch_is_left_alone() -> void:
	var foot := Rigs.bone(model, "LeftFoot")
	pose.skeleton.set_bone_pose_scale(foot, Vector3.ZERO)
	Clips.with(layer, {tree_root = _leaf("a"), branch_root = "Head"})
	check_near(await _turn(), 40.0, 0.01)
	check_eq(pose.locals[foot].basis.get_scale(), Vector3.ZERO)


func test_a_layer_that_is_removed_gives_properties_back_and_keys_them_again_on_return() -> void:
	var clip := Animation.new()
	clip.loop_mode = Animation.LOOP_LINEAR
	clip.track_set_path(clip.add_track(Animation.TYPE_VALUE), "Lamp:light_energy")
	clip.track_insert_key(0, 0.0, 5.0)
	layer.library.add_animation("glow", clip)
	layer.blend_time = 0.0
	for is_graph: bool in [true, false]:
		layer.tree_root = _leaf("glow") if is_graph else null
		if not is_graph:
			check(layer.play("glow"))
		await frames(3)
		check_near(lamp.light_energy, 5.0, 0.001)
		pose.skeleton.remove_child(layer)
		check_near(lamp.light_energy, 1.0, 0.001)
		await frames(2)
		pose.skeleton.add_child(layer)
		await frames(3)
		check_near(lamp.light_energy, 5.0, 0.001)
