class_name QuickSave
extends Node
## Saves where everything is, beside the addon's record of seats, links and locks.

@export var world: Node3D
@export var ferry: Ferry

var path := "user://quick_save.bin"


## Moves a body and leaves it at rest.
static func place(body: Node3D, pose: Transform3D) -> void:
	body.global_transform = pose
	body.reset_physics_interpolation()
	if body is RigidBody3D:
		body.linear_velocity = Vector3.ZERO
		body.angular_velocity = Vector3.ZERO
	elif body is CharacterBody3D:
		body.velocity = Vector3.ZERO
