extends RefCounted
## Memory per rider, and the time that one transition takes to start.
##
## These run first: later, the addon's tables have already grown and its caches are warm.

const Animated := preload("res://support/animated.gd")
const Clips := preload("res://support/clips.gd")
const Convoy := preload("res://bench/convoy.gd")
const Meter := preload("res://bench/meter.gd")
const Probe := preload("res://support/probe.gd")
const Rigs := preload("res://support/rigs.gd")

const RIDERS := 1000
const MAX_BYTES := 4096
const MOST_MILLISECONDS := 1.0
## Some of a transition's work waits for the next tick, skeleton update or key of its clip.
const STARTING_FRAMES := 6
const GET_IN_FRAMES := 120
const KINDS: Array[String] = [
	"on foot",
	"seated, no skeleton",
	"seated, 53 bones, posture",
	"seated, 53 bones, clip",
	"seated after a get-in, 53 bones, clip",
]
const STEPS: Array[String] = ["first get-in", "shuffle", "get-out", "second get-in"]


func run(meter: Meter) -> void:
	if meter.wants("memory per rider"):
		await _memory(meter)
	for kind: String in ["slides", "clips", "moves"]:
		var title := "start of a transition, %s" % kind
		if meter.wants(title):
			await _starts(meter, title, kind)
	if meter.wants("new animation set"):
		await _new_sets(meter)


## Each kind is counted from before its first rider, so that each pays for the tables' growth.
func _memory(meter: Meter) -> void:
	var level := Node3D.new()
	meter.add_child(level)
	var character := Animated.scene()
	var model := character.instantiate()
	var clips := _clips(model)
	model.free()
	var first_car := _add_car(level)
	var seats: Array[MountSeat3D] = []
	for index in RIDERS / 2:
		seats.append_array(MountUtils.get_mountable(_add_car(level, 5.0 + index * 5.0)).get_seats())
	# What all riders share, such as a prepared clip, is there before the count.
	var first := _add_rider(level, character)
	first.animation_set = clips
	first.request_mount(first_car)
	await meter.frames(2 * GET_IN_FRAMES)
	var before := Probe.live_bytes()
	for kind: String in KINDS:
		var crowd := Node3D.new()
		level.add_child(crowd)
		for seat in seats:
			var rider := _add_rider(crowd, character if "bones" in kind else null)
			rider.animation_set = clips if kind.ends_with("clip") else null
			if kind.begins_with("seated"):
				rider.get_parent().global_position = seat.to_global(
					seat.position * Vector3(3, -1, 0)
				)
				var options := {seat = seat, instant = not "get-in" in kind}
				rider.request_mount_with_options(Clips.with(MountRequest.new(), options))
				if not options.instant:
					await meter.frames(1)
		await meter.frames(GET_IN_FRAMES)
		if kind.begins_with("seated") and not seats.all(_is_occupied):
			push_error("A rider is not seated, so the memory means nothing.")
		var each := float(Probe.live_bytes() - before) / RIDERS
		meter.report("memory per rider, " + kind, each, MAX_BYTES, "%d B")
		crowd.free()
		await meter.frames(STARTING_FRAMES)
	level.free()


func _is_occupied(seat: MountSeat3D) -> bool:
	return seat.get_occupant() != null


## Each round has a new character with new clips, which have never been played.
func _starts(meter: Meter, title: String, kind: String) -> void:
	var convoy := _add_convoy(meter)
	var times := {}
	for turn in meter.rounds:
		var car := _add_car(convoy)
		var rider := _add_rider(convoy, Animated.scene())
		if kind == "moves":
			rider.transition_style = RiderComponent.STYLE_NATURAL
			rider.move_time_scale = 0.4
		if kind == "clips":
			rider.animation_set = _clips(rider.get_parent().get_node("Model"))
		var requests := [
			rider.request_mount.bind(car),
			rider.request_shuffle.bind(MountUtils.get_mountable(car).get_seats()[1]),
			rider.request_dismount,
		]
		requests.append(requests[0])
		for step in STEPS.size():
			if kind == "moves" and "get-in" in STEPS[step]:
				await _put_at_door(meter, rider, car)
			times.get_or_add(step, [] as Array[float]).append(await _start(meter, requests[step]))
		rider.get_parent().free()
		car.free()
	convoy.free()
	for step in STEPS.size():
		var detail := "first in the process %.2f ms" % times[step][0]
		var figure := Meter.median(times[step])
		meter.report("%s, %s" % [title, STEPS[step]], figure, MOST_MILLISECONDS, "%.2f ms", detail)


