extends RefCounted
## What must hold after every physics tick, whatever has been done, and once all has come to rest.

const Population := preload("res://soak/population.gd")
const MILLIMETRE := 0.001
## For how long a transition may show no progress: two steps at the highest time scale.
const LONGEST_HALT := 20.0 / 60.0
## A walk from one corner of the field to the other, and a wait behind everyone else at the door.
const LONGEST_WAIT := 200.0
const ON_FOOT := [RiderComponent.PHASE_NONE, RiderComponent.PHASE_APPROACHING]
const MOST_PROBLEMS := 10
## A humanoid in first person, with an item and a seat layer, has far fewer.
const MOST_NODES_PER_RIDER := 60
const MOST_FRAMES_MOVED_OUTSIDE_TICKS := 4

var problems: Array[String] = []
var phases_seen := [0, 0, 0, 0, 0, 0]

var _people: Population


func _init(people: Population) -> void:
	_people = people
	people.signalled.connect(_on_signalled)


func check_frame(delta: float) -> void:
	var awaited := {}
	for rider: RiderComponent in _people.riders.filter(is_instance_valid):
		# A rider who has just left the tree keeps its seat until the end of the frame.
		if rider.is_inside_tree():
			_check_rider(rider, delta)
		if _is_under_way(rider) and rider.get_phase() != RiderComponent.PHASE_EXITING:
			awaited[rider.get_mountable()] = awaited.get(rider.get_mountable(), 0) + 1
	for mountable: MountableComponent in _present(_people.mounts):
		_check_mount(mountable, awaited.get(mountable, 0))


## Whether every rider has sat down or got out.
func has_settled() -> bool:
	return not _present(_people.riders).any(_is_under_way)


func check_at_rest() -> void:
	for rider: RiderComponent in _present(_people.riders):
		require(not _is_under_way(rider), rider, "is stuck in a transition")
		var nodes := rider.get_parent().find_children("*", "", true, false).size()
		require(nodes <= MOST_NODES_PER_RIDER, rider, "has gathered %d nodes" % nodes)
		var held: HeldItemComponent = rider.get_node_or_null("../Held")
		if held and not rider.is_mounted():
			require(not held.is_stowed(), rider, "is on foot with its item stowed")
		if not rider.is_mounted() and not rider.is_down():
			var is_changed := rider.get_parent().has_meta(&"_ride_and_wield_originals")
			require(not is_changed, rider, "is on foot and has not been given everything back")
			require(rider.get_seat_layer() == null, rider, "is on foot with a seat's layer")
	for mountable: MountableComponent in _present(_people.mounts):
		for entry in mountable.get_parent().find_children("*", "MountEntryPoint3D", true, false):
			require(not entry.is_door_open(), entry, "has its door open")
			var is_shut: bool = entry.door == null or entry.door.basis.is_equal_approx(Basis())
			require(is_shut, entry, "has its door ajar")


func check_all_can_leave() -> void:
	for rider: RiderComponent in _present(_people.riders):
		rider.request_dismount(true)
		require(not rider.is_mounted(), rider, "cannot be forced out")
		_check_rider(rider, 0.0)


func require(holds: bool, node: Node, problem: String) -> void:
	if not holds and problems.size() < MOST_PROBLEMS:
		problems.append("frame %d: %s %s" % [Engine.get_process_frames(), node.get_path(), problem])


func _on_signalled(source: Node, signal_name: StringName) -> void:
	if signal_name == &"phase_changed":
		source.set_meta(&"seconds_in_phase", 0.0)
		source.set_meta(&"progress", 0.0)


func _is_under_way(rider: RiderComponent) -> bool:
	return rider.get_phase() not in [RiderComponent.PHASE_NONE, RiderComponent.PHASE_SEATED]


func _present(components: Array) -> Array:
	return components.filter(func(node): return is_instance_valid(node) and node.is_inside_tree())


