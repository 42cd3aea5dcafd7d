## Gives a procedural humanoid a small ragdoll.

const Rigs := preload("res://support/rigs.gd")
## Each bone's layer and mask.
const LAYERS := [8, 1]


static func add_to(model: Node3D) -> PhysicalBoneSimulator3D:
	var skeleton: Skeleton3D = model.find_children("*", "Skeleton3D", true, false)[0]
	var simulator := PhysicalBoneSimulator3D.new()
	simulator.name = "Ragdoll"
	skeleton.add_child(simulator)
	for role in ["Hips", "Chest"]:
		var bone := PhysicalBone3D.new()
		bone.name = role
		bone.collision_layer = LAYERS[0]
		bone.collision_mask = LAYERS[1]
		bone.set("bone_name", skeleton.get_bone_name(Rigs.bone(model, role)))
		var collision := CollisionShape3D.new()
		collision.shape = BoxShape3D.new()
		collision.shape.size = Vector3.ONE * 0.2
		bone.add_child(collision, true)
		simulator.add_child(bone)
	return simulator
