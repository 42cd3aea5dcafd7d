extends "chapter.gd"
## Quick save, and quick load into a fresh level.

var _path := "user://tour_save_%d.bin" % OS.get_process_id()


func set_up() -> void:
	await super()
	showcase.get_node(^"QuickSave").path = _path


func cast() -> PackedStringArray:
	return ["Jockey", "Motorist", "Stroller"]


func play() -> void:
	await get_in_at("Truck/DriverSeat/Entry")
	await tap(&"couple")
	await drive_to(Vector3(0, 0, -15))
	var saved_at := mount("Truck").global_position
	await tap(&"quick_save")
	check(hud.notice.text == "Saved", "saves at the wheel, uncoupled")
	await set_up()
	await tap(&"quick_load")
	await wait(1.0)
	check(
		hud.notice.text == "Loaded" and rider.is_driving(),
		"loads into the driver's seat of a fresh level"
	)
	check(
		mount("Truck").global_position.distance_to(saved_at) < 0.3,
		"the truck is where it was saved"
	)
	check(not mount("Trailer/Hitch").is_coupled(), "the trailer is uncoupled")
	DirAccess.remove_absolute(_path)

	push(Vector2.UP)
	await until(func() -> bool: return mount("Truck").global_position.y < -1.0, 20.0)
	push(Vector2.ZERO)
	await expect(
		func() -> bool: return mount("Truck").global_position.z > -5.0 and rider.is_driving(),
		"a truck driven into the sea is put back, driver and all"
	)
