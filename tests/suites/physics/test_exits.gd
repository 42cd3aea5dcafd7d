extends "res://support/mount_case.gd"
## Where riders get out, what happens to their bodies, and what happens to the vehicle.

var car
var rider
var player


func before_each():
	ground()
	car = add(self, build_car(StaticBody3D.new()), "Car")
	rider = make_walker()
	player = rider.get_parent()
	await ticks(2)


func swap_car(body):
	car.free()
	car = add(self, build_car(body), "Car")
	await ticks(10)


func get_out():
	var result = rider.request_dismount()
	check(result.ok, result.message)
	await ticks(SLIDE_TICKS)
	check(not rider.is_mounted())
	return result


func overlaps(body = player):
	var query = PhysicsShapeQueryParameters3D.new()
	query.shape = body.get_node("Shape").shape
	query.transform = body.get_node("Shape").global_transform
	query.exclude = [body.get_rid()]
	return body.get_world_3d().direct_space_state.intersect_shape(query).map(
		func(hit): return hit.collider.name
	)


func wall_in(has_roof = true):
	for side in [-1, 1]:
		block(Vector3(0.02, 6, 9), Vector3(side * 1.1, 3, 0))
		block(Vector3(9, 6, 0.02), Vector3(0, 3, side * 2.1))
	if has_roof:
		block(Vector3(9, 0.02, 9), Vector3(0, 2.3, 0))
	await ticks(2)


func test_bodies_are_suspended_and_come_back_as_they_were():
	var backpack = add(player, StaticBody3D.new())
	backpack.collision_layer = 8
	rider.seated_collision_layer = 16
	rider.request_mount(car)
	check_eq([player.collision_layer, player.collision_mask, backpack.collision_layer], [16, 0, 0])
	await ticks(SLIDE_TICKS)
	await get_out()
	check_eq([player.collision_layer, player.collision_mask, backpack.collision_layer], [3, 7, 8])
	check_eq(player.get_collision_exceptions(), [])


func test_a_capsule_centred_body_sits_and_stands_like_one_with_its_origin_at_the_feet():
	player.free()
	rider = make_walker(Vector3(-2, 0, 0), true)
	player = rider.get_parent()
	sit(rider, seat(car))
	check_near(player.global_position, seat(car).global_position + Vector3(0, 0.9, 0), 0.0001)
	await get_out()
	check_near(player.global_position, Vector3(-1.45, 0.9, 0), 0.001)
	check_eq(overlaps(), [])


func test_a_request_from_body_entered_mounts_once():
	var zone = Area3D.new()
	zone.collision_mask = 2
	add_box(zone, Vector3.ONE)
	var heard = record(rider, ["mounted"])
	zone.body_entered.connect(func(_body): rider.request_mount(car))
	add(self, zone, "Zone", player.position)
	await ticks(SLIDE_TICKS + 5)
	check_eq(heard, ["mounted Seat0"])


func test_scenery_blocks_an_entry_but_a_bystander_does_not():
	var only_left = request({entry_point = add_entry(seat(car), Vector3(-1, -0.3, 0)), mount = car})
	make_walker(Vector3(-1.5, 0, 0))
	player.position = Vector3(-3.5, 0, 0)
	await ticks(2)
	check(rider.check_mount_with_options(only_left).ok)
	for obstacle in [
		[Vector3.ONE * 0.4, Vector3(-1.5, 1.6, 0.3)],
		[Vector3(0.02, 3, 9), Vector3(-2.5, 1.5, 0)],
		[Vector3(0.02, 3, 9), Vector3(-1.05, 1.5, 0)]
	]:
		var body = block(obstacle[0], obstacle[1])
		await ticks(2)
		check_refused(rider.check_mount_with_options(only_left), MountResult.REASON_ENTRY_BLOCKED)
		body.free()


