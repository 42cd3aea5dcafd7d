extends TestCase
## Validation and pose choice, on the resources alone.

const OnThread := preload("res://support/on_thread.gd")
const Wielder := preload("res://support/wielder.gd")


func test_only_a_whole_pair_of_meshes_or_of_scenes_is_valid() -> void:
	var scene := Wielder.scene(Node3D.new())
	var scenes := {first_person_scene = scene, world_scene = scene}
	var no_meshes := {first_person_mesh = null, world_mesh = null}
	check_eq(Wielder.item().validate_meshes(), [])
	check_eq(Wielder.item(no_meshes.merged(scenes)).validate_meshes(), [])
	var cases := {
		"first_person_mesh and world_mesh": no_meshes,
		"world_mesh is not": {world_mesh = null},
		"first_person_mesh is not": {first_person_mesh = null},
		"world_scene is not": no_meshes.merged({first_person_scene = scene}),
		"mixed": scenes,
		"first_person_scene and": {world_mesh = null, world_scene = scene},
		"world_scene is an empty":
		no_meshes.merged({world_scene = PackedScene.new()}).merged(scenes),
		"world_transform": {world_transform = Transform3D().scaled(Vector3.ZERO)},
		"first_person_transform": {first_person_transform = Transform3D(Basis(), Vector3.INF)},
	}
	for text in cases:
		_check_one(Wielder.item(cases[text]).validate_meshes(), text)
		check_eq(Wielder.item(cases[text]).validate_overlay(), [], "the overlay is judged apart")


func test_each_overlay_problem_names_its_field_and_leaves_the_meshes_valid() -> void:
	var aim := Wielder.entry("Aim", "hold")
	var cases := {
		"fallback_animation": {fallback_animation_name = ""},
		"held_poses[0].tag": {held_poses = [Wielder.entry(" ", "hold")]},
		"held_poses[1] has no clip": {held_poses = [null, Wielder.entry("Aim", "")]},
		"held_poses[1].tag repeats": {held_poses = [aim, Wielder.entry(" AIM", "idle")]},
		"overlay_blend_weight": {overlay_blend_weight = 1.5},
		"overlay_blend_time": {overlay_blend_time = -1.0},
		"held_pose_transition_time": {held_pose_transition_time = NAN},
		"overlay_mode": {overlay_mode = 7},
		"upper_body_solve.pitch_alpha": {upper_body_solve = Wielder.solve({pitch_alpha = INF})},
	}
	for text in cases:
		_check_one(Wielder.item(cases[text]).validate_overlay(), text)
		check_eq(Wielder.item(cases[text]).validate_meshes(), [])


func test_each_solve_problem_names_its_field() -> void:
	var chest := Wielder.weight("Chest", 1)
	var grip := Wielder.pair("LeftHand", "RightHand")
	var cases := {
		"branch_depth": {branch_depth = -1},
		"pitch_alpha": {pitch_alpha = NAN},
		"hand_ik_alpha": {hand_ik_alpha = 2.0},
		"bone_weights has no weight": {bone_weights = []},
		"bone_weights[0].bone is empty": {bone_weights = [Wielder.weight("", 1)]},
		"bone_weights[1].bone repeats": {bone_weights = [chest, chest]},
		"bone_weights[0].weight": {bone_weights = [Wielder.weight("Chest", -1)]},
		"hand_ik_bones[0].target_bone": {hand_ik_bones = [Wielder.pair("LeftHand", "")]},
		"hand_ik_bones[1].hand_bone repeats": {hand_ik_bones = [grip, grip]},
	}
	for text in cases:
		_check_one(Wielder.solve(cases[text]).validate(), text)
	check_eq(Wielder.solve({bone_weights = [], pitch_enabled = false}).validate(), [])


func test_new_solve_settings_come_with_a_pitch_spread_of_their_own() -> void:
	var settings := UpperBodySolveSettings.new()
	check_eq(settings.validate(), [])
	check_eq(settings.bone_weights.map(func(e): return e.bone), ["Spine", "Chest", "UpperChest"])
	check(settings.bone_weights[0] != UpperBodySolveSettings.new().bone_weights[0])


func test_a_custom_graph_needs_a_scene_and_a_function_of_one_skeleton() -> void:
	var source := "func one(_s: Skeleton3D): pass\nfunc two(_a, _b): pass\nfunc number(_n: int): pass"
	var scene := Wielder.scene(Node.new(), source)
	var problems := func(overlay: PackedScene, function: String) -> PackedStringArray:
		var properties := {overlay_mode = 1, fallback_animation_name = ""}
		properties.merge({custom_overlay_scene = overlay, custom_overlay_function = function})
		return Wielder.item(properties).validate_overlay()
	check_eq(problems.call(scene, "one"), [])
	check_eq(problems.call(Wielder.scene(SkeletonModifier3D.new()), ""), [])
	_check_one(problems.call(null, "one"), "custom_overlay_scene is empty")
	_check_one(problems.call(scene, ""), "not a SkeletonModifier3D")
	_check_one(problems.call(scene, "three"), 'custom_overlay_function "three" is not')
	_check_one(problems.call(scene, "two"), "exactly one argument")
	_check_one(problems.call(scene, "number"), "exactly one argument")


func test_the_highest_priority_wins_then_the_first_then_the_fallback() -> void:
	var poses := [
		Wielder.entry("State.Crouch", "a"),
		null,
		Wielder.entry("State", "b"),
		Wielder.entry("State.Aim", "c", 5)
	]
	var config := Wielder.item({held_poses = poses})
	check_eq(config.resolve_held_pose(["State.Crouch", "state.aim.scoped"]), poses[3])
	check_eq(config.resolve_held_pose(["State.Crouch"]), poses[0])
	check_eq(config.resolve_held_pose(["State.Swim"]), poses[2])
	check_eq(config.resolve_held_pose(["Stately"]), null)
	check_eq(config.resolve_held_pose([]), null)


func test_the_inspector_hides_what_the_mode_ignores() -> void:
	var shows := func(config: Resource, field: String) -> bool:
		var is_shown := func(p): return p.name == field and p.usage & PROPERTY_USAGE_EDITOR
		return config.get_property_list().any(is_shown)
	check(shows.call(Wielder.item(), "held_poses"))
	check(not shows.call(Wielder.item(), "custom_overlay_scene"))
	check(not shows.call(Wielder.item({overlay_mode = 1}), "held_poses"))
	check(shows.call(Wielder.item({override_fov = true}), "first_person_fov"))


func test_a_saved_config_loads_on_a_thread() -> void:
	var path := "user://threaded_item_%d.tres" % OS.get_process_id()
	var solve := Wielder.solve({bone_weights = [Wielder.weight("Chest", 1)], pitch_enabled = false})
	var saved := Wielder.item({held_poses = [Wielder.entry("Aim", "a")], upper_body_solve = solve})
	# The headless renderer cannot make meshes on a thread.
	Wielder.with(saved, {first_person_mesh = null, world_mesh = null})
	check_eq(ResourceSaver.save(saved, path), OK)
	var loaded: NativeFirstPersonItemConfig = OnThread.load_resource(path)
	DirAccess.remove_absolute(path)
	check_eq(loaded.resolve_held_pose(["Aim"]).animation_name, "a")
	check_eq(loaded.upper_body_solve.bone_weights.size(), 1)


func _check_one(problems: PackedStringArray, text: String) -> void:
	check(problems.size() == 1 and text in problems[0], "%s should name %s" % [problems, text])
