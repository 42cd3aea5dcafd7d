extends "res://support/approach_case.gd"

const DOOR = Vector3(-1.5, 0, 0)

var car
var rider
var actor


func before_each():
	ground()
	car = make_car()
	use(make_walker(Vector3(6, 0, 0.5)))
	await ticks(2)


func use(component):
	if actor:
		actor.free()
	rider = component
	actor = rider.get_parent()


func check_keeps_out_of_car(places):
	var box = AABB(Vector3(-1.25, -1, -2.2), Vector3(2.5, 3, 4.4))
	check(not places.any(box.has_point), "it never touches the car")


func add_map(polygons):
	var mesh = NavigationMesh.new()
	var vertices = PackedVector3Array()
	for polygon in polygons:
		for corner in polygon:
			if not Vector3(corner.x, 0, corner.y) in vertices:
				vertices.append(Vector3(corner.x, 0, corner.y))
	mesh.vertices = vertices
	for polygon in polygons:
		mesh.add_polygon(polygon.map(func(at): return vertices.find(Vector3(at.x, 0, at.y))))
	var region = NavigationRegion3D.new()
	region.navigation_mesh = mesh
	add(self, region)
	var map = region.get_world_3d().navigation_map
	var is_built = func():
		OS.delay_msec(1)
		var is_ready = NavigationServer3D.map_get_iteration_id(map) > 0
		return is_ready and NavigationServer3D.map_get_closest_point_owner(map, DOOR).is_valid()
	await until(is_built, 20.0)


func cell(x0, x1, z0, z1):
	return [Vector2(x0, z0), Vector2(x1, z0), Vector2(x1, z1), Vector2(x0, z1)]


func test_a_rider_walks_round_the_car_with_its_collision_and_gets_in():
	check_refused(rider.check_mount(car), MountResult.REASON_TOO_FAR)
	var lines = record(rider, ["phase_changed", "mounted", "dismounted", "request_failed"])
	check(walk_to(rider, car).ok)
	check_eq([rider.get_phase(), rider.is_mounted()], [APPROACHING, true])
	check_eq([rider.get_mountable(), rider.get_occupied_seat()], [mountable(car), null])
	check_refused(make_rider(DOOR).check_mount(car), MountResult.REASON_FULL)
	check_refused(rider.check_mount(car), MountResult.REASON_BUSY)
	await seconds(1.0)
	check_eq([actor.collision_layer, actor.collision_mask, actor.is_on_floor()], [3, 7, true])
	check_near(actor.velocity.length(), 2.0, 0.01)
	check_less(actor.velocity.angle_to(-actor.basis.z), 0.1, "it faces where it goes")
	var places = await follow(rider)
	check_keeps_out_of_car(places)
	check_less(flat_distance(places[-1], DOOR), 0.3)
	check_less(places.size(), 5.0 * 60)
	await until(rider.is_seated, 1.0)
	check_eq(
		lines, ["phase_changed 5 0", "phase_changed 1 5", "phase_changed 2 1", "mounted Seat0"]
	)


func test_other_kinds_of_actor_walk_too():
	var rigid = RigidBody3D.new()
	rigid.lock_rotation = true
	for body in [null, rigid, CharacterBody3D.new()]:
		var start = Vector3(4, 0, -0.5)
		use(make_walker(start, true, body) if body else make_rider(start))
		rider.approach_speed = 4.0
		check(walk_to(rider, car).ok)
		check_keeps_out_of_car(await follow(rider, 4.0))
		check_eq(rider.get_phase(), RiderComponent.PHASE_ENTERING, actor.get_class())


func test_a_model_turns_in_place_of_its_body():
	rider.model = add(actor, Node3D.new())
	rider.facing = RiderComponent.FACING_PLUS_Z
	walk_to(rider, car)
	await seconds(1.0)
	check_eq(actor.basis, Basis.IDENTITY)
	check_less(actor.velocity.angle_to(rider.model.global_basis.z), 0.1)


func test_only_a_natural_rider_walks_unasked():
	for case in [[0, 1.0, 1], [1, 0.25, 1], [1, 0.4, 5], [1, 1.0, 5]]:
		use(make_walker(DOOR + Vector3.LEFT * case[1]))
		rider.transition_style = case[0]
		check(rider.request_mount(car).ok)
		check_eq(rider.get_phase(), case[2], str(case))
		await follow(rider, 1.5)
		check_eq(rider.get_phase(), RiderComponent.PHASE_ENTERING)


