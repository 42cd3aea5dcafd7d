extends "res://support/hold_case.gd"
## One config fits every rig: the item points along the aim, in both hands, clear of the body.

const Flesh := preload("res://support/flesh.gd")
const StandIns := preload("res://support/stand_ins.gd")
const PITCHES: Array[int] = [-80, -40, 0, 40, 80]
## The hull of a bone's skin also covers its hollows, such as that under the chin.
const MAX_DEPTH := 0.03


func test_the_example_character_holds_every_item() -> void:
	await _check_rig(load(EXAMPLE).instantiate(), "run", Items.KINDS.map(Items.simple))


func test_a_generated_knight_with_a_huge_head_holds_every_item() -> void:
	await _check_rig(_round_knight(), "Run Forward", Items.KINDS.map(Items.simple))


func test_generated_rigs_hold_a_generated_blaster_and_crossbow() -> void:
	var items := [
		Items.blaster(Items.stand_in(Items.BLASTER)), Items.crossbow(Items.stand_in(Items.CROSSBOW))
	]
	await _check_rig(load(EXAMPLE).instantiate(), "run", items)
	await _check_rig(_round_knight(), "Run Forward", items)
	for model: Node3D in [StandIns.rigify_mannequin(), StandIns.unreal_human()]:
		await _check_rig(model, "Run Forward", items)


func test_the_example_character_holds_the_blaster_and_the_crossbow() -> void:
	await _check_real(EXAMPLE, "run")


func test_the_quaternius_mannequin_holds_the_blaster_and_the_crossbow() -> void:
	await _check_real(Cast.HUMANOIDS.quaternius.file, "Jog_Fwd_Loop")


func test_the_unreal_named_human_holds_the_blaster_and_the_crossbow() -> void:
	await _check_real("m2m_human/human-addon-animations.glb", "Run Anime")


func test_the_kaykit_knight_holds_the_blaster_and_the_crossbow() -> void:
	await _check_real(Cast.HUMANOIDS.kaykit.file, "Running_A")


func _check_real(file: String, run: String) -> void:
	if not shared_asset(Items.BLASTER):
		return
	var items := [
		Items.blaster(load_shared_model(Items.BLASTER)),
		Items.crossbow(load_shared_model(Items.CROSSBOW)),
	]
	var model: Node3D = load(file).instantiate() if file == EXAMPLE else load_shared_model(file)
	await _check_rig(model, run, items)


func _check_rig(model: Node3D, run: String, items: Array) -> void:
	var actor := Wielder.new(self, model)
	Cast.loop(model, run)
	await frames(1)
	var trunk := ["Spine", "Chest", "UpperChest", "Head"].map(func(it): return bone(actor, it))
	var flesh := Flesh.new(actor.skeleton, trunk)
	var worst := Vector3.ZERO
	for item: NativeFirstPersonItemConfig in items:
		item.aim_time = 0.0
		actor.held.item = item
		await frames(2)
		var points := Flesh.surface_of(actor.held.get_world_item())
		for step in 2 * RATES.size() * PITCHES.size():
			set_rate(RATES[step % RATES.size()])
			actor.held.aim_pitch = deg_to_rad(PITCHES[step % PITCHES.size()])
			actor.held.aiming = step % 2 == 1
			await frames(1)
			var found := _measure(actor, flesh, points)
			var what := "hold %d, step %d" % [item.hold_style, step]
			check_less(found.x, 0.5, "the aim of " + what)
			check_less(found.y, MAX_DEPTH, "the depth of " + what)
			# A knight's belly keeps its off hand from an item that points down.
			if actor.held.aim_pitch >= 0.0 or bone(actor, "Neck") >= 0:
				check_less(found.z, 0.25, "the off wrist of " + what)
			worst = worst.max(found)
	note("aim %.3f°, %.0f mm into the body's hull" % [worst.x, worst.y * 1000])


## The aim's error, the item's depth in the body, and how far the off wrist is beside its grip.
func _measure(actor: Wielder, flesh: Flesh, points: PackedVector3Array) -> Vector3:
	var item := actor.held.item
	var socket: Node3D = actor.held.get_world_item().get_parent()
	var found := Vector3(0, flesh.depth(actor.pose, socket.transform * points), 0)
	if item.hold_style not in [item.HOLD_MELEE, item.HOLD_CARRY]:
		found.x = aim_error(actor)
	if item.hold_style in [item.HOLD_PISTOL, item.HOLD_RIFLE]:
		var wrist := item_frame(actor).affine_inverse() * place(actor, "LeftHand")
		var away := wrist - item.off_grip.position
		found.z = Vector2(away.x, away.y).length()
	return found


func _round_knight() -> Node3D:
	var model := StandIns.stocky_knight()
	_add_ball(model, "head", Vector3(0, 1.75, 0), 0.52)
	_add_ball(model, "spine", Vector3(0, 0.85, 0), 0.37)
	return model


func _add_ball(model: Node3D, bone_name: String, centre: Vector3, radius: float) -> void:
	var skeleton := Cast.skeleton(model)
	var tool := SurfaceTool.new()
	tool.begin(Mesh.PRIMITIVE_TRIANGLES)
	var ball: SphereMesh = Wielder.with(SphereMesh.new(), {radial_segments = 12, rings = 7})
	for corner in ball.get_faces():
		tool.set_bones([skeleton.find_bone(bone_name), 0, 0, 0])
		tool.set_weights([1.0, 0.0, 0.0, 0.0])
		tool.add_vertex(centre + corner * 2.0 * radius)
	skeleton.add_child(Wielder.with(MeshInstance3D.new(), {mesh = tool.commit(), skeleton = ^".."}))
