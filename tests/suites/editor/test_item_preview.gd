@tool
extends "res://support/item_editor_case.gd"
## The item preview: who holds the item, dragging its parts, and the dock's edits.

var item: NativeFirstPersonItemConfig

var _bones := {}


func preview(top: Node, kind := "rifle"):
	await open(top)
	item = await make_item(mesh_node(kind))
	await settle()


func item_frame() -> Transform3D:
	return held().get_world_item().get_parent().global_transform


## Where a bone is drawn, in the item's frame.
func bone(bone_name: String) -> Vector3:
	var skeleton: Skeleton3D = held().get_world_item().get_parent().get_parent()
	var note := func():
		_bones[bone_name] = skeleton.get_bone_global_pose(skeleton.find_bone(bone_name))
	skeleton.skeleton_updated.connect(note)
	await frames(2)
	skeleton.skeleton_updated.disconnect(note)
	return item_frame().affine_inverse() * skeleton.global_transform * _bones[bone_name].origin


## Where a point of the item's frame is seen, in the editor's window.
func pixel(point: Vector3) -> Vector2:
	return (
		control("View").global_position + control("Camera").unproject_position(item_frame() * point)
	)


func button(at: Vector2, is_pressed: bool, index := MOUSE_BUTTON_LEFT):
	var values := {position = at, global_position = at, pressed = is_pressed, button_index = index}
	dock.get_viewport().push_input(Clips.with(InputEventMouseButton.new(), values))
	await frames(3)


func move(to: Vector2):
	var values := {position = to, global_position = to, button_mask = MOUSE_BUTTON_MASK_LEFT}
	dock.get_viewport().push_input(Clips.with(InputEventMouseMotion.new(), values))
	await frames(3)


func drag(from: Vector2, to: Vector2):
	await button(from, true)
	await move(from.lerp(to, 0.5))
	await move(to)
	await button(to, false)
	await settle()


func test_the_open_scenes_character_holds_it_in_both_views():
	await preview(character())
	check_eq([held().get_parent().name, held().item], [&"Player", item])
	check(status().begins_with("Drag"), status())
	check_near(await bone("RightHand"), item.main_grip.position, 0.13)
	check_near(await bone("LeftHand"), item.off_grip.position, 0.13)
	check_near(-item_frame().basis.z, Vector3.FORWARD, 0.01)
	var eyes: Camera3D = control("FirstPersonViewport").get_camera_3d()
	var seen := held().get_first_person_item()
	check(eyes.is_ancestor_of(seen) and seen.is_visible_in_tree(), "the inset is the game's view")


func test_a_stand_in_holds_it_where_there_is_no_character():
	await preview(level())
	check_eq(held().get_parent().name, &"StandIn")
	check_near(await bone("RightMiddleDistal"), item.main_grip.position, 0.05, "fingers close")
	check(control("Give").disabled)


func test_a_grip_is_dragged_with_the_hand_following_and_is_undone():
	await preview(character())
	var before: Vector3 = item.off_grip.position
	var wrist := await bone("LeftHand")
	var wanted := before + Vector3(0, 0, 0.07)
	var to := pixel(wanted)
	await button(pixel(before), true)
	await move(to)
	check_near(item.off_grip.position, wanted, 0.003)
	check_near(await bone("LeftHand"), wrist + Vector3(0, 0, 0.07), 0.03, "before the release")
	await button(to, false)
	await undo()
	check_eq(item.off_grip.position, before)
	check_near(await bone("LeftHand"), wrist, 0.01)
	await redo()
	EditorInterface.save_scene_as(root.scene_file_path, false)
	var saved = ResourceLoader.load(item.resource_path, "", ResourceLoader.CACHE_MODE_IGNORE)
	check_near(saved.off_grip.position, wanted, 0.003, "it is saved with the scene")


