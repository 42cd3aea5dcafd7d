extends RefCounted
## Values that a script might pass by mistake, by the type that is expected.

const HUGE := 1e30
const TEXTS := ["", " . .", "res://missing.tres", "Hips", "%s ünï\n:/", "Mount.Event.Finished"]
const NUMBERS := [NAN, INF, -INF, -1.0, 0.0, HUGE, 1e300]
const INTEGERS := [-1, 0, 99, 2147483647, -2147483648, 9223372036854775807]

var freed: Variant
## Nodes of the scene that is being tried.
var nodes: Array = []

var _loose: Array[Node] = []


func _init() -> void:
	freed = Node3D.new()
	freed.free()


## Frees the nodes that were made to be outside the tree.
func release() -> void:
	for node in _loose:
		if is_instance_valid(node):
			node.free()
	_loose.clear()


## Values that the engine should refuse before the addon sees them.
func of_other_types() -> Array:
	return [null, freed, NAN, "text", Vector3.INF, [freed, null, 1], {}, RefCounted.new()]


## Values of the right type. `about` is an argument's description from ClassDB.
func of_type(about: Dictionary, receiver: Variant) -> Array:
	var values := []
	match about.type:
		TYPE_NIL:
			values = of_other_types() + nodes + [_new(&"Node3D"), _new(&"MountSeat3D")]
			values += [Animation.new(), MountRequest.new(), NativeFirstPersonItemConfig.new()]
		TYPE_BOOL:
			values = [true, false]
		TYPE_INT:
			values = INTEGERS
		TYPE_FLOAT:
			values = NUMBERS
		TYPE_STRING, TYPE_STRING_NAME, TYPE_NODE_PATH:
			values = TEXTS.map(func(text): return type_convert(text, about.type))
		TYPE_PACKED_STRING_ARRAY:
			values = [PackedStringArray(), PackedStringArray(TEXTS + TEXTS)]
		TYPE_PACKED_BYTE_ARRAY:
			values = [[], [0, 0, 1], [255], range(64), range(10000)].map(_bytes)
		TYPE_OBJECT:
			values = _objects(about.class_name, receiver)
		TYPE_ARRAY:
			values = [[], [null, freed, 1, _new(&"Node")]]
			values += _objects(about.hint_string.get_slice(":", 1), receiver).map(_twice)
			values += _objects(about.hint_string, receiver).map(_twice)
		TYPE_CALLABLE:
			values = _callables()
		TYPE_DICTIONARY:
			values = [{}, {null: freed, "": NAN}]
		_:
			values = NUMBERS.map(_filled.bind(about.type))
	return values


## Something harmless, for the arguments that are not being tried.
func plausible(about: Dictionary) -> Variant:
	if about.type == TYPE_NIL:
		return nodes.back() if nodes else null
	var is_text: bool = about.type in [TYPE_STRING, TYPE_STRING_NAME]
	return type_convert("Name" if is_text else null, about.type)


func _objects(type: StringName, receiver: Variant) -> Array:
	if not ClassDB.class_exists(type):
		return []
	var stand_in: StringName = {&"Mesh": &"ArrayMesh"}.get(type, type)
	var found := [null, _new(stand_in)] if ClassDB.can_instantiate(stand_in) else [null]
	for object in nodes + [receiver]:
		if is_instance_valid(object) and object.is_class(type):
			found.append(object)
	return found


func _callables() -> Array:
	var owner := Node.new()
	var orphaned := owner.get_name
	owner.free()
	var answering := func(answer): return func(..._arguments): return answer
	return [Callable(), orphaned] + [null, NAN, Vector3.INF, Vector3.ONE * HUGE].map(answering)


func _filled(number: float, type: int) -> Variant:
	var vector := Vector3.ONE * number
	var basis := Basis(vector, vector, vector)
	var by_type := {
		TYPE_VECTOR2: Vector2.ONE * number,
		TYPE_VECTOR3: vector,
		TYPE_QUATERNION: Quaternion(number, number, number, number),
		TYPE_BASIS: basis,
		TYPE_AABB: AABB(vector, vector),
		TYPE_TRANSFORM3D: Transform3D(basis, vector),
	}
	if type not in by_type:
		push_error("Add values of the type %s to bad_values.gd." % type_string(type))
	return by_type.get(type)


func _new(type: StringName) -> Object:
	var object: Object = ClassDB.instantiate(type)
	if object is Node:
		_loose.append(object)
	return object


func _twice(value: Variant) -> Array:
	return [value, null, value]


func _bytes(numbers: Array) -> PackedByteArray:
	return PackedByteArray(numbers)
