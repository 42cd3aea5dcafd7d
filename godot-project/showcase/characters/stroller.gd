extends Node
## AI that walks from bench to bench and rests on each.

@export var benches: Array[Node3D] = []
@export_range(0.0, 60.0, 0.1, "suffix:s") var rest_time := 7.0

var _next := 0
var _rested := 0.0

@onready var _character: Character = get_parent()


func _physics_process(delta: float) -> void:
	if not is_multiplayer_authority():
		return
	var rider := _character.rider
	if rider.is_seated():
		_rested += delta
		if _rested > rest_time and rider.request_dismount().ok:
			_rested = 0.0
	elif (
		not rider.is_mounted()
		and _character.walk_to(benches[_next].to_global(Vector3(0.4, 0, -1)), 1.5)
	):
		rider.request_mount(benches[_next])
		_next = (_next + 1) % benches.size()
