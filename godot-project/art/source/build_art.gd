extends SceneTree
## Regenerates the meshes, clips and models under res://art. From the top of the repository:
## godot --headless --path godot-project --script res://art/source/build_art.gd

const HoldingClips := preload("holding_clips.gd")
const HumanoidMesh := preload("humanoid_mesh.gd")
const HumanoidRig := preload("humanoid_rig.gd")
const ItemMeshes := preload("item_meshes.gd")
const RidingClips := preload("riding_clips.gd")
const WalkingClips := preload("walking_clips.gd")

var _failures := 0


func _initialize() -> void:
	_build_humanoid()
	_build_items()
	quit(_failures)


func _build_humanoid() -> void:
	var rig := HumanoidRig.new()
	var clips: Dictionary[String, Animation] = {}
	WalkingClips.new().add_to(clips)
	RidingClips.new().add_to(clips)
	HoldingClips.new().add_to(clips)
	for clip in clips:
		clips[clip].resource_name = clip
		_save(clips[clip], "humanoid/clips/%s.res" % clip)
	var mesh := _save(HumanoidMesh.new(rig.names).build(), "humanoid/body.res")
	var model := rig.make_model("Humanoid", mesh, _library(clips))
	model.get_node(^"AnimationPlayer").root_motion_track = ^"Skeleton3D:Root"
	model.set_script(load("res://art/humanoid/humanoid.gd"))
	_save_model(model, "humanoid/humanoid.tscn")


func _build_items() -> void:
	_save(ItemMeshes.pistol(), "items/pistol.res")
	_save(ItemMeshes.rifle(), "items/rifle.res")
	var mesh := _save(ItemMeshes.rod(), "items/fishing_rod.res")
	var library := _library({"idle": _save(ItemMeshes.rod_sway(), "items/fishing_rod_sway.res")})
	_save_model(
		ItemMeshes.rod_rig().make_model("FishingRod", mesh, library), "items/fishing_rod.tscn"
	)


func _library(clips: Dictionary[String, Animation]) -> AnimationLibrary:
	var library := AnimationLibrary.new()
	for clip in clips:
		library.add_animation(clip, clips[clip])
	return library


func _save_model(model: Node3D, path: String) -> void:
	var scene := PackedScene.new()
	scene.pack(model)
	model.free()
	_save(scene, path)


func _save(resource: Resource, path: String) -> Resource:
	var full_path := "res://art/" + path
	DirAccess.make_dir_recursive_absolute(full_path.get_base_dir())
	resource.take_over_path(full_path)
	if ResourceSaver.save(resource, full_path, ResourceSaver.FLAG_COMPRESS) != OK:
		push_error("Could not write %s." % full_path)
		_failures += 1
	return resource
