extends "controls.gd"
## Walking and looking.

const PlayerCamera := preload("player_camera.gd")
const WALK_SPEED := 1.7
const JOG_SPEED := 3.9
const SPRINT_SPEED := 6.2
## Radians per pixel and per second.
const MOUSE_RATE := 0.0026
const STICK_RATE := 2.8
const PITCH_LIMIT := deg_to_rad(80.0)
## How long the view goes on turning to the front of a seat that has just been taken, in seconds.
const SETTLING_TIME := 1.0

@export var camera: PlayerCamera

var _vehicle: Node3D
var _vehicle_heading := 0.0
var _seconds_since_look := 0.0
var _settling_left := SETTLING_TIME


func _unhandled_input(event: InputEvent) -> void:
	if get_viewport().gui_get_focus_owner():
		return
	if event is InputEventMouseMotion and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		_turn(-(event as InputEventMouseMotion).screen_relative * MOUSE_RATE)
	elif event is InputEventMouseButton:
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	elif event.is_action_pressed(&"menu"):
		Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
	elif event.is_action_pressed(&"toggle_view"):
		camera.first_person = not camera.first_person
	elif event.is_action_pressed(&"jump"):
		player.jump()


func _process(delta: float) -> void:
	_seconds_since_look += delta
	if get_viewport().gui_get_focus_owner() == null:
		var stick := Input.get_vector(&"look_right", &"look_left", &"look_down", &"look_up")
		_turn(stick * STICK_RATE * delta)
	_turn_with_vehicle()
	_turn_to_new_seat(delta)
	var rider := player.rider
	var view := Vector2(player.get_view_yaw(), player.look.y)
	var drives_on := rider.is_driving() and holds(&"move_forward") and _seconds_since_look > 1.5
	var is_boarding := rider.is_mounted() and not rider.is_seated()
	if drives_on or (is_boarding and camera.first_person):
		player.look -= (view - Vector2(0, -0.12)) * minf((2.0 if drives_on else 5.0) * delta, 1.0)
	elif player.strafes:
		player.look += rider.clamp_look(view) - view


func _physics_process(_delta: float) -> void:
	var is_on_foot := not player.rider.is_mounted()
	var move := get_move() if is_on_foot else Vector2.ZERO
	player.crouches = holds(&"crouch") and is_on_foot
	player.strafes = camera.first_person or player.is_wielding()
	var is_slow := player.crouches or player.held.aiming
	var sprints := holds(&"sprint") and move != Vector2.ZERO and not is_slow
	if sprints != player.held.has_tag(&"State.Sprinting"):
		(player.held.add_tag if sprints else player.held.remove_tag).call(&"State.Sprinting")
	var speed := SPRINT_SPEED if sprints else (WALK_SPEED if is_slow else JOG_SPEED)
	player.wish = Vector3(move.x, 0, move.y).rotated(Vector3.UP, player.look.x) * speed


func _turn(amount: Vector2) -> void:
	if amount != Vector2.ZERO:
		_seconds_since_look = 0.0
		if player.rider.is_seated():
			_settling_left = 0.0
		player.look += amount * (0.55 if player.held.aiming else 1.0)
		player.look.y = clampf(player.look.y, -PITCH_LIMIT, PITCH_LIMIT)


func _turn_to_new_seat(delta: float) -> void:
	var seat := player.rider.get_occupied_seat()
	if seat == null:
		_settling_left = SETTLING_TIME
		return
	if player.rider.is_seated():
		_settling_left -= delta
	elif camera.first_person or _seconds_since_look < 0.3:
		# The eyes follow the body as it climbs in, and the player may be looking around.
		return
	if _settling_left > 0.0:
		var ease_in := 1.0 - exp(-(6.0 if player.rider.is_seated() else 2.5) * delta)
		player.look.x = lerp_angle(player.look.x, Character.heading_of(seat), ease_in)


func _turn_with_vehicle() -> void:
	var vehicle := player.get_vehicle()
	if vehicle:
		var heading := Character.heading_of(vehicle)
		if vehicle == _vehicle:
			player.look.x += angle_difference(_vehicle_heading, heading)
		_vehicle_heading = heading
	_vehicle = vehicle
