extends RefCounted
## The real models that tests ride with, and the bones by which tests measure them.

const HORSE := "m2m_horse/horse-animations.glb"
const PUPPET := "kenney_character/character.glb"
## `%s` in a bone's name is its side.
const HUMANOIDS := {
	"quaternius":
	{
		file = "quaternius_ual/AnimationLibrary_Godot_Standard.gltf",
		sides = ["L", "R"],
		hips = "DEF-hips",
		arm = ["DEF-upper_arm.%s", "DEF-forearm.%s", "DEF-hand.%s"],
		leg = ["DEF-thigh.%s", "DEF-shin.%s", "DEF-foot.%s"],
		idle = "Idle_Loop",
		clips = ["Sitting_Enter", "Sitting_Idle_Loop", "Sitting_Exit"],
	},
	"kaykit":
	{
		file = "kaykit_knight/Knight.glb",
		sides = ["l", "r"],
		hips = "hips",
		arm = ["upperarm.%s", "lowerarm.%s", "hand.%s"],
		leg = ["upperleg.%s", "lowerleg.%s", "foot.%s"],
		idle = "Idle",
		clips = ["Sit_Chair_Down", "Sit_Chair_Idle", "Sit_Chair_StandUp"],
	},
	"m2m":
	{
		file = "m2m_human/human-male.glb",
		sides = ["l", "r"],
		hips = "pelvis",
		arm = ["upperarm_%s", "lowerarm_%s", "hand_%s"],
		leg = ["thigh_%s", "calf_%s", "foot_%s"],
	},
}


static func skeleton(model: Node) -> Skeleton3D:
	return model.find_children("*", "Skeleton3D", true, false)[0]


static func loop(model: Node, clip: StringName) -> void:
	var player: AnimationPlayer = model.get_node("AnimationPlayer")
	player.get_animation(clip).loop_mode = Animation.LOOP_LINEAR
	player.play(clip)


## The bones of an arm or a leg, from the body outwards. Side 0 is the left.
static func limb(model: Node, who: String, part: String, side: int) -> Array:
	var find := func(bone: String) -> int:
		return skeleton(model).find_bone(bone % HUMANOIDS[who].sides[side])
	return HUMANOIDS[who][part].map(find)


## A marker that follows a bone, given where it is in the model at rest. It faces as the model does.
static func pin(model: Node, bone: String, marker: Node3D, at: Vector3) -> Node3D:
	var bones := skeleton(model)
	var attachment := BoneAttachment3D.new()
	attachment.bone_name = bone
	bones.add_child(attachment)
	var rest := bones.get_bone_global_rest(bones.find_bone(bone))
	marker.transform = rest.affine_inverse() * Transform3D(Basis(Vector3.UP, PI), at)
	attachment.add_child(marker)
	return marker


## Makes the horse a mount, and gives its saddle.
static func saddle(horse: Node3D) -> MountSeat3D:
	horse.add_child(MountableComponent.new())
	var seat: MountSeat3D = pin(horse, "spine_2", MountSeat3D.new(), Vector3(0, 1.56, 0.05))
	seat.alignment = MountSeat3D.ALIGN_HIPS
	seat.posture = MountSeat3D.POSTURE_STRADDLE
	var entry := MountEntryPoint3D.new()
	entry.transform = Transform3D(Basis(Vector3.UP, PI), Vector3(0.9, 0, 0))
	horse.add_child(entry)
	seat.entry_points = [entry]
	return seat


## A steering wheel that turns about its Z, with a target for each hand.
static func add_wheel(seat: MountSeat3D, at: Vector3) -> Node3D:
	var wheel := Node3D.new()
	wheel.position = at
	seat.add_child(wheel)
	for side: float in [-1.0, 1.0]:
		var grip := Marker3D.new()
		grip.position.x = side * 0.17
		grip.rotation.z = -side * PI / 2.0
		wheel.add_child(grip)
	seat.left_hand_target = wheel.get_child(0)
	seat.right_hand_target = wheel.get_child(1)
	return wheel
