extends Node3D
## Who sits where is one string of JSON, to keep with the rest of a saved game.

var _saved := ""

@onready var _message: Label = $Message


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"quick_save"):
		_saved = MountUtils.save_state(self)
		_message.text = _saved
	elif event.is_action_pressed(&"quick_load"):
		var problems := MountUtils.load_state(self, _saved)
		_message.text = "Loaded" if problems.is_empty() else "\n".join(problems)
