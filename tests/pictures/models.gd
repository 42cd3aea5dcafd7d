extends RefCounted
## The riders and mounts that pictures are made with, by name.

const Cast := preload("../support/cast.gd")
const Garage := preload("../support/garage.gd")
const Paddock := preload("../support/paddock.gd")

const MOUNTS := "res://showcase/mounts/"
const STARTER := "res://addons/ride_and_wield/starter/"
## For each mount of the showcase: its scene, a seat, and that seat's entry point.
const SHOWCASE := {
	"truck": [MOUNTS + "truck.tscn", "DriverSeat", "DriverSeat/Entry"],
	"tank": [MOUNTS + "tank.tscn", "DriverSeat", "DriverSeat/Entry"],
	"turret": [MOUNTS + "tank.tscn", "Turret/GunnerSeat", "Turret/LeftEntry"],
	"coach": [MOUNTS + "bus.tscn", "LeftSeat2", "LeftSeat2Entry"],
	"pony": [STARTER + "horse.tscn", "Back/Saddle", "LeftEntry"],
	"roadster": [STARTER + "motorcycle.tscn", "Frame/Seat", "LeftEntry"],
	"saloon": [STARTER + "car.tscn", "DriverSeat", "DriverSeat/Entry"],
}


## One of the optional third-party models, or null.
static func shared(path: String) -> Node3D:
	var folder := OS.get_environment("RIDE_AND_WIELD_ASSETS")
	if folder.is_empty():
		folder = ProjectSettings.globalize_path("res://").path_join("../../shared/assets")
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	state.handle_binary_image_mode = GLTFState.HANDLE_BINARY_IMAGE_MODE_EMBED_AS_UNCOMPRESSED
	if document.append_from_file(folder.path_join(path).simplify_path(), state) != OK:
		return null
	return document.generate_scene(state)


## "show" is the showcase's character, and the others are `Cast.HUMANOIDS`. It idles, facing -Z.
static func humanoid(who: String) -> Node3D:
	if who == "show":
		var character: Node3D = load("res://art/humanoid/humanoid.tscn").instantiate()
		for tree: AnimationTree in character.find_children("*", "AnimationTree"):
			tree.active = true
		return character
	var model := shared(Cast.HUMANOIDS[who].file) if who in Cast.HUMANOIDS else null
	if model == null:
		return null
	model.rotation.y = PI
	if "idle" in Cast.HUMANOIDS[who]:
		model.ready.connect(Cast.loop.bind(model, Cast.HUMANOIDS[who].idle))
	else:
		_lower_arms(model, who)
	for mesh: MeshInstance3D in model.find_children("*", "MeshInstance3D", true, false):
		mesh.visible = not ("Sword" in mesh.name or "Shield" in mesh.name or "Cape" in mesh.name)
	return model


## For a model that has no clip to stand in, and so would stay in its T-pose.
static func _lower_arms(model: Node3D, who: String) -> void:
	var skeleton := Cast.skeleton(model)
	for side: int in [0, 1]:
		var arm := Cast.limb(model, who, "arm", side)
		var out := 1.0 - 2.0 * side
		var turn := Basis()
		for half: int in [0, 1]:
			var rest := skeleton.get_bone_global_rest(arm[half])
			var along := turn * (skeleton.get_bone_global_rest(arm[half + 1]).origin - rest.origin)
			var wanted: Vector3 = [Vector3(0.2 * out, -1, -0.08), Vector3(0.1 * out, -1, 0.3)][half]
			var parent := (
				turn * skeleton.get_bone_global_rest(skeleton.get_bone_parent(arm[half])).basis
			)
			turn = Basis(Quaternion(along.normalized(), wanted.normalized())) * turn
			var local := parent.inverse() * turn * rest.basis
			skeleton.set_bone_pose_rotation(arm[half], local.get_rotation_quaternion())


## The mount, a seat and its entry point, or nothing. A `side` of -1 is the left, and 1 the right.
static func mount(kind: String, side := -1.0) -> Array[Node3D]:
	if kind in SHOWCASE:
		var paths: Array = SHOWCASE[kind]
		var scene: Node3D = load(paths[0]).instantiate()
		if scene is RigidBody3D:
			scene.freeze = true
		var entry: String = paths[2] if side < 0.0 else paths[2].replace("Left", "Right")
		return [scene, scene.get_node(paths[1]), scene.get_node(entry)]
	if kind == "stallion":
		return _stallion(side)
	if kind == "bike":
		return _bike(side)
	var built := Paddock.build(kind, side) if kind in Paddock.KINDS else Garage.build(kind, side)
	return [built, built.get_node("Seat"), built.get_node("Seat/Entry")]


## The third-party horse, which has a bare seat on a bone: no shapes, stirrups or reins.
static func _stallion(side: float) -> Array[Node3D]:
	var horse := shared(Cast.HORSE)
	if horse == null:
		return []
	var seat := Cast.saddle(horse)
	horse.rotation.y = PI
	seat.entry_points[0].position.x *= -side
	return [horse, seat, seat.entry_points[0]]


## The third-party motorcycle, on the seat and the targets of the garage's.
static func _bike(side: float) -> Array[Node3D]:
	var model := shared("kenney_vehicles/vehicle-motorcycle.glb")
	if model == null:
		return []
	var parts := mount("motorcycle", side)
	for box in parts[0].find_children("*", "MeshInstance3D", true, false):
		box.free()
	model.rotation.y = PI
	model.scale = Vector3(0.55, 0.9, 0.9)
	model.position.z = -0.28
	parts[0].add_child(model)
	parts[1].position.y -= 0.09
	parts[2].position.y += 0.09
	for target: Node3D in [parts[1].left_hand_target, parts[1].right_hand_target]:
		target.position = Vector3(0.26 * signf(target.position.x), 0.33, -0.48)
	for target: Node3D in [parts[1].left_foot_target, parts[1].right_foot_target]:
		target.position = Vector3(0.29 * signf(target.position.x), -0.45, -0.25)
	return parts
