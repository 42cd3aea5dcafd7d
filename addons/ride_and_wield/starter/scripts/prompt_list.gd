extends BoxContainer
## Shows actions with the key or button for each, for the device that was used last.

const PROMPT := preload("../parts/prompt.tscn")
const PAD_BUTTONS: Array[String] = [
	"A",
	"B",
	"X",
	"Y",
	"Back",
	"Guide",
	"Start",
	"L3",
	"R3",
	"LB",
	"RB",
	"Up",
	"Down",
	"Left",
	"Right"
]

## What is on screen: action to caption.
var offers: Dictionary[StringName, String] = {}

var _uses_pad := false


func _input(event: InputEvent) -> void:
	var from_pad := event is InputEventJoypadButton or event is InputEventJoypadMotion
	if event.is_pressed() and from_pad != _uses_pad:
		_uses_pad = from_pad
		_rebuild()


func offer(new_offers: Dictionary[StringName, String]) -> void:
	if new_offers != offers:
		offers = new_offers
		_rebuild()


func _rebuild() -> void:
	for old in get_children():
		old.free()
	for action in offers:
		var prompt := PROMPT.instantiate()
		prompt.get_node(^"Row/Key").text = _name_binding(action)
		prompt.get_node(^"Row/Caption").text = offers[action]
		add_child(prompt)


func _name_binding(action: StringName) -> String:
	if action == &"move_forward":
		return "Stick" if _uses_pad else "WASD"
	for event in InputMap.action_get_events(action):
		if _uses_pad and event is InputEventJoypadButton:
			return PAD_BUTTONS[event.button_index]
		if _uses_pad and event is InputEventJoypadMotion:
			return "LT" if event.axis == JOY_AXIS_TRIGGER_LEFT else "RT"
		if not _uses_pad and event is InputEventKey:
			return event.as_text_physical_keycode().replace("Escape", "Esc")
		if not _uses_pad and event is InputEventMouseButton:
			return "LMB" if event.button_index == MOUSE_BUTTON_LEFT else "RMB"
	return ""
