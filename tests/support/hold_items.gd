extends RefCounted
## An item for each hold, with no clip and no bone name: six simple ones, and two real models.

const BLASTER := "kenney_blaster/blaster.glb"
const CROSSBOW := "kaykit_crossbow/crossbow_2handed.gltf"
const MESHES := "res://addons/ride_and_wield/starter/art/meshes/%s.res"
## In the order of the holds.
const KINDS: Array[String] = ["pistol", "rifle", "torch", "sword", "launcher", "crate"]
## The rotation of a left hand that supports a barrel from beneath, in degrees.
const UNDER_BARREL := Vector3(20, -75, 90)


static func grip(at: Vector3, degrees := Vector3.ZERO, radius := 0.018) -> ItemGrip:
	var made := ItemGrip.new()
	made.position = at
	made.rotation = degrees * PI / 180.0
	made.radius = radius
	return made


static func simple(kind: String) -> NativeFirstPersonItemConfig:
	var item := NativeFirstPersonItemConfig.new()
	item.hold_style = KINDS.find(kind) + 1
	item.main_grip = grip(Vector3.ZERO)
	match kind:
		"pistol":
			item.world_mesh = load(MESHES % kind)
			item.main_grip = grip(Vector3.ZERO, Vector3(-12, 0, 0))
			item.off_grip = grip(Vector3(0, -0.015, 0), Vector3(-25, 0, 0), 0.036)
		"rifle":
			item.world_mesh = load(MESHES % kind)
			item.main_grip = grip(Vector3.ZERO, Vector3(-12, 0, 0))
			item.off_grip = grip(Vector3(0, 0.056, -0.24), UNDER_BARREL, 0.025)
		"torch":
			item.world_mesh = _rods([[Vector3(0, -0.1, 0), Vector3(0, 0.3, 0), 0.018]], 0.04)
		"sword":
			var blade := [Vector3(0, -0.08, 0), Vector3(0, 0.75, 0), 0.016]
			item.world_mesh = _rods([blade, [Vector3(0, 0.08, -0.1), Vector3(0, 0.08, 0.1), 0.012]])
		"launcher":
			var tube := [Vector3(0, 0.12, 0.65), Vector3(0, 0.12, -0.4), 0.055]
			var handle := [Vector3(0, -0.06, 0), Vector3(0, 0.1, 0), 0.018]
			var front := [Vector3(0, -0.06, -0.17), Vector3(0, 0.1, -0.17), 0.018]
			item.world_mesh = _rods([tube, handle, front])
			item.off_grip = grip(Vector3(0, 0, -0.17))
		"crate":
			var box := BoxMesh.new()
			box.size = Vector3(0.38, 0.26, 0.28)
			box.material = _paint(Color("a9793f"))
			item.world_mesh = box
			item.main_grip = grip(Vector3(0, -0.06, 0), Vector3(-35, 0, 0), 0.19)
			item.off_grip = grip(Vector3(0, -0.06, 0), Vector3(-35, 0, 0), 0.19)
	item.main_grip.trigger = kind in ["pistol", "rifle", "launcher"]
	item.first_person_mesh = item.world_mesh
	return item


## `model` is the loaded `BLASTER`, which is freed.
static func blaster(model: Node3D) -> NativeFirstPersonItemConfig:
	var item := _of_model(model, 0.14, NativeFirstPersonItemConfig.HOLD_PISTOL)
	item.main_grip = grip(Vector3(0, -0.015, 0.055), Vector3(-10, 0, 0), 0.024)
	item.main_grip.trigger = true
	item.off_grip = grip(Vector3(0, -0.03, 0.055), Vector3(-25, 0, 0), 0.042)
	return item


## `model` is the loaded `CROSSBOW`, which is freed.
static func crossbow(model: Node3D) -> NativeFirstPersonItemConfig:
	var item := _of_model(model, 0.48, NativeFirstPersonItemConfig.HOLD_RIFLE)
	item.main_grip = grip(Vector3(0, -0.02, -0.075), Vector3(-38, 0, 0), 0.029)
	item.main_grip.trigger = true
	item.off_grip = grip(Vector3(-0.01, 0.012, -0.26), UNDER_BARREL, 0.034)
	item.sight_position = Vector3(0, 0.144, -0.136)
	item.sight_distance = 0.3
	item.stock_position = Vector3(0, -0.036, 0.136)
	return item


## A generated twin of the model at `path`: boxes that have its bounds and roughly its shape.
static func stand_in(path: String) -> Node3D:
	var boxes := {
		BLASTER: [AABB(Vector3(-0.36, 0, -0.7), Vector3(0.88, 0.9, 1.6))],
		CROSSBOW:
		[
			AABB(Vector3(-0.07, -0.17, -0.28), Vector3(0.14, 0.17, 0.48)),
			AABB(Vector3(-0.1, -0.02, 0.1), Vector3(0.2, 0.22, 1.06)),
			AABB(Vector3(-0.61, 0.02, 0.45), Vector3(1.22, 0.12, 0.3)),
			AABB(Vector3(-0.08, 0.2, 0.8), Vector3(0.16, 0.11, 0.08)),
		],
	}
	var model := Node3D.new()
	for box: AABB in boxes[path]:
		var part := MeshInstance3D.new()
		part.mesh = BoxMesh.new()
		part.mesh.size = box.size
		part.position = box.get_center()
		model.add_child(part)
		part.owner = model
	return model


## Both models point along +Z, and are too large.
static func _of_model(model: Node3D, size: float, style: int) -> NativeFirstPersonItemConfig:
	var item := NativeFirstPersonItemConfig.new()
	item.world_scene = PackedScene.new()
	item.world_scene.pack(model)
	model.free()
	item.first_person_scene = item.world_scene
	item.world_transform = Transform3D(Basis(Vector3.UP, PI).scaled(Vector3.ONE * size))
	item.first_person_transform = item.world_transform
	item.hold_style = style
	return item


## Each rod is its two ends and its radius. The first may end in a knob.
static func _rods(rods: Array, knob := 0.0) -> Mesh:
	var tool := SurfaceTool.new()
	for rod: Array in rods:
		var cylinder := CylinderMesh.new()
		cylinder.height = rod[0].distance_to(rod[1])
		cylinder.top_radius = rod[2]
		cylinder.bottom_radius = rod[2]
		cylinder.radial_segments = 12
		var turn := Quaternion(Vector3.UP, rod[0].direction_to(rod[1]))
		tool.append_from(cylinder, 0, Transform3D(turn, (rod[0] + rod[1]) / 2.0))
	if knob > 0.0:
		var ball := SphereMesh.new()
		ball.radius = knob
		ball.height = 3.0 * knob
		tool.append_from(ball, 0, Transform3D(Basis.IDENTITY, rods[0][1]))
	tool.set_material(_paint(Color("3f8f6b")))
	return tool.commit()


static func _paint(color: Color) -> Material:
	var material := StandardMaterial3D.new()
	material.albedo_color = color
	return material
