extends "res://support/mount_case.gd"
## Riders stay within 1 mm of the seat at 30 m/s, in the tick and as drawn.

const MILLIMETRE = 0.001


class CountsMoves:
	extends Node3D
	var moves = 0

	func _init():
		set_notify_local_transform(true)

	func _notification(what):
		moves += int(what == NOTIFICATION_LOCAL_TRANSFORM_CHANGED)


## Moves a node at 30 m/s round a gentle bend.
class Mover:
	extends Node
	var target
	var in_physics = true

	func _physics_process(delta):
		if in_physics:
			_move(delta)

	func _process(delta):
		if not in_physics:
			_move(delta)

	func _move(delta):
		if target is CharacterBody3D:
			target.velocity = Vector3(0, 0, -30)
			target.move_and_slide()
		else:
			target.transform = (
				target
				. transform
				. translated_local(Vector3(0, 0, -30 * delta))
				. rotated_local(Vector3.UP, 0.3 * delta)
			)


func drive(target, in_physics = true):
	var mover = Mover.new()
	mover.target = target
	mover.in_physics = in_physics
	add(self, mover)


## The place where a node is drawn, worked out without the addon.
func drawn(node):
	if node == null:
		return Transform3D.IDENTITY
	if node.is_physics_interpolated_and_enabled():
		return node.get_global_transform_interpolated()
	return drawn(node.get_parent_node_3d()) * node.transform


func check_follows(rider, target, label, checks_ticks = true):
	var worst = [0.0, 0]
	var player = rider.get_parent()
	var start = target.global_position
	var sample = func():
		worst[0] = maxf(worst[0], drawn(player).origin.distance_to(drawn(target).origin))
		worst[1] += 1
	var probe = on_each_frame(sample)
	for tick in 20:
		await ticks(1)
		if checks_ticks:
			check_less(
				player.global_position.distance_to(target.global_position),
				MILLIMETRE,
				label + " in the tick"
			)
	probe.free()
	await frames(1)
	check(
		worst[1] >= 15 and start.distance_to(target.global_position) > 5,
		label + " was sampled while moving"
	)
	check_less(worst[0], MILLIMETRE, label + " as drawn")


## Runs a case with interpolation off and on, with the rider before and after the mount in the tree.
func in_every_setting(build, checks_ticks = true):
	Engine.physics_ticks_per_second = 47
	for is_interpolated in [false, true]:
		get_tree().physics_interpolation = is_interpolated
		for is_rider_first in [false, true]:
			var target = build.call()
			var rider = make_walker()
			if is_rider_first:
				move_child(rider.get_parent(), 0)
			await ticks(3)
			sit(rider, target)
			await check_follows(
				rider,
				target,
				"interpolated %s, first %s" % [is_interpolated, is_rider_first],
				checks_ticks
			)
			for child in get_children():
				child.free()


func rigid_car():
	var car = add(self, build_car(), "Car", Vector3(100, 5, 0))
	car.gravity_scale = 0
	car.linear_velocity = Vector3(0, 0, -30)
	car.angular_velocity = Vector3(0, 0.5, 0)
	return seat(car)


func scripted_car(body, in_physics = true):
	var car = add(self, build_car(body), "Car", Vector3(100, 5, 0))
	if not in_physics:
		car.physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
	drive(car, in_physics)
	return seat(car)


func tweened_car(mode):
	var car = make_mount([Vector3.UP])
	if mode == Tween.TWEEN_PROCESS_IDLE:
		car.physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
	car.create_tween().set_process_mode(mode).tween_property(car, "position:z", -300.0, 10.0)
	return seat(car)


