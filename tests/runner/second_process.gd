extends SceneTree
## Started by `test_test_case.gd`, to show that a second process gets the addon and its arguments.


func _initialize() -> void:
	print(GDExtensionManager.get_loaded_extensions(), OS.get_cmdline_user_args())
	quit()
