@tool
extends "res://support/editor_case.gd"
## Name suggestions, and the reports on resources.

const Wielder := preload("res://support/wielder.gd")

## Godot crashes on opening a scene while only its inspector holds a resource.
var _inspected := []
var _orphans := Node.get_orphan_node_ids()


## Godot's list editor leaks some buttons whenever it is unfolded, whoever's list it is.
func after_each():
	await super()
	await frames(2)
	for id in Node.get_orphan_node_ids():
		var orphan := instance_from_id(id)
		if id not in _orphans and orphan is Button and orphan.get_parent() == null:
			orphan.free()


func inspect(object):
	_inspected.append(object)
	EditorInterface.inspect_object(object)
	await frames(4)


func editor_of(property: String, under: Node = EditorInterface.get_inspector()) -> EditorProperty:
	for editor: EditorProperty in under.find_children("*", "EditorProperty", true, false):
		if editor.get_edited_property() == property and not editor.is_queued_for_deletion():
			return editor
	return null


func part_of(field: Node, type: String) -> Node:
	var found := field.find_children("*", type, true, false)
	return found.filter(func(part): return part.get_parent() is HBoxContainer).back()


func suggestions(field: Node) -> Array:
	var menu: MenuButton = part_of(field, "MenuButton")
	menu.about_to_popup.emit()
	return range(menu.get_popup().item_count).map(menu.get_popup().get_item_text)


func pick(field: Node, text: String):
	var index := suggestions(field).find(text)
	part_of(field, "MenuButton").get_popup().index_pressed.emit(index)
	await frames(3)


func type_in(field: Node, text: String):
	part_of(field, "LineEdit").text = text
	part_of(field, "LineEdit").text_submitted.emit(text)
	await frames(3)


func report() -> String:
	var labels := EditorInterface.get_inspector().find_children("*", "RichTextLabel", true, false)
	var reports := labels.filter(func(label): return label.is_class("RideAndWieldReport"))
	return reports[0].get_parsed_text() if reports[0].visible else ""


func test_a_role_can_be_picked_or_typed_and_undone():
	var top = level()
	add(top.get_node("Car"), MountSeat3D.new(), "Turret", {role = "Gunner"})
	await open(top)
	var seat = root.get_node("Car/Seat")
	await select(seat)
	check_eq(
		suggestions(editor_of("role")), ["Mount.Role.Driver", "Mount.Role.Passenger", "Gunner"]
	)
	await pick(editor_of("role"), "Gunner")
	check_eq(seat.role, &"Gunner")
	await undo()
	check_eq(seat.role, &"")
	check_eq(part_of(editor_of("role"), "LineEdit").text, "")
	await type_in(editor_of("role"), "pass")
	check_eq(seat.role, &"pass")
	check_eq(suggestions(editor_of("role"))[0], "Mount.Role.Passenger", "matches come first")


func test_the_elements_of_a_tag_list_have_suggestions():
	var top = level()
	var query = Clips.query({none_of = ["State.Hurt"]})
	top.get_node("Car/Seat").animation_set = Clips.set_of(
		[Clips.entry(Clips.ENTER, Clips.blank(), {context_query = query})]
	)
	top.get_node("Car/Mountable").tags = [""]
	await open(top)
	var mount = root.get_node("Car/Mountable")
	await select(mount)
	var unfold: Button = editor_of("tags").find_children("*", "Button", true, false)[0]
	unfold.button_pressed = true
	unfold.pressed.emit()
	await frames(3)
	var element := editor_of("indices/0", editor_of("tags"))
	ProjectSettings.set_setting(
		"ride_and_wield/editor/suggested_tags", PackedStringArray(["Armed"])
	)
	check_eq(suggestions(element), ["Armed", "State.Hurt"])
	ProjectSettings.set_setting("ride_and_wield/editor/suggested_tags", PackedStringArray())
	await pick(element, "State.Hurt")
	check_eq(mount.tags, PackedStringArray(["State.Hurt"]))


func test_bones_clips_and_markers_come_from_the_open_scene():
	await inspect(PitchBoneWeight.new())
	check("UpperChest" in suggestions(editor_of("bone")), "the humanoid profile, with no scene")
	await open(character({scheme = "unreal"}))
	await inspect(PitchBoneWeight.new())
	check_eq(suggestions(editor_of("bone")).slice(0, 2), ["root", "pelvis"])
	var entry := MountAnimationEntry.new()
	await inspect(entry)
	check_eq(suggestions(editor_of("animation_name")), ["hold", "hold_low", "idle", "run"])
	Rigs.player(root.get_node("Model")).get_animation("run").add_marker("Stride", 0.1)
	await pick(editor_of("animation_name"), "run")
	check_eq(suggestions(editor_of("start_section")), ["Stride"])


