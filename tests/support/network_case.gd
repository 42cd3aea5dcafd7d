extends "res://support/mount_case.gd"
## Several peers in one process, each with its own MultiplayerAPI and physics world, over sockets
## on loopback. Their packets pass through a `Wire`, which can delay and count them.

const LOOPBACK = "127.0.0.1"

var server
var port = 0
var uses_websocket = false
var _games = []


## Wraps a real peer. Incoming packets wait `delay` frames; outgoing ones are counted.
class Wire:
	extends MultiplayerPeerExtension
	var inner
	var delay = 0
	var jitter = 0
	## The share of unreliable packets that are lost. A lost reliable one comes a round trip late.
	var loss = 0.0
	var random = RandomNumberGenerator.new()
	var sent = []
	## While set, nothing arrives. Afterwards it all arrives in one frame.
	var is_stalled = false
	var _frame = 0
	var _waiting = []
	var _last_reliable = 0

	func _init(real):
		inner = real
		random.seed = 1
		inner.peer_connected.connect(peer_connected.emit)
		inner.peer_disconnected.connect(_on_gone)

	func _on_gone(id):
		_waiting = _waiting.filter(func(packet): return packet.from != id)
		peer_disconnected.emit(id)

	func _poll():
		_frame += 1
		inner.poll()
		while inner.get_available_packet_count() > 0:
			var packet = {from = inner.get_packet_peer(), mode = inner.get_packet_mode()}
			packet.bytes = inner.get_packet()
			packet.due = _frame + delay + random.randi_range(0, jitter)
			var is_lost = random.randf() < loss
			if packet.mode == TRANSFER_MODE_RELIABLE:
				packet.due = maxi(packet.due + (delay * 2 if is_lost else 0), _last_reliable)
				_last_reliable = packet.due
			elif is_lost:
				continue
			_waiting.insert(
				_waiting.bsearch_custom(packet, func(a, b): return a.due < b.due, false), packet
			)

	func _get_available_packet_count():
		return 1 if _waiting and not is_stalled and _waiting[0].due <= _frame else 0

	func _get_packet_script():
		return _waiting.pop_front().bytes

	func _get_packet_peer():
		return _waiting[0].from

	func _get_packet_mode():
		return _waiting[0].mode

	func _get_packet_channel():
		return 0

	func _put_packet_script(bytes):
		sent.append(bytes.size())
		return inner.put_packet(bytes)

	func _set_transfer_mode(mode):
		inner.transfer_mode = mode

	func _get_transfer_mode():
		return inner.transfer_mode

	func _set_transfer_channel(_channel):
		pass

	func _get_transfer_channel():
		return 0

	func _set_target_peer(id):
		inner.set_target_peer(id)

	func _get_max_packet_size():
		return 1 << 20

	func _get_unique_id():
		return inner.get_unique_id()

	func _is_server():
		return inner.get_unique_id() == 1

	func _is_server_relay_supported():
		return true

	func _get_connection_status():
		return inner.get_connection_status()

	func _disconnect_peer(id, force):
		inner.disconnect_peer(id, force)

	func _close():
		inner.close()


func after_each():
	for game in _games:
		game.multiplayer.multiplayer_peer = null
		for child in game.get_children():
			child.free()
		get_tree().set_multiplayer(null, game.get_path())
	for child in get_children():
		child.free()


## The root of one peer's game, with no peer yet.
func make_game():
	var viewport = SubViewport.new()
	viewport.own_world_3d = true
	var game = add(add(self, viewport, "View"), Node3D.new(), "Game")
	get_tree().set_multiplayer(SceneMultiplayer.new(), game.get_path())
	_games.append(game)
	return game


func host(game = null):
	server = game if game else make_game()
	var real = _make_peer()
	if uses_websocket:
		var probe = TCPServer.new()
		probe.listen(0, LOOPBACK)
		port = probe.get_local_port()
		probe.stop()
		check_eq(real.create_server(port, LOOPBACK), OK)
	else:
		real.set_bind_ip(LOOPBACK)
		check_eq(real.create_server(0), OK)
		port = real.host.get_local_port()
	server.multiplayer.multiplayer_peer = Wire.new(real)
	return server


func join(game = null, delay = 0):
	game = game if game else make_game()
	var real = _make_peer()
	if uses_websocket:
		real.create_client("ws://%s:%d" % [LOOPBACK, port])
	else:
		real.create_client(LOOPBACK, port)
	game.multiplayer.multiplayer_peer = Wire.new(real)
	await soon(
		func():
			return id(game) in server.multiplayer.get_peers() and 1 in game.multiplayer.get_peers()
	)
	await pass_frames(6)
	wire(game).delay = delay
	return game


func _make_peer():
	if uses_websocket:
		return WebSocketMultiplayerPeer.new()
	return ENetMultiplayerPeer.new()


func wire(game):
	return game.multiplayer.multiplayer_peer


func id(game):
	return game.multiplayer.get_unique_id()


## Frames take no real time here, so the sockets are given a moment in each.
func pass_frames(count):
	for frame in count:
		OS.delay_usec(200)
		await frames(1)


func soon(condition, most_frames = 600):
	for frame in most_frames:
		if condition.call():
			break
		await pass_frames(1)
	return check(condition.call(), "the condition came true")


func add_car(game, car_name = "Car"):
	var car = build_mount([Vector3(-0.5, 0, 0), Vector3(0.5, 0, 0)])
	seat(car).shuffle_targets = [seat(car, 1)]
	add_entry(seat(car), Vector3(-1, 0, 0))
	add_entry(seat(car, 1), Vector3(1, 0, 0))
	return add(game, car, car_name)


## Returns the rider component, which is left unnamed as one made in code would be.
func add_player(game, player_name, peer = 1):
	var body = CharacterBody3D.new()
	var rider = RiderComponent.new()
	body.add_child(rider)
	body.set_multiplayer_authority(peer)
	add(game, body, player_name, Vector3(-1.5, 0, 0))
	return rider


## Calls `make` for each game, and returns the results in the same order.
func everywhere(games, make):
	var made = games.map(make)
	await pass_frames(4)
	return made


func seat_name(rider):
	var held = rider.get_occupied_seat()
	return "%s/%s" % [held.get_parent().name, held.name] if held else ""
