extends CharacterBody3D
## A first-person player that walks on real physics, and readings of what its camera sees.

const FinalPose := preload("final_pose.gd")

var model: Node3D
var skeleton: Skeleton3D
var pose: FinalPose
var held := HeldItemComponent.new()
var view := FirstPersonCameraComponent.new()
var camera := Camera3D.new()
## Where it wants to walk, in its own axes, in metres per second.
var wish := Vector3.ZERO
## How fast it turns to the left, in radians per second.
var turn_speed := 0.0
## While a seat carries it, it does not move itself.
var is_carried := false


## `body` is a model that faces +Z, or null for a bare capsule.
func _init(parent: Node, body: Node3D, eyes := Vector3(0, 1.62, -0.08)) -> void:
	var shape := CollisionShape3D.new()
	shape.shape = CapsuleShape3D.new()
	shape.shape.radius = 0.3
	shape.shape.height = 1.8
	shape.position.y = 0.9
	add_child(shape)
	model = body
	if model:
		model.rotation.y = PI
		skeleton = model.find_children("*", "Skeleton3D", true, false)[0]
		add_child(model)
	camera.position = eyes
	camera.current = true
	camera.physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
	for part: Node in [camera, held, view]:
		add_child(part)
	parent.add_child(self)
	if model:
		pose = FinalPose.new(skeleton)


func _process(delta: float) -> void:
	rotate_y(turn_speed * delta)


func _physics_process(delta: float) -> void:
	if not is_carried:
		velocity = basis * wish + Vector3.UP * (velocity.y - 9.8 * delta)
		move_and_slide()


## The first-person model's holder in the camera's space.
func item_in_view() -> Transform3D:
	var holder := held.get_first_person_item()
	return holder.get_parent_node_3d().transform * holder.transform


## The world model's holder in this actor's space.
func item_on_body() -> Transform3D:
	return global_transform.affine_inverse() * held.get_world_item().global_transform


## The meshes of the first-person arms.
func arms() -> Array[Node]:
	return camera.find_children("*Arms", "MeshInstance3D", true, false)


## A bone of the first-person arms, in the camera's space.
func bone_in_view(bone: int) -> Transform3D:
	var mesh: MeshInstance3D = arms()[0]
	var skinned_to: Skeleton3D = mesh.get_node(mesh.skeleton)
	var posed := pose.bones[bone] if skinned_to == skeleton else skinned_to.get_bone_pose(bone)
	return mesh.get_parent_node_3d().transform * posed
