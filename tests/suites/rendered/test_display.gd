extends TestCase
## Rendered suites really draw.


func test_a_drawn_colour_can_be_read_back():
	var patch := ColorRect.new()
	patch.color = Color.RED
	patch.size = Vector2(8, 8)
	add_child(patch)
	await RenderingServer.frame_post_draw
	check_eq(get_viewport().get_texture().get_image().get_pixel(4, 4), Color.RED)
