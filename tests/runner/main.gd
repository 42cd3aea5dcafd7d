@tool
extends SceneTree
## The test process's entry point: `--script res://runner/main.gd -- [--filter=TEXT] SUITE...`.
## The runner is not the current scene, so tests may change scenes.

const Runner := preload("runner.gd")


func _initialize() -> void:
	var runner := Runner.new()
	runner.name = "Runner"
	for argument in OS.get_cmdline_user_args():
		if argument.begins_with("--filter="):
			runner.filter = argument.trim_prefix("--filter=")
		else:
			runner.suites.append(argument)
	root.add_child(runner)
