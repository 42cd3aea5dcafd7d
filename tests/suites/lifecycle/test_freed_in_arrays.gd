extends TestCase
## `duplicate()` reads each node in an array property without asking whether it still lives.


## The class and the name of every property that holds an array of nodes, with its elements' class.
func node_arrays():
	var found = []
	for type in ClassDB.get_inheriters_from_class("Node"):
		var is_ours = ClassDB.class_get_api_type(type) == ClassDB.API_EXTENSION
		if not is_ours or not ClassDB.can_instantiate(type):
			continue
		var node = ClassDB.instantiate(type)
		for property in ClassDB.class_get_property_list(type, true):
			var value = node.get(property.name) if property.type == TYPE_ARRAY else []
			if value.is_typed() and ClassDB.is_parent_class(value.get_typed_class_name(), "Node"):
				found.append([type, property.name, value.get_typed_class_name()])
		node.free()
	return found


func test_a_freed_node_becomes_an_empty_slot_so_that_a_copy_is_safe():
	var arrays = node_arrays()
	check(arrays.size() >= 6, "the seat's, the entry point's and the view's")
	for is_read_only in [false, true]:
		for about in arrays:
			var holder = ClassDB.instantiate(about[0])
			var gone = ClassDB.instantiate(about[2])
			var kept = ClassDB.instantiate(about[2])
			holder.set(about[1], [gone, kept])
			if is_read_only:
				holder.get(about[1]).make_read_only()
			gone.free()
			if check_eq(typeof(holder.get(about[1])[0]), TYPE_NIL, str(about)):
				var copy = holder.duplicate()
				check_eq(copy.get(about[1]), [null, kept], str(about))
				copy.free()
			holder.free()
			kept.free()
