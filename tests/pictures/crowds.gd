extends SceneTree
## Renders the picture of docs/crowds.md: a crowd from the game's camera, and from one that does not
## count, which shows the unseen characters with no pose.

const Sheet := preload("sheet.gd")

const STARTER := "res://addons/ride_and_wield/starter/"
const TILE := Vector2i(480, 270)


func _initialize() -> void:
	physics_interpolation = false
	Sheet.add_stage(root)
	RenderingServer.render_loop_enabled = false
	await process_frame
	for rank in range(-4, 10):
		for file: float in [-1.6, 1.6]:
			_add_guard(Vector3(file, 0, -3.5 * rank - 2.0), signf(file))
	var game := _add_view(Vector3(0, 1.7, 1.5), Vector3(0, 1.0, -8), "The game's camera")
	var behind := _add_view(Vector3(0, 1.7, 4.6), Vector3(0, 1.0, 12), "Behind it")
	behind.render_target_update_mode = SubViewport.UPDATE_DISABLED
	behind.get_camera_3d().fov = 45.0
	for frame in 50:
		await process_frame
	behind.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	RenderingServer.force_draw(false)
	var picture := Image.create(TILE.x * 2 + 2, TILE.y, false, Image.FORMAT_RGB8)
	picture.fill(Color.WHITE)
	for view: SubViewport in [game, behind]:
		var image := view.get_texture().get_image()
		image.convert(Image.FORMAT_RGB8)
		var corner := Vector2i(0 if view == game else TILE.x + 2, 0)
		picture.blit_rect(image, Rect2i(Vector2i.ZERO, TILE), corner)
	var path := ProjectSettings.globalize_path("res://../docs/images/crowds.jpg").simplify_path()
	print(path if picture.save_jpg(path, 0.85) == OK else "cannot write %s" % path)
	quit()


func _add_guard(place: Vector3, side: float) -> void:
	var actor := Node3D.new()
	actor.position = place
	actor.rotation.y = side * PI / 2.0
	var model: Node3D = load(STARTER + "art/humanoid/humanoid.tscn").instantiate()
	model.rotation.y = PI
	actor.add_child(model)
	var held := HeldItemComponent.new()
	held.pose_detail = HeldItemComponent.DETAIL_AUTOMATIC
	held.item = load(STARTER + "rifle.tres")
	held.aim_pitch = 0.7
	actor.add_child(held)
	root.add_child(actor)
	(model.get_node("AnimationPlayer") as AnimationPlayer).play(&"idle")


func _add_view(from: Vector3, target: Vector3, caption: String) -> SubViewport:
	var view := SubViewport.new()
	view.size = TILE
	view.msaa_3d = Viewport.MSAA_4X
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	var camera := Camera3D.new()
	camera.fov = 50.0
	camera.look_at_from_position(from, target)
	view.add_child(camera)
	var label := Label.new()
	label.text = caption
	label.position.x = 6
	label.add_theme_color_override(&"font_color", Color(0.2, 0.25, 0.3))
	view.add_child(label)
	root.add_child(view)
	return view
