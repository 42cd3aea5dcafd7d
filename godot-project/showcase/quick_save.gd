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


## Returns what to tell the player.
func save_game() -> String:
	var poses := {}
	for body: Node3D in get_tree().get_nodes_in_group(&"saved"):
		poses[world.get_path_to(body)] = body.global_transform
	var file := FileAccess.open(path, FileAccess.WRITE)
	if file and file.store_var([MountUtils.save_state(world), poses, ferry.clock]):
		return "Saved"
	return "Could not write %s" % path


## Returns what to tell the player.
func load_game() -> String:
	var file := FileAccess.open(path, FileAccess.READ)
	if file == null:
		return "Nothing is saved yet"
	var saved: Variant = file.get_var()
	if (
		saved is not Array
		or (
			saved.map(func(part: Variant) -> int: return typeof(part))
			!= [TYPE_STRING, TYPE_DICTIONARY, TYPE_FLOAT]
		)
	):
		return "The saved game is damaged"
	ferry.clock = saved[2]
	_place_all(saved[1])
	var problems := MountUtils.load_state(world, saved[0])
	# Whoever the load took out of a seat stands beside it now, and not where they were saved.
	_place_all(saved[1])
	return "Loaded" if problems.is_empty() else problems[0]


func _place_all(poses: Dictionary) -> void:
	for body: Node3D in get_tree().get_nodes_in_group(&"saved"):
		var pose: Variant = poses.get(world.get_path_to(body))
		var is_on_foot := (
			MountUtils.get_phase(body)
			in [RiderComponent.PHASE_NONE, RiderComponent.PHASE_APPROACHING]
		)
		if pose is Transform3D and is_on_foot:
			place(body, pose)
