extends CanvasLayer
## Tells the player what they can do here, and why a request was refused.

## Lets the game add to the prompts in the middle and to the list in the corner: action to caption.
signal prompting(offers: Dictionary[StringName, String], switches: Dictionary[StringName, String])

const Character := preload("character.gd")
const ItemControls := preload("item_controls.gd")
const PromptList := preload("prompt_list.gd")
const SeatControls := preload("seat_controls.gd")

@export var seats: SeatControls
@export var items: ItemControls

var _fade: Tween

@onready var prompts: PromptList = %Prompts
@onready var notice: Label = %Notice
@onready var _switches: PromptList = %Switches
@onready var _crosshair: Control = %Crosshair
@onready var _player: Character = get_parent()


func _process(_delta: float) -> void:
	var offers: Dictionary[StringName, String] = seats.prompts.duplicate()
	var switches: Dictionary[StringName, String] = {
		&"move_forward": "Move",
		&"next_item": "Next item",
		&"off_hand": "Other hand",
		&"toggle_view": "Third person" if items.camera.first_person else "First person",
		&"menu": "Menu",
	}
	var is_gunner := _player.rider.is_seated() and _player.rider.get_seat_role().ends_with("Gunner")
	if items.can(&"fire_interval"):
		switches.merge({&"fire": "Fire", &"aim": "Aim", &"reload": "Reload"})
	elif items.can(&"swing") or is_gunner:
		switches[&"fire"] = "Fire" if is_gunner else "Swing"
	prompting.emit(offers, switches)
	prompts.offer(offers)
	_switches.offer(switches)
	var uses_sights := _player.held.aiming and items.camera.first_person
	_crosshair.visible = is_gunner or (items.can(&"fire_interval") and not uses_sights)


func announce(text: String) -> void:
	notice.text = text
	notice.modulate.a = 1.0
	if _fade:
		_fade.kill()
	_fade = create_tween()
	_fade.tween_property(notice, ^"modulate:a", 0.0, 0.5).set_delay(2.5)


func _on_rider_request_failed(result: MountResult) -> void:
	announce(result.message)
