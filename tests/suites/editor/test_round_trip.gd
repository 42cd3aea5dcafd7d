@tool
extends "res://support/editor_case.gd"
## Every public class has an icon, and keeps every property through a save and a reopening.


func public_classes() -> Array:
	return Array(ClassDB.get_class_list()).filter(
		func(type):
			var is_ours = ClassDB.class_get_api_type(type) == ClassDB.API_EXTENSION
			return is_ours and not type.begins_with("RideAndWield")
	)


func stored_properties(type: String) -> Array:
	return ClassDB.class_get_property_list(type, true).filter(
		func(property): return property.usage & PROPERTY_USAGE_STORAGE
	)


## Gives every stored property a value that is not its default.
func fill(object: Object, top: Node, depth := 0) -> Object:
	for property in stored_properties(object.get_class()):
		var before = object.get(property.name)
		object.set(property.name, other_value(property, before, top, depth))
		check(object.get(property.name) != before, "%s.%s" % [object.get_class(), property.name])
	return object


func other_value(property: Dictionary, now, top: Node, depth: int):
	match property.type:
		TYPE_OBJECT:
			return sample(property.hint_string, top, depth)
		TYPE_ARRAY:
			var list: Array = now.duplicate()
			list.append(sample(now.get_typed_class_name(), top, depth))
			list.append(null)
			return list
		TYPE_INT:
			return (
				(now + 1) % 2 if property.hint == PROPERTY_HINT_ENUM else now - 2 if now > 1 else 3
			)
		TYPE_FLOAT:
			return 0.375
		TYPE_BOOL:
			return not now
	var plain := {
		TYPE_STRING: 'res://a "b".res',
		TYPE_STRING_NAME: &"Ünï.[b]:x,y",
		TYPE_PACKED_STRING_ARRAY: PackedStringArray(["A.b", " spaced ", ""]),
		TYPE_VECTOR3: Vector3(0.25, -0.5, 0.75),
		TYPE_TRANSFORM3D: Transform3D(Basis.from_scale(Vector3(1, 2, 4)), Vector3.ONE),
		TYPE_AABB: AABB(Vector3.ONE, Vector3(1, 2, 3)),
	}
	return plain[property.type]


func sample(type: String, top: Node, depth: int) -> Object:
	if ClassDB.is_parent_class(type, "Node"):
		return top.find_children("*", type, true, false).back()
	if type == "PackedScene":
		return load(save(add(self, PoseLayer3D.new(), "Layer")))
	var concrete := {Mesh = "BoxMesh", AnimationRootNode = "AnimationNodeAnimation"}
	var resource: Resource = ClassDB.instantiate(concrete.get(type, type))
	var is_ours := ClassDB.class_get_api_type(type) == ClassDB.API_EXTENSION
	return fill(resource, top, depth + 1) if is_ours and depth < 4 else resource


## Plain data that stands for a value, with nodes as their paths. Notes each class in `seen`.
func describe(value, top: Node, seen: Dictionary, is_reference := true):
	if value is Array:
		return value.map(describe.bind(top, seen))
	if value is Node and is_reference:
		return top.get_path_to(value)
	if value is Object:
		var facts := {type = value.get_class()}
		seen[value.get_class()] = true
		if ClassDB.class_get_api_type(value.get_class()) == ClassDB.API_EXTENSION:
			for property in stored_properties(value.get_class()):
				facts[property.name] = describe(value.get(property.name), top, seen)
		return facts
	return var_to_str(value)


func describe_scene(top: Node, seen := {}) -> Array:
	var nodes := top.find_children("*", "", true, false).filter(
		func(node): return node.owner == top or not top.is_inside_tree()
	)
	return nodes.map(describe.bind(top, seen, false))


func test_a_scene_with_every_property_of_every_class_is_saved_unchanged():
	var top := level()
	var player := character()
	top.add_child(player)
	add(player, Camera3D.new(), "Camera")
	var savable := public_classes().filter(
		func(type):
			var is_kept = (
				ClassDB.is_parent_class(type, "Node") or ClassDB.is_parent_class(type, "Resource")
			)
			return is_kept and ClassDB.can_instantiate(type) and not type.ends_with("Tuning")
	)
	var nodes := []
	for type in savable:
		if ClassDB.is_parent_class(type, "Node"):
			nodes.append(add(player, ClassDB.instantiate(type), type))
	for node in nodes:
		fill(node, top)
	var seen := {}
	var built := describe_scene(top, seen)
	check_eq(savable.filter(func(type): return type not in seen), [], "classes left out")

	await open(top)
	var path := root.scene_file_path
	check_eq(describe_scene(root), built, "as opened")
	EditorInterface.save_scene_as(path, false)
	var first := FileAccess.get_file_as_string(path)
	EditorInterface.close_scene()
	await frames(2)
	EditorInterface.open_scene_from_path(path)
	await frames(4)
	for node in nodes.size():
		await select(root.get_node("Player").get_child(-1 - node))
	check_eq(describe_scene(root), built, "as reopened")
	EditorInterface.save_scene_as(path, false)
	check_eq(FileAccess.get_file_as_string(path), first)
	note("%d classes, %d lines" % [savable.size(), first.count("\n")])


func test_every_public_class_has_an_icon():
	var manifest := ConfigFile.new()
	manifest.load("res://addons/ride_and_wield/ride_and_wield.gdextension")
	var named := Array(manifest.get_section_keys("icons"))
	check_eq(public_classes().filter(func(type): return type not in named), [])
	for type in named:
		check(ClassDB.class_exists(type), type)
		var icon = load("res://addons/ride_and_wield/" + manifest.get_value("icons", type))
		check_eq(icon.get_size(), Vector2(16, 16) * EditorInterface.get_editor_scale(), type)
