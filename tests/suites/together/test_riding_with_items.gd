extends "res://support/ride_case.gd"

const Wielder := preload("res://support/wielder.gd")

var held: HeldItemComponent
var item: NativeFirstPersonItemConfig


func before_each() -> void:
	super()
	item = Wielder.item()
	_arm()


func _arm() -> void:
	held = HeldItemComponent.new()
	held.item = item
	actor.add_child(held)


func _is_shown() -> bool:
	return held.get_world_item().is_visible_in_tree()


func _miss(role: String, target: Node3D) -> float:
	return pose.in_world(Rigs.bone(model, role)).origin.distance_to(target.global_position)


func _add_camera() -> Camera3D:
	var camera := Camera3D.new()
	camera.position = Vector3(0, 1.2, -0.08)
	actor.add_child(camera)
	camera.make_current()
	actor.add_child(FirstPersonCameraComponent.new())
	return camera


func test_by_default_the_item_is_stowed_for_the_ride_and_comes_back() -> void:
	var changes := []
	held.item_changed.connect(func(now: Resource, _before: Resource) -> void: changes.append(now))
	start_get_in()
	check(held.is_stowed() and not _is_shown())
	await until(rider.is_seated)
	check_eq([held.is_stowed(), held.item, held.get_overlay_weight()], [true, item, 0.0])
	start_get_out()
	check(held.is_stowed())
	await seconds(1.0)
	check(_is_shown() and not held.is_stowed())
	check_eq([held.get_overlay_weight(), changes], [1.0, []])


func test_an_allowed_item_is_held_over_the_seated_pose_but_not_in_transitions() -> void:
	seat.item_policy = MountSeat3D.ITEMS_ALLOW
	other_seat.item_policy = MountSeat3D.ITEMS_ALLOW
	var stowed := []
	var note_phase := func(_phase: int, _previous: int) -> void: stowed.append(held.is_stowed())
	rider.phase_changed.connect(note_phase)
	await get_in()
	await seconds(0.3)
	check(_is_shown())
	check_near(pose.turn(Rigs.bone(model, "RightLowerArm")), 60.0, 0.1, "the held pose")
	check_near(in_seat("Hips").y, 0.56, 0.03, "the posture")
	rider.request_shuffle(other_seat)
	await until(rider.is_seated)
	await get_out()
	check_eq(stowed, [true, false, true, false, true, false])


func test_the_policy_can_change_and_an_item_can_be_equipped_while_stowed() -> void:
	await get_in()
	var second := Wielder.item()
	check(held.equip(second))
	check(not _is_shown())
	seat.item_policy = MountSeat3D.ITEMS_ALLOW
	check_eq([_is_shown(), held.item], [true, second])


func test_the_role_and_the_phase_choose_the_held_pose() -> void:
	var clips := Rigs.player(model)
	item.held_poses = [
		Wielder.entry("Mount.Phase.Seated", "idle"),
		Wielder.entry("Mount.Role.Passenger", "hold_low", 1)
	]
	held.unequip()
	held.equip(item)
	seat.item_policy = MountSeat3D.ITEMS_ALLOW
	other_seat.item_policy = MountSeat3D.ITEMS_ALLOW
	await get_in()
	check_eq(held.get_held_pose_animation(), clips.get_animation("idle"))
	rider.request_shuffle(other_seat)
	await until(rider.is_seated)
	check_eq(held.get_held_pose_animation(), clips.get_animation("hold_low"))
	await get_out()
	check_eq(held.get_held_pose_animation(), clips.get_animation("hold"))
	check_eq(held.tags, PackedStringArray())


func test_a_hand_that_holds_an_item_is_left_free() -> void:
	var pistol := {"RightUpperArm": Vector3(0, 80, 0), "LeftUpperArm": Vector3(0, 0, -80)}
	held.equip(Wielder.item({fallback_animation = Rigs.clip(model, pistol)}))
	seat.item_policy = MountSeat3D.ITEMS_ALLOW
	Cast.add_wheel(seat, Vector3(0, 0.8, -0.3))
	await get_in()
	await seconds(0.4)
	check_less(_miss("LeftHand", seat.left_hand_target), 0.001, "one hand steers")
	check(_miss("RightHand", seat.right_hand_target) > 0.1)
	held.equip(item)
	await seconds(0.4)
	check(_miss("LeftHand", seat.left_hand_target) > 0.1, "both hands grip")
	held.unequip()
	await seconds(0.4)
	check_less(_miss("LeftHand", seat.left_hand_target), 0.001)
	check_less(_miss("RightHand", seat.right_hand_target), 0.001)


func test_the_item_comes_back_however_the_ride_ends() -> void:
	var endings: Array[Callable] = [
		func() -> void: rider.cancel_transition(),
		func() -> void: mountable.eject_all_riders(),
		func() -> void: rider.free(),
		func() -> void: car.free(),
	]
	for ending in endings:
		use_model(Rigs.humanoid())
		_arm()
		start_get_in()
		await ticks(10)
		ending.call()
		await frames(2)
		check(_is_shown() and not held.is_stowed() and not held.has_tag("Mount.Phase"))


func test_a_component_that_is_added_to_a_seated_rider_starts_stowed() -> void:
	held.free()
	await get_in()
	_arm()
	check(held.is_stowed() and held.has_tag("Mount.Role.Driver"))
	await frames(2)
	check(not _is_shown())


