extends Node3D
## A turret or gun post that turns, seat and all, to where its gunner looks, and fires.

const Character := preload("res://addons/ride_and_wield/starter/scripts/character.gd")
const Player := preload("res://addons/ride_and_wield/starter/scripts/player.gd")

@export var seat: MountSeat3D
@export var barrel: Node3D
@export var muzzle: Node3D
@export_range(0.1, 20.0, 0.1, "suffix:rad/s") var turn_speed := 6.0
@export_range(0.05, 5.0, 0.01, "suffix:s") var reload_time := 0.12
@export var shot_size := 1.5

var _cooldown := 0.0


func _process(delta: float) -> void:
	var gunner := seat.get_occupant() as Character
	var aim := Vector2.ZERO
	if gunner and gunner.rider.is_seated():
		aim = Vector2(gunner.look.x - Character.heading_of(get_parent_node_3d()), gunner.look.y)
	rotation.y = rotate_toward(rotation.y, aim.x, turn_speed * delta)
	barrel.rotation.x = move_toward(barrel.rotation.x, clampf(aim.y, -0.2, 0.6), turn_speed * delta)


func _physics_process(delta: float) -> void:
	_cooldown -= delta
	var gunner := seat.get_occupant() as Player
	if (
		gunner
		and gunner.is_multiplayer_authority()
		and seat.get_input(&"fire")
		and _cooldown <= 0.0
	):
		_cooldown = reload_time
		gunner.items.shoot(muzzle.global_position, shot_size)
