extends "res://support/hold_case.gd"
## Hands and fingers on an item's grips, in holds and over clips.

const OddRigs := preload("res://support/odd_rigs.gd")
const StandIns := preload("res://support/stand_ins.gd")


func test_fingers_close_to_the_radius_and_a_trigger_finger_lies_forward() -> void:
	var item := Items.simple("torch")
	var actor := example(item)
	for radius: float in [0.012, 0.018, 0.03]:
		item.main_grip.radius = radius
		await frames(3)
		for joint: String in ["IndexDistal", "MiddleIntermediate", "RingDistal", "LittleDistal"]:
			check_near(gap(actor, item.main_grip, "Right" + joint), 0.012, 0.01, joint)
		check_near(on_grip(actor, item.main_grip, "RightMiddleDistal").y, 0.0, 0.025)
		check(on_grip(actor, item.main_grip, "RightThumbDistal").x < 0, "the thumb is opposite")
	var closed := on_grip(actor, item.main_grip, "RightIndexDistal")
	item.main_grip.trigger = true
	await frames(3)
	check(on_grip(actor, item.main_grip, "RightIndexDistal").z < closed.z - 0.01)


func test_one_grip_fits_fingers_of_any_name_and_axes() -> void:
	var item := Items.simple("torch")
	for model: Node3D in [StandIns.rigify_mannequin(), StandIns.unreal_human()]:
		var actor := Wielder.new(self, model)
		actor.held.item = item
		await frames(2)
		var joint := "ring_03_r" if bone(actor, "ring_03_r") >= 0 else "DEF-f_ring.03.R"
		check_near(gap(actor, item.main_grip, joint), 0.012, 0.01, joint)


func test_odd_rigs_hold_the_item_at_the_end_of_the_arm_along_the_aim() -> void:
	var models := [
		Rigs.humanoid({without = ["Hand"]}),
		Rigs.humanoid({without = ["Neck", "Shoulder"], scheme = "unknown"}),
		Rigs.humanoid({z_up = true, scale = 0.01, scheme = "mixamo"}),
		OddRigs.retargeted(),
	]
	for model: Node3D in models + OddRigs.SHAPES.map(OddRigs.shaped):
		var actor := Wielder.new(self, model)
		actor.held.item = Items.simple("rifle")
		actor.held.aim_pitch = 0.4
		await frames(3)
		var what := "model %d" % actor.get_index()
		check_less(aim_error(actor), 0.5, what)
		check_near(item_frame(actor).basis.get_scale(), Vector3.ONE, 0.001, what)
		check_near(item_frame(actor).origin, Vector3(0.15, 1.55, -0.2), 0.25, what)


func test_over_a_clip_the_item_is_in_the_clips_hand_and_the_off_hand_on_its_grip() -> void:
	var plain := Wielder.new(self)
	plain.held.item = Wielder.item()
	var actor := Wielder.new(self)
	var off := Items.grip(Vector3(0, -0.1, 0))
	actor.held.item = Wielder.item({main_grip = Items.grip(Vector3(0, 0.02, 0.03)), off_grip = off})
	for rate in RATES:
		set_rate(rate)
		for each: Wielder in [plain, actor]:
			each.held.aim_pitch = rate / 300.0
		await frames(2)
		check_near(actor.at("RightHand").origin, plain.at("RightHand").origin, 0.001)
		check_less(on_grip(actor, actor.held.item.main_grip, "RightHand").length(), 0.1)
		check_less(on_grip(actor, off, "LeftHand").length(), 0.1)
		check(actor.at("LeftHand").origin.distance_to(plain.at("LeftHand").origin) > 0.03)


func test_a_clip_that_aims_points_any_gun_straight_ahead() -> void:
	var actor := Wielder.new(self)
	var pose := Rigs.clip(actor.model, {"RightUpperArm": Vector3(0, 80, 0)})
	pose = _rolled(actor, pose)
	var item := Wielder.item({fallback_animation = pose, main_grip = Items.grip(Vector3.ZERO)})
	actor.held.item = item
	await frames(2)
	check(aim_error(actor) > 3.0)
	item.main_grip.trigger = true
	await frames(3)
	check_less(aim_error(actor), 0.5)


func test_fingers_stay_closed_over_an_action_unless_it_keys_them() -> void:
	var item := Items.simple("pistol")
	var actor := example(item)
	var finger := bone(actor, "RightRingIntermediate")
	for style: int in [item.HOLD_PISTOL, item.HOLD_CLIP]:
		item.hold_style = style
		item.fallback_animation_name = "idle"
		await frames(3)
		actor.held.play_action(_keying(actor, "Head"))
		await game_seconds(0.4)
		check(actor.pose.turn(finger) > 40)
		actor.held.play_action(_keying(actor, "RightRingIntermediate"))
		await game_seconds(0.4)
		check_less(actor.pose.turn(finger), 0.1)
		actor.held.stop_action()
		await game_seconds(0.4)
		check(actor.pose.turn(finger) > 40)


func test_an_off_grip_out_of_reach_slides_back_along_the_item() -> void:
	var item := Items.simple("rifle")
	var actor := example(item)
	await frames(2)
	check_less(on_grip(actor, item.off_grip, "LeftMiddleDistal").length(), 0.05)
	item.off_grip.position.z = -0.9
	await frames(3)
	var finger := item_frame(actor).affine_inverse() * place(actor, "LeftMiddleDistal")
	check_near(finger.z, -0.38, 0.12)
	check_less(Vector2(finger.x, finger.y - item.off_grip.position.y).length(), 0.05)


func test_a_left_handed_character_mirrors_holds_and_clips() -> void:
	var over_clip := Wielder.item({main_grip = Items.grip(Vector3.ZERO)})
	for item: NativeFirstPersonItemConfig in [Items.simple("rifle"), over_clip]:
		var actors := [Wielder.new(self), Wielder.new(self)]
		actors[0].held.left_handed = true
		for actor: Wielder in actors:
			actor.held.item = item
			actor.held.aim_pitch = 0.3
		await frames(3)
		var flip := Vector3(-1, 1, 1)
		check_near(item_frame(actors[0]).origin * flip, item_frame(actors[1]).origin, 0.002)
		check_near(actors[0].at("RightHand").origin * flip, actors[1].at("LeftHand").origin, 0.002)


func test_a_left_handed_character_warns_of_an_item_with_no_grip() -> void:
	var actor := Wielder.new(self)
	actor.held.left_handed = true
	expect_warning("main_grip is empty")
	actor.held.item = Wielder.item()
	await frames(2)
	check_near(item_frame(actor).origin, actor.at("RightHand").origin, 0.001)


## The clip with the right hand turned thumb up.
func _rolled(actor: Wielder, clip: Animation) -> Animation:
	Rigs.clip(actor.model, {"RightHand": Vector3(-90, 0, 0)}).copy_track(0, clip)
	return clip


## A looping clip that keeps one bone of the example character at rest.
func _keying(actor: Wielder, bone_name: String) -> Animation:
	var clip: Animation = Wielder.with(Animation.new(), {loop_mode = Animation.LOOP_LINEAR})
	clip.track_set_path(clip.add_track(Animation.TYPE_ROTATION_3D), "%GeneralSkeleton:" + bone_name)
	var rest := actor.skeleton.get_bone_rest(bone(actor, bone_name))
	clip.rotation_track_insert_key(0, 0.0, rest.basis.get_rotation_quaternion())
	return clip
