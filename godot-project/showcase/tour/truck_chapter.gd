extends "chapter.gd"
## Doors, driving, changing seats, and the same again with no clips.


func play() -> void:
	var truck: Truck = mount("Truck")
	var entry: MountEntryPoint3D = mount("Truck/DriverSeat/Entry")
	var clips: Array[String] = []
	rider.clip_started.connect(
		func(clip: MountAnimationEntry) -> void: clips.append(clip.animation.resource_name)
	)
	check(is_on_foot() and prompt_for(&"interact") == "", "starts on foot with no prompt")
	await walk_to(entry.global_position)
	check(prompt_for(&"interact") == "Drive", "the driver's door offers to drive")
	await tap(&"interact")
	await wait(0.7)
	check(entry.is_door_open() and absf(entry.door.rotation.y) > 1.0, "the door swings open")
	await expect(rider.is_driving, "takes the wheel")
	await wait(0.5)
	check(absf(entry.door.rotation.y) < 0.01, "the door shuts")
	check(clips == ["get_in_left", "seated_driver"], "the get-in and seated clips play")
	await _drive(truck)
	await tap(&"change_seat")
	await expect(sits_in.bind("Truck/PassengerSeat"), "shuffles to the passenger's seat")
	await hold(&"move_forward", 1.0)
	check(truck.linear_velocity.length() < 0.2, "a passenger cannot drive")
	await get_out()
	check(truck.to_local(player.global_position).x > 1.0, "is outside the right-hand door")

	await tap(&"toggle_clips")
	clips.clear()
	check(prompt_for(&"change_seat") == "Take the wheel", "the passenger's door offers the wheel")
	await tap(&"change_seat")
	await expect(rider.is_driving, "gets in by that door and shuffles across", 6.0)
	await wait(0.3)
	var knee := await bone_position(player, "LeftLowerLeg")
	check(clips.is_empty() and knee.z < -0.3, "sits in a posture, with clips switched off")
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
	var miss := await bone_miss("LeftHand", rider.get_occupied_seat().left_hand_target)
	check(miss < 0.005, "the hands follow the wheel")
	await brake()
	check(truck.linear_velocity.length() < 0.2, "brakes")
