extends Node
## The long soak: `cargo xtask soak`.

const Soak := preload("res://soak/soak.gd")


func _ready() -> void:
	var settings := {riders = 200, mounts = 50, spells = 10, is_verbose = true}
	for argument in OS.get_cmdline_user_args():
		settings[argument.trim_prefix("--").get_slice("=", 0)] = argument.get_slice("=", 1).to_int()
	# `Population.Eyes` checks for this more closely.
	ProjectSettings.set_setting("debug/settings/physics_interpolation/enable_warnings", false)
	var soak := Soak.new(settings)
	add_child(soak)
	await get_tree().process_frame
	# The soak changes scenes, and must not be the one that is replaced.
	get_tree().current_scene = null
	for problem in await soak.run():
		push_error(problem)
	print(soak.summary())
	print("SOAK DONE")
	get_tree().quit()
