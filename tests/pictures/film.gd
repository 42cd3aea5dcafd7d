extends SceneTree
## Films moves as strips: the upper band gets in and the lower one gets out.
##
##     cargo xtask pictures film -- --out=/tmp/strips show:car m2m:pony:right,views=side+top
##
## Each job is `RIG:MOUNT[:OPTION,...]`, with the names in `models.gd`. `--OPTION` is for every job.
## A script that extends this one can override `jobs`, `make_mount`, `prepare` and `actions`.

const Models := preload("models.gd")
const Sheet := preload("sheet.gd")

## Where each camera looks from, for a rider on the mount's left.
const VIEWS := {
	side = Vector3(-1, 0.14, 0.12),
	far = Vector3(1, 0.14, 0.12),
	front = Vector3(-0.3, 0.2, -1),
	back = Vector3(-0.3, 0.2, 1),
	quarter = Vector3(-1, 0.35, 0.9),
	top = Vector3(-0.05, 1, 0.1),
}
## Options with a value. Those with none are `right` (get in from there), `in` or `out-only` (one
## band), `shuffle` (to the seat "Other" and back), `walk` (from afar), `flat` (no shadows) and
## `bare` (no captions).
const DEFAULTS := {
	out = "user://strips",
	name = "",
	views = "side+front",
	frames = "10",
	columns = "10",
	# The part of each move to film.
	from = "0",
	to = "1",
	# A frame's width and height in pixels, and how much closer than usual the cameras are.
	size = "200x270",
	zoom = "1",
	# The rider's.
	scale = "1",
	# How far to lower the seat's marker, for a rig whose hips bone is at its underside.
	sink = "0",
	# Metres more to see above the seat.
	headroom = "0",
}

var options: Dictionary
var mount: Node3D
var seat: MountSeat3D
var entry: Node3D
var actor: Node3D
var rider: RiderComponent

var _humanoids: Dictionary[String, Node3D] = {}


func _initialize() -> void:
	_run.call_deferred()


func jobs() -> PackedStringArray:
	return OS.get_cmdline_user_args()


## The mount, a seat and its entry point.
func make_mount(kind: String, side: float) -> Array[Node3D]:
	return Models.mount(kind, side)


## Called when the mount and the rider are in place. It may await.
func prepare() -> void:
	if "shuffle" in options or "out-only" in options:
		_get_in(true)


## What starts each band. Each gives a `MountResult`.
func actions() -> Array[Callable]:
	if "shuffle" in options:
		var other := mount.get_node("Other")
		return [rider.request_shuffle.bind(other), rider.request_shuffle.bind(seat)]
	var both: Array[Callable] = [_get_in.bind(false), rider.request_dismount]
	return both.slice(int("out-only" in options), 1 if "in" in options else 2)


func _get_in(is_instant: bool) -> MountResult:
	var request := MountRequest.new()
	request.seat = seat
	request.instant = is_instant
	return rider.request_mount_with_options(request)


static func _with(known: Dictionary, words: PackedStringArray) -> Dictionary:
	var all := known.duplicate()
	for word in words:
		all[word.get_slice("=", 0)] = word.get_slice("=", 1)
	return all


func _run() -> void:
	physics_interpolation = false
	var common := DEFAULTS
	for job in jobs():
		if job.begins_with("--"):
			common = _with(common, [job.trim_prefix("--")])
	Sheet.add_stage(root, "flat" not in common)
	for job in jobs():
		if not job.begins_with("--"):
			var parts := (job + "::").split(":")
			options = _with(common, parts[2].split(",", false))
			var file: String = options.name if options.name else job.replace(":", "-") + ".png"
			await _film(parts[0], parts[1], options.out.path_join(file))
	for model: Node3D in _humanoids.values():
		if model:
			model.free()
	quit()


func _film(who: String, kind: String, path: String) -> void:
	if who not in _humanoids:
		_humanoids[who] = Models.humanoid(who)
	var model := _humanoids[who]
	var side := 1.0 if "right" in options else -1.0
	var parts := make_mount(kind, side)
	if model == null or parts.is_empty():
		printerr("There is no rig %s, or no mount %s." % [who, kind])
		return
	mount = parts[0]
	seat = parts[1]
	entry = parts[2]
	seat.hand_grip = 1.0
	root.add_child(mount)
	_lower_marker(float(options.sink))
	model.scale = Vector3.ONE * float(options.scale)
	await _add_rider(model)
	var sheet := _add_sheet(side, 0.7 * float(options.scale) if who == "kaykit" else 0.0)
	await Callable(self, &"prepare").call()
	for action in actions():
		await create_timer(0.4).timeout
		await _film_band(sheet, action)
	sheet.save(path)
	actor.remove_child(model)
	for node: Node in [sheet, actor, mount]:
		node.free()


func _lower_marker(metres: float) -> void:
	seat.global_position.y -= metres
	for child: Node3D in seat.find_children("*", "Node3D", false, false):
		child.global_position.y += metres


func _add_rider(model: Node3D) -> void:
	actor = Node3D.new()
	actor.add_child(model)
	rider = RiderComponent.new()
	rider.transition_style = RiderComponent.STYLE_NATURAL
	rider.reach = 8.0
	actor.add_child(rider)
	root.add_child(actor)
	await create_timer(0.05).timeout
	actor.global_transform = entry.global_transform.orthonormalized()
	if "walk" in options:
		actor.global_position += Vector3(0, 0, -2.6)


func _add_sheet(side: float, headroom: float) -> Sheet:
	var sheet := Sheet.new()
	sheet.tile = Vector2i(int(options.size.get_slice("x", 0)), int(options.size.get_slice("x", 1)))
	sheet.columns = mini(int(options.columns), int(options.frames))
	root.add_child(sheet)
	var above := 1.2 if seat.alignment == MountSeat3D.ALIGN_HIPS else 2.0
	headroom += float(options.headroom)
	var top := maxf(2.1, seat.global_position.y + above) + headroom
	for waypoint: Node3D in entry.waypoints:
		top = maxf(top, waypoint.global_position.y + 2.0 + headroom)
	var middle := seat.global_position.lerp(actor.global_position, 0.45)
	var across := (seat.global_position - actor.global_position).slide(Vector3.UP).length()
	middle.y = top / 2.0 - 0.05
	var height := maxf(1.1 * top, (across + 0.6) / sheet.tile.aspect()) / float(options.zoom)
	for view: String in options.views.split("+"):
		Sheet.aim(sheet.add_camera(), middle, VIEWS[view] * Vector3(-side, 1, 1), height)
	return sheet


func _film_band(sheet: Sheet, action: Callable) -> void:
	var result: MountResult = action.call()
	if not result.ok:
		printerr(result.message)
	var count := int(options.frames)
	var start := Engine.get_process_frames()
	for frame in count:
		var due := lerpf(float(options.from), float(options.to), (frame + 0.7) / (count - 0.3))
		await process_frame
		while _is_moving() and rider.get_transition_progress() < due:
			await process_frame
		var seconds := (Engine.get_process_frames() - start) / 60.0
		await sheet.shoot("" if "bare" in options else "%.2f s" % seconds)
	while _is_moving():
		await process_frame


func _is_moving() -> bool:
	return rider.is_mounted() and not rider.is_seated()
