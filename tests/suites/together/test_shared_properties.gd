extends "res://support/ride_case.gd"
## Several clips that key one property of a node.

const Wielder := preload("res://support/wielder.gd")

var hat: Node3D
var held: HeldItemComponent


func before_each() -> void:
	super()
	hat = Clips.with(Node3D.new(), {name = "Hat"})
	model.add_child(hat)
	held = HeldItemComponent.new()
	actor.add_child(held)


func _keying(property: String, value: Variant, length := 0.5) -> Animation:
	var clip := Clips.head_turn(model, [0, 10], length)
	Clips.add_track(clip, Animation.TYPE_VALUE, "Hat:" + property, [value])
	if value is bool:
		clip.value_track_set_update_mode(1, Animation.UPDATE_DISCRETE)
	return clip


func _hide_hat_for_the_ride() -> void:
	var phases := [Clips.ENTER, Clips.SEATED]
	use(phases.map(func(phase): return Clips.entry(phase, _keying("visible", false, 1.0))))


func test_a_switch_keyed_by_the_get_in_and_the_seated_pose_holds_and_is_restored() -> void:
	_hide_hat_for_the_ride()
	var changes := []
	hat.visibility_changed.connect(func() -> void: changes.append(hat.visible))
	await get_in()
	await seconds(0.5)
	check_eq(changes, [false])
	await get_out()
	await seconds(0.5)
	check_eq(changes, [false, true])


func test_a_switch_keyed_by_two_held_poses_holds_and_is_restored() -> void:
	var aim := Wielder.entry("Aim", "")
	aim.animation = _keying("visible", false, 5.0)
	var resting := _keying("visible", false, 5.0)
	held.equip(Wielder.item({fallback_animation = resting, held_poses = [aim]}))
	await frames(5)
	held.add_tag("Aim")
	await seconds(0.6)
	check(not hat.visible)
	held.unequip()
	await seconds(0.6)
	check(hat.visible)


func test_a_switch_goes_back_to_the_clip_beneath() -> void:
	held.equip(Wielder.item({fallback_animation = _keying("visible", false, 5.0)}))
	await frames(5)
	held.play_action(_keying("visible", true))
	await frames(10)
	check(hat.visible)
	await seconds(1.0)
	check(not hat.visible)


func test_a_number_is_restored_when_the_lower_clip_goes_first() -> void:
	held.equip(Wielder.item({fallback_animation = _keying("position", Vector3.ONE)}))
	await frames(5)
	held.play_action(_keying("position", Vector3.UP * 5.0))
	await frames(20)
	check_near(hat.position, Vector3.UP * 5.0, 0.001)
	held.equip(Wielder.item())
	await seconds(0.5)
	held.unequip()
	await seconds(0.5)
	check_eq(hat.position, Vector3.ZERO)


func test_a_ride_and_an_item_let_go_in_either_order_and_the_games_value_is_kept() -> void:
	seat.item_policy = MountSeat3D.ITEMS_ALLOW
	use([Clips.entry(Clips.SEATED, _keying("position", Vector3.ONE))])
	var endings := [held.unequip, rider.request_dismount.bind(true)]
	for order in 2:
		await get_in()
		held.equip(Wielder.item({fallback_animation = _keying("position", Vector3.UP)}))
		await seconds(0.5)
		hat.position = Vector3.BACK * order
		for ending: Callable in endings:
			await seconds(0.5)
			ending.call()
		await seconds(0.5)
		check_eq(hat.position, Vector3.BACK * order)
		endings.reverse()
