extends RefCounted
## The cost of posing characters, against the same clips in their own AnimationTrees.

const Animated := preload("res://support/animated.gd")
const Crowd := preload("res://bench/crowd.gd")
const Meter := preload("res://bench/meter.gd")
const NONE := Crowd.Overlay.NONE
const ONE_BONE := Crowd.Overlay.ONE_BONE
const UNANIMATED := Crowd.Overlay.UNANIMATED
## The title, the clip, the control, the case and the target. A whole-body Blend2 replaces the walk
## and so adds nothing to it: the seated rows count all of a character's animation.
const ROWS: Array[Array] = [
	["100 holding, moving pose", &"aim", NONE, Crowd.Overlay.ADDON, 1.0],
	["100 holding, still pose", &"aim_still", NONE, Crowd.Overlay.ADDON, 0.7],
	["100 holding, still pose: the floor", &"aim_still", NONE, ONE_BONE, Meter.NO_TARGET],
	["100 in a seated loop, own tree running", &"sit", UNANIMATED, Crowd.Overlay.ADDON, 1.0],
	["100 in a seated loop: the floor", &"sit", UNANIMATED, ONE_BONE, Meter.NO_TARGET],
	["100 in a seated loop, own tree off", &"sit", UNANIMATED, Crowd.Overlay.ADDON_ALONE, 1.0],
]


func run(meter: Meter) -> void:
	var character := Animated.scene()
	for row in ROWS:
		if meter.wants(row[0]):
			var costs := await meter.measure_paired(
				Crowd.new.bind(character, row[1], row[2]),
				Crowd.new.bind(character, row[1], Crowd.Overlay.OWN_TREE),
				Crowd.new.bind(character, row[1], row[3])
			)
			meter.report_costs(row[0], costs, Crowd.COUNT, row[4])
