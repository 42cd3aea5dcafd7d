extends MultiplayerSpawner
## Plays alone, hosts, serves or joins, and spawns a player for each peer.
##
## Nothing here concerns seats, links or items: the addon replicates those by itself.

signal local_player_spawned(player: Player)
signal status_changed(status: String)

enum Mode { ALONE, HOST, SERVER, JOIN }

const Player := preload("player.gd")

static var port := 24650
## The interface that a server listens on; * is all of them.
static var bind_address := "*"

## The choice outlives the scene, which is reloaded so that every session starts from one level.
static var _mode := Mode.ALONE
static var _address := ""
static var _notice := ""
static var _has_read_arguments := false

@export var player_scene: PackedScene
@export var spawn_point: Marker3D

var _spawned_count := 0


func _ready() -> void:
	# The rest of the scene is made ready first.
	owner.ready.connect(_begin, CONNECT_ONE_SHOT)


static func find_player(node: Node, peer: int) -> Player:
	for player: Player in node.get_tree().get_nodes_in_group(&"players"):
		if player.get_multiplayer_authority() == peer:
			return player
	return null


## The word after [param flag] among the user arguments.
static func argument(flag: String, fallback: String) -> String:
	var arguments := OS.get_cmdline_user_args()
	var index := arguments.find(flag) + 1
	return arguments[index] if index > 0 and index < arguments.size() else fallback


func _begin() -> void:
	spawn_function = _make_player
	_read_arguments()
	var error := _open_peer()
	if error != OK:
		_mode = Mode.ALONE
		_notice = "Could not open the connection: %s" % error_string(error)
	multiplayer.peer_connected.connect(_add_player)
	multiplayer.peer_disconnected.connect(_remove_player)
	multiplayer.connected_to_server.connect(_report.bind("Joined %s" % _address))
	multiplayer.connection_failed.connect(
		restart.bind(Mode.ALONE, "", "Could not reach %s" % _address)
	)
	multiplayer.server_disconnected.connect(restart.bind(Mode.ALONE, "", "The server has gone"))
	if _mode in [Mode.ALONE, Mode.HOST]:
		_add_player(1)
	match _mode:
		Mode.ALONE:
			_report(_notice)
		Mode.JOIN:
			_report("Joining %s" % _address)
		_:
			_report("Listening on port %d" % port)


func restart(mode: Mode, address := "", notice := "") -> void:
	_mode = mode
	_address = address
	_notice = notice
	_reload.call_deferred()


func _reload() -> void:
	var api := multiplayer
	get_tree().reload_current_scene()
	api.multiplayer_peer.close()
	api.multiplayer_peer = OfflineMultiplayerPeer.new()


func _read_arguments() -> void:
	if _has_read_arguments:
		return
	_has_read_arguments = true
	var flags: Dictionary[String, Mode] = {
		"--host": Mode.HOST, "--server": Mode.SERVER, "--join": Mode.JOIN
	}
	for flag in flags:
		if flag in OS.get_cmdline_user_args():
			_mode = flags[flag]
	_address = argument("--join", "127.0.0.1")
	port = argument("--port", str(port)).to_int()
	bind_address = argument("--bind", bind_address)


func _open_peer() -> Error:
	if _mode == Mode.ALONE:
		return OK
	var peer := ENetMultiplayerPeer.new()
	peer.set_bind_ip(bind_address)
	var error := (
		peer.create_client(_address, port) if _mode == Mode.JOIN else peer.create_server(port)
	)
	if error == OK:
		multiplayer.multiplayer_peer = peer
	return error


func _report(status: String) -> void:
	if status:
		print(status)
	status_changed.emit(status)


func _add_player(peer: int) -> void:
	if multiplayer.is_server():
		spawn(Vector2i(peer, _spawned_count))
		_spawned_count += 1


func _remove_player(peer: int) -> void:
	var player := find_player(self, peer)
	if player and multiplayer.is_server():
		player.queue_free()


func _make_player(peer_and_number: Vector2i) -> Player:
	var player: Player = player_scene.instantiate()
	player.belong_to(peer_and_number.x, peer_and_number.y)
	var place := peer_and_number.y % 8
	player.transform = spawn_point.global_transform.translated(Vector3.BACK * place)
	if peer_and_number.x == multiplayer.get_unique_id():
		player.ready.connect(local_player_spawned.emit.bind(player))
	return player
