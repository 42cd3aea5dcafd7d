extends RefCounted
## The time per rider that a saved game takes to load, at 10,000 riders against 1,000.

const Convoy := preload("res://bench/convoy.gd")
const Meter := preload("res://bench/meter.gd")
const Probe := preload("res://support/probe.gd")
const TITLE := "load_state per rider at 10,000"
## Quadratic growth would give 10. Linear growth gives more than 1, as the cache overflows.
const TARGET := 2.0


func run(meter: Meter) -> void:
	if not meter.wants(TITLE):
		return
	var saves := {1000: _saved(meter, 1000), 10000: _saved(meter, 10000)}
	var few: Array[float] = []
	var many: Array[float] = []
	for turn in meter.rounds:
		few.append(await _time(meter, 1000, saves[1000]))
		many.append(await _time(meter, 10000, saves[10000]))
	var detail := "%.1f us, at 1,000 %.1f us" % [Meter.median(many), Meter.median(few)]
	meter.report_ratio(TITLE, Meter.ratios(many, few), TARGET, detail)


func _saved(meter: Meter, count: int) -> String:
	var convoy := _add_convoy(meter, count)
	convoy.start()
	var text := MountUtils.save_state(convoy)
	convoy.free()
	return text


func _time(meter: Meter, count: int, text: String) -> float:
	var convoy := _add_convoy(meter, count)
	await meter.frames(2)
	var began := Probe.microseconds()
	var problems := MountUtils.load_state(convoy, text)
	var each := (Probe.microseconds() - began) / count
	if problems or not convoy.is_right():
		push_error("The save did not load, so its time means nothing. %s" % problems.slice(0, 1))
	convoy.free()
	return each


func _add_convoy(meter: Meter, count: int) -> Convoy:
	var convoy := Convoy.new({count = count, is_moving = false}, Convoy.Mover.ADDON)
	meter.add_child(convoy)
	return convoy
