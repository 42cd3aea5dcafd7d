extends SceneTree
## Starts the runner outside the editor. It is not the current scene, so tests may change scenes.

const Runner := preload("runner.gd")


func _initialize() -> void:
	var runner := Runner.new()
	runner.finished.connect(quit)
	root.add_child(runner)
