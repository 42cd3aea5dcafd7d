extends Node3D
## The smallest set-up at work: get in, be carried, get out.

@onready var _car: Node3D = $Car
@onready var _player: Node3D = $Player
@onready var _rider: RiderComponent = $Player/RiderComponent


func _ready() -> void:
	var problem: String
	if "--playground" in OS.get_cmdline_user_args():
		_car.free()
		_player.free()
		problem = await $Playground.play()
	else:
		problem = await _ride()
	print(problem if problem else "DROP-IN PASSED")
	get_tree().quit(1 if problem else 0)


func _ride() -> String:
	var result: MountResult = _rider.request_mount(_car)
	if not result.ok:
		return "could not get in: " + result.message
	await _one_second()
	if not _rider.is_driving():
		return "not driving a second after getting in"

	_car.position.z -= 20.0
	await _one_second()
	if _player.global_position.distance_to(_car.global_position) > 0.001:
		return "left behind at %s" % _player.global_position

	result = _rider.request_dismount()
	if not result.ok:
		return "could not get out: " + result.message
	await _one_second()
	return "still mounted a second after getting out" if _rider.is_mounted() else ""


func _one_second() -> void:
	for tick: int in Engine.physics_ticks_per_second:
		await get_tree().physics_frame
