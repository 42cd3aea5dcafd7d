extends Node3D
## Each entry point names a door, which then swings with no script. The seats are connected.

@onready var _rider: RiderComponent = $Player/RiderComponent


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"change_seat") and _rider.is_seated():
		var on_left := _rider.get_occupied_seat() == $Truck/LeftSeat
		_rider.request_shuffle($Truck/RightSeat if on_left else $Truck/LeftSeat)
