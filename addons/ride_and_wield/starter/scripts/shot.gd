extends Node3D
## A tracer that flies to its target and bursts there.

const SPEED := 110.0
## Bodies and areas on this collision layer have their [code]take_hit[/code] method called.
const TARGET_LAYER := 16

@onready var _tracer: Node3D = $Tracer
@onready var _burst: CPUParticles3D = $Burst


static func hit_targets(source: Node3D, center: Vector3, radius: float) -> void:
	var ball := SphereShape3D.new()
	ball.radius = radius
	var query := PhysicsShapeQueryParameters3D.new()
	query.shape = ball
	query.transform.origin = center
	query.collision_mask = TARGET_LAYER
	query.collide_with_areas = true
	for hit in source.get_world_3d().direct_space_state.intersect_shape(query):
		if hit.collider.has_method(&"take_hit"):
			hit.collider.take_hit()


func fly(from: Vector3, to: Vector3, size: float) -> void:
	var turn := Basis(Quaternion(Vector3.FORWARD, from.direction_to(to)))
	global_transform = Transform3D(turn * size, from)
	var flight := create_tween()
	flight.tween_property(self, ^"global_position", to, from.distance_to(to) / SPEED)
	flight.tween_callback(_land.bind(size))
	flight.tween_callback(queue_free).set_delay(_burst.lifetime)


func _land(size: float) -> void:
	_tracer.hide()
	_burst.restart()
	hit_targets(self, global_position, 0.1 * size)
