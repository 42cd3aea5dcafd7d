extends RefCounted
## The counters of a library built with the `probe` feature.


static func is_present() -> bool:
	return Engine.has_meta(&"ride_and_wield_allocations")


## How many times the addon has asked for heap memory.
static func allocations() -> int:
	return Engine.get_meta(&"ride_and_wield_allocations").call()


## The heap memory that the addon holds. The engine's own is not in it.
static func live_bytes() -> int:
	return Engine.get_meta(&"ride_and_wield_live_bytes").call()


## The main thread's CPU time, which other programs disturb less than they do the wall clock.
static func microseconds() -> float:
	return Engine.get_meta(&"ride_and_wield_thread_nanoseconds").call() / 1000.0
