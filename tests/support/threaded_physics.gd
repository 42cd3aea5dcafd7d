extends SceneTree
## Rides with physics on its own thread, which needs a process of its own. Prints what it sees.

var builder = preload("res://support/mount_case.gd").new()


func _initialize():
	root.add_child(builder)
	await process_frame
	builder.ground()
	var car = builder.make_mount()
	var rider = builder.make_walker()
	await process_frame
	var seen = [rider.request_mount(car).reason]
	await physics_frame
	seen.append(rider.request_mount(car).reason)
	await rider.mounted
	await process_frame
	seen.append_array(
		[rider.request_dismount().reason, rider.request_dismount(true).ok, rider.is_mounted()]
	)
	await rider.dismounted
	seen.append(snappedf(rider.get_parent().position.x, 0.01))
	seen.append(await ride_on_the_manual_clock(rider, car))
	print("seen: ", seen)
	quit()


## Gets in and out, with the ticks inside the physics frame.
func ride_on_the_manual_clock(rider, car):
	rider.clock = RiderComponent.CLOCK_MANUAL
	var phases = []
	for ask in [rider.request_mount.bind(car), rider.request_dismount]:
		await physics_frame
		ask.call()
		for tick in 60:
			await physics_frame
			rider.advance(1.0 / 60.0)
		phases.append(rider.get_phase())
	return phases
