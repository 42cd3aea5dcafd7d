extends "res://support/ride_case.gd"
## Models whose meshes are on a skeleton that a RetargetModifier3D drives.

const OddRigs := preload("res://support/odd_rigs.gd")
const Wielder := preload("res://support/wielder.gd")
const WHEEL := Vector3(0, 0.35, -0.35)
## More bones than the posed skeleton, fewer, and other proportions.
const KINDS := [[4, 1.0], [-1, 1.0], [4, 1.2]]

var _updates := 0
var _last_frame := -1


## From here on, `pose` is that of the skinned skeleton.
func _use_retargeted(kind: Array) -> void:
	use_model(OddRigs.retargeted(kind[0], kind[1]))
	pose = FinalPose.new(model.get_node(OddRigs.SKINNED_PATH))
	pose.updated.connect(_stop_a_frame_that_never_ends)
	Rigs.player(model).play("run")


func _stop_a_frame_that_never_ends() -> void:
	_updates = _updates + 1 if _last_frame == Engine.get_process_frames() else 1
	_last_frame = Engine.get_process_frames()
	if not check(_updates < 4, "the skeletons keep updating each other"):
		pose.skeleton.get_parent().active = false


func _hold() -> HeldItemComponent:
	var held := HeldItemComponent.new()
	actor.add_child(held)
	held.equip(Wielder.item())
	return held


func test_it_sits_on_the_marker_and_reaches_its_targets() -> void:
	seat.alignment = MountSeat3D.ALIGN_HIPS
	var wheel := Cast.add_wheel(seat, WHEEL)
	for kind: Array in KINDS:
		_use_retargeted(kind)
		await get_in()
		for frame in 5:
			await get_tree().process_frame
			wheel.rotation.z = 0.1 * frame
			await drawn()
			var grip := seat.to_local(seat.left_hand_target.global_position)
			check_near(in_seat("LeftHand"), grip, 0.001, str(kind))
		check_near(in_seat("Hips"), Vector3.ZERO, 0.001, str(kind))
		check_less(in_seat("LeftLowerLeg").z, -0.35, str(kind))
		await get_out()
		await seconds(0.3)
		check_near(pose.bones[Rigs.bone(model, "Hips")].origin.y, 0.95 * kind[1], 0.001)


func test_it_plays_a_seated_clip_whichever_skeleton_is_assigned() -> void:
	for path: String in ["", Rigs.SKELETON_PATH, OddRigs.SKINNED_PATH]:
		_use_retargeted(KINDS[0])
		rider.skeleton = model.get_node(path) if path else null
		use([turning(Clips.SEATED, [30, 31, 30])])
		await get_in()
		await seconds(0.3)
		check_near(head_turn(), 30.5, 0.6, path)


func test_an_item_follows_the_hand_slot_of_the_skinned_skeleton_and_aims() -> void:
	for kind: Array in KINDS:
		_use_retargeted(kind)
		var held := _hold()
		await frames(3)
		var item := held.get_world_item()
		var level := item.global_basis
		check(pose.turn(Rigs.bone(model, "RightLowerArm")) > 55.0, "the held pose shows")
		held.aim_pitch = 0.5
		await drawn()
		await drawn()
		var slot := pose.in_world(pose.skeleton.find_bone("handslot.r"))
		check_near(item.global_position, slot.origin, 0.001, str(kind))
		var wanted := Basis(actor.global_basis.x, 0.5) * level
		check_less(Wielder.degrees_between(item.global_basis, wanted), 0.1, str(kind))


func test_the_first_person_arms_are_cut_from_the_skinned_skeleton() -> void:
	for kind: Array in KINDS:
		for has_item: bool in [true, false]:
			_use_retargeted(kind)
			var camera: Camera3D = Clips.with(Camera3D.new(), {position = Vector3(0, 1.6, 0)})
			actor.add_child(camera)
			camera.make_current()
			actor.add_child(FirstPersonCameraComponent.new())
			if has_item:
				_hold()
			await frames(4)
			var arms := camera.find_children("*Arms*", "MeshInstance3D", true, false)
			if check_eq(arms.size(), 1, str(kind)):
				check_eq(arms[0].get_node(arms[0].skeleton), pose.skeleton)
				check(arms[0].mesh.get_aabb().position.y > 1.3)
			check_eq(pose.skeleton.get_node("Body").layers & camera.cull_mask, 0)


func test_a_layer_under_the_skinned_skeleton_warns_and_does_not_hang() -> void:
	_use_retargeted(KINDS[0])
	await frames(2)
	var layer := PoseLayer3D.new()
	pose.skeleton.add_child(layer)
	expect_warning("was made for another rig")
	layer.play("run")
	await frames(3)
	var graph := PoseLayer3D.new()
	graph.tree_root = Clips.with(AnimationNodeAnimation.new(), {animation = &"run"})
	expect_warning("Move the layer under that skeleton")
	pose.skeleton.add_child(graph)
	await frames(3)
