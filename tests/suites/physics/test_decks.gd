extends "res://support/mount_case.gd"
## Sitting down and getting up on a floor that moves, and getting out where the way up has changed.

const DOOR = Vector3(-0.9, 0, 0)

var hull
var hull_speed = 0.0
var rider
var player


func before_each():
	hull = build_mount([Vector3(0, 0.1, 0)], AnimatableBody3D.new())
	hull.sync_to_physics = false
	add_box(hull, Vector3(5, 1, 14), Vector3(0, -0.5, 0))
	add(self, hull, "Hull")
	rider = make_walker(DOOR)
	player = rider.get_parent()
	await ticks(2)


func _physics_process(delta):
	if not hull:
		return
	hull.position.z -= hull_speed * delta
	if player and not rider.is_mounted():
		player.velocity.y -= 9.8 * delta
		player.move_and_slide()


func add_door(to, at = DOOR):
	return add_entry(to, at - to.position)


func get_up(from):
	sit(rider, from)
	await ticks(20)
	var result = rider.request_dismount()
	check(result.ok, result.message)
	await ticks(SLIDE_TICKS + 20)
	check(not rider.is_mounted())
	return hull.to_local(player.global_position)


func check_aboard(at):
	check(absf(at.x) < 2.0 and absf(at.z) < 2.0 and absf(at.y) < 0.01, "aboard at %s" % at)


func test_a_helmsman_gets_up_at_rest_on_the_deck_whatever_the_exit_limit():
	add_door(seat(hull))
	mountable(hull).max_exit_speed = 2
	hull_speed = 25.0
	check_near(await get_up(seat(hull)), DOOR, 0.02)
	check_near(player.velocity, Vector3.ZERO, 0.2)


func test_a_bench_on_a_ship_is_left_at_rest_as_its_child_or_beside_it():
	hull_speed = 10.0
	for is_child in [true, false]:
		var bench = add(hull if is_child else self, build_mount(), "Bench")
		bench.global_position = hull.position
		if not is_child:
			add(hull, RemoteTransform3D.new()).remote_path = bench.get_path()
		add_door(seat(bench))
		mountable(bench).max_exit_speed = 2
		check_near(await get_up(seat(bench)), DOOR, 0.05, "as a child: %s" % is_child)


func test_a_rigid_body_keeps_the_decks_velocity():
	var ball = make_walker(Vector3(2, 0, 0), false, RigidBody3D.new())
	add_door(seat(hull), -DOOR)
	hull_speed = 10.0
	sit(ball, seat(hull))
	await ticks(20)
	ball.request_dismount(true)
	check_near(ball.get_parent().linear_velocity, Vector3(0, 0, -10), 0.01)


func test_a_rider_who_jumps_overboard_keeps_the_ships_velocity_and_obeys_its_limit():
	add_door(seat(hull), Vector3(-3.5, 0, 0))
	mountable(hull).max_exit_speed = 2
	hull_speed = 10.0
	sit(rider, seat(hull))
	await ticks(20)
	check_refused(rider.request_dismount(), MountResult.REASON_TOO_FAST)
	rider.request_dismount(true)
	check_near(player.velocity, Vector3(0, 0, -10), 0.01)


func test_the_entry_limit_is_relative_to_the_riders_floor():
	add_door(seat(hull))
	var buoy = make_mount([Vector3.ZERO], Vector3(0, 0, -3))
	for actor in [hull, buoy]:
		mountable(actor).max_entry_speed = 2
	hull_speed = 10.0
	await ticks(20)
	check(rider.can_mount(hull))
	check_refused(rider.check_mount(buoy), MountResult.REASON_TOO_FAST)
	var ashore = make_walker(hull.position + Vector3(-3, 0, 0))
	check_refused(ashore.check_mount(hull), MountResult.REASON_TOO_FAST)


func test_with_no_entry_point_the_rider_gets_up_on_the_deck():
	check_aboard(await get_up(seat(hull)))


func test_a_blocked_entry_point_leaves_the_rider_aboard_even_with_ground_all_round():
	add_door(seat(hull))
	make_walker(DOOR)
	check_aboard(await get_up(seat(hull)))
	ground().position.y = -1.5
	check_aboard(await get_up(seat(hull)))


func test_nobody_gets_up_on_a_saddle():
	var bird = build_mount([Vector3(0, 1, 0)], StaticBody3D.new())
	add_box(bird, Vector3(0.6, 1, 2), Vector3(0, 0.5, 0))
	sit(rider, seat(add(self, bird, "Bird", Vector3(0, 50, 0))))
	await ticks(2)
	check_near(rider.check_dismount().exit_transform.origin, Vector3(-0.75, 50, 0), 0.001)


func test_a_rider_gets_out_upright_for_the_present_way_up():
	set_physics_process(false)
	add_door(seat(hull))
	for has_model in [false, true]:
		if has_model:
			rider.model = add(player, Node3D.new(), "Model")
		sit(rider, seat(hull))
		hull.rotate_x(2.0)
		player.up_direction = hull.basis.y
		await ticks(3)
		check(rider.request_dismount().ok)
		await ticks(SLIDE_TICKS)
		check_near(player.basis.y, hull.basis.y, 0.001)
		check_near(hull.to_local(player.position), DOOR, 0.01)
