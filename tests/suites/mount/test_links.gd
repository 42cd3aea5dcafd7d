extends "res://support/mount_case.gd"
## Linked mounts.

var truck
var trailer


func before_each():
	truck = add(self, build_mount(), "Truck")
	trailer = build_mount()
	seat(trailer).role = MountTags.role_passenger()
	add(self, trailer, "Trailer", Vector3(0, 0, 2))


func test_linking_moves_nothing_and_reads_the_same_from_either_end():
	var heard = record(mountable(trailer), ["link_changed"])
	check(
		(
			mountable(trailer).link_to_mount(truck)
			and mountable(trailer).link_to_mount(mountable(truck))
		)
	)
	check(mountable(trailer).is_linked_to(truck) and mountable(truck).is_linked_to(trailer))
	check_eq([trailer.get_parent(), trailer.position], [self, Vector3(0, 0, 2)])
	check_eq(mountable(trailer).get_linked_root(), mountable(truck))
	check_eq(mountable(trailer).get_linked_mountables(false), [mountable(truck)])
	check(mountable(trailer).unlink_from_mount() and not mountable(trailer).unlink_from_mount())
	check_eq(
		[mountable(trailer).get_linked_root(), mountable(trailer).linked_parent],
		[mountable(trailer), null]
	)
	check_eq(heard, ["link_changed Mountable", "link_changed null"])


func test_loops_and_non_mounts_are_refused():
	mountable(trailer).link_to_mount(truck)
	for parent in [trailer, truck, self, null]:
		check(not mountable(truck).link_to_mount(parent))
	check(not mountable(trailer).link_to_mount(self))
	check_eq(mountable(trailer).linked_parent, truck)


func test_assigning_linked_parent_does_what_the_method_does():
	var heard = record(mountable(trailer), ["link_changed"])
	mountable(trailer).linked_parent = truck
	check_eq(heard.size(), 1)
	expect_warning("would make a loop")
	mountable(truck).linked_parent = trailer
	check_eq(mountable(truck).linked_parent, null)
	mountable(trailer).set_linked_parent(null)
	check(not mountable(truck).is_linked_to(trailer))
	await frames(2)
	check_eq(heard.size(), 2)


func test_a_parent_that_enters_the_tree_later_in_the_frame_is_linked():
	var tank = build_mount()
	var turret = build_mount()
	mountable(turret).linked_parent = tank
	add(self, turret)
	add(self, tank)
	await frames(2)
	check(mountable(turret).is_linked_to(tank))


func test_sets_list_the_root_first_then_outwards_by_depth():
	var sidecar = make_mount()
	var caboose = make_mount()
	mountable(caboose).link_to_mount(trailer)
	mountable(trailer).link_to_mount(truck)
	mountable(sidecar).link_to_mount(truck)
	check_eq(
		mountable(caboose).get_linked_mountables(),
		[truck, trailer, sidecar, caboose].map(mountable)
	)


func test_the_whole_vehicle_has_one_driver_and_can_be_emptied():
	var passenger = sit(make_rider(), seat(trailer))
	var driver = sit(make_rider(), seat(truck))
	mountable(trailer).link_to_mount(truck)
	driver.set_driver_input("throttle", 1.0)
	check_eq(mountable(trailer).get_driver_input("throttle"), 0.0)
	check_eq(
		[mountable(trailer).get_driver(), mountable(trailer).get_linked_driver()],
		[null, driver.get_parent()]
	)
	check_eq(mountable(trailer).get_linked_riders(), [driver.get_parent(), passenger.get_parent()])
	check_eq(mountable(trailer).eject_all_riders_in_linked_set(), 2)
	check(not driver.is_mounted() and not passenger.is_mounted())


func test_a_trailer_with_a_drivers_seat_has_its_own_driver():
	seat(trailer).role = MountTags.role_driver()
	mountable(trailer).link_to_mount(truck)
	var second = sit(make_rider(), seat(trailer))
	check_eq(mountable(truck).get_linked_driver(), second.get_parent())
	var first = sit(make_rider(), seat(truck))
	check_eq(mountable(trailer).get_linked_driver(), first.get_parent())


func test_a_request_falls_through_only_when_allowed_and_still_names_the_truck():
	mountable(trailer).link_to_mount(truck)
	var anywhere = request({mount = truck, allow_linked_mounts = true})
	check_eq(make_rider(Vector3(-1, 0, 2)).request_mount_with_options(anywhere).seat, seat(truck))
	check_refused(make_rider().request_mount(truck), MountResult.REASON_FULL)
	var result = make_rider().request_mount_with_options(anywhere)
	check_eq([result.mount, result.seat, anywhere.mount], [truck, seat(trailer), truck])
	mountable(trailer).locked = true
	result = make_rider().request_mount_with_options(anywhere)
	check_refused(result, MountResult.REASON_FULL)
	check(result.mount == truck and result.message.begins_with("Truck"))


func test_freeing_a_parent_uncouples_its_children():
	mountable(trailer).link_to_mount(truck)
	var heard = record(mountable(trailer), ["link_changed"])
	truck.queue_free()
	await frames(3)
	check_eq(
		[heard, mountable(trailer).get_linked_root()], [["link_changed null"], mountable(trailer)]
	)


func test_a_level_that_is_put_away_and_brought_back_keeps_its_links():
	var level = add(self, Node3D.new())
	truck.reparent(level)
	trailer.reparent(level)
	mountable(trailer).link_to_mount(truck)
	remove_child(level)
	await frames(2)
	add_child(level)
	check(mountable(trailer).is_linked_to(truck))
	check_eq(seat(truck).get_effective_role(), MountTags.role_driver())


func test_a_trailer_that_returns_without_its_truck_is_quietly_uncoupled():
	mountable(trailer).link_to_mount(truck)
	for mount in [truck, trailer]:
		remove_child(mount)
	await frames(2)
	add_child(trailer)
	await frames(2)
	check_eq(mountable(trailer).linked_parent, null)
	truck.free()


func test_a_chain_of_a_thousand_gives_right_answers():
	var chain = [mountable(truck)]
	for index in 999:
		var wagon = build_mount([])
		add_child(wagon)
		mountable(wagon).link_to_mount(chain[-1])
		chain.append(mountable(wagon))
	var driver = sit(make_rider(), seat(truck))
	check_eq(
		[chain[-1].get_linked_root(), chain[-1].get_linked_driver()],
		[chain[0], driver.get_parent()]
	)
	check(chain[500].get_linked_mountables() == chain)
	check(not chain[0].link_to_mount(chain[-1]))
