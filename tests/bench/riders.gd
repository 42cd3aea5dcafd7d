extends RefCounted
## The cost of riders in each frame, against a script on every rider.

const Convoy := preload("res://bench/convoy.gd")
const Meter := preload("res://bench/meter.gd")
const SLIDING := Convoy.Activity.SLIDING
## The title, the convoy's settings and the target.
const ROWS: Array[Array] = [
	["1,000 seated, moving", {}, 1.0],
	["1,000 seated, moving, interpolated", {is_interpolated = true}, 1.0],
	["1,000 seated, moving, with bodies", {has_bodies = true}, 1.0],
	["1,000 seated, parked", {is_moving = false}, 0.35],
	["1,000 seated, parked, interpolated", {is_moving = false, is_interpolated = true}, 0.35],
	["1,000 seated, parked, with bodies", {is_moving = false, has_bodies = true}, 0.35],
	["1,000 sliding, parked", {activity = SLIDING, is_moving = false}, 0.8],
	["1,000 sliding, moving", {activity = SLIDING}, 0.8],
]

## Costs by the convoy's settings, so that the growth starts from the first row's figure.
var _measured := {}


func run(meter: Meter) -> void:
	for row in ROWS:
		if meter.wants(row[0]):
			meter.report_costs(row[0], await _measure(meter, row[1]), 1000, row[2])
	if meter.wants("1,000 not mounted"):
		var standing := {activity = Convoy.Activity.STANDING}
		var costs := await meter.measure(
			Convoy.new.bind({}, Convoy.Mover.NOBODY),
			Convoy.new.bind({}, Convoy.Mover.SCRIPT),
			Convoy.new.bind(standing, Convoy.Mover.ADDON)
		)
		meter.report_costs("1,000 not mounted", costs, 1000, 0.05)
	if meter.wants("growth per rider from 1,000 to 10,000"):
		await _growth(meter)


func _measure(meter: Meter, settings: Dictionary) -> Meter.Costs:
	if settings not in _measured:
		_measured[settings] = await meter.measure(
			Convoy.new.bind(settings, Convoy.Mover.NOBODY),
			Convoy.new.bind(settings, Convoy.Mover.SCRIPT),
			Convoy.new.bind(settings, Convoy.Mover.ADDON)
		)
	return _measured[settings]


func _growth(meter: Meter) -> void:
	var few := await _measure(meter, {})
	var many := await _measure(meter, {count = 10000})
	meter.report_costs("10,000 seated, moving", many, 10000, Meter.NO_TARGET)
	var growth := Meter.median(Meter.ratios_of(many)) / Meter.median(Meter.ratios_of(few))
	meter.report("growth per rider from 1,000 to 10,000", growth, 1.0, "%.2fx", "of the baseline's")
