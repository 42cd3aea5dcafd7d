extends RefCounted
## The time that a script takes to read a rider's `ride_state` and to write an earlier one.

const Meter := preload("res://bench/meter.gd")
const Probe := preload("res://support/probe.gd")
const TITLE := "saving and restoring a rider's state"
const TARGET := 2.0
const REPEATS := 2000
const TICK := 1.0 / 60.0
## Each case's style, the ticks before its two states, and its target.
const CASES: Dictionary[String, Array] = {
	"seated": [RiderComponent.STYLE_SLIDE, 100, 110, TARGET],
	"in a slide": [RiderComponent.STYLE_SLIDE, 5, 15, TARGET],
	"in a move": [RiderComponent.STYLE_NATURAL, 20, 30, TARGET],
	"between on foot and seated": [RiderComponent.STYLE_SLIDE, 0, 100, Meter.NO_TARGET],
}


func run(meter: Meter) -> void:
	for case: String in CASES:
		var title := "%s, %s" % [TITLE, case]
		if meter.wants(title):
			var times: Array[float] = []
			for turn in meter.rounds:
				times.append(await _time(meter, CASES[case]))
			meter.report(title, Meter.median(times), CASES[case][3], "%.2f us")


func _time(meter: Meter, case: Array) -> float:
	var mount := Node3D.new()
	var seat := MountSeat3D.new()
	var entry := MountEntryPoint3D.new()
	entry.position = Vector3.LEFT
	seat.add_child(entry)
	mount.add_child(MountableComponent.new())
	mount.add_child(seat)
	var actor := Node3D.new()
	actor.position = Vector3.LEFT
	var rider := RiderComponent.new()
	rider.clock = RiderComponent.CLOCK_MANUAL
	rider.transition_style = case[0]
	actor.add_child(rider)
	meter.add_child(mount)
	meter.add_child(actor)

	var states: Array[PackedByteArray] = [rider.ride_state]
	rider.request_mount(mount)
	for tick: int in case[2]:
		rider.advance(TICK)
		states.append(rider.ride_state)
	var state := states[case[1]]
	var began := Probe.microseconds()
	for repeat in REPEATS:
		var saved := rider.ride_state
		rider.ride_state = state
		state = saved
	var time := (Probe.microseconds() - began) / REPEATS
	if state != states[case[1]] or rider.ride_state != states[case[2]]:
		push_error("A state did not come back, so its time means nothing.")
	actor.free()
	mount.free()
	await meter.frames(2)
	return time
