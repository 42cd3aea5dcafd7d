extends SceneTree
## Calls every method of one class, its setters included, with bad values, and prints a line that
## starts with `FOUND` for each panic, engine error or transform that is not finite.
## Warnings are the right answer to bad input, so they pass.

enum Setting { OUTSIDE_THE_TREE, GETTING_IN, SEATED }

const BadValues := preload("res://fuzz/bad_values.gd")
const BusyScene := preload("res://fuzz/busy_scene.gd")
const LogCapture := preload("res://runner/log_capture.gd")
## How the engine and the bindings refuse an argument of the wrong type. A panic logs itself too.
const REFUSALS: Array[String] = ["annot convert", "parameter #", "calling method from 'callv'"]

var _type: StringName
var _log := LogCapture.new()
var _values := BadValues.new()
var _scene: BusyScene
var _calls := 0


func _initialize() -> void:
	_type = OS.get_cmdline_user_args()[0]
	OS.add_logger(_log)
	await process_frame
	var methods := ClassDB.class_get_method_list(_type, true)
	for setting: Setting in Setting.values():
		# Methods with no arguments share a scene: most of them only read.
		await _try_all(methods.filter(func(method): return method.args.is_empty()), setting)
		for method in methods.filter(func(method): return not method.args.is_empty()):
			await _try_all([method], setting)
	OS.remove_logger(_log)
	print("FUZZ DONE after %d calls" % _calls)
	quit()


func _try_all(methods: Array, setting: Setting) -> void:
	var receiver: Variant = _set_up(setting)
	for method: Dictionary in methods:
		var is_static: bool = method.flags & METHOD_FLAG_STATIC
		if receiver == null and not is_static and setting != Setting.OUTSIDE_THE_TREE:
			print("FOUND no %s at work in busy_scene.gd" % _type)
		elif receiver != null or is_static:
			await _try(method, receiver, setting)
	_cut_cycles(receiver)
	if _scene:
		_scene.free()
		_scene = null
	elif is_instance_valid(receiver) and not receiver is RefCounted:
		receiver.free()
	_values.release()
	await process_frame
	_judge("freeing the scene after %s" % [methods.map(func(method): return method.name)])


func _set_up(setting: Setting) -> Object:
	_values.nodes = []
	if setting == Setting.OUTSIDE_THE_TREE:
		return ClassDB.instantiate(_type) if ClassDB.can_instantiate(_type) else null
	_scene = BusyScene.new()
	root.add_child(_scene)
	var wielder := _scene.wielder
	_values.nodes = [root, wielder, wielder.skeleton, _scene.rider, _scene.car, _scene.seat]
	return _scene.find(_type)


func _try(method: Dictionary, receiver: Variant, setting: Setting) -> void:
	var place := "%s.%s, %s," % [_type, method.name, Setting.keys()[setting]]
	# Printed first, so that a crash has a name.
	print("trying ", place)
	var plausible: Array = method.args.map(_values.plausible)
	var refused := []
	var accepted := [] if plausible else [[]]
	for index in plausible.size():
		var with := func(value):
			return plausible.slice(0, index) + [value] + plausible.slice(index + 1)
		refused += _values.of_other_types().map(with)
		accepted += _values.of_type(method.args[index], receiver).map(with)
	for arguments: Array in refused:
		_call(receiver, method, arguments)
		_judge("%s with %s" % [place, arguments])
	for arguments: Array in accepted:
		if setting == Setting.SEATED:
			_scene.hurry()
		_call(receiver, method, arguments)
		var about := "%s with %s" % [place, arguments]
		if _scene:
			await process_frame
			# Only a setting has an effect that lasts into the next ride.
			var is_setting: bool = method.name.begins_with("set_")
			for step in _scene.steps() if is_setting and setting == Setting.SEATED else []:
				_judge(about)
				step.call()
				await process_frame
		_judge(about)


func _call(receiver: Variant, method: Dictionary, arguments: Array) -> void:
	_calls += 1
	if method.flags & METHOD_FLAG_STATIC:
		ClassDB.callv(&"class_call_static", [_type, method.name] + arguments)
	elif is_instance_valid(receiver):
		receiver.callv(method.name, arguments)
	elif _scene:
		# Some objects are replaced at each equip.
		var successor := _scene.find(_type)
		if successor:
			successor.callv(method.name, arguments)


## A resource that was put in its own array would never be freed.
func _cut_cycles(receiver: Variant) -> void:
	if is_instance_valid(receiver) and receiver is Resource:
		for property in ClassDB.class_get_property_list(_type, true):
			if property.type == TYPE_ARRAY:
				receiver.set(property.name, [])


func _judge(about: String) -> void:
	var problems := _scene.broken_transforms().slice(0, 1) if _scene else []
	problems = problems.map(func(what): return "%s is not finite" % what)
	for entry in _log.take():
		var is_refusal: bool = REFUSALS.any(entry.text.contains) and "panic" not in entry.text
		if not entry.is_warning and not is_refusal:
			problems.append(entry.text)
	if problems:
		print(("FOUND %s: %s" % [about, problems[0]]).replace("\n", " "))
