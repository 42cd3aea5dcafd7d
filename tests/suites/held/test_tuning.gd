extends TestCase
## The tuning node and its four actions.

const Wielder := preload("res://support/wielder.gd")
const MOVED := Transform3D(Basis(), Vector3(0.25, 0, 0.5))

var actor: Wielder
var held: HeldItemComponent
var folder := "res://.godot/tuning_%d" % OS.get_process_id()
var path := folder + "/item.tres"


func before_each() -> void:
	actor = Wielder.new(self)
	held = actor.held
	DirAccess.make_dir_absolute(folder)


func after_each() -> void:
	DirAccess.remove_absolute(path)
	check_eq(DirAccess.remove_absolute(folder), OK, "no draft is left behind")


func test_it_exists_while_the_local_player_holds_an_item() -> void:
	check_eq(held.get_tuning(), null)
	held.equip(Wielder.item({world_transform = MOVED}))
	check_eq(held.get_node("NativeFirstPersonItemTuning").preview_world_transform, MOVED)
	held.equip(Wielder.item())
	check_eq(held.get_tuning().preview_world_transform, Transform3D())
	actor.set_multiplayer_authority(2)
	check_eq(held.get_tuning(), null)
	held.controlling_peer = 1
	check_eq(held.get_child_count(), 1)
	held.unequip()
	check_eq(held.get_child_count(), 0)


func test_previews_are_applied_pulled_and_reset_without_changing_the_config() -> void:
	actor.add_view()
	held.equip(Wielder.item())
	var tuning := held.get_tuning()
	tuning.preview_first_person_transform = MOVED
	tuning.preview_linked_layer = Wielder.scene(SkeletonModifier3D.new())
	Wielder.with(tuning, {preview_override_fov = true, preview_first_person_fov = 40.0})
	check_eq(held.get_first_person_item().transform, Transform3D())
	tuning.apply_now = true
	check_eq([held.get_first_person_item().transform, tuning.apply_now], [MOVED, false])
	check(held.get_linked_layer() and actor.view.get_first_person_fov() == 40.0)
	held.get_world_item().transform = MOVED
	tuning.pull_now = true
	check_eq(tuning.preview_world_transform, MOVED)
	check_eq([held.item.first_person_transform, held.item.override_fov], [Transform3D(), false])
	tuning.reset_now = true
	check_eq(
		[tuning.preview_world_transform, held.get_world_item().position], [Transform3D(), Vector3()]
	)
	check_eq([held.get_linked_layer(), actor.view.get_first_person_fov()], [null, 70])


func test_saving_writes_the_config_and_its_file_and_keeps_the_uid() -> void:
	_equip_from_file()
	var uid := ResourceUID.create_id()
	ResourceSaver.set_uid(path, uid)
	ResourceUID.add_id(uid, path)
	var tuning := held.get_tuning()
	Wielder.with(tuning, {preview_world_transform = MOVED, preview_override_scale = true})
	check_eq(tuning.save_to_config(), OK)
	var saved: Resource = ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)
	for config in [saved, held.item]:
		check_eq([config.world_transform, config.override_scale], [MOVED, true])
		check_eq(config.resolve_held_pose(["Aim"]).animation_name, "hold_low")
	check_eq(held.get_world_item().transform, MOVED)
	check(ResourceUID.id_to_text(uid) in FileAccess.get_file_as_string(path))
	ResourceUID.remove_id(uid)


func test_a_failed_save_leaves_the_file_and_the_config_as_they_were() -> void:
	_equip_from_file()
	var text := FileAccess.get_file_as_string(path)
	var tuning := held.get_tuning()
	expect_warning("preview_world_transform")
	tuning.preview_world_transform = Transform3D(Basis(), Vector3.INF)
	check_eq(tuning.save_to_config(), ERR_INVALID_DATA)
	tuning.preview_world_transform = MOVED
	DirAccess.make_dir_absolute(folder + "/.tuning.item.tres")
	check_eq(tuning.save_to_config(), ERR_FILE_CANT_WRITE)
	DirAccess.remove_absolute(folder + "/.tuning.item.tres")
	check_eq(
		[FileAccess.get_file_as_string(path), held.item.world_transform], [text, Transform3D()]
	)


func test_a_config_with_no_file_of_its_own_cannot_be_saved() -> void:
	for own_path in ["", "res://level.tscn::Item_1"]:
		held.equip(Wielder.item({resource_path = own_path}))
		check_eq(held.get_tuning().save_to_config(), ERR_FILE_BAD_PATH)
	expect_warning("ERR_FILE_BAD_PATH")
	held.get_tuning().save_now = true


func _equip_from_file() -> void:
	ResourceSaver.save(Wielder.item({held_poses = [Wielder.entry("Aim", "hold_low")]}), path)
	held.equip(ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_REPLACE))
