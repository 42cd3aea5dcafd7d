extends RefCounted
## The cost of riders who get in by a move, against riders who get in by a clip.

const Animated := preload("res://support/animated.gd")
const Clips := preload("res://support/clips.gd")
const Garage := preload("res://support/garage.gd")
const Meter := preload("res://bench/meter.gd")
const Rigs := preload("res://support/rigs.gd")
const COUNT := 100
const TARGET := 2.0
## Both slow a get-in down until it outlasts the timing.
const MOVE_TIME_SCALE := 3.0
const CLIP_RATE := 0.12


## Characters who stand at the doors of their mounts, and get in by a clip, by a move or not at all.
class Boarding:
	extends Meter.Stage

	enum Way { NONE, CLIP, MOVE }

	var _way: Way
	var _riders: Array[RiderComponent] = []

	func _init(character: PackedScene, kind: String, way: Way) -> void:
		_way = way
		var clips: MountAnimationSet
		for index in COUNT:
			var mount := Garage.build(kind)
			mount.position.x = index * 6.0
			add_child(mount)
			var seat: Node3D = mount.get_node("Seat")
			var actor := Node3D.new()
			actor.transform = mount.transform * seat.transform * seat.get_node("Entry").transform
			var model: Node3D = character.instantiate()
			model.rotation.y = PI
			actor.add_child(model)
			var rider := RiderComponent.new()
			if way == Way.CLIP:
				clips = clips if clips else _clips(model)
				rider.animation_set = clips
			rider.transition_style = RiderComponent.STYLE_NATURAL
			rider.move_time_scale = MOVE_TIME_SCALE
			rider.set_meta(&"mount", mount)
			actor.add_child(rider)
			add_child(actor)
			_riders.append(rider)

	func start() -> void:
		for rider in _riders if _way != Way.NONE else []:
			rider.request_mount(rider.get_meta(&"mount"))

	func is_right() -> bool:
		var is_getting_in := func(rider: RiderComponent) -> bool:
			var has_clip := rider.get_active_entry() != null
			return rider.get_transition_progress() > 0.2 and has_clip == (_way == Way.CLIP)
		return _way == Way.NONE or _riders.all(is_getting_in)

	func _clips(model: Node3D) -> MountAnimationSet:
		var clip := Animated.clip(model, Animated.SITTING, 0.1)
		var root := Rigs.track_path(model, "Root")
		Clips.add_track(clip, Animation.TYPE_POSITION_3D, root, [Vector3.ZERO, Vector3.BACK])
		return Clips.set_of([Clips.entry(Clips.ENTER, clip, {play_rate = CLIP_RATE})])


func run(meter: Meter) -> void:
	var character := Animated.scene()
	for kind: String in ["car", "horse"]:
		var title := "100 in a move, %s" % kind
		if meter.wants(title):
			var costs := await meter.measure_paired(
				Boarding.new.bind(character, kind, Boarding.Way.NONE),
				Boarding.new.bind(character, kind, Boarding.Way.CLIP),
				Boarding.new.bind(character, kind, Boarding.Way.MOVE)
			)
			# Events such as Attach fall within the timing, so these are no steady frames.
			meter.report_cost_ratio(title, costs, COUNT, TARGET)
