extends "res://support/mount_case.gd"

const Rigs := preload("res://support/rigs.gd")
const Ragdoll := preload("res://support/ragdoll.gd")

var car
var rider
var actor
var model
var simulator


func before_each():
	ground()
	car = add(self, build_car(AnimatableBody3D.new()), "Car")
	car.sync_to_physics = false
	mountable(car).velocity_provider = func(): return Vector3(0, 0, -10)
	rider = make_walker()
	actor = rider.get_parent()
	model = add(actor, Rigs.humanoid(), "Model")
	simulator = Ragdoll.add_to(model)
	for bone in simulator.get_children():
		bone.collision_layer = 1
	sit(rider, seat(car))
	await frames(3)


func hips():
	return simulator.get_node("Hips")


func test_a_thrown_body_leaves_from_its_seat_with_both_velocities():
	rider.inherit_velocity = false
	simulator.active = false
	var before = actor.global_position
	var heard = record(rider, ["dismounted"])
	check(rider.throw_off(Vector3(0, 4, 0), false).ok)
	check_eq(heard, ["dismounted Seat0 %d" % RiderComponent.CAUSE_THROWN])
	check_near(actor.global_position, before, 0.01)
	check_near(actor.velocity, Vector3(0, 4, -10), 0.01)
	check_eq([rider.is_down(), simulator.is_simulating_physics()], [false, false])
	for tick in 30:
		actor.move_and_slide()
		await ticks(1)
	check_near(actor.global_position, before + Vector3(0, 2, -5), 0.1, "through the car")
	check_eq(actor.get_collision_exceptions(), [])


func test_the_ragdoll_starts_where_it_was_drawn_with_the_velocity_on_each_bone():
	var skeleton = simulator.get_parent()
	await skeleton.skeleton_updated
	var drawn = skeleton.global_transform * skeleton.get_bone_global_pose(hips().get_bone_id())
	await ticks(1)
	rider.throw_off(Vector3(0, 5, 0))
	check(rider.is_down())
	check_near(hips().global_position, drawn.origin, 0.01)
	await ticks(3)
	var chest = simulator.get_node("Chest")
	check_near((hips().linear_velocity + chest.linear_velocity) / 2, Vector3(0, 4.6, -10), 0.5)
	check_less(chest.linear_velocity.z, hips().linear_velocity.z, "it tumbles head first")


func test_recovering_stands_the_actor_where_the_hips_lie_and_fades_the_pose():
	rider.throw_off(Vector3(0, 5, 0))
	check_refused(rider.request_mount(car), MountResult.REASON_BUSY)
	await seconds(4)
	var lying = hips().global_position
	check_less(lying.z, -5.0)
	var skeleton = simulator.get_parent()
	var drawn = []
	var index = hips().get_bone_id()
	skeleton.skeleton_updated.connect(
		func():
			drawn.append(skeleton.global_transform * skeleton.get_bone_global_pose(index).origin)
	)
	check(rider.recover().ok)
	check_eq([rider.is_down(), simulator.is_simulating_physics()], [false, false])
	check_near(actor.global_position, Vector3(lying.x, 0, lying.z), 0.05)
	check_near(actor.global_basis.y, Vector3.UP, 0.001)
	check_eq(actor.velocity, Vector3.ZERO)
	await seconds(0.8)
	check_near(drawn[0], lying, 0.02, "the fade starts from the ragdoll")
	check_less(0.7, drawn[-1].y, "and ends standing")
	for frame in range(1, drawn.size()):
		check_less(drawn[frame].distance_to(drawn[frame - 1]), 0.06)
	check_eq(hips().get_collision_exceptions(), [])
	check_refused(rider.recover(), MountResult.REASON_INVALID_REQUEST)


func test_a_rider_who_lies_under_something_stands_up_beside_it():
	rider.throw_off(Vector3(0, 5, 0))
	await seconds(4)
	var lying = hips().global_position
	block(Vector3(0.6, 0.1, 0.6), Vector3(lying.x, 1.2, lying.z))
	await ticks(2)
	rider.recover()
	var offset = (actor.global_position - lying).abs()
	check_less(0.55, maxf(offset.x, offset.z))
	check_less(offset.length(), 1.6)


func test_a_simulator_that_was_switched_off_is_switched_off_again():
	simulator.active = false
	rider.throw_off()
	check(simulator.active and simulator.is_simulating_physics())
	await ticks(5)
	rider.recover()
	check(not simulator.active)


func test_being_seated_at_once_or_the_games_own_stop_ends_the_ragdoll():
	rider.throw_off()
	await ticks(5)
	sit(rider, seat(car))
	check_eq([rider.is_down(), simulator.is_simulating_physics()], [false, false])
	await frames(2)
	rider.throw_off()
	await ticks(5)
	simulator.physical_bones_stop_simulation()
	await ticks(2)
	check(not rider.is_down())


func test_a_rider_is_thrown_from_a_get_out_too_and_its_door_closes():
	rider.request_dismount()
	await ticks(10)
	check(rider.throw_off().ok)
	check(not mountable(car).is_seat_door_open(seat(car)))
	check(seat(car).is_available())
	check_refused(rider.throw_off(), MountResult.REASON_NOT_MOUNTED)


func test_a_velocity_that_makes_no_sense_leaves_the_rider_seated():
	for velocity in [Vector3(NAN, 0, 0), Vector3.INF, Vector3.UP * 1e30]:
		check_refused(rider.throw_off(velocity), MountResult.REASON_INVALID_REQUEST)
	check(rider.is_seated())


func test_a_rider_can_be_freed_while_down_or_getting_up():
	rider.throw_off()
	await ticks(5)
	rider.recover()
	await frames(3)
	sit(rider, seat(car))
	rider.throw_off()
	actor.free()
	await frames(3)
	check(seat(car).is_available())


func test_a_body_of_the_mount_that_was_freed_during_the_ride_gives_no_error():
	rider.request_dismount(true)
	var bumper = add(car, StaticBody3D.new(), "Bumper")
	await ticks(2)
	sit(rider, seat(car))
	await ticks(2)
	check(bumper in hips().get_collision_exceptions())
	bumper.free()
	await ticks(2)
	check(rider.throw_off(Vector3(0, 5, 0)).ok)
	check(null not in hips().get_collision_exceptions())


func test_a_ragdoll_that_is_pooled_comes_back_stopped():
	rider.request_dismount(true)
	simulator.active = false
	sit(rider, seat(car))
	rider.throw_off(Vector3(0, 5, 0))
	await ticks(3)
	remove_child(actor)
	await frames(3)
	add_child(actor)
	check_eq([rider.is_down(), simulator.is_simulating_physics()], [false, false])
	check_eq(PhysicsServer3D.body_get_collision_layer(hips().get_rid()), 0)
