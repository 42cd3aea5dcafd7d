extends "res://support/ride_case.gd"
## Models that arrive late or lie in odd places, and poses that change during a pause.

const Wielder := preload("res://support/wielder.gd")


func _check_sits() -> void:
	pose = FinalPose.new(Rigs.skeleton(model))
	await frames(4)
	check_near(in_seat("Hips"), Vector3.ZERO, 0.002)
	check(pose.turn(Rigs.bone(model, "LeftUpperLeg")) > 45.0)


func before_each() -> void:
	super()
	seat.alignment = MountSeat3D.ALIGN_HIPS


func test_a_rider_who_sat_down_with_no_model_is_posed_when_one_arrives() -> void:
	use_model(null)
	var slot := Node3D.new()
	actor.add_child(slot)
	await get_in()
	model = Rigs.humanoid()
	model.rotation.y = PI
	slot.add_child(model)
	await _check_sits()


func test_an_item_component_under_the_model_does_not_hide_it_from_the_rider() -> void:
	model.add_child(HeldItemComponent.new())
	await get_in()
	await _check_sits()


func test_a_new_posture_moves_the_rider_only_once_the_pause_is_over() -> void:
	await get_in()
	await seconds(0.3)
	var before := actor.global_position
	seat.posture = MountSeat3D.POSTURE_STAND
	get_tree().paused = true
	await ticks(30)
	check_near(actor.global_position, before, 0.0001)
	get_tree().paused = false
	await seconds(0.5)
	check(actor.global_position.distance_to(before) > 0.02)


func test_an_item_is_taken_up_by_a_model_that_arrives_deep_under_the_actor() -> void:
	var wielder := Wielder.new(self)
	wielder.held.equip(Wielder.item())
	await frames(2)
	wielder.model.free()
	await frames(2)
	var slot := Node3D.new()
	wielder.add_child(slot)
	await frames(2)
	slot.add_child(Rigs.humanoid())
	await frames(3)
	check_eq(wielder.held.get_overlay_weight(), 1.0)
