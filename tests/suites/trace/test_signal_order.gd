extends "res://support/network_case.gd"
## Games depend on which signals come, in what order and in which frame. Each test plays a scenario
## and compares every signal with a recording in `fixtures/traces`.

const Clips = preload("res://support/clips.gd")
const MemoryPeer = preload("res://support/memory_peer.gd")
const Rigs = preload("res://support/rigs.gd")
const SignalTrace = preload("res://support/signal_trace.gd")
const Wielder = preload("res://support/wielder.gd")

var trace = SignalTrace.new()
var knife = make_item("knife")
var torch = make_item("torch")
var level
var car
var trailer
var ada
var bob


func before_each():
	level = add(self, Node3D.new(), "Level")
	car = add_vehicle(level, "Car")
	trailer = add_vehicle(level, "Trailer", Vector3(0, 0, 1.5))
	ada = add_character(level, "Ada", Vector3(-2, 0, 0))
	bob = add_character(level, "Bob", Vector3(2, 0, 0))
	trace.watch(level)


func named(resource, resource_name):
	resource.resource_name = resource_name
	return resource


func make_item(item_name):
	var poses = [
		Wielder.entry("Mount.Role.Passenger", "idle"), Wielder.entry("State.Low", "hold_low", 1)
	]
	return named(Wielder.item({held_poses = poses}), item_name)


func add_vehicle(parent, vehicle_name, at = Vector3.ZERO):
	var made = build_mount([Vector3(-0.5, 0.4, 0), Vector3(0.5, 0.4, 0)])
	seat(made).shuffle_targets = [seat(made, 1)]
	for index in 2:
		var entry = add_entry(seat(made, index), Vector3(index * 2 - 1, -0.4, 0))
		entry.door = add(made, Node3D.new(), "Door%d" % index)
		entry.door_open_rotation = Vector3.UP
	return add(parent, made, vehicle_name, at)


func add_character(parent, character_name, at, peer = 1):
	var actor = Node3D.new()
	var model = add(actor, Rigs.humanoid(), "Model")
	model.rotation.y = PI
	for clip in Rigs.player(model).get_animation_list():
		named(Rigs.player(model).get_animation(clip), clip)
	var rider = add(actor, RiderComponent.new(), "Rider")
	rider.reach = 5.0
	add(actor, HeldItemComponent.new(), "Hands").equippable_items = [null, knife]
	actor.set_multiplayer_authority(peer)
	add(parent, actor, character_name, at)
	return rider


func hands(rider):
	return rider.get_node("../Hands")


func one_shot(rider, clip_name, length):
	return named(Clips.head_turn(rider.get_node("../Model"), [0, 40], length), clip_name)


func give_clips(rider):
	var events = {
		Clips.ENTER:
		[
			Clips.event(Clips.DOOR_OPEN, 0.11, Clips.DOOR_CLOSE, 0.71),
			Clips.event(&"Game.Duck", 0.0, &"Game.Rise", 0.61),
			Clips.event(Clips.ATTACH, 0.51),
		],
		Clips.SEATED: [],
		Clips.SHUFFLE: [Clips.event(&"Game.Scoot", 0.21)],
		Clips.EXIT: [Clips.event(Clips.DETACH, 0.41)],
	}
	var entries = []
	for phase in events:
		var clip = one_shot(rider, phase, 0.81)
		if phase != Clips.SEATED:
			clip.add_marker("Game.Step", 0.31)
			Clips.add_call(clip, "../Rider", 0.36, &"notify_mount_event", [&"Game.Key"])
		entries.append(named(Clips.entry(phase, clip, {events = events[phase]}), phase))
	rider.animation_set = Clips.set_of(entries)


## Makes a traced call, then lets `wait` ticks pass.
func step(wait, object, method, ...arguments):
	trace.run.callv([object, method] + arguments)
	await ticks(wait)


func put_in(rider, target):
	trace.run(rider, "request_mount_with_options", request({seat = target, instant = true}))


## Makes a traced call from inside the next emission of a signal.
func react(to, object, method, ...arguments):
	to.connect(func(..._heard): trace.run.callv([object, method] + arguments), CONNECT_ONE_SHOT)


func remove(node):
	trace.write("free " + trace.show(node))
	node.free()
	trace.write("  freed")
	await ticks(2)


func check_trace(recording):
	await ticks(2)
	var difference = trace.difference_from(recording)
	check(difference.is_empty(), difference)


