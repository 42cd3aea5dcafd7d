@tool
extends EditorPlugin
## Starts the runner inside the editor, when xtask has named suites to run.

const SETTLED_FRAMES := 10


func _ready() -> void:
	if OS.get_cmdline_user_args().is_empty():
		return
	var idle_frames := 0
	while idle_frames < SETTLED_FRAMES:
		await get_tree().process_frame
		var is_busy := EditorInterface.get_resource_filesystem().is_scanning()
		idle_frames = 0 if is_busy else idle_frames + 1
	var runner: Node = load("res://runner/runner.gd").new()
	runner.finished.connect(get_tree().quit)
	add_child(runner)
