extends RefCounted
## The random things that the soak does, as a game would from its scripts and its signal handlers.

const Clips := preload("res://support/clips.gd")
const Copies := preload("res://support/copies.gd")
const Population := preload("res://soak/population.gd")
## Each action, and how often it is chosen.
const WEIGHTS := {
	&"get_in": 300,
	&"get_in_at_once": 30,
	&"get_out": 120,
	&"force_out": 20,
	&"displace": 40,
	&"bail": 20,
	&"throw": 20,
	&"knock_out": 15,
	&"look_for_offers": 10,
	&"shuffle": 60,
	&"cancel": 60,
	&"finish_early": 30,
	&"eject": 8,
	&"link": 15,
	&"lock": 8,
	&"drive": 40,
	&"handle_item": 150,
	&"change_view": 10,
	&"free_rider": 8,
	&"free_mount": 2,
	&"free_part": 2,
	&"reparent": 15,
	&"take_out_of_tree": 4,
	&"disable": 4,
	&"duplicate": 8,
	&"pack": 8,
	&"pool": 6,
	&"teleport": 15,
	&"ragdoll": 40,
	&"pause": 2,
	&"change_time_scale": 2,
	&"toggle_interpolation": 1,
	&"save": 2,
	&"load_saved": 1,
}
const DEEPEST := 3

var is_active := false
## How many times each action ran.
var counts := {}
var from_signals := 0

var _people: Population
var _tree: SceneTree
var _weights := PackedFloat32Array(WEIGHTS.values())
var _depth := 0
var _saved := ""
## What undoes an action, by the frame in which it is due.
var _undoings := {}


func _init(people: Population, tree: SceneTree) -> void:
	_people = people
	_tree = tree
	people.signalled.connect(_on_signalled)


## `source` is the node whose signal is being handled. Half the time, the action is about it.
func act(source: Node = null) -> void:
	var rider: RiderComponent = _people.pick(_people.riders)
	var mountable: MountableComponent = _people.pick(_people.mounts)
	if source is RiderComponent and _people.chance(0.5):
		rider = source
		mountable = rider.get_mountable() if rider.is_mounted() else mountable
	elif source is MountableComponent and _people.chance(0.5):
		mountable = source
	if rider and mountable and rider.is_inside_tree() and mountable.is_inside_tree():
		var action: StringName = WEIGHTS.keys()[_people.rng.rand_weighted(_weights)]
		counts[action] = counts.get(action, 0) + 1
		call("_" + action, rider, mountable)


func undo_due(frame := Engine.get_process_frames()) -> void:
	for due: int in _undoings.keys():
		if due <= frame:
			for undo: Callable in _undoings[due]:
				undo.call()
			_undoings.erase(due)


func undo_all() -> void:
	undo_due(1 << 62)


func _on_signalled(source: Node, _signal_name: StringName) -> void:
	if is_active and _depth < DEEPEST and _people.chance(0.06):
		from_signals += 1
		_depth += 1
		act(source)
		_depth -= 1


func _later(undo: Callable) -> void:
	var due := Engine.get_process_frames() + _people.rng.randi_range(1, 20)
	_undoings.get_or_add(due, []).append(undo)


func _get_in(rider: RiderComponent, mountable: MountableComponent) -> void:
	var actor: Node3D = rider.get_parent()
	if not rider.is_mounted():
		var side := Vector3(_people.pick([-2.0, 2.0]), 0, _people.rng.randf_range(-1, 1))
		actor.global_position = mountable.get_parent().global_transform * side
	var options := {
		mount = rider.find_nearest_mountable() if _people.chance(0.3) else mountable,
		allow_linked_mounts = _people.chance(0.3),
		allow_shuffle = _people.chance(0.3),
		approach = _people.chance(0.2),
	}
	if _people.chance(0.3):
		options.seat = _people.pick(mountable.get_seats())
	rider.request_mount_with_options(Clips.with(MountRequest.new(), options))


func _get_in_at_once(rider: RiderComponent, mountable: MountableComponent) -> void:
	var options := {mount = mountable, instant = true}
	rider.request_mount_with_options(Clips.with(MountRequest.new(), options))


func _get_out(rider: RiderComponent, _mountable: MountableComponent) -> void:
	rider.request_dismount()


func _force_out(rider: RiderComponent, _mountable: MountableComponent) -> void:
	rider.request_dismount(true)


