extends TestCase
## Follows docs/first-item.md, with the code that is printed there.

const Wielder := preload("res://support/wielder.gd")


func test_the_first_item_tutorial_works_as_written() -> void:
	var page := ProjectSettings.globalize_path("res://").path_join("../docs/first-item.md")
	var source := ""
	for block in FileAccess.get_file_as_string(page).split("```gdscript\n").slice(1):
		source += block.get_slice("```", 0)
	var script: GDScript = Wielder.with(GDScript.new(), {source_code = source})
	check_eq(script.reload(), OK)
	var player: CharacterBody3D = script.new()
	var model := Wielder.Rigs.humanoid({scheme = "mixamo"})
	model.rotation.y = PI
	var clips := Wielder.Rigs.player(model)
	var reload := Wielder.Rigs.clip(model, {"LeftLowerArm": Vector3.ZERO}, 0.2)
	reload.loop_mode = Animation.LOOP_NONE
	clips.get_animation_library("").add_animation("reload", reload)
	player.add_child(model)
	for type in ["Camera3D", "HeldItemComponent", "FirstPersonCameraComponent"]:
		player.add_child(ClassDB.instantiate(type), true)
	player.rifle = Wielder.item({held_poses = [Wielder.entry("State.Sprinting", "hold_low")]})
	add_child(player)

	var held: HeldItemComponent = player.held
	player._unhandled_input(
		Wielder.with(InputEventMouseMotion.new(), {relative = Vector2(9, -100)})
	)
	await frames(2)
	check(held.get_first_person_item().is_visible_in_tree())
	check_near(held.aim_pitch, 0.3, 0.0001)
	check(player.has_node("HeldItemComponent/NativeFirstPersonItemTuning"))
	player.set_sprinting(true)
	check_eq(held.get_held_pose_animation(), clips.get_animation("hold_low"))
	player.reload()
	check_eq(await held.action_finished, reload)
	await frames(1)
	player._unhandled_input(
		Wielder.with(InputEventAction.new(), {action = "ui_accept", pressed = true})
	)
	check_eq(held.item, null)
