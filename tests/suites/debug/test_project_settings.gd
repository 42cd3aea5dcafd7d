extends TestCase
## The project settings, and what a changed default does to saved riders.

const MOUNTS = "ride_and_wield/mounts/default_"
const BUILT_IN = {"reach": 3.0, "slide_duration": 0.55, "slide_arc_height": 0.25}


func after_each():
	for property in BUILT_IN:
		ProjectSettings.set_setting(MOUNTS + property, BUILT_IN[property])


func values(rider):
	add_child(rider)
	return BUILT_IN.keys().map(rider.get)


func test_a_saved_rider_follows_the_defaults_that_it_did_not_change():
	var rider = RiderComponent.new()
	check_eq(values(rider), BUILT_IN.values())
	rider.reach = 1.5
	var scene = PackedScene.new()
	scene.pack(rider)
	ProjectSettings.set_setting(MOUNTS + "reach", 5)
	ProjectSettings.set_setting(MOUNTS + "slide_duration", 2.0)
	ProjectSettings.set_setting(MOUNTS + "slide_arc_height", 0.0)
	check_eq(values(RiderComponent.new()), [5.0, 2.0, 0.0])
	check_eq(values(scene.instantiate()), [1.5, 2.0, 0.0])
	expect_warning("It has no actor", 3)


func test_unusable_defaults_give_way_to_the_built_in_ones():
	ProjectSettings.set_setting(MOUNTS + "reach", "far")
	ProjectSettings.set_setting(MOUNTS + "slide_duration", -1.0)
	ProjectSettings.set_setting(MOUNTS + "slide_arc_height", NAN)
	check_eq(values(RiderComponent.new()), BUILT_IN.values())
	expect_warning("It has no actor")


func test_a_game_starts_with_the_overlay_and_warns_of_a_bad_default():
	var folder = DirAccess.create_temp("settings")
	var project = folder.get_current_dir()
	folder.make_dir(".godot")
	var files = {
		".godot/extension_list.cfg":
		ProjectSettings.globalize_path("res://addons/ride_and_wield/ride_and_wield.gdextension"),
		"project.godot":
		(
			"config_version=5\n[debug]\nfile_logging/enable_file_logging.pc=false\n"
			+ "[ride_and_wield]\ndebug/show_overlay=true\nmounts/default_reach=-1"
		),
		"main.gd":
		(
			"extends SceneTree\nfunc _initialize():\n\tfor _frame in 2: await process_frame\n"
			+ "\tprint('found ', root.get_node('MountDebugOverlay').get_class())"
		),
	}
	for file in files:
		FileAccess.open(project.path_join(file), FileAccess.WRITE).store_string(files[file])
	var output = []
	var arguments = ["--headless", "--path", project, "--script", "main.gd", "--quit-after", "5"]
	check_eq(OS.execute(OS.get_executable_path(), arguments, output, true), 0)
	check(output[0].contains("found MountDebugOverlay"), output[0])
	check_eq(output[0].count("default_reach is not a usable number"), 1)
	check(not output[0].contains("ERROR"), output[0])
