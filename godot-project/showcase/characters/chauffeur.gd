extends Node
## AI that takes a mount's driver's seat and follows a route, with the calls that a player uses.

const LOOK_AHEAD := 7.0

@export var mount: Node3D
@export var route: Path3D
## The chauffeur drives while somebody sits in one of these, or always if there are none.
@export var fare_seats: Array[MountSeat3D] = []
## Where to wait, in the mount's frame.
@export var waiting_spot := Vector3.ZERO
@export_range(0.0, 1.0) var throttle := 0.6

@onready var _character: Character = get_parent()


func _physics_process(_delta: float) -> void:
	if not is_multiplayer_authority():
		return
	var rider := _character.rider
	if rider.is_driving():
		_drive()
	elif not rider.is_mounted():
		_walk()


func _is_wanted() -> bool:
	for seat in fare_seats:
		var fare := seat.get_occupant() as Character
		if fare and fare.rider.is_seated() and not fare.wants_to_stop:
			return true
	return fare_seats.is_empty()


func _is_alone() -> bool:
	return fare_seats.all(func(seat: MountSeat3D) -> bool: return seat.is_available())


func _drive() -> void:
	var rider := _character.rider
	var here := route.curve.get_closest_offset(route.to_local(mount.global_position))
	var ahead := route.curve.sample_baked(fmod(here + LOOK_AHEAD, route.curve.get_baked_length()))
	var goal := mount.to_local(route.to_global(ahead))
	rider.set_driver_input(&"steer", clampf(atan2(-goal.x, -goal.z) * 1.5, -1.0, 1.0))
	rider.set_driver_input(&"throttle", throttle if _is_wanted() else 0.0)
	rider.set_driver_input(&"brake", 0.0 if _is_wanted() else 1.0)
	if not _is_wanted() and _is_alone() and rider.check_dismount().ok:
		rider.request_dismount()


func _walk() -> void:
	var seat: MountSeat3D = MountUtils.get_mountable(mount).get_seats()[0]
	if not seat.is_available():
		_character.wish = Vector3.ZERO
	elif not _is_wanted():
		var spot := mount.to_global(waiting_spot)
		# A mount that was driven off is not worth running after.
		if spot.distance_to(_character.global_position) < 6.0:
			_character.walk_to(spot, 1.6)
		else:
			_character.wish = Vector3.ZERO
	else:
		var door: Node3D = seat.find_children("*", "MountEntryPoint3D")[0]
		var request := MountRequest.new()
		request.mount = mount
		request.seat = seat
		if _character.walk_to(door.global_position, 3.9) or _character.is_on_wall():
			if _character.rider.check_mount_with_options(request).ok:
				_character.rider.request_mount_with_options(request)
