extends TestCase
## With physics on its own thread, queries need the physics tick.


func test_requests_outside_the_tick_are_refused_and_forced_exits_wait_for_it():
	var project = OS.get_temp_dir().path_join("ride_and_wield_threaded_%d" % OS.get_process_id())
	var files = [
		"addons",
		"support",
		"runner",
		".godot/extension_list.cfg",
		".godot/global_script_class_cache.cfg"
	]
	for path in files:
		copy(ProjectSettings.globalize_path("res://" + path), project.path_join(path))
	for engine in ["GodotPhysics3D", "Jolt Physics"]:
		var settings = ConfigFile.new()
		settings.set_value("physics", "3d/run_on_separate_thread", true)
		settings.set_value("physics", "3d/physics_engine", engine)
		settings.save(project.path_join("project.godot"))
		var output = []
		var arguments = [
			"--headless",
			"--fixed-fps",
			"60",
			"--quit-after",
			"600",
			"--path",
			project,
			"--script",
			"res://support/threaded_physics.gd"
		]
		OS.execute(OS.get_executable_path(), arguments, output, true)
		check(
			(
				"seen: [18, 0, 18, true, true, -0.45, [2, 0]]" in output[0]
				and not "ERROR" in output[0]
			),
			output[0]
		)
	remove(project)


func copy(from, to):
	if FileAccess.file_exists(from):
		DirAccess.make_dir_recursive_absolute(to.get_base_dir())
		DirAccess.copy_absolute(from, to)
		return
	for entry in DirAccess.get_directories_at(from) + DirAccess.get_files_at(from):
		copy(from.path_join(entry), to.path_join(entry))


func remove(path):
	var folder = DirAccess.open(path)
	if folder:
		folder.include_hidden = true
		for entry in folder.get_directories() + folder.get_files():
			remove(path.path_join(entry))
	DirAccess.remove_absolute(path)
