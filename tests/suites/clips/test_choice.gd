extends "res://support/ride_case.gd"

const OnThread := preload("res://support/on_thread.gd")
const SETTING := "ride_and_wield/mounts/default_animation_set"
const CLIP_FILE := "user://choice_clip.res"
const SET_FILE := "user://choice_set.tres"
const SCENE_FILE := "user://choice_scene.tscn"


func after_each() -> void:
	ProjectSettings.set_setting(SETTING, "")
	for file: String in [CLIP_FILE, SET_FILE, SCENE_FILE]:
		DirAccess.remove_absolute(file)


func _named(label: String, phase := Clips.ENTER, properties := {}) -> MountAnimationEntry:
	return turning(phase, [30], properties.merged({resource_name = label}), 0.2)


func _chosen(options := {}) -> String:
	start_get_in(options)
	var entry := rider.get_active_entry()
	rider.cancel_transition()
	return entry.resource_name if entry else "slide"


func test_the_seats_set_beats_the_mounts_the_riders_and_the_projects() -> void:
	ResourceSaver.save(Clips.set_of([_named("project")]), SET_FILE)
	check_eq(_chosen(), "slide")
	ProjectSettings.set_setting(SETTING, SET_FILE)
	check_eq(_chosen(), "project")
	for owner_of_set: Array in [[rider, "rider"], [mountable, "mount"], [seat, "seat"]]:
		owner_of_set[0].animation_set = Clips.set_of([_named(owner_of_set[1])])
		check_eq(_chosen(), owner_of_set[1])


func test_a_set_with_no_match_slides_unless_it_falls_through() -> void:
	use([_named("rider")])
	seat.animation_set = Clips.set_of([_named("seat", Clips.EXIT)])
	check_eq(_chosen(), "slide")
	seat.animation_set.fall_through = true
	check_eq(_chosen(), "rider")


func test_a_wrong_project_setting_warns_once_and_slides() -> void:
	ProjectSettings.set_setting(SETTING, "res://nowhere.tres")
	expect_warning(SETTING)
	check_eq([_chosen(), _chosen()], ["slide", "slide"])


func test_the_side_and_the_role_come_from_the_way_in_and_the_seat() -> void:
	use(
		[
			_named("right", Clips.ENTER, {entry_tags = ["Mount.Entry.Right"]}),
			_named("left", Clips.ENTER, {entry_tags = ["Mount.Entry.Left"]}),
			_named(
				"driver",
				Clips.ENTER,
				{entry_tags = ["Mount.Entry.Left"], role_tags = ["Mount.Role.Driver"]}
			),
		]
	)
	rider.reach = 10.0
	check_eq([_chosen(), _chosen({seat = other_seat})], ["driver", "right"])
	seat.role = "Mount.Role.Passenger"
	check_eq(_chosen(), "left")


func test_a_query_sees_the_riders_the_mounts_and_the_requests_tags() -> void:
	use([_named("all", Clips.ENTER, {context_query = Clips.query({all_of = ["A", "B", "C"]})})])
	rider.add_tag("A")
	check_eq(_chosen({tags = ["C"]}), "slide")
	mountable.add_tag("B")
	check_eq([_chosen(), _chosen({tags = ["C"]})], ["slide", "all"])


func test_a_clip_comes_from_the_resource_then_the_name_then_the_path() -> void:
	Rigs.player(model).get_animation_library("").add_animation("nod", Clips.head_turn(model, [40]))
	ResourceSaver.save(Clips.head_turn(model, [60]), CLIP_FILE)
	var entry := turning(Clips.ENTER, [20], {animation_name = "nod", animation_path = CLIP_FILE})
	use([entry])
	for step: Array in [
		[20.0, "animation", null], [40.0, "animation_name", ""], [60.0, "priority", 0]
	]:
		start_get_in()
		await seconds(0.5)
		check_near(head_turn(), step[0], 0.01)
		rider.cancel_transition()
		entry.set(step[1], step[2])