func galloping_horse():
	var horse = add(self, build_mount([]), "Horse")
	var skeleton = add(horse, Skeleton3D.new(), "Skeleton")
	skeleton.add_bone("spine")
	var gallop = Animation.new()
	gallop.loop_mode = Animation.LOOP_PINGPONG
	gallop.length = 0.2
	gallop.track_set_path(gallop.add_track(Animation.TYPE_POSITION_3D), "Skeleton:spine")
	gallop.position_track_insert_key(0, 0.0, Vector3.ZERO)
	gallop.position_track_insert_key(0, 0.2, Vector3.UP)
	var player = add(horse, AnimationPlayer.new())
	player.add_animation_library("", AnimationLibrary.new())
	player.get_animation_library("").add_animation("gallop", gallop)
	player.play("gallop")
	var saddle = add(skeleton, BoneAttachment3D.new())
	saddle.bone_name = "spine"
	drive(horse)
	return add(saddle, MountSeat3D.new(), "Saddle", Vector3.UP)


func horse_on_a_ferry():
	var horse = make_mount([Vector3.UP])
	var saddle = seat(horse)
	sit.call_deferred(add(horse, RiderComponent.new()), rigid_car())
	return saddle


func test_on_a_rigid_body():
	await in_every_setting(rigid_car)


func test_on_a_character_body():
	await in_every_setting(func(): return scripted_car(CharacterBody3D.new()))


func test_on_an_animatable_body():
	await in_every_setting(func(): return scripted_car(AnimatableBody3D.new()))


func test_on_a_mount_moved_in_process():
	await in_every_setting(func(): return scripted_car(StaticBody3D.new(), false))


func test_on_a_tweened_mount():
	await in_every_setting(tweened_car.bind(Tween.TWEEN_PROCESS_IDLE))
	await in_every_setting(tweened_car.bind(Tween.TWEEN_PROCESS_PHYSICS))


func test_on_a_bone():
	await in_every_setting(galloping_horse)


func test_on_a_mount_that_is_itself_riding():
	await in_every_setting(horse_on_a_ferry)


func test_a_carrier_that_boards_later_still_moves_first():
	var horse = make_mount([Vector3.UP])
	var rider = sit(make_walker(), seat(horse))
	sit(add(horse, RiderComponent.new()), rigid_car())
	await check_follows(rider, seat(horse), "late carrier")


func test_a_controller_that_keeps_moving_the_rider_is_overruled():
	var target = rigid_car()
	var rider = sit(make_walker(), target)
	drive(rider.get_parent())
	await check_follows(rider, target, "unruly controller")
	check_eq(rider.get_parent().velocity, Vector3.ZERO)


func test_the_drawn_rider_stays_on_its_path_at_ten_ticks_a_second():
	get_tree().physics_interpolation = true
	Engine.physics_ticks_per_second = 10
	var car = make_mount([Vector3.UP], Vector3(100, 0, 0))
	var entry = add_entry(seat(car), Vector3(-2, -1, 0))
	var rider = make_rider(entry.global_position)
	var path = AABB(Vector3(98, 0, 0), Vector3(2, 1.3, 0)).grow(MILLIMETRE)
	await ticks(2)
	on_each_frame(func(): check(path.has_point(drawn(rider.get_parent()).origin)))
	for start in [rider.request_mount.bind(car), rider.request_dismount]:
		check(start.call().ok)
		await ticks(8)
	check_eq(rider.get_parent().physics_interpolation_mode, Node.PHYSICS_INTERPOLATION_MODE_INHERIT)


func test_a_seat_that_moves_within_its_parked_mount_takes_its_rider_along():
	var car = make_mount([Vector3.LEFT, Vector3.RIGHT])
	var riders = [sit(make_rider(), seat(car, 0)), sit(make_rider(), seat(car, 1))]
	var turret = add(car, Node3D.new(), "Turret", Vector3.UP)
	var moves = [
		func(moved): moved.position.y += 1,
		func(moved): moved.rotation.y += 1,
		func(moved): moved.top_level = true,
		func(moved): moved.reparent(turret),
	]
	for move in moves:
		var moved = add(car, MountSeat3D.new(), "Extra", Vector3.BACK)
		riders.append(sit(make_rider(), moved))
		await ticks(2)
		move.call(moved)
		for carrier in [null, car, turret]:
			if carrier:
				carrier.position.x += 1
			await frames(1)
			for rider in riders:
				var place = rider.get_occupied_seat().global_transform
				check(rider.get_parent().global_transform.is_equal_approx(place))


