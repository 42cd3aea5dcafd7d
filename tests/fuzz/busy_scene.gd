extends Node3D
## A small scene in which an object of every class of the addon is at work.

const Clips := preload("res://support/clips.gd")
const Rigs := preload("res://support/rigs.gd")
const Wielder := preload("res://support/wielder.gd")

var car := AnimatableBody3D.new()
var mountable := MountableComponent.new()
var seat := MountSeat3D.new()
var other_seat := MountSeat3D.new()
var rider := RiderComponent.new()
var wielder: Wielder
var item: NativeFirstPersonItemConfig
var request := MountRequest.new()
var result: MountResult


func _ready() -> void:
	_add_car()
	add_child(MountDebugOverlay.new())
	wielder = Wielder.new(self)
	wielder.position.x = -1.5
	rider.transition_style = RiderComponent.STYLE_NATURAL
	wielder.add_child(rider)
	var anchor: Resource = Clips.with(FramingAnchor.new(), {bone = &"RightHand"})
	wielder.add_view({profile = Clips.with(FirstPersonCameraProfile.new(), {anchors = [anchor]})})
	_add_clips()
	var solve := Wielder.solve({hand_ik_bones = [Wielder.pair("LeftHand", "RightHand")]})
	item = Wielder.item({held_poses = [Wielder.entry("Low", "hold_low")], upper_body_solve = solve})
	_add_holding()
	wielder.held.tags = ["Low"]
	wielder.held.default_debug_item = item
	wielder.held.equip(item)
	request.mount = car
	result = rider.request_mount_with_options(request)


func _physics_process(delta: float) -> void:
	rotate_y(delta)


## Ends the transition that is running, as a script may.
func hurry() -> void:
	rider.notify_mount_event(Clips.FINISHED)


## The steps of a whole ride, one for each frame, so that every setting comes to be used.
func steps() -> Array[Callable]:
	return [_start_again, _sit_and_shuffle, _get_out, _finish_and_get_in]


## The first object of that class among the nodes, or among what their properties hold.
func find(type: StringName) -> Object:
	var waiting: Array = [request, DismountRequest.new(), result, wielder.held.get_tuning()]
	waiting += find_children("*", "", true, false) + [rider.get_seat_layer()]
	var seen := {}
	for object: Variant in waiting:
		if not is_instance_valid(object) or object in seen:
			continue
		seen[object] = true
		if object.is_class(type):
			return object
		if ClassDB.class_get_api_type(object.get_class()) == ClassDB.API_EXTENSION:
			for property in ClassDB.class_get_property_list(object.get_class(), true):
				var value: Variant = object.get(property.name) if property.type else null
				waiting.append_array(value if value is Array else [value])
	return null


## Names what has a transform that is not finite.
func broken_transforms() -> Array:
	var broken := []
	var waiting: Array[Node] = [self]
	for node in waiting:
		waiting.append_array(node.get_children(true))
		if node is Node3D and not node.global_transform.is_finite():
			broken.append(get_path_to(node))
	if not wielder.pose.bones.all(func(bone): return bone.is_finite()):
		broken.append("a bone")
	return broken


func _start_again() -> void:
	rider.request_dismount(true)
	wielder.held.unequip()
	wielder.held.equip(item)
	wielder.held.play_action("hold")
	wielder.held.kick()
	wielder.position = Vector3(-1.5, 0, 0)
	rider.find_nearest_mountable()
	rider.request_mount_with_options(request)


func _sit_and_shuffle() -> void:
	hurry()
	rider.clamp_look(Vector2.ONE)
	rider.request_shuffle(other_seat)


func _get_out() -> void:
	hurry()
	rider.play_seated("hold_low")
	rider.request_dismount()


func _finish_and_get_in() -> void:
	hurry()
	rider.request_mount(car)


## The main item has grips over its clips, and the one in the off hand has a hold of its own.
func _add_holding() -> void:
	var config := NativeFirstPersonItemConfig
	var torch := {hold_style = config.HOLD_ONE_HAND, custom_hold = HoldPosture.new()}
	wielder.held.off_hand_item = Wielder.item(torch.merged({main_grip = ItemGrip.new()}))
	Clips.with(
		item, {main_grip = ItemGrip.new(), feel = ItemFeel.new(), holster = config.HOLSTER_HIP}
	)
	wielder.held.aiming = true


func _add_car() -> void:
	var hull := CollisionShape3D.new()
	hull.shape = BoxShape3D.new()
	var door := Node3D.new()
	var entry: Node = Clips.with(
		MountEntryPoint3D.new(),
		{position = Vector3.LEFT * 1.5, door = door, door_open_rotation = Vector3.UP}
	)
	var wheel: Node = Clips.with(Node3D.new(), {position = Vector3(-0.2, 1.1, -0.4)})
	seat.add_child(entry)
	seat.shuffle_targets = [other_seat]
	seat.left_hand_target = wheel
	seat.set(&"item_policy", 1)
	other_seat.position.x = 1
	other_seat.alignment = MountSeat3D.ALIGN_HIPS
	other_seat.custom_posture = MountPosture.new()
	other_seat.item_policy = MountSeat3D.ITEMS_ALLOW
	Clips.with(other_seat, {steering_wheel = wheel, body_sway = 1, keep_upright = 1, hand_grip = 1})
	car.sync_to_physics = false
	mountable.max_exit_speed = 50
	for part: Node in [hull, door, wheel, seat, other_seat, mountable]:
		car.add_child(part)
	add_child(car)


func _add_clips() -> void:
	var model := wielder.model
	var get_in := Clips.head_turn(model, [0.0, 40.0])
	var root := Rigs.track_path(model, "Root")
	Clips.add_track(get_in, Animation.TYPE_POSITION_3D, root, [Vector3.ZERO, Vector3.BACK])
	var settings := {
		attach_fraction = 0.0,
		context_query = Clips.query({none_of = ["Tired"]}),
		events = [Clips.event(Clips.DOOR_OPEN, 0.0, Clips.DOOR_CLOSE, 0.5)],
		warp_windows = [Clips.window(MountWarpWindow.TARGET_SEAT, 0.0, 0.9)],
	}
	var entries := [Clips.entry(Clips.ENTER, get_in, settings)]
	entries.append(Clips.entry(Clips.SEATED, Clips.head_turn(model, [0.0, 9.0]), {}))
	seat.animation_set = Clips.set_of(entries)
	var layer := PoseLayer3D.new()
	layer.library = wielder.player.get_animation_library("")
	layer.tree_root = Clips.with(AnimationNodeAnimation.new(), {animation = &"run"})
	seat.anim_layer = Clips.packed(layer.duplicate())
	wielder.skeleton.add_child(layer)
