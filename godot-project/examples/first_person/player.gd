extends CharacterBody3D
## Walks, looks around and changes items. The two components do the rest.

const SPEEDS: Dictionary[StringName, float] = {&"walk": 1.6, &"run": 4.8, &"crouch_walk": 1.3}
const EYES_FROM_SPINE := Vector3(0, 0.62, -0.08)
const MOUSE_RADIANS_PER_PIXEL := 0.0025
const STICK_RADIANS_PER_SECOND := 2.5

@onready var held: HeldItemComponent = $HeldItemComponent
@onready var heading: Node3D = $Heading
@onready var eyes: Camera3D = $Heading/Eyes
@onready var behind: Camera3D = $Heading/Eyes/Boom/Behind
@onready var skeleton: Skeleton3D = $Heading/Model/GeneralSkeleton
@onready var animations: AnimationPlayer = $Heading/Model/AnimationPlayer


func _ready() -> void:
	Input.mouse_mode = Input.MOUSE_MODE_CAPTURED


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseMotion and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		look((event as InputEventMouseMotion).screen_relative * MOUSE_RADIANS_PER_PIXEL)
	elif event is InputEventMouseButton:
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	elif event.is_action_pressed(&"menu"):
		Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
	elif event.is_action_pressed(&"next_item"):
		var items := held.equippable_items
		held.item = items[(items.find(held.item) + 1) % items.size()]
	elif event.is_action_pressed(&"toggle_view"):
		# The automatic view is first person for as long as its camera is the current one.
		(behind if eyes.current else eyes).make_current()


func _physics_process(delta: float) -> void:
	var wish := Input.get_vector(&"move_left", &"move_right", &"move_forward", &"move_back")
	var aims := Input.is_action_pressed(&"aim")
	var crouches := Input.is_action_pressed(&"crouch")
	var sprints := Input.is_action_pressed(&"sprint") and wish.y < 0.0 and not (aims or crouches)
	_set_tag(&"State.Aiming", aims)
	_set_tag(&"State.Crouching", crouches)
	_set_tag(&"State.Sprinting", sprints)

	var gait := &"crouch_walk" if crouches else &"run" if sprints else &"walk"
	var stride := heading.global_basis * Vector3(wish.x, 0, wish.y) * SPEEDS[gait]
	velocity = Vector3(stride.x, velocity.y, stride.z) + get_gravity() * delta
	if is_on_floor() and Input.is_action_just_pressed(&"jump"):
		velocity.y = 4.0
	move_and_slide()

	if not is_on_floor():
		animations.play(&"jump", 0.2)
	elif wish:
		animations.play(gait, 0.2, -1.0 if wish.y > 0.0 else 1.0)
	else:
		animations.play(&"crouch" if crouches else &"idle", 0.2)


func _process(delta: float) -> void:
	var stick := Input.get_vector(&"look_left", &"look_right", &"look_up", &"look_down")
	look(stick * STICK_RADIANS_PER_SECOND * delta)
	# The eyes trail the body, which makes the item bob. Aiming closes the gap to steady the sights.
	var aims := held.has_tag(&"State.Aiming")
	var spine := (
		skeleton.transform * skeleton.get_bone_global_pose(skeleton.find_bone("Spine")).origin
	)
	var catch_up := 1.0 - exp(-delta * (120.0 if aims else 25.0))
	eyes.position = eyes.position.lerp(spine + EYES_FROM_SPINE, catch_up)
	eyes.fov = lerpf(eyes.fov, 55.0 if aims else 75.0, 1.0 - exp(-delta * 12.0))


## Turns the view by radians to the right and down.
func look(turn: Vector2) -> void:
	heading.rotation.y -= turn.x
	eyes.rotation.x = clampf(eyes.rotation.x - turn.y, -PI / 2.0, PI / 2.0)
	if behind.current:
		held.aim_pitch = eyes.rotation.x


func _set_tag(tag: StringName, is_active: bool) -> void:
	if is_active:
		held.add_tag(tag)
	else:
		held.remove_tag(tag)
