extends "chapter.gd"
## Taking a car from its driver, and diving out of it.


func cast() -> PackedStringArray:
	return ["Motorist"]


func play() -> void:
	var car: RigidBody3D = mount("Car")
	var motorist := villager("Motorist").rider
	var causes: Array[int] = []
	motorist.dismounted.connect(func(_seat: MountSeat3D, cause: int) -> void: causes.append(cause))
	await start_at(car.to_global(Vector3(-2.6, 0, 1.8)))
	check(prompt_for(&"change_seat") == "Pull the driver out", "is offered the taken seat")
	await tap(&"change_seat")
	await expect(rider.is_driving, "pulls the driver out and takes the wheel", 8.0)
	check(causes == [RiderComponent.CAUSE_DISPLACED], "the driver was displaced")
	check(car.to_local(villager("Motorist").global_position).x < -1.0, "and stands by the car")

	push(Vector2.UP)
	await expect(
		func() -> bool: return prompt_for(&"crouch") == "Bail out", "is offered to bail out"
	)
	await wait(0.3)
	await tap(&"crouch")
	push(Vector2.ZERO)
	await expect(func() -> bool: return not rider.is_mounted(), "dives out of the moving car")
	check(car.linear_velocity.length() > 3.0, "the car rolls on")
	await expect(is_on_foot, "lands on the ground")
	await expect(motorist.is_driving, "the driver walks after the car and gets back in", 40.0)
