extends "res://support/mount_case.gd"
## Finite work loses no signal, however long or wide it is.

const Wielder = preload("res://support/wielder.gd")
const MANY = 100_000

var heard = 0


func test_a_long_chain_of_handlers_runs_to_its_end():
	var rider = make_rider()
	var go_on = func(_tag):
		heard += 1
		if heard < MANY:
			rider.notify_mount_event(&"Game.Step")
	sit(rider, seat(make_mount()))
	rider.mount_event.connect(go_on)
	rider.notify_mount_event(&"Game.Step")
	check_eq(heard, MANY)


func test_bulk_work_deep_among_handlers_is_all_signalled():
	var rider = make_rider()
	var retry = func(_result):
		heard += 1
		for _call in 1 if heard < 6 else 3000 if heard == 6 else 0:
			rider.request_mount(null)
	rider.request_failed.connect(retry)
	rider.request_mount(null)
	check_eq(heard, 3006)


func test_every_change_of_item_in_a_frame_is_signalled():
	var held = Wielder.new(self).held
	await frames(1)
	var items = []
	held.item_changed.connect(func(item, _previous): items.append(item))
	for _change in 200:
		held.set_item(Wielder.item())
	await frames(1)
	check_eq([items.size(), items.back()], [200, held.item])


func test_a_long_chain_of_equips_shows_its_last_item():
	var held = Wielder.new(self).held
	await frames(1)
	var go_on = func(_item, _previous):
		heard += 1
		if heard < 2000:
			held.equip(Wielder.item())
	held.item_changed.connect(go_on)
	held.equip(Wielder.item())
	check_eq([heard, held.get_world_item().get_child(0).mesh], [2000, held.item.world_mesh])
