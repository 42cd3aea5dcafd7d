extends RefCounted
## The bytes that a client gets among 1,000 hidden riders, against the same among 100.

const HiddenCrowd := preload("res://support/hidden_crowd.gd")
const Meter := preload("res://bench/meter.gd")
const TITLE := "A client's traffic among 1,000 hidden riders"
const TARGET := 1.0


func run(meter: Meter) -> void:
	if meter.wants(TITLE):
		var few := await _bytes(meter, 100, true)
		var many := await _bytes(meter, 1000, true)
		var all := await _bytes(meter, 100, false)
		var detail := "%d bytes, among 100 %d, or %d with no follow_visibility" % [many, few, all]
		meter.report(TITLE, float(many) / few, TARGET, "%.2fx", detail)


func _bytes(meter: Meter, hidden: int, follows_visibility: bool) -> int:
	var crowd := HiddenCrowd.new()
	meter.add_child(crowd)
	var bytes := await crowd.bytes_among(hidden, follows_visibility)
	if bytes < 0:
		push_error("The client did not see its riders get in, so its traffic means nothing.")
	crowd.free()
	await meter.frames(2)
	return bytes
