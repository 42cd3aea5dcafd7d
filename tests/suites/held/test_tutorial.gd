extends "res://support/hold_case.gd"
## Runs the code of docs/first-item.md, with the starter's character and pistol.

const ART := "res://addons/ride_and_wield/starter/art/"

var _player: CharacterBody3D
var _held: HeldItemComponent


func before_each() -> void:
	var path := ProjectSettings.globalize_path("res://").path_join("../docs/first-item.md")
	var page := FileAccess.get_file_as_string(path)
	var source := ""
	for block in page.replace("\r", "").split("```gdscript\n").slice(1):
		source += block.get_slice("```", 0)
	var script: GDScript = Wielder.with(GDScript.new(), {source_code = source})
	check_eq(script.reload(), OK)
	_player = script.new()
	var model: Node3D = load(ART + "humanoid/humanoid.tscn").instantiate()
	model.rotation.y = PI
	_player.add_child(model)
	for type in ["Camera3D", "HeldItemComponent", "FirstPersonCameraComponent"]:
		_player.add_child(ClassDB.instantiate(type), true)
	_player.get_node("Camera3D").position.y = 1.65
	var pistol := NativeFirstPersonItemConfig.new()
	pistol.first_person_mesh = load(ART + "meshes/pistol.res")
	pistol.world_mesh = pistol.first_person_mesh
	pistol.hold_style = NativeFirstPersonItemConfig.HOLD_PISTOL
	pistol.main_grip = Wielder.with(ItemGrip.new(), {trigger = true})
	pistol.feel = ItemFeel.new()
	_player.weapon = pistol
	add_child(_player)
	_held = _player.held


func test_the_pistol_is_on_screen_and_follows_the_mouse() -> void:
	_send(InputEventMouseMotion.new(), {relative = Vector2(9, -100)})
	await game_seconds(0.5)
	var seen := _held.get_first_person_item()
	check(seen.is_visible_in_tree())
	check(_player.camera.is_position_in_frustum(seen.global_transform * Vector3(0, 0.07, -0.1)))
	check_near(_held.aim_pitch, 0.3, 0.0001)
	check_near(_held.get_world_item().global_basis.z, _player.camera.global_basis.z, 0.008)


func test_the_buttons_aim_fire_and_put_away() -> void:
	_send(InputEventMouseButton.new(), {button_index = MOUSE_BUTTON_RIGHT, pressed = true})
	await game_seconds(0.4)
	check_eq(_held.get_aim_amount(), 1.0)
	var before := _held.get_world_item().global_position
	_send(InputEventMouseButton.new(), {button_index = MOUSE_BUTTON_LEFT, pressed = true})
	await frames(4)
	check(_held.get_world_item().global_position.z > before.z + 0.01)
	_send(InputEventAction.new(), {action = "ui_accept", pressed = true})
	check_eq(_held.item, null)


func test_the_second_hand_joins_and_a_sprint_lowers_both() -> void:
	var skeleton := Cast.skeleton(_player)
	var pose := Wielder.FinalPose.new(skeleton)
	_player.weapon.off_grip = Wielder.with(ItemGrip.new(), {radius = 0.036})
	await frames(4)
	var height := _held.get_world_item().global_position.y
	_player.set_sprinting(true)
	await game_seconds(0.4)
	var handle := _held.get_world_item().global_position
	check_less(handle.y, height - 0.25)
	check_less(pose.in_world(skeleton.find_bone("LeftHand")).origin.distance_to(handle), 0.13)


func _send(event: InputEvent, properties: Dictionary) -> void:
	_player._unhandled_input(Wielder.with(event, properties))
