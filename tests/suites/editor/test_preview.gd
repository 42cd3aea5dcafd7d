@tool
extends "res://support/editor_case.gd"
## The transition preview.

const StandIns := preload("res://support/stand_ins.gd")

var dock: EditorDock
var timeline: Range


func after_each():
	dock.make_visible()
	await frames(2)
	control("Rider").edited_resource = null
	await frames(2)
	dock.close()
	await super()


func control(control_name: String) -> Node:
	return dock.find_child(control_name, true, false)


## The previewed rider's root, or null.
func actor() -> Node3D:
	var stages := get_tree().root.find_children("TransitionPreview*", "SubViewport", true, false)
	return stages.back().get_child(0) if stages else null


## With no `rider`, the field is left empty.
func preview(top: Node, rider: Node = null):
	await open(top)
	await select(root.get_node("Car/Seat"))
	await run_action("Preview Transitions")
	dock = find_in_editor("EditorDock", "Transition Preview")[0]
	timeline = control("Timeline")
	if rider:
		control("Rider").edited_resource = load(save(rider))
	await frames(4)


func scrub(time: float):
	timeline.value = time
	await frames(2)


func choose(label: String):
	var list: OptionButton = control("Transition")
	var index := range(list.item_count).map(list.get_item_text).find(label)
	check(index >= 0, label)
	list.select(index)
	await frames(3)


func bone(role: String) -> Transform3D:
	var model: Node3D = actor().get_node("Model")
	var skeleton := Rigs.skeleton(model)
	return skeleton.global_transform * skeleton.get_bone_global_pose(Rigs.bone(model, role))


func head_turn() -> float:
	var skeleton := Rigs.skeleton(actor().get_node("Model"))
	var head := Rigs.bone(actor().get_node("Model"), "Head")
	var rest := skeleton.get_bone_rest(head).basis.get_rotation_quaternion()
	return rad_to_deg(rest.angle_to(skeleton.get_bone_pose_rotation(head)))


func test_a_slide_is_scrubbed_with_the_riders_own_settings():
	var player = character()
	add(player, RiderComponent.new(), "Rider", {slide_duration = 2.0, slide_arc_height = 0.5})
	await preview(level(), player)
	check_eq(timeline.max_value, 2.0)
	check(timeline.tooltip_text.contains("0.00 s  Mount.Event.Attach"), timeline.tooltip_text)
	await scrub(0)
	check_near(actor().global_position, Vector3(-1.55, 0, 0), 1e-3)
	check_near(bone("Hips").origin.y, 0.95, 0.05, "standing")
	await scrub(1)
	check_near(actor().global_position, Vector3(-1.025, 0.65, 0), 1e-3)
	await scrub(2)
	check_near(actor().global_position, Vector3(-0.5, 0.3, 0), 1e-3)
	check_less(bone("Hips").origin.y, 0.3 + 0.6, "sitting")
	await edit(root.get_node("Car/Seat"), "alignment", MountSeat3D.ALIGN_HIPS)
	check_near(bone("Hips").origin, Vector3(-0.5, 0.3, 0), 1e-3, "it follows edits")
	await choose("Get out: Right (assumed)")
	await scrub(2)
	check_near(actor().global_position, Vector3(1.55, 0, 0), 1e-3)
	check(timeline.tooltip_text.contains("2.00 s  Mount.Event.Detach"))


func test_a_clip_plays_with_its_warp_events_and_limb_targets():
	var top = level()
	var player = character()
	add(player, RiderComponent.new(), "Rider")
	var clip = Clips.head_turn(player.get_node("Model"), [0, 60], 2.0)
	var settings = {
		play_rate = 2.0,
		events = [Clips.event("Grab", 0.5), Clips.event(Clips.ATTACH, 1.5)],
		warp_windows = [Clips.window(MountWarpWindow.TARGET_SEAT, 0.8, 1.6)],
	}
	var seat = top.get_node("Car/Seat")
	seat.animation_set = Clips.set_of([Clips.entry(Clips.ENTER, clip, settings)])
	seat.left_hand_target = add(seat, Node3D.new(), "Grip", {position = Vector3(-0.2, 1.3, -0.3)})
	await preview(top, player)
	check_eq(control("Status").text, "Plays entry 0 of the seat's animation set.")
	check(timeline.tooltip_text.contains("0.25 s  Grab\n0.75 s  Mount.Event.Attach"))
	await scrub(0.3)
	check_near(actor().global_position, Vector3(-1.55, 0, 0), 1e-3, "before the window")
	for time in [0.8, 0.5, 1.0]:
		await scrub(time)
		check_near(head_turn(), 60.0 * time, 1.0)
	check_near(actor().global_position, Vector3(-0.5, 0.3, 0), 1e-3)
	check_near(bone("LeftHand").origin, root.get_node("Car/Seat/Grip").global_position, 2e-3)
	await edit(root.get_node("Car/Seat").animation_set.entries[0], "start_section", &"Nowhere")
	check(control("Status").text.contains("not a marker"))


