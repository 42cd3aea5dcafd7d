extends RefCounted
## The ground: two islands, level in the middle, with a road, far mountains and planting spots.

const LowPoly := preload("low_poly.gd")

const CELL := 3.5
const SEA_BED := -3.0
const DEEP := Color("2a7fa3")
const SAND := Color("e6d09a")
const GRASS := Color("7bab4f")
const DIRT := Color("c4a06a")
## Centre (x, z) and radius.
const ISLANDS: Array[Vector3] = [Vector3(0, 20, 60), Vector3(0, -122, 28)]
## Centre (x, z), radius and height.
const HILLS: Array[Vector4] = [
	Vector4(-44, 44, 22, 7),
	Vector4(4, 66, 22, 9),
	Vector4(44, 46, 20, 6),
	Vector4(-48, 0, 14, 3),
	Vector4(50, 4, 13, 2.5),
	Vector4(-14, -132, 15, 4),
]
const LOOP_CENTER := Vector2(0, 10)
const LOOP_RADII := Vector2(33, 32)

var _noise := FastNoiseLite.new()
var _random := RandomNumberGenerator.new()


func _init() -> void:
	_noise.frequency = 0.04
	_random.seed = 7


func height_at(spot: Vector2) -> float:
	var inland := -INF
	for island in ISLANDS:
		inland = maxf(inland, island.z - spot.distance_to(Vector2(island.x, island.y)))
	# The shore keeps to the circle where the piers meet it.
	inland += _noise.get_noise_2dv(spot) * 7.0 * smoothstep(5.0, 20.0, absf(spot.x))
	var height := SEA_BED * (1.0 - smoothstep(-12.0, 6.0, inland))
	for hill in HILLS:
		var slope := 1.0 - smoothstep(0.0, hill.z, spot.distance_to(Vector2(hill.x, hill.y)))
		height += hill.w * slope * (1.0 + 0.4 * _noise.get_noise_2dv(spot * 3.0))
	return height


func build_ground() -> ArrayMesh:
	var art := LowPoly.new()
	for row in range(-48, 29):
		for column in range(-23, 23):
			var near := _corner(column, row)
			var far := _corner(column + 1, row + 1)
			_add_facet(art, [near, _corner(column + 1, row), far])
			_add_facet(art, [near, far, _corner(column, row + 1)])
	return art.commit()


func build_road() -> ArrayMesh:
	var art := LowPoly.new()
	var loop: Array[Vector2] = []
	for step in 65:
		loop.append(LOOP_CENTER + Vector2.from_angle(TAU * step / 64.0) * LOOP_RADII)
	var lane: Array[Vector2] = []
	for step in 26:
		lane.append(Vector2(0, 41 - step * 2.96))
	_add_ribbon(art, loop, 0.02)
	_add_ribbon(art, lane, 0.03)
	# The lay-by leaves the random numbers as they were, and so the plants where they are.
	var state := _random.state
	var lay_by: Array[Vector2] = []
	for degrees in range(-95, -4, 5):
		var inset := 4.2 * (smoothstep(-95, -65, degrees) - smoothstep(-35, -5, degrees))
		var radii := LOOP_RADII - Vector2.ONE * inset
		lay_by.append(LOOP_CENTER + Vector2.from_angle(deg_to_rad(degrees)) * radii)
	_add_ribbon(art, lay_by, 0.012)
	_random.state = state
	return art.commit()


func build_mountains() -> ArrayMesh:
	var art := LowPoly.new()
	for peak in 26:
		var spot := Vector2.from_angle(TAU * peak / 26.0) * _random.randf_range(330, 420)
		var size := _random.randf_range(45, 85)
		var foot := Vector3(spot.x, SEA_BED, spot.y - 30.0)
		var top := (
			foot + Vector3(_random.randf_range(-9, 9), size * _random.randf_range(0.3, 0.75), 0)
		)
		art.paint(Color("5f8f7c").lerp(Color("7b8ba6"), _random.randf()))
		art.loft(
			[
				LowPoly.ring(foot, size, size),
				LowPoly.ring(foot.lerp(top, 0.55) + Vector3.RIGHT * 5.0, size * 0.42, size * 0.5),
				LowPoly.ring(top, 2, 3)
			],
			7
		)
	return art.commit()


## Places on dry land off the road. [param clearing] keeps them out of the loop as well.
func scatter(count: int, clearing: bool) -> Array[Transform3D]:
	var places: Array[Transform3D] = []
	while places.size() < count:
		var spot := Vector2(_random.randf_range(-62, 62), _random.randf_range(-150, 80))
		var from_loop := (spot - LOOP_CENTER).length() - LOOP_RADII.x
		var height := height_at(spot)
		if height < -0.05 or absf(from_loop) < 4.0 or absf(spot.x) < 3.5:
			continue
		if (
			clearing
			and (from_loop < 6.0 or (absf(spot.x) < 14.0 and spot.y < 0.0 and spot.y > -128.0))
		):
			continue
		var basis := Basis(Vector3.UP, _random.randf() * TAU) * _random.randf_range(0.8, 1.35)
		places.append(Transform3D(basis, Vector3(spot.x, height, spot.y).snappedf(0.01)))
	return places


func _corner(column: int, row: int) -> Vector3:
	var spot := Vector2(column, row) * CELL
	spot += (
		Vector2(_noise.get_noise_2dv(spot * 17.0), _noise.get_noise_2dv(spot * -13.0)) * CELL * 0.5
	)
	return Vector3(spot.x, height_at(spot), spot.y).snappedf(1.0 / 64.0)


func _add_facet(art: LowPoly, corners: PackedVector3Array) -> void:
	var middle := (corners[0] + corners[1] + corners[2]) / 3.0
	if middle.y < SEA_BED + 0.01:
		return
	var color := GRASS.lerp(Color("9cba55"), 0.4 + _noise.get_noise_2d(middle.x, middle.z))
	if middle.y < -0.06:
		color = SAND.lerp(DEEP, 1.0 - smoothstep(SEA_BED, -0.8, middle.y))
	art.paint(color.darkened(_random.randf() * 0.035))
	art.face(corners, middle + Vector3.DOWN)


func _add_ribbon(art: LowPoly, path: Array[Vector2], height: float) -> void:
	var edges := PackedVector3Array()
	for index in path.size():
		var along := path[mini(index + 1, path.size() - 1)] - path[maxi(index - 1, 0)]
		for side: float in [-1.0, 1.0]:
			var width := 2.5 + 0.6 * _noise.get_noise_2dv(path[index] * 9.0 * side)
			var edge := path[index] + along.normalized().orthogonal() * width * side
			edges.append(Vector3(edge.x, height, edge.y))
	for index in edges.size() - 2:
		art.paint(DIRT.darkened(_random.randf() * 0.04))
		art.face(edges.slice(index, index + 3), edges[index] + Vector3.DOWN)
