class_name PlayerControls
extends Node
## Turns the input actions into walking, looking, driving and requests to the addon.

const WALK_SPEED := 1.7
const JOG_SPEED := 3.9
const SPRINT_SPEED := 6.2
## Radians per pixel and per second.
const MOUSE_RATE := 0.0026
const STICK_RATE := 2.8
const PITCH_LIMIT := deg_to_rad(80.0)
const RANGE := 120.0

## Off while a menu is open.
var enabled := true

var _carrier: Node3D
var _carrier_heading := 0.0
var _seconds_since_look := 0.0
var _cooldown := 0.0

@onready var _player: Player = get_parent()


func _unhandled_input(event: InputEvent) -> void:
	if not enabled:
		return
	if event is InputEventMouseMotion and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		_turn(-event.screen_relative * MOUSE_RATE)
	elif event.is_action_pressed(&"interact"):
		_get_in_or_out()
	elif event.is_action_pressed(&"change_seat"):
		_change_seat()
	elif event.is_action_pressed(&"couple") and find_hitch():
		find_hitch().toggle.rpc_id(1)
	elif event.is_action_pressed(&"next_item"):
		_take_next_item()
	elif event.is_action_pressed(&"reload") and _player.is_wielding():
		_player.show_reload.rpc()
	elif event.is_action_pressed(&"toggle_view"):
		_player.camera.first_person = not _player.camera.first_person
	elif event.is_action_pressed(&"jump"):
		_player.jump()


func _process(delta: float) -> void:
	_seconds_since_look += delta
	_turn(_stick(&"look_right", &"look_left", &"look_down", &"look_up") * STICK_RATE * delta)
	_turn_with_mount()
	if not _player.rider.is_seated():
		return
	var view := Vector2(_player.get_view_yaw(), _player.look.y)
	if _player.rider.is_driving() and _seconds_since_look > 1.5 and _holds(&"move_forward"):
		_player.look -= (view - Vector2(0, -0.12)) * minf(2.0 * delta, 1.0)
	elif _player.camera.first_person or _player.is_wielding():
		_player.look += _player.rider.clamp_look(view) - view


func _physics_process(delta: float) -> void:
	var move := _stick(&"move_left", &"move_right", &"move_forward", &"move_back")
	if _player.rider.is_driving():
		_drive(move)
	if (
		_player.wants_to_stop
		and (not _player.rider.is_seated() or _player.rider.check_dismount().ok)
	):
		_player.wants_to_stop = false
		if _player.rider.is_seated():
			_player.rider.request_dismount()
	_walk(Vector2.ZERO if _player.rider.is_mounted() else move)
	_cooldown -= delta
	if _holds(&"fire") and _cooldown <= 0.0:
		_fire()


## The request that [code]interact[/code] would make, or null with nothing in reach.
func make_request() -> MountRequest:
	var nearest := _player.rider.find_nearest_mountable()
	if nearest == null:
		return null
	var request := MountRequest.new()
	request.mount = nearest
	request.allow_linked_mounts = true
	return request


## Like [method make_request], but for the driver's seat, by any door that leads there.
func make_driver_request() -> MountRequest:
	var request := make_request()
	if request:
		request.role = MountTags.role_driver()
		request.allow_shuffle = true
	return request


## A free seat that the player can shuffle to, or null.
func find_next_seat() -> MountSeat3D:
	if _player.rider.is_seated():
		for seat: MountSeat3D in _player.rider.get_occupied_seat().shuffle_targets:
			if seat.is_available():
				return seat
	return null


## A hitch that the player can couple or uncouple from here, or null.
func find_hitch() -> Hitch:
	for hitch: Hitch in get_tree().get_nodes_in_group(&"hitches"):
		if hitch.can_be_worked_by(_player):
			return hitch
	return null


func can_fire() -> bool:
	return (
		_player.get_swivel() != null
		or (_player.is_wielding() and _player.held.item.has_meta(&"muzzle"))
	)


