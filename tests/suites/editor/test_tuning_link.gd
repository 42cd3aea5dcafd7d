@tool
extends "res://support/editor_case.gd"
## What the tuning node saves in a running game reaches the editor's copy of the config.

const Wielder := preload("res://support/wielder.gd")
const RUN_ARGUMENTS := "editor/run/main_run_args"
const GAME := """extends Node3D
func _ready():
	await get_tree().process_frame
	$Held.get_tuning().preview_world_transform.origin = Vector3(0.25, 0, 0.5)
	$Held.get_tuning().save_now = true
"""


func test_save_now_is_not_undone_by_the_editors_next_save():
	var path := FOLDER.path_join("rifle.tres")
	ResourceSaver.save(Wielder.item(), path)
	var config: NativeFirstPersonItemConfig = load(path)
	var player := character()
	add(player, HeldItemComponent.new(), "Held", {item = config})
	var script := GDScript.new()
	script.source_code = GAME
	script.reload()
	player.set_script(script)
	var scene := save(player)
	config.overlay_blend_time = 0.75

	ProjectSettings.set_setting(RUN_ARGUMENTS, "--headless")
	await frames(4)
	EditorInterface.play_custom_scene(scene)
	# The game runs in real time, whatever the editor's frames count.
	var deadline := Time.get_ticks_msec() + 60_000
	while config.world_transform == Transform3D() and Time.get_ticks_msec() < deadline:
		OS.delay_msec(20)
		await frames(1)
	EditorInterface.stop_playing_scene()
	ProjectSettings.set_setting(RUN_ARGUMENTS, "")

	ResourceSaver.save(config)
	var saved: Resource = ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)
	check_eq(saved.world_transform.origin, Vector3(0.25, 0, 0.5))
	check_eq(saved.overlay_blend_time, 0.75, "an unsaved edit in the editor stays")
