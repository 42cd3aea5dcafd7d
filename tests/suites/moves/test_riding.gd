extends "res://support/move_case.gd"
## Moves that straddle or climb keep their limbs out of what is drawn of the mount.

const KINDS := ["cob", "motorcycle", "gun", "tower", "hull"]
## Bars, pegs and rungs are thinner than this, and are there to be touched.
const THIN := 0.07
## How deep the middle of a limb may go into a part.
const SLACK := 0.015

var who := ""


## How far outside a box or a capsule a point is.
static func _outside(part: MeshInstance3D, point: Vector3) -> float:
	var at := part.to_local(point)
	if part.mesh is BoxMesh:
		var beyond: Vector3 = at.abs() - part.mesh.size / 2.0
		return beyond.max(Vector3.ZERO).length() + minf(beyond[beyond.max_axis_index()], 0.0)
	var straight: float = part.mesh.height / 2.0 - part.mesh.radius
	return (at - Vector3.UP * clampf(at.y, -straight, straight)).length() - part.mesh.radius


func _solid_parts() -> Array:
	var is_solid := func(part: MeshInstance3D) -> bool:
		var size := part.mesh.get_aabb().size
		return not part.mesh is CylinderMesh and size[size.min_axis_index()] > THIN
	return car.find_children("*", "MeshInstance3D", true, false).filter(is_solid)


## The joints of the limbs and the points halfway between them, as they are drawn now, by name.
func _body_points() -> Dictionary:
	var points := {head = pose.in_world(bones[HEAD]).origin}
	for side: int in [0, 1]:
		for part: String in ["leg", "arm"]:
			var at := Cast.limb(model, who, part, side).map(
				func(bone): return pose.in_world(bone).origin
			)
			var along := [at[0].lerp(at[1], 0.5), at[1], at[1].lerp(at[2], 0.5), at[2]]
			for n in along.size():
				points["%s %d, point %d" % [part, side, n]] = along[n]
		# Toes may scuff the edge of a deck, but not a saddle.
		if car.name in ["Cob", "Motorcycle"]:
			points["toes %d" % side] = pose.in_world(bones[LEFT_TOES + side]).origin
	return points


## Runs a transition to its end, and checks the deepest that any point came.
func _check_clear(start: Callable, label: String) -> void:
	var parts := _solid_parts()
	var least := INF
	var where := ""
	var frame := 0
	start.call()
	while frame == 0 or (rider.is_mounted() and not rider.is_seated()):
		await drawn()
		frame += 1
		if frame % 2 == 0:
			continue
		var points := _body_points()
		for part: MeshInstance3D in parts:
			var bounds: AABB = part.global_transform * part.get_aabb()
			for point: String in points:
				if not bounds.has_point(points[point]):
					continue
				var clearance := _outside(part, points[point])
				if clearance < least:
					least = clearance
					where = "%s in frame %d" % [point, frame]
	check(least > -SLACK, "%s: %s is %.3f m inside" % [label, where, -least])


func _check_cast(side: float) -> void:
	for each: String in Cast.HUMANOIDS:
		who = each
		if not use_rider(who):
			return
		for kind: String in KINDS:
			use_mount(kind, side)
			await frames(5)
			await _check_clear(start_get_in, "%s onto the %s" % [who, kind])
			await frames(15)
			await _check_clear(func(): pass, "%s on the %s" % [who, kind])
			await _check_clear(start_get_out, "%s off the %s" % [who, kind])


func test_generated_characters_keep_out_of_their_mounts() -> void:
	is_generated = true
	await _check_cast(1.0)


func test_real_characters_keep_out_of_their_mounts() -> void:
	await _check_cast(-1.0)


## The second is a motorcycle whose rider has a sitting posture.
func _for_each_saddle(leave: Callable) -> void:
	is_generated = true
	who = "quaternius"
	for n in 3:
		use_rider(who)
		use_mount(["motorcycle", "motorcycle", "cob"][n])
		if n == 1:
			seat.posture = MountSeat3D.POSTURE_SIT
			seat.move = MountSeat3D.MOVE_LEG_OVER
		await get_in({instant = true})
		await frames(15)
		await _check_clear(leave, "off saddle %d" % n)
		check(not rider.is_mounted())


func test_a_bail_takes_the_far_leg_over_the_saddle() -> void:
	var dive := DismountRequest.new()
	dive.bail = true
	await _for_each_saddle(func(): rider.request_dismount_with_options(dive))


func test_an_occupant_is_pulled_over_the_saddle() -> void:
	var pull := func():
		seat.allow_displace = true
		var request: MountRequest = Clips.with(MountRequest.new(), {seat = seat, displace = true})
		var thief := add_rider(null, door.global_transform)
		check(thief.request_mount_with_options(request).ok)
		car.tree_exiting.connect(thief.get_parent().queue_free)
	await _for_each_saddle(pull)


func test_the_foot_stands_in_the_stirrup_while_the_other_crosses() -> void:
	use_mount("cob")
	for start: Callable in [start_get_in, start_get_out]:
		var shots := await film(start)
		var crossing := shots.filter(func(shot): return absf(shot[RIGHT_FOOT].x) < 0.15)
		check(not crossing.is_empty(), "the far foot crosses")
		for shot: Array in crossing:
			check_near(shot[LEFT_FOOT], seat.left_foot_target.position, 0.02)
			check(shot[HEAD].z < shot[HIPS].z - 0.25, "the trunk balances the leg")


func test_both_hands_are_on_the_bars_while_the_leg_goes_over() -> void:
	use_mount("motorcycle")
	for start: Callable in [start_get_in, start_get_out]:
		var shots := await film(start)
		var crossing := shots.filter(func(shot): return absf(shot[RIGHT_FOOT].x) < 0.1)
		check(not crossing.is_empty(), "the far foot crosses")
		for shot: Array in crossing:
			check_near(shot[LEFT_HAND], seat.left_hand_target.position, 0.03)
			check_near(shot[RIGHT_HAND], seat.right_hand_target.position, 0.03)
