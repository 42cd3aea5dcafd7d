extends RefCounted
## Writes down every signal of the addon's nodes, with its frame, its arguments and what a handler
## would see, so that a scenario can be compared with a recording.

const FOLDER := "res://fixtures/traces"
## With this environment variable set, a comparison rewrites the recording first.
const RECORD := "RIDE_AND_WIELD_RECORD"
const TRACED: Array[String] = [
	"RiderComponent", "MountableComponent", "MountEntryPoint3D", "HeldItemComponent", "PoseLayer3D"
]

var lines: PackedStringArray

var _first_frame := Engine.get_process_frames()


## Traces `root` and all beneath it. Call it before connecting the scenario's own handlers.
func watch(root: Node) -> void:
	for node: Node in [root] + root.find_children("*", "", true, false):
		if node.get_class() in TRACED:
			var source := show(node)
			for declared in ClassDB.class_get_signal_list(node.get_class(), true):
				var heard := _on_signal.bind(node.get_instance_id(), source, declared.name)
				node.connect(
					declared.name, func(...arguments: Array) -> void: heard.call(arguments)
				)


## Calls a method between two lines, which shows whether its signals come before it returns.
func run(object: Object, method: StringName, ...arguments: Array) -> Variant:
	write("call %s.%s(%s)" % [show(object), method, _show_all(arguments)])
	var result: Variant = object.callv(method, arguments)
	write("  %s gave %s" % [method, show(result)])
	return result


func write(text: String) -> void:
	var step := "tick " if Engine.is_in_physics_frame() else "frame"
	lines.append("%4d %s %s" % [Engine.get_process_frames() - _first_frame, step, text])


## Where the trace first leaves the recording of that name, or "" if the two are the same.
func difference_from(recording: String) -> String:
	var path := FOLDER.path_join(recording + ".txt")
	if OS.has_environment(RECORD):
		FileAccess.open(path, FileAccess.WRITE).store_string("\n".join(lines) + "\n")
	var recorded := FileAccess.get_file_as_string(path).split("\n", false)
	for at in maxi(lines.size(), recorded.size()):
		if lines.slice(at, at + 1) != recorded.slice(at, at + 1):
			var excerpts := [recorded, lines].map(
				func(all: PackedStringArray) -> String:
					return "\n".join(all.slice(maxi(at - 2, 0), at + 5))
			)
			return "%s:%d differs.\nRecorded:\n%s\nNow:\n%s\n" % ([path, at + 1] + excerpts)
	return ""


static func show(value: Variant) -> String:
	if typeof(value) in [TYPE_NIL, TYPE_OBJECT]:
		return _show_object(value) if is_instance_valid(value) else "null"
	if value is Vector3:
		# The offset keeps round figures, such as 0.125, clear of a rounding boundary.
		return "%s cm" % Vector3i((value * 100.0 + Vector3.ONE * 0.137).round())
	return str(value)


static func _show_object(object: Object) -> String:
	if object is MountResult:
		var facts := [object.reason, _show_all([object.mount, object.seat, object.entry_point])]
		return "result(reason %d, %s)" % facts
	if object is Resource:
		return object.resource_name if object.resource_name else object.get_class()
	if object is not Node:
		return object.get_class()
	var is_part := object.get_class() in TRACED or object is MountSeat3D
	if is_part and object.get_parent():
		return "%s/%s" % [_show_object(object.get_parent()), object.name]
	return object.name


static func _show_all(values: Array) -> String:
	return ", ".join(values.map(show))


static func _state_of(node: Node) -> String:
	if node is RiderComponent and node.is_inside_tree():
		var place: Vector3 = node.get_parent().global_position
		return " | phase %s" % _show_all([node.get_phase(), node.get_occupied_seat(), place])
	if node is MountableComponent:
		return " | driver %s, %d aboard" % [show(node.get_driver()), node.get_riders().size()]
	if node is HeldItemComponent:
		return " | %s %s" % ["stows" if node.is_stowed() else "holds", show(node.item)]
	return ""


func _on_signal(arguments: Array, id: int, source: String, signal_name: String) -> void:
	var state := _state_of(instance_from_id(id))
	write("%s %s(%s)%s" % [source, signal_name, _show_all(arguments), state])
