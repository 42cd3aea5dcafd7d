@tool
extends "res://support/script_editor_case.gd"
## The main classes' help has examples that compile, and a search finds the classes by subject.

const MAIN := [
	"FirstPersonCameraComponent",
	"HeldItemComponent",
	"MountEntryPoint3D",
	"MountRequest",
	"MountResult",
	"MountSeat3D",
	"MountableComponent",
	"NativeFirstPersonItemConfig",
	"NativeFirstPersonItemTuning",
	"RiderComponent",
]


func test_the_examples_compile_with_no_warning():
	var example := RegEx.create_from_string(
		"(?s)\\[codeblock lang=gdscript\\](extends .*?)\\[/codeblock\\]"
	)
	var without := MAIN.duplicate()
	for page: String in ClassDB.class_call_static("RideAndWieldHelpSource", "documents"):
		var type := page.get_slice('name="', 1).get_slice('"', 0)
		for found in example.search_all(page):
			var script := GDScript.new()
			script.source_code = found.get_string(1).xml_unescape()
			check_eq(script.reload(), OK, type)
			check_eq(await warnings_in(script.source_code), [], type)
			without.erase(type)
	check_eq(without, [], "classes with no example")


func found_by(word: String) -> Array:
	var dock: Node = find_in_editor("SceneTreeDock")[0]
	var dialog: Window = dock.find_children("*", "CreateDialog", false, false)[0]
	for button: Button in dock.find_children("*", "Button", true, false):
		if button.tooltip_text.begins_with("Add/Create a New Node"):
			button.pressed.emit()
	await frames(2)
	var names := []
	for box: LineEdit in dialog.find_children("*", "LineEdit", true, false):
		if box.clear_button_enabled:
			box.text = word
			box.text_changed.emit(word)
	for tree: Tree in dialog.find_children("*", "Tree", true, false):
		var item := tree.get_root()
		while item:
			names.append(item.get_text(0).get_slice(" ", 0))
			item = item.get_next_in_tree()
	dialog.hide()
	return names.filter(func(found): return found in addon_classes())


func test_create_node_finds_the_nodes_by_what_they_are_for():
	await open(level())
	var found := await found_by("vehicle")
	for type in ["MountableComponent", "RiderComponent", "MountSeat3D", "MountEntryPoint3D"]:
		check(type in found, "%s in %s" % [type, found])
	found = await found_by("weapon")
	found.sort()
	check_eq(found, ["FirstPersonCameraComponent", "HeldItemComponent"])
