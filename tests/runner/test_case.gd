@tool
class_name TestCase
extends Node
## The base of every suite. Each `test_` function gets a fresh instance, inside the tree, which is
## freed afterwards with its children. A test fails if it makes no check, or if the engine logs a
## warning or an error that it did not expect.


## What a test found. It outlives the test's node.
class Record:
	var checks := 0
	var failures: Array[String] = []
	var expected: Array[Dictionary] = []
	var notes: Array[String] = []
	var skip_reason := ""
	var is_finished := false


## Seconds of real time after which the test counts as hung. A long test raises it.
var time_limit := 120.0

var _record := Record.new()


func before_each() -> void:
	pass


func after_each() -> void:
	pass


func check(condition: Variant, message := "") -> bool:
	return _judge(true if condition else false, "check failed", message)


## Numbers compare across int and float, and text across String and StringName.
func check_eq(actual: Variant, expected: Variant, message := "") -> bool:
	if _are_equal(actual, expected):
		return _judge(true, "", message)
	return _judge(false, "got %s, expected %s" % [_show(actual), _show(expected)], message)


## For floats, Vector2 and Vector3. NaN is near nothing.
func check_near(actual: Variant, expected: Variant, tolerance: float, message := "") -> bool:
	var miss: float = (
		absf(actual - expected) if _is_number(actual) else actual.distance_to(expected)
	)
	var facts := [actual, expected, tolerance, miss]
	return _judge(miss <= tolerance, "got %s, expected %s within %s (off by %s)" % facts, message)


func check_less(actual: float, limit: float, message := "") -> bool:
	return _judge(actual < limit, "got %s, expected less than %s" % [actual, limit], message)


## Exactly `count` warnings that contain `text` must be logged, before or after this call.
func expect_warning(text: String, count := 1) -> void:
	_expect(true, text, count)


## Exactly `count` errors that contain `text` must be logged, before or after this call.
func expect_error(text: String, count := 1) -> void:
	_expect(false, text, count)


## Resumes at the head of a physics tick, before any `_physics_process`.
func ticks(count := 1) -> void:
	for i in count:
		await get_tree().physics_frame


## Resumes at the head of a frame, before any `_process`.
func frames(count := 1) -> void:
	for i in count:
		await get_tree().process_frame


## Waits in physics ticks, whatever the time scale and the pause state.
func seconds(duration: float) -> void:
	await ticks(ceili(duration * Engine.physics_ticks_per_second - 0.0001))


## Asks `condition` once per tick, and fails if it has not held within `max_seconds` of ticks.
func until(condition: Callable, max_seconds := 5.0) -> bool:
	var place := _caller()
	_record.checks += 1
	var ticks_left := ceili(max_seconds * Engine.physics_ticks_per_second)
	while not condition.call():
		if ticks_left <= 0:
			_record.failures.append("%s: still not true after %s s" % [place, max_seconds])
			return false
		ticks_left -= 1
		await get_tree().physics_frame
	return true


## Marks the test as skipped. The caller returns.
func skip(reason: String) -> void:
	_record.skip_reason = reason if reason else "no reason given"


## The absolute path of an optional third-party model, or "" after marking the test as skipped.
## The folder is `$RIDE_AND_WIELD_ASSETS`, or `../shared/assets` beside the checkout.
func shared_asset(relative_path: String) -> String:
	var folder := OS.get_environment("RIDE_AND_WIELD_ASSETS")
	if folder.is_empty():
		folder = ProjectSettings.globalize_path("res://").path_join("../../shared/assets")
	var path := folder.path_join(relative_path).simplify_path()
	if FileAccess.file_exists(path) or DirAccess.dir_exists_absolute(path):
		return path
	skip("needs the optional asset %s" % relative_path)
	return ""


## A glTF scene that is not yet in the tree, or null after marking the test as skipped.
func load_shared_model(relative_path: String) -> Node3D:
	var path := shared_asset(relative_path)
	if path.is_empty():
		return null
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	state.handle_binary_image_mode = GLTFState.HANDLE_BINARY_IMAGE_MODE_EMBED_AS_UNCOMPRESSED
	if document.append_from_file(path, state) != OK:
		_judge(false, "cannot read %s" % path, "")
		return null
	return document.generate_scene(state)


## Prints a measured figure under the test's name.
func note(text: String) -> void:
	_record.notes.append(text)


## Arguments for `OS.get_executable_path()` that run a SceneTree script in a second, headless
## process on this project.
func godot_arguments(script_path: String, user_arguments := []) -> PackedStringArray:
	var project := ProjectSettings.globalize_path("res://")
	return ["--headless", "--path", project, "--script", script_path, "--"] + user_arguments


func _run(method: String) -> void:
	# Called by name, since a suite's overrides may be coroutines.
	await call("before_each")
	if _record.skip_reason.is_empty():
		await call(method)
	await call("after_each")
	_record.is_finished = true


func _judge(holds: bool, finding: String, message: String) -> bool:
	_record.checks += 1
	if not holds:
		var about := message + ": " if message else ""
		_record.failures.append("%s: %s%s" % [_caller(), about, finding])
	return holds


func _expect(is_warning: bool, text: String, count: int) -> void:
	_record.checks += 1
	_record.expected.append(
		{"is_warning": is_warning, "text": text, "count": count, "seen": 0, "place": _caller()}
	)


## The innermost call outside the runner, and those that led to it.
func _caller() -> String:
	var places: PackedStringArray
	for trace in Engine.capture_script_backtraces():
		for i in trace.get_frame_count():
			if not trace.get_frame_file(i).begins_with("res://runner/") and places.size() < 3:
				places.append("%s:%d" % [trace.get_frame_file(i), trace.get_frame_line(i)])
	return " < ".join(places)


static func _are_equal(a: Variant, b: Variant) -> bool:
	if typeof(a) >= TYPE_ARRAY and typeof(b) >= TYPE_ARRAY:
		if a.size() != b.size():
			return false
		return range(a.size()).all(func(i: int) -> bool: return _are_equal(a[i], b[i]))
	var are_comparable := (
		typeof(a) == typeof(b)
		or (_is_number(a) and _is_number(b))
		or (_is_text(a) and _is_text(b))
		or (typeof(a) in [TYPE_NIL, TYPE_OBJECT] and typeof(b) in [TYPE_NIL, TYPE_OBJECT])
	)
	return are_comparable and a == b


static func _is_number(value: Variant) -> bool:
	return typeof(value) in [TYPE_INT, TYPE_FLOAT]


static func _show(value: Variant) -> String:
	return '"%s"' % value if _is_text(value) else str(value)


static func _is_text(value: Variant) -> bool:
	return typeof(value) in [TYPE_STRING, TYPE_STRING_NAME]
