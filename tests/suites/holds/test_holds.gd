extends "res://support/hold_case.gd"
## The poses of the holds, and how they meet tags, clips, seats and bad luck.


func test_each_hold_has_its_item_where_it_belongs() -> void:
	var actor := example()
	var found := {}
	for kind in Items.KINDS:
		actor.held.item = Items.simple(kind)
		await frames(2)
		found[kind] = item_frame(actor)
		found[kind].origin -= place(actor, "RightUpperArm")
	check(found.pistol.origin.z < -0.4 and found.pistol.origin.y > -0.1)
	check_less((found.rifle * Vector3(0, 0.03, 0.26)).length(), 0.17, "the stock")
	check(found.torch.origin.y < -0.1 and found.torch.origin.z < -0.3)
	check(found.sword.basis.y.y > 0.8 and found.sword.basis.y.z < 0, "the blade is up")
	check_near(found.launcher * Vector3(0, 0.12, 0.35), Vector3(0, 0.12, 0), 0.06, "the tube")
	check_near(found.crate.origin.x, -0.19, 0.05)


func test_the_manuals_first_example_works_as_written() -> void:
	var page := ProjectSettings.globalize_path("res://").path_join("../docs/holds.md")
	var code := FileAccess.get_file_as_string(page).get_slice("```gdscript\n", 1).get_slice(
		"```", 0
	)
	var script := GDScript.new()
	script.source_code = "extends Node\nfunc run() -> void:\n" + code.indent("\t")
	check_eq(script.reload(), OK)
	var actor := example()
	var runner: Node = script.new()
	actor.add_child(runner)
	actor.held.name = "HeldItemComponent"
	actor.held.actor = actor
	actor.held.reparent(runner)
	runner.run()
	await frames(3)
	check_less(aim_error(actor), 0.5)
	check_near(gap(actor, actor.held.item.off_grip, "LeftMiddleDistal"), 0.012, 0.02)


func test_one_hand_leaves_the_other_arm_and_the_legs_alone() -> void:
	var actors := [example(), example(Items.simple("torch"))]
	for actor: Wielder in actors:
		actor.player.play("run")
	await frames(12)
	for role: String in ["LeftUpperArm", "LeftLowerArm", "LeftRingProximal", "RightUpperLeg"]:
		var index := bone(actors[0], role)
		check_near(actors[1].pose.turn(index), actors[0].pose.turn(index), 0.01, role)


func test_a_free_arm_goes_on_hanging_as_the_chest_follows_the_aim() -> void:
	var actor := example(Items.simple("torch"))
	actor.player.play("idle")
	await frames(12)
	var way := func() -> Vector3: return place(actor, "LeftHand") - place(actor, "LeftUpperArm")
	var level: Vector3 = way.call()
	for degrees: int in [-80, 80]:
		actor.held.aim_pitch = deg_to_rad(degrees)
		await frames(2)
		check_less(rad_to_deg(level.angle_to(way.call())), 10.0, "at %d°" % degrees)


func test_the_arms_and_the_head_take_a_share_of_the_aim() -> void:
	var actor := example(Items.simple("rifle"))
	for degrees: int in [-80, 80]:
		actor.held.aim_pitch = deg_to_rad(degrees)
		actor.held.aim_yaw = degrees / 100.0
		await frames(2)
		var tilt := func(role: String) -> float:
			return rad_to_deg(actor.bone_at(bone(actor, role)).basis.y.angle_to(Vector3.UP))
		check_less(aim_error(actor), 0.5)
		check_near(tilt.call("UpperChest"), 48 if degrees < 0 else 30, 5)
		check_near(tilt.call("Head"), 68, 10)