func test_a_passenger_aims_from_a_truck_at_speed_with_no_jitter() -> void:
	seat.item_policy = MountSeat3D.ITEMS_ALLOW
	var camera := _add_camera()
	camera.rotation = Vector3(0.3, 0.5, 0.0)
	for interpolated: bool in [false, true]:
		get_tree().physics_interpolation = interpolated
		Engine.physics_ticks_per_second = 25
		velocity = Vector3(0, 0, -30)
		turn_rate = 0.4
		start_get_in({instant = true})
		await frames(120)
		var places := []
		var worst := 0.0
		for frame in 60:
			await drawn()
			var view := camera.get_global_transform_interpolated().affine_inverse()
			var holders := [held.get_first_person_item(), held.get_world_item()]
			places.append(
				holders.map(func(holder: Node3D) -> Vector3: return view * _drawn_place(holder))
			)
			for at in 2 if frame else 0:
				worst = maxf(worst, places[-1][at].distance_to(places[-2][at]))
		note(
			(
				"interpolation %s: the item moves %.3f mm a frame at most"
				% [interpolated, worst * 1000.0]
			)
		)
		check_less(worst, 0.001)
		check(held.get_first_person_item().is_visible_in_tree() and places[0][0].length() < 1.0)
		rider.request_dismount(true)


## A node that is not interpolated is drawn where its parent is drawn.
func _drawn_place(node: Node3D) -> Vector3:
	var below := Vector3.ZERO
	while not node.is_physics_interpolated() and node.get_parent_node_3d():
		below = node.transform * below
		node = node.get_parent_node_3d()
	return node.get_global_transform_interpolated() * below


## A layer that notes the turns which it is given, and then turns the head and the forearm itself.
func _noting_layer(degrees: float) -> PackedScene:
	var source := """
var given := []
func _process_modification_with_delta(_delta):
	given.clear()
	for role in ["Head", "RightLowerArm"]:
		var bones := get_skeleton()
		var bone := bones.find_bone(role)
		var rest := bones.get_bone_rest(bone).basis.get_rotation_quaternion()
		given.append(roundi(rad_to_deg(rest.angle_to(bones.get_bone_pose_rotation(bone)))))
		bones.set_bone_pose_rotation(bone, rest * Quaternion(Vector3.UP, deg_to_rad(%f)))
"""
	return Wielder.scene(SkeletonModifier3D.new(), source % degrees)


func test_the_seated_clip_both_layers_the_held_pose_and_the_games_modifier_run_in_order() -> void:
	seat.item_policy = MountSeat3D.ITEMS_ALLOW
	seat.anim_layer = _noting_layer(20)
	use([turning(Clips.SEATED, [10])])
	var own := _noting_layer(5).instantiate()
	pose.skeleton.add_child(own)
	for is_equipped_first: bool in [true, false]:
		held.unequip()
		if not is_equipped_first:
			await get_in()
		held.equip(Wielder.item({linked_layer = _noting_layer(30)}))
		if is_equipped_first:
			await get_in()
		await seconds(0.6)
		check_eq(rider.get_seat_layer().given[0], 10, "the seat's layer follows the clip")
		check_eq(held.get_linked_layer().given, [20, 20], "the item's follows the seat's")
		check_eq(own.given[1], 60, "the held pose follows both")
		await get_out()


func test_a_one_handed_pose_for_the_driver_frees_a_hand_for_the_wheel() -> void:
	var steering := Wielder.entry("Mount.Role.Driver", "")
	var arms := {"RightUpperArm": Vector3(0, 80, 0), "LeftUpperArm": Vector3(0, 0, -80)}
	steering.animation = Rigs.clip(model, arms)
	held.equip(Wielder.item({held_poses = [steering]}))
	seat.item_policy = MountSeat3D.ITEMS_ALLOW
	Cast.add_wheel(seat, Vector3(0, 0.8, -0.3))
	await get_in()
	await seconds(0.6)
	check_less(_miss("LeftHand", seat.left_hand_target), 0.001)


## The example of docs/postures.md.
func test_a_passenger_turns_the_camera_within_the_seats_limits_and_the_body_stays() -> void:
	var camera := _add_camera()
	seat.look_yaw_limit = deg_to_rad(100.0)
	seat.look_pitch_limit = deg_to_rad(40.0)
	await get_in()
	var look := Vector2.ZERO
	for step in 40:
		look = rider.clamp_look(look - Vector2(-20, -20) * 0.003)
		camera.rotation = Vector3(look.y, look.x, 0.0)
		await frames(1)
	var in_seat_frame := (seat.global_basis.inverse() * camera.global_basis).get_euler()
	check_near(in_seat_frame, Vector3(seat.look_pitch_limit, seat.look_yaw_limit, 0.0), 0.001)
	actor.rotate_y(1.0)
	await ticks(2)
	check_at(seat.global_transform)


func test_a_component_that_is_given_another_actor_follows_that_actors_ride() -> void:
	await get_in()
	check(held.is_stowed())
	var walker := Node3D.new()
	actor.get_parent().add_child(walker)
	held.item = null
	held.actor = walker
	check(not held.is_stowed() and not held.has_tag(&"Mount.Phase"))
	held.actor = actor
	check(held.is_stowed() and held.has_tag(&"Mount.Phase"))