func _displace(rider: RiderComponent, mountable: MountableComponent) -> void:
	var occupant: Node3D = _people.pick(mountable.get_riders())
	var seat := MountUtils.get_occupied_seat(occupant)
	if seat and seat.is_inside_tree() and not rider.is_mounted():
		for entry in seat.get_entry_transforms():
			rider.get_parent().global_position = entry.origin
		var options := {seat = seat, displace = true, instant = _people.chance(0.1)}
		rider.request_mount_with_options(Clips.with(MountRequest.new(), options))


func _bail(rider: RiderComponent, _mountable: MountableComponent) -> void:
	rider.request_dismount_with_options(Clips.with(DismountRequest.new(), {bail = true}))


func _throw(rider: RiderComponent, _mountable: MountableComponent) -> void:
	var id := rider.get_instance_id()
	if rider.throw_off(Vector3.UP * 3, _people.chance(0.7)).ok:
		_later(_recover.bind(id))


func _recover(id: int) -> void:
	if is_instance_id_valid(id):
		instance_from_id(id).recover()


func _knock_out(rider: RiderComponent, _mountable: MountableComponent) -> void:
	rider.incapacitated = _people.chance(0.2)
	if rider.has_node("../Held"):
		rider.play_seated("hold_low", _people.chance(0.5))


func _look_for_offers(rider: RiderComponent, _mountable: MountableComponent) -> void:
	rider.find_offers(Vector3.FORWARD)


func _shuffle(rider: RiderComponent, mountable: MountableComponent) -> void:
	var own := rider.get_mountable()
	rider.request_shuffle(_people.pick((own if own else mountable).get_seats()))


func _cancel(rider: RiderComponent, _mountable: MountableComponent) -> void:
	rider.cancel_transition()


func _finish_early(rider: RiderComponent, _mountable: MountableComponent) -> void:
	rider.notify_mount_event(_people.pick([Clips.FINISHED, Clips.ATTACH, Clips.DETACH]))


func _eject(_rider: RiderComponent, mountable: MountableComponent) -> void:
	if _people.chance(0.7):
		mountable.eject_rider(_people.pick(mountable.get_riders()))
	else:
		mountable.eject_all_riders_in_linked_set()


func _link(_rider: RiderComponent, mountable: MountableComponent) -> void:
	if _people.chance(0.6):
		mountable.unlink_from_mount()
	else:
		mountable.link_to_mount(_people.pick(_people.mounts))


func _lock(_rider: RiderComponent, mountable: MountableComponent) -> void:
	mountable.locked = _people.chance(0.15)


func _drive(rider: RiderComponent, _mountable: MountableComponent) -> void:
	rider.set_driver_input(&"throttle", 1.0)


func _handle_item(rider: RiderComponent, _mountable: MountableComponent) -> void:
	var held: HeldItemComponent = rider.get_node_or_null("../Held")
	if held:
		held.aim_pitch = _people.rng.randf_range(-1.4, 1.4)
		held.aiming = _people.chance(0.3)
		var item: NativeFirstPersonItemConfig = _people.pick(_people.items)
		var actions := [held.equip.bind(item), held.equip.bind(item), held.unequip, held.kick]
		actions.append(held.play_action.bind("hold_low", 1.0, _people.chance(0.5)))
		actions.append(held.set.bind(&"off_hand_item", item if _people.chance(0.3) else null))
		actions.append(
			held.set.bind(&"carried_items", _people.items.slice(_people.rng.randi() % 5))
		)
		_people.pick(actions).call()


func _change_view(rider: RiderComponent, _mountable: MountableComponent) -> void:
	var camera: Camera3D = rider.get_node_or_null("../Eyes")
	if camera:
		camera.make_current()


func _free_rider(rider: RiderComponent, _mountable: MountableComponent) -> void:
	_free(rider.get_parent())


func _free_mount(_rider: RiderComponent, mountable: MountableComponent) -> void:
	_free(mountable.get_parent())


func _free_part(rider: RiderComponent, mountable: MountableComponent) -> void:
	var seat: MountSeat3D = _people.pick(mountable.get_seats())
	var door: Node = _people.pick(seat.get_children()) if seat else null
	var part: Node = _people.pick([seat, door, rider.get_node_or_null("../Held")])
	if part:
		_free(part)


## The engine forbids freeing a node that is emitting or being called, as any may be in a handler.
func _free(node: Node) -> void:
	if _depth > 0 or _people.chance(0.5):
		node.queue_free()
	else:
		node.free()


