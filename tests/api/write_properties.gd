extends SceneTree
## For `cargo xtask docs`: writes what `--doctool` leaves out, which is each property's hint and
## usage flags, and the order and groups in which the inspector shows them. It also lists the
## classes that have a `new()`, for the C# wrappers.

const USAGES := {
	PROPERTY_USAGE_STORAGE: "storage",
	PROPERTY_USAGE_EDITOR: "editor",
	PROPERTY_USAGE_INTERNAL: "internal",
	PROPERTY_USAGE_READ_ONLY: "read_only",
	PROPERTY_USAGE_UPDATE_ALL_IF_MODIFIED: "update_all",
}
const HINTS := {
	PROPERTY_HINT_NONE: "none",
	PROPERTY_HINT_RANGE: "range",
	PROPERTY_HINT_ENUM: "enum",
	PROPERTY_HINT_ENUM_SUGGESTION: "enum_suggestion",
	PROPERTY_HINT_FILE: "file",
	PROPERTY_HINT_LAYERS_3D_PHYSICS: "layers_3d_physics",
	PROPERTY_HINT_RESOURCE_TYPE: "resource_type",
	PROPERTY_HINT_TYPE_STRING: "type_string",
	PROPERTY_HINT_ARRAY_TYPE: "array_type",
	PROPERTY_HINT_NODE_TYPE: "node_type",
}


func _initialize() -> void:
	var file := FileAccess.open("res://properties.txt", FileAccess.WRITE)
	var instantiable := FileAccess.open("res://instantiable.txt", FileAccess.WRITE)
	for type in ClassDB.get_class_list():
		if ClassDB.class_get_api_type(type) == ClassDB.API_EXTENSION:
			if ClassDB.can_instantiate(type):
				instantiable.store_line(type)
			for line in _describe_class(type):
				file.store_line("%s: %s" % [type, line])
	file.close()
	instantiable.close()
	print("PROPERTIES WRITTEN")
	quit()


func _describe_class(type: StringName) -> PackedStringArray:
	var declared := ClassDB.class_get_property_list(type, true)
	if declared.is_empty():
		return []
	var shown := _properties_of_new(type)
	var lines: PackedStringArray
	var order: PackedStringArray
	for property in declared:
		if property.usage & (PROPERTY_USAGE_GROUP | PROPERTY_USAGE_SUBGROUP):
			order.append("[%s]" % ("%s %s" % [property.name, property.hint_string]).strip_edges())
			continue
		order.append(property.name)
		var line := "property %s: %s" % [property.name, _describe(property)]
		var validated := _describe(shown.get(property.name, property))
		lines.append(line if line.ends_with(validated) else "%s; when new, %s" % [line, validated])
	lines.append("order " + ", ".join(order))
	return lines


## An instance may hide or lock the properties that its settings make useless.
func _properties_of_new(type: StringName) -> Dictionary[String, Dictionary]:
	var properties: Dictionary[String, Dictionary] = {}
	if ClassDB.can_instantiate(type):
		var object: Object = ClassDB.instantiate(type)
		for property in object.get_property_list():
			properties[property.name] = property
		if object is not RefCounted:
			object.free()
	return properties


func _describe(property: Dictionary) -> String:
	var usages: PackedStringArray
	for bit in 32:
		if property.usage & (1 << bit):
			usages.append(USAGES.get(1 << bit, "bit_%d" % bit))
	var hint: String = HINTS.get(property.hint, str(property.hint))
	return 'hint %s "%s", usage [%s]' % [hint, property.hint_string, " ".join(usages)]
