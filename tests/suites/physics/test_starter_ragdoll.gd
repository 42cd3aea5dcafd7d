extends "res://support/mount_case.gd"
## The starter's ragdoll, thrown in many ways. An unstable joint shows in only a few throws.

const CHARACTER := "res://addons/ride_and_wield/starter/parts/character.tscn"
const COUNT := 60


func test_a_thrown_body_lands_and_stays_on_the_ground():
	block(Vector3(400, 2, 400), Vector3.DOWN)
	var riders = []
	for index in COUNT:
		var chair = make_mount([Vector3.ZERO], Vector3((index - COUNT / 2.0) * 6, 0.9, 0))
		var character = load(CHARACTER).instantiate()
		character.down_time = 10.0
		character.get_node("RiderComponent").starting_seat = seat(chair)
		riders.append(add(self, character).rider)
	await ticks(20)
	var random = RandomNumberGenerator.new()
	random.seed = 1
	for rider in riders:
		var side = random.randf_range(-2, 2)
		rider.throw_off(Vector3(side, random.randf_range(1, 4), -random.randf_range(2, 16)))
	await seconds(2.8)
	var bones = find_children("*", "PhysicalBone3D", true, false)
	var highest = 0.0
	for tick in 90:
		for bone in bones:
			highest = maxf(highest, bone.global_position.y)
		await ticks(1)
	check(riders.all(func(rider): return rider.is_down()), "everyone is a ragdoll")
	check_less(highest, 1.2, "the highest bone")
