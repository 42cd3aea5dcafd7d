extends TestCase
## Choosing, fading and replacing the held pose. "hold" bends the right elbow by 60°, which "idle"
## leaves straight, and "hold_low" also bows the upper chest by 30°.

const Wielder := preload("res://support/wielder.gd")
const Rigs := preload("res://support/rigs.gd")
const BEND_KNEE := """
func bend(bones: Skeleton3D) -> void:
	var knee := bones.find_bone("LeftLowerLeg")
	var turn := Quaternion(Vector3.UP, PI / 4)
	bones.set_bone_pose_rotation(knee, bones.get_bone_pose_rotation(knee) * turn)
"""
const AS_MODIFIER := "func _process_modification_with_delta(_d): bend(get_skeleton())\n"

var actor: Wielder
var held: HeldItemComponent


func before_each() -> void:
	actor = Wielder.new(self)
	held = actor.held
	actor.player.play("idle")
	await frames(1)


func test_an_equip_and_a_swap_show_the_first_pose_at_once() -> void:
	held.equip(Wielder.item({overlay_blend_time = 5.0}))
	await frames(1)
	check_near(actor.turn("RightLowerArm"), 60, 0.01)
	held.equip(Wielder.item({fallback_animation_name = "hold_low", overlay_blend_weight = 0.5}))
	await frames(1)
	check_near(actor.turn("UpperChest"), 15, 0.01)
	check_eq(held.get_overlay_weight(), 0.5)
	check_near(held.get_overlay_blend_time(), 0.2, 0.0001)
	check_near(held.get_held_pose_transition_time(), 0.2, 0.0001)


func test_a_tag_crossfades_to_its_pose_and_is_signalled() -> void:
	var chosen := []
	held.held_pose_changed.connect(chosen.append)
	held.equip(_with_low_pose())
	held.add_tag("state.low.prone")
	held.add_tag("Other")
	check(held.has_tag("State.Low"))
	await frames(15)
	check_near(actor.turn("UpperChest"), 15, 0.1)
	await frames(16)
	check_near(actor.turn("UpperChest"), 30, 0.01)
	held.tags = []
	held.unequip()
	var clips := ["hold", "hold_low", "hold"].map(actor.player.get_animation)
	check_eq(chosen, clips + [null])


func test_interrupted_crossfades_never_jump_however_often() -> void:
	held.equip(_with_low_pose())
	var before := 0.0
	for frame in 120:
		if frame % (11 if frame < 60 else 2) == 0:
			held.tags = [] if held.has_tag("State.Low") else ["State.Low"]
		await frames(1)
		check_near(actor.turn("UpperChest"), before, 1.6)
		check_near(actor.turn("RightLowerArm"), 60, 0.01, "the host must not show through")
		before = actor.turn("UpperChest")
	check(before > 1)


func test_an_unequip_fades_over_the_items_own_time() -> void:
	held.equip(Wielder.item({overlay_blend_time = 1.0}))
	await frames(1)
	held.unequip()
	await frames(30)
	check_near(actor.turn("RightLowerArm"), 30, 0.1)
	check_near(held.get_overlay_weight(), 0.5, 0.01)
	await frames(32)
	check_less(actor.turn("RightLowerArm"), 0.01)


func test_output_that_turns_invalid_fades_with_the_last_valid_time_and_comes_back() -> void:
	var item := Wielder.item({overlay_blend_time = 1.0})
	held.equip(item)
	expect_warning("fallback_animation")
	Wielder.with(item, {fallback_animation_name = "", overlay_blend_time = 0.1})
	await frames(30)
	check_near(actor.turn("RightLowerArm"), 30, 2)
	await frames(35)
	check_less(actor.turn("RightLowerArm"), 0.01)
	item.fallback_animation_name = "hold"
	await frames(10)
	check_near(actor.turn("RightLowerArm"), 60, 0.01)


func test_every_overlay_failure_warns_once_shows_the_item_and_passes_the_pose_through() -> void:
	var foreign := Animation.new()
	foreign.add_track(Animation.TYPE_ROTATION_3D)
	foreign.track_set_path(0, "Other/Skeleton3D:tail")
	foreign.rotation_track_insert_key(0, 0, Quaternion())
	var cases := {
		"no fallback pose": {fallback_animation_name = ""},
		'fallback_animation_name "gone"': {fallback_animation_name = "gone"},
		"fallback_animation was made for another rig": {fallback_animation = foreign},
		"held_poses[0].tag": {held_poses = [Wielder.entry("", "hold")]},
		"custom_overlay_scene": {overlay_mode = 1},
	}
	actor.player.play("run")
	held.aim_pitch = 1.0
	for text in cases:
		expect_warning(text)
		check(held.equip(Wielder.item(cases[text])))
		var thigh := actor.turn("LeftUpperLeg")
		held.tags = [text]
		await frames(4)
		check(held.get_world_item().is_visible_in_tree())
		check_less(actor.turn("RightLowerArm") + actor.turn("Spine"), 0.01)
		check(absf(actor.turn("LeftUpperLeg") - thigh) > 1, "the character keeps animating")


func test_invalid_solve_settings_keep_the_overlay_on_the_defaults() -> void:
	expect_warning("upper_body_solve.bone_weights")
	held.equip(Wielder.item({upper_body_solve = Wielder.solve({bone_weights = []})}))
	held.aim_pitch = deg_to_rad(40)
	await frames(2)
	check_near(actor.turn("RightLowerArm"), 60, 0.01)
	check_near(actor.turn("Spine"), 10, 0.01)


