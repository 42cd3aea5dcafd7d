extends TestCase
## The first-person view, by its pixels. Each part is unshaded in a colour of its own.

const Wielder := preload("res://support/wielder.gd")
const SIZE := Vector2i(256, 160)
const BODY := Color.BLUE
const VIEWMODEL := Color.RED
const WORLD_ITEM := Color.GREEN
const SHADER := """
shader_type spatial;
render_mode unshaded;
#include "res://addons/ride_and_wield/first_person.gdshaderinc"
void vertex() {
	FIRST_PERSON_VERTEX
}
void fragment() {
	ALBEDO = vec3(1.0, 0.0, 0.0);
}
"""

var screen: SubViewport
var actor: Wielder


func before_each() -> void:
	screen = _add_screen()
	actor = _add_player(screen)


func test_a_wall_20_cm_away_hides_none_of_the_item_or_the_arms() -> void:
	var open := await _picture(screen)
	_add_box(Vector3(0, 1.6, -0.08 - 0.2 - 1), Vector3(9, 9, 2), _flat(Color.WHITE))
	var walled := await _picture(screen)
	for part in [VIEWMODEL, BODY]:
		check(_pixels(open, part).size() > 200)
		check_eq(_pixels(walled, part), _pixels(open, part))
	check_eq(_pixels(open, WORLD_ITEM), [])
	actor.view.profile.first_person_scale = 1.0
	check_eq(_pixels(await _picture(screen), VIEWMODEL), [], "it is the depth scale that does it")


func test_a_shader_with_the_include_is_drawn_as_a_standard_material_is() -> void:
	actor.camera.fov = 100
	_add_box(Vector3(0, 1.6, -1.28), Vector3(9, 9, 2), _flat(Color.WHITE))
	var standard := _pixels(await _picture(screen), VIEWMODEL)
	var item := _item()
	var shader: Shader = Wielder.with(Shader.new(), {code = SHADER})
	item.first_person_mesh.material = Wielder.with(ShaderMaterial.new(), {shader = shader})
	actor.held.equip(item)
	var custom := _pixels(await _picture(screen), VIEWMODEL)
	check_near(custom.size(), standard.size(), standard.size() * 0.01)
	check_near(_centre(custom), _centre(standard), 0.2)


func test_the_item_keeps_its_own_field_of_view_whatever_the_cameras() -> void:
	var usual := _pixels(await _picture(screen), VIEWMODEL)
	for fov in [20, 110]:
		actor.camera.fov = fov
		var drawn := _pixels(await _picture(screen), VIEWMODEL)
		check_near(drawn.size(), usual.size(), usual.size() * 0.01)


func test_first_person_to_world_projects_onto_the_drawn_muzzle() -> void:
	for scope in 2:
		var item := _item()
		item.first_person_mesh.size = Vector3.ONE * 0.012
		Wielder.with(item, {override_fov = true, first_person_fov = 60.0, override_scope = scope})
		item.first_person_transform.origin = _along_hand(Vector3(0.1, 0.15, -0.1))
		actor.held.equip(item)
		Wielder.with(actor.camera, {fov = 100.0, keep_aspect = scope})
		actor.rotation.y += 1.0
		var drawn := _centre(_pixels(await _picture(screen), VIEWMODEL))
		var muzzle := actor.held.get_first_person_item().global_position
		var apparent := actor.camera.unproject_position(actor.view.first_person_to_world(muzzle))
		check_near(apparent, drawn, 1.0)
		check(actor.camera.unproject_position(muzzle).distance_to(drawn) > 5)