func test_every_typed_name_has_a_field():
	for type in ClassDB.get_class_list():
		var is_ours := ClassDB.class_get_api_type(type) == ClassDB.API_EXTENSION
		if not is_ours or type.begins_with("RideAndWield"):
			continue
		for property in ClassDB.class_get_property_list(type, true):
			var is_name: bool = property.type in [TYPE_STRING_NAME, TYPE_PACKED_STRING_ARRAY]
			if is_name and property.usage & PROPERTY_USAGE_EDITOR:
				check(await has_field(type, property), "%s.%s" % [type, property.name])


func has_field(type: String, property: Dictionary) -> bool:
	var object: Object = ClassDB.instantiate(type)
	if object is Node:
		add_child(object)
	var editor := EditorInspector.instantiate_property_editor(
		object, property.type, property.name, property.hint, property.hint_string, property.usage
	)
	add(self, Control.new(), "Frame").add_child(editor)
	if property.type == TYPE_PACKED_STRING_ARRAY:
		object.set(property.name, PackedStringArray([""]))
		editor.set_object_and_property(object, property.name)
		var unfold: Button = editor.find_children("*", "Button", true, false)[0]
		unfold.button_pressed = true
		unfold.pressed.emit()
		await frames(1)
	var parts := find_children("*", "", true, false)
	var is_found := parts.any(func(part): return part.is_class("RideAndWieldNameField"))
	editor.free()
	return is_found


func test_a_set_shows_its_winners_and_what_can_never_win():
	var left = {entry_tags = ["Mount.Entry.Left"], resource_name = "[b]left"}
	var hurt = {context_query = Clips.query({all_of = ["Hurt"]}), resource_name = "limp"}
	var top = level()
	top.get_node("Car/Seat").animation_set = (
		Clips
		. set_of(
			[
				Clips.entry(Clips.ENTER, Clips.blank(), left),
				Clips.entry(Clips.ENTER, Clips.blank(), left),
				Clips.entry(Clips.EXIT, Clips.blank(), hurt),
				Clips.entry(Clips.SEATED, Clips.blank(), {role_tags = ["Gunner"]}),
			]
		)
	)
	await open(top)
	var clips = root.get_node("Car/Seat").animation_set
	await inspect(clips)
	var shown := func(): return report().remove_chars("\t\n")
	for row in [
		"Enter, Left0: [b]left",
		"Enter, Right/Front/Rearslide",
		"Seated, Driver/Passengerposture",
		"Seated, Gunnerentry 3",
		"Exit2: limp if its query passes, else slide",
		'entry 1 ("[b]left"): it can never win',
	]:
		check(shown.call().contains(row), "%s in %s" % [row, shown.call()])
	await edit(clips.entries[1], "priority", 1)
	check(shown.call().contains("Enter, Left1: "))
	check(shown.call().contains('entry 0 ("[b]left"): it can never win'))


func test_an_item_config_lists_its_problems():
	await open(character())
	var item = add(root, HeldItemComponent.new(), "Held", {item = Wielder.item()}).item
	await inspect(item)
	check_eq(report(), "")
	await edit(item, "world_mesh", null)
	check(report().contains("world_mesh"), report())


func test_both_components_show_the_bones_that_they_found():
	var top = level()
	var player = character({scheme = "unreal"})
	top.add_child(player)
	add(player, RiderComponent.new(), "Rider")
	add(player, HeldItemComponent.new(), "Items")
	await open(top)
	var map := BoneMap.new()
	map.profile = SkeletonProfileHumanoid.new()
	map.set_skeleton_bone_name("Head", "neck_01")
	var shown := func() -> String:
		var inspector := EditorInterface.get_inspector()
		var labels := inspector.find_children("*", "RideAndWieldFoundBones", true, false)
		return labels.back().get_parsed_text().replace("\t", "").replace("\n", "")
	for type in ["RiderComponent", "HeldItemComponent"]:
		var component = root.find_children("*", type, true, false)[0]
		await select(component)
		check("Hipspelvis" in shown.call() and "Headhead" in shown.call(), shown.call())
		await edit(component, "bone_map", map)
		await frames(3)
		check("Headneck_01" in shown.call(), shown.call())
