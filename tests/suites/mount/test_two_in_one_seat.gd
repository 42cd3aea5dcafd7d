extends "res://support/mount_case.gd"
## While one rider pulls another out, the seat carries both.

var car
var thief


func before_each():
	car = make_mount()
	add_entry(seat(car), Vector3(-1, 0, 0))
	seat(car).allow_displace = true
	sit(make_rider(), seat(car))
	thief = make_rider()
	check(thief.request_mount_with_options(request({seat = seat(car), displace = true})).ok)


func test_the_thief_follows_a_car_that_is_loaded_onto_a_ferry_meanwhile():
	var ferry = make_mount()
	sit(add(car, RiderComponent.new()), seat(ferry))
	await until(thief.is_seated)
	await ticks(1)
	ferry.position.x += 5.0
	await frames(1)
	check_near(thief.get_parent().global_position, seat(car).global_position, 0.001)


func test_the_thief_follows_a_seat_that_is_moved_meanwhile():
	seat(car).position.z += 0.5
	await until(thief.is_seated)
	check_near(thief.get_parent().global_position, seat(car).global_position, 0.001)


func test_an_occupant_who_is_let_back_into_the_seat_takes_its_own_rider_along():
	var horse = seat(car).get_occupant()
	add(horse, MountableComponent.new())
	var saddle = add(horse, MountSeat3D.new(), "Saddle", Vector3.UP)
	var jockey = make_rider()
	sit(jockey, saddle)
	await until(func(): return horse.global_position.distance_to(seat(car).global_position) > 0.5)
	thief.get_parent().free()
	check_near(horse.global_position, seat(car).global_position, 0.001)
	check_near(jockey.get_parent().global_position, saddle.global_position, 0.001)
