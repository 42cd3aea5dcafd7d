extends Node
## A game's own way to pose a crowd cheaply: it stops the tree and advances the skeleton itself.

@export var rider: RiderComponent
@export var tree: AnimationTree
@export var skeleton: Skeleton3D

var is_seen := true  # Set it from a VisibleOnScreenNotifier3D, for example.
var _unposed_seconds := 0.0


func _ready() -> void:
	skeleton.modifier_callback_mode_process = Skeleton3D.MODIFIER_CALLBACK_MODE_PROCESS_MANUAL


func _process(delta: float) -> void:
	tree.active = is_seen and not rider.is_seated()
	_unposed_seconds += delta
	if is_seen or _unposed_seconds > 0.25:
		skeleton.advance(_unposed_seconds)
		_unposed_seconds = 0.0
