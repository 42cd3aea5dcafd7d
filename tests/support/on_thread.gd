extends RefCounted
## Runs work on a thread of its own, and waits for it.


static func run(work: Callable) -> Variant:
	var thread := Thread.new()
	thread.start(work)
	return thread.wait_to_finish()


## `load_threaded_get` would do, but Godot leaks the load's token if the result is collected between
## the worker's marking it as loaded and its letting go of the token (`_run_load_task`).
static func load_resource(path: String) -> Resource:
	return run(func(): return ResourceLoader.load(path))
