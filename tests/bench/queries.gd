extends RefCounted
## The cost of a query among 10,000 mounts, against the same query among 100.

const Meter := preload("res://bench/meter.gd")
const Probe := preload("res://support/probe.gd")
const TITLES: Array[String] = ["find_nearest_mountable among 10,000", "linked queries among 10,000"]
const TARGET := 3.0
## Queries go round this many places spread over the field, so that they are not all in the cache.
const ASKERS := 20
const REPEATS := 10
const TRAIN_LENGTH := 5


## Parked mounts 10 m apart, linked in trains, with riders standing by some of them.
class Field:
	extends Node3D
	var riders: Array[RiderComponent] = []
	var beside: Array[MountableComponent] = []

	func _init(count: int) -> void:
		var side := ceili(sqrt(count))
		var previous: MountableComponent
		for index in count:
			var mount := Node3D.new()
			mount.position = Vector3(index % side, 0, index / side) * 10.0
			var mountable := MountableComponent.new()
			if index % TRAIN_LENGTH > 0:
				mountable.linked_parent = previous
			mount.add_child(mountable)
			mount.add_child(MountSeat3D.new())
			add_child(mount)
			previous = mountable
			if index % (count / ASKERS) == TRAIN_LENGTH - 1:
				_add_rider(mount.position + Vector3.LEFT)
				beside.append(mountable)

	func find_nearest() -> bool:
		var is_right := true
		for index in ASKERS:
			is_right = riders[index].find_nearest_mountable() == beside[index] and is_right
		return is_right

	func ask_links() -> bool:
		var is_right := true
		for mountable in beside:
			var is_whole := mountable.get_linked_mountables().size() == TRAIN_LENGTH
			var is_linked := mountable.is_linked_to(mountable.get_linked_root())
			var is_empty := mountable.get_linked_riders().is_empty()
			is_right = (
				not mountable.get_linked_driver()
				and is_whole
				and is_linked
				and is_empty
				and is_right
			)
		return is_right

	func _add_rider(place: Vector3) -> void:
		var actor := Node3D.new()
		actor.position = place
		riders.append(RiderComponent.new())
		actor.add_child(riders.back())
		add_child(actor)


func run(meter: Meter) -> void:
	for index in TITLES.size():
		if meter.wants(TITLES[index]):
			var query: StringName = [&"find_nearest", &"ask_links"][index]
			var few: Array[float] = []
			var many: Array[float] = []
			for turn in meter.rounds:
				few.append(await _time(meter, 100, query))
				many.append(await _time(meter, 10000, query))
			var detail := "%.2f us, among 100 %.2f us" % [Meter.median(many), Meter.median(few)]
			meter.report_ratio(TITLES[index], Meter.ratios(many, few), TARGET, detail)


## One query in each place in every frame, so that what the frame does to the index counts too.
func _time(meter: Meter, count: int, query: StringName) -> float:
	var field := Field.new(count)
	meter.add_child(field)
	var times: Array[float] = []
	for repeat in REPEATS:
		await meter.frames(1)
		var began := Probe.microseconds()
		if not field.call(query):
			push_error("A query gave a wrong answer, so its time means nothing.")
		times.append((Probe.microseconds() - began) / ASKERS)
	field.free()
	await meter.frames(2)
	return Meter.median(times)
