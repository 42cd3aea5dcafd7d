extends Node3D
## Ordinary Godot multiplayer between two windows on one machine. Seats need no code of their own.

const ADDRESS := "127.0.0.1"
const PLAYER := preload("res://examples/multiplayer/networked_player.tscn")

var port := 24651

@onready var _spawner: MultiplayerSpawner = $MultiplayerSpawner


func _ready() -> void:
	_spawner.spawn_function = _make_player


func host() -> void:
	var peer := ENetMultiplayerPeer.new()
	peer.set_bind_ip(ADDRESS)
	if peer.create_server(port) == OK:
		_use(peer)
		multiplayer.peer_connected.connect(_spawner.spawn)
		multiplayer.peer_disconnected.connect(_remove_player)
		_spawner.spawn(1)


func join() -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_client(ADDRESS, port) == OK:
		_use(peer)


func _use(peer: MultiplayerPeer) -> void:
	multiplayer.multiplayer_peer = peer
	$Buttons.hide()


func _make_player(id: int) -> Node:
	var player: Node3D = PLAYER.instantiate()
	player.name = str(id)
	player.position = Vector3($Players.get_child_count() - 0.5, 0, 2)
	player.set_multiplayer_authority(id)
	return player


func _remove_player(id: int) -> void:
	$Players.get_node(str(id)).queue_free()
