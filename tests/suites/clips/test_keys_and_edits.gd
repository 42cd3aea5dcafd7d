extends "res://support/ride_case.gd"
## A clip's method keys and other tracks, and changes to a seat that has a rider.

var heard := []
var amount := 0


func hear(time: float) -> void:
	heard.append(time)


func _calling(times: Array) -> Animation:
	var clip := Clips.head_turn(model, [0, 10])
	clip.add_marker("Half", 0.5)
	for time: float in times:
		Clips.add_call(clip, model.get_path_to(self), time, "hear", [time])
	return clip


## The furthest that a bone moves in one frame, over the next 40.
func _longest_step(role: String) -> float:
	var longest := 0.0
	for frame in 40:
		var before := in_seat(role)
		await frames(1)
		longest = maxf(longest, before.distance_to(in_seat(role)))
	return longest


func _marker(place: Vector3) -> Node3D:
	var marker: Node3D = Clips.with(Node3D.new(), {position = place})
	seat.add_child(marker)
	return marker


func test_each_method_key_from_the_start_section_to_the_last_frame_is_called_once() -> void:
	var clip := _calling([0.0, 0.01, 0.2, 0.5, 0.7, 1.0])
	for row in [
		[{}, [0.0, 0.01, 0.2, 0.5, 0.7, 1.0]],
		[{start_section = "Half"}, [0.5, 0.7, 1.0]],
		[{play_rate = 7.0, blend_out = 0.0}, [0.0, 0.01, 0.2, 0.5, 0.7, 1.0]],
	]:
		heard.clear()
		use([Clips.entry(Clips.ENTER, clip, row[0])])
		await frames(5)
		check_eq(heard, [], "preparing a clip calls nothing")
		await get_in()
		await seconds(0.5)
		check_eq(heard, row[1])
		await get_out()


func test_a_seated_loop_calls_its_keys_in_every_lap() -> void:
	use([Clips.entry(Clips.SEATED, _calling([0.0, 0.6]))])
	await get_in({instant = true})
	await seconds(2.3)
	check_eq(heard, [0.0, 0.6, 0.0, 0.6, 0.0])


func test_whole_numbers_and_another_skeletons_bones_fade_in_and_are_restored() -> void:
	var cape: Skeleton3D = Clips.with(Skeleton3D.new(), {name = "Cape"})
	cape.add_bone("Hem")
	model.add_child(cape)
	var clip := Clips.head_turn(model, [10])
	Clips.add_track(clip, Animation.TYPE_POSITION_3D, "Cape:Hem", [Vector3.UP])
	Clips.add_track(clip, Animation.TYPE_VALUE, "%s:amount" % model.get_path_to(self), [100])
	use([Clips.entry(Clips.ENTER, clip, {blend_in = 0.5})])
	start_get_in()
	await seconds(0.25)
	check_near(cape.get_bone_pose_position(0).y, 0.5, 0.15)
	check_near(amount, 50, 15)
	await until(rider.is_seated)
	await seconds(0.6)
	check_eq([cape.get_bone_pose_position(0), amount], [Vector3.ZERO, 0])


func test_an_edit_to_the_posture_shows() -> void:
	seat.custom_posture = MountPosture.new()
	await get_in()
	await seconds(0.3)
	var upright := in_seat("Head")
	seat.custom_posture.spine = Vector3(0, 1, -1)
	await seconds(0.5)
	check_less(in_seat("Head").z, upright.z - 0.2)


func test_a_hand_travels_between_targets_and_lets_go_of_a_cleared_or_freed_one() -> void:
	seat.left_hand_target = _marker(Vector3(-0.2, 0.9, -0.3))
	var wheel := _marker(Vector3(0.1, 1.0, -0.3))
	var lever := _marker(Vector3(0.4, 0.7, -0.1))
	await get_in()
	await seconds(0.3)
	var resting := in_seat("RightHand")
	for target: Node3D in [wheel, lever, null, wheel]:
		seat.right_hand_target = target
		check_less(await _longest_step("RightHand"), 0.09)
		check_near(in_seat("RightHand"), target.position if target else resting, 0.001)
	wheel.free()
	check_less(await _longest_step("RightHand"), 0.09)
	check_near(in_seat("RightHand"), resting, 0.001)


func test_the_trunk_leans_gradually_to_a_far_target_for_the_second_hand() -> void:
	seat.left_hand_target = _marker(Vector3(-0.2, 0.9, -0.3))
	await get_in()
	await seconds(0.3)
	var upright := in_seat("Head")
	seat.right_hand_target = _marker(Vector3(0.2, 0.9, -0.8))
	var step := await _longest_step("Head")
	check_less(step, 0.4 * in_seat("Head").distance_to(upright))
