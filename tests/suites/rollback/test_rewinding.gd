extends "res://support/rollback_case.gd"
## A game whose ticks are run again at random, against the same game with no rewinds.

const KEYS := [
	"mount", "mount", "walk", "walk", "displace", "shuffle", "out", "out", "bail", "cancel"
]
const LENGTH := 200


func script_of(seed_number):
	var random = RandomNumberGenerator.new()
	random.seed = seed_number
	# It opens with a race for the same seat, whose winner then shuffles across.
	var script = [{0: "mount_0", 2: "mount_0"}]
	for tick in 70:
		script.append({0: "shuffle"} if tick > 55 else {})
	script.append({1: "walk", 2: "walk", 3: "walk"})
	for tick in LENGTH:
		var keys = {}
		for index in 4:
			if random.randf() < 0.06:
				keys[index] = KEYS[random.randi() % KEYS.size()]
		script.append(keys)
	return script


## For each frame: the values of the state, the layers and the signals of each node.
func play(script, style, most_ticks_back):
	await start_game(style, style == RiderComponent.STYLE_NATURAL)
	var heard = riders.map(func(rider): return record(rider, SIGNALS))
	heard.append(record(mountable(car)))
	heard.append(record(seat(car).get_node("Entry"), ["door_changed"]))
	var random = RandomNumberGenerator.new()
	var history = [save()]
	var trace = []
	for now in script.size():
		var from = maxi(0, now - random.randi_range(0, most_ticks_back))
		if most_ticks_back > 0:
			var shuffled = history[from].duplicate()
			seed(now)
			shuffled.shuffle()
			restore(shuffled)
		history.resize(from + 1)
		for tick in range(from, now + 1):
			simulate(script[tick])
			history.append(save())
		var frame = {
			values = history[-1].map(func(entry): return entry[2]),
			masks = riders.map(func(rider): return rider.get_parent().collision_mask),
			phases = riders.map(func(rider): return rider.get_phase()),
		}
		await frames(1)
		frame.heard = heard.map(func(lines): return lines.duplicate())
		# The mount hears of its riders in the order in which they first changed.
		frame.heard[4].sort()
		heard.map(func(lines): lines.clear())
		trace.append(frame)
	return trace


## Returns how many phases the riders were in.
func compare(script, style):
	var plain = await play(script, style, 0)
	var rewound = await play(script, style, 9)
	var phases = {}
	for tick in plain.size():
		for phase in plain[tick].phases:
			phases[phase] = true
		for index in plain[tick].values.size():
			var value = plain[tick].values[index]
			if value is PackedByteArray:
				check(value.size() <= 64, "at most 64 bytes")
			if not check_eq(rewound[tick].values[index], value, "tick %d, %d" % [tick, index]):
				return
		if not check_eq(rewound[tick], plain[tick], "tick %d" % tick):
			return
	return phases.size()


func test_slides_are_the_same_however_they_are_rewound():
	for seed_number in [1, 2]:
		var phases = await compare(script_of(seed_number), RiderComponent.STYLE_SLIDE)
		check_eq(phases, 6, "every phase was rewound")


func test_moves_and_queues_are_the_same_however_they_are_rewound():
	for seed_number in [4, 5]:
		var phases = await compare(script_of(seed_number), RiderComponent.STYLE_NATURAL)
		check_eq(phases, 6, "every phase was rewound")


func test_fainting_is_the_same_however_it_is_rewound():
	var script = []
	# Faints cut two get-ins short, and then the driver faints at the wheel.
	for key in ["faint", "wake", "mount", "faint", "wake", "mount", "faint", "wake", "mount"]:
		script.append_array([{0: key}, {}])
	for key in ["", "", "", "", "", "", "", "", "", "faint", "wake", "faint", "wake"]:
		script.append_array([{0: key}, {}, {}, {}, {}])
	var phases = await compare(script, RiderComponent.STYLE_NATURAL)
	check(phases >= 3, "on foot, getting in and seated")


func test_a_rider_whose_model_turns_apart_is_the_same_however_it_is_rewound():
	turns_model = true
	var phases = await compare(script_of(4), RiderComponent.STYLE_NATURAL)
	check_eq(phases, 6, "every phase was rewound")
