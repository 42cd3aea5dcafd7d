extends "chapter.gd"
## A hull and a turret: two mounts, one vehicle.


func cast() -> PackedStringArray:
	return ["Tanker"]


func play() -> void:
	var tank := mount("Tank")
	await get_in_at("Tank/DriverSeat/Entry")
	check(
		MountUtils.get_mountable(mount("Tank/Turret")).get_linked_driver() == player,
		"drives the hull, which the turret is linked to"
	)
	var start := tank.global_position
	await hold(&"move_forward", 1.5)
	await brake()
	check(tank.global_position.distance_to(start) > 5.0, "the tank rolls")
	await get_out()
	await get_in_at("Tank/Turret/LeftEntry")
	check(sits_in("Tank/Turret/GunnerSeat"), "climbs into the turret")
	await shoot_balloon(2, "turns the turret and pops a balloon")
	await expect(villager("Tanker").rider.is_driving, "the NPC driver takes the hull", 15.0)
	await wait(3.0)
	MountUtils.get_mountable(tank).eject_all_riders_in_linked_set()
	check(
		not rider.is_mounted() and not villager("Tanker").rider.is_mounted(),
		"one call empties hull and turret"
	)
