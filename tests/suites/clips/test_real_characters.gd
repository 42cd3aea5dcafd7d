extends "res://support/ride_case.gd"

## Where the wheel and the left stirrup are for each, since the knight is built very differently.
const WHEELS := {quaternius = Vector3(0, 0.38, -0.42), kaykit = Vector3(0, 0.5, -0.42)}
const STIRRUPS := {quaternius = Vector3(0.33, 0.95, 0.2), kaykit = Vector3(0.34, 1.45, 0.15)}


func _use_own_clips(who: String) -> void:
	var names: Array = Cast.HUMANOIDS[who].clips
	var phases := [Clips.ENTER, Clips.SEATED, Clips.EXIT]
	var entries := []
	for at in 3:
		entries.append(Clips.entry(phases[at], null, {animation_name = names[at]}))
	use(entries)


func _joints(who: String, part: String, side: int) -> Array:
	var in_seat_frame := func(bone: int) -> Vector3:
		return seat.to_local(pose.in_world(bone).origin)
	return Cast.limb(model, who, part, side).map(in_seat_frame)


## How the middle joint stands off the line between the other two.
func _bend(joints: Array) -> Vector3:
	return (joints[1] - joints[0]).slide((joints[2] - joints[0]).normalized())


## The largest change, from one frame to the next, in how far any joint moves against the seat.
func _worst_jerk(who: String, frame_count: int) -> float:
	var history := []
	var worst := 0.0
	for frame in frame_count:
		await drawn()
		history.append(_joints(who, "arm", 0) + _joints(who, "leg", 1))
		for joint in 6 if frame >= 2 else 0:
			worst = maxf(
				worst, (history[-1][joint] - 2.0 * history[-2][joint] + history[-3][joint]).length()
			)
	return worst


## The pose is the engine's own sampling of the clip at some time.
func _check_plays(who: String, clip_name: String) -> void:
	var clip: Animation = model.get_node("AnimationPlayer").get_animation(clip_name)
	for bone: int in Cast.limb(model, who, "leg", 0) + Cast.limb(model, who, "arm", 1):
		var path := "%s:%s" % [model.get_path_to(pose.skeleton), pose.skeleton.get_bone_name(bone)]
		var track := clip.find_track(path, Animation.TYPE_ROTATION_3D)
		var nearest := INF
		for step in 200 if track >= 0 else 0:
			var wanted := clip.rotation_track_interpolate(track, clip.length * step / 200.0)
			nearest = minf(
				nearest,
				FinalPose.degrees_between(wanted, pose.locals[bone].basis.get_rotation_quaternion())
			)
		check(track < 0 or nearest < 0.5, "%s in %s is %f° off" % [path, clip_name, nearest])


func _sit_and_stand(who: String) -> void:
	_use_own_clips(who)
	await frames(5)
	get_tree().create_timer(0.1).timeout.connect(start_get_in)
	var jerk := await _worst_jerk(who, 120)
	check(rider.is_seated())
	await seconds(4.0)
	_check_plays(who, Cast.HUMANOIDS[who].clips[1])
	get_tree().create_timer(0.1).timeout.connect(start_get_out)
	jerk = maxf(jerk, await _worst_jerk(who, 100))
	check(not rider.is_mounted())
	_check_plays(who, Cast.HUMANOIDS[who].idle)
	note("%s: the largest jerk is %.1f mm a frame" % [who, jerk * 1000.0])
	check_less(jerk, 0.035, "no pop")


func test_characters_sit_down_stay_seated_and_stand_up_with_their_own_clips() -> void:
	for who: String in ["quaternius", "kaykit"]:
		if use_cast(who):
			await _sit_and_stand(who)


func test_a_character_plays_its_clips_on_the_galloping_horse() -> void:
	if not (use_cast("quaternius") and use_horse()):
		return
	_use_own_clips("quaternius")
	await get_in()
	await seconds(0.5)
	for frame in 60:
		await drawn()
		check_near(
			pose.in_world(pose.skeleton.find_bone("DEF-hips")).origin, seat.global_position, 0.01
		)
	_check_plays("quaternius", "Sitting_Idle_Loop")
	await get_out()
	await seconds(0.4)
	_check_plays("quaternius", "Idle_Loop")


