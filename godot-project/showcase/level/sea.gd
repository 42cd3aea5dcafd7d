extends Area3D
## Puts whatever sinks back where it started, with its riders and whatever is coupled to it.

@export var shore: Marker3D

var _homes: Dictionary[Node, Transform3D] = {}


func _ready() -> void:
	for body: Node3D in get_tree().get_nodes_in_group(&"saved"):
		_homes[body] = body.global_transform
	body_entered.connect(_rescue, CONNECT_DEFERRED)


func _rescue(body: Node3D) -> void:
	if not body.is_multiplayer_authority():
		return
	var mountable := MountUtils.get_mountable(body)
	if mountable == null:
		QuickSave.place(body, _homes.get(body, shore.global_transform))
		return
	for part: MountableComponent in mountable.get_linked_mountables():
		if part.get_parent() in _homes:
			QuickSave.place(part.get_parent(), _homes[part.get_parent()])
