extends RefCounted
## Builds mount clips, entries and sets.

const Rigs := preload("res://support/rigs.gd")

const ENTER := &"Mount.Phase.Enter"
const SEATED := &"Mount.Phase.Seated"
const SHUFFLE := &"Mount.Phase.Shuffle"
const EXIT := &"Mount.Phase.Exit"
const ATTACH := &"Mount.Event.Attach"
const DETACH := &"Mount.Event.Detach"
const FINISHED := &"Mount.Event.Finished"
const DOOR_OPEN := &"Mount.Event.DoorOpen"
const DOOR_CLOSE := &"Mount.Event.DoorClose"


static func with(object: Object, properties: Dictionary) -> Object:
	for property: String in properties:
		assert(property in object, "no property %s" % property)
		if object.get(property) is Array:
			var typed: Array = object.get(property).duplicate()
			typed.assign(properties[property])
			object.set(property, typed)
		else:
			object.set(property, properties[property])
	return object


static func entry(phase: StringName, clip: Animation, properties := {}) -> MountAnimationEntry:
	return with(MountAnimationEntry.new(), properties.merged({phase_tag = phase, animation = clip}))


static func set_of(entries: Array, fall_through := false) -> MountAnimationSet:
	return with(MountAnimationSet.new(), {entries = entries, fall_through = fall_through})


static func event(tag: StringName, time: float, end_tag := &"", end_time := 0.0) -> MountEvent:
	return with(MountEvent.new(), {tag = tag, time = time, end_tag = end_tag, end_time = end_time})


static func window(target: int, start: float, end: float) -> MountWarpWindow:
	return with(MountWarpWindow.new(), {target = target, start_time = start, end_time = end})


static func query(properties: Dictionary) -> MountTagQuery:
	return with(MountTagQuery.new(), properties)


## A clip with no tracks.
static func blank(length := 1.0) -> Animation:
	var clip := Animation.new()
	clip.length = length
	return clip


## A clip that turns the model's head about its up axis, through these angles in degrees.
static func head_turn(model: Node3D, angles: Array, length := 1.0) -> Animation:
	var keys := angles.map(func(angle: float) -> Vector3: return Vector3(0, angle, 0))
	var clip := Rigs.clip(model, {"Head": keys}, length)
	clip.loop_mode = Animation.LOOP_NONE
	return clip


## Adds a track whose values are spread evenly over the clip.
static func add_track(clip: Animation, type: int, path: NodePath, values: Array) -> Animation:
	var track := clip.add_track(type)
	clip.track_set_path(track, path)
	for key in values.size():
		clip.track_insert_key(track, clip.length * key / maxi(values.size() - 1, 1), values[key])
	return clip


static func add_call(
	clip: Animation, path: NodePath, time: float, method: StringName, arguments := []
) -> void:
	var track := clip.find_track(path, Animation.TYPE_METHOD)
	if track < 0:
		track = clip.add_track(Animation.TYPE_METHOD)
		clip.track_set_path(track, path)
	clip.track_insert_key(track, time, {method = method, args = arguments})


## Packs `root` with all that is under it, and frees it.
static func packed(root: Node) -> PackedScene:
	for node in root.find_children("*", "", true, false):
		node.owner = root
	var scene := PackedScene.new()
	scene.pack(root)
	root.free()
	return scene