func _holds(action: StringName) -> bool:
	return enabled and Input.is_action_pressed(action)


func _stick(left: StringName, right: StringName, up: StringName, down: StringName) -> Vector2:
	return Input.get_vector(left, right, up, down) if enabled else Vector2.ZERO


func _turn(amount: Vector2) -> void:
	if amount != Vector2.ZERO:
		_seconds_since_look = 0.0
		_player.look += amount * (0.55 if _player.stance == Character.AIMING else 1.0)
		_player.look.y = clampf(_player.look.y, -PITCH_LIMIT, PITCH_LIMIT)


func _turn_with_mount() -> void:
	var carrier := _player.get_mount()
	# A turret follows the view, so the view follows the hull.
	if carrier is Swivel:
		carrier = carrier.get_parent_node_3d()
	if carrier:
		var heading := Character.heading_of(carrier)
		if carrier == _carrier:
			_player.look.x += angle_difference(_carrier_heading, heading)
		_carrier_heading = heading
	_carrier = carrier


func _drive(move: Vector2) -> void:
	# Two keys held together still give full throttle and full lock.
	var squared := (move * sqrt(2.0)).clampf(-1.0, 1.0)
	_player.rider.set_driver_input(&"throttle", -squared.y)
	_player.rider.set_driver_input(&"steer", -squared.x)
	_player.rider.set_driver_input(&"brake", float(_holds(&"jump")))
	_player.rider.set_driver_input(&"boost", float(_holds(&"sprint")))


func _walk(move: Vector2) -> void:
	var speed := JOG_SPEED
	_player.crouches = _holds(&"crouch") and not _player.rider.is_mounted()
	_player.strafes = _player.camera.first_person or _player.is_wielding()
	if _holds(&"aim") and can_fire():
		_player.stance = Character.AIMING
		speed = WALK_SPEED
	elif _player.crouches:
		_player.stance = Character.CROUCHING
		speed = WALK_SPEED
	elif _holds(&"sprint") and move != Vector2.ZERO:
		_player.stance = Character.SPRINTING
		speed = SPRINT_SPEED
	else:
		_player.stance = &""
	_player.wish = Vector3(move.x, 0, move.y).rotated(Vector3.UP, _player.look.x) * speed


func _get_in_or_out() -> void:
	if _player.rider.is_seated():
		var too_fast := _player.rider.request_dismount().reason == MountResult.REASON_TOO_FAST
		_player.wants_to_stop = too_fast and not _player.rider.is_driving()
	elif _player.rider.is_mounted():
		_player.rider.cancel_transition()
	elif make_request():
		_player.rider.request_mount_with_options(make_request())


func _change_seat() -> void:
	if find_next_seat():
		_player.rider.request_shuffle(find_next_seat())
	elif not _player.rider.is_mounted() and make_request():
		_player.rider.request_mount_with_options(make_driver_request())


func _take_next_item() -> void:
	var items := _player.held.equippable_items
	var next := items.find(_player.held.item) + 1 if _player.held.item else 0
	if next < items.size():
		_player.held.equip(items[next])
	else:
		_player.held.unequip()


func _fire() -> void:
	if not can_fire():
		return
	var swivel := _player.get_swivel()
	var eye := _player.camera.global_transform
	var ray := PhysicsRayQueryParameters3D.create(eye.origin, eye * (Vector3.FORWARD * RANGE), 1)
	var target: Vector3 = _player.get_world_3d().direct_space_state.intersect_ray(ray).get(
		"position", ray.to
	)
	for balloon: Balloon in get_tree().get_nodes_in_group(&"balloons"):
		if balloon.is_on_line(eye.origin, target):
			target = balloon.global_position
	var muzzle := swivel.muzzle.global_position if swivel else _player.camera.get_item_muzzle()
	_cooldown = swivel.reload_time if swivel else 0.22
	_player.show_shot.rpc(muzzle, target, swivel.shot_size if swivel else 1.0)
