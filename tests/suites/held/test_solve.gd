extends TestCase
## Pitch, hand IK and the branch blend, on procedural rigs, on real models and on their stand-ins.

const Wielder := preload("res://support/wielder.gd")
const Rigs := preload("res://support/rigs.gd")
const StandIns := preload("res://support/stand_ins.gd")


func test_every_kind_of_rig_aims_exactly_with_no_bone_names() -> void:
	var kinds := [{}, {z_up = true, scale = 0.01}, {without = ["Neck", "UpperChest", "Shoulder"]}]
	for scheme in Rigs.SCHEMES:
		for kind: Dictionary in kinds + [{without = ["Hand"]}]:
			var actor := Wielder.new(self, kind.merged({scheme = scheme}))
			var hand := "LowerArm" if "Hand" in kind.get("without", []) else "Hand"
			var roles := ["Right" + hand, "Left" + hand, "LeftFoot"]
			var bones := roles.map(func(role): return Rigs.bone_name(actor.model, role))
			await _check_aim(actor, "run", "hold", bones, "%s %s" % [scheme, kind])
			actor.free()


func test_the_quaternius_mannequin_aims_exactly() -> void:
	var folder := shared_asset("quaternius_ual")
	if folder:
		var is_model := func(file: String): return file.get_extension() in ["glb", "gltf"]
		var file: String = Array(DirAccess.get_files_at(folder)).filter(is_model)[0]
		var bones := ["DEF-hand.R", "DEF-hand.L", "DEF-foot.L"]
		await _check_model("quaternius_ual/" + file, "Jog_Fwd_Loop", "Pistol_Aim_Neutral", bones)


func test_the_kaykit_knight_aims_exactly() -> void:
	var bones := ["handslot.r", "hand.l", "foot.l"]
	await _check_model("kaykit_knight/Knight.glb", "Running_A", "2H_Ranged_Aiming", bones)


func test_the_unreal_named_human_aims_exactly() -> void:
	var bones := ["hand_r", "hand_l", "foot_l"]
	await _check_model("m2m_human/human-addon-animations.glb", "Run Anime", "Bow", bones)


func test_a_generated_rigify_mannequin_aims_exactly() -> void:
	var bones := ["DEF-hand.R", "DEF-hand.L", "DEF-foot.L"]
	await _check_character(StandIns.rigify_mannequin(), "Run Forward", "Aim", bones, "mannequin")


func test_a_generated_stocky_knight_aims_exactly() -> void:
	var bones := ["handslot.r", "hand.l", "foot.l"]
	await _check_character(StandIns.stocky_knight(), "Run Forward", "Aim", bones, "knight")


func test_a_generated_unreal_named_human_aims_exactly() -> void:
	var bones := ["hand_r", "hand_l", "foot_l"]
	await _check_character(StandIns.unreal_human(), "Run Forward", "Aim", bones, "human")


func test_swaying_hips_swing_the_aim_only_in_local_space() -> void:
	check_less(await _sway({}), 0.01)
	check_less(await _sway({branch_depth = 3}), 0.01)
	check(await _sway({mesh_space_rotation = false}) > 19)


func test_the_weight_ramps_from_the_branch_root() -> void:
	var actor := Wielder.new(self)
	var bow := Vector3(30, 0, 0)
	var clip := Rigs.clip(actor.model, {"Spine": bow, "Chest": bow, "UpperChest": bow, "Neck": bow})
	var solve := Wielder.solve(
		{branch_root = "spine_02", branch_depth = 3, mesh_space_rotation = false}
	)
	actor.held.equip(Wielder.item({fallback_animation = clip, upper_body_solve = solve}))
	await frames(2)
	for level in 4:
		check_near(actor.turn(["Spine", "Chest", "UpperChest", "Neck"][level]), 10 * level, 0.01)
	actor.held.aim_pitch = deg_to_rad(40)
	await frames(1)
	check_near(actor.turn("Spine"), 10, 0.01, "pitch also turns bones outside the branch")


