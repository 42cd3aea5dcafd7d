extends "character.gd"
## A character that a person plays. Its controls, camera and prompts run only on their machine.

const Actions := preload("actions.gd")
const Hud := preload("hud.gd")
const ItemControls := preload("item_controls.gd")
const PlayerCamera := preload("player_camera.gd")
const SeatControls := preload("seat_controls.gd")
const JACKETS: Array[Color] = [Color("e2683c"), Color("4f86d9"), Color("b45fc4"), Color("5fb760")]

@onready var camera: PlayerCamera = $Camera3D
@onready var seats: SeatControls = $SeatControls
@onready var items: ItemControls = $ItemControls
@onready var hud: Hud = $Hud


func _ready() -> void:
	super()
	if is_multiplayer_authority():
		look.y = -0.14
		camera.make_current()
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	else:
		hud.hide()
		for part: Node in [$Controls, seats, items, camera, hud]:
			part.process_mode = Node.PROCESS_MODE_DISABLED


## Call before the player enters the tree.
func belong_to(peer: int, number: int) -> void:
	name = str(peer)
	set_multiplayer_authority(peer)
	$Figure/Model.set(&"jacket", JACKETS[number % JACKETS.size()])
