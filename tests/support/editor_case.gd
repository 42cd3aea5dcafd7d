@tool
extends TestCase
## Opens scenes in the editor, and reads and works its docks as a user would.

const Clips := preload("res://support/clips.gd")
const Rigs := preload("res://support/rigs.gd")
## Inside the project, as an open scene must be, and never imported or committed.
const FOLDER := "res://.godot/editor_tests"

## The root of the open scene.
var root: Node:
	get:
		return EditorInterface.get_edited_scene_root()


func before_each():
	DirAccess.make_dir_recursive_absolute(FOLDER)


func after_each():
	EditorInterface.inspect_object(null)
	for title in ["Transition Preview", "Item Preview"]:
		dock_named(title).close()
	while root:
		EditorInterface.close_scene()
		await frames(1)
	for file in DirAccess.get_files_at(FOLDER):
		DirAccess.remove_absolute(FOLDER.path_join(file))


func add(parent: Node, node: Node, node_name: String, properties := {}):
	node.name = node_name
	parent.add_child(node, true)
	if root and root.is_ancestor_of(node):
		node.owner = root
	return Clips.with(node, properties)


## Level/Car, a 2 x 1 x 4 m body with Car/Mountable and Car/Seat.
func level() -> Node3D:
	var top := Node3D.new()
	top.name = "Level"
	var car = add(top, StaticBody3D.new(), "Car")
	var box = Clips.with(BoxShape3D.new(), {size = Vector3(2, 1, 4)})
	add(car, CollisionShape3D.new(), "Shape", {shape = box, position = Vector3(0, 0.5, 0)})
	add(car, MountableComponent.new(), "Mountable")
	add(car, MountSeat3D.new(), "Seat", {position = Vector3(-0.5, 0.3, 0)})
	return top


## Player, which faces -Z, with Player/Model and no component.
func character(options := {}) -> Node3D:
	var player := Node3D.new()
	player.name = "Player"
	add(player, Rigs.humanoid(options), "Model", {rotation = Vector3(0, PI, 0)})
	return player


## Frees `top`, and returns the file's path.
func save(top: Node) -> String:
	for node in top.find_children("*", "", true, false):
		node.owner = top
	var path := FOLDER.path_join("%d.tscn" % top.get_instance_id())
	ResourceSaver.save(Clips.packed(top), path)
	return path


func open(top: Node):
	EditorInterface.open_scene_from_path(save(top))
	await frames(4)


func select(node: Node):
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(node)
	await frames(4)


## Sets a property through the undo history, as the inspector does.
func edit(object: Object, property: String, value):
	var manager := EditorInterface.get_editor_undo_redo()
	manager.create_action("Set " + property, UndoRedo.MERGE_DISABLE, root)
	manager.add_do_property(object, property, value)
	manager.add_undo_property(object, property, object.get(property))
	manager.commit_action()
	await frames(3)


func undo():
	await _choose(_menu_with("Undo"), "Undo")


func redo():
	await _choose(_menu_with("Redo"), "Redo")


## Chooses an item of Project > Tools > Ride & Wield. False if it is greyed out.
func run_action(label: String) -> bool:
	return await _choose(_menu_with(label), label)


func find_in_editor(type: String, node_name := "*") -> Array[Node]:
	return EditorInterface.get_base_control().find_children(node_name, type, true, false)


## A closed dock is still in the editor, but hidden.
func dock_named(title: String) -> EditorDock:
	return get_tree().root.find_children(title, "EditorDock", true, false)[0]


func has_toast(text: String) -> bool:
	var toaster := EditorInterface.get_editor_toaster()
	var labels := toaster.find_children("*", "Label", true, false)
	return labels.any(func(label): return text in label.text)


## A MeshInstance3D for each box, which is its centre and its size.
func boxes(node_name: String, parts: Array) -> Node3D:
	var top := Node3D.new()
	top.name = node_name
	for part in parts:
		var mesh = Clips.with(BoxMesh.new(), {size = part[1]})
		add(top, MeshInstance3D.new(), "Box", {mesh = mesh, position = part[0]})
	return top


## The tooltip of the warning sign beside the node in the Scene dock, on one line.
func warning_of(node: Node) -> String:
	var dock: Node = find_in_editor("SceneTreeDock")[0]
	for editor in dock.get_children() + dock.find_children("*", "SceneTreeEditor", true, false):
		if editor.is_class("SceneTreeEditor") and editor.is_visible_in_tree():
			var item: TreeItem = editor.find_children("*", "Tree", false, false)[0].get_root()
			while item and item.get_metadata(0) != node.get_path():
				item = item.get_next_in_tree()
			for button in item.get_button_count(0) if item else 0:
				var text := item.get_button_tooltip_text(0, button)
				if text.begins_with("Node configuration warning"):
					return " ".join(text.replace("\n", " ").split(" ", false))
	return ""


## With no text, waits for the node to have no warning.
func check_warns(node: Node, text := ""):
	var is_shown := func(): return warning_of(node).contains(text) if text else not warning_of(node)
	for _attempt in 12:
		if is_shown.call():
			break
		await seconds(0.1)
	check(is_shown.call(), '%s: wanted "%s", got "%s"' % [node.name, text, warning_of(node)])


func _menu_with(label: String) -> PopupMenu:
	for menu: PopupMenu in find_in_editor("PopupMenu"):
		if _index_of(menu, label) >= 0 and _index_of(menu, "Cut") < 0:
			return menu
	return null


func _index_of(menu: PopupMenu, label: String) -> int:
	for index in menu.item_count:
		if menu.get_item_text(index) == label:
			return index
	return -1


func _choose(menu: PopupMenu, label: String) -> bool:
	menu.about_to_popup.emit()
	var index := _index_of(menu, label)
	var is_enabled := not menu.is_item_disabled(index)
	if is_enabled:
		menu.id_pressed.emit(menu.get_item_id(index))
		menu.index_pressed.emit(index)
	await frames(4)
	return is_enabled
