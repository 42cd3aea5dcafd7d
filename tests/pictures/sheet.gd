extends Node
## Tiles chosen frames into one picture: a column for each moment and a row for each camera.
##
## Only the frames that are kept get drawn. Add the sheet to the tree, give it cameras with
## `add_camera()`, `await shoot()` at each moment, and `save()`.

const SKY := Color(0.82, 0.87, 0.92)
const GROUND := Color(0.6, 0.63, 0.57)

## The size of one frame, in pixels. Set it before adding cameras.
var tile := Vector2i(200, 270)
## After this many moments, the next starts a new band of rows.
var columns := 10
## In a GIF, the seconds for which each moment shows.
var frame_time := 0.05

var _views: Array[SubViewport] = []
## For each moment, an image from each camera.
var _moments: Array[Array] = []


func _ready() -> void:
	RenderingServer.render_loop_enabled = false


## A plain sky, a sun, and solid ground with its top at 0.
static func add_stage(parent: Node, has_shadows := true) -> void:
	var world := WorldEnvironment.new()
	world.environment = Environment.new()
	world.environment.background_mode = Environment.BG_COLOR
	world.environment.background_color = SKY
	world.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	world.environment.ambient_light_color = Color(0.6, 0.6, 0.6)
	parent.add_child(world)
	var sun := DirectionalLight3D.new()
	sun.rotation = Vector3(-1.0, -1.9, 0)
	sun.light_energy = 0.5
	sun.shadow_enabled = has_shadows
	sun.directional_shadow_mode = DirectionalLight3D.SHADOW_ORTHOGONAL
	sun.directional_shadow_max_distance = 14.0
	RenderingServer.directional_shadow_atlas_set_size(1024, true)
	parent.add_child(sun)
	var ground := StaticBody3D.new()
	var shape := CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	shape.shape.size = Vector3(80, 1, 80)
	shape.position.y = -0.5
	ground.add_child(shape)
	var surface := MeshInstance3D.new()
	surface.mesh = PlaneMesh.new()
	surface.mesh.size = Vector2(80, 80)
	surface.material_override = StandardMaterial3D.new()
	surface.material_override.albedo_color = GROUND
	surface.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	ground.add_child(surface)
	parent.add_child(ground)


## Puts `camera` 8 m from `target` along `direction`, where it sees `height` metres of it.
static func aim(camera: Camera3D, target: Vector3, direction: Vector3, height: float) -> void:
	camera.fov = rad_to_deg(2.0 * atan(height / 16.0))
	camera.look_at_from_position(target + direction.normalized() * 8.0, target)


## Adds a row. The camera may be moved between moments.
func add_camera() -> Camera3D:
	var view := SubViewport.new()
	view.size = tile
	view.msaa_3d = Viewport.MSAA_4X
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	var camera := Camera3D.new()
	camera.physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
	view.add_child(camera)
	var label := Label.new()
	label.position.x = 4
	label.add_theme_color_override(&"font_color", Color(0.2, 0.25, 0.3))
	label.add_theme_font_size_override(&"font_size", 12)
	view.add_child(label)
	add_child(view)
	_views.append(view)
	return camera


## Keeps this frame, once its skeletons have been posed. `caption` goes in the top row's corner.
func shoot(caption := "") -> void:
	(_views[0].get_child(1) as Label).text = caption
	await get_tree().create_timer(0.0).timeout
	for view in _views:
		(view.get_child(0) as Camera3D).force_update_transform()
	RenderingServer.force_draw(false)
	var images: Array[Image] = []
	for view in _views:
		images.append(view.get_texture().get_image())
		images[-1].convert(Image.FORMAT_RGB8)
	_moments.append(images)


## Writes the moments so far as a PNG, a JPEG or a GIF, and starts afresh.
func save(path: String) -> void:
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	if path.ends_with(".gif"):
		_save_frames(ProjectSettings.globalize_path(path) + ".frames")
	else:
		_save_tiles(path)
	_moments.clear()


## A frame has a moment's cameras side by side. `cargo xtask pictures` makes the GIF of this file.
func _save_frames(path: String) -> void:
	var file := FileAccess.open(path, FileAccess.WRITE)
	var frame := Image.create(tile.x * _views.size(), tile.y, false, Image.FORMAT_RGB8)
	for number: int in [frame.get_width(), frame.get_height(), roundi(frame_time * 100.0)]:
		file.store_16(number)
	for images in _moments:
		for index in images.size():
			frame.blit_rect(images[index], Rect2i(Vector2i.ZERO, tile), Vector2i(tile.x * index, 0))
		file.store_buffer(frame.get_data())
	print(path)


func _save_tiles(path: String) -> void:
	var bands := ceili(float(_moments.size()) / columns)
	var size := tile * Vector2i(mini(columns, _moments.size()), bands * _views.size())
	var picture := Image.create(size.x, size.y, false, Image.FORMAT_RGB8)
	picture.fill(Color.WHITE)
	for moment in _moments.size():
		for row in _views.size():
			var band := floori(float(moment) / columns)
			var corner := tile * Vector2i(moment % columns, band * _views.size() + row)
			var inside := Rect2i(Vector2i.ZERO, tile - Vector2i(2, 2))
			picture.blit_rect(_moments[moment][row], inside, corner + Vector2i.ONE)
	var error := picture.save_png(path) if path.ends_with(".png") else picture.save_jpg(path, 0.82)
	print(path if error == OK else "cannot write %s" % path)
