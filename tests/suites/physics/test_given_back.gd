extends "res://support/mount_case.gd"
## What a ride changes on a rider's bodies: copies, the game's own changes, and ragdolls.

const Copies := preload("res://support/copies.gd")
const Ragdoll := preload("res://support/ragdoll.gd")
const Rigs := preload("res://support/rigs.gd")

var car
var rider
var player


func before_each():
	ground()
	car = add(self, build_car(), "Car")
	rider = make_walker()
	player = rider.get_parent()
	await ticks(10)


func layers(body):
	return [body.collision_layer, body.collision_mask]


func server_layers(body):
	return [
		PhysicsServer3D.body_get_collision_layer(body.get_rid()),
		PhysicsServer3D.body_get_collision_mask(body.get_rid())
	]


func add_ragdoll(is_active = true):
	var model = add(player, Rigs.humanoid(), "Model")
	var simulator = Ragdoll.add_to(model)
	simulator.active = is_active
	await ticks(3)
	return simulator


func test_a_copy_of_a_seated_rider_has_its_own_layers_and_is_not_frozen():
	var ball = make_walker(Vector3(3, 0, 0), false, RigidBody3D.new())
	var shield = add(player, StaticBody3D.new(), "Shield")
	rider.seated_collision_layer = 16
	sit(rider, seat(car))
	sit(ball, seat(car, 1))
	for copy_of in Copies.ways():
		var copies = [player, ball.get_parent(), shield].map(copy_of)
		for copy in copies:
			add(self, copy, "Copy", Vector3(20, 0, 0))
		check_eq(copies.map(layers), [[3, 7], [3, 7], [1, 1]])
		check_eq([copies[1].freeze, copies[0].get_meta_list()], [false, []])
	check_eq([layers(player), ball.get_parent().freeze], [[16, 0], true])
	player.reparent(car)
	check_eq(layers(player), [16, 0], "the rider itself is no copy")
	rider.request_dismount(true)
	check_eq([layers(player), player.get_meta_list()], [[3, 7], []])


func test_a_copy_keeps_what_the_game_sets_on_it():
	sit(rider, seat(car))
	var copy = player.duplicate()
	copy.collision_layer = 32
	check_eq(layers(add(self, copy, "Copy", Vector3(20, 0, 0))), [32, 7])


func test_layers_set_during_a_ride_wait_for_its_end_and_kick_nothing():
	sit(rider, seat(car))
	var parked = car.position
	player.collision_layer = 5
	await ticks(10)
	check_eq(layers(player), [0, 0])
	check_near(car.position, parked, 0.005)
	player.collision_mask = 9
	rider.request_dismount(true)
	check_eq(layers(player), [5, 9])


func test_a_body_unfrozen_during_a_ride_stays_seated_and_leaves_unfrozen():
	var ball = make_walker(Vector3(3, 0, 0), false, RigidBody3D.new())
	var body = ball.get_parent()
	body.freeze = true
	sit(ball, seat(car))
	ball.request_dismount(true)
	check(body.freeze, "a frozen rider stays frozen")
	sit(ball, seat(car))
	body.freeze = false
	await ticks(2)
	check(body.freeze)
	ball.request_dismount(true)
	check(not body.freeze)


func test_a_body_dropped_during_a_ride_gets_its_layers_back():
	var shield = add(player, StaticBody3D.new(), "Shield")
	sit(rider, seat(car))
	shield.reparent(self)
	await ticks(2)
	check_eq(layers(shield), [1, 1])


func test_a_scale_set_during_a_ride_is_kept_on_a_parked_and_a_moving_mount():
	var cart = make_mount([Vector3.UP], Vector3(20, 0, 0))
	var centred = make_walker(Vector3(18, 0, 0), true)
	var body = centred.get_parent()
	sit(centred, seat(cart))
	for step in [[0.0, 2.0], [0.5, 0.5]]:
		body.scale = Vector3.ONE * step[1]
		for tick in 3:
			cart.position.x += step[0]
			cart.rotate_y(step[0])
			await ticks(1)
		await frames(1)
		check_near(body.scale, Vector3.ONE * step[1], 0.0001)
		check_near(body.position, seat(cart).global_position + Vector3.UP * 0.9 * step[1], 0.001)
	body.scale = Vector3.ONE * 1.5
	centred.request_dismount(true)
	check_near(body.scale, Vector3.ONE * 1.5, 0.0001)


func test_a_scaled_model_keeps_its_scale_and_its_hips_on_the_seat():
	var model = add(player, Rigs.humanoid(), "Model")
	var skeleton = model.find_children("*", "Skeleton3D", true, false)[0]
	var pose = preload("res://support/final_pose.gd").new(skeleton)
	rider.model = model
	seat(car).alignment = MountSeat3D.ALIGN_HIPS
	sit(rider, seat(car))
	await ticks(30)
	var hips = pose.in_world(Rigs.bone(model, "Hips")).origin
	model.scale *= 1.5
	await ticks(5)
	check_near(model.scale, Vector3.ONE * 1.5, 0.0001)
	check_near(pose.in_world(Rigs.bone(model, "Hips")).origin, hips, 0.005)


func test_an_inactive_ragdoll_stays_off_and_an_active_one_comes_back():
	var simulator = await add_ragdoll(false)
	var bone = simulator.get_child(0)
	for states in [[false, false], [false, true], [true, true], [true, false]]:
		simulator.active = states[0]
		sit(rider, seat(car))
		simulator.active = states[1]
		await ticks(2)
		check_eq([server_layers(bone), layers(bone)], [[0, 0], Ragdoll.LAYERS], str(states))
		rider.request_dismount(true)
		check_eq(server_layers(bone), Ragdoll.LAYERS if states[1] else [0, 0], str(states))
		await ticks(3)
		check_eq(bone.get_collision_exceptions(), [])


func test_hitboxes_stay_on_their_layer_and_never_push_the_mount():
	var bone = (await add_ragdoll()).get_child(0)
	car.collision_mask |= Ragdoll.LAYERS[0]
	rider.seated_collision_layer = 16
	seat(car).position.y = -0.3
	var parked = car.position
	sit(rider, seat(car))
	await ticks(20)
	check_eq(server_layers(bone), [Ragdoll.LAYERS[0], 0])
	check_near(car.position, parked, 0.005)


func test_a_ragdoll_started_inside_the_mount_lands_on_the_ground_and_kicks_nothing():
	var simulator = await add_ragdoll()
	player.collision_layer = 2
	car.collision_mask |= Ragdoll.LAYERS[0]
	seat(car).position.y = -0.3
	var parked = car.position
	sit(rider, seat(car))
	await ticks(5)
	simulator.physical_bones_start_simulation()
	await ticks(60)
	rider.request_dismount(true)
	await ticks(30)
	for bone in simulator.get_children():
		check_near(bone.global_position.y, 0.1, 0.15)
	check_near(car.position, parked, 0.005)


func test_a_ragdoll_started_above_a_deck_lands_on_it_and_can_stop():
	var simulator = await add_ragdoll()
	seat(car).position = Vector3(0, 1.1, 0)
	sit(rider, seat(car))
	await ticks(5)
	simulator.physical_bones_start_simulation()
	await ticks(60)
	var bone = simulator.get_child(0)
	check_near(bone.global_position.y, 1.1, 0.15)
	simulator.physical_bones_stop_simulation()
	await ticks(2)
	check_eq([server_layers(bone), bone.get_collision_exceptions()], [[0, 0], [car]])
	rider.request_dismount(true)
	check_eq(server_layers(bone), Ragdoll.LAYERS)
