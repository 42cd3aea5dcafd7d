extends RefCounted
## Tells how deep a point is in a model: in the hull of the skin of one of its bones.

const FinalPose := preload("res://support/final_pose.gd")
const DIRECTIONS := 48

var _directions := PackedVector3Array()
## By bone: how far its skin reaches in each direction, in its own frame.
var _hulls: Dictionary[int, PackedFloat32Array] = {}


func _init(skeleton: Skeleton3D, bones: Array) -> void:
	for index in DIRECTIONS:
		var height := 1.0 - 2.0 * (index + 0.5) / DIRECTIONS
		var round_it := Vector2.from_angle(index * 2.39996) * sqrt(1.0 - height * height)
		_directions.append(Vector3(round_it.x, height, round_it.y))
	_directions.append_array([Vector3.RIGHT, Vector3.LEFT, Vector3.UP, Vector3.DOWN])
	_directions.append_array([Vector3.FORWARD, Vector3.BACK])
	for node: MeshInstance3D in skeleton.find_children("*", "MeshInstance3D", false, false):
		for surface in node.mesh.get_surface_count():
			_add_surface(skeleton, node, surface, bones)


## The depth of the deepest of `points`, which are in skeleton space. 0 if all are outside.
func depth(pose: FinalPose, points: PackedVector3Array) -> float:
	var deepest := 0.0
	for bone in _hulls:
		var hull := _hulls[bone]
		for point in pose.bones[bone].affine_inverse() * points:
			var inside := INF
			for index in hull.size():
				inside = minf(inside, hull[index] - point.dot(_directions[index]))
				if inside <= deepest:
					break
			deepest = maxf(deepest, inside)
	return deepest


## About `count` points on the meshes under `root`, in its parent's space.
static func surface_of(root: Node3D, count := 60) -> PackedVector3Array:
	var corners := PackedVector3Array()
	for node: MeshInstance3D in root.find_children("*", "MeshInstance3D", true, false):
		if node.mesh:
			var place := root.transform * root.global_transform.affine_inverse()
			corners.append_array(place * node.global_transform * node.mesh.get_faces())
	var points := PackedVector3Array()
	for index in count:
		var first := 3 * floori(index * corners.size() / 3.0 / count)
		points.append(corners[first].lerp(corners[first + 1 + index % 2], index % 5 / 4.0))
	return points


func _add_surface(skeleton: Skeleton3D, node: MeshInstance3D, surface: int, bones: Array) -> void:
	var skin := node.skin if node.skin else skeleton.create_skin_from_rest_transforms()
	var arrays := node.mesh.surface_get_arrays(surface)
	var vertices: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
	var weights: PackedFloat32Array = arrays[Mesh.ARRAY_WEIGHTS]
	var each := floori(float(weights.size()) / vertices.size())
	for slot in weights.size():
		if weights[slot] <= 0.5:
			continue
		var bind: int = arrays[Mesh.ARRAY_BONES][slot]
		var named := skin.get_bind_name(bind)
		var bone := skeleton.find_bone(named) if named else skin.get_bind_bone(bind)
		if bone in bones:
			_include(bone, skin.get_bind_pose(bind) * vertices[floori(float(slot) / each)])


func _include(bone: int, point: Vector3) -> void:
	if bone not in _hulls:
		_hulls[bone] = PackedFloat32Array()
		_hulls[bone].resize(_directions.size())
		_hulls[bone].fill(-INF)
	var hull := _hulls[bone]
	for index in hull.size():
		hull[index] = maxf(hull[index], point.dot(_directions[index]))