func test_it_takes_the_long_way_when_the_car_is_parked_against_a_wall():
	block(Vector3(10, 2, 0.4), Vector3(0, 1, 2.4))
	actor.position = Vector3(2, 0, 1.5)
	await ticks(2)
	walk_to(rider, car)
	var places = await follow(rider)
	check(places.any(func(at): return at.z < -2.2))
	check_eq(rider.get_phase(), RiderComponent.PHASE_ENTERING)


func test_it_follows_the_navigation_map_round_a_wall_and_leaves_it_for_the_car():
	block(Vector3(0.4, 2, 10), Vector3(4, 1, -1))
	var cells = [cell(4.7, 9, -4, 4.5), cell(-4, 3.3, -4, 4.5)]
	for xs in [[-4, 3.3], [3.3, 4.7], [4.7, 9]]:
		cells.append(cell(xs[0], xs[1], 4.5, 7))
	await add_map(cells)
	actor.position.z = -2
	walk_to(rider, car)
	var places = await follow(rider)
	check(places.any(func(at): return at.z > 4.3), "it goes round the wall")
	check_keeps_out_of_car(places)
	check_eq(rider.get_phase(), RiderComponent.PHASE_ENTERING)


func test_it_walks_on_from_where_the_map_ends():
	await add_map([cell(4, 9, -4, 4)])
	walk_to(rider, car)
	await follow(rider)
	check_eq(rider.get_phase(), RiderComponent.PHASE_ENTERING)


func test_a_walled_in_rider_gives_up_after_two_seconds():
	block(Vector3(0.4, 2, 40), Vector3(5.4, 1, 0))
	car.position = Vector3(-10, 0, 0.5)
	car.rotation.y = PI
	var lines = record(rider, ["request_failed", "dismounted"])
	await ticks(2)
	walk_to(rider, car)
	check_near((await follow(rider)).size() / 60.0, 2.3, 0.3)
	check_eq(lines, ["request_failed %d" % MountResult.REASON_NO_ROUTE, "dismounted Seat0 2"])
	check(seat(car).is_available())


func test_every_way_of_ending_it_leaves_the_rider_standing_where_it_is():
	var ends = [
		[func(): rider.cancel_transition(), RiderComponent.CAUSE_CANCELLED],
		[func(): rider.request_dismount(), RiderComponent.CAUSE_CANCELLED],
		[func(): rider.request_dismount(true), RiderComponent.CAUSE_REQUESTED],
		[func(): mountable(car).eject_rider(actor), RiderComponent.CAUSE_EJECTED],
		[func(): car.free(), RiderComponent.CAUSE_MOUNT_REMOVED],
	]
	var causes = []
	rider.dismounted.connect(func(_seat, cause): causes.append(cause))
	for end in ends:
		check(walk_to(rider, car).ok)
		await seconds(0.3)
		var place = actor.position
		end[0].call()
		await ticks(3)
		check_eq([rider.get_phase(), causes], [RiderComponent.PHASE_NONE, [end[1]]])
		check_eq([actor.position, actor.velocity], [place, Vector3.ZERO])
		check_eq(rider.get_approach_direction(), Vector3.ZERO)
		causes.clear()


func test_a_freed_rider_frees_the_seat():
	walk_to(rider, car)
	await ticks(5)
	actor.free()
	await ticks(2)
	check(seat(car).is_available())


func test_locks_speed_and_the_filter_are_checked_on_arrival():
	var mount = mountable(car)
	mount.max_entry_speed = 1.0
	var changes = [
		[mount, "locked", true, MountResult.REASON_LOCKED],
		[seat(car), "locked", true, MountResult.REASON_LOCKED],
		[mount, "mount_filter", func(..._args): return false, MountResult.REASON_VETOED],
		[mount, "velocity_provider", func(): return Vector3.ONE, MountResult.REASON_TOO_FAST],
		[rider, "incapacitated", true, null],
	]
	var reasons = []
	rider.request_failed.connect(func(result): reasons.append(result.reason))
	for change in changes:
		actor.position = DOOR + Vector3.LEFT
		check(walk_to(rider, car).ok)
		var before = change[0].get(change[1])
		change[0].set(change[1], change[2])
		await follow(rider)
		check_eq([rider.get_phase(), reasons.size()], [RiderComponent.PHASE_NONE, 1], change[1])
		check(change[3] == null or reasons == [change[3]], "%s: %s" % [change[1], reasons])
		change[0].set(change[1], before)
		reasons.clear()


