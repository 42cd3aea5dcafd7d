extends "chapter.gd"
## Doors, driving, changing seats, and the same again with clips.


func play() -> void:
	var truck: Truck = mount("Truck")
	var entry: MountEntryPoint3D = mount("Truck/DriverSeat/Entry")
	var clips: Array[String] = []
	rider.clip_started.connect(
		func(clip: MountAnimationEntry) -> void: clips.append(clip.animation.resource_name)
	)
	check(is_on_foot() and prompt_for(&"interact") == "", "starts on foot with no prompt")
	await start_at(Vector3(-4, 0, 0))
	await walk_to(Vector3(-3.4, 0, -3.6))
	check(prompt_for(&"interact") == "Drive", "is offered the driver's door from two steps away")
	await tap(&"interact")
	check(rider.get_phase() == RiderComponent.PHASE_APPROACHING, "walks to the door")
	await expect(func() -> bool: return absf(entry.door.rotation.y) > 1.0, "the door swings open")
	await expect(rider.is_driving, "takes the wheel")
	await wait(0.5)
	check(absf(entry.door.rotation.y) < 0.01, "the door shuts")
	var knee := await bone_position(player, "LeftLowerLeg")
	check(clips.is_empty() and knee.z < -0.3, "has got in and sits with no clips")
	await _drive(truck)
	await tap(&"change_seat")
	await expect(sits_in.bind("Truck/PassengerSeat"), "shuffles to the passenger's seat")
	await hold(&"move_forward", 1.0)
	check(truck.linear_velocity.length() < 0.2, "a passenger cannot drive")
	await get_out()
	check(truck.to_local(player.global_position).x > 1.0, "is outside the right-hand door")

	await tap(&"toggle_clips")
	await wait(0.2)
	check(prompt_for(&"change_seat") == "Take the wheel", "the passenger's door offers the wheel")
	await tap(&"change_seat")
	await expect(rider.is_driving, "walks round the truck and gets in", 10.0)
	await wait(0.1)
	check(clips == ["get_in_left", "seated_driver"], "plays clips, with those on")
	await get_out()


func _drive(truck: Truck) -> void:
	var start := truck.global_position
	push(Vector2.UP)
	await wait(2.0)
	check(start.z - truck.global_position.z > 6.0, "drives forwards")
	await tap(&"interact")
	check(rider.is_driving() and hud.notice.text != "", "is told why it cannot leave at speed")
	push(Vector2(0.7, -0.4))
	await wait(1.0)
	check(truck.global_rotation.y < -0.4, "steers right")
	var from_hub := await bone_miss("LeftHand", truck.steering_wheel)
	check(from_hub > 0.12 and from_hub < 0.3, "the hands are on the wheel's rim")
	await brake()
	check(truck.linear_velocity.length() < 0.2, "brakes")
