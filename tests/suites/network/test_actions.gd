extends "res://support/presentation_case.gd"
## Actions, kicks and `play_seated` on every peer, and messages that must change nothing.

const PROTOCOL = 3


func all_play(clip):
	return await soon(func(): return hands.slice(1).all(func(it): return action_of(it) == clip))


func rider_of(held):
	return held.get_parent().get_child(0)


func test_an_equip_and_then_an_action_arrive_in_that_order():
	for peer in 2:
		var item = [knife, rifle][peer]
		for turn in 2:
			var heard = record(hands[2], ["action_interrupted", "action_finished"])
			hands[peer].equip(item if turn == 0 else [rifle, knife][peer])
			hands[peer].play_action("reload")
			await all_have("item", hands[peer].item)
			await pass_frames(30)
			check_eq(hands.slice(1).map(action_of), ["reload", "reload"])
			check_eq(heard.size(), turn, "only the earlier action is cut short")
		hands[peer].stop_action()
		await all_play("")
		hands[0].unequip()
		await all_have("item", null)


func test_an_owner_draws_before_it_has_heard_of_its_own_character():
	wire(games[1]).is_stalled = true
	var twins = await everywhere(games, add_character.bind("Twin"))
	var heard = record(twins[1], ["action_interrupted"])
	twins[1].equip(rifle)
	check(twins[1].play_action("wave"))
	twins[1].aim_pitch = 0.5
	await pass_frames(20)
	wire(games[1]).is_stalled = false
	await pass_frames(40)
	check_eq([action_of(twins[1]), action_of(twins[2]), heard], ["wave", "wave", []])
	check_near(twins[2].aim_pitch, 0.5, 0.002)


func test_a_pooled_character_picks_up_its_action_and_its_aim_again():
	await arm()
	var body = hands[2].get_parent()
	games[2].remove_child(body)
	hands[1].play_action("wave")
	hands[1].aim_yaw = 0.5
	await pass_frames(40)
	games[2].add_child(body)
	await soon(func(): return action_of(hands[2]) == "wave" and hands[2].aim_yaw > 0.499, 40)


func test_a_handler_may_free_a_character_that_follows_another_peer():
	await arm()
	var body = hands[2].get_parent()
	expect_error("was freed or unreferenced while a signal is being emitted")
	hands[2].action_interrupted.connect(func(_clip): body.free())
	for clip in ["wave", "reload", "wave"]:
		hands[1].play_action(clip)
		hands[1].kick()
		hands[1].aiming = clip == "wave"
	await pass_frames(30)
	check(not is_instance_valid(body) and hands[0].aiming)


func test_an_action_waits_for_the_old_item_to_be_put_away():
	knife.put_away_time = 0.3
	await arm()
	hands[1].equip(rifle)
	wire(games[2]).is_stalled = true
	await hands[1].item_ready
	check(hands[1].play_action("wave"))
	await pass_frames(10)
	wire(games[2]).is_stalled = false
	await all_play("wave")


func test_a_late_joiner_gets_a_running_action_at_its_time_and_not_one_that_is_over():
	await arm()
	var clip = Rigs.player(model_of(hands[1])).get_animation("reload")
	hands[1].play_action(clip, 0.5)
	await pass_frames(100)
	var late = add_character(await join())
	await soon(func(): return action_of(late) == "reload")
	await pass_frames(20)
	var heads = [await head_of(hands[1]), await head_of(late)]
	check_less(30.0, heads[0])
	check_near(heads[1], heads[0], 3.0)
	await late.action_finished
	var later = add_character(await join())
	var heard = record(later, ["action_interrupted", "action_finished"])
	await pass_frames(20)
	check_eq([later.item, action_of(later), heard], [knife, "", []])


func test_an_action_that_was_cut_short_is_not_shown_to_a_late_joiner():
	var cars = await everywhere(games, add_car)
	var late = await join()
	add_car(late)
	var stow = func():
		hands[1].stow()
		hands[1].unstow()
	var ride = func():
		sit(rider_of(hands[0]), seat(cars[0]))
		await pass_frames(20)
		rider_of(hands[0]).request_dismount(true)
	for cut in [stow, ride, hands[0].equip.bind(rifle)]:
		await arm()
		hands[1].play_action("wave")
		await all_play("wave")
		await cut.call()
		await pass_frames(30)
		var seen = add_character(late)
		await pass_frames(20)
		check_eq((hands + [seen]).map(action_of), ["", "", "", ""])
		check(seen.is_item_ready())
		seen.get_parent().free()


func test_actions_of_the_server_and_the_owner_that_cross_end_the_same_everywhere():
	await arm()
	for crossing in [hands[0].stop_action, hands[0].equip.bind(rifle)]:
		hands[0].play_action("reload")
		crossing.call()
		hands[1].play_action("wave")
		await pass_frames(40)
		check_eq(hands.slice(1).map(action_of), ["wave", "wave"])


