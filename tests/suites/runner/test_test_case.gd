extends TestCase
## What suites may rely on. The ways in which a test must fail are in `tests/faults`.

var _ticks_run := 0


func _physics_process(_delta: float) -> void:
	_ticks_run += 1


func test_waits_let_exactly_that_many_ticks_run():
	await ticks(3)
	check_eq(_ticks_run, 3)
	await seconds(0.5)
	check_eq(_ticks_run, 33)
	await until(func(): return _ticks_run >= 40)
	check_eq(_ticks_run, 40)


func test_expected_warnings_and_errors_pass():
	expect_warning("loose", 2)
	push_warning("a loose wheel")
	push_warning("a loose door")
	push_error("no engine")
	expect_error("engine")


func test_equality_looks_past_the_kind_of_list_text_or_number():
	check_eq(PackedStringArray(["a"]), [&"a"])
	check_eq(1, 1.0)
	check_near(Vector3.ONE, Vector3(1, 1, 1.01), 0.02)
	check(not _are_equal(0, null) and not _are_equal([1], [2]) and not _are_equal("1", 1))


func test_a_second_process_loads_the_addon():
	var output := []
	var arguments := godot_arguments("res://runner/second_process.gd", ["hello"])
	check_eq(OS.execute(OS.get_executable_path(), arguments, output, true), 0)
	check(output[0].contains('ride_and_wield.gdextension"]["hello"]'), output[0])
	check(not output[0].contains("ERROR"), output[0])
