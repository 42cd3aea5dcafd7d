extends Node
## Adds the input actions that the starter scenes use, as soon as this script is loaded.
##
## An action that is in the project's Input Map is left alone, so add one there to rebind it.

const KEYS: Dictionary[StringName, Array] = {
	&"move_forward": [KEY_W, KEY_UP],
	&"move_back": [KEY_S, KEY_DOWN],
	&"move_left": [KEY_A, KEY_LEFT],
	&"move_right": [KEY_D, KEY_RIGHT],
	&"jump": [KEY_SPACE],
	&"sprint": [KEY_SHIFT],
	&"crouch": [KEY_C],
	&"interact": [KEY_E],
	&"change_seat": [KEY_Q],
	&"next_item": [KEY_TAB],
	&"off_hand": [KEY_G],
	&"reload": [KEY_R],
	&"toggle_view": [KEY_V],
	&"menu": [KEY_ESCAPE],
}
const MOUSE_BUTTONS: Dictionary[StringName, MouseButton] = {
	&"fire": MOUSE_BUTTON_LEFT, &"aim": MOUSE_BUTTON_RIGHT
}
const PAD_BUTTONS: Dictionary[StringName, JoyButton] = {
	&"jump": JOY_BUTTON_A,
	&"sprint": JOY_BUTTON_LEFT_STICK,
	&"crouch": JOY_BUTTON_B,
	&"interact": JOY_BUTTON_X,
	&"change_seat": JOY_BUTTON_Y,
	&"next_item": JOY_BUTTON_RIGHT_SHOULDER,
	&"off_hand": JOY_BUTTON_DPAD_DOWN,
	&"reload": JOY_BUTTON_LEFT_SHOULDER,
	&"toggle_view": JOY_BUTTON_RIGHT_STICK,
	&"menu": JOY_BUTTON_START,
}
## The axis, and which way it is pushed.
const PAD_AXES: Dictionary[StringName, Vector2i] = {
	&"move_forward": Vector2i(JOY_AXIS_LEFT_Y, -1),
	&"move_back": Vector2i(JOY_AXIS_LEFT_Y, 1),
	&"move_left": Vector2i(JOY_AXIS_LEFT_X, -1),
	&"move_right": Vector2i(JOY_AXIS_LEFT_X, 1),
	&"look_up": Vector2i(JOY_AXIS_RIGHT_Y, -1),
	&"look_down": Vector2i(JOY_AXIS_RIGHT_Y, 1),
	&"look_left": Vector2i(JOY_AXIS_RIGHT_X, -1),
	&"look_right": Vector2i(JOY_AXIS_RIGHT_X, 1),
	&"aim": Vector2i(JOY_AXIS_TRIGGER_LEFT, 1),
	&"fire": Vector2i(JOY_AXIS_TRIGGER_RIGHT, 1),
}


static func _static_init() -> void:
	for action: StringName in PAD_BUTTONS.keys() + PAD_AXES.keys():
		if not InputMap.has_action(action):
			_add(action)


static func _add(action: StringName) -> void:
	InputMap.add_action(action)
	for key: Key in KEYS.get(action, []):
		_bind(action, InputEventKey.new(), {physical_keycode = key})
	if action in MOUSE_BUTTONS:
		_bind(action, InputEventMouseButton.new(), {button_index = MOUSE_BUTTONS[action]})
	if action in PAD_BUTTONS:
		_bind(action, InputEventJoypadButton.new(), {button_index = PAD_BUTTONS[action]})
	else:
		var axis := PAD_AXES[action]
		_bind(action, InputEventJoypadMotion.new(), {axis = axis.x, axis_value = axis.y})


static func _bind(action: StringName, event: InputEvent, properties: Dictionary) -> void:
	event.device = -1  # Any device.
	for property: StringName in properties:
		event.set(property, properties[property])
	InputMap.action_add_event(action, event)
