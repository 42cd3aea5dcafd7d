class_name Showcase
extends Node3D
## What the showcase adds to the starter's player: the hitch, the truck's clips and quick saves.

const Player := preload("res://addons/ride_and_wield/starter/scripts/player.gd")
const TOUR_PATH := "res://showcase/tour/tour.gd"

## The player at this machine. A dedicated server has none.
var player: Player

@onready var _truck: Truck = $Mounts/Truck
@onready var _quick_save: QuickSave = $QuickSave


func _ready() -> void:
	if "--tour" in OS.get_cmdline_user_args() and not get_tree().root.has_node(^"Tour"):
		get_tree().root.add_child.call_deferred(load(TOUR_PATH).new())


func _unhandled_input(event: InputEvent) -> void:
	if player == null or $Lobby.is_open():
		return
	if event.is_action_pressed(&"couple") and _find_hitch():
		_find_hitch().toggle.rpc_id(1)
	var switches: Dictionary[StringName, Callable] = {
		&"toggle_clips": _toggle_clips,
		&"quick_save": _quick_save.save_game,
		&"quick_load": _quick_save.load_game,
	}
	for action in switches:
		if event.is_action_pressed(action):
			player.hud.announce(
				switches[action].call() if multiplayer.is_server() else "Only the host can do that"
			)


func _toggle_clips() -> String:
	_truck.uses_clips = not _truck.uses_clips
	return "The truck plays authored clips" if _truck.uses_clips else "No clips: moves and postures"


## A hitch that the player can couple or uncouple from here, or null.
func _find_hitch() -> Hitch:
	for hitch: Hitch in get_tree().get_nodes_in_group(&"hitches"):
		if hitch.can_be_worked_by(player):
			return hitch
	return null


func _on_session_local_player_spawned(spawned: Player) -> void:
	player = spawned
	player.hud.prompting.connect(_add_prompts)


func _add_prompts(
	offers: Dictionary[StringName, String], switches: Dictionary[StringName, String]
) -> void:
	var hitch := _find_hitch()
	if hitch:
		offers[&"couple"] = "Uncouple" if hitch.is_coupled() else "Couple"
	switches.merge({&"toggle_clips": "Truck's clips", &"quick_save": "Save", &"quick_load": "Load"})
