extends Node
## Times whole frames of scenes that take turns, and reports figures against their targets.

const Probe := preload("res://support/probe.gd")
## Long enough for fades to end and for a looping clip to go round once.
const WARM_FRAMES := 70
const WINDOWS := 12
## A window is long enough to include work that is done only every few ticks.
const WINDOW_FRAMES := 10
## After another scene's turn, these bring the next one back into the cache.
const SETTLING_FRAMES := 3
const NO_TARGET := INF


## A scene to be timed. `start` runs once it is in the tree, and `is_right` after the timing.
## Both may await.
class Stage:
	extends Node3D

	func start() -> void:
		pass

	func is_right() -> bool:
		return true


## Microseconds per frame, one of each for every turn. A shared machine changes speed, so only
## times from the same turn are compared.
class Costs:
	var control: Array[float] = []
	var baseline: Array[float] = []
	var ours: Array[float] = []
	var allocations := 0

	func over_control(times: Array[float]) -> Array[float]:
		var extras: Array[float] = []
		for turn in control.size():
			extras.append(times[turn] - control[turn])
		return extras


var filter := ""
var rounds := 11
var met := 0
var missed := 0


static func quantile(values: Array[float], fraction: float) -> float:
	var sorted := values.duplicate()
	sorted.sort()
	return sorted[roundi(fraction * (sorted.size() - 1))]


static func median(values: Array[float]) -> float:
	return quantile(values, 0.5)


static func ratios(above: Array[float], below: Array[float]) -> Array[float]:
	var found: Array[float] = []
	for index in above.size():
		found.append(above[index] / below[index])
	return found


static func ratios_of(costs: Costs) -> Array[float]:
	return ratios(costs.over_control(costs.ours), costs.over_control(costs.baseline))


func wants(title: String) -> bool:
	return title.containsn(filter) or filter.is_empty()


func frames(count: int) -> void:
	for frame in count:
		await get_tree().process_frame


## Each Callable builds a Stage.
func measure(control: Callable, baseline: Callable, ours: Callable) -> Costs:
	var costs := Costs.new()
	var builders := [control, baseline, ours]
	for turn in rounds:
		var times: Array[float] = []
		times.resize(builders.size())
		# The order rotates, so that a machine that speeds up or slows down favours nobody.
		for step in builders.size():
			var index := (step + turn) % builders.size()
			var stage: Stage = builders[index].call()
			times[index] = await _time(stage, costs if index == 2 else Costs.new())
		costs.control.append(times[0])
		costs.baseline.append(times[1])
		costs.ours.append(times[2])
	return costs


## For scenes that cost nothing while they are disabled: all three stay, and change at every window.
func measure_paired(control: Callable, baseline: Callable, ours: Callable) -> Costs:
	var costs := Costs.new()
	var builders := [control, baseline, ours]
	var times := [costs.control, costs.baseline, costs.ours]
	for turn in rounds:
		var stages := {}
		for step in builders.size():
			var index := (step + turn) % builders.size()
			stages[index] = await _set_up(builders[index].call())
			stages[index].process_mode = PROCESS_MODE_DISABLED
		for window in WINDOWS:
			for index: int in stages:
				stages[index].process_mode = PROCESS_MODE_INHERIT
				await frames(SETTLING_FRAMES)
				times[index].append(await _time_window(costs if index == 2 else Costs.new()))
				stages[index].process_mode = PROCESS_MODE_DISABLED
		for stage: Stage in stages.values():
			stage.process_mode = PROCESS_MODE_INHERIT
			await _take_down(stage)
	return costs


## For a scene that is slow to build. `switch` takes 0 for the control, 1 for the baseline and 2 for
## ours, and changes the one scene to that.
func measure_switched(stage: Stage, switch: Callable) -> Costs:
	var costs := Costs.new()
	var times := [costs.control, costs.baseline, costs.ours]
	await _set_up(stage)
	for turn in rounds:
		for step in times.size():
			var index := (step + turn) % times.size()
			switch.call(index)
			await frames(WINDOW_FRAMES + SETTLING_FRAMES)
			times[index].append(await _time_window(costs if index == 2 else Costs.new()))
	switch.call(2)
	await frames(WINDOW_FRAMES)
	await _take_down(stage)
	return costs


func report_costs(title: String, costs: Costs, count: int, target: float) -> void:
	report_cost_ratio(title, costs, count, target)
	report("  allocations in steady frames", costs.allocations, 0, "%d")


func report_cost_ratio(title: String, costs: Costs, count: int, target: float) -> void:
	var ours := median(costs.over_control(costs.ours)) / count
	var baseline := median(costs.over_control(costs.baseline)) / count
	var detail := "%.3f us each, baseline %.3f us" % [ours, baseline]
	report_ratio(title, ratios_of(costs), target, detail)


func report_ratio(title: String, found: Array[float], target: float, detail: String) -> void:
	var spread := "quartiles %.2f to %.2f; " % [quantile(found, 0.25), quantile(found, 0.75)]
	report(title, median(found), target, "%.2fx", spread + detail)


func report(title: String, figure: float, target: float, format: String, detail := "") -> void:
	var verdict := ""
	if target != NO_TARGET:
		met += int(figure <= target)
		missed += int(figure > target)
		verdict = "%s <= %s" % ["met" if figure <= target else "MISSED", format % target]
	print(("%-58s %9s  %-18s %s" % [title, format % figure, verdict, detail]).strip_edges(false))


func _time(stage: Stage, costs: Costs) -> float:
	await _set_up(stage)
	var windows: Array[float] = []
	for window in WINDOWS:
		windows.append(await _time_window(costs))
	await _take_down(stage)
	# Other programs can only add time, by evicting the cache.
	return windows.min()


func _set_up(stage: Stage) -> Stage:
	add_child(stage)
	await stage.start()
	await frames(WARM_FRAMES)
	return stage


func _time_window(costs: Costs) -> float:
	var allocations := Probe.allocations()
	var began := Probe.microseconds()
	await frames(WINDOW_FRAMES)
	var time := (Probe.microseconds() - began) / WINDOW_FRAMES
	costs.allocations += Probe.allocations() - allocations
	return time


func _take_down(stage: Stage) -> void:
	if not await stage.is_right():
		push_error("A scene did not do its work, so its time means nothing.")
	stage.free()
	await frames(2)
