extends "chapter.gd"
## Coupling, and the gunner's place behind an NPC driver.


func cast() -> PackedStringArray:
	return ["Trucker"]


func play() -> void:
	var trailer := mount("Trailer")
	var linked := MountUtils.get_mountable(trailer)
	await get_in_at("Truck/DriverSeat/Entry")
	check(linked.get_linked_driver() == player, "the truck's driver is the trailer's driver")
	check(prompt_for(&"couple") == "Uncouple", "the driver is offered to uncouple")
	await tap(&"couple")
	var parked := trailer.global_position
	await hold(&"move_forward", 1.3)
	await brake()
	check(
		(
			not linked.is_linked_to(mount("Truck"))
			and trailer.global_position.distance_to(parked) < 0.3
		),
		"uncouples and leaves the trailer behind"
	)
	push(Vector2(0, 0.5))
	await expect(
		func() -> bool: return prompt_for(&"couple") == "Couple", "backs up to the hitch", 10.0
	)
	await brake()
	await tap(&"couple")
	await drive_to(Vector3(0, 0, -13))
	check(
		linked.is_linked_to(mount("Truck")) and trailer.global_position.distance_to(parked) > 6.0,
		"couples and tows the trailer"
	)
	await get_out()

	await get_in_at("Trailer/LeftEntry")
	check(rider.get_seat_role() == &"Mount.Role.Gunner", "mans the gun")
	await expect(villager("Trucker").rider.is_driving, "the NPC driver walks up and gets in", 15.0)
	await wait(8.0)
	check(
		trailer.linear_velocity.length() > 5.0 and linked.get_linked_riders().size() == 2,
		"is towed round the ring road"
	)
	await hold(&"look_left", 0.4)
	await wait(0.4)
	check(mount("Trailer/GunPost").rotation.y > 0.8, "the gun turns with the view")
	check(
		await bone_miss("RightHand", mount("Trailer/GunPost/Gun/RightHand")) < 0.005,
		"the hands stay on the gun"
	)
	await get_out()
	await expect(
		func() -> bool: return not villager("Trucker").rider.is_mounted(),
		"the NPC stopped for that, and gets out too"
	)
