extends RefCounted
## Builds a flat-shaded, vertex-coloured mesh out of simple solids, skinned or not.

const PLAIN := &"plain"

## The surface that the next solids go into. Each surface has a material of its own.
var surface := PLAIN
var color := Color.WHITE
## Applied to the next solids. It may mirror them.
var frame := Transform3D.IDENTITY
## Bone name to weight, for the next solids and for rings that name no weights.
var weights := {}

var _bones: PackedStringArray
var _surfaces: Dictionary[StringName, SurfaceTool] = {}


## One cross-section of a loft.
class Ring:
	var center: Vector3
	var radii: Vector2
	var weights: Dictionary
	var points := PackedVector3Array()


func _init(bones := PackedStringArray()) -> void:
	_bones = bones


static func ring(center: Vector3, width: float, depth: float, bone_weights := {}) -> Ring:
	var made := Ring.new()
	made.center = center
	made.radii = Vector2(width, depth)
	made.weights = bone_weights
	return made


func paint(new_color: Color, new_surface := PLAIN) -> void:
	color = new_color
	surface = new_surface


## Skins [param rings], which lie in the XZ plane of [param plane]. A [param roundness] below 1
## squares them off.
func loft(rings: Array[Ring], sides := 8, plane := Basis.IDENTITY, roundness := 1.0) -> void:
	for section in rings:
		for side in sides:
			var angle := TAU * (side + 0.5) / sides
			var x := signf(cos(angle)) * pow(absf(cos(angle)), roundness) * section.radii.x
			var z := signf(sin(angle)) * pow(absf(sin(angle)), roundness) * section.radii.y
			section.points.append(section.center + plane * Vector3(x, 0, z))
	_skin(rings)


func tube(from: Vector3, to: Vector3, radius: float, sides := 8, end_radius := -1.0) -> void:
	var far := radius if end_radius < 0.0 else end_radius
	var along := (to - from).normalized()
	var across := Vector3.RIGHT if absf(along.x) < 0.9 else Vector3.UP
	var third := across.cross(along).normalized()
	var plane := Basis(along.cross(third), along, third)
	loft([ring(from, radius, radius), ring(to, far, far)], sides, plane)


## A bent tube through [param path].
func pipe(path: PackedVector3Array, radius: float, sides := 6) -> void:
	for index in path.size() - 1:
		var overlap := (path[index + 1] - path[index]).normalized() * radius * 0.4
		tube(path[index] - overlap, path[index + 1] + overlap, radius, sides)


func ball(center: Vector3, radii: Vector3, sides := 8, bands := 4) -> void:
	var rings: Array[Ring] = []
	for band in bands + 1:
		var angle := PI * (band + 0.4) / (bands + 0.8)
		var height := Vector3.DOWN * cos(angle) * radii.y
		rings.append(ring(center + height, sin(angle) * radii.x, sin(angle) * radii.z))
	loft(rings, sides)


## A box, turned about its centre by [param degrees].
func box(center: Vector3, size: Vector3, bevel := 0.0, degrees := Vector3.ZERO) -> void:
	var outer := frame
	frame *= Transform3D(Basis.from_euler(degrees * PI / 180.0), center)
	var half := size / 2.0
	var outline := PackedVector2Array()
	for corner: Vector2 in [Vector2(1, 1), Vector2(-1, 1), Vector2(-1, -1), Vector2(1, -1)]:
		var point := corner * Vector2(half.z, half.y)
		var cuts: Array[Vector2] = [Vector2(0, corner.y * bevel), Vector2(corner.x * bevel, 0)]
		if corner.x != corner.y:
			cuts.reverse()
		outline.append(point - cuts[0])
		if bevel > 0.0:
			outline.append(point - cuts[1])
	prism(outline, -half.x, half.x, bevel)
	frame = outer


