extends "res://support/network_case.gd"
## Runs the scripts of the README, the first tutorial and the recipes, as those pages give them.

const STARTER = "res://addons/ride_and_wield/starter/"
const StarterRagdoll = preload(STARTER + "scripts/ragdoll.gd")


class Target:
	extends StaticBody3D
	var hits = 0

	func take_hit():
		hits += 1


## The first script under a heading.
func script_under(heading, page = "docs/recipes.md"):
	var path = ProjectSettings.globalize_path("res://").path_join("..").path_join(page)
	var section = (
		FileAccess.get_file_as_string(path).replace("\r", "").split("## %s\n" % heading)[1]
	)
	var script = GDScript.new()
	script.source_code = section.get_slice("```gdscript\n", 1).get_slice("```", 0)
	check_eq(script.reload(), OK, heading)
	return script


## A humanoid with a capsule, not yet in the tree.
func build_character(script, component = RiderComponent.new()):
	var body = CharacterBody3D.new()
	var capsule = CapsuleShape3D.new()
	capsule.radius = 0.3
	capsule.height = 1.8
	add_shape(body, capsule, Vector3.UP * 0.9)
	add(body, load(STARTER + "art/humanoid/humanoid.tscn").instantiate(), "Model").rotation.y = PI
	add(body, component, component.get_class())
	if component is RiderComponent:
		component.transition_style = RiderComponent.STYLE_NATURAL
	body.set_script(script)
	return body


func add_character(heading, at):
	return add(self, build_character(script_under(heading)), "Player", at)


## A starter scene with the recipe's script in place of its own.
func add_vehicle(scene, heading):
	var vehicle = load(STARTER + scene).instantiate()
	vehicle.set_script(script_under(heading))
	return add(self, vehicle)


func hold(action, duration = 0.05):
	Input.action_press(action)
	await seconds(duration)
	Input.action_release(action)
	await ticks(2)


func get_in(player):
	await ticks(5)
	await hold(&"ui_accept")
	await until(player.rider.is_driving, 8.0)


func get_out(player):
	await hold(&"ui_accept")
	await until(func(): return not player.rider.is_mounted(), 5.0)


func drive_and_leave(player, vehicle):
	await get_in(player)
	Input.action_press(&"ui_left")
	await hold(&"ui_up", 1.5)
	Input.action_release(&"ui_left")
	check_less(vehicle.position.z, -1.5, "it goes forwards")
	check_less(0.2, vehicle.rotation.y, "it turns left")
	await until(func(): return vehicle.mountable.get_velocity().length() < 0.1, 5.0)
	await get_out(player)


func test_your_own_character_drives_a_vehicle_body():
	ground()
	var car = add_vehicle("car.tscn", "A VehicleBody3D")
	var player = add_character("Your own character", Vector3(-2.4, 0, 1))
	await drive_and_leave(player, car)
	var start = player.position
	await hold(&"ui_down", 0.3)
	check_less(0.5, player.position.distance_to(start), "the controller has the body again")


func test_the_readmes_example_gets_in_and_out():
	ground()
	add_vehicle("car.tscn", "A VehicleBody3D")
	var script = script_under("The shortest example", "README.md")
	var player = add(self, build_character(script), "Player", Vector3(-2.4, 0, 1))
	await get_in(player)
	await hold(&"ui_up", 0.5)
	check_less(player.position.z, -0.2)
	await seconds(1.5)
	await get_out(player)


func test_the_first_mounts_car_drives_towards_its_front():
	var car = Node3D.new()
	add(car, MountableComponent.new(), "MountableComponent")
	var driver_seat = add(car, MountSeat3D.new())
	car.set_script(script_under("Make it drive", "docs/first-mount.md"))
	add(self, car)
	sit(add(self, load(STARTER + "player.tscn").instantiate()).rider, driver_seat)
	Input.action_press(&"move_left")
	await hold(&"move_forward", 0.5)
	Input.action_release(&"move_left")
	check_less(3.0, car.position.z)
	check_less(0.5, car.position.x, "+X is on the left of a car that faces +Z")


func test_a_horse_is_ridden():
	ground()
	var horse = add_vehicle("horse.tscn", "A horse")
	await drive_and_leave(add_character("Your own character", Vector3(-1.5, 0, 0)), horse)
	check_eq(horse.animation.current_animation, "idle")


func test_an_npc_walks_to_a_bench_rests_and_leaves():
	ground()
	var npc = add_character("NPCs", Vector3(3, 0, -6))
	npc.destination = add(self, load(STARTER + "bench.tscn").instantiate())
	await until(npc.rider.is_seated, 10.0)
	await seconds(4.5)
	check(npc.rider.is_seated())
	await until(func(): return not npc.rider.is_mounted(), 4.0)


func test_a_sailor_leaves_and_takes_the_helm_at_sea():
	var ship = AnimatableBody3D.new()
	add_box(ship, Vector3(6, 1, 14), Vector3.DOWN * 0.5)
	add(ship, MountableComponent.new(), "MountableComponent")
	add(ship, MountSeat3D.new(), "Helm").posture = MountSeat3D.POSTURE_STAND
	ship.set_script(script_under("A ship's deck"))
	add(self, ship)
	var sailor = add_character("Your own character", Vector3(-1, 0, 1))
	await get_in(sailor)
	await hold(&"ui_up", 3.0)
	await get_out(sailor)
	await seconds(0.2)
	var spot = ship.to_local(sailor.position)
	await seconds(1.0)
	check_less(5.0, ship.speed)
	check_near(ship.to_local(sailor.position), spot, 0.05, "at rest on the deck")
	check_less(spot.length(), 2.0, "beside the helm")
	await get_in(sailor)


func test_a_thrown_rider_gets_up_where_it_lands():
	ground()
	var player = add_character("Ragdolls", Vector3(-1, 0, 0))
	StarterRagdoll.add_to(player.get_node("Model/%GeneralSkeleton"), player.rider.get_found_bones())
	var motorcycle = add(self, load(STARTER + "motorcycle.tscn").instantiate())
	sit(player.rider, motorcycle.get_node("Frame/Seat"))
	await ticks(5)
	player.crash(Vector3.FORWARD * 8.0)
	check(player.rider.is_down())
	await until(func(): return not player.rider.is_down() and player.is_on_floor(), 4.5)
	check_less(player.position.z, -3.0)


func test_the_server_sees_a_client_aim_and_counts_its_hit():
	host()
	var client = await join()
	var script = script_under("A co-op shooter")
	var players = []
	for game in [server, client]:
		var held = HeldItemComponent.new()
		held.equippable_items = [load(STARTER + "rifle.tres")]
		held.replicate_presentation = true
		var player = build_character(script, held)
		add(player, Camera3D.new(), "Camera3D", Vector3.UP * 1.65)
		add(player, FirstPersonCameraComponent.new())
		players.append(add(game, player, str(id(client))))
	var target = Target.new()
	add_box(target, Vector3.ONE)
	add(server, target, "Target", Vector3(0, 1.65, 0) + Vector3(0, sin(0.3), -cos(0.3)) * 10.0)
	players[1].camera.rotation.x = 0.3
	await soon(func(): return players[0].held.is_item_ready() and players[1].held.is_item_ready())
	for button in [MOUSE_BUTTON_RIGHT, MOUSE_BUTTON_LEFT]:
		var click = InputEventMouseButton.new()
		click.button_index = button
		click.pressed = true
		client.get_viewport().push_input(click)
	await soon(func(): return target.hits == 1 and players[0].held.aiming)
	await soon(func(): return absf(players[0].held.aim_pitch - 0.3) < 0.01)