func test_exits_fall_back_from_the_door_to_other_doors_the_ring_and_the_roof():
	var left = add_entry(seat(car), Vector3(-1, -0.3, 0))
	var right = add_entry(seat(car, 1), Vector3(1, -0.3, 0))
	sit(rider, seat(car))
	check_eq(rider.check_dismount().entry_point, left)
	for side in [left, right]:
		block(Vector3(0.5, 2, 0.5), side.global_position + Vector3.UP)
		await ticks(2)
		check_eq(rider.check_dismount().entry_point, right if side == left else null)
	check_near(rider.check_dismount().exit_transform.origin.y, 0.0, 0.001)
	await wall_in(false)
	await get_out()
	check_near(player.position, Vector3(-0.5, 1, 0), 0.001)
	check_eq(overlaps(), [])


func test_a_chair_under_a_desk_finds_a_free_spot():
	var chair = make_mount([Vector3.ZERO], Vector3(20, 0, 0))
	block(Vector3(2.4, 0.05, 1), Vector3(20, 0.75, -0.4))
	sit(rider, seat(chair))
	await ticks(2)
	await get_out()
	check_eq(overlaps(), [])


func test_with_every_exit_blocked_the_rider_stays_and_force_never_passes_a_wall():
	sit(rider, seat(car))
	await wall_in()
	check_refused(rider.request_dismount(), MountResult.REASON_EXIT_BLOCKED)
	check(rider.is_seated())
	check(rider.request_dismount(true).ok)
	check(
		absf(player.position.x) < 1.1 and absf(player.position.z) < 2.1 and player.position.y < 2.3
	)


func test_a_thin_trimesh_wall_is_never_crossed():
	var quad = QuadMesh.new()
	quad.size = Vector2(30, 8)
	var wall = StaticBody3D.new()
	add_shape(wall, quad.create_trimesh_shape())
	wall.rotation.y = PI / 2
	add(self, wall, "Wall", Vector3(-1.05, 0, 0))
	await ticks(2)
	for force in [false, true]:
		sit(rider, seat(car))
		check(rider.request_dismount(force).ok)
		await ticks(SLIDE_TICKS)
		check(player.position.x > -1.05)


func test_a_cliff_is_no_exit_but_thin_air_is_when_the_mount_flies():
	block(Vector3(4, 20, 6), Vector3(1, 10, 0))
	car.position.y = 20
	sit(rider, seat(car))
	await ticks(2)
	check_near(rider.check_dismount().exit_transform.origin, Vector3(1.45, 20, 0), 0.001)
	car.position.y = 50
	await ticks(2)
	await get_out()
	check_near(player.position, Vector3(-1.45, 50, 0), 0.001)


func test_riders_leave_a_slope_and_an_overturned_car_upright_and_clear():
	for tilt in [0.4, PI]:
		var ramp = block(Vector3(30, 1, 30), Vector3(0, 20, 0))
		ramp.rotation.z = 0.4 if tilt < 1 else 0.0
		car.rotation.z = tilt
		car.position = ramp.to_global(Vector3(0, 0.5 if tilt < 1 else 1.5, 0))
		sit(rider, seat(car))
		await ticks(2)
		await get_out()
		check_near(player.basis.y, Vector3.UP, 0.0001)
		check_eq(overlaps(), [])
		check_less(ramp.to_local(player.position).y, 0.6)
		ramp.free()


func test_two_riders_never_get_out_onto_one_spot():
	var door = add_entry(seat(car), Vector3(-1, -0.3, 0))
	seat(car, 1).entry_points = [door]
	var other = make_walker(Vector3(9, 0, 0))
	for force in [false, true]:
		sit(rider, seat(car))
		sit(other, seat(car, 1))
		if force:
			check_eq(mountable(car).eject_all_riders(), 2)
		else:
			var spots = [rider, other].map(
				func(one): return one.request_dismount().exit_transform.origin
			)
			check(spots[0].distance_to(spots[1]) >= 0.6)
			await ticks(SLIDE_TICKS)
		check(player.position.distance_to(other.get_parent().position) >= 0.6)