func test_a_moving_pose_loops_from_zero_and_leaves_the_clip_unchanged() -> void:
	var clip := Rigs.clip(actor.model, {"Head": [Vector3.ZERO, Vector3(0, 40, 0), Vector3.ZERO]})
	clip.loop_mode = Animation.LOOP_NONE
	held.equip(Wielder.item({fallback_animation = clip}))
	for i in 2:
		await frames(15)
		check_near(actor.turn("Head"), 20, 0.1)
		await frames(45)
	check_eq([held.get_held_pose_animation(), clip.loop_mode], [clip, Animation.LOOP_NONE])
	check_less(actor.turn("RightUpperArm"), 0.01, "a bone with no track is at rest")


func test_an_action_plays_over_the_pose_and_under_the_pitch() -> void:
	var finished := []
	held.action_finished.connect(finished.append)
	var reload := Rigs.clip(
		actor.model, {"LeftLowerArm": Vector3.ZERO, "LeftFoot": Vector3.ONE * 9}
	)
	reload.loop_mode = Animation.LOOP_NONE
	check(not held.play_action(reload), "there is no item yet")
	held.equip(Wielder.item())
	held.aim_pitch = 0.7
	await frames(1)
	var aim := actor.at("RightHand").basis
	check(held.play_action(reload))
	await frames(3)
	check(actor.turn("LeftLowerArm") > 10 and actor.turn("LeftLowerArm") < 45, "fading in")
	await frames(27)
	check_less(actor.turn("LeftLowerArm") + actor.turn("LeftFoot"), 0.5)
	check_less(Wielder.degrees_between(actor.at("RightHand").basis, aim), 0.01)
	check_eq([held.get_action_animation(), finished], [reload, []])
	await frames(40)
	check_eq([held.get_action_animation(), finished], [null, [reload]])
	check_near(actor.turn("LeftLowerArm"), 55, 0.01)


func test_a_looping_action_plays_until_stopped_and_a_missing_one_warns() -> void:
	held.action_finished.connect(func(_clip): check(false, "it never finishes"))
	held.equip(Wielder.item())
	check(held.play_action("hold_low"))
	await seconds(1.5)
	check_near(actor.turn("UpperChest"), 30, 0.01)
	held.stop_action()
	await seconds(0.2)
	check_less(actor.turn("UpperChest"), 0.01)
	expect_warning("play_action()", 2)
	check(not held.play_action("gone") and not held.play_action(null))


func test_the_linked_layer_runs_under_the_pose_while_the_item_is_held() -> void:
	held.equip(Wielder.item({linked_layer = _bending_modifier()}))
	var layer := held.get_linked_layer()
	await frames(2)
	check_near(actor.turn("LeftLowerLeg"), 45, 0.01)
	check_eq(actor.skeleton.get_child(0, true), layer)
	held.unequip()
	check_eq(held.get_linked_layer(), null)
	await seconds(0.3)
	check(not is_instance_valid(layer) and actor.turn("LeftLowerLeg") < 0.01)
	expect_warning("linked_layer is a scene whose root")
	held.equip(Wielder.item({linked_layer = Wielder.scene(Node.new())}))
	check_eq(held.get_overlay_weight(), 1.0)


func test_a_custom_graph_replaces_the_pose_the_pitch_and_the_layer() -> void:
	var graphs := {"bend": Wielder.scene(Node.new(), BEND_KNEE), "": _bending_modifier()}
	held.aim_pitch = 1.0
	for function in graphs:
		held.equip(Wielder.item())
		var item := Wielder.item({overlay_mode = 1, linked_layer = _bending_modifier()})
		item.custom_overlay_scene = graphs[function]
		item.custom_overlay_function = function
		held.equip(item)
		await frames(2)
		check_near(actor.turn("LeftLowerLeg"), 45, 0.01)
		check_near(actor.turn("RightUpperArm"), 75, 0.01, "the host's pose")
		check_less(actor.turn("RightLowerArm") + actor.turn("Spine"), 0.01)
		check_near(held.get_world_item().global_position, actor.at("RightHand").origin, 0.0001)
		check_eq([held.get_held_pose_animation(), held.get_linked_layer()], [null, null])
		check_eq([held.get_overlay_weight(), held.get_overlay_blend_time()], [0, 0])
		check_eq([held.get_held_pose_transition_time(), held.play_action("hold")], [0, false])
	held.unequip()
	await frames(2)
	check_less(actor.turn("LeftLowerLeg"), 0.01)


func test_a_custom_function_may_equip_another_item() -> void:
	held.default_debug_item = Wielder.item()
	var source := "func swap(_bones): get_parent().equip(get_parent().default_debug_item)"
	var graph := {overlay_mode = 1, custom_overlay_function = "swap"}
	held.equip(
		Wielder.item(graph.merged({custom_overlay_scene = Wielder.scene(Node.new(), source)}))
	)
	await frames(3)
	check_near(actor.turn("RightLowerArm"), 60, 0.01)


func test_the_item_follows_the_games_own_modifiers() -> void:
	held.equip(Wielder.item())
	held.socket_bone = "LeftFoot"
	actor.skeleton.add_child(_bending_modifier().instantiate())
	await frames(2)
	check_near(actor.turn("LeftLowerLeg"), 45, 0.01)
	check_near(held.get_world_item().global_position, actor.at("LeftFoot").origin, 0.0001)


func _with_low_pose() -> NativeFirstPersonItemConfig:
	var poses := [Wielder.entry("State.Low", "hold_low")]
	return Wielder.item({held_poses = poses, held_pose_transition_time = 0.5})


func _bending_modifier() -> PackedScene:
	return Wielder.scene(SkeletonModifier3D.new(), AS_MODIFIER + BEND_KNEE)
