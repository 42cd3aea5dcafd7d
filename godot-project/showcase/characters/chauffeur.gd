extends Node
## Makes its NPC drive only while somebody sits in a passenger's seat.

const Character := preload("res://addons/ride_and_wield/starter/scripts/character.gd")
const Npc := preload("res://addons/ride_and_wield/starter/scripts/npc.gd")

@export var fare_seats: Array[MountSeat3D] = []

@onready var _npc: Npc = get_parent()


func _ready() -> void:
	_npc.wants_seat = false


func _physics_process(_delta: float) -> void:
	var has_fare := fare_seats.any(_has_fare)
	var is_alone := fare_seats.all(func(seat: MountSeat3D) -> bool: return seat.is_available())
	_npc.halts = not has_fare
	_npc.wants_seat = has_fare or (_npc.rider.is_seated() and not is_alone)


func _has_fare(seat: MountSeat3D) -> bool:
	var fare := seat.get_occupant() as Character
	return fare != null and fare.rider.is_seated() and not fare.wants_to_stop
