extends "res://support/mount_case.gd"
## The debug overlay and the performance monitors.


func labels_of(overlay):
	return Array(overlay.get_labels())


func test_labels_follow_a_ride():
	var overlay = add(self, MountDebugOverlay.new())
	var car = make_mount([Vector3.ZERO, Vector3(0, 0, 1)])
	var rider = make_rider()
	rider.get_parent().name = "Ann"
	seat(car, 1).locked = true
	check_eq(
		labels_of(overlay), ["Seat0 (Driver): free", "Seat1 (Passenger): locked", "Ann: on foot"]
	)
	rider.slide_duration = 1.0
	rider.request_mount(car)
	await ticks(30)
	check(overlay.get_labels().has("Seat0 (Driver): taken by Ann"))
	check(overlay.get_labels().has("Ann: entering 50% (slide)"), str(overlay.get_labels()))
	await until(rider.is_seated)
	overlay.show_seats = false
	check_eq(labels_of(overlay), ["Ann: driving", "exit of Ann"])


func test_refused_exits_say_why():
	ground()
	var car = add(self, build_car(StaticBody3D.new()))
	var rider = make_walker()
	var overlay = add(self, MountDebugOverlay.new())
	overlay.show_seats = false
	overlay.show_riders = false
	await ticks(2)
	sit(rider, seat(car))
	rider.get_parent().name = "Ann"
	block(Vector3(0.05, 3, 20), Vector3(-1.1, 1.5, 0))
	await ticks(2)
	var labels = labels_of(overlay)
	check_eq(labels.front(), "behind a wall")
	check_eq(labels.back(), "exit of Ann")
	block(Vector3(20, 0.1, 20), Vector3(0, 1.75, 0))
	block(Vector3(20, 0.1, 20), Vector3(0, 2.6, 0))
	await ticks(2)
	check(overlay.get_labels().has("no room"))
	check(not overlay.get_labels().has("exit of Ann"))
	check_refused(rider.check_dismount(), MountResult.REASON_EXIT_BLOCKED)


func test_far_things_are_left_out():
	var overlay = add(self, MountDebugOverlay.new())
	add(self, Camera3D.new(), "Camera", Vector3(0, 0, 40))
	make_mount()
	check_eq(labels_of(overlay), [])
	overlay.max_distance = 0
	check_eq(labels_of(overlay), ["Seat0 (Driver): free"])


func test_it_survives_the_freeing_of_what_it_shows():
	var overlay = add(self, MountDebugOverlay.new())
	add(self, Camera3D.new(), "Camera", Vector3(0, 0, 4))
	var car = make_mount()
	var rider = make_rider()
	sit(rider, seat(car))
	await ticks(8)
	car.free()
	rider.get_parent().free()
	await ticks(8)
	check_eq(labels_of(overlay), [])


func test_a_hidden_overlay_does_no_work():
	var overlay = add(self, MountDebugOverlay.new())
	check(overlay.is_processing() and overlay.is_physics_processing())
	overlay.hide()
	check(not overlay.is_processing() and not overlay.is_physics_processing())
	overlay.show()
	check(overlay.is_processing() and overlay.is_physics_processing())
	check(not get_tree().root.has_node("MountDebugOverlay"), "none is added by default")


func test_monitors_count_riders_by_phase():
	var read = func(row): return Performance.get_custom_monitor("Ride & Wield/" + row)
	var rows = ["Mounts", "Seats", "Riders", "Riders Seated", "Riders In Transition"]
	var car = make_mount([Vector3.ZERO, Vector3(0, 0, 1)])
	var rider = make_rider()
	make_rider()
	rider.request_mount(car)
	check_eq(rows.map(read), [1, 2, 2, 0, 1])
	await until(rider.is_seated)
	check_eq(rows.map(read), [1, 2, 2, 1, 0])
