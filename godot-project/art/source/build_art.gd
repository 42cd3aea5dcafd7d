extends SceneTree
## Regenerates the meshes, clips and models of the showcase and of the starter scenes. From the top
## of the repository, after `cargo xtask stage`:
## godot --headless --path godot-project --script res://art/source/build_art.gd [-- PART...]

const HoldingClips := preload("holding_clips.gd")
const Horse := preload("horse.gd")
const HumanoidMesh := preload("humanoid_mesh.gd")
const HumanoidRig := preload("humanoid_rig.gd")
const Islands := preload("islands.gd")
const ItemMeshes := preload("item_meshes.gd")
const LowPoly := preload("low_poly.gd")
const RidingClips := preload("riding_clips.gd")
const RoadMeshes := preload("road_meshes.gd")
const SceneryMeshes := preload("scenery_meshes.gd")
const VehicleMeshes := preload("vehicle_meshes.gd")
const WalkingClips := preload("walking_clips.gd")

const STARTER := "res://addons/ride_and_wield/starter/art/"
const STARTER_PROPS: Array[String] = [
	"balloon",
	"bench",
	"car",
	"car_door",
	"car_wheel",
	"cloud",
	"hay_bale",
	"motorcycle",
	"motorcycle_fork",
	"motorcycle_wheel",
	"oak",
	"pine",
	"steering_wheel"
]
const PLANTS: Dictionary[String, int] = {
	"pine": 70, "oak": 36, "rock": 26, "bush": 50, "grass": 900, "flowers": 260
}
const SOLID_PLANTS: Array[String] = ["pine", "oak", "rock"]
const GROUND_COVER: Array[String] = ["grass", "flowers"]

var _failures := 0


func _initialize() -> void:
	var parts: Dictionary[String, Callable] = {
		"humanoid": _build_humanoid,
		"items": _build_items,
		"horse": _build_horse,
		"props": _build_props,
		"islands": _build_islands,
	}
	var wanted := OS.get_cmdline_user_args()
	for part in parts:
		if wanted.is_empty() or part in wanted:
			parts[part].call()
	quit(_failures)


func _build_humanoid() -> void:
	var rig := HumanoidRig.new()
	var shipped: Dictionary[String, Animation] = {}
	var others: Dictionary[String, Animation] = {}
	WalkingClips.new().add_to(shipped)
	HoldingClips.new().add_actions_to(shipped)
	RidingClips.new().add_to(others)
	HoldingClips.new().add_poses_to(others)
	var clips := shipped.merged(others)
	for clip: String in clips:
		clips[clip].resource_name = clip
		_save(clips[clip], (STARTER if clip in shipped else "") + "humanoid/clips/%s.res" % clip)
	var mesh := _save(HumanoidMesh.new(rig.names).build(), STARTER + "humanoid/body.res")
	var library := _save(_library(shipped), STARTER + "humanoid/clips.tres")
	var model := rig.make_model("Humanoid", mesh, library)
	model.get_node(^"AnimationPlayer").root_motion_track = NodePath(rig.skeleton_path + ":Root")
	model.set_script(load(STARTER + "humanoid/humanoid.gd"))
	_save_model(model, STARTER + "humanoid/humanoid.tscn")


func _build_items() -> void:
	_save(ItemMeshes.pistol(), STARTER + "meshes/pistol.res")
	_save(ItemMeshes.rifle(), STARTER + "meshes/rifle.res")
	_save(ItemMeshes.sword(), STARTER + "meshes/sword.res")
	_save(ItemMeshes.torch(), STARTER + "meshes/torch.res")
	var mesh := _save(ItemMeshes.rod(), "items/fishing_rod.res")
	var library := _library({"idle": _save(ItemMeshes.rod_sway(), "items/fishing_rod_sway.res")})
	_save_model(
		ItemMeshes.rod_rig().make_model("FishingRod", mesh, library), "items/fishing_rod.tscn"
	)


func _build_horse() -> void:
	var horse := Horse.new()
	var clips := horse.build_clips()
	for clip in clips:
		_save(clips[clip], STARTER + "horse/%s.res" % clip)
	var mesh := _save(horse.build_mesh(), STARTER + "horse/body.res")
	var model := horse.rig.make_model("HorseModel", mesh, _library(clips))
	_save_model(model, STARTER + "horse/horse_model.tscn")


## Each public function of these scripts draws one mesh, which takes its name.
func _build_props() -> void:
	for source: Script in [VehicleMeshes, RoadMeshes, SceneryMeshes]:
		for method in source.get_script_method_list():
			if method.name[0] not in "_@":
				var art := LowPoly.new()
				source.call(method.name, art)
				var folder := STARTER if method.name in STARTER_PROPS else ""
				_save(art.commit(VehicleMeshes.GLASS), folder + "meshes/%s.res" % method.name)


func _build_islands() -> void:
	var islands := Islands.new()
	var ground := islands.build_ground()
	_save(ground, "islands/ground.res")
	_save(ground.create_trimesh_shape(), "islands/ground_shape.res")
	_save(islands.build_road(), "islands/road.res")
	_save(islands.build_mountains(), "islands/mountains.res")
	var plants := Node3D.new()
	plants.name = "Plants"
	var trunks := StaticBody3D.new()
	_add_named(plants, trunks, "Trunks")
	var trunk := CylinderShape3D.new()
	trunk.radius = 0.35
	trunk.height = 6.0
	for plant in PLANTS:
		var places := islands.scatter(PLANTS[plant], plant not in GROUND_COVER)
		_add_named(plants, _many(plant, places), plant.capitalize())
		for place: Transform3D in places if plant in SOLID_PLANTS else []:
			var collider := CollisionShape3D.new()
			collider.shape = trunk
			collider.position = place.origin
			_add_named(trunks, collider, "Trunk%d" % trunks.get_child_count())
	_save_model(plants, "islands/plants.scn")


func _many(plant: String, places: Array[Transform3D]) -> MultiMeshInstance3D:
	var copies := MultiMesh.new()
	copies.transform_format = MultiMesh.TRANSFORM_3D
	copies.mesh = load(
		(STARTER if plant in STARTER_PROPS else "res://art/") + "meshes/%s.res" % plant
	)
	copies.instance_count = places.size()
	# A headless run drops set_instance_transform(), but keeps a whole buffer.
	var buffer := PackedFloat32Array()
	for place in places:
		for row in 3:
			var basis := place.basis
			buffer.append_array([basis.x[row], basis.y[row], basis.z[row], place.origin[row]])
	copies.buffer = buffer
	var instance := MultiMeshInstance3D.new()
	instance.multimesh = copies
	if plant in GROUND_COVER:
		instance.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	return instance


func _add_named(parent: Node, child: Node, child_name: String) -> void:
	child.name = child_name
	parent.add_child(child)
	child.owner = parent.owner if parent.owner else parent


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
	var full_path := path if path.begins_with(STARTER) else "res://art/" + path
	DirAccess.make_dir_recursive_absolute(full_path.get_base_dir())
	resource.take_over_path(full_path)
	var error := ResourceSaver.save(resource, full_path, ResourceSaver.FLAG_COMPRESS)
	if error == OK and path.begins_with(STARTER):
		# The project's addon is a copy, which the next `cargo xtask stage` overwrites.
		var original := ProjectSettings.globalize_path("res://").path_join(
			path.replace("res:/", "..")
		)
		error = DirAccess.copy_absolute(path, original)
	if error != OK:
		push_error("Could not write %s." % full_path)
		_failures += 1
	return resource
