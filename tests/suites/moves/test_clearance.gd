extends "res://support/move_case.gd"
## No part of a rider passes through the cabin or its door, and a hand really holds the door.

const PARTS := ["Roof", "Floor", "Cushion", "Backrest", "Bonnet", "Boot", "Panel"]
## How deep the middle of a limb, or the skin of the head, may go into a part.
const SLACK := 0.02
## A hand that is this near to the door holds it.
const HOLDS := 0.15

## From the head's joint to its middle, which is also its radius.
var _head := 0.11


## Points along the limbs and the trunk, by name, in the world.
func _body() -> Dictionary:
	var skeleton := pose.skeleton
	var points := {}
	var names := ["hips", "head", "left hand", "right hand", "left foot", "right foot"]
	for joint: int in [HEAD, LEFT_HAND, RIGHT_HAND, LEFT_FOOT, RIGHT_FOOT]:
		var bone: int = bones[joint]
		var line := [pose.in_world(bone).origin]
		for up in 6 if joint == HEAD else 2 + int("wrist" in _parent_name(bone)):
			bone = skeleton.get_bone_parent(bone) if bone != bones[HIPS] else bone
			var next := pose.in_world(bone).origin
			line += [0.25, 0.5, 0.75, 1.0].map(func(share): return line[-1].lerp(next, share))
		points["trunk" if joint == HEAD else names[joint]] = line
	for side in 2:
		points[names[LEFT_FOOT + side]].append(pose.in_world(bones[LEFT_TOES + side]).origin)
		for finger in skeleton.get_bone_children(bones[LEFT_HAND + side]):
			points[names[LEFT_HAND + side]].append(pose.in_world(finger).origin)
	return points


func _parent_name(bone: int) -> String:
	return pose.skeleton.get_bone_name(pose.skeleton.get_bone_parent(bone))


func _head_middle() -> Vector3:
	var head := pose.in_world(bones[HEAD])
	var up := pose.skeleton.get_bone_global_rest(bones[HEAD]).basis.inverse() * Vector3.UP
	return head.origin + (head.basis * up).normalized() * _head


## Negative inside the box.
func _distance(box: MeshInstance3D, point: Vector3) -> float:
	var out: Vector3 = box.to_local(point).abs() - box.mesh.size / 2.0
	return out.maxf(0.0).length() + minf(out[out.max_axis_index()], 0.0)


## Calls `start`, and checks every frame until the phase settles. Gives the door's angle in each
## frame in which the hand on its side is on it.
func _check_clear(start: Callable, label: String) -> Array:
	var boxes := PARTS.map(car.find_child.bind(true, false))
	var worst := {}
	var held := []
	var frame := 0
	start.call()
	while rider.is_mounted() and not rider.is_seated():
		await drawn()
		frame += 1
		var body := _body()
		var bounds := {}
		for limb: String in body:
			bounds[limb] = AABB(body[limb][0], Vector3.ZERO)
			for point: Vector3 in body[limb]:
				bounds[limb] = bounds[limb].expand(point)
		for box: MeshInstance3D in boxes:
			var depths := {head = _head - _distance(box, _head_middle())}
			var near: AABB = (box.global_transform * box.get_aabb()).grow(HOLDS)
			for limb: String in body:
				depths[limb] = -INF
				if near.intersects(bounds[limb]):
					depths[limb] = -body[limb].map(func(at): return _distance(box, at)).min()
			if box.name == "Panel" and maxf(depths["left hand"], depths["right hand"]) > -HOLDS:
				held.append(absf(door.door.rotation.y))
			for limb: String in depths:
				# A door is thinner than the slack.
				var most := 0.005 if box.name in ["Panel", "Roof"] else SLACK
				var what := "%s in %s" % [limb, box.name]
				if depths[limb] > worst.get(what, [most])[0]:
					worst[what] = [snappedf(depths[limb], 0.001), frame]
	check(worst.is_empty(), "%s, as [metres, frame] of %d: %s" % [label, frame, worst])
	return held


func _check_round_trip(who: String, kind: String, side := -1.0) -> void:
	use_mount(kind, side)
	await frames(5)
	for start: Callable in [start_get_in, start_get_out]:
		var label := "%s %s %s" % [who, "out of" if rider.is_seated() else "into", kind]
		var held := await _check_clear(start, label)
		# The knight's arms are too short for a door that is wide open.
		var widest := 0.05 if who == "knight" else 1.0
		check(held and held.max() - held.min() > widest, "%s: holds the door" % label)
		await seconds(0.6)


func test_the_test_humanoid_clears_a_car_and_a_cab() -> void:
	await _check_round_trip("humanoid", "car")
	await _check_round_trip("humanoid", "car", 1.0)
	await _check_round_trip("humanoid", "cab")


