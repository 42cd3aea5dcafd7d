extends "res://support/mount_case.gd"
## A rider's body must fit along the way in and out, as the rider and the mount are now.

var rider
var player


func before_each():
	ground()
	rider = make_walker()
	player = rider.get_parent()
	await ticks(2)


func make_car():
	return add(self, build_car(StaticBody3D.new()), "Car")


func make_chair():
	return make_mount([Vector3(0, 0.45, 0)])


func exit_spot():
	var result = rider.check_dismount()
	check(result.ok, result.message)
	return result.exit_transform.origin


func add_bars(height):
	var bars = StaticBody3D.new()
	for index in 40:
		add_box(bars, Vector3(0.04, height, 0.04), Vector3(-0.2, height / 2, index * 0.2 - 3.9))
	return add(self, bars)


func add_cabin(body):
	for side in [-1, 1]:
		add_box(body, Vector3(0.1, 2.6, 2.8), Vector3(side * 1.35, 1.3, 0))
		add_box(body, Vector3(2.8, 2.6, 0.1), Vector3(0, 1.3, side * 1.35))
		add_box(body, Vector3(2.8, 0.1, 2.8), Vector3(0, 1.3 + side * 1.25, 0))
	return body


func test_bars_and_railings_are_passed_in_neither_direction():
	var chair = make_chair()
	for height in [4.0, 1.1]:
		var bars = add_bars(height)
		player.position = Vector3(-1.2, 0, 0)
		await ticks(2)
		check_refused(rider.check_mount(chair), MountResult.REASON_ENTRY_BLOCKED)
		sit(rider, seat(chair))
		check_less(0.0, exit_spot().x)
		rider.request_dismount(true)
		bars.free()


func test_a_chair_at_a_desk_is_taken_and_left():
	var chair = make_chair()
	block(Vector3(1.6, 0.75, 0.8), Vector3(0, 0.375, -0.75))
	await ticks(2)
	check(rider.request_mount(chair).ok)
	await ticks(SLIDE_TICKS)
	check_near(exit_spot().y, 0.0, 0.001)


func test_a_car_under_a_low_roof_is_taken_and_left():
	var car = make_car()
	seat(car).position.y = 0.8
	block(Vector3(20, 0.05, 20), Vector3(0, 1.95, 0))
	await ticks(2)
	check(rider.request_mount(car).ok)
	await ticks(SLIDE_TICKS)
	check_near(exit_spot(), Vector3(-1.45, 0, 0), 0.001)


func test_nobody_gets_in_or_out_through_a_passenger():
	var car = make_car()
	sit(make_walker(Vector3(9, 0, 0)), seat(car))
	await ticks(2)
	var far_seat = request({seat = seat(car, 1)})
	check_refused(rider.check_mount_with_options(far_seat), MountResult.REASON_ENTRY_BLOCKED)
	sit(rider, seat(car, 1))
	make_walker(Vector3(1.45, 0, 0))
	await ticks(2)
	check_less(0.0, exit_spot().x)


func test_a_sealed_cabin_is_passed_only_by_an_entry_point_of_the_seat():
	var ship = add(self, add_cabin(AnimatableBody3D.new()), "Ship")
	var chair = add(ship, build_mount([Vector3(0, 0.45, 0)]), "Chair", Vector3(0, 0.1, 0))
	await ticks(2)
	check_refused(rider.check_mount(chair), MountResult.REASON_ENTRY_BLOCKED)
	player.position = Vector3(-0.8, 0.1, 0)
	await ticks(2)
	check(rider.check_mount(chair).ok)
	player.position = Vector3(-2.5, 0, 0)
	var door = add_entry(seat(chair), Vector3(-2, -0.55, 0))
	await ticks(2)
	check(rider.request_mount(chair).ok)
	await ticks(SLIDE_TICKS)
	check_eq(rider.check_dismount().entry_point, door)


