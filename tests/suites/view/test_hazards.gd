extends "res://support/view_case.gd"
## Sights and feel under what games do to a character in the middle of a shot.


func before_each() -> void:
	super()
	block(Vector3(4, 4, 0.1), Vector3(0, 2, -0.6))
	held.aiming = true


func test_a_flattened_model_or_bone_passes_and_the_sights_come_back() -> void:
	for way in WAYS:
		equip(way)
		await wait(0.3)
		for flat in [Vector3.ONE * 1e-6, Vector3(1, 1e-6, 1)]:
			held.kick()
			actor.model.scale = flat
			await frames(3)
			actor.model.scale = Vector3.ONE
		for role in ["Hips", "RightUpperArm", "LeftHand"]:
			held.kick()
			actor.skeleton.set_bone_pose_scale(bone(role), Vector3.ZERO)
			await frames(3)
			actor.skeleton.reset_bone_poses()
		await wait(0.7)
		await check_on_sights(0.1, way)


func test_a_new_model_a_new_camera_and_a_trip_out_of_the_tree() -> void:
	for way in WAYS:
		equip(way)
		await wait(0.3)
		held.kick()
		actor.model.free()
		await frames(2)
		actor.model = Rigs.humanoid({scheme = "unreal"})
		actor.model.rotation.y = PI
		actor.add_child(actor.model)
		await frames(3)
		held.kick()
		actor.camera.free()
		actor.camera = Wielder.with(Camera3D.new(), {position = Vector3.UP * 1.6, current = true})
		actor.add_child(actor.camera)
		await frames(3)
		held.kick()
		remove_child(actor)
		await frames(2)
		add_child(actor)
		await wait(0.8)
		await check_on_sights(0.1, way)
		check_eq(actor.find_children("*", "ShapeCast3D", true, false).size(), 1)


func test_a_teleport_does_not_throw_the_item() -> void:
	held.aiming = false
	actor.position.x = 20.0
	equip("hold")
	await wait(0.5)
	var rest := actor.item_in_view()
	actor.position.x = 100.0
	actor.rotate_y(3.0)
	var places := await record(0.8, actor.item_in_view)
	check_less(spread(places), 0.04)
	check_same(places[-1], rest, 0.006)


func test_a_copy_has_none_of_the_nodes_that_the_feel_and_the_arms_add() -> void:
	equip("hold")
	await wait(0.2)
	for part: Node in [actor.model, actor.camera]:
		var copy := part.duplicate()
		check_eq(copy.find_children("WallProbe", "", true, false), [])
		check_eq(copy.find_children("ArmsSkeleton", "", true, false), [])
		copy.free()