func test_generated_characters_clear_their_cabins() -> void:
	is_generated = true
	await test_real_adults_clear_a_car_and_a_cab()


func test_real_adults_clear_a_car_and_a_cab() -> void:
	for who: String in ["quaternius", "m2m"]:
		if use_rider(who):
			await _check_round_trip(who, "car")
			await _check_round_trip(who, "cab", 1.0)


func test_a_big_head_on_short_legs_clears_a_cabin_that_it_fits() -> void:
	if use_rider("kaykit"):
		model.scale *= 0.7
		_head = 0.4
		await _check_round_trip("knight", "van")
		await _check_round_trip("knight", "lorry", 1.0)


func test_the_showcases_character_clears_a_car_and_a_cab() -> void:
	use_starter()
	await _check_round_trip("starter", "car")
	await _check_round_trip("starter", "cab")


func test_no_finger_goes_into_a_bench() -> void:
	use_starter()
	use_mount("bench")
	var plank: MeshInstance3D = car.get_node("Cushion")
	var hand: int = bones[LEFT_HAND]
	var fingers := range(pose.skeleton.get_bone_count()).filter(
		func(bone): return pose.skeleton.get_bone_name(bone).ends_with("Distal")
	)
	var least := INF
	var wrist := INF
	start_get_in()
	while not rider.is_seated():
		await drawn()
		wrist = minf(wrist, _distance(plank, pose.in_world(hand).origin))
		for finger: int in fingers:
			least = minf(least, _distance(plank, pose.in_world(finger).origin))
	check_less(wrist, 0.12, "a hand feels for the seat")
	check_near(least, 0.02, 0.025, "and its fingers stay on top")


func test_a_shuffle_and_a_bail_clear_the_car() -> void:
	await get_in({instant = true})
	await frames(5)
	await _check_clear(rider.request_shuffle.bind(car.get_node("Other")), "shuffle")
	await _check_clear(rider.request_shuffle.bind(seat), "shuffle back")
	var dive := DismountRequest.new()
	dive.bail = true
	await _check_clear(rider.request_dismount_with_options.bind(dive), "bail")
	check(not rider.is_mounted())


func test_a_large_helmet_is_ducked_under_the_roof() -> void:
	var attachment := BoneAttachment3D.new()
	attachment.bone_name = pose.skeleton.get_bone_name(bones[HEAD])
	pose.skeleton.add_child(attachment)
	_head = 0.145
	var helmet := MeshInstance3D.new()
	helmet.mesh = SphereMesh.new()
	helmet.mesh.radius = _head
	helmet.mesh.height = 2.0 * _head
	attachment.add_child(helmet)
	await drawn()
	helmet.global_transform = Transform3D(Basis(), _head_middle())
	await _check_round_trip("helmet", "car")


## Seats a second rider, whom the first may pull out, and gives that one's pose.
func _add_occupant() -> FinalPose:
	seat.allow_displace = true
	var other := Rigs.humanoid()
	var request := MountRequest.new()
	request.seat = seat
	request.instant = true
	check(add_rider(other, door.global_transform).request_mount_with_options(request).ok)
	return FinalPose.new(Cast.skeleton(other))


func test_a_newcomer_clears_the_car_as_it_pulls() -> void:
	_add_occupant()
	await frames(5)
	await _check_clear(start_get_in.bind({displace = true}), "newcomer")
	check(rider.is_seated())


func test_an_occupant_clears_the_car_as_it_is_pulled() -> void:
	pose = _add_occupant()
	await frames(5)
	await _check_clear(start_get_in.bind({displace = true}), "occupant")


func test_both_hands_are_on_the_occupant_while_it_is_pulled() -> void:
	for kind: String in ["car", "motorcycle", "bench"]:
		use_mount(kind)
		var other := _add_occupant()
		await frames(5)
		start_get_in({displace = true})
		var arm := ["LeftLowerArm", "LeftUpperArm"].map(func(role): return Rigs.bone(model, role))
		var pulled := []
		while not rider.is_seated():
			await drawn()
			var gap := func(side: int) -> float:
				var hand := pose.in_world(bones[LEFT_HAND + side]).origin
				return hand.distance_to(other.in_world(arm[side]).origin)
			if maxf(gap.call(0), gap.call(1)) < 0.16:
				pulled.append(other.in_world(bones[HIPS]).origin)
		var metres: float = pulled[0].distance_to(pulled[-1]) if pulled else 0.0
		check(pulled.size() > 30 and metres > 0.45, "%s: %d, %f" % [kind, pulled.size(), metres])
		other.skeleton.get_parent().get_parent().free()