## From further away, the request would start a walk and not the move.
func _put_at_door(meter: Meter, rider: RiderComponent, car: Node3D) -> void:
	await meter.frames(GET_IN_FRAMES)
	var door := rider.check_mount(car).entry_transform
	rider.get_parent().global_transform = door.translated(Vector3.DOWN * door.origin.y)


## The frames that prepare a set's clips, and a get-in that does not wait for them.
func _new_sets(meter: Meter) -> void:
	var convoy := _add_convoy(meter)
	for gets_in: bool in [false, true]:
		var times: Array[float] = []
		for turn in meter.rounds:
			var car := _add_car(convoy)
			var rider := _add_rider(convoy, Animated.scene())
			var clips := _clips(rider.get_parent().get_node("Model"))
			var assign := func() -> MountResult:
				rider.animation_set = clips
				return rider.request_mount(car) if gets_in else null
			times.append(await _start(meter, assign, 3 * clips.entries.size()))
			rider.get_parent().free()
			car.free()
		var title := "get-in in the same frame" if gets_in else "longest frame of preparing"
		var figure := Meter.median(times)
		meter.report("new animation set, " + title, figure, Meter.NO_TARGET, "%.2f ms")
	convoy.free()


## The longest of the first frames, over an ordinary one, in milliseconds.
func _start(meter: Meter, action: Callable, frames := STARTING_FRAMES) -> float:
	var ordinary: Array[float] = []
	for frame in 90:
		var began := Probe.microseconds()
		await meter.frames(1)
		ordinary.append(Probe.microseconds() - began)
	var longest := 0.0
	for frame in frames:
		var began := Probe.microseconds()
		var result: MountResult = action.call() if frame == 0 else null
		if result and not result.ok:
			push_error("A request was refused, so its time means nothing.")
		await meter.frames(1)
		longest = maxf(longest, Probe.microseconds() - began)
	return (longest - Meter.median(ordinary)) / 1000.0


func _clips(model: Node3D) -> MountAnimationSet:
	var entries := []
	for phase: StringName in [Clips.ENTER, Clips.SEATED, Clips.SHUFFLE, Clips.EXIT]:
		var clip := Animated.clip(model, Animated.SITTING, 0.1)
		var root := Rigs.track_path(model, "Root")
		if phase != Clips.SEATED:
			Clips.add_track(clip, Animation.TYPE_POSITION_3D, root, [Vector3.ZERO, Vector3.BACK])
		entries.append(Clips.entry(phase, clip))
	return Clips.set_of(entries)


## 1,000 seated riders, on a floor.
func _add_convoy(meter: Meter) -> Convoy:
	var convoy := Convoy.new({is_moving = false}, Convoy.Mover.ADDON)
	meter.add_child(convoy)
	convoy.start()
	_add_box(StaticBody3D.new(), convoy, Vector3(100, 1, 100), Vector3(0, -0.5, 0))
	return convoy


func _add_car(level: Node3D, metres_back := 0.0) -> Node3D:
	var car := AnimatableBody3D.new()
	car.position.z = metres_back
	var seats := [MountSeat3D.new(), MountSeat3D.new()]
	for index in seats.size():
		seats[index].position = Vector3(index - 0.5, 0.3, 0)
		car.add_child(seats[index])
	seats[1].shuffle_targets = [seats[0]]
	seats[0].shuffle_targets = [seats[1]]
	car.add_child(MountableComponent.new())
	_add_box(car, level, Vector3(2, 1, 4), Vector3(0, 0.5, 0))
	return car


func _add_box(body: Node3D, level: Node3D, size: Vector3, place: Vector3) -> void:
	var shape := CollisionShape3D.new()
	shape.shape = Clips.with(BoxShape3D.new(), {size = size})
	shape.position = place
	body.add_child(shape)
	level.add_child(body)


func _add_rider(level: Node3D, character: PackedScene) -> RiderComponent:
	var body := CharacterBody3D.new()
	body.position.x = -2
	var shape := CollisionShape3D.new()
	shape.shape = Clips.with(CapsuleShape3D.new(), {radius = 0.3, height = 1.8})
	shape.position.y = 0.9
	body.add_child(shape)
	if character:
		body.add_child(character.instantiate())
	var rider := RiderComponent.new()
	body.add_child(rider)
	level.add_child(body)
	return rider
