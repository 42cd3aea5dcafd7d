extends "res://support/seat_case.gd"
## The slump of `incapacitated`, and `play_seated`.


func _check_slump(kind: String) -> void:
	use_mount(kind)
	var calm := await settle()
	rider.incapacitated = true
	var shots := [calm] + await watch(90)
	var limp: Array = shots[-1]
	check(limp[HEAD].y < calm[HEAD].y - 0.04 and limp[HEAD].z < calm[HEAD].z - 0.1, kind)
	check(limp[RIGHT_HAND].y < calm[RIGHT_HAND].y - 0.05, kind + ": the hand falls")
	check_less(furthest(shots, LEFT_FOOT, calm), 0.005, kind + ": the feet stay")
	rider.incapacitated = false
	shots += await watch(110)
	check_less(top_speed(shots), 3.5, kind)
	for joint in LEFT_TOES:
		check_near(shots[-1][joint], calm[joint], 0.005, kind + " comes back")


func test_a_rider_falls_limp_and_comes_back_smoothly() -> void:
	for kind: String in ["car", "bench", "motorcycle", "gun"]:
		use_rider()
		await _check_slump(kind)


func test_a_huge_head_lolls_back_from_the_wheel() -> void:
	use_starter()
	add_wheel()
	var helmet := MeshInstance3D.new()
	helmet.mesh = SphereMesh.new()
	helmet.position.y = 0.5
	var on_head := BoneAttachment3D.new()
	on_head.bone_name = "Head"
	on_head.add_child(helmet)
	pose.skeleton.add_child(on_head)
	var calm := await settle()
	rider.incapacitated = true
	var limp: Array = (await watch(90))[-1]
	check(limp[HEAD].z > calm[HEAD].z, "not into the wheel")
	check(limp[HEAD].x > calm[HEAD].x + 0.03, "but to the side")


func test_a_limp_body_hangs_by_gravity() -> void:
	var calm := await settle()
	rider.incapacitated = true
	for side: float in [-1.0, 1.0]:
		car.rotation.z = -side
		check((await watch(90))[-1][HEAD].x * side > 0.08, "falls downhill")
	car.rotation.z = PI
	check((await watch(90))[-1][LEFT_HAND].y > calm[HEAD].y, "upside down, the arms hang")


func test_a_rider_who_is_first_seen_limp_does_not_fall_again() -> void:
	rider.incapacitated = true
	await get_in({instant = true})
	await frames(2)
	check_less(top_speed(await watch(30)), 0.02)


func test_a_flinch_plays_once_with_the_hands_on_their_targets() -> void:
	var flinch := Clips.head_turn(model, [0, 40, 40, 0], 0.9)
	check(not rider.play_seated(flinch), "not on foot")
	var calm := await settle()
	var before := head_turn()
	check(rider.play_seated(flinch))
	var shots := await watch(25)
	check_near(head_turn(), 40.0, 1.0)
	shots += await watch(45)
	check_near(head_turn(), before, 0.1)
	check_less(furthest(shots, LEFT_HAND, calm), 0.001)


func test_a_standing_clip_leaves_the_rider_in_its_seat() -> void:
	use_starter()
	var calm := await settle()
	check(rider.play_seated("jump"))
	var shots := await watch(30)
	check(furthest(shots, HEAD, calm) > 0.01)
	check_less(furthest(shots, HIPS, calm) + furthest(shots, LEFT_FOOT, calm), 0.001)


func test_a_held_clip_takes_the_place_of_the_slump_until_the_rider_recovers_or_leaves() -> void:
	var calm := await settle()
	var before := head_turn()
	var recover := func() -> void: rider.incapacitated = false
	var stop := func() -> void: rider.play_seated(null)
	for ending: Callable in [recover, stop, rider.request_dismount]:
		rider.incapacitated = ending == recover
		rider.play_seated(Clips.head_turn(model, [0, 50], 0.3), true)
		var dead: Array = (await watch(70))[-1]
		check_near(head_turn(), 50.0, 1.0)
		check(dead[LEFT_HAND].distance_to(calm[LEFT_HAND]) > 0.1, "the hands let go")
		ending.call()
		await watch(40 if rider.is_seated() else 200)
		check_less(head_turn(), before + 1.0)


func test_what_is_no_clip_warns() -> void:
	await settle()
	expect_warning('"flinch" is not a clip', 1)
	expect_warning("7 is not a clip", 1)
	expect_warning("has no enabled track", 1)
	check(not ["flinch", 7, Clips.blank()].any(rider.play_seated))
