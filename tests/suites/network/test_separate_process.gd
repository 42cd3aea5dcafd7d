extends "res://support/network_case.gd"
## A client in another process.


func test_a_client_in_another_process_gets_in_drives_and_gets_out():
	var car = add_car(host())
	var arguments = godot_arguments("res://support/remote_driver.gd", [str(port)])
	var process = OS.create_process(OS.get_executable_path(), arguments)
	if await in_real_time(func(): return server.multiplayer.get_peers().size() == 1):
		var rider = add_player(server, "Remote", server.multiplayer.get_peers()[0])
		var heard = record(rider, ["mounted", "dismounted"])
		rider.add_tag("Game.Ready")
		await in_real_time(func(): return mountable(car).get_driver_input("throttle") == 0.5)
		mountable(car).locked = true
		await in_real_time(func(): return not OS.is_process_running(process))
		check_eq(
			[heard, OS.get_process_exit_code(process)], [["mounted Seat0", "dismounted Seat0 0"], 0]
		)
	if OS.is_process_running(process):
		OS.kill(process)


func in_real_time(condition):
	var deadline = Time.get_ticks_msec() + 30000
	while not condition.call() and Time.get_ticks_msec() < deadline:
		OS.delay_msec(10)
		await frames(1)
	return check(condition.call(), "the other process did its part")