func test_pitch_alpha_and_the_switch_scale_the_aim_and_yaw_turns_it() -> void:
	var actor := Wielder.new(self)
	var solve := Wielder.solve({pitch_alpha = 0.5})
	actor.held.equip(Wielder.item({upper_body_solve = solve}))
	await frames(2)
	var level := actor.at("RightHand").basis
	Wielder.with(actor.held, {aim_pitch = 1.0, aim_yaw = 0.6})
	await frames(1)
	var wanted := Basis.from_euler(Vector3(0.5, 0.3, 0)) * level
	check_less(Wielder.degrees_between(actor.at("RightHand").basis, wanted), 0.01)
	solve.pitch_enabled = false
	await frames(2)
	check_less(Wielder.degrees_between(actor.at("RightHand").basis, level), 0.01)
	expect_warning("aim_pitch was not set")
	actor.held.aim_pitch = NAN
	check_eq(actor.held.aim_pitch, 1.0)


func test_the_off_hand_keeps_its_grip_when_the_pitch_swings_120_degrees_in_a_frame() -> void:
	check_less(await _slip({}), 0.001)
	check(await _slip({hand_ik_enabled = false}) > 0.03, "it is the IK that holds it")
	check(await _slip({hand_ik_alpha = 0.5}) > 0.01)


func test_a_hand_that_is_not_gripping_is_left_alone() -> void:
	var actor := Wielder.new(self)
	var solve := Wielder.solve({bone_weights = [Wielder.weight("RightUpperArm", 1)]})
	var far := {"RightUpperArm": Vector3(0, 70, 0)}
	var hanging := {"RightUpperArm": Vector3(0, 0, 90), "LeftUpperArm": Vector3(0, 0, -90)}
	actor.held.aim_pitch = 0.5
	for turns in [far, hanging]:
		var clip := Rigs.clip(actor.model, turns)
		actor.held.equip(Wielder.item({fallback_animation = clip, upper_body_solve = solve}))
		await frames(2)
		check_near(actor.turn("LeftUpperArm"), 90 if turns == hanging else 0, 0.01)
		check_less(actor.turn("LeftLowerArm"), 0.01)


func test_a_named_target_is_reached_and_an_unreachable_one_straightens_the_arm() -> void:
	var actor := Wielder.new(self)
	var solve := Wielder.solve({hand_ik_bones = [Wielder.pair("hand_l", "hand_r")]})
	actor.held.equip(Wielder.item({upper_body_solve = solve}))
	await frames(2)
	check_near(actor.at("LeftHand").origin, actor.at("RightHand").origin, 0.001)
	solve.hand_ik_bones[0].target_bone = "RightFoot"
	await frames(2)
	var shoulder := actor.at("LeftUpperArm").origin
	var along := shoulder.direction_to(actor.at("RightFoot").origin)
	check_near(actor.at("LeftHand").origin, shoulder + along * 0.5404, 0.001)


func test_names_that_fit_no_bone_warn_with_near_matches_and_the_aim_still_works() -> void:
	var actor := Wielder.new(self, {scheme = "unreal"})
	var weights := [Wielder.weight("spnie_02", 1), Wielder.weight("Hips", 1)]
	var solve := Wielder.solve({branch_root = "spnie_01", bone_weights = weights})
	expect_warning('"spnie_02", which the skeleton does not have')
	actor.held.equip(Wielder.item({upper_body_solve = solve}))
	actor.held.aim_pitch = deg_to_rad(30)
	await frames(2)
	check_near(actor.turn("Spine") + actor.turn("Hips"), 10, 0.01)


func test_facing_decides_the_pitch_axis_of_a_rig_with_no_limbs() -> void:
	var limbs := [
		"Shoulder", "UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot", "Toes"
	]
	var actor := Wielder.new(self, {without = limbs})
	Wielder.with(actor.held, {socket_bone = "Head", aim_pitch = 0.5})
	actor.held.equip(
		Wielder.item({fallback_animation = Rigs.clip(actor.model, {"Neck": Vector3()})})
	)
	await frames(2)
	check(actor.at("Head").origin.z > 0.1, "it leans back")
	actor.held.facing = HeldItemComponent.FACING_PLUS_Z
	await frames(2)
	check(actor.at("Head").origin.z < -0.1)


