extends "pilot.gd"
## One part of the tour, played in a fresh level, and the checks that chapters share.

const Balloon := preload("res://addons/ride_and_wield/starter/scripts/balloon.gd")
const GroundMount := preload("res://addons/ride_and_wield/starter/scripts/ground_mount.gd")
const Npc := preload("res://addons/ride_and_wield/starter/scripts/npc.gd")


func set_up() -> void:
	get_tree().reload_current_scene()
	await get_tree().scene_changed
	if "Commuter1" not in cast():
		showcase.get_node(^"BusStop").set_physics_process(false)
	for npc in showcase.get_node(^"Villagers").get_children():
		if npc.name not in cast():
			npc.queue_free()
	await wait(0.5)


## The villagers that the chapter needs. The others are left out, which makes the tour quicker.
func cast() -> PackedStringArray:
	return []


## The chapter's steps.
func play() -> void:
	await wait(0.0)


## Checks that [param condition] comes true within [param seconds].
func expect(condition: Callable, description: String, seconds := 4.0) -> void:
	check(await until(condition, seconds), description)


func mount(path: String) -> Node3D:
	return showcase.get_node("Mounts/" + path)


func villager(villager_name: String) -> Npc:
	return showcase.get_node("Villagers/" + villager_name)


func sits_in(seat_path: String) -> bool:
	return rider.is_seated() and rider.get_occupied_seat() == mount(seat_path)


func is_on_foot() -> bool:
	return not rider.is_mounted() and player.is_on_floor()


func prompt_for(action: StringName) -> String:
	return hud.prompts.offers.get(action, "")


## Where a bone is in the character's frame, after everything that poses it.
func bone_position(character: Node3D, bone: String) -> Vector3:
	var skeleton: Skeleton3D = character.find_child("GeneralSkeleton")
	await skeleton.skeleton_updated
	var in_skeleton := skeleton.get_bone_global_pose(skeleton.find_bone(bone)).origin
	return character.to_local(skeleton.to_global(in_skeleton))


## How far the seated player's bone is from [param target].
func bone_miss(bone: String, target: Node3D) -> float:
	var seat := rider.get_occupied_seat()
	var bone_from_seat := await bone_position(player, bone)
	if seat.alignment == MountSeat3D.ALIGN_HIPS:
		bone_from_seat -= player.figure.hips
	return bone_from_seat.distance_to(seat.to_local(target.global_position))


## Puts the player at [param spot], which saves a walk across the level.
func start_at(spot: Vector3) -> void:
	QuickSave.place(player, Transform3D(player.global_basis, spot))
	await wait(0.2)


## Stands on an entry point and presses the key.
func get_in_at(entry_path: String) -> void:
	await start_at(mount(entry_path).global_position)
	await tap(&"interact")
	await until(rider.is_seated, 10.0)
	await wait(0.1)


func get_out() -> void:
	await tap(&"interact")
	await expect(is_on_foot, "gets out and stands on the ground", 8.0)


func shoot_balloon(number: int, description: String) -> void:
	var balloon: Balloon = showcase.get_node("Level/Balloons/Balloon%d" % number)
	for attempt in 2:
		await look_towards(balloon.global_position)
		await wait(0.6)
	await hold(&"fire", 0.1)
	await expect(func() -> bool: return balloon.is_popped, description)
