extends "res://support/ride_case.gd"
## A base for tests of moves: it films a transition in the seat's frame and checks the measures.

enum { HIPS, HEAD, LEFT_HAND, RIGHT_HAND, LEFT_FOOT, RIGHT_FOOT, LEFT_TOES, RIGHT_TOES }

const Garage := preload("res://support/garage.gd")
const Paddock := preload("res://support/paddock.gd")
const StandIns := preload("res://support/stand_ins.gd")

const STARTER := "res://addons/ride_and_wield/starter/art/humanoid/humanoid.tscn"

## The bones of the joints above.
var bones := []
## Whether generated twins take the place of the optional models.
var is_generated := false


func before_each() -> void:
	super()
	use_rider()
	use_mount("car")


## A skeleton that nothing poses is not updated, and `drawn` would wait for ever.
func _process(_delta: float) -> void:
	if pose and is_instance_valid(pose.skeleton):
		pose.skeleton.set_bone_pose_position(0, pose.skeleton.get_bone_pose_position(0))


func load_shared_model(path: String) -> Node3D:
	return StandIns.for_file(path) if is_generated else super(path)


## Rides with the addon's example character, which is the showcase's. It has fingers and a walk.
func use_starter() -> void:
	use_model(load(STARTER).instantiate())
	bones = ["Hips", "Head"].map(pose.skeleton.find_bone)
	for part: String in ["Hand", "Foot", "Toes"]:
		bones += ["Left" + part, "Right" + part].map(pose.skeleton.find_bone)
	rider.transition_style = RiderComponent.STYLE_NATURAL
	actor.global_transform = door.global_transform


## Rides with the test humanoid or one of `Cast.HUMANOIDS`. False if its file is missing.
func use_rider(who := "") -> bool:
	if who and not use_cast(who):
		return false
	var skeleton := pose.skeleton
	if who:
		bones = [skeleton.find_bone(Cast.HUMANOIDS[who].hips)]
		bones.append(["DEF-head", "head", "Head"].map(skeleton.find_bone).max())
		for part: String in ["arm", "leg"]:
			bones += [0, 1].map(func(side): return Cast.limb(model, who, part, side)[2])
	else:
		var roles := ["Hips", "Head", "LeftHand", "RightHand", "LeftFoot", "RightFoot"]
		bones = roles.map(func(role): return Rigs.bone(model, role))
	for foot: int in bones.slice(LEFT_FOOT):
		var toes := skeleton.get_bone_children(foot)
		bones.append(toes[0] if toes else foot)
	rider.transition_style = RiderComponent.STYLE_NATURAL
	return true


## `kind` is one of `Garage`'s or `Paddock`'s.
func use_mount(kind: String, side := -1.0) -> void:
	car.free()
	car = Paddock.build(kind, side) if kind in Paddock.KINDS else Garage.build(kind, side)
	add_child(car)
	seat = car.get_node("Seat")
	door = seat.get_node("Entry")
	actor.global_transform = door.global_transform


func joints() -> Array:
	return bones.map(func(bone): return seat.to_local(pose.in_world(bone).origin))


## Calls `start`, and gives the joints in each frame from just before it until the phase settles.
func film(start: Callable) -> Array:
	await drawn()
	await get_tree().process_frame
	if not rider.is_mounted() and velocity:
		actor.global_transform = door.global_transform
	var shots := [joints()]
	start.call()
	while rider.is_mounted() and not rider.is_seated() and shots.size() < 1200:
		await drawn()
		shots.append(joints())
	return shots


## Gets in and out, and checks every measure both ways.
func check_round_trip(kind: String, label: String) -> void:
	await frames(20)
	actor.global_transform = door.global_transform
	var getting_in := await film(start_get_in)
	await frames(20)
	await drawn()
	var seated := joints()
	for joint in seated.size():
		check_near(getting_in[-1][joint], seated[joint], 0.005, label + " ends seated")
	var getting_out := await film(start_get_out)
	if velocity:
		# The mount has left the rider behind in the frame after the ride.
		getting_out.pop_back()
	for shots: Array in [getting_in, getting_out]:
		label += " in" if shots[-1] == getting_in[-1] else " and out"
		check_near(shots.size() * TICK, 1.9, 1.1 + 2.0 * TICK, label + ": seconds")
		check_measures(shots, seated, kind, label)


func check_measures(shots: Array, seated: Array, kind: String, label: String) -> void:
	var away := 0
	var planted := 0
	var too_fast := []
	var head := -INF
	var crossing := INF
	for frame in range(1, shots.size()):
		var now: Array = shots[frame]
		var before: Array = shots[frame - 1]
		var speeds := range(now.size()).map(func(at): return now[at].distance_to(before[at]) / TICK)
		for joint in LEFT_TOES:
			if not speeds[joint] < (3.0 if joint == HIPS else 8.0):
				too_fast.append("joint %d in frame %d: %.1f" % [joint, frame, speeds[joint]])
		if now[HIPS].distance_to(seated[HIPS]) > 0.3:
			away += 1
			planted += int(speeds.slice(LEFT_FOOT).min() < 0.2)
		if absf(now[HEAD].x) < 0.3 and absf(now[HEAD].z) < 1.0:
			head = maxf(head, now[HEAD].y - seated[HEAD].y)
		for foot: int in [LEFT_FOOT, RIGHT_FOOT]:
			if now[foot].x * before[foot].x < 0.0:
				crossing = minf(crossing, now[foot].y)
	check(away > 0 and planted >= 0.85 * away, "%s: planted in %d of %d" % [label, planted, away])
	check(too_fast.is_empty(), "%s: too fast, of %d frames: %s" % [label, shots.size(), too_fast])
	if kind == "car":
		check_less(head, 0.1, label + ": the head's height")
	if kind in ["motorcycle", "horse"]:
		check(is_finite(crossing) and crossing > -0.15, "%s: crosses at %f" % [label, crossing])
