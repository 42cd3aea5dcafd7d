extends "res://support/mount_case.gd"
## The pose and the velocity with which a rider's ragdoll starts.

const FinalPose := preload("res://support/final_pose.gd")
const Ragdoll := preload("res://support/ragdoll.gd")
const Rigs := preload("res://support/rigs.gd")
const SPEED := Vector3(0, 0, -15)

var car
var rider
var simulator
var hips
var pose


func before_each():
	car = add(self, build_car(), "Car")
	car.gravity_scale = 0.0
	car.linear_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
	rider = make_walker()
	rider.get_parent().collision_layer = 2
	var model = add(rider.get_parent(), Rigs.humanoid(), "Model")
	simulator = Ragdoll.add_to(model)
	hips = simulator.get_node("Hips")
	for bone in simulator.get_children():
		bone.gravity_scale = 0.0
		bone.body_offset = Transform3D(Basis(), Vector3(0, 0.05, 0))
	pose = FinalPose.new(Rigs.skeleton(model))
	await ticks(3)
	sit(rider, seat(car))
	await ticks(30)


func drawn_hips():
	return pose.in_world(hips.get_bone_id()).origin


func drive():
	car.linear_velocity = SPEED
	await ticks(10)


func check_starts_as_drawn(moment: Signal):
	var seated = drawn_hips()
	var standing = pose.skeleton.to_global(
		pose.skeleton.get_bone_global_pose(hips.get_bone_id()).origin
	)
	check_less(0.2, seated.distance_to(standing), "the posture lowers the hips")
	var misses = []
	var note = func(): misses.append(drawn_hips().distance_to(seated))
	pose.updated.connect(note)
	await moment
	simulator.active = true
	simulator.physical_bones_start_simulation()
	await ticks(5)
	pose.updated.disconnect(note)
	check_less(misses.max(), 0.01, "no frame shows another pose")
	check_near(hips.global_transform * -hips.body_offset.origin, seated, 0.01)
	simulator.physical_bones_stop_simulation()
	await ticks(3)


func test_a_ragdoll_starts_from_the_drawn_pose_in_a_tick_and_in_a_frame():
	await check_starts_as_drawn(get_tree().physics_frame)
	await check_starts_as_drawn(get_tree().process_frame)


func test_a_ragdoll_that_was_inactive_starts_from_the_drawn_pose():
	simulator.active = false
	seat(car).position.z += 1.0
	await ticks(3)
	await check_starts_as_drawn(get_tree().physics_frame)


func test_a_ragdoll_started_just_before_a_forced_exit_stays_in_the_seat():
	var seated = drawn_hips()
	simulator.physical_bones_start_simulation()
	rider.request_dismount(true)
	await ticks(5)
	check_near(drawn_hips(), seated, 0.01)


func test_a_ragdoll_started_in_a_moving_seat_has_its_velocity():
	await drive()
	for is_active in [true, false]:
		simulator.active = is_active
		await ticks(3)
		simulator.active = true
		simulator.physical_bones_start_simulation()
		await ticks(3)
		check_near(hips.linear_velocity, SPEED, 0.5, str(is_active))
		simulator.physical_bones_stop_simulation()
		await ticks(3)


func test_a_forced_exit_throws_the_ragdoll_from_a_tick_and_from_a_frame():
	await drive()
	for moment in [get_tree().physics_frame, get_tree().process_frame]:
		await moment
		rider.request_dismount(true)
		simulator.physical_bones_start_simulation()
		await ticks(3)
		for bone in simulator.get_children():
			check_near(bone.linear_velocity, SPEED, 0.5)
		simulator.physical_bones_stop_simulation()
		sit(rider, seat(car))
		await ticks(5)


func test_an_impulse_adds_to_the_throw_and_a_set_velocity_replaces_it():
	await drive()
	var chest = simulator.get_node("Chest")
	rider.request_dismount(true)
	simulator.physical_bones_start_simulation()
	hips.apply_central_impulse(Vector3.DOWN * 3 * hips.mass)
	chest.linear_velocity = Vector3.UP * 2
	await ticks(3)
	check_near(hips.linear_velocity, SPEED + Vector3.DOWN * 3, 0.5)
	check_near(chest.linear_velocity, Vector3.UP * 2, 0.1)


func test_nothing_is_thrown_without_inherit_velocity():
	await drive()
	rider.inherit_velocity = false
	rider.request_dismount(true)
	simulator.physical_bones_start_simulation()
	await ticks(3)
	check_near(hips.linear_velocity, Vector3.ZERO, 0.1)
