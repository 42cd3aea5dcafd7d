extends Node
## A server with a busy crowd of riders, and a client that is shown the first few of them.

const Wielder := preload("res://support/wielder.gd")
const SETTING := "ride_and_wield/network/follow_visibility"
const SHOWN := 5
const BUSY_FRAMES := 30

var _games: Array[Node] = []
var _peers: Array[CountingPeer] = [CountingPeer.new(1), CountingPeer.new(2)]
var _item := Wielder.item()


class CountingPeer:
	extends "res://support/memory_peer.gd"
	var bytes_sent := 0

	func _put_packet_script(bytes: PackedByteArray) -> Error:
		bytes_sent += bytes.size()
		return super(bytes)


## The bytes that the client gets, from joining until all is quiet after every rider has acted.
## -1 if it has not seen those that it is shown get in.
func bytes_among(hidden: int, follows_visibility := true) -> int:
	ProjectSettings.set_setting(SETTING, follows_visibility)
	_games = [_add_game(0), _add_game(1)]
	var places := _add_places(_games[0], 0, SHOWN)
	var seen := _add_places(_games[1], 0, SHOWN)
	# These are numbered first, so their messages are as long in a crowd of any size.
	await _frames(2)
	places.append_array(_add_places(_games[0], SHOWN, hidden))
	await _frames(2)
	_peers[0].accept(_peers[1])
	await _frames(20)
	for place in places:
		(place.get_node("Player/Rider") as RiderComponent).request_mount(place.get_node("Car"))
		(place.get_node("Player/Hands") as HeldItemComponent).equip(_item)
	for frame in BUSY_FRAMES:
		for place in places:
			(place.get_node("Player/Hands") as HeldItemComponent).aim_pitch = frame * 0.01
		await _frames(1)
	await _frames(40)
	var is_seated := func(place: Node3D) -> bool: return place.get_node("Player/Rider").is_seated()
	var bytes := _peers[0].bytes_sent if seen.all(is_seated) else -1
	ProjectSettings.set_setting(SETTING, false)
	for game in _games:
		var path := game.get_path()
		var api := game.multiplayer
		# A release build logs an error for each node that has had an RPC and outlives the peer.
		game.free()
		api.multiplayer_peer = null
		get_tree().set_multiplayer(null, path)
	return bytes


func _frames(count: int) -> void:
	for frame in count:
		await get_tree().process_frame


func _add_game(index: int) -> Node:
	var game := _add(self, Node.new(), "Game%d" % index)
	get_tree().set_multiplayer(SceneMultiplayer.new(), game.get_path())
	game.multiplayer.multiplayer_peer = _peers[index]
	return game


func _add_places(game: Node, first: int, count: int) -> Array[Node3D]:
	var places: Array[Node3D] = []
	for index in range(first, first + count):
		var place := Node3D.new()
		place.position.z = index * 10.0
		var car := _add_actor(place, "Car", index < SHOWN)
		_add(car, MountableComponent.new(), "Mountable")
		_add(car, MountSeat3D.new(), "Seat")
		var player := _add_actor(place, "Player", index < SHOWN)
		player.position.x = -1.0
		_add(player, RiderComponent.new(), "Rider")
		var hands := HeldItemComponent.new()
		hands.equippable_items = [_item]
		hands.replicate_presentation = true
		_add(player, hands, "Hands")
		places.append(_add(game, place, "Place%d" % index))
	return places


## Godot's own traffic is left out, since an actor with no synchronizer is shown to all.
func _add_actor(parent: Node, actor_name: String, is_shown: bool) -> Node3D:
	var actor := _add(parent, Node3D.new(), actor_name)
	if not is_shown:
		var synchronizer := MultiplayerSynchronizer.new()
		synchronizer.replication_config = SceneReplicationConfig.new()
		synchronizer.public_visibility = false
		_add(actor, synchronizer, "Synchronizer")
	return actor


func _add(parent: Node, node: Node, node_name: String) -> Node:
	node.name = node_name
	parent.add_child(node)
	return node