func test_a_filter_may_cancel_or_free_on_arrival():
	for act in [func(): rider.cancel_transition(), func(): actor.queue_free()]:
		actor.position = DOOR + Vector3.LEFT
		mountable(car).mount_filter = Callable()
		walk_to(rider, car)
		mountable(car).mount_filter = func(..._args):
			act.call()
			return true
		await seconds(1.5)
		check(seat(car).is_available())


func test_the_game_walks_a_manual_rider():
	rider.approach_mode = RiderComponent.APPROACH_MANUAL
	walk_to(rider, car)
	check_near(rider.get_approach_direction().length(), 1.0, 1e-4)
	await ticks(30)
	check_eq([actor.position, rider.is_mounted()], [Vector3(6, 0, 0.5), false])
	var places = []
	while not rider.is_mounted() and places.size() < 600:
		actor.velocity = rider.get_approach_direction() * 3.0
		actor.move_and_slide()
		places.append(actor.position)
		await ticks(1)
	check_keeps_out_of_car(places)
	check_eq(rider.get_phase(), RiderComponent.PHASE_ENTERING)


func test_it_catches_a_slow_mount_and_gives_up_on_a_fast_one():
	for case in [[1.0, RiderComponent.PHASE_ENTERING], [4.0, RiderComponent.PHASE_NONE]]:
		car.position = Vector3.ZERO
		use(make_walker(DOOR + Vector3(-0.5, 0, 2)))
		walk_to(rider, car)
		for tick in 400:
			car.position.z -= case[0] / 60.0
			await ticks(1)
			if rider.get_phase() != APPROACHING:
				break
		check_eq(rider.get_phase(), case[1], "at %s m/s" % case[0])


func test_it_crosses_a_moving_deck_and_goes_round_its_cabin():
	var ship = AnimatableBody3D.new()
	ship.sync_to_physics = false
	add_box(ship, Vector3(8, 1, 16), Vector3(0, -0.5, 0))
	add_box(ship, Vector3(3, 2.5, 2), Vector3(0, 1.25, 0))
	add(self, build_mount([Vector3(0, 0, -5)], ship), "Ship", Vector3(50, 3, 0))
	add_entry(seat(ship), Vector3(0, 0, 1))
	for has_body in [true, false]:
		var start = ship.position + Vector3(0.2, 0, 4)
		use(make_walker(start) if has_body else make_rider(start))
		await ticks(2)
		check(walk_to(rider, ship).ok)
		var count = 0
		while rider.get_phase() == APPROACHING and count < 600:
			ship.position.x += minf(count * 0.2, 6.0) / 60.0
			count += 1
			await ticks(1)
			var at = ship.to_local(actor.position)
			if not check(absf(at.y) < 0.1 and (absf(at.x) > 1.6 or absf(at.z) > 1.1), str(at)):
				break
		check_eq(rider.get_phase(), RiderComponent.PHASE_ENTERING)
		check_less(count, 6 * 60)


func test_it_falls_to_the_ground_and_climbs_a_ramp():
	var ramp = block(Vector3(6, 0.2, 4), Vector3(-7.9, 0.4, 0))
	ramp.rotation.z = atan2(1.0, 6.0)
	block(Vector3(10, 1, 10), Vector3(0, 0.49, 0))
	car.position.y = 1.0
	for has_body in [true, false]:
		use(make_walker(Vector3(-13, 0.6, 0)) if has_body else make_rider(Vector3(-13, 0.6, 0)))
		await ticks(2)
		walk_to(rider, car)
		var places = await follow(rider)
		check(places.any(func(at): return at.y < 0.02), "it reached the ground")
		check_near(places[-1].y, 1.0, 0.05)
		check_eq(rider.get_phase(), RiderComponent.PHASE_ENTERING)


func test_it_gets_in_from_the_edge_of_a_quay():
	block(Vector3(6, 1, 6), Vector3(-5.6, 9.5, 0))
	car.position.y = 10
	actor.position = Vector3(-6, 10, 0)
	await ticks(2)
	walk_to(rider, car)
	var places = await follow(rider)
	check(places.all(func(at): return at.y > 9.9), "it did not walk off")
	check_eq(rider.get_phase(), RiderComponent.PHASE_ENTERING)


func test_it_goes_round_a_bystander_and_past_one_who_stands_at_the_door():
	actor.position = DOOR + Vector3.LEFT * 5
	make_walker(DOOR + Vector3.LEFT * 3)
	make_walker(DOOR)
	await ticks(2)
	walk_to(rider, car)
	await follow(rider, 5.0)
	check_eq(rider.get_phase(), RiderComponent.PHASE_ENTERING)