func ride_and_interrupt():
	await step(55, ada, "request_mount", car)
	await step(55, ada, "request_shuffle", seat(car, 1))
	await step(55, ada, "request_dismount")
	for wait in [10, 32]:
		await step(wait, ada, "request_mount", car)
		await step(2, ada, "cancel_transition")
	put_in(ada, seat(car))
	for wait in [10, 30]:
		await step(wait, ada, "request_shuffle", seat(car, 1))
		await step(2, ada, "cancel_transition")
		await step(wait, ada, "request_dismount")
		await step(2, ada, "cancel_transition")
	await step(2, ada, "request_dismount", true)
	await step(20, ada, "request_mount", car)
	await step(2, ada, "notify_mount_event", &"Game.Shout")
	await step(2, mountable(car), "eject_rider", ada)


func test_slides():
	await ride_and_interrupt()
	await check_trace("slides")


func test_clips():
	give_clips(ada)
	await ride_and_interrupt()
	ada.playback_mode = RiderComponent.PLAYBACK_MANUAL
	await step(55, ada, "request_mount", car)
	await step(2, ada, "set", "animation_set", null)
	await check_trace("clips")


func test_two_riders_refusals_and_doors():
	give_clips(bob)
	await step(0, ada, "request_dismount")
	await step(0, ada, "request_mount", level)
	await step(0, mountable(car), "set", "locked", true)
	await step(0, ada, "request_mount", car)
	await step(0, mountable(car), "set", "locked", false)
	await step(2, mountable(car), "set_seat_door_open", seat(car), true)
	await step(0, ada, "request_mount", car)
	await step(0, bob, "request_mount_with_options", request({seat = seat(car)}))
	await step(5, bob, "request_mount", car)
	await step(50, ada, "request_dismount")
	await step(2, seat(car).get_node("Entry"), "set_door_open", false)
	await step(0, ada, "request_shuffle", seat(car, 1))
	await step(2, mountable(car), "eject_all_riders")
	seat(car).get_node("Entry").can_enter = false
	var by_shuffle = request({mount = car, role = MountTags.role_driver(), allow_shuffle = true})
	await step(20, bob, "request_mount_with_options", by_shuffle)
	await step(10, get_tree(), "set", "paused", true)
	await step(90, get_tree(), "set", "paused", false)
	await step(2, seat(car), "set", "role", MountTags.role_passenger())
	await check_trace("two_riders")


func test_links_and_saves():
	await step(2, mountable(trailer), "link_to_mount", car)
	await step(0, mountable(car), "link_to_mount", trailer)
	put_in(ada, seat(car))
	await step(0, seat(car, 1), "set", "locked", true)
	var any_part = request({mount = car, allow_linked_mounts = true})
	await step(10, bob, "request_mount_with_options", any_part)
	var saved = MountUtils.save_state(level)
	trace.write("saved " + JSON.stringify(JSON.parse_string(saved)))
	await step(2, mountable(trailer), "eject_all_riders_in_linked_set")
	await step(2, mountable(trailer), "unlink_from_mount")
	await step(10, bob, "request_mount_with_options", request({seat = seat(car)}))
	for again in 2:
		trace.write("load")
		trace.write("  load gave %s" % MountUtils.load_state(level, saved))
		await ticks(2)
	await step(2, mountable(trailer), "set", "linked_parent", null)
	await check_trace("links_and_saves")


func test_freeing_and_removing():
	give_clips(ada)
	hands(ada).equip(knife)
	mountable(trailer).link_to_mount(car)
	put_in(bob, seat(car, 1))
	await step(20, ada, "request_mount", car)
	await step(2, car, "reparent", self)
	await remove(seat(car, 1))
	await remove(car)
	put_in(ada, seat(trailer))
	await step(2, level, "remove_child", trailer)
	await step(2, level, "add_child", trailer)
	put_in(ada, seat(trailer))
	put_in(bob, seat(trailer, 1))
	await step(5, bob, "request_dismount")
	await remove(bob.get_parent())
	await remove(ada.get_node("../Model"))
	var late = RiderComponent.new()
	late.starting_seat = seat(trailer, 1)
	var actor = Node3D.new()
	actor.name = "Late"
	add(actor, late, "Rider")
	trace.watch(actor)
	await step(2, level, "add_child", actor)
	await step(2, actor, "queue_free")
	await step(2, trailer, "queue_free")
	await check_trace("freeing")


