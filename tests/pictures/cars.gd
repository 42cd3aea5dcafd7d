extends "film.gd"
## Films the moves of cars and chairs. With no jobs, it makes their pictures in the manual.
##
## Besides the options of `film.gd`, `bail` dives out and `displace` pulls an occupant out.

const MANUAL: PackedStringArray = [
	"--bare",
	"--frames=8",
	"--size=160x210",
	"show:bench:views=side,name=move-sit-down.jpg",
	"show:car:views=quarter,name=move-step-in.jpg",
	"kaykit:van:views=quarter,scale=0.7,name=move-short-legs.jpg",
	"show:car:bail,views=quarter+back,size=200x190,frames=6,name=move-bail.jpg",
	"show:car:displace,views=quarter,size=240x190,frames=10,columns=5,name=move-displace.jpg",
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
	if "bail" in options:
		_get_in(true)
	if "displace" in options:
		await _seat_occupant()
	if "bail" in options or "displace" in options:
		_widen_views()


func actions() -> Array[Callable]:
	if "bail" in options:
		var dive: RefCounted = ClassDB.instantiate(&"DismountRequest")
		dive.set(&"bail", true)
		return [Callable(rider, &"request_dismount_with_options").bind(dive)]
	if "displace" in options:
		var request := MountRequest.new()
		request.seat = seat
		request.set(&"displace", true)
		return [rider.request_mount_with_options.bind(request)]
	return super()


func _seat_occupant() -> void:
	_occupant = Node3D.new()
	var model := Models.humanoid(options.get("occupant", "show"))
	model.scale *= float(options.scale) if options.get("occupant") == "kaykit" else 1.0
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


## These moves end further out than the entry point.
func _widen_views() -> void:
	var out := (entry.global_position - seat.global_position).slide(Vector3.UP).normalized()
	for camera: Camera3D in root.find_children("*", "Camera3D", true, false):
		camera.global_position += 0.45 * out