func test_the_main_grip_stays_under_the_mouse_and_a_right_click_cancels():
	await preview(character(), "pistol")
	await press_two_hands(false)
	var before: Vector3 = item.main_grip.position
	var to := pixel(before + Vector3(0, 0.05, -0.08))
	await button(pixel(before), true)
	await move(to)
	await frames(10)
	check_less(pixel(item.main_grip.position).distance_to(to), 1.5)
	await button(to, true, MOUSE_BUTTON_RIGHT)
	await button(to, false, MOUSE_BUTTON_RIGHT)
	await button(to, false)
	check_eq(item.main_grip.position, before)


func test_an_arrow_moves_along_one_axis_and_a_ring_turns():
	await preview(character(), "sword")
	var before: Vector3 = item.main_grip.position
	await drag(pixel(before), pixel(before))
	check_eq(item.main_grip.position, before, "a click only selects")
	var up := (pixel(before + Vector3.UP * 0.01) - pixel(before)) * 100.0
	var on_arrow := pixel(before) + up.normalized() * 20.0
	await drag(on_arrow, on_arrow + up * 0.04 + up.orthogonal() * 0.05)
	check_near(item.main_grip.position, before + Vector3.UP * 0.04, 0.004)
	var at: Vector3 = item.main_grip.position
	var radius := 34.0 / (pixel(at + Vector3.UP * 0.01) - pixel(at)).length() * 0.01
	var spoke := Vector3(0, -1, -1).normalized() * radius
	await drag(pixel(at + spoke), pixel(at + spoke.rotated(Vector3.RIGHT, 0.4)))
	check_near(item.main_grip.rotation, Vector3(0.4, 0, 0), 0.15)


func test_a_dragged_sight_comes_onto_the_insets_axis():
	await preview(character())
	var top: float = item.world_mesh.get_aabb().end.y
	var sight := Vector3(0, top, item.main_grip.position.z)
	await drag(pixel(sight), pixel(sight + Vector3(0, 0.02, -0.05)))
	check_near(item.sight_position, sight + Vector3(0, 0.02, -0.05), 0.003)
	control("Aim").value = 30
	await choose("Show", "Aimed")
	var seen := held().get_first_person_item().to_global(item.sight_position)
	check_near(control("Eyes").to_local(seen), Vector3(0, 0, -item.sight_distance), 0.005)
	check_near(item_frame().basis.z.y, -0.5, 0.02, "others see it aimed up")


func test_each_hold_and_holster_is_shown():
	await preview(character())
	var places := []
	for hold in ["Pistol", "Rifle", "One Hand", "Melee", "Shoulder", "Carry"]:
		await choose("Hold", hold)
		check_eq(item.hold_style, places.size() + 1)
		var here := item_frame().origin
		check(places.all(func(place): return place.distance_to(here) > 0.01), hold)
		places.append(here)
	await undo()
	check_eq(control("Hold").text, "Shoulder")
	await choose("Show", "Lowered")
	check(item_frame().basis.z.dot(Vector3.BACK) < 0.95, "lowered")
	await choose("Show", "Holstered")
	check(held().get_holstered_item(item).global_position.z > 0.05, "on the back")
	await choose("Holster", "Hip")
	check(held().get_holstered_item(item).global_position.x > 0.1, "on the hip")
	await choose("Holster", "None")
	check(status().contains("Choose a Holster"), status())


func press_two_hands(is_on: bool):
	control("Two Hands").button_pressed = is_on
	await settle()


func test_the_model_is_resized_and_turned_with_no_number():
	await preview(character())
	var grip: Vector3 = item.off_grip.position
	check_near(control("Length").value, 0.833, 0.002)
	control("Length").value /= 2.0
	await frames(4)
	check_near(item.first_person_transform.basis.get_scale(), Vector3.ONE * 0.5, 0.002)
	check_near(item.off_grip.position, grip / 2.0, 0.001)
	await undo()
	await press("Turn")
	check_eq(item.world_transform.basis * Vector3.FORWARD, Vector3.LEFT)
	for _quarter in 3:
		await press("Turn")
	check_eq(item.world_transform, Transform3D.IDENTITY)
	await press_two_hands(false)
	check_eq(item.off_grip, null)
	await press("Fit Grips")
	check_near(item.off_grip.position, grip, 0.002)


