extends TestCase
## Nodes other than meshes in an item's scenes.

const Copies := preload("res://support/copies.gd")
const Wielder := preload("res://support/wielder.gd")
const COUNTER := """
var ticks := 0
var inputs := 0
var drawn := 0
func _physics_process(_delta): ticks += 1
func _process(_delta): drawn += 1
func _unhandled_input(_event): inputs += 1
"""

var actor: Wielder


func before_each() -> void:
	actor = Wielder.new(self)
	actor.add_view()
	await frames(2)


func _shaped(body: Node3D, size := 0.4) -> Node3D:
	var shape: Shape3D = Wielder.with(BoxShape3D.new(), {size = Vector3.ONE * size})
	body.add_child(Wielder.with(CollisionShape3D.new(), {shape = shape}))
	return body


func _scene_with(part: Node) -> PackedScene:
	var root := Node3D.new()
	part.name = "Part"
	root.add_child(part)
	return Wielder.scene(root)


## Returns the part's first-person copy and its world copy.
func _equip(first_person: PackedScene, world := first_person) -> Array:
	var scenes := {first_person_scene = first_person, world_scene = world}
	actor.held.equip(Wielder.item(scenes.merged({first_person_mesh = null, world_mesh = null})))
	var holders := [actor.held.get_first_person_item(), actor.held.get_world_item()]
	return holders.map(func(holder: Node) -> Node: return holder.find_child("Part", true, false))


func test_bodies_push_nothing_and_stay_in_the_hand() -> void:
	var crate: RigidBody3D = _shaped(Wielder.with(RigidBody3D.new(), {gravity_scale = 0.0}), 1.0)
	crate.can_sleep = false
	crate.position = Vector3(0, 1.4, -0.7)
	add_child(crate)
	var parts := [StaticBody3D, AnimatableBody3D, RigidBody3D, CharacterBody3D].map(
		func(type: Variant) -> Node3D: return _shaped(type.new())
	)
	parts.append(Wielder.with(CSGBox3D.new(), {use_collision = true}))
	for part: Node3D in parts:
		var copies := _equip(_scene_with(part))
		await ticks(5)
		actor.position.x += 0.02
		await ticks(10)
		for copy: Node3D in copies:
			check_near(copy.position, Vector3.ZERO, 0.001, copy.get_class())
		check_near(crate.position, Vector3(0, 1.4, -0.7), 0.0001, copies[0].get_class())


func test_a_copy_of_a_held_body_has_its_own_layers_and_falls() -> void:
	var gun := _shaped(Wielder.with(RigidBody3D.new(), {collision_layer = 4, collision_mask = 1}))
	for held: RigidBody3D in _equip(_scene_with(gun)):
		for copy_of in Copies.ways():
			var dropped: RigidBody3D = copy_of.call(held)
			dropped.position = Vector3(9, 5, 0)
			add_child(dropped)
			check_eq([dropped.collision_layer, dropped.collision_mask], [4, 1])
			await ticks(20)
			check_less(dropped.position.y, 4.8)
			dropped.free()
		check_eq([held.collision_layer, held.collision_mask, held.freeze], [0, 0, true])


func test_a_copy_of_any_part_that_was_turned_off_is_on() -> void:
	for case: Array in [
		[_shaped(Area3D.new()), "collision_layer", 1],
		[_shaped(AnimatableBody3D.new()), "sync_to_physics", true],
		[NavigationObstacle3D.new(), "avoidance_enabled", true],
		[GPUParticlesAttractorSphere3D.new(), "cull_mask", 0xFFFFFFFF],
	]:
		var held: Node = _equip(_scene_with(case[0]))[0]
		var copy := held.duplicate()
		add_child(copy)
		check(not held.get(case[1]), case[1])
		check_eq(copy.get(case[1]), case[2], case[1])


func test_an_area_is_found_once_and_one_that_only_the_viewmodel_has_still_works() -> void:
	var sensor: Area3D = _shaped(Area3D.new(), 9.0)
	add_child(sensor)
	var scene := _scene_with(_shaped(Area3D.new()))
	var copies := _equip(scene)
	await ticks(5)
	check_eq(sensor.get_overlapping_areas(), [copies[1]])
	copies = _equip(scene, _scene_with(Node3D.new()))
	await ticks(5)
	check_eq(sensor.get_overlapping_areas(), [copies[0]])


func test_a_script_in_both_models_acts_once_and_draws_in_both() -> void:
	var part := Wielder.scene(Node3D.new(), COUNTER).instantiate()
	var copies := _equip(_scene_with(part))
	await ticks(3)
	get_viewport().push_input(InputEventAction.new())
	check_eq([copies[0].ticks, copies[0].inputs, copies[1].inputs], [0, 0, 1])
	check(copies[1].ticks > 0 and copies[0].drawn > 0 and copies[1].drawn > 0)


func test_a_sound_in_both_models_is_heard_once() -> void:
	var stream := AudioStreamWAV.new()
	var silence := PackedByteArray()
	silence.resize(441000)
	stream.data = silence
	var player: Node = Wielder.with(AudioStreamPlayer.new(), {stream = stream, autoplay = true})
	var copies := _equip(_scene_with(player))
	var playing := func() -> Array: return [copies[0].playing, copies[1].playing]
	await frames(2)
	check_eq(playing.call(), [false, true])
	copies[0].play()
	await frames(2)
	check_eq(playing.call(), [false, true], "started on both")
	copies[1].stop()
	copies[0].play()
	await frames(2)
	check_eq(playing.call(), [true, false], "started on the viewmodel alone")
	copies[0].stop()
	# The audio thread lets go of a stopped playback at its next mix.
	OS.delay_msec(200)
	await frames(2)


func test_a_camera_in_an_item_does_not_take_the_view() -> void:
	_equip(_scene_with(Wielder.with(Camera3D.new(), {current = true})))
	await frames(2)
	check_eq(get_viewport().get_camera_3d(), actor.camera)
