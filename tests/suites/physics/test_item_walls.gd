extends "res://support/view_case.gd"
## An item with a feel is pulled back at a wall.

const WALL := -0.45


func test_others_see_the_muzzle_stop_short_of_a_wall_and_come_back() -> void:
	actor.view.free()
	var wall := block(Vector3(4, 4, 0.1), Vector3(0, 2, -9))
	for frames_per_second in RATES:
		await set_rate(frames_per_second)
		for way in ["hold", "clip"]:
			equip(way)
			await wait(0.3)
			var rest := actor.item_on_body()
			var hand := _off_hand_on_item()
			check_less(_reach(), WALL - 0.1, "it would poke through")
			wall.position.z = WALL - 0.05
			await wait(0.4)
			check(_reach() > WALL and _reach() < WALL + 0.12, "%s: %.2f" % [way, _reach()])
			check_less(spread(await record(0.1, actor.item_on_body)), 0.002, "it is still")
			check_near(_off_hand_on_item(), hand, 0.001, way)
			wall.position.z = -9.0
			await wait(0.8)
			check_same(actor.item_on_body(), rest, 0.001, way)


func test_the_owner_sees_it_too_but_not_on_the_sights() -> void:
	for way in WAYS:
		equip(way)
		held.aiming = false
		await wait(0.6)
		var rest := actor.item_in_view()
		var wall := block(Vector3(4, 4, 0.1), Vector3(0, 2, WALL - 0.05))
		await wait(0.4)
		check(Wielder.degrees_between(rest.basis, actor.item_in_view().basis) > 15.0, way)
		held.aiming = true
		await wait(0.25)
		await check_on_sights(0.1, way)
		wall.free()


func test_the_actors_own_bodies_and_other_layers_are_not_walls() -> void:
	var item := equip("hold")
	await wait(0.3)
	var rest := actor.item_on_body()
	var shield := block(Vector3(2, 1, 0.1), Vector3(0, 1.5, -0.5))
	actor.add_collision_exception_with(shield)
	shield.reparent(actor)
	block(Vector3(4, 4, 0.1), Vector3(0, 2, -0.55)).collision_layer = 2
	check_less(spread([rest] + await record(0.3, actor.item_on_body)), 0.001)
	item.feel.wall_mask = 2
	await wait(0.4)
	check(_reach() > -0.5)
	held.unequip()
	await frames(2)
	check_eq(actor.find_children("*", "ShapeCast3D", true, false), [])


## The least z of the world model's vertices.
func _reach() -> float:
	var least := INF
	var place := actor.item_on_body()
	for vertex in held.item.world_mesh.get_faces():
		least = minf(least, (place * vertex).z)
	return least


func _off_hand_on_item() -> Vector3:
	return held.get_world_item().to_local(actor.pose.in_world(bone("LeftHand")).origin)