func test_giving_it_makes_a_holder_and_is_one_step():
	await preview(character())
	check_eq(control("Give").text, "Give to Player")
	await press("Give")
	var own: HeldItemComponent = root.get_node("HeldItemComponent")
	check_eq([own.item, own.equippable_items, own.carried_items], [item, [item], [item]])
	var torch := await make_item(mesh_node("torch"))
	await press("Give")
	check_eq([own.item, own.equippable_items, own.carried_items], [torch, [item, torch], [item]])
	await undo()
	check_eq([own.item, own.equippable_items], [item, [item]])
	await select(root)
	await run_action("Preview Item")
	check_eq(held().item, item)


func test_giving_it_to_an_instance_changes_the_characters_own_scene():
	var player = character()
	add(player, HeldItemComponent.new(), "Held")
	var file := save(player)
	await preview(level())
	add(root, load(file).instantiate(), "Hero")
	await frames(4)
	await press("Give")
	check_eq([root.scene_file_path, root.get_node("Held").item], [file, item])


func test_it_saves_nothing_and_leaves_nothing():
	var player = character()
	add(player, HeldItemComponent.new(), "Held", {tags = ["Mine"]})
	await open(player)
	var path := root.scene_file_path
	EditorInterface.save_scene_as(path, false)
	var before := FileAccess.get_file_as_string(path)
	item = await make_item(mesh_node("rifle"))
	await choose("Show", "Aimed")
	EditorInterface.save_scene_as(path, false)
	check_eq(FileAccess.get_file_as_string(path), before)
	check(not root.is_ancestor_of(held()) and held().aiming)
	await press("Close")
	check_eq(held(), null)


func test_it_says_what_is_wrong():
	await preview(character())
	control("Character").edited_resource = load(save(boxes("Turret", [[Vector3.UP, Vector3.ONE]])))
	await frames(4)
	check(status().contains("Turret is no humanoid"), status())
	control("Character").edited_resource = load(save(level()))
	await frames(4)
	check(status().contains("a whole level"), status())
	control("Character").edited_resource = null
	await edit(item, "world_mesh", null)
	check(status().contains("world_mesh"), status())
	check_eq(held().item, null)


func test_a_characters_own_settings_do_not_stop_the_pose():
	var player = character()
	var settings = {
		pose_detail = HeldItemComponent.DETAIL_AUTOMATIC, left_handed = true, pose_weight = 0.0
	}
	add(player, HeldItemComponent.new(), "Held", settings).clock = HeldItemComponent.CLOCK_MANUAL
	await preview(player)
	await choose("Show", "Aimed")
	check_eq(held().get_aim_amount(), 1.0)
	check_near(await bone("RightHand"), item.main_grip.position, 0.13)


func test_a_given_item_takes_the_place_of_the_one_in_its_holster():
	var starter := "res://addons/ride_and_wield/starter/%s.tres"
	var both: Array[NativeFirstPersonItemConfig] = [
		load(starter % "rifle"), load(starter % "pistol")
	]
	var player = character()
	add(player, HeldItemComponent.new(), "Held", {carried_items = both, equippable_items = both})
	await preview(player, "pistol")
	await press("Give")
	var own: HeldItemComponent = root.get_node("Held")
	check_eq([own.carried_items, own.equippable_items], [[both[0], item], both + [item]])
	check(has_toast("Player now starts with Thing in hand.\nIt takes the holster of"))
	await undo()
	check_eq(own.carried_items, both)


func test_the_item_is_ready_at_once_and_the_camera_stays_still():
	await open(character())
	item = await make_item(mesh_node("pistol"))
	var first := [item_frame().origin, control("Camera").position]
	await settle()
	check_near(item_frame().origin, first[0], 0.01, "no draw")
	check_near(control("Camera").position, first[1], 0.02)
	await edit(item.main_grip, "position", item.main_grip.position + Vector3.UP * 0.002)
	await undo()
	check_near(control("Camera").position, first[1], 0.02, "after an undo")
	await press("Give")
	check_near(item_frame().origin, first[0], 0.01, "after Give")
