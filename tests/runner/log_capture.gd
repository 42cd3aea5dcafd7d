@tool
extends Logger
## Collects the warnings and errors that the engine logs, from any thread.

## Jolt says this on machines with few cores, and carries on.
const HARMLESS := "Jolt Physics job system exceeded"

var has_script_error := false

var _entries: Array[Dictionary] = []
var _mutex := Mutex.new()


## Everything logged since the last call, as `{is_warning, text, place}`.
func take() -> Array[Dictionary]:
	_mutex.lock()
	var entries := _entries
	_entries = []
	has_script_error = false
	_mutex.unlock()
	return entries


func _log_error(
	_function: String,
	file: String,
	line: int,
	code: String,
	rationale: String,
	_editor_notify: bool,
	error_type: int,
	script_backtraces: Array[ScriptBacktrace]
) -> void:
	var text := ("%s %s" % [rationale, code]).strip_edges()
	if text.contains(HARMLESS):
		return
	var place := "%s:%d" % [file, line]
	for trace in script_backtraces:
		if trace.get_frame_count() > 0 and not trace.get_frame_file(0).begins_with("res://runner/"):
			place = "%s:%d" % [trace.get_frame_file(0), trace.get_frame_line(0)]
	_mutex.lock()
	has_script_error = has_script_error or error_type == ERROR_TYPE_SCRIPT
	_entries.append({"is_warning": error_type == ERROR_TYPE_WARNING, "text": text, "place": place})
	_mutex.unlock()
