extends "res://support/playground_case.gd"
## Setting `model_scene` is all that another humanoid needs.

const Cast = preload("res://support/cast.gd")
const FinalPose = preload("res://support/final_pose.gd")
const StandIns = preload("res://support/stand_ins.gd")


func try_model(model, who):
	await play(model)
	var pose = FinalPose.new(player.figure.skeleton)
	var found = player.rider.get_found_bones()
	var place = func(role):
		return player.to_local(pose.in_world(pose.skeleton.find_bone(found[role])).origin)
	await seconds(0.3)
	var arm = place.call(&"LeftUpperArm").direction_to(place.call(&"LeftHand"))
	check_less(arm.y, -0.9, "%s: the arms hang" % who)
	check_less(place.call(&"LeftHand").x, 0.0, "%s: it faces forwards" % who)
	set_key(KEY_W, true)
	var strides = []
	for tick in 50:
		await ticks(1)
		strides.append(place.call(&"LeftFoot").z - place.call(&"RightFoot").z)
	set_key(KEY_W, false)
	check_less(player.figure.hips.y, strides.max() - strides.min(), "%s: the legs run" % who)
	await press(KEY_TAB)
	await seconds(1.0)
	await press(KEY_R)
	check(player.held.get_action_animation() != null, "%s: it reloads" % who)
	await get_in("Motorcycle", Vector3(-1, 0, 0.3))
	check(player.rider.throw_off(Vector3(3, 3, 0)).ok)
	await seconds(2.5)
	check_less(player.to_global(player.figure.head).y, 0.6, "%s: it has a ragdoll" % who)
	playground.free()


func test_generated_humanoids_walk_hold_ride_and_fall():
	for who in Cast.HUMANOIDS:
		await try_model(StandIns.for_file(Cast.HUMANOIDS[who].file), who)


func test_real_humanoids_walk_hold_ride_and_fall():
	for who in Cast.HUMANOIDS:
		var model = load_shared_model(Cast.HUMANOIDS[who].file)
		if model:
			await try_model(model, who)


func test_a_model_that_is_no_humanoid_gets_a_warning_and_still_drives():
	expect_warning("model_scene has no humanoid skeleton")
	await play(StandIns.puppet())
	await get_in("Car", Vector3(-1.6, 0, 1))
	check(player.rider.is_driving())
