extends TestCase

const Clips := preload("res://support/clips.gd")

const LEFT := &"Mount.Entry.Left"
const RIGHT := &"Mount.Entry.Right"
const DRIVER := &"Mount.Role.Driver"
const PASSENGER := &"Mount.Role.Passenger"


func _enter(properties := {}) -> MountAnimationEntry:
	return Clips.entry(Clips.ENTER, Clips.blank(), properties)


func _winner(clips: MountAnimationSet, side: StringName, role: StringName, tags := []) -> int:
	var found := clips.find_entry(Clips.ENTER, side, role, tags)
	return clips.entries.find(found) if found else -1


func test_the_most_specific_entry_wins() -> void:
	var clips := (
		Clips
		. set_of(
			[
				_enter(),
				_enter({entry_tags = [LEFT]}),
				_enter({entry_tags = [RIGHT]}),
				_enter({entry_tags = [LEFT], role_tags = [DRIVER]}),
				Clips.entry(Clips.EXIT, Clips.blank()),
			]
		)
	)
	check_eq(_winner(clips, LEFT, DRIVER), 3)
	check_eq(_winner(clips, LEFT, PASSENGER), 1)
	check_eq(_winner(clips, &"Mount.Entry.Rear", DRIVER), 0)
	check_eq(_winner(clips, &" mount.entry.RIGHT.High ", &""), 2)
	check_eq(clips.find_entry(Clips.EXIT), clips.entries[4])
	check_eq(clips.find_entry(Clips.SHUFFLE), null)
	check_eq(clips.validate(), PackedStringArray())


func test_a_side_beats_a_role_which_beats_a_query_whatever_the_priority() -> void:
	var hurt := Clips.query({all_of = ["State.Hurt"]})
	var clips := (
		Clips
		. set_of(
			[
				_enter({priority = 99, context_query = MountTagQuery.new()}),
				_enter({priority = 9, context_query = hurt}),
				_enter({priority = 5, role_tags = [DRIVER], context_query = hurt}),
				_enter({entry_tags = [LEFT]}),
			]
		)
	)
	check_eq(_winner(clips, LEFT, DRIVER, ["State.Hurt"]), 3)
	check_eq(_winner(clips, RIGHT, DRIVER, ["State.Hurt.Leg"]), 2)
	check_eq(_winner(clips, RIGHT, PASSENGER, ["State.Hurt"]), 1)
	check_eq(_winner(clips, RIGHT, DRIVER), 0)


func test_ties_go_to_priority_then_order_past_empty_slots_and_phases() -> void:
	var no_phase := Clips.entry(&"", Clips.blank(), {priority = 9})
	var clips := Clips.set_of(
		[null, no_phase, _enter(), _enter({priority = 1}), _enter({priority = 1})]
	)
	check_eq(_winner(clips, LEFT, DRIVER), 3)
	check_eq(clips.find_entry(&""), null)


func test_a_query_needs_every_clause_and_one_alternative() -> void:
	var alternatives := [Clips.query({all_of = ["E"]}), null, Clips.query({all_of = ["F"]})]
	var query := Clips.query(
		{all_of = ["A"], any_of = ["B", "C"], none_of = ["D"], alternatives = alternatives}
	)
	check(query.matches(["A.X", "C", "F"]))
	for tags: Array in [["C", "F"], ["A", "F"], ["A", "C", "F", "D.X"], ["A", "C"]]:
		check(not query.matches(tags), str(tags))
	check(MountTagQuery.new().matches([]))


func test_a_query_that_holds_itself_still_answers() -> void:
	var query := Clips.query({all_of = ["A"]})
	query.alternatives.assign([query, query])
	check(query.matches(["A"]))
	check(not query.matches(["B"]))
	query.alternatives.clear()


func test_validate_names_the_entry_and_the_property() -> void:
	var cases := {
		"phase_tag": Clips.entry(&"Mount.Phase.Entre", Clips.blank()),
		"entry_tags": Clips.entry(Clips.SEATED, Clips.blank(), {entry_tags = [LEFT]}),
		"never win": Clips.entry(Clips.EXIT, Clips.blank()),
		"no clip": Clips.entry(Clips.ENTER, null),
		"animation_path": Clips.entry(Clips.ENTER, null, {animation_path = "res://none.res"}),
		"play_rate": _enter({play_rate = 0.0}),
		"blend_in": _enter({blend_in = -1.0}),
		"attach_fraction": _enter({attach_fraction = NAN}),
		"start_section": _enter({start_section = "Climb"}),
		"outside the clip": _enter({events = [Clips.event(&"Game.Step", 3.0)]}),
		"no tag": _enter({events = [MountEvent.new()]}),
		"end_time": _enter({events = [Clips.event(&"A.Open", 0.5, &"A.Shut", 0.1)]}),
		"warp_windows[0]": _enter({warp_windows = [MountWarpWindow.new()]}),
	}
	for wanted: String in cases:
		var problems := (
			Clips.set_of([Clips.entry(Clips.EXIT, Clips.blank()), cases[wanted]]).validate()
		)
		if check_eq(problems.size(), 1, wanted):
			check(problems[0].begins_with("entry 1") and wanted in problems[0], problems[0])


func test_a_new_entry_has_the_documented_defaults() -> void:
	var entry := MountAnimationEntry.new()
	check_eq([entry.play_rate, entry.use_motion_warping, entry.priority], [1.0, true, 0])
	check_near(entry.attach_fraction, 0.55, 0.0001)
	check(not MountAnimationSet.new().fall_through)
	check_eq(ProjectSettings.get_setting("ride_and_wield/mounts/default_animation_set"), "")