func test_aiming_brings_the_sight_up_to_the_eye() -> void:
	for kind: String in ["pistol", "rifle"]:
		var item := Items.simple(kind)
		item.sight_position = Vector3(0, 0.102 if kind == "pistol" else 0.128, 0)
		var actor := example(item)
		var miss := func() -> float:
			var eye := actor.bone_at(bone(actor, "Head")) * Vector3(-0.04, 0.11, 0.1)
			var away := item_frame(actor).affine_inverse() * eye - item.sight_position
			return Vector2(away.x, away.y).length()
		await frames(2)
		check(miss.call() > 0.08, kind)
		actor.held.aiming = true
		await game_seconds(0.25)
		check_less(miss.call(), 0.07, kind)


func test_a_sprint_lowers_the_item_alike_at_every_frame_rate() -> void:
	var halfway: Array[Vector3] = []
	for rate in RATES:
		set_rate(rate)
		var actor := Wielder.new(self)
		actor.held.item = Items.simple("rifle")
		await frames(2)
		var ready := item_frame(actor).origin
		actor.held.add_tag("State.Lowered" if rate == 60 else "State.Sprinting")
		await frames(roundi(rate * 0.1))
		halfway.append(item_frame(actor).origin)
		await game_seconds(0.4)
		check(item_frame(actor).origin.y < ready.y - 0.1 and aim_error(actor) > 30)
		check(halfway[-1].y < ready.y - 0.01 and halfway[-1].y > item_frame(actor).origin.y + 0.01)
		check_near(halfway[-1], halfway[0], 0.002)
		actor.held.tags = []
		await game_seconds(0.4)
		check_near(item_frame(actor).origin, ready, 0.001)


func test_a_sprint_leaves_a_clips_pose_alone() -> void:
	var actor := Wielder.new(self)
	actor.held.item = Wielder.item({main_grip = Items.grip(Vector3.ZERO)})
	await frames(2)
	var ready := item_frame(actor).origin
	actor.held.tags = ["State.Sprinting", "State.Lowered"]
	await game_seconds(0.4)
	check_near(item_frame(actor).origin, ready, 0.0001)


func test_the_stock_comes_from_the_bounds_unless_it_is_given() -> void:
	var item := Items.simple("rifle")
	var actor := example(item)
	await frames(2)
	var bounds := item.world_mesh.get_aabb()
	var shoulder := item_frame(actor) * Vector3(0, 0.3 * bounds.end.y, bounds.end.z)
	item.stock_position = Vector3(0, 0.09, bounds.end.z + 0.04)
	await frames(3)
	check_near(item_frame(actor) * item.stock_position, shoulder, 0.02)


func test_a_custom_hold_places_the_main_grip_in_arm_lengths() -> void:
	var item := Items.simple("torch")
	item.custom_hold = HoldPosture.new()
	item.custom_hold.ready_position = Vector3(0.6, 0.3, -0.7)
	item.custom_hold.ready_rotation = Vector3(0.3, 0, 0)
	var actor := Wielder.new(self)
	actor.held.item = item
	for state: String in ["ready", "aimed", "lowered"]:
		actor.held.aiming = state == "aimed"
		actor.held.tags = ["State.Lowered"] if state == "lowered" else []
		await game_seconds(0.4)
		var from_shoulders := item_frame(actor).origin - Vector3(0, 1.45, 0)
		check_near(from_shoulders, item.custom_hold.get(state + "_position") * 0.54, 0.02, state)
		var turn := Basis.from_euler(item.custom_hold.get(state + "_rotation"))
		check_less(Wielder.degrees_between(item_frame(actor).basis, turn), 2.0, state)


func test_a_matching_entry_wins_and_fades_in_and_out_with_no_jump() -> void:
	var plain := Wielder.new(self)
	plain.held.item = Wielder.item()
	var actor := Wielder.new(self)
	var item := Items.simple("torch")
	item.held_poses = [Wielder.entry("Guard", "hold")]
	actor.held.item = item
	for each: Wielder in [plain, actor]:
		each.held.aim_pitch = 0.6
	await frames(2)
	var own := actor.at("RightHand").origin
	check_eq(actor.held.get_held_pose_animation(), null)
	for wanted: Vector3 in [plain.at("RightHand").origin, own]:
		actor.held.tags = [] if wanted == own else ["Guard"]
		for frame in 20:
			var before := actor.at("RightHand").origin
			await frames(1)
			check_less(actor.at("RightHand").origin.distance_to(before), 0.07)
		check_near(actor.at("RightHand").origin, wanted, 0.001)