func test_a_character_with_no_skeleton_plays_its_clip_over_its_own() -> void:
	var puppet := load_shared_model(Cast.PUPPET)
	if not puppet:
		return
	use_model(puppet)
	Cast.loop(puppet, "idle")
	await frames(2)
	var leg: Node3D = puppet.get_node("character/root/leg-left")
	var standing := leg.quaternion
	use([Clips.entry(Clips.SEATED, null, {animation_name = "walk"})])
	await get_in()
	var widest := 0.0
	for frame in 30:
		await frames(1)
		widest = maxf(widest, FinalPose.degrees_between(standing, leg.quaternion))
	check(widest > 15.0, "the leg swings %f°" % widest)
	await get_out()
	await frames(3)
	check_less(FinalPose.degrees_between(standing, leg.quaternion), 0.01)


func test_each_humanoid_sits_with_its_hands_on_a_turning_wheel() -> void:
	seat.alignment = MountSeat3D.ALIGN_HIPS
	velocity = Vector3(0, 0, -30)
	for who: String in Cast.HUMANOIDS:
		if not use_cast(who):
			return
		var wheel := Cast.add_wheel(seat, WHEELS.get(who, WHEELS.quaternius))
		await get_in()
		for frame in 30:
			await get_tree().process_frame
			wheel.rotation.z = sin(frame) * 0.8
			await drawn()
			for side in 2:
				var arm := _joints(who, "arm", side)
				check_near(arm[2], seat.to_local(wheel.get_child(side).global_position), 0.001, who)
				check(_bend(arm).y < 0.0, "%s's elbow points down" % who)
				check(
					_bend(_joints(who, "leg", side)).dot(Vector3(0, 1, -1)) > 0.05,
					"%s's knee" % who
				)


func test_each_humanoid_straddles_the_galloping_horse_with_its_feet_in_the_stirrups() -> void:
	for who: String in Cast.HUMANOIDS:
		if not (use_cast(who) and use_horse()):
			return
		var left: Vector3 = STIRRUPS.get(who, STIRRUPS.quaternius)
		var stirrups := [left, left * Vector3(-1, 1, 1)].map(
			func(at: Vector3) -> Node3D: return Cast.pin(car, "spine_3", Marker3D.new(), at)
		)
		seat.left_foot_target = stirrups[0]
		seat.right_foot_target = stirrups[1]
		velocity = Vector3(0, 0, 10)
		await get_in()
		for frame in 40:
			await drawn()
			check_near(
				pose.in_world(pose.skeleton.find_bone(Cast.HUMANOIDS[who].hips)).origin,
				seat.global_position,
				0.001,
				who
			)
			for side in 2:
				var leg := _joints(who, "leg", side)
				check_near(leg[2], seat.to_local(stirrups[side].global_position), 0.001, who)
				check(_bend(leg).z < 0.0, "%s's knee points forwards" % who)
				check(leg[1].x * (side * 2 - 1) > 0.2, "%s's knee is outside the horse" % who)


func test_a_clip_that_moves_only_the_hips_skates_unless_it_starts_where_its_feet_do() -> void:
	var slides := {}
	for ahead: float in [0.0, 0.33, 0.6]:
		seat.alignment = MountSeat3D.ALIGN_HIPS if ahead else MountSeat3D.ALIGN_FEET
		seat.position.y = 0.5 if ahead else 0.0
		door.transform = Transform3D(Basis(), Vector3(0, -seat.position.y, -ahead))
		if not use_cast("quaternius"):
			return
		var names: Array = Cast.HUMANOIDS.quaternius.clips
		use(
			[
				Clips.entry(Clips.ENTER, null, {animation_name = names[0]}),
				Clips.entry(Clips.SEATED, null, {animation_name = names[1]})
			]
		)
		var ankle: int = Cast.limb(model, "quaternius", "leg", 0)[2]
		var start := actor.global_transform
		await get_in()
		await drawn()
		var planted := start * actor.to_local(pose.in_world(ankle).origin)
		slides[ahead] = ((pose.in_world(ankle).origin - planted) * Vector3(1, 0, 1)).length()
		note("entry point %.2f m ahead: the feet slide %.3f m" % [ahead, slides[ahead]])
	check_less(maxf(slides[0.0], slides[0.33]), 0.02)
	check(slides[0.6] > 0.2)


func test_a_seat_on_a_bone_takes_the_bones_axes_until_it_is_turned_upright() -> void:
	if not use_horse():
		return
	await get_in()
	await drawn()
	check(actor.global_basis.y.y > 0.9, "turned upright")
	seat.basis = Basis()
	await ticks(2)
	await drawn()
	check_less(absf(actor.global_basis.y.y), 0.4, "along the horse's spine")
