extends "chapter.gd"
## A crash that throws the rider into a ragdoll.


func play() -> void:
	var hay: Node3D = showcase.get_node(^"Level/HayWall")
	await get_in_at("Motorcycle/LeftEntry")
	check(rider.is_driving(), "swings a leg over the motorcycle")
	push(Vector2.UP)
	await wait(0.5)
	var grip := mount("Motorcycle/Frame/Head/Fork/LeftHand")
	check(await bone_miss("LeftHand", grip) < 0.005, "the hands stay on the bars")
	await expect(rider.is_down, "rides into the hay and is thrown")
	push(Vector2.ZERO)
	await wait(2.5)
	var hips := hay.to_local(player.to_global(player.figure.hips))
	check(hips.z < -2.0 and hips.y < 0.5, "the ragdoll lies beyond the hay")
	await expect(func() -> bool: return not rider.is_down() and is_on_foot(), "gets up")
	check(hay.to_local(player.global_position).distance_to(hips) < 1.5, "stands where it lay")
