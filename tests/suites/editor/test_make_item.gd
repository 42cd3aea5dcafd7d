@tool
extends "res://support/item_editor_case.gd"
## Make Item, and how near its guess comes to configs that were set by eye.

const Items := preload("res://support/hold_items.gd")
const STARTER := "res://addons/ride_and_wield/starter/%s.tres"


func before_each():
	super()
	await open(level())


## Grips are compared on the model, since the two configs may differ in size.
func check_like(
	item: NativeFirstPersonItemConfig,
	wanted: NativeFirstPersonItemConfig,
	tolerance: float,
	size_tolerance = 0.12
):
	check_eq(item.hold_style, wanted.hold_style)
	var to_wanted := wanted.world_transform * item.world_transform.affine_inverse()
	check_near(to_wanted.basis.z, Vector3.BACK, size_tolerance, "its direction and its size")
	check_near(to_wanted.basis.y, Vector3.UP, size_tolerance, "which way is up")
	check_near(to_wanted * item.main_grip.position, wanted.main_grip.position, tolerance, "main")
	check_eq(item.main_grip.trigger, wanted.main_grip.trigger)
	if wanted.hold_style == NativeFirstPersonItemConfig.HOLD_RIFLE:
		check_near(to_wanted * item.off_grip.position, wanted.off_grip.position, tolerance, "off")
	check_eq(item.validate_meshes() + item.validate_overlay(), PackedStringArray())
	check_eq(item.first_person_transform, item.world_transform)


func test_the_starter_items_are_guessed_from_their_shape_alone():
	for kind in ["pistol", "rifle", "sword", "torch"]:
		var item := await make_item(mesh_node(kind))
		var wanted: NativeFirstPersonItemConfig = load(STARTER % kind)
		check_like(item, wanted, 0.02)
		check_eq([item.world_mesh, item.holster], [load(MESHES % kind), wanted.holster], kind)


func test_a_model_that_is_turned_and_too_large_is_brought_into_the_frame():
	var model := Node3D.new()
	var turned := Transform3D(Basis(Vector3.UP, PI / 2).scaled(Vector3.ONE * 7), Vector3.ZERO)
	add(model, mesh_node("rifle"), "Part", {transform = turned})
	var item := await make_item(model)
	var wanted: NativeFirstPersonItemConfig = load(STARTER % "rifle").duplicate()
	wanted.world_transform = turned.affine_inverse()
	check_like(item, wanted, 0.02)
	check_eq(item.world_scene.resource_path, FOLDER + "/thing_model.tscn")


func test_the_shared_blaster_and_crossbow():
	for path in [Items.BLASTER, Items.CROSSBOW]:
		var model = load_shared_model(path)
		if model == null:
			return
		# In the editor, GLTFDocument leaves its meshes for an importer to finish.
		var flat := Node3D.new()
		for part in model.find_children("*", "ImporterMeshInstance3D", true, false):
			add(flat, MeshInstance3D.new(), "Part", {mesh = part.mesh.get_mesh()})
		model.free()
		var twin := Node3D.new()
		var wanted := Items.blaster(twin) if path == Items.BLASTER else Items.crossbow(twin)
		# These configs make their models a fifth smaller than the usual length that is guessed.
		check_like(await make_item(flat), wanted, 0.03, 0.25)


func test_it_writes_a_file_beside_the_model_and_overwrites_none():
	var file := save(add(self, mesh_node("pistol"), "Gun"))
	var paths := []
	for _time in 2:
		paths.append((await make_item(load(file).instantiate())).resource_path)
	check_eq(paths, ["_item.tres", "_item2.tres"].map(func(end): return file.get_basename() + end))
	var saved: NativeFirstPersonItemConfig = ResourceLoader.load(
		paths[0], "", ResourceLoader.CACHE_MODE_IGNORE
	)
	check_eq(
		[saved.world_scene.resource_path, saved.hold_style],
		[file, NativeFirstPersonItemConfig.HOLD_PISTOL]
	)
	check(saved.feel != null and saved.draw_time > 0.0)
	check_eq(held().item.resource_path, paths[1], "the preview shows it")


func test_the_file_system_dock_offers_it():
	EditorInterface.select_file(MESHES % "sword")
	await frames(4)
	var files := EditorInterface.get_file_system_dock()
	for tree: Tree in files.find_children("*", "Tree", true, false):
		if tree.get_selected() and str(tree.get_selected().get_metadata(0)) == MESHES % "sword":
			tree.item_mouse_selected.emit(Vector2.ZERO, MOUSE_BUTTON_RIGHT)
	await frames(2)
	for menu: PopupMenu in files.find_children("*", "PopupMenu", true, false):
		if _index_of(menu, "Make Item") >= 0:
			menu.id_pressed.emit(menu.get_item_id(_index_of(menu, "Make Item")))
			menu.hide()
	await frames(4)
	_made.append(held().item)
	check_eq(held().item.hold_style, NativeFirstPersonItemConfig.HOLD_MELEE)
	check_eq(DirAccess.remove_absolute("res://sword_item.tres"), OK, "not in the addon's folder")
	EditorInterface.get_resource_filesystem().update_file("res://sword_item.tres")


func test_what_is_no_item_is_refused():
	await select(root.get_node("Car"))
	check(not await run_action("Make Item"), "a mount")
	await select(add(root, MeshInstance3D.new(), "Empty"))
	await run_action("Make Item")
	check(has_toast("Empty has no visible mesh"))
	await select(add(root, character(), "Hero"))
	await run_action("Make Item")
	check(has_toast("Hero is a character"))
	check_eq(DirAccess.get_files_at(FOLDER).size(), 1, "only the level was written")
