class_name Showcase
extends Node3D
## Starts the session, and holds the switches that act on the whole level.

const TOUR_PATH := "res://showcase/tour/tour.gd"

## The player at this machine. A dedicated server has none.
var player: Player

@onready var _truck: Truck = $Mounts/Truck
@onready var _quick_save: QuickSave = $QuickSave
@onready var _hud: Hud = $Hud


func _ready() -> void:
	$Session.begin()
	if "--tour" in OS.get_cmdline_user_args() and not get_tree().root.has_node(^"Tour"):
		get_tree().root.add_child.call_deferred(load(TOUR_PATH).new())


func _unhandled_input(event: InputEvent) -> void:
	var switches: Dictionary[StringName, Callable] = {
		&"toggle_clips": _toggle_clips,
		&"quick_save": _quick_save.save_game,
		&"quick_load": _quick_save.load_game,
	}
	for action in switches:
		if event.is_action_pressed(action) and not $Lobby.visible:
			_hud.announce(
				switches[action].call() if multiplayer.is_server() else "Only the host can do that"
			)


func _toggle_clips() -> String:
	_truck.uses_clips = not _truck.uses_clips
	return "The truck plays authored clips" if _truck.uses_clips else "No clips: moves and postures"


func _on_session_local_player_spawned(spawned: Player) -> void:
	player = spawned
	player.look.y = -0.14
	_hud.follow(player)
	_hud.tuning_panel.visibility_changed.connect(_on_menu_visibility_changed)


func _on_menu_visibility_changed() -> void:
	if player:
		player.controls.enabled = not ($Lobby.visible or _hud.tuning_panel.visible)