func test_the_spot_is_checked_again_at_detach():
	sit(rider, seat(car))
	block(Vector3(0.5, 2, 0.5), rider.request_dismount().exit_transform.origin + Vector3.UP)
	await ticks(SLIDE_TICKS)
	check_eq([rider.is_mounted(), overlaps()], [false, []])
	sit(rider, seat(car))
	var heard = record(rider, ["request_failed"])
	rider.request_dismount()
	await wall_in()
	await ticks(SLIDE_TICKS)
	check_eq([rider.is_seated(), heard], [true, ["request_failed 13"]])


func test_getting_in_and_out_never_moves_a_parked_car():
	await swap_car(RigidBody3D.new())
	rider.seated_collision_layer = 1
	var parked = car.position
	rider.request_mount(car)
	await ticks(SLIDE_TICKS)
	await get_out()
	sit(rider, seat(car, 1))
	await ticks(5)
	rider.request_dismount(true)
	await ticks(20)
	check_near(car.position, parked, 0.005)


func test_a_rider_forced_out_inside_the_car_passes_through_it_until_clear():
	await swap_car(RigidBody3D.new())
	sit(rider, seat(car))
	await wall_in()
	var parked = car.position
	rider.request_dismount(true)
	await ticks(20)
	check_near(car.position, parked, 0.005)
	check_eq(player.get_collision_exceptions(), [car])
	player.position = Vector3(20, 0, 0)
	await ticks(3)
	check_eq(player.get_collision_exceptions(), [])


func test_the_rider_leaves_with_the_velocity_of_that_point_and_the_car_keeps_its_own():
	await swap_car(RigidBody3D.new())
	car.gravity_scale = 0
	car.linear_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
	car.position.y = 30
	car.linear_velocity = Vector3(0, 0, -30)
	car.angular_velocity = Vector3(0, 1, 0)
	sit(rider, seat(car))
	await ticks(5)
	rider.request_dismount(true)
	var arm = player.global_position - car.to_global(Vector3(0, 0.5, 0))
	check_near(player.velocity, car.linear_velocity + car.angular_velocity.cross(arm), 0.01)
	await ticks(5)
	check_near(car.linear_velocity, Vector3(0, 0, -30), 0.01)
	rider.inherit_velocity = false
	sit(rider, seat(car)).request_dismount(true)
	check_eq(player.velocity, Vector3.ZERO)


func test_a_mount_with_no_simulated_body_gives_its_average_velocity():
	sit(rider, seat(car))
	for tick in 30:
		car.position.z -= 0.5
		await ticks(1)
	rider.request_dismount(true)
	check_near(player.velocity, Vector3(0, 0, -30), 0.01)


func test_a_rigid_body_rider_is_frozen_for_the_ride():
	var ball = make_walker(Vector3(2, 0, 0), false, RigidBody3D.new())
	sit(ball, seat(car, 1))
	await ticks(10)
	check_near(ball.get_parent().position, seat(car, 1).global_position, 0.001)
	ball.request_dismount(true)
	var landed = ball.get_parent().position
	await ticks(3)
	check(not ball.get_parent().freeze)
	check_near(ball.get_parent().position, landed, 0.05)


func test_the_platform_that_the_rider_stood_on_is_forgotten():
	var belt = block(Vector3(2, 0.2, 40), Vector3(-2.6, 0.1, 0))
	belt.constant_linear_velocity = Vector3(0, 0, 5)
	player.position.y = 0.21
	for tick in 5:
		player.velocity = Vector3.DOWN
		player.move_and_slide()
		await ticks(1)
	check_near(player.get_platform_velocity().z, 5.0, 0.01)
	sit(rider, seat(car, 1))
	await ticks(2)
	check_eq(player.get_platform_velocity(), Vector3.ZERO)
