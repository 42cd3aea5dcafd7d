class_name Hitch
extends Marker3D
## A trailer's coupling. The link is the only state: the joint follows it, so a link that arrives
## from a saved game couples the trailer too.

const Character := preload("res://addons/ride_and_wield/starter/scripts/character.gd")
const Session := preload("res://addons/ride_and_wield/starter/scripts/session.gd")
const COUPLING_DISTANCE := 2.5
const WORKING_DISTANCE := 3.0

@export var mountable: MountableComponent
## Holds the drawbar up while the trailer is uncoupled.
@export var stand: CollisionShape3D

var _joint: PinJoint3D

@onready var _trailer: VehicleBody3D = get_parent()


func _ready() -> void:
	mountable.link_changed.connect(_follow_link.unbind(1))
	_follow_link.call_deferred()


func is_coupled() -> bool:
	return mountable.get_linked_root() != mountable


func can_be_worked_by(character: Character) -> bool:
	var ball := _find_ball()
	if ball == null:
		return false
	if character.rider.is_mounted():
		return character.rider.get_mountable().get_parent() == ball.get_parent()
	return character.global_position.distance_to(global_position) < WORKING_DISTANCE


## Only the server may link mounts, so players ask it to.
@rpc("any_peer", "call_local", "reliable")
func toggle() -> void:
	var player := Session.find_player(self, multiplayer.get_remote_sender_id())
	if not multiplayer.is_server() or player == null or not can_be_worked_by(player):
		return
	if is_coupled():
		mountable.unlink_from_mount()
	else:
		mountable.link_to_mount(_find_ball().get_parent())


func _find_ball() -> Node3D:
	for ball: Node3D in get_tree().get_nodes_in_group(&"tow_balls"):
		if ball.global_position.distance_to(global_position) < COUPLING_DISTANCE:
			return ball
	return null


func _follow_link() -> void:
	stand.disabled = is_coupled()
	stand.visible = not is_coupled()
	_trailer.brake = 0.0 if is_coupled() else 20.0
	if _joint:
		_joint.free()
		_joint = null
	if not is_coupled() or not is_multiplayer_authority():
		return
	var tractor := mountable.get_linked_root().get_parent()
	_trailer.global_position += tractor.get_node(^"TowBall").global_position - global_position
	_joint = PinJoint3D.new()
	add_child(_joint)
	_joint.node_a = tractor.get_path()
	_joint.node_b = _trailer.get_path()
