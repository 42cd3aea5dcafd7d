extends SceneTree
## The pictures of docs/editor.md and docs/item-editor.md.
##
## It makes a new project with the addon and the shared models, and opens that in a second Godot,
## where `editor_tour.gd` takes the manual's steps with the mouse. It needs xdotool and a screen of
## at least 1400 x 900. With the argument `keep`, the project stays in the temporary folder.

const ADDON := "addons/ride_and_wield"
## For each of the shared models' folders, the one model in it that is used.
const MODELS := {
	"m2m_human": "human-male.glb",
	"kenney_vehicles": "vehicle-truck-yellow.glb",
	"kenney_blaster": "blaster.glb",
	"kaykit_crossbow": "crossbow_2handed.gltf",
}
const PROJECT := """config_version=5
[application]
config/name="My Game"
[editor_plugins]
enabled=PackedStringArray("res://addons/tour/plugin.cfg")
[rendering]
renderer/rendering_method="gl_compatibility"
"""
const PLUGIN := """[plugin]
name="Tour"
description=""
author=""
version=""
script="editor_tour.gd"
"""


func _init() -> void:
	var here := ProjectSettings.globalize_path(get_script().resource_path).get_base_dir()
	var shared := OS.get_environment("RIDE_AND_WIELD_ASSETS")
	if shared.is_empty():
		shared = here.path_join("../../../shared/assets")
	var top := OS.get_temp_dir().path_join("ride_and_wield_pictures_%d" % OS.get_process_id())
	var project := top.path_join("project")
	_copy(ProjectSettings.globalize_path("res://" + ADDON), project.path_join(ADDON))
	for folder: String in MODELS:
		_copy(shared.path_join(folder), project.path_join(folder), MODELS[folder])
	_write(project.path_join("project.godot"), PROJECT)
	_write(project.path_join("addons/tour/plugin.cfg"), PLUGIN)
	var tour := FileAccess.get_file_as_string(here.path_join("editor_tour.gd"))
	_write(project.path_join("addons/tour/editor_tour.gd"), tour)
	# The editor starts with its default settings and layout, and the user's stay as they are.
	OS.set_environment("XDG_CONFIG_HOME", top.path_join("config"))
	OS.set_environment("XDG_DATA_HOME", top.path_join("data"))
	OS.set_environment("MESA_SHADER_CACHE_DISABLE", "true")
	var arguments := ["--editor", "--path", project, "--single-window", "--audio-driver", "Dummy"]
	arguments += ["--rendering-driver", "opengl3", "--", here.path_join("../../docs/images")]
	var output := []
	var code := OS.execute("timeout", ["600", OS.get_executable_path()] + arguments, output, true)
	var is_done: bool = code == 0 and "TOUR DONE" in output[0] and "ERROR" not in output[0]
	if "keep" in OS.get_cmdline_user_args():
		print(output[0], project)
	else:
		OS.execute("rm", ["-r", top])
	if not is_done:
		push_error("The editor's tour failed:\n" + output[0])
	quit(0 if is_done else 1)


## Of the folder's models, only `model` is copied.
func _copy(from: String, to: String, model := "") -> void:
	DirAccess.make_dir_recursive_absolute(to)
	for file in DirAccess.get_files_at(from):
		if file == model or file.get_extension() not in ["glb", "gltf"]:
			DirAccess.copy_absolute(from.path_join(file), to.path_join(file))
	for folder in DirAccess.get_directories_at(from):
		_copy(from.path_join(folder), to.path_join(folder))


func _write(path: String, text: String) -> void:
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	FileAccess.open(path, FileAccess.WRITE).store_string(text)
