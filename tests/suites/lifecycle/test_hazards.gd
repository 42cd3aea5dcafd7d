extends "res://support/mount_case.gd"
## Other threads, scenes that contain themselves, and huge bad saves.

const OnThread = preload("res://support/on_thread.gd")
const Wielder = preload("res://support/wielder.gd")


func puppet(item):
	var root = Wielder.Rigs.humanoid()
	add(root, HeldItemComponent.new(), "Held").item = item
	return Wielder.scene(root)


func test_a_save_or_a_load_on_a_thread_is_refused_with_a_warning():
	var rider = sit(make_rider(), seat(make_mount()))
	expect_warning("another thread", 2)
	check_eq(OnThread.run(func(): return MountUtils.save_state(self)), "")
	var nobody = '{"version": 1, "mounts": [], "riders": []}'
	check("another thread" in OnThread.run(func(): return MountUtils.load_state(self, nobody))[0])
	check(rider.is_seated())


func test_each_thread_that_calls_is_warned_once_and_changes_nothing():
	var car = make_mount()
	var rider = sit(make_rider(), seat(car))
	var mount = mountable(car)
	var held = Wielder.new(self).held
	var item = Wielder.item()
	var calls = [
		func(): return rider.request_dismount(true).ok,
		func(): return rider.is_seated(),
		func(): return mount.eject_rider(rider),
		func(): return held.equip(item),
		func(): return held.play_action("hold"),
	]
	expect_warning("another thread", calls.size())
	for work in calls:
		check_eq(OnThread.run(func(): return [work.call(), work.call()]), [false, false])
	check_eq([rider.is_seated(), held.item], [true, null])


func test_a_thread_may_build_a_scene_outside_the_tree():
	var build = func():
		var made = build_mount()
		mountable(made).locked = true
		add(made, RiderComponent.new(), "Rider").tags = ["Crew"]
		add(made, HeldItemComponent.new(), "Held").tags = ["Crew"]
		return made
	var built = add(self, OnThread.run(build))
	check(mountable(built).locked and built.get_node("Held").has_tag(&"Crew"))


func test_an_item_whose_scenes_hold_that_item_warns_once():
	var item = Wielder.item({world_mesh = null, first_person_mesh = null})
	item.world_scene = puppet(item)
	item.first_person_scene = item.world_scene
	var actor = Wielder.new(self)
	expect_warning("contains itself")
	check(actor.held.equip(item))
	await frames(3)
	check_eq(actor.find_children("*", "HeldItemComponent", true, false).size(), 3)
	actor.free()
	Wielder.with(item, {world_scene = null, first_person_scene = null})


func test_an_item_may_hold_another_item():
	var sword = Wielder.item()
	var held = Wielder.new(self).held
	var doll = Wielder.item({world_mesh = null, first_person_mesh = null})
	Wielder.with(doll, {world_scene = puppet(sword), first_person_scene = puppet(null)})
	held.equip(doll)
	await frames(3)
	var inner = held.get_world_item().find_child("Held", true, false)
	check_eq(inner.get_world_item().get_child(0).mesh, sword.world_mesh)


func test_the_problems_of_a_huge_bad_save_are_few_and_short():
	var long = "x".repeat(100_000)
	var problems = MountUtils.load_state(self, JSON.stringify({version = 1, mounts = long}))
	check(problems.size() == 1 and problems[0].length() < 400, problems[0].left(400))
	var riders = range(500).map(func(_index): return {path = "Gone", seat = "Gone"})
	riders.push_front({path = long, seat = long})
	var text = JSON.stringify({version = 1, mounts = [], riders = riders})
	problems = MountUtils.load_state(self, text)
	check_eq([problems.size(), problems[-1]], [101, "401 more entries were not restored."])
	check_less(problems[0].length(), 800)
