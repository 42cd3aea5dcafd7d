@tool
extends "res://support/editor_case.gd"
## Warnings come and go in the Scene dock as the scene is edited.

const Wielder := preload("res://support/wielder.gd")


## Each fault is an object, a property, a wrong value, and what `node` must then warn of.
func check_faults(node, faults):
	await check_warns(node)
	for fault in faults:
		await edit(fault[0], fault[1], fault[2])
		await check_warns(node, fault[3])
		await undo()
		await check_warns(node)


func level_with_player():
	var top = level()
	top.add_child(character())
	return top


func test_mount():
	await open(level())
	var mount = root.get_node("Car/Mountable")
	var seat = root.get_node("Car/Seat")
	var no_clip = Clips.set_of([Clips.entry(Clips.ENTER, null)])
	await check_faults(
		mount,
		[
			[mount, "linked_parent", root, "is not a mount"],
			[mount, "linked_parent", mount, "makes a loop"],
			[mount, "max_exit_speed", -1.0, "negative"],
			[mount, "animation_set", no_clip, "it has no clip"],
		]
	)
	await check_warns(add(root.get_node("Car"), MountableComponent.new(), "Twin"), "already has")
	root.get_node("Car/Twin").free()
	var ring = [seat, add(seat.get_parent(), MountSeat3D.new(), "B")]
	ring.append(add(seat.get_parent(), MountSeat3D.new(), "C"))
	for index in 3:
		await edit(ring[index], "shuffle_targets", [ring[index - 1]])
	await check_warns(mount, "no way in")


func test_warnings_follow_the_tree():
	await open(level())
	var mount = root.get_node("Car/Mountable")
	var seat = root.get_node("Car/Seat")
	seat.reparent(root)
	await check_warns(mount, "has no seat")
	await check_warns(seat, "belongs to no mount")
	seat.reparent(root.get_node("Car"))
	await check_warns(mount)
	await check_warns(seat)
	mount.reparent(add(root, Node.new(), "Plain"))
	await check_warns(mount, "has no actor")


func test_a_resource_deep_inside_refreshes_its_node():
	var top = level()
	var events = {events = [Clips.event("Step", 0.5)]}
	top.get_node("Car/Seat").animation_set = Clips.set_of(
		[Clips.entry(Clips.ENTER, Clips.blank(), events)]
	)
	await open(top)
	var seat = root.get_node("Car/Seat")
	var entry = seat.animation_set.entries[0]
	await check_faults(
		seat,
		[
			[entry.events[0], "time", 9.0, "outside the clip"],
			[entry, "phase_tag", &"Enter", "names no phase"],
			[entry, "start_section", &"Nowhere", "not a marker"],
			[
				entry,
				"warp_windows",
				Array([MountWarpWindow.new()], TYPE_OBJECT, "MountWarpWindow", null),
				"is ignored"
			],
		]
	)


func test_seat():
	await open(level())
	var seat = root.get_node("Car/Seat")
	var entry = add(seat, MountEntryPoint3D.new(), "Entry")
	await check_faults(
		seat,
		[
			[seat, "shuffle_targets", [seat], "the seat itself"],
			[seat, "shuffle_targets", [add(root, MountSeat3D.new(), "Loose")], "another mount"],
			[seat, "anim_layer", Clips.packed(add(self, Node.new(), "Root")), "Make its root"],
			[entry, "can_enter", false, "No entry point has"],
		]
	)


func test_entry_point():
	await open(level())
	var seat = root.get_node("Car/Seat")
	var door = add(root.get_node("Car"), Node3D.new(), "Door")
	var settings = {can_exit = false, door = door, door_open_offset = Vector3.UP}
	var entry = add(seat, MountEntryPoint3D.new(), "Entry", settings)
	await check_faults(
		entry,
		[
			[entry, "can_enter", false, "never used"],
			[entry, "door_open_offset", Vector3.ZERO, "would not move"],
			[entry, "door_swing_time", -1.0, "moves at once"],
			[entry, "door", seat, "would swing with it"],
			[seat, "entry_points", [add(door, MountEntryPoint3D.new(), "Other")], "No seat uses"],
		]
	)


