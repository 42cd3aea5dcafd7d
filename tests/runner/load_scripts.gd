extends SceneTree
## Compiles each script named after `--`, for `cargo xtask check-scripts`.


func _initialize() -> void:
	for path: String in OS.get_cmdline_user_args():
		load(path)
	print("SCRIPTS LOADED")
	quit()
