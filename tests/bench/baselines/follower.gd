extends Node3D
## The least that a game could write to keep a rider on a seat: one write in each physics tick.

var seat: Node3D


func _physics_process(_delta: float) -> void:
	global_transform = seat.global_transform