func _check_model(path: String, run: String, hold: String, bones: Array) -> void:
	var model := load_shared_model(path)
	if model:
		await _check_character(model, run, hold, bones, path)


func _check_character(
	model: Node3D, run: String, hold: String, bones: Array, label: String
) -> void:
	var actor := Wielder.new(self, model)
	# One frame of the clip, so that any change of the aim is the solve's.
	var still: Animation = actor.player.get_animation(hold).duplicate()
	for track in still.get_track_count():
		while still.track_get_key_count(track) > 1:
			still.track_remove_key(track, 0)
	actor.player.get_animation_library("").add_animation("still", still)
	actor.player.get_animation(run).loop_mode = Animation.LOOP_LINEAR
	note("aim %.4f°, off hand %.4f mm" % await _check_aim(actor, run, "still", bones, label))
	# A weight on one arm pulls the hands apart, so only the IK can keep the grip.
	var weights := [Wielder.weight("Chest", 19), Wielder.weight("RightUpperArm", 1)]
	actor.held.unequip()
	await seconds(0.3)
	await _check_aim(actor, run, "still", bones, label, Wielder.solve({bone_weights = weights}))


## `bones` names the socket, the off hand and a foot. Returns the worst errors.
func _check_aim(
	actor: Wielder, run: String, hold: String, bones: Array, label: String, solve: Resource = null
) -> Array:
	var indices := bones.map(actor.skeleton.find_bone)
	actor.skeleton.reset_bone_poses()
	actor.player.play(hold)
	await frames(2)
	var level := actor.bone_at(indices[0])
	var grip := level.inverse() * actor.bone_at(indices[1]).origin
	if actor.held.get_found_bones().RightHand.is_empty():
		# The item is then at the forearm's end, an upper arm's length from the elbow.
		var forearm := actor.skeleton.get_bone_rest(indices[0])
		grip -= forearm.basis.inverse() * forearm.origin
	actor.player.play(run)
	actor.held.equip(Wielder.item({fallback_animation_name = hold, upper_body_solve = solve}))
	var worst := [0.0, 0.0]
	for degrees in range(-80, 81, 10):
		actor.held.aim_pitch = deg_to_rad(degrees)
		await frames(2)
		var item := actor.held.get_world_item().global_transform.orthonormalized()
		var wanted := Basis(Vector3.RIGHT, deg_to_rad(degrees)) * level.basis
		worst[0] = maxf(worst[0], Wielder.degrees_between(item.basis, wanted))
		worst[1] = maxf(
			worst[1], 1000 * (item * grip).distance_to(actor.bone_at(indices[1]).origin)
		)
		var foot := actor.skeleton.get_bone_global_pose(indices[2])
		check(actor.pose.bones[indices[2]].is_equal_approx(foot), label + ": legs untouched")
	check_less(worst[0], 0.1, label + ": aim, in degrees")
	check_less(worst[1], 1.0, label + ": off hand, in mm")
	return worst


func _sway(settings: Dictionary) -> float:
	var actor := Wielder.new(self)
	actor.held.equip(Wielder.item({upper_body_solve = Wielder.solve(settings)}))
	await frames(2)
	var still := actor.at("RightHand").basis
	actor.player.play("run")
	var worst := 0.0
	for i in 60:
		await frames(1)
		worst = maxf(worst, Wielder.degrees_between(actor.at("RightHand").basis, still))
	return worst


## A weight on one arm pulls the hands apart as the pitch changes.
func _slip(settings: Dictionary) -> float:
	var actor := Wielder.new(self)
	settings.bone_weights = [Wielder.weight("Chest", 4), Wielder.weight("RightUpperArm", 1)]
	actor.held.equip(Wielder.item({upper_body_solve = Wielder.solve(settings)}))
	await frames(2)
	var grip := actor.at("RightHand").inverse() * actor.at("LeftHand").origin
	actor.held.aim_pitch = deg_to_rad(-60)
	await frames(1)
	actor.held.aim_pitch = deg_to_rad(60)
	await frames(1)
	return (actor.at("RightHand") * grip).distance_to(actor.at("LeftHand").origin)
