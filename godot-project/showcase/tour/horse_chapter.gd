extends "chapter.gd"
## A seat on a bone.


func cast() -> PackedStringArray:
	return ["Jockey"]


func play() -> void:
	var horse: GroundMount = mount("Horse")
	check(
		villager("Jockey").rider.is_driving() and mount("PaddockHorse").speed > 1.0,
		"an NPC rider starts in the saddle"
	)
	await get_in_at("Horse/RightEntry")
	check(rider.is_driving(), "mounts the horse")
	await drive_to(Vector3(-6.5, 0, -9))
	Input.action_press(&"sprint")
	push(Vector2.UP)
	await wait(1.2)
	var heights: Array[float] = []
	var miss := 0.0
	for frame in 30:
		miss = maxf(miss, await bone_miss("LeftFoot", mount("Horse/Back/LeftStirrup")))
		heights.append(player.global_position.y)
	check(
		horse.speed > 8.0 and heights.max() - heights.min() > 0.05,
		"gallops, rising and falling with the horse's back"
	)
	check(miss < 0.005, "the feet stay in the stirrups")
	await brake()
	await get_out()