func test_csg_and_grid_map_hulls_are_the_mounts_own():
	var csg = CSGBox3D.new()
	csg.size = Vector3(2, 2, 2)
	csg.use_collision = true
	csg.position.y = 1
	var box = BoxShape3D.new()
	box.size = Vector3(2, 2, 2)
	var grid = GridMap.new()
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(0)
	grid.mesh_library.set_item_shapes(0, [box, Transform3D.IDENTITY])
	grid.set_cell_item(Vector3i.ZERO, 0)
	grid.position = Vector3(-1, 0, -1)
	for hull in [csg, grid]:
		var car = make_chair()
		add(car, hull)
		player.position = Vector3(-2, 0, 0)
		await ticks(3)
		check(rider.request_mount(car).ok, hull.get_class())
		await ticks(SLIDE_TICKS)
		check_near(exit_spot(), Vector3(-1.45, 0, 0), 0.001)
		car.free()


func test_the_exit_is_tested_with_the_present_shape():
	var car = make_car()
	var holder = player.get_node("Shape")
	block(Vector3(2, 0.4, 9), Vector3(-2.05, 1.5, 0))
	holder.shape.height = 1.0
	holder.position.y = 0.5
	sit(rider, seat(car))
	await ticks(2)
	check_near(exit_spot().x, -1.45, 0.001)
	holder.shape.height = 1.8
	holder.position.y = 0.9
	check_near(exit_spot(), Vector3(1.45, 0, 0), 0.001)
	holder.disabled = true
	check_near(exit_spot(), Vector3(1.45, 0, 0), 0.001)


func test_the_feet_stay_on_the_seat_when_the_shape_is_resized():
	var car = make_car()
	sit(rider, seat(car))
	player.get_node("Shape").shape.height = 1.0
	await ticks(3)
	check_near(player.position.y + 0.4, seat(car).position.y, 0.001)


func test_a_trimesh_hull_is_measured_again_when_it_changes():
	var car = add(self, build_mount([Vector3.ZERO], StaticBody3D.new()), "Car")
	var mesh = BoxMesh.new()
	mesh.subdivide_width = 8
	var shape = add_shape(car, mesh.create_trimesh_shape(), Vector3(0, 0.5, 0)).shape
	sit(rider, seat(car))
	for width in [1.0, 2.5]:
		mesh.size.x = width
		shape.set_faces(mesh.get_faces())
		await ticks(2)
		check_near(exit_spot().x, -width / 2 - 0.45, 0.001)


func test_a_hull_that_grows_is_found_among_many_mounts():
	var car = make_car()
	for index in 40:
		make_mount([Vector3.ZERO], Vector3(index * 5, 0, 100))
	player.position.x = -21
	await ticks(2)
	check_eq(rider.find_nearest_mountable(), null)
	car.get_node("Shape").shape.size.x = 40
	await ticks(2)
	check_eq(rider.find_nearest_mountable(), mountable(car))


func test_a_large_mount_notices_a_body_added_in_the_same_frame():
	var bus = make_mount(range(20).map(func(index): return Vector3(0, 0, index)))
	sit(rider, seat(bus))
	check_near(exit_spot().x, -0.45, 0.001)
	var body = StaticBody3D.new()
	add_box(body, Vector3(2, 1, 40), Vector3(0, 0.5, 0))
	add(bus, body)
	check_near(exit_spot().x, -1.45, 0.001)


func test_the_riders_of_a_freed_mount_stand_apart():
	var bench = make_mount(range(6).map(func(index): return Vector3(0, 0, index * 0.4)))
	var bodies = range(6).map(
		func(index): return sit(make_walker(Vector3(9, 0, 0)), seat(bench, index)).get_parent()
	)
	await ticks(2)
	bench.queue_free()
	await ticks(3)
	for index in bodies.size():
		for other in bodies.slice(0, index):
			check_less(0.59, other.position.distance_to(bodies[index].position))