func test_the_hands_end_on_a_steering_wheel():
	var top = level()
	var seat = top.get_node("Car/Seat")
	seat.steering_wheel = add(seat, Node3D.new(), "Wheel", {position = Vector3(0, 0.85, -0.42)})
	await preview(top, character())
	await scrub(timeline.max_value)
	for side in ["Left", "Right"]:
		var hand = root.get_node("Car/Seat/Wheel").to_local(bone(side + "Hand").origin)
		check_near(hand, Vector3(-0.17 if side == "Left" else 0.17, 0.06, 0), 0.13, side)


func test_a_shuffle_goes_from_seat_to_seat():
	var top = level()
	var other = add(top.get_node("Car"), MountSeat3D.new(), "Other", {position = Vector3.UP})
	top.get_node("Car/Seat").shuffle_targets = [other]
	var player = character()
	add(player, RiderComponent.new(), "Rider")
	await preview(top, player)
	await choose("Shuffle to Other")
	await scrub(0)
	check_near(actor().global_position, Vector3(-0.5, 0.3, 0), 1e-3)
	control("Play").button_pressed = true
	await until(func(): return actor().global_position.is_equal_approx(Vector3.UP), 1.0)
	control("Play").button_pressed = false


func test_it_saves_nothing_and_leaves_nothing():
	var top = level()
	var door = add(top.get_node("Car"), MeshInstance3D.new(), "Door", {mesh = BoxMesh.new()})
	var settings = {door = door, door_open_offset = Vector3.UP, position = Vector3.LEFT}
	add(top.get_node("Car/Seat"), MountEntryPoint3D.new(), "Entry", settings)
	await preview(top, character())
	await scrub(0.3)
	check(not root.is_ancestor_of(actor()))
	check_eq(actor().get_world_3d(), root.get_world_3d())
	var path := root.scene_file_path
	EditorInterface.save_scene_as(path, false)
	var during := FileAccess.get_file_as_string(path)
	control("Close").pressed.emit()
	await frames(4)
	check_eq(actor(), null)
	EditorInterface.save_scene_as(path, false)
	check_eq(FileAccess.get_file_as_string(path), during)
	var manager := EditorInterface.get_editor_undo_redo()
	check(not manager.get_history_undo_redo(manager.get_object_history_id(root)).has_undo())


func test_the_rider_is_remembered():
	await preview(level(), character())
	dock.close()
	await frames(2)
	control("Rider").edited_resource = null
	await run_action("Preview Transitions")
	check(actor() != null)


func test_it_says_what_is_missing():
	await preview(level(), add(self, Control.new(), "Hud"))
	check(control("Status").text.contains("has no character"))
	control("Rider").edited_resource = load(save(character()))
	await frames(4)
	EditorInterface.get_selection().clear()
	root.get_node("Car").free()
	await frames(4)
	check_eq(control("Status").text, "Select a mount that has a seat.")
	check_eq(actor(), null)


func test_a_natural_rider_is_shown_in_its_move():
	var player = character()
	add(player, RiderComponent.new(), "Rider", {transition_style = RiderComponent.STYLE_NATURAL})
	await preview(level(), player)
	check(control("Status").text.contains("plays a move: step in"), control("Status").text)
	check_near(timeline.max_value, 1.9, 1.1)
	await scrub(0.0)
	var standing := bone("Hips").origin
	var widest := 0.0
	for tenth in range(1, 10):
		await scrub(timeline.max_value * tenth / 10.0)
		widest = maxf(widest, bone("RightFoot").origin.y - bone("LeftFoot").origin.y)
	check(widest > 0.2, "the inner leg goes in first")
	await scrub(timeline.max_value)
	check_near(bone("Hips").origin.x, -0.5, 0.01)
	check(bone("LeftLowerLeg").origin.z < -0.3, "it ends seated")
	await scrub(0.0)
	check_near(bone("Hips").origin, standing, 0.001)