func test_an_items_own_clip_plays_on_every_peer():
	var root = Node3D.new()
	var bolt = Clips.with(Clips.blank(3.0), {resource_name = "cycle"})
	var library = AnimationLibrary.new()
	library.add_animation("cycle", bolt)
	add(root, AnimationPlayer.new(), "Player").add_animation_library("", library)
	var scene = Wielder.scene(root)
	Wielder.with(knife, {world_mesh = null, first_person_mesh = null})
	Wielder.with(knife, {world_scene = scene, first_person_scene = scene})
	await arm()
	check(hands[1].play_action("cycle"))
	await soon(func(): return hands.map(action_of) == ["cycle", "cycle", "cycle"])


func test_a_kick_moves_the_item_on_other_peers_and_the_owner_gets_no_echo():
	await arm()
	var rest = hands[2].get_world_item().global_position
	clear_counts()
	hands[1].kick(3.0)
	await soon(func(): return hands[2].get_world_item().global_position.distance_to(rest) > 0.005)
	check_eq(wire(server).sent.size(), 1)


func test_stopping_no_action_sends_nothing():
	await arm()
	clear_counts()
	for held in hands:
		held.stop_action()
	await pass_frames(10)
	check_eq(games.map(bytes_sent), [0, 0, 0])


func test_a_clip_that_cannot_be_named_or_found_gives_one_warning():
	await arm()
	expect_warning("only its name travels")
	check(hands[1].play_action(Clips.head_turn(model_of(hands[1]), [0, 9])))
	expect_warning("Another peer played the action")
	for clip in ["reload", "wave"]:
		Rigs.player(model_of(hands[2])).get_animation_library("").remove_animation(clip)
		hands[1].play_action(clip)
	await pass_frames(20)
	check_eq(action_of(hands[2]), "")


func test_the_servers_seated_clip_reaches_every_peer_and_a_held_one_a_late_joiner():
	var cars = await everywhere(games, add_car)
	sit(rider_of(hands[0]), seat(cars[0]))
	await pass_frames(40)
	var calm = await head_of(hands[2])
	check(rider_of(hands[0]).play_seated("reload", true))
	await pass_frames(140)
	var late = await join()
	add_car(late)
	hands.append(add_character(late))
	await pass_frames(30)
	for held in hands.slice(1):
		check_near(await head_of(held), 80.0, 3.0)
	rider_of(hands[0]).play_seated(null)
	await pass_frames(50)
	check(rider_of(hands[1]).play_seated("reload", true))
	await pass_frames(50)
	for held in hands.slice(2):
		check_near(await head_of(held), calm, 1.0, "a client's call stays there")


func text(string):
	return [string.length()] + Array(string.to_utf8_buffer())


func action_bytes(clip, speed = 1.0):
	var speed_bytes = Array(PackedFloat32Array([speed]).to_byte_array())
	return [PROTOCOL, 5, 1, 1] + text("Alice") + [0] + text(clip) + speed_bytes + [0]


func tags_bytes(number, count):
	var bytes = [PROTOCOL, 1, number, 1] + text("Alice") + [6, 0, count]
	for index in count:
		bytes += text("T%d" % index)
	return bytes


## Alice's hands are the second node that the server has numbered.
func aim_bytes():
	return [PROTOCOL, 4, 2, 99, 0, 2, 0]


func send(peer, packet):
	games[peer].get_node("RideAndWieldHub").rpc_id(1, "take_reliable", PackedByteArray(packet))


func check_dropped(peer, packets, warning):
	await arm()
	expect_warning(warning)
	for packet in packets:
		send(peer, packet)
	await pass_frames(30)
	for held in hands:
		check_eq([action_of(held), held.tags.size(), held.aim_pitch], ["", 0, 0.0])
	hands[0].replicate_presentation = true
	for packet in [action_bytes("wave"), tags_bytes(100, 2), aim_bytes()]:
		send(1, packet)
	await pass_frames(30)
	check_eq([action_of(hands[2]), hands[2].tags.size()], ["wave", 2], "sound ones work")
	check_near(hands[2].aim_pitch, PI / 4, 0.001)


func test_a_bystander_cannot_speak_for_another_player():
	var packets = [action_bytes("wave"), tags_bytes(1, 2), aim_bytes()]
	await check_dropped(2, packets, "does not control that node")


func test_malformed_messages_change_nothing():
	var packets = [
		action_bytes("wave", NAN),
		action_bytes("w".repeat(121)),
		action_bytes("wave").slice(0, -1),
		tags_bytes(1, 33),
		aim_bytes() + [0],
		[PROTOCOL, 5, 1, 1] + text("Alice") + [3] + text("reload") + [1],
	]
	await check_dropped(1, packets, "it is malformed")


func test_an_oversized_message_changes_nothing():
	await check_dropped(1, [action_bytes("wave") + range(4096)], "over the size limit")


func test_a_server_that_has_it_off_takes_no_action_or_aim():
	hands[0].replicate_presentation = false
	await check_dropped(1, [action_bytes("wave"), aim_bytes()], "`replicate_presentation` is off")
