extends "controls.gd"
## Getting in, driving, changing seats and getting out.

## Looking for seats tests the way to each door, so it is not done in every tick.
const SEARCH_TICKS := 6

## What the player can do here: action to caption.
var prompts: Dictionary[StringName, String] = {}

## Shows the door that the player would walk to.
@onready var _marker: Node3D = $Marker


func _unhandled_input(event: InputEvent) -> void:
	if not is_enabled():
		return
	if event.is_action_pressed(&"interact"):
		_get_in_or_out()
	elif event.is_action_pressed(&"change_seat"):
		_change_seat()
	elif event.is_action_pressed(&"crouch") and _is_too_fast():
		player.bail_out()


func _physics_process(_delta: float) -> void:
	var rider := player.rider
	if rider.is_seated():
		# Two keys held together still give full throttle and full lock.
		var move := (get_move() * sqrt(2.0)).clampf(-1.0, 1.0)
		rider.set_driver_input(&"throttle", -move.y)
		rider.set_driver_input(&"steer", -move.x)
		rider.set_driver_input(&"brake", float(holds(&"jump")))
		rider.set_driver_input(&"boost", float(holds(&"sprint")))
		rider.set_driver_input(&"fire", float(holds(&"fire")))
	if player.wants_to_stop and not _is_too_fast():
		player.wants_to_stop = false
		if rider.is_seated():
			rider.request_dismount()
	if Engine.get_physics_frames() % SEARCH_TICKS == 0:
		_update_prompts()


func _get_in_or_out() -> void:
	var rider := player.rider
	if rider.is_seated():
		var is_too_fast := rider.request_dismount().reason == MountResult.REASON_TOO_FAST
		player.wants_to_stop = is_too_fast and not rider.is_driving()
	elif rider.is_mounted():
		rider.cancel_transition()
	else:
		var offer := _find_offer()
		if offer:
			var request := MountRequest.new()
			request.seat = offer.seat
			request.entry_point = offer.entry_point
			rider.request_mount_with_options(request)


func _change_seat() -> void:
	if _find_next_seat():
		player.rider.request_shuffle(_find_next_seat())
	elif not player.rider.is_mounted():
		var request := _make_driver_request()
		if request:
			player.rider.request_mount_with_options(request)


## The best seat within reach, or null. It is a refusal if there is no other.
func _find_offer() -> MountResult:
	var offers := player.rider.find_offers(Vector3.FORWARD.rotated(Vector3.UP, player.look.x))
	return offers[0] if offers else null


## A request for the driver's seat of the nearest mount, even if someone is in it, or null.
func _make_driver_request() -> MountRequest:
	var mountable := player.rider.find_nearest_mountable()
	for seat: MountSeat3D in mountable.get_seats() if mountable else []:
		if seat.get_effective_role() == MountTags.role_driver():
			var request := MountRequest.new()
			request.seat = seat
			request.displace = seat.get_occupant() != null
			request.allow_shuffle = not request.displace
			return request
	return null


func _find_next_seat() -> MountSeat3D:
	if player.rider.is_seated():
		for seat: MountSeat3D in player.rider.get_occupied_seat().shuffle_targets:
			if seat.is_available():
				return seat
	return null


func _is_too_fast() -> bool:
	var rider := player.rider
	return rider.is_seated() and rider.check_dismount().reason == MountResult.REASON_TOO_FAST


func _update_prompts() -> void:
	prompts = {}
	_marker.hide()
	if player.rider.is_seated():
		_prompt_in_seat()
	elif player.rider.is_mounted():
		prompts[&"interact"] = "Cancel"
	elif not player.rider.is_down():
		_prompt_on_foot()


func _prompt_in_seat() -> void:
	var is_too_fast := _is_too_fast()
	if not is_too_fast:
		prompts[&"interact"] = "Leave"
	elif not player.rider.is_driving():
		prompts[&"interact"] = "Ask to stop"
	if is_too_fast:
		prompts[&"crouch"] = "Bail out"
	if _find_next_seat():
		prompts[&"change_seat"] = "Change seat"
	if player.rider.is_driving():
		var boost: String = player.get_vehicle().get_meta(&"boost_prompt", "")
		prompts[&"sprint" if boost else &"jump"] = boost if boost else "Brake"


func _prompt_on_foot() -> void:
	var offer := _find_offer()
	if offer == null:
		return
	if offer.ok:
		prompts[&"interact"] = offer.seat.display_name if offer.seat.display_name else "Get in"
		_marker.global_transform = offer.entry_transform
		_marker.show()
	var request := _make_driver_request()
	if request == null or (offer.ok and offer.seat == request.seat):
		return
	if player.rider.check_mount_with_options(request).ok:
		prompts[&"change_seat"] = "Pull the driver out" if request.displace else "Take the wheel"
