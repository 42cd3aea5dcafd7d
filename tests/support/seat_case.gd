extends "res://support/move_case.gd"
## A base for tests of what a body does in its seat.

const RADIUS := 0.18

var wheel: Node3D


func add_wheel() -> void:
	var column := Node3D.new()
	column.position = Vector3(0, 0.34, -0.42)
	column.rotation.x = -0.4
	seat.add_child(column)
	wheel = Node3D.new()
	column.add_child(wheel)
	seat.steering_wheel = wheel


## Takes the seat at once, and gives the joints when everything has come to rest.
func settle() -> Array:
	await get_in({instant = true})
	await seconds(0.6)
	await drawn()
	return joints()


## The joints in each of that many frames. `before` gets the frame's number ahead of its pose.
func watch(count: int, before := func(_frame): pass) -> Array:
	var shots := []
	for frame in count:
		await get_tree().process_frame
		before.call(frame)
		await drawn()
		shots.append(joints())
	return shots


func furthest(shots: Array, joint: int, from: Array) -> float:
	return shots.map(func(shot): return shot[joint].distance_to(from[joint])).max()


## The highest speed of any joint, in metres per second.
func top_speed(shots: Array) -> float:
	var most := 0.0
	for frame in range(1, shots.size()):
		for joint in LEFT_TOES:
			most = maxf(most, shots[frame][joint].distance_to(shots[frame - 1][joint]) / TICK)
	return most


## How far a joint that is given in the seat's frame is from the wheel's rim.
func from_rim(joint: Vector3) -> float:
	var place := wheel.to_local(seat.to_global(joint))
	return Vector2(Vector2(place.x, place.y).length() - RADIUS, place.z).length()