## Extrudes a convex side view, given as (z, y) points, along X.
func prism(outline: PackedVector2Array, from_x: float, to_x: float, bevel := 0.0) -> void:
	var bounds := Rect2(outline[0], Vector2.ZERO)
	for point in outline:
		bounds = bounds.expand(point)
	var middle := Vector2.ZERO
	for point in outline:
		middle += point / outline.size()
	var shrunk := Vector2.ONE - Vector2.ONE * 2.0 * bevel / bounds.size
	var stations: Array[float] = [from_x, to_x]
	if bevel > 0.0:
		stations = [from_x, from_x + bevel, to_x - bevel, to_x]
	var rings: Array[Ring] = []
	for x in stations:
		var section := ring(Vector3(x, middle.y, middle.x), 0, 0)
		for point in outline:
			var placed := middle + (point - middle) * shrunk if x in [from_x, to_x] else point
			section.points.append(Vector3(x, placed.y, placed.x))
		rings.append(section)
	_skin(rings)


## One convex polygon that faces away from [param inside].
func face(points: PackedVector3Array, inside: Vector3, point_weights: Array = []) -> void:
	var placed := frame * points
	var normal := Vector3.ZERO
	var middle := placed[0] / placed.size()
	for index in range(1, placed.size()):
		normal += (placed[index - 1] - placed[0]).cross(placed[index] - placed[0])
		middle += placed[index] / placed.size()
	if normal.length() < 1e-9:
		return
	var outward := normal.dot(middle - frame * inside) > 0.0
	var tool := _current_tool()
	tool.set_color(color)
	tool.set_normal(normal.normalized() * (1.0 if outward else -1.0))
	for index in range(1, placed.size() - 1):
		# Godot's front faces wind clockwise.
		for corner: int in [0, index + 1, index] if outward else [0, index, index + 1]:
			if not _bones.is_empty():
				_weigh(tool, {} if point_weights.is_empty() else point_weights[corner])
			tool.add_vertex(placed[corner])


## The finished mesh. [param tints] gives some surfaces a colour that multiplies the painted one.
func commit(tints: Dictionary[StringName, Color] = {}) -> ArrayMesh:
	var mesh := ArrayMesh.new()
	for surface_name in _surfaces:
		var material := StandardMaterial3D.new()
		material.resource_scene_unique_id = surface_name
		material.vertex_color_use_as_albedo = true
		material.vertex_color_is_srgb = true
		material.albedo_color = tints.get(surface_name, Color.WHITE)
		material.roughness = 0.85
		material.metallic_specular = 0.2
		if material.albedo_color.a < 1.0:
			material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
		var tool := _surfaces[surface_name]
		tool.index()
		tool.set_material(material)
		tool.commit(mesh)
		mesh.surface_set_name(mesh.get_surface_count() - 1, surface_name)
	return mesh


func _skin(rings: Array[Ring]) -> void:
	for index in rings.size() - 1:
		var near := rings[index]
		var far := rings[index + 1]
		for side in near.points.size():
			var next := (side + 1) % near.points.size()
			face(
				[near.points[side], near.points[next], far.points[next], far.points[side]],
				(near.center + far.center) / 2.0,
				[near.weights, near.weights, far.weights, far.weights]
			)
	for pair: Vector2i in [Vector2i(0, 1), Vector2i(-1, -2)]:
		var cap_weights := []
		cap_weights.resize(rings[pair.x].points.size())
		cap_weights.fill(rings[pair.x].weights)
		face(rings[pair.x].points, rings[pair.y].center, cap_weights)


func _current_tool() -> SurfaceTool:
	if not _surfaces.has(surface):
		_surfaces[surface] = SurfaceTool.new()
		_surfaces[surface].begin(Mesh.PRIMITIVE_TRIANGLES)
	return _surfaces[surface]


func _weigh(tool: SurfaceTool, own: Dictionary) -> void:
	var used := weights if own.is_empty() else own
	var indices := PackedInt32Array([0, 0, 0, 0])
	var amounts := PackedFloat32Array([0, 0, 0, 0])
	var slot := 0
	for bone: String in used:
		assert(bone in _bones, "No bone is named %s." % bone)
		indices[slot] = _bones.find(bone)
		amounts[slot] = used[bone]
		slot += 1
	tool.set_bones(indices)
	tool.set_weights(amounts)