func test_a_rider_moved_off_a_parked_mount_is_put_back_in_the_same_tick():
	var car = make_mount([Vector3.UP])
	var player = sit(make_rider(), seat(car)).get_parent()
	await ticks(5)
	player.position.x += 1
	await frames(1)
	check_near(player.global_position, Vector3.UP, MILLIMETRE)


func test_a_parked_rider_under_a_turned_parent_is_written_only_when_something_has_moved_it():
	for has_model in [false, true]:
		var room = add(self, Node3D.new(), "Room", Vector3(3.3, 0.7, -9.1))
		room.rotation = Vector3(0.1, 0.7, 0.3)
		var player = CountsMoves.new()
		var rider = make_rider(Vector3.LEFT, player)
		player.reparent(room)
		rider.model = add(player, Node3D.new(), "Model") if has_model else null
		sit(rider, seat(make_mount([Vector3.UP])))
		await ticks(5)
		var place = player.global_transform
		player.moves = 0
		await ticks(5)
		check_eq(player.moves, 0)

		player.basis *= Basis.from_scale(Vector3(-1, 1, -1))
		await frames(1)
		check_near(player.global_basis.z, place.basis.z, MILLIMETRE, "turned about")
		for tick in 60:
			player.position.x += 0.00005
			await ticks(1)
		check_near(player.global_position, place.origin, 0.2 * MILLIMETRE, "nudged")


func test_a_rider_whose_component_has_moved_out_of_it_is_dropped_when_it_leaves_the_tree():
	var car = make_mount([Vector3.UP])
	var rider = sit(make_rider(), seat(car))
	var player = rider.get_parent()
	rider.actor = player
	rider.reparent(self)
	await frames(2)
	check(rider.is_seated())
	remove_child(player)
	await frames(2)
	check(seat(car).is_available())
	player.free()


func test_a_camera_finds_a_rider_on_a_bone_where_it_is_drawn():
	get_tree().physics_interpolation = true
	Engine.physics_ticks_per_second = 17
	var saddle = galloping_horse()
	var player = sit(make_walker(), saddle).get_parent()
	await ticks(3)
	for frame in 20:
		await frames(1)
		check_near(player.global_position, drawn(saddle).origin, MILLIMETRE)


func test_a_mount_moved_by_a_deferred_call_takes_its_rider_along_in_the_same_tick():
	var car = make_mount([Vector3.UP])
	var player = sit(make_rider(), seat(car)).get_parent()
	await ticks(2)
	car.translate.call_deferred(Vector3(100, 0, 0))
	await frames(1)
	check_near(player.global_position, seat(car).global_position, MILLIMETRE)


func test_a_horse_still_moves_before_its_rider_once_its_ferry_has_left_a_carrier():
	var ship = make_mount([Vector3.UP])
	var ferry = make_mount([Vector3.UP])
	var horse = make_mount([Vector3.UP])
	var ferry_rider = sit(add(ferry, RiderComponent.new()), seat(ship))
	sit(add(horse, RiderComponent.new()), seat(ferry))
	check(ferry_rider.request_dismount(true).ok)
	var rider = sit(make_walker(), seat(horse))
	drive(ferry)
	await ticks(3)
	await frames(1)
	check_near(rider.get_parent().global_position, seat(horse).global_position, MILLIMETRE)


func test_a_horse_whose_ferry_is_freed_late_in_a_tick_takes_its_rider_along():
	ground()
	var ferry = add(self, build_car(StaticBody3D.new()), "Ferry")
	var horse = make_mount([Vector3.UP])
	sit(add(horse, RiderComponent.new()), seat(ferry))
	var player = sit(make_rider(), seat(horse)).get_parent()
	await ticks(2)
	var before = horse.global_position
	seat(ferry).queue_free()
	await frames(1)
	check(horse.global_position.distance_to(before) > 0.1, "the horse was put off")
	check_near(player.global_position, seat(horse).global_position, MILLIMETRE)
