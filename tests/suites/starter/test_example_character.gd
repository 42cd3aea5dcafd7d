extends TestCase
## The example character is laid out as a model imported with a BoneMap, so clips pass between them.

const HUMANOID = preload("res://addons/ride_and_wield/starter/art/humanoid/humanoid.tscn")
const CLIPS = preload("res://addons/ride_and_wield/starter/art/humanoid/clips.tres")
const FinalPose = preload("res://support/final_pose.gd")
const LIMBS = [
	["Hips", "Head"],
	["LeftUpperArm", "RightUpperArm"],
	["LeftUpperArm", "LeftLowerArm"],
	["RightLowerArm", "RightHand"],
	["RightIndexIntermediate", "RightIndexDistal"],
	["LeftUpperLeg", "LeftLowerLeg"],
	["RightLowerLeg", "RightFoot"],
]


## The profile's own skeleton, which has other proportions than the example's.
func profile_model():
	var profile = SkeletonProfileHumanoid.new()
	var model = Node3D.new()
	var skeleton = Skeleton3D.new()
	skeleton.name = "GeneralSkeleton"
	for index in profile.bone_size:
		skeleton.add_bone(profile.get_bone_name(index))
		skeleton.set_bone_parent(index, skeleton.find_bone(profile.get_bone_parent(index)))
		skeleton.set_bone_rest(index, profile.get_reference_pose(index))
	skeleton.reset_bone_poses()
	skeleton.motion_scale = 0.75
	var player = AnimationPlayer.new()
	player.add_animation_library("", CLIPS)
	model.add_child(skeleton)
	model.add_child(player, true)
	skeleton.owner = model
	skeleton.unique_name_in_owner = true
	add_child(model)
	return model


func bone(model, bone_name):
	var skeleton = model.get_node("%GeneralSkeleton")
	return skeleton.get_bone_global_pose(skeleton.find_bone(bone_name))


func direction(model, limb):
	return bone(model, limb[0]).origin.direction_to(bone(model, limb[1]).origin)


func test_it_has_the_profiles_bones_and_rest_axes():
	var example = HUMANOID.instantiate()
	example.get_node("AnimationPlayer").autoplay = ""
	add_child(example)
	var reference = profile_model()
	var bones = reference.get_node("%GeneralSkeleton").get_concatenated_bone_names()
	for bone_name in bones.split(",", false):
		if bone_name not in ["LeftEye", "RightEye", "Jaw"]:
			var own = bone(example, bone_name).basis.get_rotation_quaternion()
			var wanted = bone(reference, bone_name).basis.get_rotation_quaternion()
			check_less(FinalPose.degrees_between(own, wanted), 0.1, bone_name)
	check_less(0.1, bone(example, "LeftUpperArm").origin.x, "it faces +Z")


func test_its_clips_pose_another_skeleton_of_the_profile_alike():
	var example = HUMANOID.instantiate()
	add_child(example)
	var other = profile_model()
	for clip in CLIPS.get_animation_list():
		for model in [example, other]:
			model.get_node("AnimationPlayer").play(clip, 0.0)
			model.get_node("AnimationPlayer").seek(0.2, true)
		for limb in LIMBS:
			var miss = direction(example, limb).angle_to(direction(other, limb))
			check_less(rad_to_deg(miss), 4.0, "%s %s" % [clip, limb])
		check_less(0.9, direction(other, ["Hips", "Head"]).y, "upright in %s" % clip)
		check_near(bone(other, "Hips").origin / 0.75, bone(example, "Hips").origin / 0.96, 0.001)
