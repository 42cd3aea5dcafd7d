extends "res://support/network_case.gd"
## What a peer sees of a rider whom another peer controls.

const FinalPose := preload("res://support/final_pose.gd")
const Rigs := preload("res://support/rigs.gd")


func _add_passenger(game):
	var body = Node3D.new()
	add(body, Rigs.humanoid()).rotation.y = PI
	var rider = add(body, RiderComponent.new())
	add(game, build_mount(), "Car")
	add(game, body, "Player", Vector3(-6, 0, 0))
	return rider


func test_a_client_sees_the_steps_and_the_slump():
	var games = [host(), await join(null, 3)]
	var riders = await everywhere(games, _add_passenger)
	var bodies = riders.map(func(rider): return rider.get_parent())
	var model = bodies[1].get_node("Model")
	var pose = FinalPose.new(Rigs.skeleton(model))
	var asked = request({seat = seat(games[0].get_node("Car")), approach = true})
	check(riders[0].request_mount_with_options(asked).ok)
	var reaches = []
	for frame in 120:
		await frames(1)
		if frame % 3 == 0:
			bodies[1].transform = bodies[0].transform
		reaches.append(pose.bones[Rigs.bone(model, "LeftFoot")].origin.z)
	check_eq(riders[1].get_phase(), RiderComponent.PHASE_APPROACHING)
	check(reaches.max() - reaches.min() > 0.5, "a foot strides")
	await soon(riders[1].is_seated, 400)
	await frames(20)
	var awake = pose.bones[Rigs.bone(model, "Head")].origin
	riders[0].incapacitated = true
	await frames(90)
	check_less(pose.bones[Rigs.bone(model, "Head")].origin.y, awake.y - 0.05)
