extends "res://support/mount_case.gd"
## Levels that are changed, and vehicles that are pooled or spawned with their crews.

const SPAWN = Vector3(3, 0, 40)

var level
var car


func before_each():
	ground()
	level = add(self, Node3D.new(), "Level")
	car = add(level, build_car(), "Car")


func make_crew(parent):
	var rider = make_walker()
	rider.get_parent().reparent(parent)
	return rider


func test_a_rider_who_is_placed_as_its_level_goes_stays_there():
	var rider = make_walker()
	var player = rider.get_parent()
	for is_interpolated in [false, true]:
		get_tree().physics_interpolation = is_interpolated
		for way in ["remove", "queue_free", "force"]:
			var old = add(self, Node3D.new())
			var boat = add(old, build_car(), "Boat", Vector3(20, 5, 0))
			sit(rider, seat(boat))
			await ticks(10)
			var heard = record(rider, ["dismounted"])
			if way != "queue_free":
				remove_child(old)
			old.queue_free()
			player.global_position = SPAWN
			if way == "force":
				rider.request_dismount(true)
			await ticks(3)
			check_near(player.global_position, SPAWN, 0.001, way)
			check_eq([heard.size(), player.velocity, player.collision_mask], [1, Vector3.ZERO, 7])


func test_a_rider_may_take_a_seat_in_the_next_level_at_once():
	var rider = sit(make_walker(), seat(car))
	var next = make_mount([Vector3.ZERO], SPAWN)
	var heard = record(rider, ["dismounted", "mounted"])
	remove_child(level)
	level.queue_free()
	check(rider.check_mount_with_options(request({mount = next, instant = true})).ok)
	sit(rider, seat(next))
	await ticks(3)
	check_eq(heard, ["dismounted Seat0 %d" % RiderComponent.CAUSE_MOUNT_REMOVED, "mounted Seat0"])
	check_near(rider.get_parent().global_position, SPAWN, 0.001)


func test_a_level_that_is_put_back_has_its_crew_seated_and_nothing_is_pushed():
	var riders = [sit(make_crew(level), seat(car)), sit(make_crew(car), seat(car, 1))]
	await seconds(0.5)
	var parked = car.position
	for _stay in 2:
		remove_child(level)
		await ticks(3)
		add_child(level)
		check_eq(riders.map(MountUtils.get_occupied_seat), [seat(car), seat(car, 1)])
		check(riders[0].is_driving())
		await seconds(0.3)
	check_near(car.position, parked, 0.02)
	riders[0].request_dismount(true)
	check_eq(riders[0].get_parent().collision_mask, 7)


func test_a_rider_who_is_taken_out_of_a_pooled_vehicle_stays_on_foot():
	var rider = sit(make_crew(car), seat(car))
	level.remove_child(car)
	await frames(2)
	car.remove_child(rider.get_parent())
	add(self, rider.get_parent(), "", SPAWN)
	level.add_child(car)
	await frames(2)
	check(not rider.is_mounted() and seat(car).is_available())


func test_a_crew_grows_with_a_vehicle_that_pops_in():
	for size in [0.0, 0.01]:
		var vehicle = build_mount([Vector3.UP])
		var crew = add(add(vehicle, Node3D.new()), RiderComponent.new())
		crew.starting_seat = seat(vehicle)
		vehicle.scale = Vector3.ONE * size
		add(self, vehicle, "Spawned", SPAWN)
		await frames(3)
		create_tween().tween_property(vehicle, "scale", Vector3.ONE, 0.2)
		await seconds(0.4)
		check(crew.is_seated(), str(size))
		check_near(crew.get_parent().global_position, SPAWN + Vector3.UP, 0.001, str(size))
		crew.request_dismount(true)
		check_near(crew.get_parent().scale, Vector3.ONE, 0.01, str(size))
