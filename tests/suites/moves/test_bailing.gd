extends "res://support/move_case.gd"
## The roll that follows a bail, which plays while the game moves the actor.


func _bail() -> void:
	await get_in({instant = true})
	await frames(5)
	var dive := DismountRequest.new()
	dive.bail = true
	check(rider.request_dismount_with_options(dive).ok)


## The joints in the actor's frame, in each of the next frames.
func _watch(count: int, speed := 0.0) -> Array:
	var shots := []
	for frame in count:
		await drawn()
		shots.append(bones.map(func(bone): return actor.to_local(pose.in_world(bone).origin)))
		await get_tree().process_frame
		actor.position.z -= speed * TICK
	return shots


func _is_heels_over_head(shot: Array) -> bool:
	return shot[LEFT_FOOT].y > shot[HEAD].y and shot[HIPS].y > shot[HEAD].y


func _check_rolls(label: String) -> int:
	var standing: Array = (await _watch(2))[-1]
	await _bail()
	var ticks := 0
	while rider.is_mounted():
		await get_tree().physics_frame
		ticks += 1
	var shots := await _watch(80, 15.0)
	check(shots.any(_is_heels_over_head), label + " goes over")
	for frame in shots.size():
		var heights: Array = shots[frame].map(func(at): return at.y)
		check_less(-0.04, heights.min(), "%s is above the ground in frame %d" % [label, frame])
	check_near(shots[-1][HEAD], standing[HEAD], 0.03, label + " ends in its own animation")
	return ticks


func test_every_rig_rolls_to_its_feet_after_a_ride_of_the_same_length() -> void:
	is_generated = true
	use_starter()
	var ticks := await _check_rolls("starter")
	for who: String in Cast.HUMANOIDS:
		use_rider(who)
		use_mount("car", 1.0)
		check_near(await _check_rolls(who), ticks, 1.1, who)


func test_a_bail_that_is_cut_short_does_not_roll() -> void:
	await _bail()
	await frames(25)
	check(rider.throw_off().ok)
	check(not (await _watch(70)).any(_is_heels_over_head))


func test_getting_in_again_ends_the_roll() -> void:
	rider.reach = 6.0
	await _bail()
	await until(func(): return not rider.is_mounted(), 2.0)
	await frames(8)
	await get_in({instant = true})
	await frames(2)
	await drawn()
	check_near(joints()[HIPS], Vector3.ZERO, 0.02)
	check_less(0.4, joints()[HEAD].y)