func test_it_opens_with_the_open_scenes_character_seated():
	var top = level()
	var player = add(top, character(), "Hero", {position = Vector3(5, 0, 0)})
	add(player, RiderComponent.new(), "Rider", {slide_duration = 2.0})
	await preview(top)
	check_eq([actor().name, timeline.value], [&"Hero", 2.0])
	check_near(actor().global_position, Vector3(-0.5, 0.3, 0), 1e-3)
	check_eq(root.get_node("Hero").position, Vector3(5, 0, 0), "the scene's own stays")
	await edit(root.get_node("Hero/Rider"), "slide_duration", 3.0)
	check_eq(timeline.value, 3.0, "it follows the character's settings, and stays seated")
	await choose("Get out: Left (assumed)")
	check_eq(timeline.value, 0.0)


func test_a_scene_with_no_character_gets_a_stand_in():
	await preview(level())
	check_eq(actor().name, &"StandIn")
	check(control("Status").text.ends_with("plays a move: step in."), control("Status").text)


func test_a_spawned_player_is_shown_with_the_model_that_it_swaps_in():
	await preview(level())
	var player: Node = load("res://addons/ride_and_wield/starter/player.tscn").instantiate()
	player.model_scene = load(save(Rigs.humanoid({scheme = "unreal"})))
	var script := GDScript.new()
	script.source_code = "extends Node\n@export var player_scene: PackedScene"
	script.reload()
	var spawner = add(root, Node.new(), "Spawner", {script = script})
	var packed := PackedScene.new()
	packed.pack(player)
	player.free()
	await edit(spawner, "player_scene", packed)
	var skeletons := actor().find_children("*", "Skeleton3D", true, false)
	check_eq([actor().name, skeletons.size()], [&"Player", 1])
	check(skeletons[0].find_bone("pelvis") >= 0)


func test_a_whole_level_is_refused_as_the_rider():
	await preview(level())
	for has_component in [true, false]:
		var other = level()
		var player = add(other, character(), "Hero")
		if has_component:
			add(player, RiderComponent.new(), "Rider")
		control("Rider").edited_resource = load(save(other))
		await frames(4)
		check(control("Status").text.contains("a whole level"), control("Status").text)
		check_eq(actor(), null)


func test_a_rider_that_is_no_humanoid_is_named_as_such():
	await preview(level(), boxes("Barrel", [[Vector3.ZERO, Vector3.ONE]]))
	check(control("Status").text.contains("Barrel is no humanoid"), control("Status").text)
	check(actor() != null, "it still rides")


func test_a_chosen_scene_is_shown_with_the_changes_in_its_own_tab():
	var player = character()
	add(player, RiderComponent.new(), "Rider")
	await open(player)
	await edit(root.get_node("Rider"), "slide_duration", 2.5)
	var file := root.scene_file_path
	await preview(level())
	control("Rider").edited_resource = load(file)
	await frames(4)
	check_eq(timeline.max_value, 2.5)


func test_an_animal_is_no_humanoid_and_a_stocky_knight_is_one():
	await preview(level(), StandIns.horse())
	check(control("Status").text.contains("is no humanoid"), control("Status").text)
	control("Rider").edited_resource = load(save(StandIns.stocky_knight()))
	await frames(4)
	check(not control("Status").text.contains("is no humanoid"), control("Status").text)


func test_a_click_that_is_over_within_a_frame_moves_the_timeline():
	await preview(level())
	var at := timeline.get_global_rect().get_center()
	for is_pressed in [true, false]:
		var values := {position = at, pressed = is_pressed, button_index = MOUSE_BUTTON_LEFT}
		timeline.get_viewport().push_input(Clips.with(InputEventMouseButton.new(), values))
	await frames(2)
	check_near(timeline.ratio, 0.5, 0.01)
