extends "res://support/mount_case.gd"
## Nothing that the addon changes or adds lives on in a copy. Bodies are in the physics suites.

const Copies := preload("res://support/copies.gd")
const Rigs := preload("res://support/rigs.gd")
const Wielder := preload("res://support/wielder.gd")
const ALL := (1 << 20) - 1
const EYES := Vector3(0, 1.6, 0)


func armed_player(view_settings = {}):
	var actor = Node3D.new()
	add(actor, Rigs.humanoid(), "Model").rotation.y = PI
	add(actor, HeldItemComponent.new(), "Held")
	add(actor, Camera3D.new(), "Camera", EYES)
	add(actor, Wielder.with(FirstPersonCameraComponent.new(), view_settings), "View")
	make_rider(Vector3.LEFT, actor)
	actor.get_node("Camera").make_current()
	actor.get_node("Held").equip(Wielder.item())
	await frames(3)
	return actor


## Leaves out the simulator that the engine itself adds to each skeleton.
func count(root, type = ""):
	var nodes = root.find_children("*", type, true, false)
	return nodes.filter(func(node): return node is not PhysicalBoneSimulator3D).size()


func test_a_copy_of_a_first_person_model_is_seen_whole_and_once():
	var actor = await armed_player()
	var plain = add(self, Rigs.humanoid())
	for copy_of in Copies.ways():
		var corpse = add(self, copy_of.call(actor.get_node("Model")))
		check_eq(corpse.find_child("Body", true, false).layers, 1)
		await frames(2)
		check_eq(count(corpse), count(plain))
	check_eq(actor.find_child("Body", true, false).layers, 1 << 19)


func test_a_copy_of_a_first_person_camera_has_the_games_mask_and_place():
	var camera = (await armed_player({camera_socket_bone = "Head"})).get_node("Camera")
	camera.set_cull_mask_value(3, false)
	await frames(2)
	check(camera.position != EYES)
	for copy_of in Copies.ways():
		var copy = copy_of.call(camera)
		copy.current = false
		add(self, copy)
		check_eq([copy.cull_mask, copy.position], [ALL & ~4, EYES])
		check_eq(copy.physics_interpolation_mode, Node.PHYSICS_INTERPOLATION_MODE_INHERIT)
		await frames(2)
		check_eq(count(copy), 0)


func test_a_copy_of_an_armed_rider_has_one_set_of_the_addons_nodes():
	var actor = await armed_player({view = FirstPersonCameraComponent.VIEW_THIRD_PERSON})
	var on_foot = count(actor)
	var car = make_mount()
	seat(car).item_policy = MountSeat3D.ITEMS_ALLOW
	sit(actor.get_node("Rider"), seat(car))
	await frames(3)
	for copy_of in Copies.ways():
		var copy = add(self, copy_of.call(actor))
		copy.get_node("Held").equip(Wielder.item())
		await frames(3)
		check_eq([count(copy), count(copy, "NativeFirstPersonItemTuning")], [on_foot, 1])
		check(copy.has_node("Held/NativeFirstPersonItemTuning"))


func test_a_copy_of_a_mount_has_its_door_shut():
	var car = make_mount()
	var door = add(car, Node3D.new(), "Door", Vector3.LEFT)
	var entry = add_entry(seat(car), Vector3.LEFT)
	Wielder.with(entry, {door = door, door_open_rotation = Vector3.UP})
	var shut = door.transform
	entry.set_door_open(true)
	for wait in [5, 30]:
		await ticks(wait)
		check(door.transform != shut)
		for copy_of in Copies.ways():
			check_eq(add(self, copy_of.call(car)).get_node("Door").transform, shut)
	entry.set_door_open(false)
	await ticks(30)
	entry.set_door_open(true)
	entry.set_door_open(false)
	check_eq([door.transform, door.get_meta_list()], [shut, []])


func test_a_copy_of_a_rider_that_the_addon_draws_is_interpolated():
	get_tree().physics_interpolation = true
	var car = make_mount()
	car.physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
	var actor = sit(make_rider(), seat(car)).get_parent()
	await frames(3)
	check(not actor.is_physics_interpolated())
	for copy_of in Copies.ways():
		check(add(self, copy_of.call(actor)).is_physics_interpolated())
