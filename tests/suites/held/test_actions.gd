extends TestCase
## What an action's keys do when it starts, ends or is cut short.

const Wielder := preload("res://support/wielder.gd")

var actor: Wielder
var held: HeldItemComponent
var prop: Node3D


func before_each() -> void:
	actor = Wielder.new(self)
	held = actor.held
	prop = Wielder.scene(Node3D.new(), "var keys := []\nfunc hit(x): keys.append(x)").instantiate()
	prop.name = "Prop"
	actor.model.add_child(prop)
	held.equip(Wielder.item())
	await frames(2)


func test_each_method_key_fires_once_from_the_first_to_the_last() -> void:
	held.play_action(_reload([0.0, 0.01, 0.5, 1.0]))
	await frames(80)
	check_eq(prop.keys, [0.0, 0.01, 0.5, 1.0])


func test_an_action_that_is_cut_short_fires_no_more_keys() -> void:
	for cut: Callable in [held.stop_action, held.play_action.bind("hold_low"), held.unequip]:
		prop.keys.clear()
		held.play_action(_reload([0.2, 0.5]))
		await frames(27)
		cut.call()
		await frames(30)
		check_eq(prop.keys, [0.2])


func test_action_blend_time_sets_how_long_it_fades_in_and_out() -> void:
	held.action_blend_time = 1.0
	held.play_action("hold_low")
	await frames(30)
	check_near(actor.turn("UpperChest"), 15, 1.0)
	await frames(40)
	held.stop_action()
	await frames(30)
	check_near(actor.turn("UpperChest"), 15, 1.0)


func test_assigning_the_present_character_keeps_the_action() -> void:
	var finished := []
	held.action_finished.connect(finished.append)
	held.play_action(_reload([]))
	await frames(5)
	for property in ["socket_bone", "actor", "skeleton", "animation_mixer", "facing"]:
		held.set(property, held.get(property))
	held.skeleton = actor.skeleton
	await frames(70)
	check_eq(finished.size(), 1)


func test_a_property_keyed_by_both_pose_and_action_is_restored() -> void:
	for next in [Wielder.item(), null]:
		held.equip(Wielder.item({fallback_animation = _moving_prop(Vector3.ONE)}))
		await frames(3)
		held.play_action(_moving_prop(Vector3.UP * 5))
		await frames(20)
		check_near(prop.position, Vector3.UP * 5, 0.0001)
		held.item = next
		await frames(30)
		check_eq(prop.position, Vector3.ZERO)


func _reload(key_times: Array) -> Animation:
	var clip := Wielder.Rigs.clip(actor.model, {"LeftLowerArm": Vector3.ZERO})
	clip.loop_mode = Animation.LOOP_NONE
	var track := clip.add_track(Animation.TYPE_METHOD)
	clip.track_set_path(track, "Prop")
	for time: float in key_times:
		clip.track_insert_key(track, time, {method = "hit", args = [time]})
	return clip


func _moving_prop(to: Vector3) -> Animation:
	var clip := Wielder.Rigs.clip(actor.model, Wielder.Rigs.HOLD)
	var track := clip.add_track(Animation.TYPE_VALUE)
	clip.track_set_path(track, "Prop:position")
	clip.track_insert_key(track, 0.0, to)
	return clip
