extends "res://support/network_case.gd"
## A peer that joins late poses riders from their state alone. The server has no skeleton.

const Clips := preload("res://support/clips.gd")
const FinalPose := preload("res://support/final_pose.gd")
const Rigs := preload("res://support/rigs.gd")

var rider: RiderComponent
var car: Node3D
var seen: RiderComponent
var pose: FinalPose
var model: Node3D


func before_each() -> void:
	host()
	model = Rigs.humanoid()
	rider = add_player(server, "Alice")
	car = add_car(server)


func _join_late() -> void:
	var late: Node = make_game()
	add_car(late)
	seen = add_player(late, "Alice")
	seen.animation_set = rider.animation_set
	seen.get_parent().add_child(model)
	pose = FinalPose.new(Rigs.skeleton(model))
	await join(late)
	await soon(seen.is_mounted)
	await pass_frames(2)


func _use(phase: StringName, angles: Array) -> void:
	var clip := Clips.head_turn(model, angles, 4.0)
	rider.animation_set = Clips.set_of([Clips.entry(phase, clip, {blend_in = 0.8})])


func test_a_get_in_is_shown_from_where_it_has_got_to_with_no_fade() -> void:
	_use(Clips.ENTER, [0, 80])
	rider.request_mount(car)
	await pass_frames(90)
	await _join_late()
	check_near(pose.turn(Rigs.bone(model, "Head")), 80.0 * rider.get_transition_progress(), 2.0)
	check_near(seen.get_parent().position, rider.get_parent().position, 0.05)


func test_a_seated_rider_is_posed_with_no_fade() -> void:
	_use(Clips.SEATED, [50])
	sit(rider, seat(car))
	await _join_late()
	check_near(pose.turn(Rigs.bone(model, "Head")), 50.0, 0.01)


func test_a_rider_who_is_sliding_out_is_part_way_up_from_the_posture() -> void:
	sit(rider, seat(car))
	rider.slide_duration = 4.0
	check(rider.request_dismount().ok)
	await pass_frames(90)
	await _join_late()
	var standing := smoothstep(0.0, 1.0, rider.get_transition_progress())
	check_near(pose.bones[Rigs.bone(model, "Hips")].origin.y, lerpf(0.56, 0.95, standing), 0.04)
