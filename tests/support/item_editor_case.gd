@tool
extends "res://support/editor_case.gd"
## Works Make Item and the item preview.

const MESHES := "res://addons/ride_and_wield/starter/art/meshes/%s.res"

var dock: EditorDock

## Godot crashes on opening a scene while only its inspector holds a resource.
var _made: Array[Resource] = []


func before_each():
	super()
	dock = dock_named("Item Preview")


func after_each():
	control("Character").edited_resource = null
	control("Show").select(0)
	control("Aim").value = 0
	await frames(2)
	await super()
	EditorInterface.get_editor_undo_redo().clear_history()


func control(control_name: String) -> Node:
	return dock.find_child(control_name, true, false)


func status() -> String:
	return control("Status").text


## The component of the preview's character, or null.
func held() -> HeldItemComponent:
	var found := dock.find_children("*", "HeldItemComponent", true, false)
	return found[0] if found else null


func mesh_node(mesh_name: String) -> MeshInstance3D:
	return Clips.with(MeshInstance3D.new(), {mesh = load(MESHES % mesh_name)})


## Adds the model to the open scene, chooses Make Item on it, and takes it out again.
func make_item(model: Node3D, node_name := "Thing") -> NativeFirstPersonItemConfig:
	add(root, model, node_name)
	await select(model)
	check(await run_action("Make Item"), "Make Item is offered")
	var item := EditorInterface.get_inspector().get_edited_object() as NativeFirstPersonItemConfig
	_made.append(item)
	EditorInterface.get_selection().clear()
	model.free()
	await frames(4)
	return item


## Waits for the item to be drawn, and for the camera to come to rest.
func settle():
	await frames(75)


func press(button: String):
	control(button).pressed.emit()
	await frames(4)


func choose(list: String, label: String):
	var options: OptionButton = control(list)
	var index := range(options.item_count).map(options.get_item_text).find(label)
	check(index >= 0, label)
	options.select(index)
	options.item_selected.emit(index)
	await settle()
