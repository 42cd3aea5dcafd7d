extends "res://support/network_case.gd"
## Items and clips across peers, with no skeletons on the server. Lists are [server, owner, other].

const Clips = preload("res://support/clips.gd")
const Rigs = preload("res://support/rigs.gd")
const Wielder = preload("res://support/wielder.gd")
const TORCH = "res://fixtures/torch.tres"

var games
var cars
var riders
var hands
## Made in code, so it has no path and is known by its place in the list.
var knife = Wielder.item()


func before_each():
	games = [host(), await join(null, 4), await join(null, 4)]
	cars = await everywhere(games, add_car)
	riders = await everywhere(games, add_character)
	hands = riders.map(hands_of)
	await pass_frames(6)


func add_character(game):
	var rider = add_player(game, "Alice", id(games[1]))
	if game != server:
		add(rider.get_parent(), Rigs.humanoid(), "Model")
	add(rider.get_parent(), HeldItemComponent.new(), "Hands").equippable_items = [null, knife]
	return rider


func hands_of(rider):
	return rider.get_parent().get_node("Hands")


func all_hold(item):
	return await soon(func(): return hands.all(func(hand): return hand.item == item))


func give_clips(rider):
	var model = rider.get_parent().get_node_or_null("Model")
	var make = func(length):
		return Clips.head_turn(model, [40, 40], length) if model else Clips.blank(length)
	var events = [
		Clips.event("Game.Step", 0.2),
		Clips.event(MountTags.event_door_open(), 0.1, MountTags.event_door_close(), 0.9)
	]
	rider.animation_set = (
		Clips
		. set_of(
			[
				Clips.entry(MountTags.phase_enter(), make.call(1.0), {events = events}),
				Clips.entry(
					MountTags.phase_enter(),
					make.call(2.0),
					{context_query = Clips.query({all_of = ["State.Hurt"]})}
				),
				Clips.entry(MountTags.phase_seated(), make.call(1.0)),
			]
		)
	)


func test_what_the_server_equips_reaches_everyone_and_late_joiners():
	check(hands[0].equip(load(TORCH)))
	await all_hold(load(TORCH))
	var late = hands_of(add_character(await join()))
	await soon(func(): return late.item == load(TORCH))
	hands[0].unequip()
	await all_hold(null)


func test_the_owner_predicts_listed_items_and_nobody_else_may():
	var heard = record(hands[1], ["item_changed"])
	check(hands[1].equip(knife) and hands[1].item == knife)
	await all_hold(knife)
	await pass_frames(10)
	check_eq(heard.size(), 1)
	expect_warning("only what `equippable_items` lists")
	expect_warning("does not control the character")
	check(not hands[1].equip(load(TORCH)))
	hands[2].unequip()
	check_eq(hands[2].item, knife)
	hands[1].unequip()
	await all_hold(null)


func test_an_item_that_the_server_does_not_list_is_reverted():
	hands[0].equip(knife)
	await all_hold(knife)
	hands[1].equippable_items.append(load(TORCH))
	var on_server = record(hands[0], ["item_changed"])
	check(hands[1].equip(load(TORCH)))
	await all_hold(knife)
	check_eq(on_server, [])


## Gives the server an item of that path, which nobody has in memory as a file of that name.
func equip_as(path):
	var item = Wielder.item()
	item.set_path_cache(path)
	hands[0].equip(item)
	await pass_frames(10)


func test_a_client_loads_only_files_that_are_item_configs():
	var binary = "res://.godot/network_test_item.res"
	var trap = "res://.godot/network_test_trap.tres"
	ResourceSaver.save(Wielder.item(), binary)
	for path in [TORCH, binary]:
		await equip_as(path)
		check_eq(hands[2].item.resource_path, path)
	var file = FileAccess.open(trap, FileAccess.WRITE)
	file.store_string(
		'[gd_resource type="Resource" format=3]\nThis would be an error if it were loaded.'
	)
	file.close()
	expect_warning("is no item config here", 2)
	await equip_as(trap)
	check_eq(hands[2].item, null)
	for path in [binary, trap]:
		DirAccess.remove_absolute(path)


func test_every_peer_derives_the_same_notifies_doors_and_pose():
	riders.map(give_clips)
	hands[0].equip(knife)
	var heard = riders.map(func(rider): return record(rider, ["mount_event"]))
	riders[1].request_mount(cars[1])
	await pass_frames(90)
	var events = ["DoorOpen", "Game.Step", "Attach", "DoorClose", "Finished"].map(
		func(tag): return "mount_event " + tag
	)
	check_eq(heard, [events, events, events])
	var late = await join()
	add_car(late)
	var seen = add_character(late)
	give_clips(seen)
	await soon(seen.is_seated)
	for rider in [riders[1], riders[2], seen]:
		check_eq(rider.get_active_entry(), rider.animation_set.entries[2])
		check(hands_of(rider).item == knife and hands_of(rider).is_stowed())


func test_the_servers_clip_wins_and_a_peer_without_it_slides_for_as_long():
	give_clips(riders[0])
	give_clips(riders[1])
	riders[0].add_tag("State.Hurt")
	riders[1].request_mount(cars[1])
	check_eq(riders[1].get_active_entry(), riders[1].animation_set.entries[0])
	await pass_frames(100)
	check_eq(
		[riders[1].get_active_entry(), riders[2].get_active_entry()],
		[riders[1].animation_set.entries[1], null]
	)
	check_eq(riders.map(func(rider): return rider.get_phase()), [1, 1, 1])
	await pass_frames(35)
	check(riders.all(func(rider): return rider.is_seated()))


func test_loading_a_save_on_the_server_reaches_the_clients():
	sit(riders[0], seat(cars[0], 1))
	var saved = MountUtils.save_state(server)
	riders[0].request_dismount(true)
	sit(riders[0], seat(cars[0]))
	await soon(riders[2].is_driving)
	MountUtils.load_state(server, saved)
	await soon(func(): return riders.all(func(rider): return seat_name(rider) == "Car/Seat1"))


func test_a_component_that_is_given_another_actor_is_known_by_that_actor():
	var bobs = await everywhere(games, func(game): return add_player(game, "Bob", id(games[2])))
	for index in games.size():
		add(bobs[index].get_parent(), Rigs.humanoid(), "Model")
		hands[index].actor = bobs[index].get_parent()
	await pass_frames(12)
	check(hands[2].equip(knife), "the new actor's peer controls it")
	await all_hold(knife)
	var late = await join()
	var bob = add_player(late, "Bob", id(games[2])).get_parent()
	add(bob, Rigs.humanoid(), "Model")
	var late_hands = add(bob, HeldItemComponent.new(), "Hands")
	late_hands.equippable_items = [null, knife]
	await soon(func(): return late_hands.item == knife)