func test_the_whole_body_and_item_cast_one_shadow_and_the_arms_none() -> void:
	# The sun is behind the actor, so the shadow falls on the wall ahead.
	_add_box(Vector3(0, 2, -2.5), Vector3(20, 20, 1), StandardMaterial3D.new())
	var sun := DirectionalLight3D.new()
	Wielder.with(sun, {shadow_enabled = true, directional_shadow_max_distance = 6.0})
	sun.rotation_degrees = Vector3(15, 35, 0)
	add_child(sun)
	actor.view.profile.safe_box = AABB(Vector3(0.3, -0.25, -0.4), Vector3.ZERO)
	var first := await _picture(screen)
	actor.view.view = FirstPersonCameraComponent.VIEW_THIRD_PERSON
	for mesh in actor.find_children("*", "MeshInstance3D", true, false):
		mesh.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY
	var whole := _pixels(await _picture(screen), Color.BLACK)
	actor.held.get_world_item().hide()
	var body_alone := _pixels(await _picture(screen), Color.BLACK)
	check(body_alone.size() > 300 and whole.size() > body_alone.size() + 10)
	var is_uncovered := func(pixel: Vector2i) -> bool:
		var colour := first.get_pixelv(pixel)
		return colour.r == colour.b
	check_eq(_pixels(first, Color.BLACK), whole.filter(is_uncovered))


func test_split_screen_players_see_their_own_viewmodel_and_the_others_body() -> void:
	var alone := await _picture(screen)
	var other_screen := _add_screen()
	var other := _add_player(other_screen, {owner_layer = 17, others_layer = 18})
	other.position = Vector3(0, 0.5, -3)
	other.rotation.y = PI
	other.skeleton.get_node("Body").material_override = _flat(Color.CYAN)
	other.held.item.first_person_mesh.material = _flat(Color.MAGENTA)
	other.held.item.world_mesh.material = _flat(Color.YELLOW)
	var mine := await _picture(screen)
	var theirs := await _picture(other_screen)
	check_eq(_pixels(mine, VIEWMODEL), _pixels(alone, VIEWMODEL))
	var sees := func(picture: Image) -> Array:
		var colours := [VIEWMODEL, WORLD_ITEM, BODY, Color.MAGENTA, Color.YELLOW, Color.CYAN]
		return colours.map(func(colour): return not _pixels(picture, colour).is_empty())
	check_eq(sees.call(mine), [true, false, true, false, true, true])
	check_eq(sees.call(theirs), [false, true, true, true, false, true])


func test_the_item_is_in_sight_straight_up_and_straight_down() -> void:
	var level := _pixels(await _picture(screen), VIEWMODEL)
	for degrees in [90, -90]:
		actor.camera.rotation_degrees.x = degrees
		var drawn := _pixels(await _picture(screen), VIEWMODEL)
		check_near(drawn.size(), level.size(), level.size() * 0.02)


func test_every_kind_of_part_is_drawn_through_the_lens() -> void:
	actor.model.free()
	var red := Image.create_empty(8, 8, false, Image.FORMAT_RGBA8)
	red.fill(VIEWMODEL)
	var box: Mesh = Wielder.with(BoxMesh.new(), {size = Vector3.ONE * 0.1})
	box.material = _flat(VIEWMODEL)
	var two := ArrayMesh.new()
	for surface in 2:
		two.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, box.get_mesh_arrays())
		two.surface_set_material(surface, _flat(VIEWMODEL))
	var many: MultiMesh = Wielder.with(MultiMesh.new(), {transform_format = 1, instance_count = 1})
	many.mesh = two
	many.set_instance_transform(0, Transform3D.IDENTITY)
	var still := {mesh = box, gravity = Vector3.ZERO, local_coords = true, preprocess = 1.0}
	var text := {text = "H", modulate = VIEWMODEL, outline_modulate = BODY, font_size = 64}
	for part: Node3D in [
		Wielder.with(Label3D.new(), text),
		Wielder.with(Sprite3D.new(), {texture = ImageTexture.create_from_image(red)}),
		Wielder.with(CSGBox3D.new(), {size = box.size, material = box.material}),
		Wielder.with(CPUParticles3D.new(), still),
		Wielder.with(MultiMeshInstance3D.new(), {multimesh = many}),
	]:
		var kind := part.get_class()
		part.position = Vector3(0.08, -0.03, -0.7)
		var scenes := {first_person_mesh = null, world_mesh = null}
		scenes.first_person_scene = Wielder.scene(part)
		scenes.world_scene = Wielder.scene(Node3D.new())
		actor.held.equip(Wielder.item(scenes))
		actor.camera.fov = 40
		var open := await _picture(screen)
		actor.camera.fov = 100
		_add_box(Vector3(0, 1.6, -1.28), Vector3(9, 9, 2), _flat(Color.WHITE))
		var walled := await _picture(screen)
		get_child(-1).free()
		for colour in [VIEWMODEL, BODY] if kind == "Label3D" else [VIEWMODEL]:
			var pixels := _pixels(open, colour)
			check(pixels.size() > 50, kind)
			check_near(_pixels(walled, colour).size(), pixels.size(), pixels.size() * 0.1, kind)
			check_near(_centre(_pixels(walled, colour)), _centre(pixels), 1.0, kind)


