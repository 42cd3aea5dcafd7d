extends TestCase
## A base for tests of pose detail: a character with automatic detail, its twin with full detail
## in the same place, and a camera.

const Clips := preload("res://support/clips.gd")
const Garage := preload("res://support/garage.gd")
const Items := preload("res://support/hold_items.gd")
const Rigs := preload("res://support/rigs.gd")
const Wielder := preload("res://support/wielder.gd")
const NEAR := 10.0
const FAR := 35.0
const DISTANT := 90.0

var camera: Camera3D
var actor: Wielder
var twin: Wielder


func before_each() -> void:
	camera = Camera3D.new()
	add_child(camera)
	look_from(NEAR)
	use_models(Rigs.humanoid)


## `make` gives a model that faces +Z. Both characters run on the spot.
func use_models(make: Callable, clip := &"run") -> void:
	for old in [actor, twin]:
		if old:
			old.free()
	actor = Wielder.new(self, make.call())
	twin = Wielder.new(self, make.call())
	actor.held.pose_detail = HeldItemComponent.DETAIL_AUTOMATIC
	both(func(it): it.player.play(clip))


func both(work: Callable) -> void:
	work.call(actor)
	work.call(twin)


func equip(item: NativeFirstPersonItemConfig) -> void:
	both(func(it): it.held.equip(item))


func look_from(metres: float) -> void:
	camera.transform = Transform3D(Basis.IDENTITY, Vector3(0, 1, metres))


func look_away() -> void:
	camera.transform = Transform3D(Basis(Vector3.UP, PI), Vector3(0, 1, 20))


## Gives both a rider, and a mount of that kind to share its place.
func add_riders(kind := "car", settings := {}) -> void:
	for it: Wielder in [actor, twin]:
		var mount := Garage.build(kind)
		for body in mount.find_children("*", "CollisionObject3D", true, false):
			body.free()
		add_child(mount)
		var rider: RiderComponent = Clips.with(RiderComponent.new(), settings)
		rider.name = "Rider"
		rider.pose_detail = it.held.pose_detail
		rider.set_meta(&"mount", mount)
		it.global_transform = mount.get_node("Seat/Entry").global_transform
		it.add_child(rider)


func rider_of(it: Wielder) -> RiderComponent:
	return it.get_node("Rider")


func mount_of(it: Wielder) -> Node3D:
	return rider_of(it).get_meta(&"mount")


func get_in(it: Wielder, instant := true) -> void:
	var request: MountRequest = Clips.with(
		MountRequest.new(), {mount = mount_of(it), instant = instant}
	)
	var result := rider_of(it).request_mount_with_options(request)
	check(result.ok, result.message)


## How far the furthest joint was from the twin's when they were last drawn, in metres.
func gap() -> float:
	var most := 0.0
	for bone in actor.pose.bones.size():
		var places := [actor, twin].map(func(it): return it.pose.in_world(bone).origin)
		most = maxf(most, places[0].distance_to(places[1]))
	return most


func check_posed(message := "", tolerance := 0.001) -> void:
	check_less(gap(), tolerance, message)
	if twin.held.item:
		var place := twin.held.get_world_item().global_transform
		check_near(actor.held.get_world_item().global_position, place.origin, tolerance, message)


func check_unposed(message := "") -> void:
	check_less(0.15, gap(), message)


## Lists the frames of a signal of both, by character.
func hear(signal_of: Callable) -> Dictionary:
	var heard := {actor: [], twin: []}
	for it: Wielder in heard:
		var note_it := func(...arguments):
			var tags := arguments.filter(func(argument): return argument is StringName)
			heard[it].append([Engine.get_process_frames()] + tags)
		signal_of.call(it).connect(note_it)
	return heard


func check_same(heard: Dictionary, least := 1) -> void:
	check(heard[twin].size() >= least, "the twin heard %s" % [heard[twin]])
	check_eq(heard[actor], heard[twin])
