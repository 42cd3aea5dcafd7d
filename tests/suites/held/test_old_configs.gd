extends TestCase
## Configs with no grip, hold or feel look as they did. The recording was made at commit 7113c8c.

const Rigs := preload("res://support/rigs.gd")
const Wielder := preload("res://support/wielder.gd")
const RECORDING := "res://fixtures/old_configs.txt"
const ROLES: Array[String] = ["Head", "UpperChest", "RightLowerArm", "RightHand", "LeftHand"]


func test_the_body_the_arms_and_both_models_are_where_they_were() -> void:
	var recorded: Dictionary = str_to_var(FileAccess.get_file_as_string(RECORDING))
	var now := await film()
	check_eq(now.size(), recorded.size())
	for moment: String in now:
		for index: int in now[moment].size():
			check_near(now[moment][index], recorded[moment][index], 0.001, moment)


## Points on the bones, the models and the arms, at each moment of a short scene on two rigs.
func film() -> Dictionary:
	var moments := {}
	for options: Dictionary in [
		{scheme = "unreal"}, {scheme = "mixamo", scale = 0.01, z_up = true}
	]:
		var actor := Wielder.new(self, options)
		actor.add_view()
		var offset := Transform3D(Basis(Vector3.UP, 0.7).scaled(Vector3.ONE * 0.8), Vector3.UP / 20)
		var item := Wielder.item({world_transform = offset, first_person_transform = offset})
		item.held_poses = [Wielder.entry("State.Resting", "idle")]
		var steps := {
			"equipped": func(): actor.held.equip(item),
			"looking up": func(): actor.camera.rotation.x = 1.0,
			"looking down and aside": func(): actor.camera.rotation = Vector3(-0.9, 0.5, 0),
			"running": func(): actor.player.play("run"),
			"another pose": func(): actor.held.add_tag("State.Resting"),
			"unequipped": func(): actor.held.unequip(),
		}
		await frames(2)
		for step: String in steps:
			steps[step].call()
			for count: int in [6, 30]:
				await frames(count)
				moments["%s, %s, %d" % [options.scheme, step, count]] = _points(actor)
		actor.free()
	return moments


func _points(actor: Wielder) -> PackedVector3Array:
	var places := ROLES.map(actor.at)
	var arms: Node3D = actor.camera.find_children("*Arms", "MeshInstance3D", true, false)[0]
	var hand := actor.pose.bones[Rigs.bone(actor.model, "RightHand")]
	places.append((arms.global_transform * hand).orthonormalized())
	if actor.held.item:
		places.append(actor.held.get_world_item().global_transform)
		places.append(actor.held.get_first_person_item().global_transform)
	var points := PackedVector3Array()
	for place: Transform3D in places:
		points.append((place * Vector3(0.1, 0.15, 0.2)).snappedf(0.0001))
	return points
