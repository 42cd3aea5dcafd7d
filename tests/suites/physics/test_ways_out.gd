extends "res://support/mount_case.gd"

const Clips = preload("res://support/clips.gd")
const Garage = preload("res://support/garage.gd")
const Rigs = preload("res://support/rigs.gd")

var car
var driver_seat
var rider


func before_each():
	ground()
	car = add(self, Garage.build("car"))
	driver_seat = car.get_node("Seat")
	rider = sit(make_walker(), driver_seat)
	await ticks(2)


func leaving(options):
	return Clips.with(DismountRequest.new(), options)


func settings():
	return MountUtils.get_mountable(car)


func test_a_request_names_its_door_even_another_seats():
	var far = add_entry(car.get_node("Other"), Vector3(1, -0.58, 0))
	check_eq(rider.check_dismount_with_options(leaving({entry_point = far})).entry_point, far)
	check(rider.is_seated())
	check(rider.request_dismount_with_options(leaving({entry_point = far})).ok)
	await until(func(): return not rider.is_mounted(), 2)
	check_near(rider.get_parent().global_position, far.global_position, 0.05)


func test_a_named_door_that_is_blocked_is_not_swapped_for_another():
	var door = driver_seat.get_node("Entry")
	block(Vector3(0.8, 2, 0.8), door.global_position + Vector3.UP)
	await ticks(2)
	check(rider.check_dismount().ok)
	var result = rider.request_dismount_with_options(leaving({entry_point = door}))
	check_refused(result, MountResult.REASON_EXIT_BLOCKED)


func test_a_request_that_makes_no_sense_is_refused():
	var foreign = add(self, Garage.build("bench"), "", Vector3(9, 0, 0)).get_node("Seat/Entry")
	var unused = add(car, MountEntryPoint3D.new())
	var freed = leaving({entry_point = add_entry(driver_seat, Vector3.ONE)})
	freed.entry_point.free()
	for bad in [null, request({}), freed] + [foreign, unused].map(naming):
		check_refused(rider.request_dismount_with_options(bad), MountResult.REASON_INVALID_REQUEST)
	check(rider.is_seated())


func naming(door):
	return leaving({entry_point = door})


func test_a_requests_tags_and_bailing_choose_the_clip():
	add(rider.get_parent(), Rigs.humanoid(), "Model").rotation.y = PI
	var hurried = {context_query = Clips.query({all_of = ["Hurried"]})}
	var entries = [
		Clips.entry(Clips.EXIT, Clips.blank()),
		Clips.entry(Clips.EXIT, Clips.blank(), hurried),
		Clips.entry(MountTags.phase_bail(), Clips.blank()),
	]
	rider.animation_set = Clips.set_of(entries)
	for index in 3:
		rider.request_dismount_with_options(
			leaving([{}, {tags = ["Hurried"]}, {bail = true}][index])
		)
		check_eq(rider.get_active_entry(), entries[index])
		rider.cancel_transition()


func test_a_bail_ignores_the_speed_limit_and_keeps_the_velocity():
	settings().max_exit_speed = 2
	settings().velocity_provider = func(): return Vector3(0, 0, -20)
	rider.inherit_velocity = false
	check_refused(rider.request_dismount(), MountResult.REASON_TOO_FAST)
	var heard = record(rider, ["dismounted"])
	check(rider.request_dismount_with_options(leaving({bail = true})).ok)
	await until(func(): return not rider.is_mounted(), 1.3)
	check_eq(heard, ["dismounted Seat 0"])
	check_near(rider.get_parent().velocity, Vector3(0, 0, -20), 0.01)
	check_less(rider.get_parent().global_position.x, -1.2)


func test_a_cancelled_bail_leaves_no_velocity_for_the_next_get_out():
	settings().velocity_provider = func(): return Vector3(0, 0, -20)
	rider.inherit_velocity = false
	rider.request_dismount_with_options(leaving({bail = true}))
	await ticks(5)
	rider.cancel_transition()
	rider.request_dismount(true)
	check_eq(rider.get_parent().velocity, Vector3.ZERO)


func test_a_named_door_and_tags_last_through_a_wait_and_a_bail_does_not_wait():
	var door = driver_seat.get_node("Entry")
	var second = sit(make_walker(), car.get_node("Other"))
	add_entry(car.get_node("Other"), Vector3(1, -0.58, 0))
	var model = add(second.get_parent(), Rigs.humanoid(), "Model")
	model.rotation.y = PI
	var hurried = {context_query = Clips.query({all_of = ["Hurried"]})}
	var entry = Clips.entry(Clips.EXIT, Clips.head_turn(model, [20]), hurried)
	second.animation_set = Clips.set_of([entry])
	for each in [rider, second]:
		each.transition_style = RiderComponent.STYLE_NATURAL
	rider.request_dismount()
	await ticks(70)
	var asked = leaving({entry_point = door, tags = ["Hurried"]})
	check(second.request_dismount_with_options(asked).ok)
	await ticks(2)
	check_eq(second.get_transition_progress(), 0.0, "it waits")
	check(second.check_dismount_with_options(leaving({bail = true})).ok)
	await until(func(): return second.get_active_entry() == entry, 4)
	await until(func(): return not second.is_mounted(), 3)
	check_less(second.get_parent().global_position.x, -1.0)
