extends TestCase
## Rigs of unusual shapes, holding an item.

const OddRigs := preload("res://support/odd_rigs.gd")
const Rigs := preload("res://support/rigs.gd")
const Wielder := preload("res://support/wielder.gd")
## Where the right wrist is when that arm points ahead.
const WRIST := Vector3(0.18, 1.45, -0.54)


func _pointing(model: Node3D, properties := {}) -> Wielder:
	var actor := Wielder.new(self, model)
	var clip := Rigs.clip(model, {"RightUpperArm": Vector3(0, 90, 0)})
	var own := {fallback_animation = clip, fallback_animation_name = ""}
	actor.held.equip(Wielder.item(properties.merged(own)))
	await frames(3)
	return actor


## The item turns by the whole aim, to the world's left and up, and the legs stay still.
func _check_aims(actor: Wielder, label: String) -> void:
	var item := actor.held.get_world_item()
	var level := item.global_basis
	var legs := [actor.at("LeftLowerLeg").origin, actor.at("RightFoot").origin]
	actor.held.aim_pitch = 0.6
	actor.held.aim_yaw = 0.4
	await frames(3)
	var wanted := Basis.from_euler(Vector3(0.6, 0.4, 0))
	check_less(Wielder.degrees_between(item.global_basis * level.inverse(), wanted), 0.1, label)
	check_near(actor.at("LeftLowerLeg").origin, legs[0], 0.001, label)
	check_near(actor.at("RightFoot").origin, legs[1], 0.001, label)


func test_every_shape_holds_at_its_right_wrist_and_aims_with_no_warning() -> void:
	for shape in OddRigs.SHAPES:
		for scheme: String in ["godot", "rigify", "unknown"]:
			var label := "%s, %s" % [shape, scheme]
			var actor := await _pointing(OddRigs.shaped(shape, scheme))
			check_near(actor.held.get_world_item().global_position, WRIST, 0.04, label)
			await _check_aims(actor, label)
			actor.free()


func test_a_torso_that_carries_the_legs_may_be_named_as_the_branch_root() -> void:
	for case: Array in [["hips_under_torso", "spine_01"], ["torso_alone", "pelvis"]]:
		var solve := Wielder.solve({branch_root = case[1]})
		var actor := await _pointing(OddRigs.shaped(case[0]), {upper_body_solve = solve})
		check_near(actor.held.get_world_item().global_position, WRIST, 0.02, case[0])
		await _check_aims(actor, case[0])


func test_a_forearm_that_is_named_as_the_socket_holds_at_its_own_origin() -> void:
	var actor := await _pointing(OddRigs.shaped("no_hands_or_neck"))
	actor.held.socket_bone = "lowerarm_r"
	await frames(3)
	check_near(actor.held.get_world_item().global_position, actor.at("RightLowerArm").origin, 0.001)


func test_a_mirrored_character_is_left_handed_and_aims_the_same_way() -> void:
	var actor := await _pointing(Rigs.humanoid())
	actor.model.scale.x = -1.0
	await frames(2)
	check_near(actor.held.get_world_item().global_position, WRIST * Vector3(-1, 1, 1), 0.02)
	await _check_aims(actor, "mirrored")


func test_a_mirrored_character_follows_its_camera() -> void:
	var actor := await _pointing(Rigs.humanoid())
	actor.model.scale.x = -1.0
	actor.add_view()
	await frames(3)
	var level := actor.held.get_world_item().global_basis
	actor.camera.rotation = Vector3(0.2, 0.5, 0)
	await frames(3)
	check_near(actor.held.aim_yaw, 0.5, 0.001)
	var turn := actor.held.get_world_item().global_basis * level.inverse()
	check_less(Wielder.degrees_between(turn, actor.camera.basis), 0.1)


func test_a_controller_that_turns_a_model_with_no_toes_keeps_its_right_hand() -> void:
	var actor := Wielder.new(self, {without = ["Toes"]})
	actor.model.rotation.y = 0.0
	check_eq(actor.held.get_found_bones().RightHand, &"RightHand")


func test_every_shape_has_arms_and_legs_in_first_person() -> void:
	for shape in OddRigs.SHAPES:
		var actor := await _pointing(OddRigs.shaped(shape))
		actor.add_view()
		await frames(3)
		var arms := actor.camera.find_children("*Arms*", "MeshInstance3D", true, false)
		if check_eq(arms.size(), 1, shape):
			var bounds: AABB = arms[0].mesh.get_aabb()
			check(bounds.position.y > 1.3 and bounds.size.x > 0.9, "%s: %s" % [shape, bounds])
		check_eq(actor.find_children("*Legs*", "MeshInstance3D", true, false).size(), 1, shape)
		actor.free()


func test_a_bone_map_corrects_the_item_and_the_first_person_arms() -> void:
	expect_warning("has no enabled track with keys for this rig")
	var actor := await _pointing(OddRigs.misnamed())
	actor.held.bone_map = OddRigs.bone_map(actor.model)
	actor.add_view()
	await frames(3)
	check_near(actor.held.get_world_item().global_position, WRIST, 0.02)
	var arms := actor.camera.find_children("*Arms*", "MeshInstance3D", true, false)
	check(arms[0].mesh.get_aabb().position.y > 1.3)
	actor.view.free()
	await _check_aims(actor, "mapped")
