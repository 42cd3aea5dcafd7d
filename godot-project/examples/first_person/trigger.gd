extends Node
## Firing and reloading, which are the game's job. An item's config carries its muzzle and its
## reload clip as metadata.

@export var held: HeldItemComponent
@export var view: FirstPersonCameraComponent
@export var sight: RayCast3D

@onready var tracer: MeshInstance3D = $Tracer


func _unhandled_input(event: InputEvent) -> void:
	if held.item == null or not held.item.has_meta(&"muzzle") or held.get_action_animation():
		return
	if event.is_action_pressed(&"reload"):
		held.play_action(held.item.get_meta(&"reload"))
	elif event.is_action_pressed(&"fire") and not held.has_tag(&"State.Sprinting"):
		fire()


func fire() -> void:
	var item := held.get_first_person_item() if view.is_first_person() else held.get_world_item()
	# The viewmodel has a field of view of its own, so its muzzle is not where it seems to be.
	var start := view.first_person_to_world(item.to_global(held.item.get_meta(&"muzzle")))
	var end := sight.to_global(sight.target_position)
	if sight.is_colliding():
		end = sight.get_collision_point()
	var hit := sight.get_collider() as RigidBody3D
	if hit:
		hit.apply_impulse(-sight.global_basis.z * 4.0, end - hit.global_position)
	tracer.look_at_from_position(start.lerp(end, 0.5), end, sight.global_basis.y)
	tracer.scale.z = start.distance_to(end)
	tracer.show()
	get_tree().create_timer(0.05).timeout.connect(tracer.hide)
