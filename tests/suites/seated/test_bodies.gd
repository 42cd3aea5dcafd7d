extends "res://support/seat_case.gd"
## What becomes of an incapacitated rider who is pulled out, is getting in, or holds an item.

const Bus := preload("res://support/bus.gd")
const Items := preload("res://support/hold_items.gd")
const Ragdoll := preload("res://support/ragdoll.gd")


func add_thief():
	seat.allow_displace = true
	return add_rider(Rigs.humanoid(), door.global_transform)


func carjack(thief):
	var asked = Clips.with(MountRequest.new(), {seat = seat, displace = true})
	check(thief.request_mount_with_options(asked).ok)


func die():
	await settle()
	rider.incapacitated = true
	await seconds(3)
	await drawn()
	return joints()


## The head and the hands, as seen from the hips.
func slump():
	var hips_from_world = pose.in_world(bones[HIPS]).orthonormalized().inverse()
	return [HEAD, LEFT_HAND, RIGHT_HAND].map(
		func(joint): return hips_from_world * pose.in_world(bones[joint]).origin
	)


## Checks that the body stays limp, and gives where its hips are in each frame until it is out.
func pull_out_limp(thief):
	var head = slump()[0]
	carjack(thief)
	var change = 0.0
	var path = []
	while rider.is_mounted():
		change = maxf(change, slump()[0].distance_to(head))
		path.append(seat.to_global(joints()[HIPS]))
		await drawn()
	check_less(change, 0.03, "the head still hangs")
	return path


func test_a_body_stays_limp_and_lies_still_until_it_is_dragged():
	add_wheel()
	var dead = await die()
	var before = slump()
	var thief = add_thief()
	carjack(thief)
	var shots = []
	var change = [0.0, 0.0, 0.0]
	while rider.is_mounted() and shots.size() < 600:
		shots.append(joints())
		for joint in 3:
			change[joint] = maxf(change[joint], slump()[joint].distance_to(before[joint]))
		await drawn()
	check_less(change[0], 0.03, "the head still hangs")
	check_less(change.max(), 0.15, "the hands stay on the thighs, which leave the pedals")
	check_less(furthest(shots.slice(0, 25), HEAD, dead), 0.02, "nobody has touched it yet")
	check_less(shots[-1][HIPS].x, dead[HIPS].x - 0.8, "it is out")
	check_less(top_speed(shots), 6.0)
	check(not rider.is_down(), "it has no physical bones")
	await until(thief.is_driving, 6)


func test_a_body_with_physical_bones_falls_as_a_ragdoll_where_it_is_let_go():
	var simulator = Ragdoll.add_to(model)
	await die()
	var ends = []
	rider.dismounted.connect(func(_seat, cause): ends.append([cause, rider.is_down()]))
	carjack(add_thief())
	var last = Vector3.ZERO
	while rider.is_mounted():
		last = pose.in_world(bones[HIPS]).origin
		await drawn()
	check_eq(ends, [[RiderComponent.CAUSE_DISPLACED, true]])
	check(simulator.is_simulating_physics())
	check_near(simulator.get_node("Hips").global_position, last, 0.15)
	await ticks(3)
	check_less(simulator.get_node("Hips").linear_velocity.x, -0.5, "away from the car")
	check(rider.recover().ok)


func test_a_cancelled_carjack_leaves_the_body_as_it_was():
	var dead = await die()
	var thief = add_thief()
	carjack(thief)
	await until(func(): return joints()[HIPS].distance_to(dead[HIPS]) > 0.2)
	thief.cancel_transition()
	await seconds(1)
	check(rider.is_seated())
	check_near(joints()[HEAD], dead[HEAD], 0.03)


func test_a_thief_who_dies_at_the_door_leaves_the_driver_in_the_seat():
	await settle()
	var thief = add_thief()
	carjack(thief)
	await ticks(40)
	thief.incapacitated = true
	await ticks(2)
	check_eq([thief.is_mounted(), rider.is_driving(), door.is_door_open()], [false, true, false])


func test_a_get_in_goes_on_only_for_a_rider_who_dies_after_attaching():
	start_get_in()
	await ticks(10)
	rider.incapacitated = true
	check_eq([rider.is_mounted(), seat.is_available()], [false, true])
	rider.incapacitated = false
	start_get_in()
	await until(func(): return rider.get_occupied_seat() != null)
	rider.incapacitated = true
	check_eq(rider.get_phase(), RiderComponent.PHASE_ENTERING)
	await until(rider.is_seated)


func test_a_body_does_not_aim_and_keeps_its_pose_weight():
	seat.item_policy = MountSeat3D.ITEMS_ALLOW
	var held := HeldItemComponent.new()
	actor.add_child(held)
	var dead = await die()
	held.item = Items.simple("rifle")
	held.aiming = true
	held.aim_yaw = 1.0
	check_less(furthest(await watch(40), HEAD, dead), 0.02, "an item that it gets while dead")
	rider.incapacitated = false
	await seconds(2)
	var aim = Basis(Vector3.UP, 1.0) * seat.global_basis.z
	check_near(held.get_world_item().global_basis.z, aim, 0.02, "it aims again")
	rider.incapacitated = true
	var shots = await watch(180)
	check_less(top_speed(shots), 8.0)
	for joint in [HEAD, RIGHT_HAND]:
		check_near(shots[-1][joint], dead[joint], 0.03)
	check_eq(held.pose_weight, 1.0)


func test_a_wheel_that_is_the_rider_or_the_mount_is_ignored():
	var seated = await settle()
	expect_warning("`steering_wheel` is ignored")
	for wrong in [actor, model, car]:
		rider.request_dismount(true)
		seat.steering_wheel = wrong
		check_near((await settle())[LEFT_HAND], seated[LEFT_HAND], 0.01)


func test_a_body_at_the_back_of_a_bus_stays_limp_and_leaves_by_the_aisle():
	car.free()
	car = Bus.build()
	add_child(car)
	seat = car.get_node("Seat0")
	door = car.get_node("Door")
	await die()
	var thief = add_thief()
	var widest = 0.0
	for hips in await pull_out_limp(thief):
		if hips.z > Bus.DOOR.z + 0.6 and hips.y > Bus.FLOOR and hips.x < Bus.DOOR.x - 0.3:
			widest = maxf(widest, absf(hips.x))
	check_less(widest, 1.0, "it goes through neither side")
	check(actor.global_position.x > 1.25, "it is outside")
	await until(thief.is_seated, 20)


func test_a_body_under_a_hatch_stays_limp_and_leaves_over_the_deck():
	use_mount("hull")
	await die()
	var thief = add_thief()
	var lowest = INF
	for hips in await pull_out_limp(thief):
		if hips.x < -0.32 and hips.x > -1.05:
			lowest = minf(lowest, hips.y)
	check(lowest > 1.3 and lowest < 2.5, "it goes over the deck, not through it")
	check_less(actor.global_position.x, -1.05, "it is beside the hull")
	await until(thief.is_seated, 20)
