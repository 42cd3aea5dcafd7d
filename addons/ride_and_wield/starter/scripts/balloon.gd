extends Area3D
## Something to aim at. It pops, and is soon back.

var is_popped := false

@onready var _mesh: Node3D = $Mesh
@onready var _scraps: CPUParticles3D = $Scraps


func take_hit() -> void:
	if is_popped:
		return
	is_popped = true
	_mesh.scale = Vector3.ONE * 0.001
	_scraps.restart()
	var regrow := create_tween().set_trans(Tween.TRANS_BACK).set_ease(Tween.EASE_OUT)
	regrow.tween_property(_mesh, ^"scale", Vector3.ONE, 0.5).set_delay(4.0)
	regrow.tween_callback(func() -> void: is_popped = false)
