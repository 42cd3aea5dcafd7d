extends TestCase
## A base for tests of clips: a car with two seats, and a humanoid who stands at its left door.

signal frame_closed

const Cast := preload("res://support/cast.gd")
const Clips := preload("res://support/clips.gd")
const FinalPose := preload("res://support/final_pose.gd")
const Rigs := preload("res://support/rigs.gd")

const TICK := 1.0 / 60.0

var car: Node3D
var mountable: MountableComponent
var seat: MountSeat3D
var other_seat: MountSeat3D
var door: MountEntryPoint3D
var actor: Node3D
var rider: RiderComponent
var model: Node3D
var pose: FinalPose
## The rider's events, and the tick of the latest of each since the last request.
var events: Array[StringName] = []
var fired_at := {}
## How the car moves in each tick, in its own frame.
var velocity := Vector3.ZERO
var turn_rate := 0.0

var _requested_at := 0


func before_each() -> void:
	car = Node3D.new()
	mountable = MountableComponent.new()
	car.add_child(mountable)
	seat = _add_seat(-1.0)
	other_seat = _add_seat(1.0)
	seat.shuffle_targets = [other_seat]
	door = seat.get_child(0)
	add_child(car)
	use_model(Rigs.humanoid())


func _physics_process(delta: float) -> void:
	if is_instance_valid(car):
		car.rotate_y(turn_rate * delta)
		car.translate(velocity * delta)


## Replaces the rider with one made of this model, which faces +Z, or with none.
func use_model(with: Node3D) -> void:
	if actor:
		actor.free()
	model = with
	rider = add_rider(model, door.global_transform)
	actor = rider.get_parent()
	rider.mount_event.connect(_on_mount_event)
	var skeletons := actor.find_children("*", "Skeleton3D", true, false)
	pose = FinalPose.new(skeletons[0]) if skeletons else null


## Rides with one of `Cast.HUMANOIDS`. False, with the test skipped, if its file is missing.
func use_cast(who: String) -> bool:
	var loaded := load_shared_model(Cast.HUMANOIDS[who].file)
	if loaded:
		use_model(loaded)
		if "idle" in Cast.HUMANOIDS[who]:
			Cast.loop(model, Cast.HUMANOIDS[who].idle)
	return loaded != null


## Replaces the car with a galloping horse. It comes after the rider, whose skeleton updates first.
func use_horse() -> bool:
	var horse := load_shared_model(Cast.HORSE)
	if horse:
		car.free()
		car = horse
		seat = Cast.saddle(horse)
		door = seat.entry_points[0]
		add_child(horse)
		Cast.loop(horse, "Run")
		actor.global_transform = door.global_transform
	return horse != null


## Waits until the frame is as it is drawn, with every skeleton and rider in its place.
func drawn() -> void:
	await pose.updated
	frame_closed.emit.call_deferred()
	await frame_closed


func add_rider(with: Node3D, at: Transform3D) -> RiderComponent:
	var body := Node3D.new()
	body.transform = at
	if with:
		with.rotation.y = PI
		body.add_child(with)
	var component := RiderComponent.new()
	body.add_child(component)
	add_child(body)
	return component


func use(entries: Array) -> void:
	rider.animation_set = Clips.set_of(entries)


## A rider's entry whose clip turns the head through these angles.
func turning(
	phase: StringName, angles: Array, properties := {}, length := 1.0
) -> MountAnimationEntry:
	return Clips.entry(phase, Clips.head_turn(model, angles, length), properties)


func start_get_in(options := {}) -> void:
	_requested_at = Engine.get_physics_frames()
	var request: MountRequest = Clips.with(
		MountRequest.new(), options.merged({mount = car, seat = seat})
	)
	var result := rider.request_mount_with_options(request)
	check(result.ok, result.message)


func start_get_out() -> void:
	_requested_at = Engine.get_physics_frames()
	var result := rider.request_dismount()
	check(result.ok, result.message)


func get_in(options := {}) -> void:
	start_get_in(options)
	await until(rider.is_seated)


func get_out() -> void:
	start_get_out()
	await until(func() -> bool: return not rider.is_mounted())


func head_turn() -> float:
	return pose.turn(Rigs.bone(model, "Head"))


## Where a bone of the test humanoid is drawn, in the seat's frame.
func in_seat(role: String) -> Vector3:
	return seat.to_local(pose.in_world(Rigs.bone(model, role)).origin)


func check_fired(tag: StringName, seconds_in: float) -> void:
	check_near(fired_at.get(tag, -INF) * TICK, seconds_in, 1.5 * TICK, tag)


## Within 1 mm and 0.1°.
func check_at(target: Transform3D, message := "") -> void:
	check_near(actor.global_position, target.origin, 0.001, message)
	var facing := actor.global_basis.get_rotation_quaternion()
	check_less(
		FinalPose.degrees_between(facing, target.basis.get_rotation_quaternion()), 0.1, message
	)


func _add_seat(side: float) -> MountSeat3D:
	var added := MountSeat3D.new()
	added.position = Vector3(side * 0.5, 0.4, 0.0)
	var entry := MountEntryPoint3D.new()
	entry.position = Vector3(side * 1.2, -0.4, 0.0)
	entry.rotation.y = side * PI / 2.0
	added.add_child(entry)
	car.add_child(added)
	return added


func _on_mount_event(tag: StringName) -> void:
	events.append(tag)
	fired_at[tag] = Engine.get_physics_frames() - _requested_at
