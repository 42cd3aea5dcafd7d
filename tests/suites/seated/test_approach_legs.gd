extends "res://support/seat_case.gd"
## The legs of a rider who walks to a door.

const Wielder := preload("res://support/wielder.gd")
const APPROACH := &"Mount.Phase.Approach"


func before_each() -> void:
	super()
	use_starter()


func _start(distance := 5.0) -> void:
	actor.global_transform = door.global_transform
	actor.position.x -= distance
	await watch(5)
	start_get_in({approach = true})


## The middle speed of the slowest ankle or toe over the frames.
func _slip(shots: Array) -> float:
	var slowest := []
	for frame in range(1, shots.size()):
		var way := func(joint): return shots[frame][joint].distance_to(shots[frame - 1][joint])
		slowest.append(range(LEFT_FOOT, bones.size()).map(way).min() / TICK)
	slowest.sort()
	return slowest[slowest.size() >> 1]


func _check_walk(label: String, most_slip: float) -> void:
	await _start()
	var shots := await watch(100)
	note("%s: a foot slips at %.2f m/s" % [label, _slip(shots.slice(30))])
	check_less(_slip(shots.slice(30)), most_slip, label)
	while not rider.is_seated() and shots.size() < 900:
		shots += await watch(1)
	check(rider.is_seated())
	check_less(top_speed(shots), 8.0, label + " goes into its get-in")


func test_with_no_clip_the_addon_makes_the_steps() -> void:
	await _check_walk("steps", 0.1)


func test_a_clip_plays_at_the_rate_that_keeps_its_feet_still() -> void:
	for speed: float in [1.0, 2.0]:
		use_mount("car")
		use_starter()
		rider.approach_speed = speed
		use([Clips.entry(APPROACH, null, {animation_name = "walk"})])
		await _check_walk("a clip at %s m/s" % speed, 0.2 * speed)


func test_a_real_clip_keeps_its_feet_still() -> void:
	if use_rider("quaternius"):
		rider.approach_speed = 1.4
		use([Clips.entry(APPROACH, null, {animation_name = "Walk_Loop"})])
		await _check_walk("quaternius", 0.25)


func test_a_held_item_stays_posed_over_the_steps() -> void:
	use_model(Rigs.humanoid())
	use_rider()
	var held := HeldItemComponent.new()
	actor.add_child(held)
	held.equip(Wielder.item())
	await _start()
	var shots: Array = (await watch(90)).slice(30)
	check_less(_slip(shots), 0.1)
	var apart := shots.map(func(shot): return shot[LEFT_HAND].distance_to(shot[RIGHT_HAND]))
	check_less(apart.max() - apart.min(), 0.005, "the arms do not swing")


func test_manual_playback_leaves_the_legs_alone() -> void:
	rider.playback_mode = RiderComponent.PLAYBACK_MANUAL
	await _start()
	check((_slip((await watch(70)).slice(30))) > 1.5)


func test_the_legs_follow_whoever_moves_the_actor_and_stand_when_it_waits() -> void:
	for entries: Array in [[], [Clips.entry(APPROACH, null, {animation_name = "walk"})]]:
		use(entries)
		rider.approach_mode = RiderComponent.APPROACH_MANUAL
		await _start(8.0)
		actor.rotation.y = -PI / 2.0
		var shots := await watch(70, func(_frame): actor.position.x += 1.5 * TICK)
		check_less(_slip(shots.slice(30)), 0.3)
		await watch(70)
		var standing := await watch(10)
		check_less(top_speed(standing), 0.2)
		check_near(standing[-1][LEFT_FOOT].y, standing[-1][RIGHT_FOOT].y, 0.01)
		check_eq(rider.get_active_entry(), entries.front() if entries else null)
		rider.cancel_transition()
		check_less(top_speed(await watch(20)), 2.0)


func test_a_rider_who_stands_on_a_moving_deck_makes_no_steps() -> void:
	var deck := StaticBody3D.new()
	var shape := CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	shape.shape.size = Vector3(30, 1, 30)
	shape.position.y = -0.5
	deck.add_child(shape)
	add_child(deck)
	rider.approach_mode = RiderComponent.APPROACH_MANUAL
	await _start()
	var sail := func(_frame: int) -> void:
		for node: Node3D in [deck, car, actor]:
			node.position.z += 3.0 * TICK
	check_less(top_speed((await watch(70, sail)).slice(40)), 0.2)