func _check_rider(rider: RiderComponent, delta: float) -> void:
	var actor: Node3D = rider.get_parent()
	var phase := rider.get_phase()
	var seat := rider.get_occupied_seat()
	var place := actor.global_transform
	phases_seen[phase] += 1
	require(place.is_finite(), rider, "has a transform that is not finite")
	require(place.basis.get_scale().distance_to(Vector3.ONE) < 0.01, rider, "has been scaled")
	require(seat == null or seat.get_occupant() == actor, rider, "and its seat disagree")
	var eyes: Population.Eyes = actor.get_node_or_null("Eyes")
	if eyes:
		var is_smooth := eyes.frames_moved_outside_ticks <= MOST_FRAMES_MOVED_OUTSIDE_TICKS
		require(is_smooth, rider, "keeps moving its interpolated camera outside ticks")
	if actor is CharacterBody3D and phase != RiderComponent.PHASE_EXITING:
		var layer := Population.WALKING_LAYER if phase in ON_FOOT else 0
		require(actor.collision_layer == layer, rider, "has the wrong collision layer")
	if phase == RiderComponent.PHASE_NONE:
		require(seat == null, rider, "is on foot and in a seat")
		_check_ragdoll(rider)
	elif phase == RiderComponent.PHASE_SEATED:
		require(seat != null, rider, "is seated on nothing")
		if seat and seat.is_inside_tree():
			var miss := place.origin.distance_to(seat.global_position)
			var is_in_place := miss < MILLIMETRE or _may_wait_for_a_pass(actor)
			require(is_in_place, rider, "is %f m off its seat" % miss)
	elif rider.can_process():
		var seconds: float = rider.get_meta(&"seconds_in_phase", 0.0) + delta
		rider.set_meta(&"seconds_in_phase", seconds)
		var progress := rider.get_transition_progress()
		var is_halted: bool = progress > 0.0 and progress == rider.get_meta(&"progress", 0.0)
		var halted: float = rider.get_meta(&"seconds_halted", 0.0) + delta if is_halted else 0.0
		rider.set_meta(&"progress", progress)
		rider.set_meta(&"seconds_halted", halted)
		var problem := "is stuck in phase %d, at %.2f" % [phase, progress]
		require(seconds < LONGEST_WAIT and halted < LONGEST_HALT, rider, problem)


## A queued free sets off handlers after the tick's last pass. A rider whom one of them has just
## teleported, alone or with a mount, is put back at the end of the frame.
func _may_wait_for_a_pass(actor: Node3D) -> bool:
	if actor.get_meta(&"teleported_by_handler", -1) == Engine.get_process_frames():
		return true
	var rider := MountUtils.get_rider_component(actor)
	var mountable := rider.get_mountable() if rider else null
	return mountable != null and _may_wait_for_a_pass(mountable.get_parent())


## On foot, a bone is on its layer just when the engine alone would have put it there.
func _check_ragdoll(rider: RiderComponent) -> void:
	var simulator := Population.ragdoll_of(rider)
	for bone: PhysicalBone3D in simulator.get_children() if simulator else []:
		var layer := PhysicsServer3D.body_get_collision_layer(bone.get_rid())
		var wanted: int = Population.Ragdoll.LAYERS[0] if simulator.active else 0
		require(layer == wanted, bone, "is on layer %d, not %d" % [layer, wanted])
		require(bone.global_transform.is_finite(), bone, "has a transform that is not finite")


func _check_mount(mountable: MountableComponent, awaited: int) -> void:
	var reserved := 0
	for seat in mountable.get_seats():
		var occupant := seat.get_occupant()
		if occupant:
			require(MountUtils.get_occupied_seat(occupant) == seat, seat, "and its rider disagree")
		elif not seat.is_available():
			reserved += 1
	require(reserved <= awaited, mountable, "has a seat reserved for nobody")
	if mountable.get_driver() == null:
		require(mountable.get_driver_input(&"throttle") == 0.0, mountable, "drives itself")
	var linked := mountable.get_linked_mountables()
	var is_whole := mountable in linked and linked[0] == mountable.get_linked_root()
	require(is_whole, mountable, "has a broken linked set")
