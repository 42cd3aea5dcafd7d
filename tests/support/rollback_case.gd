extends "res://support/approach_case.gd"
## A small rollback library, and a game for it: a car that drives and four players who press keys.

const Rigs := preload("res://support/rigs.gd")
const TICK := 1.0 / 30.0
const MANUAL := RiderComponent.CLOCK_MANUAL
const SIGNALS := [
	"phase_changed", "mounted", "dismounted", "seat_changed", "mount_event", "clip_started"
]

var car
var riders = []
## The car's speed while someone drives it.
var speed = 3.0
## Whether each rider has a `model`, which turns while its body does not.
var turns_model = false


## Replaces the game. The car has a door on each side, and its two seats are connected.
func start_game(style, has_models = false):
	for child in get_children():
		child.free()
	ground()
	car = build_car(Node3D.new())
	for index in 2:
		var entry = add_entry(seat(car, index), Vector3(index * 2 - 1, -0.3, 0))
		entry.door = add(car, Node3D.new(), "Door%d" % index)
		seat(car, index).allow_displace = true
	seat(car).shuffle_targets = [seat(car, 1)]
	mountable(car).velocity_provider = func(): return car.basis * Vector3.FORWARD * present_speed()
	add(self, car, "Car")
	riders = []
	for index in 4:
		var rider = make_walker(Vector3((index % 2 * 2 - 1) * (1.6 + index * 0.5), 0, index))
		var body = rider.get_parent()
		# A physics server sees a moved character only after its next step, which no rewind repeats.
		body.collision_layer = 0
		body.name = "P%d" % index
		if turns_model:
			rider.model = add(body, Node3D.new(), "Pivot")
		if has_models:
			add(rider.model if turns_model else body, Rigs.humanoid()).rotation.y = PI
		rider.clock = MANUAL
		rider.reach = 100.0
		rider.transition_style = style
		rider.move_time_scale = 0.5
		riders.append(rider)
	await ticks(2)


## One tick of the game. `keys` has a word for some of the riders, by their index.
func simulate(keys = {}):
	car.rotate_y(0.1 * present_speed() * TICK)
	car.translate(Vector3.FORWARD * present_speed() * TICK)
	for index in riders.size():
		press(riders[index], keys.get(index, ""))
		riders[index].advance(TICK)


func present_speed():
	return speed if mountable(car).get_driver() else 0.0


func press(rider, key):
	match key:
		"mount":
			rider.request_mount(car)
		"mount_0":
			rider.request_mount_with_options(request({seat = seat(car)}))
		"walk":
			rider.request_mount_with_options(
				request({mount = car, approach = true, tags = ["Late"]})
			)
		"displace":
			rider.request_mount_with_options(request({seat = seat(car), displace = true}))
		"shuffle":
			rider.request_shuffle(seat(car, int(rider.get_occupied_seat() == seat(car))))
		"out":
			rider.request_dismount()
		"bail":
			var diving = DismountRequest.new()
			diving.bail = true
			rider.request_dismount_with_options(diving)
		"force":
			rider.request_dismount(true)
		"cancel":
			rider.cancel_transition()
		"faint":
			rider.incapacitated = true
		"wake":
			rider.incapacitated = false


## What a library would keep: a list of [node, property, value].
func save():
	var saved = [[car, "transform", car.transform]]
	for rider in riders:
		var body = rider.get_parent()
		saved.append([rider, "ride_state", rider.ride_state])
		saved.append([rider, "incapacitated", rider.incapacitated])
		saved.append([body, "transform", body.transform])
		saved.append([body, "velocity", body.velocity])
		if rider.model:
			saved.append([rider.model, "transform", rider.model.transform])
	return saved


func restore(saved):
	for entry in saved:
		entry[0].set(entry[1], entry[2])


func run(count, keys = {}):
	for tick in count:
		simulate(keys if tick == 0 else {})
		await frames(1)
