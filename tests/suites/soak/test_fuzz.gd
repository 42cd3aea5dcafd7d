extends TestCase
## Every exposed method and setter, found by reflection, survives bad values.
## Each class has its own process, since a crash would otherwise end the whole run.

const DONE := "FUZZ DONE after "


func test_no_bad_value_causes_a_panic_an_error_or_a_broken_transform():
	time_limit = 900.0
	var types := Array(ClassDB.get_class_list()).filter(_is_exposed_by_the_addon)
	check(&"RiderComponent" in types and &"HeldItemComponent" in types)
	var calls := 0
	for type in types:
		var output := []
		var arguments := godot_arguments("res://fuzz/main.gd", [type])
		arguments = PackedStringArray(["--fixed-fps", "60"]) + arguments
		var code := OS.execute(OS.get_executable_path(), arguments, output, true)
		var lines := Array("".join(output).split("\n"))
		var starting = func(start): return lines.filter(func(line): return line.begins_with(start))
		check_eq(starting.call("FOUND"), [], type)
		check(not lines.any(func(line): return "leaked" in line), "%s leaks" % type)
		if check(
			code == 0 and starting.call(DONE), "died %s" % [starting.call("trying").slice(-1)]
		):
			calls += starting.call(DONE)[0].to_int()
		await frames(1)
	note("%d calls on %d classes" % [calls, types.size()])


func _is_exposed_by_the_addon(type):
	var is_ours := ClassDB.class_get_api_type(type) == ClassDB.API_EXTENSION
	return is_ours and not type.begins_with("RideAndWield")
