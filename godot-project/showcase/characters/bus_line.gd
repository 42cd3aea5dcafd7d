extends Node3D
## A bus stop. Commuters board when a player comes near, ride a lap, and get out again.
##
## They all ask for their seats at once. The addon forms the queue.

enum Stage { WAITING, BOARDING, LEAVING, RETURNING, ALIGHTING }

const Character := preload("res://addons/ride_and_wield/starter/scripts/character.gd")
const Npc := preload("res://addons/ride_and_wield/starter/scripts/npc.gd")
const NOTICE_DISTANCE := 12.0
const STOPPING_DISTANCE := 3.5
const LAYOVER := 4.0

@export var driver: Npc
@export var commuters: Array[Npc] = []

var stage := Stage.WAITING

var _seconds_settled := LAYOVER


func _ready() -> void:
	_instruct(false)


func _physics_process(delta: float) -> void:
	if not is_multiplayer_authority() or not driver.rider.is_driving():
		return
	var bus := driver.rider.get_mountable()
	var distance := driver.get_vehicle().global_position.distance_to(global_position)
	# The bus stands still for anyone who is on the way in or out, or who has asked it to.
	var is_held := bus.get_seats().any(_holds_the_bus)
	_seconds_settled = 0.0 if is_held else _seconds_settled + delta
	var is_over := false
	match stage:
		Stage.WAITING:
			is_over = _seconds_settled > LAYOVER and _is_player_near()
		Stage.BOARDING:
			is_over = _seconds_settled > 1.0 and _count_seated() == commuters.size()
		Stage.LEAVING:
			is_over = distance > NOTICE_DISTANCE
		Stage.RETURNING:
			is_over = distance < STOPPING_DISTANCE
		Stage.ALIGHTING:
			is_over = _count_seated() == 0
	if is_over:
		stage = ((stage + 1) % Stage.size()) as Stage
		_seconds_settled = 0.0
	_instruct(is_held)


func _instruct(is_held: bool) -> void:
	driver.halts = is_held or stage not in [Stage.LEAVING, Stage.RETURNING]
	for commuter in commuters:
		commuter.wants_seat = stage not in [Stage.WAITING, Stage.ALIGHTING]


func _holds_the_bus(seat: MountSeat3D) -> bool:
	var occupant := seat.get_occupant() as Character
	if occupant == null:
		return not seat.is_available()
	return occupant.wants_to_stop or not occupant.rider.is_seated()


## A commuter whose seat someone else has taken does not keep the bus waiting.
func _count_seated() -> int:
	var count := 0
	for commuter in commuters:
		var seat := commuter.stops[0] as MountSeat3D
		count += int(
			commuter.rider.is_seated() or (commuter.wants_seat and not seat.is_available())
		)
	return count


func _is_player_near() -> bool:
	for player: Node3D in get_tree().get_nodes_in_group(&"players"):
		if player.global_position.distance_to(global_position) < NOTICE_DISTANCE:
			return true
	return false
