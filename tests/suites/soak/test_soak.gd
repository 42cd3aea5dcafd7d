extends TestCase
## A short run of the soak. `cargo xtask soak` is the long one.

const Mischief := preload("res://soak/mischief.gd")
const Soak := preload("res://soak/soak.gd")


func test_random_use_leaves_nobody_stuck_and_nothing_behind():
	time_limit = 600.0
	var soak := Soak.new({seed = 1, frames = 1800, spells = 3, riders = 24, mounts = 6})
	add_child(soak)
	check_eq(await soak.run(), [])
	check(soak.mischief.counts.size() >= Mischief.WEIGHTS.size() - 2, "kinds of action")
	check(soak.mischief.from_signals > 100)
	var frames_by_phase: Array = soak.invariants.phases_seen.duplicate()
	# So short a run has only a handful of shuffles, and the tests before it change how many.
	check_less(0, frames_by_phase.pop_at(RiderComponent.PHASE_SHUFFLING), "someone shuffles")
	check_less(100, frames_by_phase.min(), "every other phase is well tried")
	note(soak.summary())
