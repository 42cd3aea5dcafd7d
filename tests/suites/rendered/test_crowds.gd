extends "res://support/crowd_case.gd"
## Automatic detail by its pixels: each frame is compared with one of the twin.

const SIZE := Vector2i(160, 120)

var screens: Array[SubViewport] = []


func test_the_first_frame_after_a_cut_is_that_of_full_detail() -> void:
	_split_screens()
	for frame in 2:
		_aim_cameras(PI)
		await frames(4)
		check_unposed()
		get_tree().create_timer(0.0).timeout.connect(_aim_cameras.bind(0.0))
		await RenderingServer.frame_post_draw
		var pictures := screens.map(func(screen): return screen.get_texture().get_image())
		var empty := Image.create(SIZE.x, SIZE.y, false, pictures[1].get_format())
		empty.fill(pictures[1].get_pixel(0, 0))
		check_less(400, _different_pixels(pictures[1], empty), "the twin is in the picture")
		check_less(_different_pixels(pictures[0], pictures[1]), 3)
		both(func(it): it.held.aim_pitch = -0.5)


## Each of the two sits with a rifle in a world of its own.
func _split_screens() -> void:
	camera.free()
	add_riders()
	for it: Wielder in [actor, twin]:
		var screen: SubViewport = Clips.with(SubViewport.new(), {size = SIZE, own_world_3d = true})
		screen.render_target_update_mode = SubViewport.UPDATE_ALWAYS
		screen.add_child(Camera3D.new())
		screen.add_child(DirectionalLight3D.new())
		add_child(screen)
		screens.append(screen)
		it.reparent(screen)
		mount_of(it).reparent(screen)
		for mesh in mount_of(it).find_children("*", "MeshInstance3D", true, false):
			mesh.hide()
		mount_of(it).get_node("Seat").item_policy = MountSeat3D.ITEMS_ALLOW
	equip(Items.simple("rifle"))
	both(get_in)


func _aim_cameras(yaw: float) -> void:
	for screen in screens:
		screen.get_camera_3d().fov = 8.0
		screen.get_camera_3d().transform = Transform3D(
			Basis(Vector3.UP, yaw + PI / 2), actor.global_position + Vector3(15, 0.9, 0)
		)


func _different_pixels(one: Image, other: Image) -> int:
	var count := 0
	for y in SIZE.y:
		for x in SIZE.x:
			var miss := one.get_pixel(x, y) - other.get_pixel(x, y)
			count += int(absf(miss.r) + absf(miss.g) + absf(miss.b) > 0.05)
	return count
