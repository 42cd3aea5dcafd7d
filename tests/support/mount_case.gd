extends TestCase
## Scene builders and checks that the mount suites share.

const RIDER_SIGNALS = [
	"phase_changed", "mounted", "dismounted", "seat_changed", "request_failed", "mount_event"
]
const MOUNT_SIGNALS = [
	"rider_entered",
	"rider_exited",
	"driver_changed",
	"seat_door_changed",
	"mount_event",
	"link_changed"
]
## Long enough for the default slide.
const SLIDE_TICKS = 34


## Calls back at the end of each frame, when every node is where it will be drawn.
class FrameProbe:
	extends Node
	var sample: Callable

	func _ready():
		process_priority = 1000

	func _process(_delta):
		# Two deferrals put the tween behind the addon's own last write.
		(func(): _add_tween.call_deferred()).call_deferred()

	func _add_tween():
		if is_inside_tree():
			create_tween().tween_callback(sample)


func add(parent, node, node_name = "", at = null):
	if node_name:
		node.name = node_name
	if at != null:
		node.position = at
	parent.add_child(node, true)
	return node


func add_shape(body, shape, at = Vector3.ZERO):
	var collision = CollisionShape3D.new()
	collision.shape = shape
	return add(body, collision, "Shape", at)


func add_box(body, size, at = Vector3.ZERO):
	var shape = BoxShape3D.new()
	shape.size = size
	return add_shape(body, shape, at)


func block(size, at):
	var body = StaticBody3D.new()
	add_box(body, size)
	return add(self, body, "Block", at)


func ground():
	return block(Vector3(600, 1, 600), Vector3(0, -0.5, 0))


## A mount with one seat for each position, named Seat0, Seat1 and so on. Not yet in the tree.
func build_mount(seats = [Vector3.ZERO], actor = null):
	actor = actor if actor else Node3D.new()
	add(actor, MountableComponent.new(), "Mountable")
	for index in seats.size():
		add(actor, MountSeat3D.new(), "Seat%d" % index, seats[index])
	return actor


func make_mount(seats = [Vector3.ZERO], at = Vector3.ZERO):
	return add(self, build_mount(seats), "Car", at)


## A 2 x 1 x 4 m box of the given body class, resting on y = 0, with two seats inside it.
func build_car(body = RigidBody3D.new()):
	add_box(body, Vector3(2, 1, 4), Vector3(0, 0.5, 0))
	if body is RigidBody3D:
		body.mass = 1000
	return build_mount([Vector3(-0.5, 0.3, 0), Vector3(0.5, 0.3, 0)], body)


func add_entry(seat, at, entry_name = "Entry"):
	return add(seat, MountEntryPoint3D.new(), entry_name, at)


## Returns the component; the actor is its parent.
func make_rider(at = Vector3(-1, 0, 0), actor = null):
	actor = actor if actor else Node3D.new()
	var rider = add(actor, RiderComponent.new(), "Rider")
	add(self, actor, "Player", at)
	return rider


## A 1.8 m capsule on layer 2, with its origin at its feet or at its centre.
func make_walker(feet = Vector3(-2, 0, 0), is_centred = false, body = CharacterBody3D.new()):
	var shape = CapsuleShape3D.new()
	shape.radius = 0.3
	shape.height = 1.8
	add_shape(body, shape, Vector3.ZERO if is_centred else Vector3(0, 0.9, 0))
	body.collision_layer = 3
	body.collision_mask = 7
	return make_rider(feet + (Vector3(0, 0.9, 0) if is_centred else Vector3.ZERO), body)


func mountable(actor):
	return actor.get_node("Mountable")


func seat(actor, index = 0):
	return actor.get_node("Seat%d" % index)


func request(options):
	var made = MountRequest.new()
	for key in options:
		assert(key in made, "no property %s" % key)
		made.set(key, options[key])
	return made


func sit(rider, target):
	var result = rider.request_mount_with_options(request({seat = target, instant = true}))
	check(result.ok, result.message)
	return rider


func check_refused(result, reason, message = ""):
	check_eq(result.ok, false, message)
	check_eq(result.reason, reason, "%s %s" % [message, result.message])
	check(result.message != "", "a refusal has words")


## Records the signals as short lines of text, such as "mount_event Attach" or "mounted Seat0".
func record(source, signals = null):
	var lines = []
	if signals == null:
		signals = RIDER_SIGNALS if source is RiderComponent else MOUNT_SIGNALS
	for signal_name in signals:
		source.connect(signal_name, func(...args): lines.append(_line(signal_name, args)))
	return lines


func on_each_frame(sample):
	var probe = FrameProbe.new()
	probe.sample = sample
	return add(self, probe, "Probe")


func _line(signal_name, args):
	var words = [signal_name]
	for arg in args:
		if arg is MountResult:
			words.append(str(arg.reason))
		else:
			words.append(arg.name if arg is Node else str(arg).trim_prefix("Mount.Event."))
	return " ".join(words).replace("<Object#null>", "null").replace("<null>", "null")
