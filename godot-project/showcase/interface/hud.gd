class_name Hud
extends CanvasLayer
## Tells the player what they can do here, and why a request was refused.

const TUNING_PANEL := preload("res://examples/first_person/tuning_panel.tscn")

var tuning_panel: Control

var _player: Player
var _fade: Tween

@onready var prompts: PromptList = %Prompts
@onready var notice: Label = %Notice
@onready var _switches: PromptList = %Switches
@onready var _status: Label = %Status
@onready var _crosshair: Control = %Crosshair


func _process(_delta: float) -> void:
	if not is_instance_valid(_player) or not _player.is_inside_tree():
		return
	var offers: Dictionary[StringName, String] = {}
	if _player.rider.is_seated():
		_offer_in_seat(offers)
	elif _player.rider.is_mounted():
		offers[&"interact"] = "Cancel"
	else:
		_offer_on_foot(offers)
	var hitch := _player.controls.find_hitch()
	if hitch:
		offers[&"couple"] = "Uncouple" if hitch.is_coupled() else "Couple"
	prompts.offer(offers)
	_crosshair.visible = _player.controls.can_fire()
	_switches.visible = not tuning_panel.visible
	_offer_switches()


func follow(player: Player) -> void:
	_player = player
	tuning_panel = TUNING_PANEL.instantiate()
	tuning_panel.held = player.held
	add_child(tuning_panel)
	player.rider.request_failed.connect(func(result: MountResult) -> void: announce(result.message))


func announce(text: String) -> void:
	notice.text = text
	notice.modulate.a = 1.0
	if _fade:
		_fade.kill()
	_fade = create_tween()
	_fade.tween_property(notice, ^"modulate:a", 0.0, 0.5).set_delay(2.5)


func show_status(status: String) -> void:
	_status.text = status


func _offer_on_foot(offers: Dictionary[StringName, String]) -> void:
	var request := _player.controls.make_request()
	if request == null:
		return
	var result := _player.rider.check_mount_with_options(request)
	if not result.ok:
		return
	offers[&"interact"] = result.seat.get_meta(&"prompt", "Get in")
	var as_driver := _player.rider.check_mount_with_options(_player.controls.make_driver_request())
	if as_driver.ok and result.seat.get_effective_role() != MountTags.role_driver():
		offers[&"change_seat"] = "Take the wheel"


func _offer_in_seat(offers: Dictionary[StringName, String]) -> void:
	offers[&"interact"] = "Leave"
	if _player.controls.find_next_seat():
		offers[&"change_seat"] = "Change seat"
	if _player.rider.is_driving():
		if _player.get_mount().is_in_group(&"horses"):
			offers[&"sprint"] = "Gallop"
		else:
			offers[&"jump"] = "Brake"


func _offer_switches() -> void:
	var offers: Dictionary[StringName, String] = {
		&"move_forward": "Move",
		&"next_item": "Next item",
		&"toggle_view": "Third person" if _player.camera.first_person else "First person",
		&"toggle_clips": "Clips on or off",
		&"quick_save": "Save",
		&"quick_load": "Load",
		&"menu": "Multiplayer",
	}
	if _player.controls.can_fire():
		offers.merge({&"fire": "Fire", &"aim": "Aim"})
	if _player.is_wielding():
		offers.merge({&"reload": "Reload", &"toggle_tuning": "Tune the item"})
	_switches.offer(offers)
