extends "res://support/slot_case.gd"
## A held item on the manual clock: its ticks, its bytes and its signals.

const TICK := 1.0 / 30.0
const SIGNALS := ["item_changed", "item_ready", "action_finished", "action_interrupted"]
const KEYS := ["rifle", "pistol", "none", "torch", "shot", "shot", "stop", "stow", "unstow", "aim"]

var items
var shot


func before_each():
	items = {rifle = timed("rifle"), pistol = timed("pistol", 0.0, 0.0), torch = timed("torch")}
	start()


func start():
	use_body({})
	held.clock = HeldItemComponent.CLOCK_MANUAL
	held.equippable_items = items.values()
	var keys = [Vector3(0, 30, 0), Vector3(0, 70, 0)]
	shot = Rigs.clip(actor.model, {"RightLowerArm": keys}, 0.4)
	Wielder.with(shot, {loop_mode = Animation.LOOP_NONE, resource_name = "shot"})
	actor.player.get_animation_library("").add_animation("shot", shot)


func simulate(key = ""):
	match key:
		"rifle", "pistol":
			held.equip(items[key])
		"none":
			held.unequip()
		"torch":
			held.off_hand_item = null if held.off_hand_item else items.torch
		"shot":
			held.play_action("shot", 1.0, true)
		"stop":
			held.stop_action()
		"stow", "unstow":
			held.call(key)
		"aim":
			held.aiming = not held.aiming
	held.advance(TICK)


func run(count, key = ""):
	for tick in count:
		simulate(key if tick == 0 else "")
		await frames(1)


func play(script, most_ticks_back):
	start()
	await frames(1)
	var heard = hear(SIGNALS)
	var history = [held.item_state]
	var trace = []
	for now in script.size():
		var from = maxi(0, now - randi_range(0, most_ticks_back))
		held.item_state = history[from]
		history.resize(from + 1)
		for tick in range(from, now + 1):
			simulate(script[tick])
			history.append(held.item_state)
		await frames(1)
		var place = item_at() if held.get_world_item() else null
		trace.append([history[-1], heard.duplicate(), held.get_aim_amount(), place])
		heard.clear()
	return trace


func test_ticks_that_are_run_again_change_no_bytes_signals_or_poses():
	seed(8)
	var script = range(400).map(func(_tick): return KEYS.pick_random() if randf() < 0.2 else "")
	var plain = await play(script, 0)
	var rewound = await play(script, 9)
	var all_heard = {}
	for tick in script.size():
		check(plain[tick][0].size() <= 64, "at most 64 bytes")
		for line in plain[tick][1]:
			all_heard[line.get_slice(" ", 0)] = true
		if not check_eq(rewound[tick], plain[tick], "tick %d" % tick):
			return
	check_eq(all_heard.size(), SIGNALS.size(), "every signal was heard")


func test_a_draw_and_an_action_wait_for_advance():
	var heard = hear(SIGNALS)
	held.equip(items.rifle)
	await seconds(1.0)
	check_eq([heard, held.is_item_ready()], [["item_changed rifle"], false])
	await run(9)
	check(held.is_item_ready(), "up after its draw_time")
	await seconds(1.0)
	var forearm = func(): return actor.pose.locals[Rigs.bone(actor.model, "RightLowerArm")].basis
	var before = forearm.call()
	await run(6, "shot")
	await seconds(1.0)
	check_eq(held.get_action_animation(), shot)
	check_near(Wielder.degrees_between(before, forearm.call()), 20.0, 0.1, "half-way")
	await run(7)
	check_eq(heard, ["item_changed rifle", "item_ready rifle", "action_finished shot"])


func test_a_rewind_across_an_equip_keeps_the_model_and_kicks_once():
	var empty = held.item_state
	await run(2, "pistol")
	var model = held.get_world_item()
	var rest = item_at()
	held.item_state = empty
	simulate("pistol")
	held.kick()
	await frames(3)
	check(item_at().origin.distance_to(rest.origin) > 0.002, "it kicked")
	for frame in 50:
		held.item_state = empty
		simulate("pistol")
		held.kick()
		await frames(1)
	check_eq(held.get_world_item(), model)
	check_near(item_at().origin, rest.origin, 0.001, "it has come to rest")


func test_an_action_that_is_rolled_away_is_interrupted():
	await run(2, "pistol")
	var before = held.item_state
	var heard = hear(SIGNALS)
	await run(3, "shot")
	held.item_state = before
	await frames(2)
	check_eq([heard, held.get_action_animation()], [["action_interrupted shot"], null])


func test_another_character_that_only_gets_the_bytes_shows_the_same():
	var states = []
	var heard = hear(SIGNALS)
	for key in ["rifle", "shot", "pistol", "shot", "none"]:
		for tick in 15:
			await run(1, key if tick == 0 else "")
			states.append(held.item_state)
	var first = heard.duplicate()
	start()
	heard = hear(SIGNALS)
	for state in states:
		held.item_state = state
		await frames(1)
	check_eq(heard, first)
	check(heard.count("action_finished shot") == 2, "both shots were seen")


func test_a_ride_stows_the_item_whichever_state_is_written_first():
	var rider = add(actor, RiderComponent.new(), "Rider")
	rider.clock = RiderComponent.CLOCK_MANUAL
	var car = make_mount()
	await run(12, "rifle")
	var on_foot = {ride_state = [rider, rider.ride_state], item_state = [held, held.item_state]}
	sit(rider, seat(car))
	await run(4)
	var going_down = held.item_state
	check(held.is_stowed(), "stowed by the seat")
	for order in [["ride_state", "item_state"], ["item_state", "ride_state"]]:
		for property in order:
			on_foot[property][0].set(property, on_foot[property][1])
		check_eq([held.item_state, held.is_item_ready()], [on_foot.item_state[1], true])
		sit(rider, seat(car))
		await run(4)
		check_eq(held.item_state, going_down)


func test_bad_bytes_warn_once_and_change_nothing():
	await run(2, "pistol")
	var state = held.item_state
	var unknown = state.duplicate()
	unknown[0] ^= 1
	var not_a_number = state.duplicate()
	not_a_number.encode_float(16, NAN)
	expect_warning("the bytes are no item's state", 1)
	expect_warning("List every item", 1)
	for bytes in [state.slice(1), state + state, not_a_number, unknown]:
		held.item_state = bytes
		check_eq(held.item_state, state)
	held.item_state = PackedByteArray()
	check_eq(held.item, null)


func test_the_clock_can_change_in_mid_draw():
	var heard = hear(SIGNALS)
	await run(3, "rifle")
	held.clock = HeldItemComponent.CLOCK_PHYSICS
	await until(held.is_item_ready)
	expect_warning("advance() did nothing. Set `clock`", 1)
	held.advance(TICK)
	check_eq(held.item_state, PackedByteArray())
	check_eq(heard[0], "item_changed rifle")