func test_a_soft_clip_loads_in_the_background_once_its_mount_is_in_the_tree() -> void:
	ResourceSaver.save(Clips.head_turn(model, [60]), CLIP_FILE)
	var bench := Node3D.new()
	var clips := Clips.set_of([Clips.entry(Clips.ENTER, null, {animation_path = CLIP_FILE})])
	bench.add_child(Clips.with(MountableComponent.new(), {animation_set = clips}))
	var status := ResourceLoader.load_threaded_get_status.bind(CLIP_FILE)
	check_eq(status.call(), ResourceLoader.THREAD_LOAD_INVALID_RESOURCE)
	add_child(bench)
	check(status.call() != ResourceLoader.THREAD_LOAD_INVALID_RESOURCE, "requested")
	while status.call() == ResourceLoader.THREAD_LOAD_IN_PROGRESS:
		await frames(1)
	check(ResourceLoader.has_cached(CLIP_FILE))
	bench.free()
	check_eq(status.call(), ResourceLoader.THREAD_LOAD_INVALID_RESOURCE, "let go with the node")


func test_a_scene_that_holds_every_resource_loads_on_a_thread() -> void:
	var properties := {
		context_query = Clips.query({alternatives = [Clips.query({none_of = ["A"]})]}),
		events = [Clips.event(Clips.DOOR_OPEN, 0.05, Clips.DOOR_CLOSE, 0.1)],
		warp_windows = [Clips.window(MountWarpWindow.TARGET_SEAT, 0.0, 0.2)],
	}
	var clips := Clips.set_of(
		[_named("saved", Clips.ENTER, properties), _named("sit", Clips.SEATED)]
	)
	var bench := Node3D.new()
	var settings := {
		animation_set = clips,
		custom_posture = MountPosture.new(),
		anim_layer = Clips.packed(PoseLayer3D.new())
	}
	for part: Node in [MountableComponent.new(), Clips.with(MountSeat3D.new(), settings)]:
		bench.add_child(part, true)
		part.owner = bench
	ResourceSaver.save(Clips.packed(bench), SCENE_FILE)
	var loaded := OnThread.load_resource(SCENE_FILE)
	check(loaded is PackedScene)
	bench = loaded.instantiate()
	add_child(bench)
	check_eq(_chosen({mount = bench, seat = null}), "saved")
	check_eq(bench.get_child(1).animation_set.entries[0].events[0].end_tag, Clips.DOOR_CLOSE)


func test_each_fault_gives_one_warning_that_names_the_entry_and_the_rider_gets_in() -> void:
	var foreign := Clips.head_turn(model, [30], 0.2)
	foreign.track_set_path(0, ^"Rig/Skeleton3D:Tentacle")
	var faults := [
		["it has no clip", {animation = null}],
		['animation_name "dance"', {animation = null, animation_name = "dance"}],
		["animation_path", {animation = null, animation_path = "res://nowhere.res"}],
		["the clip was made for another rig", {animation = foreign}],
		["the clip has no enabled track", {animation = Clips.blank(0.2)}],
		['start_section "Climb"', {start_section = "Climb"}],
		["play_rate is 0", {play_rate = 0.0}],
		["play_rate is NaN", {play_rate = NAN}],
		["the event Game.Late", {events = [Clips.event(&"Game.Late", 9.0)]}],
	]
	for fault: Array in faults:
		expect_warning('rider\'s animation_set, entry 1 ("bad"): ' + fault[0])
		use([null, Clips.with(_named("bad"), fault[1])])
		for repeat in 2:
			await get_in()
			check_at(seat.global_transform, fault[0])
			await get_out()
	check_eq(events.count(&"Game.Late"), 2)


func test_an_entry_with_no_phase_warns_once_and_the_rider_slides() -> void:
	expect_warning("entry 1 (Enter): phase_tag names no phase")
	use([null, turning(&"Enter", [10])])
	for ride in 2:
		await get_in()
		await get_out()


func test_a_missing_clip_lists_near_matches() -> void:
	expect_warning("The nearest clips are: idle")
	use([Clips.entry(Clips.SEATED, null, {animation_name = "idle_Loop"})])
	await get_in()