func test_rider():
	await open(level_with_player())
	var player = root.get_node("Player")
	var rider = add(player, RiderComponent.new(), "Rider")
	var seat = root.get_node("Car/Seat")
	add(add(root, Node3D.new(), "Other"), RiderComponent.new(), "Rider", {starting_seat = seat})
	var misnamed = Clips.set_of([Clips.entry(Clips.ENTER, null, {animation_name = "climb"})])
	await check_faults(
		rider,
		[
			[rider, "reach", -1.0, "nothing is in reach"],
			[rider, "slide_duration", 0.0, "end at once"],
			[rider, "slide_arc_height", INF, "not finite"],
			[rider, "model", seat, "not beneath the actor"],
			[rider, "starting_seat", seat, "Another rider"],
			[rider, "starting_seat", add(player, MountSeat3D.new(), "Back"), "ride itself"],
			[rider, "animation_set", misnamed, '"climb" is not a clip'],
			[player.get_node("Model"), "rotation", Vector3.ZERO, "sit backwards"],
		]
	)


func test_pose_layer():
	await open(character())
	var layer = add(Rigs.skeleton(root.get_node("Model")), PoseLayer3D.new(), "Layer")
	await check_faults(layer, [[layer, "branch_root", &"Tail", "Tail"]])


func test_held_item():
	await open(character())
	var held = add(root, HeldItemComponent.new(), "Held", {item = Wielder.item()})
	await check_faults(
		held,
		[
			[held, "socket_bone", &"Tail", "Tail"],
			[held.item, "world_mesh", null, "world_mesh"],
			[held.item, "fallback_animation_name", &"juggle", "juggle"],
		]
	)


func test_first_person_camera():
	await open(character())
	var view = add(root, FirstPersonCameraComponent.new(), "View")
	await check_warns(view, "Camera3D")
	add(root, Camera3D.new(), "Camera")
	view.profile = FirstPersonCameraProfile.new()
	await check_faults(
		view,
		[
			[view, "camera_socket_bone", &"Tail", "Tail"],
			[view, "owner_layer", 20, "layer"],
			[view.profile, "first_person_fov", 0.0, "first_person_fov"],
			[view.profile.anchors[0], "bone", &"Tail", "Tail"],
		]
	)


func test_a_rig_with_swapped_sides_does_not_warn_but_a_wrong_bone_map_does():
	var top = level()
	var player = add(top, Node3D.new(), "Player")
	var model = preload("res://support/odd_rigs.gd").shaped("swapped_with_no_toes")
	add(player, model, "Model", {rotation = Vector3(0, PI, 0)})
	add(player, RiderComponent.new(), "Rider")
	add(player, HeldItemComponent.new(), "Items", {item = Wielder.item()})
	await open(top)
	var map := BoneMap.new()
	map.profile = SkeletonProfileHumanoid.new()
	map.set_skeleton_bone_name("Head", "skull")
	for component in [root.get_node("Player/Rider"), root.get_node("Player/Items")]:
		await check_faults(component, [[component, "bone_map", map, "skull"]])


func test_the_starters_player_warns_of_a_model_that_is_no_humanoid():
	EditorInterface.open_scene_from_path("res://addons/ride_and_wield/starter/player.tscn")
	await frames(4)
	var figure := root.get_node("Figure")
	await edit(root, "model_scene", load(save(boxes("Crate", [[Vector3.UP, Vector3.ONE]]))))
	await check_warns(figure, "Player's model_scene has no humanoid skeleton")
	await edit(root, "model_scene", load(save(Rigs.humanoid({scheme = "unreal"}))))
	await check_warns(figure)
	await undo()
	await undo()
