extends "res://support/ride_case.gd"
## A game that poses its characters seldom by itself, and not with `pose_detail`.

const PoseSaver := preload("res://support/pose_saver.gd")
const Wielder := preload("res://support/wielder.gd")

var saver: Node
var tree: AnimationTree
var updates := 0


func before_each() -> void:
	super()
	tree = AnimationTree.new()
	tree.add_animation_library("", Rigs.player(model).get_animation_library(""))
	tree.tree_root = Clips.with(AnimationNodeAnimation.new(), {animation = &"run"})
	model.add_child(tree)
	saver = Clips.with(PoseSaver.new(), {rider = rider, tree = tree, skeleton = pose.skeleton})
	actor.add_child(saver)
	pose.updated.connect(func() -> void: updates += 1)


func test_a_rider_who_gets_in_unseen_is_seldom_posed_and_is_seated_when_seen() -> void:
	saver.is_seen = false
	start_get_in()
	await seconds(2.0)
	check_less(updates, 12)
	saver.is_seen = true
	await pose.updated
	var first := pose.turn(Rigs.bone(model, "LeftUpperLeg"))
	check(first > 60.0 and rider.is_seated() and not tree.active)
	await seconds(1.0)
	check_near(pose.turn(Rigs.bone(model, "LeftUpperLeg")), first, 0.01)
	start_get_out()
	await frames(2)
	check(tree.active)


func test_an_action_finishes_unseen() -> void:
	var held := HeldItemComponent.new()
	held.item = Wielder.item()
	actor.add_child(held)
	saver.is_seen = false
	await frames(2)
	var finished := []
	held.action_finished.connect(finished.append)
	var reload := Clips.head_turn(model, [0, 30], 0.5)
	check(held.play_action(reload))
	await seconds(1.0)
	check_eq(finished, [reload])
