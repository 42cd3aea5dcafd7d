extends Node
## Riders, mounts and items under seeded random use, checked in every frame.
##
## The run is cut into spells. After each, everything comes to rest and is checked again, and then
## is freed, so that objects and memory can be compared from one spell to the next.

const Invariants := preload("res://soak/invariants.gd")
const Mischief := preload("res://soak/mischief.gd")
const Population := preload("res://soak/population.gd")
const Probe := preload("res://support/probe.gd")
const FRAMES_TO_REST := 100
const SCENES_PER_SPELL := 3
## Tables keep the size of their busiest moment, which a later spell may beat by a little.
const SPARE_BYTES := 256 * 1024

var mischief: Mischief
var invariants: Invariants

var _settings: Dictionary
var _people: Population
## After each spell: objects, the engine's bytes and the addon's.
var _leftovers: Array[Array] = []


## `settings` has `seed`, `frames`, `spells`, `riders`, `mounts` and, optionally, `is_verbose`.
func _init(settings: Dictionary) -> void:
	name = "Soak"
	_settings = settings
	var rng := RandomNumberGenerator.new()
	rng.seed = settings.seed
	_people = Population.new(rng)
	invariants = Invariants.new(_people)


## Returns the problems that it found.
func run() -> Array[String]:
	mischief = Mischief.new(_people, get_tree())
	for spell in _settings.spells:
		for scene in SCENES_PER_SPELL:
			await _change_scene()
			await _play(ceili(float(_settings.frames) / _settings.spells / SCENES_PER_SPELL))
		await _rest()
		await _clear()
		if _settings.get("is_verbose"):
			print("spell %d leaves %d objects, %d B and %d B" % ([spell + 1] + _leftovers.back()))
		if invariants.problems:
			return invariants.problems
	_check_growth()
	return invariants.problems


func summary() -> String:
	var actions: int = mischief.counts.values().reduce(func(sum, count): return sum + count, 0)
	return (
		"%d actions, %d signal handlers that acted; rider-frames by phase: %s"
		% [actions, mischief.from_signals, invariants.phases_seen]
	)


func _play(frames: int) -> void:
	var actions := maxi(1, _settings.riders / 100)
	mischief.is_active = true
	for frame in frames:
		_people.refill(_settings.riders, _settings.mounts)
		await get_tree().physics_frame
		for action in actions:
			mischief.act()
		await get_tree().process_frame
		invariants.check_frame(get_physics_process_delta_time())
		for action in actions:
			mischief.act()
		mischief.undo_due()
		if invariants.problems:
			break
	mischief.is_active = false
	mischief.undo_all()


## A few riders come along, in whatever phase they are, as players do.
func _change_scene() -> void:
	for rider in _people.riders.filter(is_instance_valid).slice(0, 10):
		if rider.is_inside_tree():
			rider.get_parent().reparent(self)
	get_tree().change_scene_to_node(_people.new_level())
	await get_tree().scene_changed


func _rest() -> void:
	var quiet_frames := 0
	while quiet_frames < FRAMES_TO_REST and not invariants.problems:
		await get_tree().process_frame
		quiet_frames = quiet_frames + 1 if invariants.has_settled() else 0
		invariants.check_frame(get_physics_process_delta_time())
	invariants.check_at_rest()
	var saved := MountUtils.save_state(get_tree().root)
	invariants.check_all_can_leave()
	var problems := MountUtils.load_state(get_tree().root, saved)
	invariants.require(problems.is_empty(), self, "cannot load its save: %s" % problems)
	var is_same := MountUtils.save_state(get_tree().root) == saved
	invariants.require(is_same, self, "saves something else than it loaded")


func _clear() -> void:
	get_tree().unload_current_scene()
	get_tree().physics_interpolation = false
	for traveller in get_children():
		traveller.queue_free()
	for frame in 30:
		await get_tree().process_frame
	var objects := int(Performance.get_monitor(Performance.OBJECT_COUNT))
	var ours := Probe.live_bytes() if Probe.is_present() else 0
	_leftovers.append([objects, OS.get_static_memory_usage(), ours])


## The first spell fills the caches.
func _check_growth() -> void:
	var limits := [0, SPARE_BYTES, SPARE_BYTES]
	var names := ["objects", "bytes of the engine's", "bytes of the addon's"]
	for index in limits.size():
		var growth: int = _leftovers.back()[index] - _leftovers[1][index]
		invariants.require(growth <= limits[index], self, "gained %d %s" % [growth, names[index]])
