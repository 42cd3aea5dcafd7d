@tool
extends Node
## Runs suites one test at a time, and reports to xtask in lines of `@@ ` and JSON.
## The arguments after `--` are `--filter=TEXT` and then the suites' paths.

signal finished

const LogCapture := preload("log_capture.gd")
const HEARTBEAT_MSEC := 1000

var _filter := ""
var _log := LogCapture.new()
var _last_report_msec := 0


func _ready() -> void:
	name = "Runner"
	await get_tree().process_frame
	OS.add_logger(_log)
	for argument in OS.get_cmdline_user_args():
		if argument.begins_with("--filter="):
			_filter = argument.trim_prefix("--filter=")
		else:
			await _run_suite(argument)
	OS.remove_logger(_log)
	_report({"event": "finished"})
	finished.emit()


func _run_suite(path: String) -> void:
	var suite_name := path.trim_prefix("res://").trim_prefix("suites/").trim_suffix(".gd")
	_report({"event": "loading", "name": suite_name})
	var script := load(path) as GDScript
	var problem := _why_unusable(script)
	if problem:
		_report({"event": "ended", "failures": ["%s: %s" % [path, problem]] + _unexpected([])})
		return
	_report({"event": "loaded"})
	for method in _tests_in(script):
		var test_name := "%s::%s" % [suite_name, method]
		if _filter.is_empty() or test_name.contains(_filter):
			_report({"event": "began", "name": test_name})
			await _run_test(script, method)


func _why_unusable(script: GDScript) -> String:
	if script == null or _log.has_script_error:
		return "the suite does not compile"
	if Engine.is_editor_hint() and not script.is_tool():
		return "an editor suite needs @tool"
	var base := script
	while base != null and base != TestCase:
		base = base.get_base_script()
	if base == null:
		return "a suite must extend TestCase"
	return "the suite has no test_ function" if _tests_in(script).is_empty() else ""


func _tests_in(script: GDScript) -> PackedStringArray:
	var names: PackedStringArray
	for method in script.get_script_method_list():
		if method.name.begins_with("test_") and method.name not in names:
			names.append(method.name)
	return names


func _run_test(script: GDScript, method: String) -> void:
	var tree := get_tree()
	# Starting at the head of a tick makes `await ticks(n)` let exactly n ticks run.
	await tree.physics_frame
	var settings := _engine_settings()
	var orphans := Node.get_orphan_node_ids()
	var test: TestCase = script.new()
	var record := test._record
	test.name = "Test"
	tree.root.add_child(test)

	var started_msec := Time.get_ticks_msec()
	test._run(method)
	# A script error can end a coroutine without waking its caller, so the test is polled.
	while not record.is_finished and not _log.has_script_error:
		if not is_instance_valid(test):
			record.failures.append("the test was freed before it finished")
			break
		if Time.get_ticks_msec() - started_msec > test.time_limit * 1000.0:
			record.failures.append("timed out after %s s (see time_limit)" % test.time_limit)
			break
		if Time.get_ticks_msec() - _last_report_msec > HEARTBEAT_MSEC:
			_report({"event": "alive"})
		await tree.process_frame

	if is_instance_valid(test):
		test.queue_free()
	_restore(settings)
	await tree.process_frame
	await tree.process_frame

	var failures := record.failures + _unexpected(record.expected)
	if failures.is_empty() and not Engine.is_editor_hint():
		failures = _leaked_nodes(orphans)
	if failures.is_empty() and record.checks == 0 and record.skip_reason.is_empty():
		failures.append("%s: the test made no check" % script.resource_path)
	_report(
		{"event": "ended", "failures": failures, "skip": record.skip_reason, "notes": record.notes}
	)


## Compares the log with what the test expected of it.
func _unexpected(expected: Array[Dictionary]) -> Array[String]:
	var failures: Array[String] = []
	for entry in _log.take():
		var matching := expected.filter(
			func(wanted: Dictionary) -> bool:
				return wanted.is_warning == entry.is_warning and entry.text.contains(wanted.text)
		)
		if matching.is_empty():
			failures.append("%s: unexpected %s: %s" % [entry.place, _kind(entry), entry.text])
			continue
		var open := matching.filter(
			func(wanted: Dictionary) -> bool: return wanted.seen < wanted.count
		)
		(open if open else matching)[0].seen += 1
	for wanted in expected:
		if wanted.seen != wanted.count:
			var facts := [wanted.place, _kind(wanted), wanted.text, wanted.count, wanted.seen]
			failures.append('%s: expected the %s "%s" %d time(s), saw it %d' % facts)
	return failures


func _kind(entry: Dictionary) -> String:
	return "warning" if entry.is_warning else "error"


func _leaked_nodes(orphans_before: Array[int]) -> Array[String]:
	var failures: Array[String] = []
	for id in Node.get_orphan_node_ids():
		var node := instance_from_id(id) as Node
		if id not in orphans_before and node != null and node.get_parent() == null:
			failures.append("leaked a node that is outside the tree: %s" % node)
			node.free()
	return failures


func _engine_settings() -> Array[Array]:
	var settings: Array[Array] = [
		[Engine, "time_scale"],
		[Engine, "physics_ticks_per_second"],
		[Engine, "max_physics_steps_per_frame"],
		[Engine, "physics_jitter_fix"],
		[Engine, "max_fps"],
		[get_tree(), "physics_interpolation"],
		[get_tree(), "paused"],
	]
	for setting in settings:
		setting.append(setting[0].get(setting[1]))
	return settings


func _restore(settings: Array[Array]) -> void:
	for setting in settings:
		setting[0].set(setting[1], setting[2])


func _report(event: Dictionary) -> void:
	_last_report_msec = Time.get_ticks_msec()
	print("@@ ", JSON.stringify(event))
