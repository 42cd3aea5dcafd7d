extends CanvasLayer
## The menu: play alone, host, join or serve. The mouse is free while it is open.

const Session := preload("session.gd")

@export var session: Session

@onready var _address: LineEdit = %Address
@onready var _menu: Control = $Screen


func _ready() -> void:
	%Resume.pressed.connect(_set_open.bind(false))
	%Alone.pressed.connect(session.restart.bind(Session.Mode.ALONE))
	%Host.pressed.connect(session.restart.bind(Session.Mode.HOST))
	%Server.pressed.connect(session.restart.bind(Session.Mode.SERVER))
	%Join.pressed.connect(_join)
	_address.text_submitted.connect(_join.unbind(1))
	%Quit.pressed.connect(get_tree().quit)
	session.status_changed.connect(($Status as Label).set_text)


func _input(event: InputEvent) -> void:
	if event.is_action_pressed(&"menu"):
		_set_open(not is_open())
		get_viewport().set_input_as_handled()


func is_open() -> bool:
	return _menu.visible


func _set_open(open: bool) -> void:
	_menu.visible = open
	Input.mouse_mode = Input.MOUSE_MODE_VISIBLE if open else Input.MOUSE_MODE_CAPTURED
	if open:
		%Resume.grab_focus()


func _join() -> void:
	session.restart(Session.Mode.JOIN, _address.text.strip_edges())
