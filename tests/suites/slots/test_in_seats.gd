extends "res://support/ride_case.gd"
## Draws, sights and a second hand, from a seat.

const Items := preload("res://support/hold_items.gd")
const Wielder := preload("res://support/wielder.gd")

var held: HeldItemComponent


func before_each() -> void:
	super()
	held = HeldItemComponent.new()
	actor.add_child(held)


func _item(kind: String, holster: int) -> NativeFirstPersonItemConfig:
	var settings := {holster = holster, draw_time = 0.4, put_away_time = 0.4}
	return Wielder.with(Items.simple(kind), settings)


func _hand(side: String) -> Vector3:
	return pose.in_world(Rigs.bone(model, side + "Hand")).origin


func test_a_seat_puts_the_item_in_its_holster_and_it_is_drawn_after_the_ride() -> void:
	var rifle := _item("rifle", NativeFirstPersonItemConfig.HOLSTER_BACK)
	held.equip(rifle)
	await held.item_ready
	start_get_in()
	check(held.is_stowed() and held.get_world_item().visible, "it goes down in its own time")
	await until(rider.is_seated)
	await seconds(0.5)
	check_less(
		held.get_holstered_item(rifle).global_position.distance_to(seat.global_position), 1.3
	)
	held.stow()
	await get_out()
	await seconds(0.6)
	check(held.is_stowed() and not held.is_item_ready(), "the game still stows it")
	held.unstow()
	check_eq(await held.item_ready, rifle)


func test_a_driver_steers_with_one_hand_and_draws_a_pistol_with_the_other() -> void:
	seat.item_policy = MountSeat3D.ITEMS_ALLOW
	var wheel := Cast.add_wheel(seat, Vector3(0, 0.9, -0.38))
	var pistol := _item("pistol", NativeFirstPersonItemConfig.HOLSTER_HIP)
	await get_in()
	await seconds(0.5)
	var from_wheel := func(side: int) -> float:
		return _hand(["Left", "Right"][side]).distance_to(wheel.get_child(side).global_position)
	var steering: Array = [0, 1].map(from_wheel)
	for rate: int in [30, 60, 240]:
		Engine.time_scale = 60.0 / rate
		await frames(2)
		for wanted: Resource in [pistol, null]:
			held.item = wanted
			var top := 0.0
			var slip := 0.0
			for frame in roundi(0.8 * rate):
				var before := _hand("Right")
				await frames(1)
				top = maxf(top, _hand("Right").distance_to(before) * rate)
				slip = maxf(slip, absf(from_wheel.call(0) - steering[0]))
			check_less(top, 7.0, "at %d" % rate)
			check_less(slip, 0.01, "the left hand keeps the wheel")
			if wanted:
				check(from_wheel.call(1) > steering[1] + 0.1, "the right hand has left it")
				check_near(held.get_world_item().global_basis.z, seat.global_basis.z, 0.01)
			else:
				check_near(from_wheel.call(1), steering[1], 1e-3)


func test_a_passenger_aims_down_the_sights_to_the_side() -> void:
	seat.item_policy = MountSeat3D.ITEMS_ALLOW
	held.equip(_item("rifle", NativeFirstPersonItemConfig.HOLSTER_BACK))
	await get_in()
	held.aiming = true
	await seconds(0.8)
	check_eq(held.get_aim_amount(), 1.0)
	for aim: Vector2 in [Vector2(0.3, 1.2), Vector2(-0.4, -1.4)]:
		held.aim_pitch = aim.x
		held.aim_yaw = aim.y
		await frames(2)
		var wanted := seat.global_basis * Basis.from_euler(Vector3(aim.x, aim.y, 0))
		check_less(rad_to_deg(held.get_world_item().global_basis.z.angle_to(wanted.z)), 0.5)