func test_the_arms_follow_the_bodys_instance_uniforms() -> void:
	var code := SHADER.replace("vec3(1.0, 0.0, 0.0)", "team")
	code = code.replace("void vertex", "instance uniform vec3 team;\nvoid vertex")
	var shader: Shader = Wielder.with(Shader.new(), {code = code})
	var body: MeshInstance3D = actor.skeleton.get_node("Body")
	body.material_override = Wielder.with(ShaderMaterial.new(), {shader = shader})
	actor.view.refresh()
	for colour: Color in [Color.YELLOW, Color.CYAN]:
		body.set_instance_shader_parameter("team", Vector3(colour.r, colour.g, colour.b))
		check(_pixels(await _picture(screen), colour).size() > 200)


func _add_screen() -> SubViewport:
	var viewport := SubViewport.new()
	Wielder.with(viewport, {size = SIZE, render_target_update_mode = SubViewport.UPDATE_ALWAYS})
	add_child(viewport)
	return viewport


func _add_player(viewport: SubViewport, layers := {}) -> Wielder:
	var player := Wielder.new(viewport)
	player.skeleton.get_node("Body").material_override = _flat(BODY)
	var profile: Resource = Wielder.with(FirstPersonCameraProfile.new(), {smoothing_time = 0.0})
	profile.safe_box = AABB(Vector3(0.05, -0.15, -0.45), Vector3.ONE * 0.05)
	player.add_view(layers.merged({profile = profile}))
	var dark := {background_mode = Environment.BG_COLOR, background_color = Color.DIM_GRAY}
	dark.ambient_light_source = Environment.AMBIENT_SOURCE_DISABLED
	dark.reflected_light_source = Environment.REFLECTION_SOURCE_DISABLED
	player.camera.environment = Wielder.with(Environment.new(), dark)
	player.held.equip(_item())
	return player


func _item() -> NativeFirstPersonItemConfig:
	var item := Wielder.item()
	item.first_person_mesh.material = _flat(VIEWMODEL)
	item.world_mesh.material = _flat(WORLD_ITEM)
	item.world_mesh.size = Vector3.ONE * 0.25
	return item


## An offset in the actor's axes, in the hand's.
func _along_hand(offset: Vector3) -> Vector3:
	return actor.at("RightHand").basis.inverse() * offset


func _add_box(place: Vector3, size: Vector3, material: Material) -> void:
	var mesh: Mesh = Wielder.with(BoxMesh.new(), {size = size, material = material})
	add_child(Wielder.with(MeshInstance3D.new(), {mesh = mesh, position = place}))


func _flat(colour: Color) -> Material:
	var unshaded := BaseMaterial3D.SHADING_MODE_UNSHADED
	return Wielder.with(StandardMaterial3D.new(), {albedo_color = colour, shading_mode = unshaded})


func _picture(viewport: SubViewport) -> Image:
	await frames(2)
	await RenderingServer.frame_post_draw
	return viewport.get_texture().get_image()


func _pixels(picture: Image, colour: Color) -> Array[Vector2i]:
	var found: Array[Vector2i] = []
	for y in SIZE.y:
		for x in SIZE.x:
			var miss := picture.get_pixel(x, y) - colour
			if absf(miss.r) + absf(miss.g) + absf(miss.b) < 0.1:
				found.append(Vector2i(x, y))
	return found


func _centre(pixels: Array[Vector2i]) -> Vector2:
	var sum := Vector2.ZERO
	for pixel in pixels:
		sum += Vector2(pixel)
	return sum / pixels.size() + Vector2(0.5, 0.5)
