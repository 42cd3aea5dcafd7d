extends "chapter.gd"
## Mounts on a mount that moves.


func cast() -> PackedStringArray:
	return ["Angler"]


func play() -> void:
	var horse := mount("Horse")
	await get_in_at("Horse/RightEntry")
	await drive_to(Vector3(-6.5, 0, -9))
	await _board(Vector3(-2, 0, -55))
	await expect(
		MountUtils.get_rider_component(horse).is_seated,
		"the ridden horse takes the ferry's stall",
		15.0
	)
	await _cross()
	await expect(
		func() -> bool: return not MountUtils.get_rider_component(horse).is_mounted(),
		"the horse is let off at the far pier"
	)
	await drive_to(Vector3(0, 0, -86))
	await drive_to(Vector3(0, 0, -103))
	check(rider.is_driving() and horse.is_on_floor(), "rides onto the island")

	await set_up()
	await get_in_at("Truck/DriverSeat/Entry")
	await _board(Vector3(-0.3, 0, -57.5))
	await get_out()
	var ferry: Ferry = mount("Ferry")
	var parked := ferry.to_local(mount("Truck").global_position)
	await until(func() -> bool: return not ferry.is_docked(), 15.0)
	await walk_to(ferry.to_global(Vector3(-2.5, 0, 1)))
	await _cross()
	check(
		ferry.to_local(mount("Truck").global_position).distance_to(parked) < 1.0,
		"the truck and trailer cross on deck"
	)
	check(is_on_foot() and player.global_position.z < -70.0, "so does the player, on foot")
	check(
		villager("Angler").rider.is_seated() and villager("Angler").global_position.z < -70.0,
		"so does the angler, on the ferry's bench"
	)


func _board(spot: Vector3) -> void:
	var ferry: Ferry = mount("Ferry")
	await drive_to(Vector3(0, 0, -30))
	await drive_to(Vector3(0, 0, -42))
	await until(func() -> bool: return ferry.clock < 0.5, 45.0)
	await drive_to(spot)
	check(ferry.is_docked(), "boards the ferry")


func _cross() -> void:
	var ferry: Ferry = mount("Ferry")
	await expect(func() -> bool: return ferry.position.z < -67.0, "puts out to sea", 15.0)
	await until(ferry.is_docked, 15.0)
