@tool
extends "res://support/script_editor_case.gd"
## Transforms are edited as a position, a rotation and a scale.

const Wielder := preload("res://support/wielder.gd")
const RUN_ARGUMENTS := "editor/run/main_run_args"
## Writes where its item is, for the editor to read.
const GAME := """extends Node3D
func _process(_delta):
	if $Held.get_tuning():
		var report = [$Held.get_tuning().get_instance_id(), $Held.get_world_item().position]
		FileAccess.open("%s.new", FileAccess.WRITE).store_var(report)
		DirAccess.rename_absolute("%s.new", "%s")
"""
const REPORT := FOLDER + "/report"

var _view: FirstPersonCameraComponent
## Godot crashes on opening a scene while only its inspector holds a resource.
var _inspected := []


func field_of(property: String) -> EditorProperty:
	var inspector := EditorInterface.get_inspector()
	for field in inspector.find_children("*", "RideAndWieldTransformField", true, false):
		if field.get_edited_property() == property and not field.is_queued_for_deletion():
			return field
	return null


## Position, rotation and scale, each with x, y and z.
func sliders(property := "viewmodel_offset") -> Array:
	return field_of(property).find_children("*", "EditorSpinSlider", true, false)


func shown(part: int) -> Vector3:
	var found := sliders().slice(3 * part)
	return Vector3(found[0].value, found[1].value, found[2].value)


func type_in(index: int, value: float):
	sliders()[index].value = value
	await frames(3)


func select_view(offset: Transform3D):
	var player := character()
	add(player, FirstPersonCameraComponent.new(), "View", {viewmodel_offset = offset})
	await open(player)
	_view = root.get_node("View")
	await select(_view)


func test_every_transform_has_the_fields():
	await open(level())
	var count := 0
	for type in addon_classes():
		for property in ClassDB.class_get_property_list(type, true):
			if property.type == TYPE_TRANSFORM3D and property.usage & PROPERTY_USAGE_EDITOR:
				var object = ClassDB.instantiate(type)
				_inspected.append(add(root, object, type) if object is Node else object)
				EditorInterface.inspect_object(object)
				await frames(2)
				check(field_of(property.name) != null, "%s.%s" % [type, property.name])
				count += 1
	check_less(4, count)


func test_the_fields_mean_what_a_nodes_do():
	var node := Node3D.new()
	node.position = Vector3(0.1, -0.2, 0.3)
	node.rotation_degrees = Vector3(20, -90, 45)
	node.scale = Vector3(0.01, 0.02, 0.01)
	await select_view(node.transform)
	check_near(shown(0), node.position, 1e-4)
	check_near(shown(1), node.rotation_degrees, 1e-3)
	check_near(shown(2), node.scale, 1e-4)
	await type_in(4, 30)
	node.rotation_degrees.y = 30
	check(_view.viewmodel_offset.is_equal_approx(node.transform))
	node.free()


func test_an_edit_is_undone_and_redone_exactly():
	await select_view(Transform3D(Basis(Vector3(1, 2, 3).normalized(), 0.7), Vector3.ONE))
	var before := _view.viewmodel_offset
	var angles := shown(1)
	await type_in(3, 10)
	var after := _view.viewmodel_offset
	check(after != before)
	await undo()
	check_eq(_view.viewmodel_offset, before)
	check_eq(shown(1), angles)
	await redo()
	check_eq(_view.viewmodel_offset, after)


func test_moving_along_one_axis_changes_no_other_number():
	var sheared := Basis(Vector3(1, 0.3, 0), Vector3(0, -1.23456, 0), Vector3(0.1, 0, 1))
	await select_view(Transform3D(sheared, Vector3(0.123456, 0, 0)))
	var expected := _view.viewmodel_offset
	await type_in(1, 0.5)
	expected.origin.y = 0.5
	check_eq(_view.viewmodel_offset, expected)


func test_typed_angles_stay_as_typed_and_outlive_a_zero_scale():
	await select_view(Transform3D())
	await type_in(3, 120)
	check_near(shown(1), Vector3(120, 0, 0), 1e-3)
	await type_in(6, 0)
	await type_in(6, 1)
	check_near(_view.viewmodel_offset.basis.x, Vector3.RIGHT, 1e-4)
	check_near(shown(1), Vector3(120, 0, 0), 1e-3)


func test_a_flat_or_broken_transform_is_shown_and_left_alone():
	await select_view(Transform3D())
	for axis in [Vector3.ZERO, Vector3.UP, Vector3(NAN, 0, 0), Vector3(INF, 0, 0)]:
		var broken := Transform3D(axis, Vector3.UP, Vector3.BACK, Vector3.ONE)
		_view.viewmodel_offset = broken
		field_of("viewmodel_offset").update_property()
		check_eq(shown(0), Vector3.ONE)
		check_eq(str(_view.viewmodel_offset), str(broken))


func test_a_config_stores_only_the_transform():
	var path := FOLDER.path_join("item.tres")
	ResourceSaver.save(NativeFirstPersonItemConfig.new(), path)
	_inspected.append(load(path))
	EditorInterface.inspect_object(_inspected[0])
	await frames(3)
	sliders("world_transform")[2].value = -0.25
	ResourceSaver.save(_inspected[0])
	check_eq(
		FileAccess.get_file_as_string(path).get_slice("[resource]", 1).strip_edges(),
		"world_transform = Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, -0.25)"
	)


## The game runs in real time, whatever the editor's frames count.
func wait_for(condition: Callable, what: String) -> bool:
	var deadline := Time.get_ticks_msec() + 30_000
	while not condition.call() and Time.get_ticks_msec() < deadline:
		OS.delay_msec(20)
		await frames(1)
	return check(condition.call(), what)


func report() -> Array:
	return FileAccess.open(REPORT, FileAccess.READ).get_var()


func test_the_running_game_shows_a_preview_as_it_is_typed():
	var player := character()
	add(player, HeldItemComponent.new(), "Held", {item = Wielder.item()})
	var script := GDScript.new()
	script.source_code = GAME % [REPORT, REPORT, REPORT]
	script.reload()
	player.set_script(script)
	var scene := save(player)
	ProjectSettings.set_setting(RUN_ARGUMENTS, "--headless")
	await frames(4)
	EditorInterface.play_custom_scene(scene)
	var property := "preview_world_transform"
	if await wait_for(func(): return FileAccess.file_exists(REPORT), "the game runs"):
		var start: Vector3 = report()[1]
		var ids: Array[int] = [report()[0]]
		find_in_editor("EditorDebuggerTree")[0].emit_signal("objects_selected", ids, 0)
		if await wait_for(func(): return field_of(property) != null, "the remote node shows"):
			sliders(property)[0].value = 0.5
			var has_moved := func(): return absf(report()[1].distance_to(start) - 0.5) < 1e-3
			await wait_for(has_moved, "the item moves")
			await undo()
			await wait_for(func(): return report()[1].is_equal_approx(start), "and moves back")
	EditorInterface.stop_playing_scene()
	ProjectSettings.set_setting(RUN_ARGUMENTS, "")


func test_the_fields_have_room_for_their_digits_in_the_default_dock():
	await select_view(Transform3D.IDENTITY.scaled(Vector3.ONE * 0.169))
	var section := field_of("viewmodel_offset").get_parent()
	while section:
		if section.is_class("EditorInspectorSection"):
			section.unfold()
		section = section.get_parent()
	await frames(6)
	check_eq(sliders().size(), 9)
	for slider in sliders():
		check(slider.is_visible_in_tree())
		check_less(84.0, slider.size.x)
