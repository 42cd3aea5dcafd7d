extends MultiplayerPeerExtension
## A peer with no socket. Each packet takes exactly `DELAY` frames, so a run is the same every time.

const DELAY := 3

var _id: int
## The instance ids of the connected peers by their peer id, since references would form a cycle.
var _links: Dictionary[int, int] = {}
var _inbox: Array[Dictionary] = []
var _target := 0
var _mode := TRANSFER_MODE_RELIABLE


func _init(id: int) -> void:
	_id = id


## Call it on the server's peer, once both peers have been given to their MultiplayerAPI.
func accept(client: MultiplayerPeerExtension) -> void:
	_links[client._id] = client.get_instance_id()
	client._links[_id] = get_instance_id()
	peer_connected.emit(client._id)
	client.peer_connected.emit(_id)


func _put_packet_script(bytes: PackedByteArray) -> Error:
	var packet := {
		from = _id, mode = _mode, bytes = bytes, due = Engine.get_process_frames() + DELAY
	}
	for id in _links:
		var is_target := id == _target if _target > 0 else id != -_target
		if is_target and is_instance_id_valid(_links[id]):
			instance_from_id(_links[id])._inbox.append(packet)
	return OK


func _get_available_packet_count() -> int:
	return 1 if _inbox and _inbox[0].due <= Engine.get_process_frames() else 0


func _get_packet_script() -> PackedByteArray:
	return _inbox.pop_front().bytes


func _get_packet_peer() -> int:
	return _inbox[0].from


func _get_packet_mode() -> TransferMode:
	return _inbox[0].mode


func _get_packet_channel() -> int:
	return 0


func _set_transfer_mode(mode: TransferMode) -> void:
	_mode = mode


func _get_transfer_mode() -> TransferMode:
	return _mode


func _set_transfer_channel(_channel: int) -> void:
	pass


func _get_transfer_channel() -> int:
	return 0


func _set_target_peer(id: int) -> void:
	_target = id


func _get_max_packet_size() -> int:
	return 1 << 20


func _get_unique_id() -> int:
	return _id


func _is_server() -> bool:
	return _id == 1


func _is_server_relay_supported() -> bool:
	return false


func _get_connection_status() -> ConnectionStatus:
	return CONNECTION_CONNECTED


func _poll() -> void:
	pass


func _close() -> void:
	_links.clear()
