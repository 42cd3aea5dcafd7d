@tool
extends "res://support/script_editor_case.gd"
## No two rows of an inspector read alike when their labels are cut short.

## What a label gets in a dock of the default width, in a group and beside a revert arrow.
const LABEL_WIDTH := 80.0
## The settings that bring out the rows which a new object hides.
const VARIANTS := {
	"NativeFirstPersonItemConfig":
	[{hold_style = 1, override_fov = true, override_scale = true}, {overlay_mode = 1}]
}

## Godot crashes on opening a scene while only its inspector holds a resource.
var _inspected := []


func visible_part(row: EditorProperty) -> String:
	var font := row.get_theme_font("font", "Tree")
	var font_size := row.get_theme_font_size("font_size", "Tree")
	var room := LABEL_WIDTH * EditorInterface.get_editor_scale()
	var text := row.label
	# A row with its editor underneath has the whole width for its label.
	if row.is_class("RideAndWieldTransformField") or row.is_class("EditorPropertyVector3"):
		room *= 2
	while font.get_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size).x > room:
		text = text.left(-1)
	return text.strip_edges()


func section_of(row: Node) -> Node:
	while row and not row.is_class("EditorInspectorSection"):
		row = row.get_parent()
	return row


func check_rows_differ(object: Object):
	var type := object.get_class()
	var own := ClassDB.class_get_property_list(type, true).map(func(it): return it.name)
	_inspected.append(object)
	EditorInterface.inspect_object(object)
	await frames(2)
	var seen := {}
	for row in EditorInterface.get_inspector().find_children("*", "EditorProperty", true, false):
		if row.get_edited_object() == object and row.get_edited_property() in own:
			var key := [section_of(row), visible_part(row)]
			var names := [type, seen.get(key), row.get_edited_property(), key[1]]
			check(key not in seen, '%s: %s and %s both read "%s". Add a label.' % names)
			seen[key] = row.get_edited_property()
	check(not seen.is_empty(), type + " has rows")


func test_no_two_rows_of_a_group_read_alike():
	await open(level())
	for type in addon_classes():
		var is_node := ClassDB.is_parent_class(type, "Node")
		if not is_node and not ClassDB.is_parent_class(type, "Resource"):
			continue
		for settings in VARIANTS.get(type, [{}]):
			var object = Clips.with(ClassDB.instantiate(type), settings)
			if is_node:
				add(root, object, type)
			await check_rows_differ(object)


func test_a_row_with_a_label_of_ours_still_edits_its_property():
	await open(level())
	var seat = root.get_node("Car/Seat")
	await select(seat)
	var rows := EditorInterface.get_inspector().find_children("*", "EditorProperty", true, false)
	var row: EditorProperty = rows.filter(func(it): return it.label == "Wheel Radius")[0]
	var slider: Range = row.find_children("*", "EditorSpinSlider", true, false)[0]
	check_eq(slider.suffix.strip_edges(), "m")
	slider.value = 0.25
	check_near(seat.steering_wheel_radius, 0.25, 1e-6)
	await undo()
	check_near(seat.steering_wheel_radius, 0.18, 1e-6)
