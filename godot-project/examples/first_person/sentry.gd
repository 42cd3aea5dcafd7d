extends Node3D
## Another character with the same item, as other players see it. It keeps its aim on a target.

@export var target: Node3D

@onready var held: HeldItemComponent = $HeldItemComponent


func _ready() -> void:
	($Model/AnimationPlayer as AnimationPlayer).play(&"idle")


func _physics_process(_delta: float) -> void:
	var line := target.global_position - (global_position + Vector3.UP * 1.6)
	rotation.y = atan2(-line.x, -line.z)
	held.aim_pitch = asin(line.normalized().y)
