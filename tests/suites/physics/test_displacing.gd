extends "res://support/mount_case.gd"

const Clips = preload("res://support/clips.gd")
const Garage = preload("res://support/garage.gd")
const Rigs = preload("res://support/rigs.gd")
const DISPLACED = "dismounted Seat %d" % RiderComponent.CAUSE_DISPLACED

var car
var wheel
var occupant
var thief


func before_each():
	ground()
	car = add(self, Garage.build("car"))
	wheel = car.get_node("Seat")
	wheel.allow_displace = true
	occupant = sit(make_walker(), wheel)
	thief = make_walker(wheel.get_node("Entry").global_position)
	for rider in [occupant, thief]:
		add(rider.get_parent(), Rigs.humanoid(), "Model").rotation.y = PI
	await ticks(2)


func carjack(options = {}):
	return thief.request_mount_with_options(
		request(options.merged({seat = wheel, displace = true}))
	)


func check_swapped():
	await until(thief.is_seated, 12)
	check_eq(wheel.get_occupant(), thief.get_parent())
	check(not occupant.is_mounted())
	check_eq(occupant.get_parent().collision_layer, 3)
	await ticks(2)
	check(not wheel.get_node("Entry").is_door_open())


func test_only_a_seat_that_allows_it_and_a_request_that_asks():
	check_refused(carjack({displace = false}), MountResult.REASON_SEAT_TAKEN)
	wheel.allow_displace = false
	check_refused(carjack(), MountResult.REASON_SEAT_TAKEN)


func test_the_occupant_is_pulled_out_and_nobody_slips_in_between():
	var heard = record(occupant, ["dismounted"])
	var of_mount = record(MountUtils.get_mountable(car), ["rider_exited", "rider_entered"])
	var third = make_walker(Vector3(-2.5, 0, -2))
	check(carjack().ok)
	check_eq(occupant.get_phase(), RiderComponent.PHASE_EXITING)
	while not thief.get_occupied_seat():
		for instant in [true, false]:
			var asked = request({seat = wheel, displace = true, instant = instant})
			check(not third.check_mount_with_options(asked).ok)
		await ticks(10)
	await check_swapped()
	check_eq(heard, [DISPLACED])
	check_eq(of_mount, ["rider_exited Player Seat", "rider_entered Player2 Seat"])
	check_less(occupant.get_parent().global_position.x, -1.5)


func test_a_thief_walks_there_while_the_occupant_still_drives():
	thief.get_parent().position = Vector3(4, 0, 3)
	check(carjack({approach = true}).ok)
	await ticks(30)
	check(occupant.is_driving())
	await check_swapped()


func test_an_occupant_who_leaves_meanwhile_is_not_pulled():
	thief.get_parent().position = Vector3(-2.4, 0, 0.3)
	var heard = record(occupant, ["dismounted"])
	carjack({approach = true})
	occupant.slide_duration = 4
	occupant.request_dismount()
	await check_swapped()
	check_eq(heard, ["dismounted Seat 0"])


func test_either_can_cancel():
	for canceller in [thief, occupant]:
		check(carjack().ok)
		await ticks(50)
		check(canceller.cancel_transition().ok)
		check_eq([occupant.is_driving(), thief.is_mounted()], [true, false])
		check(not wheel.get_node("Entry").is_door_open())
		await ticks(2)


func test_a_freed_thief_leaves_the_occupant_seated():
	carjack()
	await ticks(70)
	thief.get_parent().free()
	await frames(2)
	check(occupant.is_driving())


func test_a_freed_occupant_leaves_the_thief_its_seat():
	carjack()
	await ticks(70)
	occupant.get_parent().free()
	await until(thief.is_driving, 8)


func test_a_freed_mount_leaves_both_on_foot():
	carjack()
	await ticks(70)
	car.free()
	await frames(2)
	check_eq([occupant.is_mounted(), thief.is_mounted()], [false, false])


func test_a_dead_or_paused_occupant_still_comes_out():
	occupant.incapacitated = true
	occupant.get_parent().process_mode = Node.PROCESS_MODE_DISABLED
	carjack()
	await check_swapped()


func test_an_instant_request_swaps_them_at_once():
	var heard = record(occupant, ["dismounted"])
	check(carjack({instant = true}).ok)
	check(thief.is_driving())
	check_eq(heard, [DISPLACED])


func test_clips_take_the_place_of_the_moves():
	var model = thief.get_parent().get_node("Model")
	var pull = Clips.entry(MountTags.phase_displace(), Clips.head_turn(model, [20], 2.0))
	var pulled = Clips.entry(MountTags.phase_displaced(), Clips.head_turn(model, [20], 0.8))
	wheel.animation_set = Clips.set_of([pull, pulled])
	carjack()
	check_eq([thief.get_active_entry(), occupant.get_active_entry()], [pull, pulled])
	await check_swapped()


func test_a_save_part_way_has_the_thief_in_the_seat():
	carjack()
	await ticks(70)
	check_eq(Array(MountUtils.load_state(self, MountUtils.save_state(self))), [])
	check_eq([thief.is_driving(), occupant.is_mounted()], [true, false])
