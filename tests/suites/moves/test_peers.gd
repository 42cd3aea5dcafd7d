extends "res://support/network_case.gd"
## Moves across peers, with no skeleton on the server. Lists are [server, owner, other].

const FinalPose = preload("res://support/final_pose.gd")
const Garage = preload("res://support/garage.gd")
const Rigs = preload("res://support/rigs.gd")

var games
var cars
var riders


func before_each():
	games = [host(), await join(null, 4), await join(null, 4)]
	cars = await everywhere(games, add_cab)
	riders = await everywhere(games, add_character)
	await pass_frames(6)


func add_cab(game):
	return add(game, Garage.build("cab"))


func add_character(game):
	var rider = add_player(game, "Alice", id(games[1]))
	rider.transition_style = RiderComponent.STYLE_NATURAL
	rider.get_parent().position = Vector3(-1.6, 0, 0.45)
	if game != server:
		add(rider.get_parent(), Rigs.humanoid(), "Model").rotation.y = PI
	return rider


## The tick of each of the rider's events, filled in as they come.
func timed(rider):
	var times = {}
	rider.mount_event.connect(func(tag): times[tag] = Engine.get_physics_frames())
	return times


func test_every_peer_plays_the_same_move():
	var times = riders.map(timed)
	var model = riders[2].get_parent().get_node("Model")
	var pose = FinalPose.new(Rigs.skeleton(model))
	var foot = Rigs.bone(model, "LeftFoot")
	var step = cars[2].get_node("Step").global_position
	var seen = {on_step = 0, jump = 0.0, last = pose.in_world(foot).origin}
	var watch = func():
		var now = pose.in_world(foot).origin
		seen.on_step += int(now.distance_to(step) < 0.16)
		seen.jump = maxf(seen.jump, now.distance_to(seen.last))
		seen.last = now
	pose.updated.connect(watch)
	check(riders[1].request_mount(cars[1]).ok)
	await soon(func(): return riders.all(func(rider): return rider.is_seated()))
	check(seen.on_step > 15, "an onlooker sees the foot on the step")
	check_less(seen.jump, 0.15, "and no jump")
	var spans = times.map(
		func(at): return at[MountTags.event_attach()] - at[MountTags.event_door_open()]
	)
	check(spans.min() > 60 and spans.max() - spans.min() <= 2, str(spans))
	check(riders[1].request_dismount().ok)
	await soon(func(): return riders.all(func(rider): return not rider.is_mounted()))
	for rider in riders:
		check_near(rider.get_parent().position, Vector3(-1.42, 0, 0.33), 0.05)
	pose.updated.disconnect(watch)


func test_a_late_joiner_picks_the_move_up_and_a_cancel_reaches_it():
	riders[1].request_mount(cars[1])
	await pass_frames(80)
	var late = await join()
	add_cab(late)
	riders.append(add_character(late))
	await soon(riders[3].is_mounted)
	check_near(riders[3].get_transition_progress(), riders[0].get_transition_progress(), 0.05)
	check_near(riders[3].get_parent().position, riders[0].get_parent().position, 0.15)
	check(riders[1].cancel_transition().ok)
	await soon(func(): return riders.all(func(rider): return not rider.is_mounted()))
