extends TestCase
## An actor with no skeleton, and a camera that looks behind.

const Wielder := preload("res://support/wielder.gd")

var actor: Wielder


func before_each() -> void:
	actor = Wielder.new(self)
	actor.add_view()


func test_an_item_with_no_skeleton_aims_on_the_spot_and_follows_its_config() -> void:
	actor.model.free()
	var item := Wielder.item({fallback_animation_name = ""})
	item.world_transform.origin = Vector3(0.3, 1.4, -0.4)
	actor.held.equip(item)
	actor.camera.rotation = Vector3(0.6, 0.3, 0)
	await frames(4)
	var world := actor.held.get_world_item()
	check_near(world.global_position, Vector3(0.3, 1.4, -0.4), 0.0001)
	check_near(world.global_basis.z, actor.camera.global_basis.z, 0.0001)
	item.first_person_transform = Transform3D(Basis(), Vector3(0.2, -0.2, -0.5))
	await frames(3)
	var drawn := actor.held.get_first_person_item().global_position
	check_near(actor.camera.to_local(drawn), Vector3(0.2, -0.2, -0.5), 0.0001)


func test_looking_behind_holds_the_twist_and_changes_sides_without_a_jump() -> void:
	actor.held.equip(Wielder.item())
	await frames(2)
	var before := 0.0
	var viewmodel := actor.held.get_first_person_item()
	var ahead := viewmodel.global_basis
	for degrees in range(0, 250, 2):
		actor.camera.rotation.y = deg_to_rad(degrees)
		await actor.pose.updated
		var yaw := rad_to_deg(actor.held.aim_yaw)
		check_less(absf(yaw - before), 12.0)
		if degrees <= 180:
			check_near(yaw, mini(degrees, 110), 0.01)
		before = yaw
		await frames(1)
		var in_view := actor.camera.global_basis.inverse() * viewmodel.global_basis
		check_less(Wielder.degrees_between(in_view, ahead), 3.0, "at %d degrees" % degrees)
	check_near(before, -110.0, 0.01)
