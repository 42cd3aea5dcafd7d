extends SceneTree
## The pictures of docs/approach.md: a walk round a car, and a queue for a bus.
## `--out=FOLDER` writes them elsewhere, as PNGs with more frames.

const Bus := preload("../support/bus.gd")
const Models := preload("models.gd")
const Sheet := preload("sheet.gd")

var _folder := ProjectSettings.globalize_path("res://").path_join("../docs/images").simplify_path()
var _is_detailed := false


func _initialize() -> void:
	for argument in OS.get_cmdline_user_args():
		_folder = argument.trim_prefix("--out=")
		_is_detailed = true
	Sheet.add_stage(root)
	await physics_frame
	await _film_car()
	await _film_bus()
	quit()


func _film_car() -> void:
	var car := Models.mount("car")[0]
	root.add_child(car)
	var rider := _add_rider(Vector3(3.0, 0, 1.2))
	var sheet := _add_sheet(Vector3(0.3, 0.6, 0.9), Vector3(-0.5, 0.9, 1), 4.4)
	await physics_frame
	_walk(rider, car.get_node("Seat"))
	await _shoot(sheet, 0.7, 8)
	sheet.save(_folder.path_join("approach-car" + _extension()))
	for node: Node in [car, rider.get_parent(), sheet]:
		node.free()


func _film_bus() -> void:
	var bus := Bus.build()
	root.add_child(bus)
	var riders: Array[RiderComponent] = []
	for index in 8:
		riders.append(_add_rider(Vector3(3.4 + index % 3 * 0.9, 0, -3.0 + index * 3 % 8 * 0.8)))
	var sheet := _add_sheet(Vector3(1.6, 0.5, -0.7), Vector3(1, 1.3, -0.05), 7.0)
	await physics_frame
	for index in 8:
		_walk(riders[index], bus.get_node("Seat%d" % index))
	await _shoot(sheet, 4.2, 4)
	while not riders[-1].is_seated() and riders[-1].is_mounted():
		await physics_frame
	riders.reverse()
	for rider in riders:
		rider.request_dismount()
	await _shoot(sheet, 4.5, 4)
	sheet.save(_folder.path_join("approach-bus" + _extension()))


func _extension() -> String:
	return ".png" if _is_detailed else ".jpg"


func _add_rider(at: Vector3) -> RiderComponent:
	var body := CharacterBody3D.new()
	body.position = at
	var shape := CollisionShape3D.new()
	var capsule := CapsuleShape3D.new()
	capsule.radius = 0.3
	capsule.height = 1.8
	shape.shape = capsule
	shape.position.y = 0.9
	var rider := RiderComponent.new()
	rider.transition_style = RiderComponent.STYLE_NATURAL
	for child: Node in [shape, Models.humanoid("show"), rider]:
		body.add_child(child)
	root.add_child(body)
	return rider


func _add_sheet(target: Vector3, direction: Vector3, height: float) -> Sheet:
	var sheet := Sheet.new()
	sheet.tile = Vector2i(360, 270)
	sheet.columns = 4
	root.add_child(sheet)
	Sheet.aim(sheet.add_camera(), target, direction, height)
	return sheet


func _walk(rider: RiderComponent, seat: MountSeat3D) -> void:
	var request := MountRequest.new()
	request.seat = seat
	request.approach = true
	rider.request_mount_with_options(request)


func _shoot(sheet: Sheet, interval: float, count: int) -> void:
	var density := 3 if _is_detailed else 1
	for index in count * density:
		await create_timer(interval / density, true, true).timeout
		await sheet.shoot("%.1f s" % ((index + 1) * interval / density))
