extends "film.gd"
## Films the moves of cars and chairs. With no jobs, it makes their pictures in the manual.
##
## Besides the options of `film.gd`, `bail` dives out, `displace` pulls an occupant out, and
## `thrown` throws the showcase's character off in the upper band and gets it up in the lower.

const Ragdoll := preload("res://addons/ride_and_wield/starter/scripts/ragdoll.gd")
const MANUAL: PackedStringArray = [
	"--bare",
	"--frames=8",
	"--size=160x210",
	"show:bench:views=side,name=move-sit-down.jpg",
	"show:car:views=quarter,name=move-step-in.jpg",
	"kaykit:van:views=quarter,scale=0.7,sink=0.07,name=move-short-legs.jpg",
	"show:car:bail,views=back,size=250x190,frames=10,columns=5,name=move-bail.jpg",
	"show:car:displace,views=back,size=250x190,frames=10,columns=5,to=0.9,name=move-displace.jpg",
	"show:roadster:thrown,views=side,size=170x170,name=move-thrown.jpg",
]

var _occupant: Node3D


func jobs() -> PackedStringArray:
	var images := ProjectSettings.globalize_path("res://").path_join("../docs/images")
	return super() if super() else MANUAL + PackedStringArray(["--out=" + images])


func make_mount(kind: String, side: float) -> Array[Node3D]:
	var parts := super(kind, side)
	for mountable: MountableComponent in parts[0].find_children("*", "MountableComponent"):
		mountable.animation_set = null
	if kind == "truck":
		parts[0].set(&"clips", null)
	return parts


func prepare() -> void:
	super()
	if "thrown" in options:
		_add_ragdoll()
	if "bail" in options or "thrown" in options:
		_get_in(true)
	if "displace" in options:
		await _seat_occupant()
		_shift_views(1.1)
	elif "shuffle" in options:
		_aim_views(Vector3.UP * (seat.global_position.y + 0.3), 2.0)
	elif entry.door:
		_shift_views(0.2)


func _process(_delta: float) -> bool:
	if is_instance_valid(actor) and entry.waypoints:
		_aim_views(Vector3(actor.global_position.x, 1.25, actor.global_position.z), 2.9)
	return false


func actions() -> Array[Callable]:
	if "bail" in options:
		var dive := DismountRequest.new()
		dive.bail = true
		return [rider.request_dismount_with_options.bind(dive)]
	if "thrown" in options:
		return [rider.throw_off.bind(Vector3(0, 3.5, -5)), rider.recover]
	if "displace" in options:
		var request := MountRequest.new()
		request.seat = seat
		request.displace = true
		return [rider.request_mount_with_options.bind(request)]
	return super()


func _film_band(sheet: Sheet, action: Callable) -> void:
	if "bail" in options:
		await _film_bail(sheet, action)
		return
	if "thrown" not in options:
		await super(sheet, action)
		return
	var hips: Node3D = actor.find_children("*", "PhysicalBone3D", true, false)[0]
	var count := int(options.frames)
	var seconds := 0.62 if rider.is_down() else 1.2
	action.call()
	for frame in count:
		var at := (hips if rider.is_down() else actor).global_position
		_aim_views(Vector3(at.x, 1.1, at.z), 2.9)
		await sheet.shoot()
		for tick in roundi(60.0 * seconds / (count - 1)):
			await process_frame
	await create_timer(2.0).timeout
	if not rider.is_down():
		hips.get_parent().free()


## The roll goes on after the ride, so this goes by the clock.
func _film_bail(sheet: Sheet, action: Callable) -> void:
	action.call()
	var count := int(options.frames)
	var start := Engine.get_process_frames()
	var ticks := Vector2(30, 114) if entry.door else Vector2(14, 98)
	var skeleton: Skeleton3D = actor.find_children("*", "Skeleton3D", true, false)[0]
	var hips := BoneAttachment3D.new()
	skeleton.add_child(hips)
	hips.bone_name = rider.get_found_bones()[&"Hips"]
	for frame in count:
		while Engine.get_process_frames() - start < lerpf(ticks.x, ticks.y, frame / (count - 1.0)):
			await process_frame
		var middle := hips.global_position.lerp(entry.global_position, 0.2)
		_aim_views(Vector3(middle.x, 0.85, middle.z), 2.4)
		await sheet.shoot()
	hips.free()


func _add_ragdoll() -> void:
	var skeleton: Skeleton3D = actor.find_children("*", "Skeleton3D", true, false)[0]
	var bones := {}
	for bone in skeleton.get_bone_count():
		bones[skeleton.get_bone_name(bone)] = skeleton.get_bone_name(bone)
	Ragdoll.add_to(skeleton, bones)


func _seat_occupant() -> void:
	_occupant = Node3D.new()
	var model := Models.humanoid(options.get("occupant", "show"))
	model.scale *= float(options.scale) if options.get("occupant") == "kaykit" else 1.0
	if "jacket" in model:
		model.set(&"jacket", Color(0.31, 0.62, 0.41))
	_occupant.add_child(model)
	var other := RiderComponent.new()
	other.transition_style = RiderComponent.STYLE_NATURAL
	_occupant.add_child(other)
	root.add_child(_occupant)
	_occupant.global_transform = entry.global_transform
	mount.tree_exiting.connect(_occupant.queue_free)
	await create_timer(0.05).timeout
	seat.allow_displace = true
	var request := MountRequest.new()
	request.seat = seat
	request.instant = true
	other.request_mount_with_options(request)


func _aim_views(target: Vector3, height: float) -> void:
	for camera: Camera3D in root.find_children("*", "Camera3D", true, false):
		Sheet.aim(camera, target, camera.global_basis.z, height)


## Makes room for the open door, or for a move that ends further out than the entry point.
func _shift_views(metres: float) -> void:
	var out := (entry.global_position - seat.global_position).slide(Vector3.UP).normalized()
	for camera: Camera3D in root.find_children("*", "Camera3D", true, false):
		camera.global_position += metres * out + Vector3.FORWARD * 0.12
