class_name Balloon
extends Node3D
## Something to aim at. It pops, and is soon back.

const RADIUS := 0.65

var is_popped := false

@onready var _mesh: Node3D = $Mesh
@onready var _scraps: CPUParticles3D = $Scraps


func is_on_line(from: Vector3, to: Vector3) -> bool:
	var nearest := Geometry3D.get_closest_point_to_segment(global_position, from, to)
	return not is_popped and nearest.distance_to(global_position) < RADIUS


func pop() -> void:
	is_popped = true
	_mesh.scale = Vector3.ONE * 0.001
	_scraps.restart()
	var regrow := create_tween().set_trans(Tween.TRANS_BACK).set_ease(Tween.EASE_OUT)
	regrow.tween_property(_mesh, ^"scale", Vector3.ONE, 0.5).set_delay(4.0)
	regrow.tween_callback(func() -> void: is_popped = false)
