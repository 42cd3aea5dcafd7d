@tool
extends "res://support/editor_case.gd"
## Make Mountable, Make Rider, Add Seat and Add Entry Point, and their undo.


func names_under(node):
	return node.get_children().map(func(child): return str(child.name))


func test_make_mountable_is_one_step_that_can_be_undone():
	var top = level()
	add(top, Node3D.new(), "Bench")
	await open(top)
	var bench = root.get_node("Bench")
	await select(bench)
	check(await run_action("Make Mountable"))
	check_eq(names_under(bench), ["MountableComponent", "Seat"])
	check_eq(EditorInterface.get_selection().get_selected_nodes()[0], bench.get_node("Seat"))
	check_eq(EditorInterface.get_inspector().get_edited_object(), bench.get_node("Seat"))
	await undo()
	check_eq(names_under(bench), [])
	await redo()
	check_eq(bench.get_children().map(func(child): return child.owner), [root, root])
	await select(bench)
	check(not await run_action("Make Mountable"), "not twice")


func test_make_mountable_keeps_the_seats_that_are_there():
	var top = level()
	top.get_node("Car/Mountable").free()
	await open(top)
	await select(root.get_node("Car"))
	await run_action("Make Mountable")
	check_eq(names_under(root.get_node("Car")), ["Shape", "Seat", "MountableComponent"])


func test_make_rider_reads_the_facing_from_the_rig():
	await open(character())
	await select(root)
	await run_action("Make Rider")
	check_eq(root.get_node("RiderComponent").facing, RiderComponent.FACING_MINUS_Z)
	await undo()
	check_eq(names_under(root), ["Model"])
	await edit(root.get_node("Model"), "rotation", Vector3.ZERO)
	await select(root)
	await run_action("Make Rider")
	check_eq(root.get_node("RiderComponent").facing, RiderComponent.FACING_PLUS_Z)


func test_added_seats_fill_rows():
	await open(level())
	var car = root.get_node("Car")
	await edit(car.get_node("Seat"), "alignment", MountSeat3D.ALIGN_HIPS)
	var posture = MountPosture.new()
	await edit(car.get_node("Seat"), "custom_posture", posture)
	await select(car.get_node("Shape"))
	for _seat in 3:
		await run_action("Add Seat")
	check_near(car.get_node("Seat2").position, Vector3(0.5, 0.3, 0), 1e-4)
	check_near(car.get_node("Seat3").position, Vector3(-0.5, 0.3, 0.9), 1e-4)
	check_near(car.get_node("Seat4").position, Vector3(0.5, 0.3, 0.9), 1e-4)
	check_eq(car.get_node("Seat4").alignment, MountSeat3D.ALIGN_HIPS)
	check_eq(car.get_node("Seat4").custom_posture, posture)
	await undo()
	check_eq(car.get_node("Mountable").get_seats().size(), 3)
	await select(root)
	check(not await run_action("Add Seat"), "the level is no mount")


func test_entry_points_go_beside_the_mount_and_join_a_seats_list():
	await open(level())
	var seat = root.get_node("Car/Seat")
	await select(seat)
	await run_action("Add Entry Point")
	var left = seat.get_node("LeftEntry")
	check_near(left.global_position, Vector3(-1.55, 0, 0), 1e-4)
	check_near(-left.global_basis.z, Vector3.RIGHT, 1e-4, "it faces the seat")
	await edit(seat, "entry_points", [left])
	await select(seat)
	await run_action("Add Entry Point")
	check_near(seat.get_node("RightEntry").global_position, Vector3(1.55, 0, 0), 1e-4)
	check_eq(seat.entry_points.size(), 2)
	await undo()
	check_eq(seat.entry_points.size(), 1)
	check_eq(names_under(seat), ["LeftEntry"])


func test_make_mountable_fits_a_seat_and_a_box_to_a_bare_model():
	var body = [Vector3(0, 0.45, 0), Vector3(1.8, 0.9, 4.4)]
	var cabin = [Vector3(0, 1.25, -0.3), Vector3(1.6, 0.7, 1.2)]
	var top = Clips.with(Node3D.new(), {name = "Level"})
	var place = {position = Vector3(3, 0, 0), rotation = Vector3(0, PI / 2, 0)}
	add(top, boxes("Van", [body, cabin]), "Van", place)
	await open(top)
	var van = root.get_node("Van")
	await select(van)
	await run_action("Make Mountable")
	var seat = van.get_node("Seat")
	check_near(seat.position, Vector3(-0.36, 0.65, -0.45), 0.08)
	check_eq([seat.alignment, seat.body_sway], [MountSeat3D.ALIGN_HIPS, 0.6])
	check_near(van.get_node("Collision/CollisionShape3D").shape.size, Vector3(1.8, 1.6, 4.4), 0.01)
	check(dock_named("Transition Preview").is_visible_in_tree(), "someone sits in it at once")
	check_eq(EditorInterface.get_selection().get_selected_nodes(), [seat])
	check_eq(seat.left_foot_target, seat.get_node("LeftFoot"))
	check(van.get_node("MountableComponent").replicate_doors)
	await check_warns(seat)
	await undo()
	check_eq(names_under(van), ["Box", "Box2"])
	await redo()
	check_eq(van.get_node("Collision/CollisionShape3D").owner, root)


func test_make_mountable_leaves_a_vehicles_own_shapes_alone():
	var top = level()
	top.get_node("Car/Mountable").free()
	top.get_node("Car/Seat").free()
	add(top.get_node("Car"), boxes("Bike", [[Vector3.UP * 0.4, Vector3(0.4, 0.8, 2)]]), "Bike")
	await open(top)
	await select(root.get_node("Car"))
	await run_action("Make Mountable")
	check_eq(names_under(root.get_node("Car")), ["Shape", "Bike", "MountableComponent", "Seat"])
	check_eq(root.get_node("Car/Seat").posture, MountSeat3D.POSTURE_STRADDLE)


func test_make_rider_and_make_holder_turn_on_the_new_behaviour():
	var player = character()
	add(player, Camera3D.new(), "Boom", {position = Vector3(0, 2, 4)})
	await open(player)
	for action in ["Make Rider", "Make Holder"]:
		await select(root)
		await run_action(action)
	check_eq(root.get_node("RiderComponent").transition_style, RiderComponent.STYLE_NATURAL)
	check_eq(names_under(root), ["Model", "Boom", "RiderComponent", "HeldItemComponent"])
	check(root.get_node("HeldItemComponent").replicate_presentation)
	await select(root)
	check(not await run_action("Make Holder"), "not twice")
	await undo()
	var eyes = add(root, Camera3D.new(), "Eyes", {position = Vector3(0, 1.7, -0.1)})
	await run_action("Make Holder")
	check_eq(root.get_node("FirstPersonCameraComponent").camera, eyes)
	check(not has_toast("Player is no humanoid"))


func test_a_model_that_is_no_humanoid_gets_a_message():
	await open(boxes("Crate", [[Vector3.ZERO, Vector3.ONE]]))
	await select(root)
	await run_action("Make Holder")
	check(has_toast("Crate is no humanoid: it has no Skeleton3D"))
	await open(add(self, character({without = ["UpperLeg", "LowerLeg", "Foot", "Toes"]}), "Ghost"))
	await select(root)
	await run_action("Make Rider")
	check(has_toast("Ghost is no humanoid: two arms and two legs"))
	check(root.has_node("RiderComponent"), "it can still ride")
