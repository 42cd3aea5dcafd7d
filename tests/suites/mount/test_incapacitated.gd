extends "res://support/mount_case.gd"

var car
var driver


func before_each():
	car = make_mount([Vector3.ZERO, Vector3.RIGHT])
	driver = sit(make_rider(), seat(car, 0))


func test_every_seat_has_its_occupants_input():
	var gunner = sit(make_rider(), seat(car, 1))
	driver.set_driver_input(&"aim", 0.25)
	gunner.set_driver_input(&"aim", 0.5)
	check_eq([seat(car, 0).get_input(&"aim"), seat(car, 1).get_input(&"aim")], [0.25, 0.5])
	check_eq(mountable(car).get_driver_input(&"aim"), 0.25)
	gunner.request_dismount()
	check_eq(seat(car, 1).get_input(&"aim"), 0.0)


func test_a_dead_driver_keeps_the_seat_and_loses_the_wheel():
	driver.set_driver_input(&"throttle", 1.0)
	var heard = record(mountable(car))
	driver.incapacitated = true
	driver.set_driver_input(&"throttle", 1.0)
	check_eq([driver.is_driving(), driver.is_seated()], [false, true])
	check_eq(seat(car).get_input(&"throttle"), 0.0)
	await frames(2)
	driver.incapacitated = false
	await frames(2)
	check_eq(heard, ["driver_changed null", "driver_changed Player"])


func test_it_cannot_leave_by_itself_but_can_be_ejected():
	driver.incapacitated = true
	check_refused(driver.request_dismount(), MountResult.REASON_BUSY)
	check_refused(driver.request_shuffle(seat(car, 1)), MountResult.REASON_BUSY)
	check(mountable(car).eject_rider(driver))
	check_refused(driver.request_mount(car), MountResult.REASON_BUSY)


func test_a_body_can_be_put_in_a_seat_from_the_start():
	var other = make_mount()
	var actor = Node3D.new()
	var body = add(actor, RiderComponent.new())
	body.incapacitated = true
	body.starting_seat = seat(other)
	add(self, actor, "Body")
	check_eq([body.is_seated(), mountable(other).get_driver()], [true, null])


func test_a_save_remembers_it():
	var alive = MountUtils.save_state(self)
	check(not "incapacitated" in alive)
	driver.incapacitated = true
	var dead = MountUtils.save_state(self)
	MountUtils.load_state(self, alive)
	check(driver.is_driving())
	MountUtils.load_state(self, dead)
	check_eq([driver.incapacitated, driver.is_driving()], [true, false])
