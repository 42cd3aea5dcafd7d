extends RefCounted
## The soak's riders and mounts: builds them, of every kind, and keeps up their numbers.

signal signalled(source: Node, signal_name: StringName)

const Clips := preload("res://support/clips.gd")
const Ragdoll := preload("res://support/ragdoll.gd")
const Rigs := preload("res://support/rigs.gd")
const Wielder := preload("res://support/wielder.gd")
const WALKING_LAYER := 2
## Moves are hurried, so that a short run has many whole rides.
const MOVE_TIME_SCALE := 0.3
const SPACING := 14.0
const SEAT_PLACES: Array[Vector3] = [
	Vector3(-0.5, 0.3, -1), Vector3(0.5, 0.3, -1), Vector3(-0.5, 0.3, 1), Vector3(0.5, 0.3, 1)
]


## Goes round in small circles, so that it stays on its patch of ground.
class Motor:
	extends Node
	var speed := 0.0

	func _physics_process(delta: float) -> void:
		var mount := get_parent() as Node3D
		if mount is RigidBody3D:
			# A kinematic mount would otherwise fling it for kilometres, where floats are coarse.
			var climb := minf(mount.linear_velocity.y, 2.0)
			mount.linear_velocity = Vector3.UP * climb - mount.basis.z * speed
			mount.angular_velocity = Vector3.UP * speed / 2
		else:
			mount.rotate_object_local(Vector3.UP, speed / 2 * delta)
			mount.translate_object_local(Vector3.FORWARD * speed * delta)


## Godot warns of every 2,048th move of an interpolated camera outside a tick. The soak's own
## spawns and teleports add up to that, so it looks instead for a camera moved in frame after frame.
class Eyes:
	extends Camera3D
	var frames_moved_outside_ticks := 0
	var _last_moved := 0

	func _notification(what: int) -> void:
		if what != NOTIFICATION_TRANSFORM_CHANGED or Engine.is_in_physics_frame():
			return
		var since := Engine.get_process_frames() - _last_moved
		_last_moved += since
		if since > 1 or not is_physics_interpolated_and_enabled():
			frames_moved_outside_ticks = 0
		else:
			frames_moved_outside_ticks += since


var rng: RandomNumberGenerator
var level: Node3D
## Components. Some may have been freed since `refill`, or be outside the tree.
var riders := []
var mounts := []
var items: Array[NativeFirstPersonItemConfig] = []

var _named := 0
var _patches := 0
var _has_built_rider := false
var _clip_set: MountAnimationSet
var _seat_layer: PackedScene
var _character: PackedScene


func _init(random: RandomNumberGenerator) -> void:
	rng = random
	var model := Rigs.humanoid()
	_clip_set = _clips(model)
	var layer := PoseLayer3D.new()
	layer.library = Rigs.player(model).get_animation_library("")
	layer.tree_root = Clips.with(AnimationNodeAnimation.new(), {animation = &"hold_low"})
	_seat_layer = Clips.packed(layer)
	Rigs.player(model).autoplay = "run"
	_character = Wielder.scene(model)
	items.append(Wielder.item())
	items.append(Wielder.item({held_poses = [Wielder.entry("Mount.Phase.Seated", "hold_low")]}))
	items.append(Wielder.item({fallback_animation_name = "run", linked_layer = _seat_layer}))
	var rifle := {
		hold_style = NativeFirstPersonItemConfig.HOLD_RIFLE,
		main_grip = ItemGrip.new(),
		off_grip = Clips.with(ItemGrip.new(), {position = Vector3.FORWARD * 0.2}),
		feel = ItemFeel.new(),
		holster = NativeFirstPersonItemConfig.HOLSTER_BACK,
		draw_time = 0.3,
		put_away_time = 0.3,
	}
	items.append(Wielder.item(rifle))


func new_level() -> Node3D:
	level = Node3D.new()
	level.name = "Level"
	var ground := StaticBody3D.new()
	ground.name = "Ground"
	_add_shape(ground, WorldBoundaryShape3D.new(), Vector3.ZERO)
	level.add_child(ground)
	return level


## Forgets what has been freed, and builds as many again.
func refill(rider_count: int, mount_count: int) -> void:
	riders = riders.filter(is_instance_valid)
	mounts = mounts.filter(is_instance_valid)
	while mounts.size() < mount_count:
		_add_mount(mount_count)
	while riders.size() < rider_count:
		_add_rider()


## Puts the copy of a rider's actor in the level.
func adopt(actor: Node3D) -> void:
	riders.append(_listened_to(actor.get_node("RiderComponent")))
	actor.name = _new_name("Copy")
	actor.position = free_place()
	actor.process_mode = Node.PROCESS_MODE_INHERIT
	level.add_child(actor)


## Somewhere on the ground, away from the mounts' patches.
func free_place() -> Vector3:
	return Vector3(rng.randf(), 0, -rng.randf()) * 200.0 + Vector3.FORWARD * SPACING


static func ragdoll_of(rider: RiderComponent) -> PhysicalBoneSimulator3D:
	return rider.get_parent().find_child("Ragdoll", true, false)


func chance(probability: float) -> bool:
	return rng.randf() < probability


## Null for an empty list, or for a node that has been freed.
func pick(list: Array) -> Variant:
	var picked: Variant = list[rng.randi() % list.size()] if list else null
	return null if typeof(picked) == TYPE_OBJECT and not is_instance_valid(picked) else picked