func test_it_arrives_at_any_tick_rate_time_scale_and_speed():
	for case in [[10, 1.0, 2.0], [60, 6.0, 2.0], [240, 1.0, 6.0], [30, 1.0, 20.0]]:
		Engine.physics_ticks_per_second = case[0]
		Engine.time_scale = case[1]
		use(make_walker(Vector3(4, 0, 0.5)))
		rider.approach_speed = case[2]
		await ticks(2)
		walk_to(rider, car)
		await follow(rider)
		check_eq(rider.get_phase(), RiderComponent.PHASE_ENTERING, str(case))


func test_it_walks_on_a_wall_if_that_is_its_floor():
	var tilted = add(self, Node3D.new(), "Tilted", Vector3(0, 50, 0))
	tilted.rotation.z = PI / 2.0
	add_box(add(tilted, StaticBody3D.new()), Vector3(20, 1, 20), Vector3.DOWN * 0.5)
	var hanging = make_car(StaticBody3D.new(), tilted)
	actor.transform = tilted.transform.translated_local(Vector3(4, 0, 0.5))
	actor.up_direction = tilted.basis.y
	await ticks(2)
	check(walk_to(rider, hanging).ok)
	var places = await follow(rider)
	check_near(tilted.to_local(places[-1]), DOOR, 0.2)
	check_near(actor.basis.y, tilted.basis.y, 0.01)
	check_eq(rider.get_phase(), RiderComponent.PHASE_ENTERING)


func test_it_finds_assumed_ways_in_and_shuffles_on():
	var bare = add(self, build_car(StaticBody3D.new()), "Bare", Vector3(20, 0, 0))
	actor.position = Vector3(20, 0, 6)
	await ticks(2)
	check(walk_to(rider, seat(bare, 1)).ok)
	await until(rider.is_seated, 6)
	rider.request_dismount(true)
	seat(bare).shuffle_targets = [seat(bare, 1)]
	var options = {seat = seat(bare, 1), approach = true, allow_shuffle = true}
	check_eq(rider.request_mount_with_options(request(options)).seat, seat(bare))
	await until(func(): return rider.is_seated() and rider.get_occupied_seat() == seat(bare, 1), 9)


func test_a_paused_rider_stands_and_keeps_its_seat():
	walk_to(rider, car)
	actor.process_mode = Node.PROCESS_MODE_DISABLED
	await seconds(2.5)
	check_eq([actor.position, rider.get_phase()], [Vector3(6, 0, 0.5), APPROACHING])


func test_a_disabled_body_is_not_moved_although_its_component_runs():
	walk_to(rider, car)
	rider.process_mode = Node.PROCESS_MODE_ALWAYS
	actor.process_mode = Node.PROCESS_MODE_DISABLED
	await seconds(0.5)
	check_near(actor.position, Vector3(6, 0, 0.5), 0.001)
	actor.process_mode = Node.PROCESS_MODE_INHERIT
	await until(rider.is_seated, 12)


func test_a_rider_who_has_come_far_soon_gives_up_on_a_mount_that_circles():
	use(make_rider(Vector3(120, 0, 0)))
	rider.approach_speed = 2.0
	var carousel = add(self, Node3D.new(), "Carousel", Vector3(0, 0, 12))
	var horse = add(carousel, build_mount(), "Horse", Vector3(2, 0, 0))
	check(walk_to(rider, horse).ok)
	Engine.time_scale = 4.0
	var near = 0.0
	while rider.get_phase() == APPROACHING and near < 100.0:
		await ticks(1)
		carousel.rotate_y(2.5 * 4.0 / 60.0)
		near += 4.0 / 60.0 * float(actor.global_position.distance_to(carousel.position) < 4.0)
	check_eq(rider.get_phase(), RiderComponent.PHASE_NONE)
	check(near > 10.0 and near < 40.0, "it chased for %.0f s" % near)


func test_an_item_stays_in_the_hands_until_the_get_in():
	var held = add(actor, HeldItemComponent.new())
	walk_to(rider, car)
	await ticks(5)
	check(not held.is_stowed())
	await follow(rider)
	check(held.is_stowed())


func test_settings_that_make_no_sense_give_one_warning_each():
	expect_warning("`approach_speed` is not between", 1)
	expect_warning("`approach_mode` is not an", 1)
	rider.approach_speed = NAN
	rider.approach_mode = 7
	walk_to(rider, car)
	await seconds(1.0)
	check_near(actor.velocity.length(), 2.0, 0.01)
