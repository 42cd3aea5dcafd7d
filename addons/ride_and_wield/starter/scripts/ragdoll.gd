extends RefCounted
## Builds a ragdoll for any humanoid. A model that has a PhysicalBoneSimulator3D keeps its own.

const LAYER := 8
## The world and the mounts.
const MASK := 1 | 4
## Each part's bone, the bone that it reaches to, its radius over its length, its mass in kilograms
## and how far its joint bends at most, in degrees. Knees and elbows are hinges.
const PARTS: Array[Array] = [
	["Hips", "Head", 0.22, 30.0, 0.0],
	["Head", "", 0.45, 5.0, 35.0],
	["%sUpperArm", "%sLowerArm", 0.2, 3.0, 110.0],
	["%sLowerArm", "%sHand", 0.16, 2.5, 125.0],
	["%sUpperLeg", "%sLowerLeg", 0.2, 8.0, 100.0],
	["%sLowerLeg", "%sFoot", 0.14, 5.0, 120.0],
]


## [param bones] names the skeleton's bones by role.
static func add_to(skeleton: Skeleton3D, bones: Dictionary) -> void:
	# Physics bodies cannot be scaled.
	if not skeleton.global_basis.get_scale().is_equal_approx(Vector3.ONE):
		return
	var simulator := PhysicalBoneSimulator3D.new()
	# The addon turns it on for as long as the rider is down.
	simulator.active = false
	skeleton.add_child(simulator)
	var front := _find_front(skeleton, bones)
	for part in PARTS:
		for side: String in ["Left", "Right"] if "%s" in part[0] else [""]:
			var bone := skeleton.find_bone(bones.get(part[0].replace("%s", side), ""))
			var end := skeleton.find_bone(bones.get(part[1].replace("%s", side), ""))
			if bone >= 0:
				simulator.add_child(_make_part(skeleton, bone, end, part, front))


## In the skeleton's space. It is read from the thighs, since a model may be turned in its scene.
static func _find_front(skeleton: Skeleton3D, bones: Dictionary) -> Vector3:
	var left := skeleton.find_bone(bones.get("LeftUpperLeg", ""))
	var right := skeleton.find_bone(bones.get("RightUpperLeg", ""))
	if left < 0 or right < 0:
		return Vector3.BACK
	var across := skeleton.get_bone_global_rest(left).origin
	across -= skeleton.get_bone_global_rest(right).origin
	return across.cross(Vector3.UP * skeleton.global_basis)


static func _make_part(
	skeleton: Skeleton3D, bone: int, end: int, part: Array, front: Vector3
) -> PhysicalBone3D:
	var rest := skeleton.get_bone_global_rest(bone)
	var up := Vector3.UP * skeleton.global_basis
	var span := up * 0.26 if end < 0 else skeleton.get_bone_global_rest(end).origin - rest.origin
	# Forearms and shins take in the hand and the foot, and the trunk stops at the neck.
	span *= 1.25 if "Lower" in part[0] else (0.9 if part[0] == "Hips" else 1.0)
	# A joint twists about its X axis, and a hinge turns about its Z: an elbow forwards, a knee back.
	var along := span.normalized()
	var hinge := along.cross(front if "Arm" in part[0] else -front).normalized()
	var frame := Transform3D(Basis(along, hinge.cross(along), hinge), rest.origin + span / 2.0)

	var body := PhysicalBone3D.new()
	body.set(&"bone_name", skeleton.get_bone_name(bone))
	body.body_offset = rest.affine_inverse() * frame
	body.joint_offset = Transform3D(Basis.IDENTITY, Vector3.LEFT * span.length() / 2.0)
	body.mass = part[3]
	body.angular_damp = 0.6
	body.collision_layer = LAYER
	body.collision_mask = MASK
	if "Lower" in part[0]:
		body.joint_type = PhysicalBone3D.JOINT_TYPE_HINGE
		body.set(&"joint_constraints/angular_limit_enabled", true)
		body.set(&"joint_constraints/angular_limit_lower", -part[4])
		body.set(&"joint_constraints/angular_limit_upper", 0.0)
	elif "Upper" in part[0]:
		var inner := skeleton.get_bone_global_rest(maxi(skeleton.get_bone_parent(bone), 0)).origin
		_add_ball_joint(body, part, (rest.origin - inner).dot(up.cross(front)) > 0.0)
	elif part[4] > 0.0:
		var bend := Vector2(-part[4], part[4])
		_limit_turns(body, {x = Vector2(-25, 25), y = bend, z = bend})
	var capsule := CapsuleShape3D.new()
	capsule.radius = span.length() * part[2]
	capsule.height = span.length()
	var collider := CollisionShape3D.new()
	collider.shape = capsule
	collider.rotation.z = PI / 2.0
	body.add_child(collider)
	return body


## [param limits] has the least and the greatest angle about each axis. A cone joint would be
## simpler, but with Godot Physics one at the neck now and then flings the body into the air.
static func _limit_turns(body: PhysicalBone3D, limits: Dictionary) -> void:
	body.joint_type = PhysicalBone3D.JOINT_TYPE_6DOF
	for axis: String in limits:
		body.set("joint_constraints/%s/angular_limit_lower" % axis, limits[axis].x)
		body.set("joint_constraints/%s/angular_limit_upper" % axis, limits[axis].y)


## A shoulder or a hip, which goes much further forwards than back.
static func _add_ball_joint(body: PhysicalBone3D, part: Array, is_left: bool) -> void:
	var is_arm: bool = "Arm" in part[0]
	var limits := {
		x = Vector2(-45, 45) if is_arm else Vector2(-20, 20),
		y = Vector2(-75, 75) if is_arm else Vector2(-45, 45),
		z = Vector2(-part[4], 15) if is_arm else Vector2(-15, part[4]),
	}
	_limit_turns(body, limits)
	# With Jolt, a weak spring draws the limb forwards, and one leg more than the other.
	var drawn := -1.1 if is_arm else (1.3 if is_left else 0.5)
	body.set(&"joint_constraints/z/angular_spring_enabled", true)
	body.set(&"joint_constraints/z/angular_equilibrium_point", drawn)
	body.set(&"joint_constraints/z/angular_spring_stiffness", part[3] * (1.0 if is_arm else 4.0))
	body.set(&"joint_constraints/z/angular_spring_damping", part[3] * 0.2)
