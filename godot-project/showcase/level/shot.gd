class_name Shot
extends Node3D
## A tracer that flies to its target and bursts there.

const SPEED := 110.0

@onready var _tracer: Node3D = $Tracer
@onready var _burst: CPUParticles3D = $Burst


func fly(from: Vector3, to: Vector3, size: float) -> void:
	global_transform = Transform3D(
		Basis(Quaternion(Vector3.FORWARD, from.direction_to(to))) * size, from
	)
	var flight := create_tween()
	flight.tween_property(self, ^"global_position", to, from.distance_to(to) / SPEED)
	flight.tween_callback(_land.bind(from, to))
	flight.tween_callback(queue_free).set_delay(_burst.lifetime)


func _land(from: Vector3, to: Vector3) -> void:
	_tracer.hide()
	_burst.restart()
	for balloon: Balloon in get_tree().get_nodes_in_group(&"balloons"):
		if balloon.is_on_line(from, to):
			balloon.pop()
