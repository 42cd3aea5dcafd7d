extends "res://support/mount_case.gd"
## MountUtils.save_state and load_state.

const FIXTURE = "res://fixtures/save_version_1.json"

var level


func before_each():
	level = make_level()


func make_level():
	var made = Node3D.new()
	var truck = add(made, build_mount([Vector3.ZERO, Vector3.RIGHT]), "Truck")
	seat(truck).shuffle_targets = [seat(truck, 1)]
	add(made, build_mount(), "Trailer", Vector3(0, 0, 2))
	for rider_name in ["Ada", "Zoë's ☃"]:
		add(add(made, Node3D.new(), rider_name, Vector3.LEFT), RiderComponent.new(), "Rider")
	return add(self, made, "Level")


func rider_in(root, rider_name = "Ada"):
	return root.get_node(rider_name + "/Rider")


func seat_path(root, rider_name = "Ada"):
	var held = rider_in(root, rider_name).get_occupied_seat()
	return str(root.get_path_to(held)) if held else ""


func check_fixture_state(root):
	var truck = root.get_node("Truck")
	check_eq([seat_path(root), seat_path(root, "Zoë's ☃")], ["Truck/Seat0", "Trailer/Seat0"])
	check(rider_in(root).is_driving() and mountable(truck).is_linked_to(root.get_node("Trailer")))
	check_eq(
		[mountable(truck).locked, seat(truck).locked, seat(truck, 1).locked], [true, false, true]
	)


func test_the_version_1_fixture_loads_and_is_what_saving_writes():
	var text = FileAccess.get_file_as_string(FIXTURE)
	check_eq(MountUtils.load_state(level, text), PackedStringArray())
	check_fixture_state(level)
	check_eq(JSON.parse_string(MountUtils.save_state(level)), JSON.parse_string(text))


func test_ordinary_re_savings_load_alike():
	var text = FileAccess.get_file_as_string(FIXTURE)
	var extended = JSON.parse_string(text)
	extended.gold = 7
	extended.riders[0].mood = "calm"
	for variant in [
		String.chr(0xFEFF) + text, text.replace("\n", "\r\n"), JSON.stringify(extended, "\t", true)
	]:
		var fresh = make_level()
		check_eq(MountUtils.load_state(fresh, variant), PackedStringArray())
		check_fixture_state(fresh)


func test_each_phase_is_saved_as_where_it_was_heading():
	var rider = rider_in(level)
	var truck = level.get_node("Truck")
	var steps = [
		[rider.check_mount.bind(truck), ""],
		[rider.request_mount.bind(truck), "Truck/Seat0"],
		[rider.check_dismount, "Truck/Seat0"],
		[rider.request_shuffle.bind(seat(truck, 1)), "Truck/Seat1"],
		[rider.request_dismount, ""],
	]
	for step in steps:
		check(step[0].call().ok)
		await ticks(5)
		var fresh = make_level()
		check_eq(MountUtils.load_state(fresh, MountUtils.save_state(level)), PackedStringArray())
		check_eq([seat_path(fresh), rider_in(fresh).is_seated()], [step[1], step[1] != ""])
		await ticks(SLIDE_TICKS)


func test_loading_over_a_running_game_swaps_seats_and_turns_links_round():
	var empty = MountUtils.save_state(level)
	sit(rider_in(level), seat(level.get_node("Trailer")))
	rider_in(level, "Zoë's ☃").request_mount(level.get_node("Truck"))
	mountable(level.get_node("Truck")).link_to_mount(level.get_node("Trailer"))
	var outsider = sit(make_rider(), seat(make_mount()))
	check_eq(
		MountUtils.load_state(level, FileAccess.get_file_as_string(FIXTURE)), PackedStringArray()
	)
	check_fixture_state(level)
	var heard = record(rider_in(level))
	MountUtils.load_state(level, MountUtils.save_state(level))
	check_eq(heard, [], "a rider who is in the right seat is left alone")
	MountUtils.load_state(level, empty)
	check_eq([MountUtils.save_state(level), outsider.is_seated()], [empty, true])


func test_text_that_cannot_be_read_changes_nothing_and_names_the_cause():
	var text = FileAccess.get_file_as_string(FIXTURE)
	sit(rider_in(level), seat(level.get_node("Trailer")))
	var before = MountUtils.save_state(level)
	var causes = {
		"truncated": text.left(-20),
		"malformed": text.replace("true", "yes"),
		"newer": text.replace('"version": 1', '"version": 2'),
		"16 MiB": text + " ".repeat(16 << 20),
		"mounts[1].locked": text.replace("true", "1"),
	}
	for cause in causes:
		var problems = MountUtils.load_state(level, causes[cause])
		check(problems.size() == 1 and cause in problems[0], str(problems))
	check_eq(MountUtils.load_state(null, text).size(), 1)
	check_eq(MountUtils.save_state(level), before)
	expect_warning("`root` is null")
	check_eq(MountUtils.save_state(null), "")


func test_generated_names_are_warned_of():
	var unnamed = Node3D.new()
	level.add_child(unnamed)
	sit(add(unnamed, RiderComponent.new()), seat(level.get_node("Truck")))
	expect_warning("generated names")
	check("@" in MountUtils.save_state(level))


func test_an_entry_whose_node_is_gone_or_outside_the_root_is_reported_and_the_rest_load():
	var outsider = make_rider()
	var state = JSON.parse_string(FileAccess.get_file_as_string(FIXTURE))
	state.riders.append({path = "../Player", seat = "Truck/Seat1"})
	level.get_node("Zoë's ☃").free()
	var problems = MountUtils.load_state(level, JSON.stringify(state))
	check(problems.size() == 2 and "Zoë's ☃" in problems[0], str(problems))
	check(rider_in(level).is_driving() and not outsider.is_mounted())
