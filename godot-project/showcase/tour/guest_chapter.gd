extends "chapter.gd"
## The client's side of network_chapter.gd.


func set_up() -> void:
	await expect(func() -> bool: return player != null, "joins and is spawned")


func play() -> void:
	if player == null:
		return
	var host := Session.find_player(self, 1)
	await expect(
		func() -> bool: return host.rider.is_seated() and host.is_wielding(),
		"finds the host seated, rifle in hand"
	)
	await expect(villager("Jockey").rider.is_driving, "finds the NPC in its saddle")
	await tap(&"next_item")
	await get_in_at("Truck/DriverSeat/Entry")
	await tap(&"couple")
	await expect(
		func() -> bool: return not mount("Trailer/Hitch").is_coupled(),
		"has the server uncouple the trailer"
	)
	push(Vector2(0, -0.4))
	await expect(
		func() -> bool: return player.global_position.z < -8.0, "drives the server's truck"
	)
	await brake()


## The server checks reach from where it last saw the player, so the guest walks.
func start_at(spot: Vector3) -> void:
	await walk_to(spot)


## The host keeps its own time, which is slow on a busy machine.
func expect(condition: Callable, description: String, seconds := 4.0) -> void:
	await super(condition, description, seconds + 30.0)