func _reparent(rider: RiderComponent, mountable: MountableComponent) -> void:
	var actor: Node = _people.pick([rider, mountable]).get_parent()
	var folder: Node = _people.level.get_child(0)
	actor.reparent(folder if actor.get_parent() != folder else _people.level)


func _take_out_of_tree(rider: RiderComponent, mountable: MountableComponent) -> void:
	var actor: Node = _people.pick([rider, mountable]).get_parent()
	actor.get_parent().remove_child(actor)
	_later(_put_back.bind(actor.get_instance_id()))


func _put_back(id: int) -> void:
	if is_instance_id_valid(id):
		_people.level.add_child(instance_from_id(id), true)


func _disable(rider: RiderComponent, mountable: MountableComponent) -> void:
	var actor: Node = _people.pick([rider, mountable]).get_parent()
	actor.process_mode = Node.PROCESS_MODE_DISABLED
	_later(_enable.bind(actor.get_instance_id()))


func _enable(id: int) -> void:
	if is_instance_id_valid(id):
		instance_from_id(id).process_mode = Node.PROCESS_MODE_INHERIT


func _duplicate(rider: RiderComponent, _mountable: MountableComponent) -> void:
	_add_copy(Copies.duplicated(rider.get_parent()))


func _pack(rider: RiderComponent, _mountable: MountableComponent) -> void:
	_add_copy(Copies.packed(rider.get_parent()))


## The copy takes part for a few frames, and is checked like any other rider.
func _add_copy(actor: Node3D) -> void:
	_people.adopt(actor)
	_later(_retire.bind(actor.get_instance_id()))


func _retire(id: int) -> void:
	if is_instance_id_valid(id):
		instance_from_id(id).queue_free()


func _pool(rider: RiderComponent, _mountable: MountableComponent) -> void:
	var actor: Node3D = rider.get_parent()
	actor.hide()
	actor.get_parent().remove_child(actor)
	actor.propagate_call(&"request_ready")
	_later(_respawn.bind(actor.get_instance_id()))


func _respawn(id: int) -> void:
	if is_instance_id_valid(id):
		var actor: Node3D = instance_from_id(id)
		actor.position = _people.free_place()
		actor.show()
		_people.level.add_child(actor, true)


func _teleport(rider: RiderComponent, mountable: MountableComponent) -> void:
	var actor: Node3D = _people.pick([rider, mountable]).get_parent()
	actor.global_position = _people.free_place()
	if _depth > 0:
		actor.set_meta(&"teleported_by_handler", Engine.get_process_frames())
	if _people.chance(0.5):
		actor.reset_physics_interpolation()


func _ragdoll(rider: RiderComponent, _mountable: MountableComponent) -> void:
	var simulator := Population.ragdoll_of(rider)
	if simulator == null or simulator.is_simulating_physics():
		return
	simulator.active = _people.chance(0.8)
	if simulator.active:
		simulator.physical_bones_start_simulation()
		_later(_get_up.bind(simulator.get_instance_id()))


func _get_up(id: int) -> void:
	if is_instance_id_valid(id):
		instance_from_id(id).physical_bones_stop_simulation()


func _pause(_rider: RiderComponent, _mountable: MountableComponent) -> void:
	_tree.paused = true
	_later(_resume)


func _change_time_scale(_rider: RiderComponent, _mountable: MountableComponent) -> void:
	Engine.time_scale = _people.pick([0.0, 0.1, 3.0, 10.0])
	# Godot Physics divides by the step to get a kinematic body's velocity, and spreads the NaN.
	if Engine.time_scale == 0.0:
		PhysicsServer3D.set_active(false)
	_later(_resume)


func _resume() -> void:
	_tree.paused = false
	Engine.time_scale = 1.0
	PhysicsServer3D.set_active(true)


func _toggle_interpolation(_rider: RiderComponent, _mountable: MountableComponent) -> void:
	_tree.physics_interpolation = not _tree.physics_interpolation


func _save(_rider: RiderComponent, _mountable: MountableComponent) -> void:
	_saved = MountUtils.save_state(_people.level)


## By now some of the saved nodes are gone, which is reported and is no fault.
func _load_saved(_rider: RiderComponent, _mountable: MountableComponent) -> void:
	MountUtils.load_state(_people.level, _saved)