func _add_mount(mount_count: int) -> void:
	var actor: Node3D = pick([Node3D, Node3D, AnimatableBody3D, RigidBody3D]).new()
	_patches = (_patches + 1) % (mount_count * 4)
	actor.position = Vector3(_patches % 15, 0, _patches / 15) * SPACING
	if actor is PhysicsBody3D:
		_add_shape(actor, Clips.with(BoxShape3D.new(), {size = Vector3(2, 1, 4)}), Vector3.UP / 2)
	var previous: MountSeat3D
	for place in SEAT_PLACES:
		var seat := _seat(place, actor)
		seat.shuffle_targets = [previous] if previous else []
		previous = seat
	var mountable := MountableComponent.new()
	mountable.animation_set = _clip_set if chance(0.5) else null
	mountable.max_exit_speed = 5.0 if chance(0.2) else 0.0
	actor.add_child(mountable)
	actor.add_child(Clips.with(Motor.new(), {speed = pick([0.0, 2.0, 8.0])}))
	# A horse, which can itself ride a ferry.
	if actor.get_class() == "Node3D" and chance(0.3):
		riders.append(RiderComponent.new())
		actor.add_child(_listened_to(riders.back()))
	mounts.append(_listened_to(mountable))
	actor.name = _new_name("Mount")
	level.add_child(actor)


func _seat(place: Vector3, actor: Node3D) -> MountSeat3D:
	var seat := MountSeat3D.new()
	seat.position = place
	seat.item_policy = pick([MountSeat3D.ITEMS_STOW, MountSeat3D.ITEMS_ALLOW])
	seat.anim_layer = _seat_layer if chance(0.2) else null
	seat.allow_displace = chance(0.7)
	seat.body_sway = pick([0.0, 1.0])
	seat.keep_upright = pick([0.0, 0.5])
	var door := Node3D.new()
	var entry := MountEntryPoint3D.new()
	entry.position = Vector3(signf(place.x) * 1.2, -0.3, 0)
	entry.door = door
	entry.door_open_rotation = Vector3.UP
	var handle: Node3D = Clips.with(Node3D.new(), {position = Vector3(-0.2, 0.9, -0.4)})
	seat.left_hand_target = handle if chance(0.5) else null
	seat.steering_wheel = handle if chance(0.2) else null
	# The seats of one side may share a door, at which their riders take turns.
	entry.position.z = -place.z if chance(0.5) else 0.0
	for part: Node in [door, handle, _listened_to(entry)]:
		seat.add_child(part)
	actor.add_child(seat, true)
	return seat


func _add_rider() -> void:
	var actor: Node3D = pick([Node3D, CharacterBody3D]).new()
	actor.position = free_place()
	if actor is CharacterBody3D:
		actor.collision_layer = WALKING_LAYER
		var capsule: Shape3D = Clips.with(CapsuleShape3D.new(), {radius = 0.3, height = 1.8})
		_add_shape(actor, capsule, Vector3.UP * 0.9)
	# The first rider has every part, so that the engine's pools for them fill in the first spell.
	var is_first := not _has_built_rider
	_has_built_rider = true
	if is_first or chance(0.25):
		actor.add_child(Clips.with(_character.instantiate(), {rotation = Vector3.UP * PI}))
		actor.add_child(Clips.with(_listened_to(HeldItemComponent.new()), {name = "Held"}))
		if is_first or chance(0.6):
			Ragdoll.add_to(actor.get_child(-2)).active = chance(0.5)
		if is_first or chance(0.2):
			actor.add_child(Clips.with(Eyes.new(), {name = "Eyes", position = Vector3.UP}))
			actor.add_child(FirstPersonCameraComponent.new())
	riders.append(RiderComponent.new())
	riders.back().transition_style = pick(
		[RiderComponent.STYLE_SLIDE, RiderComponent.STYLE_NATURAL]
	)
	riders.back().move_time_scale = MOVE_TIME_SCALE
	riders.back().approach_mode = RiderComponent.APPROACH_MANUAL if chance(0.1) else 0
	riders.back().tags = ["Humanoid"] if actor.has_node("Held") else []
	actor.add_child(_listened_to(riders.back()))
	actor.name = _new_name("Rider")
	level.add_child(actor)


## Saving needs names that the engine has not made up, also after a `reparent`.
func _new_name(kind: String) -> String:
	_named += 1
	return kind + str(_named)


func _listened_to(source: Node) -> Node:
	source.name = source.get_class()
	for about in ClassDB.class_get_signal_list(source.get_class(), true):
		source.connect(about.name, _relay.bind(source, about.name).unbind(about.args.size()))
	return source


func _relay(source: Node, signal_name: StringName) -> void:
	signalled.emit(source, signal_name)


func _add_shape(body: Node3D, shape: Shape3D, place: Vector3) -> void:
	body.add_child(Clips.with(CollisionShape3D.new(), {shape = shape, position = place}))


## For the humanoids. Other riders slide.
func _clips(model: Node3D) -> MountAnimationSet:
	var entries := []
	for phase: StringName in [Clips.ENTER, Clips.SEATED, Clips.SHUFFLE, Clips.EXIT]:
		var clip := Clips.head_turn(model, [0.0, 40.0], 0.8)
		var settings := {context_query = Clips.query({all_of = ["Humanoid"]})}
		if phase in [Clips.ENTER, Clips.EXIT]:
			var root := Rigs.track_path(model, "Root")
			Clips.add_track(clip, Animation.TYPE_POSITION_3D, root, [Vector3.ZERO, Vector3.BACK])
			settings.events = [Clips.event(Clips.DOOR_OPEN, 0.1, Clips.DOOR_CLOSE, 0.7)]
		entries.append(Clips.entry(phase, clip, settings))
	return Clips.set_of(entries)
