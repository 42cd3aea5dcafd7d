@tool
extends EditorPlugin
## Takes the manual's steps in the editor with a real mouse, and pictures them. See `editor.gd`.

const STARTER := "res://addons/ride_and_wield/starter/"
const WINDOW := Vector2i(1400, 900)


func _ready() -> void:
	var settings := EditorInterface.get_editor_settings()
	settings.set_setting("interface/editor/unfocused_low_processor_mode_sleep_usec", 7000)
	get_window().mode = Window.MODE_WINDOWED
	get_window().size = WINDOW
	get_window().position = Vector2i.ZERO
	await _wait(30)
	while EditorInterface.get_resource_filesystem().is_scanning() or _has_dialog():
		await _wait(10)
	await _choose_character()
	await _make_weapon()
	await _make_car()
	await _run()
	await _make_crossbow()
	await _open("playground.tscn")
	await _run()
	print("TOUR DONE")
	get_tree().quit()


func _choose_character() -> void:
	await _open("player.tscn")
	await _click(_node_row(EditorInterface.get_edited_scene_root()))
	var field: Control = (
		_all(EditorInterface.get_inspector(), "EditorProperty")
		. filter(
			func(it: EditorProperty) -> bool: return it.get_edited_property() == &"model_scene"
		)
		. front()
	)
	var slot := field.global_position + field.size * Vector2(0.7, 0.5)
	await _drag(await _file_row("res://m2m_human/human-male.glb"), slot)


func _make_weapon() -> void:
	await _click(await _file_row("res://kenney_blaster/blaster.glb"), 3)
	await _choose("Make Item", "editor-make-item.jpg")
	await _wait(20)
	await _click(_centre(_in_dock("Give")))
	await _wait(8)
	_shoot("editor-pistol.jpg", _in_dock("Halves").get_global_rect())


func _make_car() -> void:
	await _open("playground.tscn")
	var view := EditorInterface.get_editor_viewport_3d()
	var frame: Control = view.get_parent()
	var spot := frame.global_position + view.get_camera_3d().unproject_position(Vector3(1, 0, 0))
	await _drag(await _file_row("res://kenney_vehicles/vehicle-truck-yellow.glb"), spot)
	await _click(_node_row(EditorInterface.get_edited_scene_root().get_child(-1)), 3)
	await _choose("Make Mountable")
	await _point(_centre(frame))
	await _wait(8)
	_shoot("editor-seat.jpg")


## Running the scene saves every scene and item that has changed.
func _run() -> void:
	EditorInterface.play_current_scene()
	await _wait(5)
	EditorInterface.stop_playing_scene()
	await _wait(5)


func _make_crossbow() -> void:
	await _open("player.tscn")
	await _click(await _file_row("res://kaykit_crossbow/crossbow_2handed.gltf"), 3)
	await _choose("Make Item")
	await _wait(20)
	var held: HeldItemComponent = _all(_in_dock("View"), "HeldItemComponent")[0]
	var grip: Vector3 = held.get_world_item().get_parent().to_global(held.item.off_grip.position)
	var dot: Vector2 = (
		_in_dock("View").global_position + _in_dock("Camera").unproject_position(grip)
	)
	await _drag(dot, dot + Vector2(-8, 0))
	await _wait(8)
	EditorInterface.edit_resource(held.item)
	await _wait(4)
	_shoot("editor-item.jpg")
	var picture: Rect2 = _in_dock("View").get_global_rect()
	var sheet := Image.create(
		int(picture.size.x), int(picture.size.y) * 2, false, Image.FORMAT_RGB8
	)
	for row: int in 2:
		_in_dock("Show").select([1, 3][row])
		await _wait(20)
		sheet.blit_rect(_screen(), picture, Vector2i(0, row * int(picture.size.y)))
	sheet.save_jpg(_path("editor-show.jpg"), 0.85)


func _open(scene: String) -> void:
	EditorInterface.open_scene_from_path(STARTER + scene)
	EditorInterface.set_main_screen_editor("3D")
	await _wait(15)


func _all(top: Node, type: String) -> Array[Node]:
	return top.find_children("*", type, true, false)


func _has_dialog() -> bool:
	return _all(get_tree().root, "ProgressDialog").any(func(it: Node) -> bool: return it.visible)


func _in_dock(node_name: String) -> Node:
	var dock := get_tree().root.find_children("Item Preview", "EditorDock", true, false)[0]
	return dock.find_child(node_name, true, false)


func _centre(control: Control) -> Vector2:
	return control.get_global_rect().get_center()


## Where the row that stands for a file's or a node's path is.
func _row(dock: Node, path: String) -> Vector2:
	for tree: Tree in _all(dock, "Tree"):
		var item := tree.get_root() if tree.is_visible_in_tree() else null
		while item and str(item.get_metadata(0)) != path:
			item = item.get_next_in_tree()
		if item:
			tree.scroll_to_item(item)
			var area := tree.get_item_area_rect(item)
			return tree.global_position + Vector2(110, area.get_center().y)
	push_error("There is no row for " + path)
	return Vector2.ZERO


func _node_row(node: Node) -> Vector2:
	return _row(_all(get_tree().root, "SceneTreeDock")[0], node.get_path())


func _file_row(path: String) -> Vector2:
	var inspected := EditorInterface.get_inspector().get_edited_object()
	EditorInterface.select_file(path)
	await _wait(5)
	EditorInterface.inspect_object(inspected)
	return _row(EditorInterface.get_file_system_dock(), path)


## Clicks an item of the open menu, which is found by pointing at each place from its foot up.
func _choose(label: String, picture := "") -> void:
	for menu: PopupMenu in _all(get_tree().root, "PopupMenu"):
		for height in range(menu.size.y - 12, 0, -7) if menu.visible else []:
			await _point(menu.position + Vector2i(60, height))
			if (
				menu.get_focused_item() >= 0
				and menu.get_item_text(menu.get_focused_item()) == label
			):
				if picture:
					var foot := menu.position.y + menu.size.y
					_shoot(picture, Rect2(0, foot - 300, menu.position.x + menu.size.x + 10, 310))
				await _mouse(["click", "1"])
				return
	push_error("No open menu has " + label)


func _click(at: Vector2, button := 1) -> void:
	await _point(at)
	await _mouse(["click", str(button)])
	await _wait(8)


func _drag(from: Vector2, to: Vector2) -> void:
	await _point(from)
	await _mouse(["mousedown", "1"])
	for step in 6:
		await _point(from.lerp(to, (step + 1) / 6.0))
	await _mouse(["mouseup", "1"])
	await _wait(8)


func _point(at: Vector2) -> void:
	await _mouse(["mousemove", str(roundi(at.x)), str(roundi(at.y))])


func _mouse(arguments: PackedStringArray) -> void:
	OS.execute("xdotool", arguments)
	# The event takes real time to arrive, however fast the frames are.
	OS.delay_msec(120)
	await _wait(3)


func _wait(frames: int) -> void:
	for _frame in frames:
		await get_tree().process_frame


func _screen() -> Image:
	RenderingServer.force_draw()
	var image := get_viewport().get_texture().get_image()
	image.convert(Image.FORMAT_RGB8)
	return image


func _path(file: String) -> String:
	return OS.get_cmdline_user_args()[0].path_join(file)


func _shoot(file: String, area := Rect2(Vector2.ZERO, WINDOW)) -> void:
	_screen().get_region(area.intersection(Rect2(Vector2.ZERO, WINDOW))).save_jpg(_path(file), 0.85)
