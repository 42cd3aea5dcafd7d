class_name Player
extends Character
## A character that a person plays. Its controls and camera run only on that person's machine.

const JACKETS: Array[Color] = [Color("e2683c"), Color("4f86d9"), Color("b45fc4"), Color("5fb760")]

@onready var controls: PlayerControls = $Controls
@onready var camera: PlayerCamera = $Camera3D


func _ready() -> void:
	super()
	if is_multiplayer_authority():
		camera.make_current()
	else:
		controls.process_mode = Node.PROCESS_MODE_DISABLED
		camera.process_mode = Node.PROCESS_MODE_DISABLED


## Call before the player enters the tree.
func belong_to(peer: int, number: int) -> void:
	name = str(peer)
	set_multiplayer_authority(peer)
	$Humanoid.jacket = JACKETS[number % JACKETS.size()]
