extends "res://support/presentation_case.gd"
## `replicate_presentation`: the aim, and the values that last.

const STEP = deg_to_rad(0.1)


func values_of(held):
	return [
		held.tags,
		held.aiming,
		held.is_stowed(),
		snappedf(held.pose_weight, 0.01),
		held.off_hand_item,
		Array(held.carried_items),
	]


func change_everything(held):
	held.add_tag("State.Sprinting")
	held.aiming = true
	held.stow()
	held.pose_weight = 0.4
	held.off_hand_item = knife
	held.carried_items = [rifle, knife]


func all_agree_with(held):
	var wanted = values_of(held)
	await soon(func(): return hands.all(func(it): return values_of(it) == wanted))


func test_the_owners_values_reach_every_peer_and_a_late_joiner():
	change_everything(hands[1])
	hands[1].aim_pitch = 0.5
	hands[1].aim_yaw = -1.0
	await all_agree_with(hands[1])
	check(hands[2].get_holstered_item(rifle) != null, "the rifle shows on the back")
	hands.append(add_character(await join()))
	await all_agree_with(hands[1])
	await pass_frames(10)
	for held in hands:
		check_near(Vector2(held.aim_pitch, held.aim_yaw).distance_to(Vector2(0.5, -1)), 0.0, STEP)
	hands[1].unstow()
	hands[1].tags = []
	hands[1].off_hand_item = null
	await all_agree_with(hands[1])


func test_the_servers_values_reach_every_peer_and_a_bystanders_are_refused():
	var before = values_of(hands[0])
	await arm()
	expect_warning("does not control the character")
	change_everything(hands[2])
	check(not hands[2].play_action("wave"))
	hands[2].aim_pitch = 1.0
	await pass_frames(30)
	check_eq([values_of(hands[0]), values_of(hands[1]), hands[0].aim_pitch], [before, before, 0.0])
	hands[2].pose_weight = 1.0
	check_eq(values_of(hands[2]), before, "only the aim and the weight can be set there")
	hands[0].off_hand_item = load(TORCH)
	hands[0].carried_items = [load(TORCH)]
	hands[0].pose_weight = 0.0
	await all_agree_with(hands[0])


func test_nothing_is_sent_while_it_is_off_and_a_peer_that_turns_it_on_catches_up():
	for held in hands:
		held.replicate_presentation = false
	await arm()
	clear_counts()
	for held in hands.slice(0, 2):
		change_everything(held)
		held.unstow()
		held.aim_pitch = 0.3
		held.kick()
		held.play_action("wave")
	await pass_frames(30)
	check_eq(games.map(bytes_sent), [0, 0, 0])
	for held in hands:
		held.replicate_presentation = true
		await pass_frames(20)
	await all_agree_with(hands[0])
	check_near(hands[2].aim_pitch, 0.3, STEP)


func test_a_late_joiner_sees_no_draw_of_an_item_that_was_up_already():
	rifle.draw_time = 1.0
	await arm(rifle)
	check(not hands[2].is_item_ready(), "one who was there sees it")
	await hands[2].item_ready
	var early_node = make_game()
	var late = [add_character(early_node), add_character(await join())]
	await join(early_node)
	for held in late:
		check(held.item == rifle and held.is_item_ready())


func test_changes_to_different_values_cross_and_neither_is_lost():
	hands[1].aiming = true
	hands[0].add_tag("State.Hurt")
	await all_have("aiming", true)
	await all_have("tags", PackedStringArray(["State.Hurt"]))


func test_an_owner_that_never_stops_changing_still_gets_the_servers_item():
	hands[0].equip(rifle)
	for frame in 30:
		hands[1].pose_weight = frame / 30.0
		hands[1].aiming = frame % 2 == 0
		await pass_frames(1)
		check_near(hands[1].pose_weight, frame / 30.0, 1e-6, "its own value is never undone")
		check_eq(hands[1].aiming, frame % 2 == 0)
	check_eq(hands[1].item, rifle)


func test_a_client_fills_its_slots_only_with_what_the_server_allows():
	expect_warning("The server has refused a change")
	hands[1].off_hand_item = load(TORCH)
	hands[1].carried_items = [load(TORCH)]
	await soon(func(): return hands[1].carried_items.is_empty() and not hands[1].off_hand_item)
	await all_agree_with(hands[1])
	hands[0].carried_items = [load(TORCH)]
	await all_agree_with(hands[0])
	hands[1].carried_items = [knife, load(TORCH)]
	await all_agree_with(hands[1])


func test_values_past_the_limits_are_cut_with_a_warning():
	expect_warning("only the first 8 of `carried_items`")
	expect_warning("Some `tags` do not reach other peers")
	hands[1].carried_items = range(9).map(func(_index): return knife)
	hands[1].tags = ["A", "B".repeat(61)]
	await pass_frames(30)
	check_eq([hands[2].carried_items.size(), Array(hands[2].tags)], [8, ["A"]])
	check_eq([hands[1].carried_items.size(), hands[1].tags.size()], [9, 2])


func test_the_aim_is_smooth_and_costs_under_300_bytes_a_second_and_nothing_at_rest():
	await arm()
	clear_counts()
	var seen = []
	for frame in 180:
		hands[1].aim_pitch = frame * 0.005
		hands[1].aim_yaw = frame * -0.008
		await pass_frames(1)
		seen.append(hands[2].aim_pitch)
	for game in games.slice(0, 2):
		note("%d bytes a second" % (bytes_sent(game) / 3))
		check(bytes_sent(game) > 0)
		check_less(bytes_sent(game) / 3.0, 300.0)
	# With no smoothing every frame would be uneven. A busy machine's sockets lose a sample or two.
	var is_uneven = func(frame): return absf(seen[frame] - seen[frame - 1] - 0.005) > 0.003
	check_less(range(40, 180).filter(is_uneven).size(), 28)
	await pass_frames(40)
	clear_counts()
	await pass_frames(60)
	check_eq(games.map(bytes_sent), [0, 0, 0])


func test_the_last_aim_arrives_though_every_unreliable_packet_is_lost():
	for loss in [0.3, 1.0]:
		for game in games:
			wire(game).loss = loss
			wire(game).jitter = 8
		for frame in 30:
			hands[1].aim_pitch = sin(frame * loss)
			await pass_frames(1)
		await pass_frames(80)
		for held in hands:
			check_near(held.aim_pitch, hands[1].aim_pitch, STEP / 2)


func test_the_servers_own_character_aims_and_a_new_controller_takes_over():
	var guards = await everywhere(games, add_character.bind("Guard", 1))
	for peer in [0, 2]:
		for guard in guards:
			guard.controlling_peer = id(games[peer])
		guards[peer].aim_yaw = 0.2 + peer * 0.3
		await pass_frames(50)
		for guard in guards:
			check_near(guard.aim_yaw, 0.2 + peer * 0.3, STEP)
