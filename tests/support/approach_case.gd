extends "res://support/mount_case.gd"
## Builders for tests of walking to the door and of taking turns.

const Bus := preload("res://support/bus.gd")
const APPROACHING = RiderComponent.PHASE_APPROACHING
const EXITING = RiderComponent.PHASE_EXITING


## A solid 2 x 4 m car whose one door, at (-1.5, 0, 0), leads to Seat0.
func make_car(body = StaticBody3D.new(), parent = self):
	var car = build_car(body)
	seat(car, 1).free()
	add_entry(seat(car), Vector3(-1, -0.3, 0))
	return add(parent, car, "Car")


func walk_to(rider, target):
	var option = "seat" if target is MountSeat3D else "mount"
	return rider.request_mount_with_options(request({option: target, "approach": true}))


## The places of the actor in each tick, until the approach is over.
func follow(rider, most_seconds = 12.0):
	var places = []
	while rider.get_phase() == APPROACHING and places.size() < most_seconds * 60:
		places.append(rider.get_parent().global_position)
		await ticks(1)
	check(rider.get_phase() != APPROACHING, "the approach ended")
	return places


func flat_distance(a, b):
	return Vector2(a.x - b.x, a.z - b.z).length()


## A natural rider with a body, named P0, P1 and so on, who is scattered near the bus's door.
func make_passenger(index, has_body = true):
	var at = Vector3(4.0 + index % 3 * 1.1, 0, 1.0 - index * 0.9)
	var rider = make_walker(at) if has_body else make_rider(at)
	rider.get_parent().name = "P%d" % index
	rider.transition_style = RiderComponent.STYLE_NATURAL
	rider.move_time_scale = 0.5
	return rider
