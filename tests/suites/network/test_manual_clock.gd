extends "res://support/network_case.gd"
## Components on the manual clock in a multiplayer game, where a rollback library does the sending.

var client
var cars
var riders


func before_each():
	host()
	client = await join()
	cars = await everywhere([server, client], add_car)
	riders = await everywhere([server, client], add_manual_player)


func add_manual_player(game):
	var rider = add_player(game, "Ann")
	rider.clock = RiderComponent.CLOCK_MANUAL
	return rider


func test_a_client_acts_for_any_rider_and_nobody_is_told():
	sit(riders[1], seat(cars[1]))
	await pass_frames(30)
	check_eq([seat_name(riders[0]), seat_name(riders[1])], ["", "Car/Seat0"])
	sit(riders[0], seat(cars[0], 1))
	check(riders[1].request_dismount(true).ok, "even by force")
	await pass_frames(30)
	check_eq([seat_name(riders[0]), seat_name(riders[1])], ["Car/Seat1", ""])


func test_the_bytes_mean_the_same_on_another_peer():
	var heard = riders.map(record)
	for rider in riders:
		rider.transition_style = RiderComponent.STYLE_NATURAL
	riders[0].get_parent().position.z = 1.0
	riders[0].request_mount(cars[0])
	for tick in 260:
		if tick == 150:
			check(riders[0].request_dismount().ok, "it had got in")
		riders[0].advance(1.0 / 30.0)
		riders[1].ride_state = riders[0].ride_state
		await pass_frames(1)
		check_eq(riders[1].ride_state, riders[0].ride_state)
		if riders[0].get_occupied_seat():
			check_eq(riders[1].get_occupied_seat(), seat(cars[1]))
			check_near(riders[1].get_parent().position, riders[0].get_parent().position, 1e-4)
	check_eq(heard[0].back(), "dismounted Seat0 %d" % RiderComponent.CAUSE_REQUESTED)
	check_eq(heard[1], heard[0])


func test_a_manual_item_is_equipped_on_any_peer_and_nobody_is_told():
	var helds = riders.map(func(rider): return add(rider.get_parent(), HeldItemComponent.new()))
	for held in helds:
		held.clock = HeldItemComponent.CLOCK_MANUAL
	var items = [NativeFirstPersonItemConfig.new(), NativeFirstPersonItemConfig.new()]
	for index in 2:
		items[index].first_person_mesh = BoxMesh.new()
		items[index].world_mesh = BoxMesh.new()
		check(helds[index].equip(items[index]), "accepted")
	await pass_frames(30)
	check_eq([helds[0].item, helds[1].item], items)
