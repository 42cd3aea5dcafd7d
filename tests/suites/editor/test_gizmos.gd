@tool
extends "res://support/editor_case.gd"
## Which nodes get gizmos, and that bad values do not upset them.


func has_gizmo(node: Node3D) -> bool:
	return node.get_gizmos().any(
		func(gizmo): return gizmo.get_plugin().is_class("RideAndWieldGizmos")
	)


func test_gizmos_come_with_later_links_and_components():
	var top = level()
	add(add(top, Node3D.new(), "Trailer"), MountableComponent.new(), "Mountable")
	add(top, Camera3D.new(), "Camera")
	await open(top)
	var trailer = root.get_node("Trailer")
	var camera = root.get_node("Camera")
	check(has_gizmo(root.get_node("Car/Seat")))
	check(not has_gizmo(trailer) and not has_gizmo(camera))
	await edit(trailer.get_node("Mountable"), "linked_parent", root.get_node("Car"))
	check(has_gizmo(trailer))
	var own_gizmos = camera.get_gizmos().size()
	add(root, FirstPersonCameraComponent.new(), "View")
	await frames(4)
	check(has_gizmo(camera))
	check_eq(camera.get_gizmos().size(), own_gizmos + 1, "the camera keeps its own")


func test_bad_values_and_freed_nodes_draw_without_errors():
	await open(level())
	var seat = root.get_node("Car/Seat")
	var part = add(root.get_node("Car"), MeshInstance3D.new(), "Part", {mesh = BoxMesh.new()})
	var entry = add(seat, MountEntryPoint3D.new(), "Entry", {door = part})
	await select(entry)
	await edit(entry, "door_open_rotation", Vector3(NAN, INF, 0))
	await edit(seat, "custom_posture", Clips.with(MountPosture.new(), {spine = Vector3.INF}))
	await edit(seat, "look_yaw_limit", NAN)
	await edit(seat, "left_hand_target", part)
	await edit(seat, "shuffle_targets", [null, seat])
	part.free()
	await select(seat)
	check(has_gizmo(seat) and has_gizmo(entry))