func test_items():
	var held = hands(ada)
	var slash = one_shot(ada, "slash", 0.31)
	await step(2, held, "equip", knife)
	await step(2, held, "equip", knife)
	await step(2, held, "add_tag", &"State.Low")
	await step(2, held, "set", "item", torch)
	await step(2, held, "remove_tag", &"State.Low")
	await step(30, held, "play_action", slash)
	for cut in [["stop_action"], ["play_action", one_shot(ada, "jab", 0.11)], ["equip", knife]]:
		await step(5, held, "play_action", slash)
		trace.run.callv([held] + cut)
		await ticks(30)
	seat(car, 1).item_policy = MountSeat3D.ITEMS_ALLOW
	await step(5, held, "play_action", slash)
	await step(40, ada, "request_mount", car)
	await step(2, held, "equip", torch)
	await step(25, held, "play_action", slash)
	await step(40, ada, "request_shuffle", seat(car, 1))
	await step(25, held, "play_action", slash)
	await step(2, seat(car, 1), "set", "item_policy", MountSeat3D.ITEMS_STOW)
	await step(40, ada, "request_dismount")
	await step(2, held, "unequip")
	var layer = add(Rigs.skeleton(ada.get_node("../Model")), PoseLayer3D.new(), "Layer")
	trace.watch(layer)
	await step(30, layer, "play", slash)
	await check_trace("items")


func test_handlers_that_call_back():
	var held = hands(ada)
	react(ada.phase_changed, ada, "cancel_transition")
	await step(2, ada, "request_mount", car)
	react(ada.request_failed, ada, "request_mount", car)
	react(ada.mounted, ada, "request_shuffle", seat(car, 1))
	react(ada.seat_changed, bob, "request_mount_with_options", request({seat = seat(trailer, 1)}))
	react(bob.mounted, mountable(car), "eject_all_riders")
	react(ada.dismounted, held, "equip", knife)
	react(held.item_changed, held, "equip", torch)
	react(held.held_pose_changed, bob, "request_dismount", true)
	await step(80, ada, "request_dismount")
	react(held.action_finished, held, "play_action", one_shot(ada, "second", 0.11))
	await step(25, held, "play_action", one_shot(ada, "first", 0.11))
	give_clips(ada)
	react(ada.clip_started, held, "unequip")
	react(mountable(car).seat_door_changed, mountable(trailer), "link_to_mount", car)
	react(mountable(car).rider_entered, ada, "request_dismount", true)
	react(mountable(car).rider_exited, ada, "request_mount", trailer)
	react(mountable(trailer).driver_changed, trailer, "queue_free")
	await step(100, ada, "request_mount", car)
	await check_trace("handlers")


## A game in which peer 2 controls Ada and the server controls Bob.
func add_peer(peer_id):
	var game = make_game()
	game.multiplayer.multiplayer_peer = MemoryPeer.new(peer_id)
	mountable(add_vehicle(game, "Car")).driver_gets_authority = true
	add_vehicle(game, "Trailer", Vector3(0, 0, 1.5))
	give_clips(add_character(game, "Ada", Vector3(-2, 0, 0), 2))
	add_character(game, "Bob", Vector3(2, 0, 0))
	# Each peer has a trace of its own, since the order among peers in one process means nothing.
	game.set_meta("trace", SignalTrace.new())
	game.get_meta("trace").watch(game)
	if peer_id == 1:
		server = game
	else:
		wire(server).accept(wire(game))
	return game


func step_on(game, wait, path, method, ...arguments):
	game.get_meta("trace").run.callv([game.get_node(path), method] + arguments)
	await ticks(wait)


func test_a_server_a_client_and_a_late_joiner():
	add_peer(1)
	var client = add_peer(2)
	await ticks(30)
	await step_on(client, 12, "Ada/Hands", "equip", knife)
	await step_on(client, 65, "Ada/Rider", "request_mount", client.get_node("Car"))
	await step_on(server, 12, "Trailer/Mountable", "link_to_mount", server.get_node("Car"))
	await step_on(client, 12, "Ada/Rider", "request_shuffle", client.get_node("Car/Seat1"))
	var late = add_peer(3)
	await ticks(55)
	await step_on(client, 10, "Ada/Rider", "request_dismount")
	await step_on(client, 15, "Ada/Rider", "cancel_transition")
	await step_on(client, 65, "Ada/Rider", "request_dismount")
	await step_on(server, 0, "Car/Mountable", "set", "locked", true)
	await step_on(client, 20, "Ada/Rider", "request_mount", client.get_node("Car"))
	await step_on(server, 45, "Bob/Rider", "request_mount", server.get_node("Trailer"))
	await step_on(client, 20, "Ada/Rider", "request_mount", client.get_node("Trailer"))
	await step_on(server, 12, "Trailer/Mountable", "eject_all_riders")
	await step_on(server, 12, "Ada/Hands", "unequip")
	for game in [server, client, late]:
		trace.lines.append("Peer %d" % id(game))
		trace.lines.append_array(game.get_meta("trace").lines)
	await check_trace("network")