func test_an_action_over_a_hold_keeps_the_aim_and_the_off_hand() -> void:
	var actor := Wielder.new(self)
	actor.held.item = Items.simple("rifle")
	actor.held.aim_pitch = 0.7
	await frames(2)
	var wrist := on_grip(actor, actor.held.item.off_grip, "LeftHand")
	var nod := Rigs.clip(actor.model, {"Head": Vector3(40, 0, 0)}, 0.5)
	nod.loop_mode = Animation.LOOP_NONE
	actor.held.play_action(nod)
	await game_seconds(0.3)
	check_near(actor.turn("Head"), 40, 0.1)
	for frame in 40:
		await frames(1)
		check_less(aim_error(actor), 0.5)
		check_near(on_grip(actor, actor.held.item.off_grip, "LeftHand"), wrist, 0.03)
	check_less(actor.turn("Head"), 25)


func test_a_hold_fades_out_after_an_unequip() -> void:
	var actor := Wielder.new(self)
	actor.held.item = Items.simple("pistol")
	await frames(2)
	var raised := actor.turn("RightUpperArm")
	actor.held.unequip()
	await frames(6)
	check_near(actor.turn("RightUpperArm"), raised / 2, raised / 4)
	await game_seconds(0.2)
	check_less(actor.turn("RightUpperArm"), 0.01)


func test_a_driver_steers_with_one_hand_and_a_passenger_aims_with_both() -> void:
	var actor := example()
	var car := Node3D.new()
	var seat: MountSeat3D = Wielder.with(
		MountSeat3D.new(),
		{
			posture = MountSeat3D.POSTURE_SIT,
			alignment = MountSeat3D.ALIGN_HIPS,
			item_policy = MountSeat3D.ITEMS_ALLOW
		}
	)
	car.add_child(MountableComponent.new())
	car.add_child(seat)
	Cast.add_wheel(seat, Vector3(0, 0.35, -0.4))
	add_child(car)
	actor.add_child(Wielder.with(RiderComponent.new(), {starting_seat = seat}))
	actor.held.aim_pitch = 0.2
	actor.held.aim_yaw = -0.4
	for kind: String in ["pistol", "rifle"]:
		actor.held.item = Items.simple(kind)
		actor.held.aiming = kind == "rifle"
		await game_seconds(0.6)
		var wrist := actor.global_transform * place(actor, "LeftHand")
		var from_wheel := wrist.distance_to(seat.left_hand_target.global_position)
		var from_grip := on_grip(actor, actor.held.item.off_grip, "LeftHand").length()
		check_less(aim_error(actor), 0.5, kind)
		check_less(from_wheel if kind == "pistol" else from_grip, 0.13, kind)


func test_a_bad_key_in_the_characters_own_pose_does_not_outlast_its_frame() -> void:
	var actor := Wielder.new(self)
	actor.held.item = Items.simple("rifle")
	var chest := Rigs.bone(actor.model, "Chest")
	for bad: Vector3 in [Vector3.ONE * NAN, Vector3.ONE * 1e30]:
		actor.skeleton.set_bone_pose_position(chest, bad)
		await frames(2)
		actor.skeleton.reset_bone_poses()
		await frames(2)
		check_less(aim_error(actor), 0.5)


func test_a_rig_with_no_elbows_warns_once_and_still_shows_the_item() -> void:
	var actor := Wielder.new(self, {without = ["LowerArm", "Hand", "Shoulder"]})
	expect_warning("hold_style needs an arm with an elbow")
	actor.held.item = Items.simple("pistol")
	actor.held.add_tag("State.Sprinting")
	await frames(3)
	check(actor.held.get_world_item().is_visible_in_tree())
	check_less(aim_error(actor), 0.5)
