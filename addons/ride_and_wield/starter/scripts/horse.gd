extends "ground_mount.gd"
## Picks the horse's gait from its speed. The seat rides on the Body bone.

const WALK_SPEED := 1.64
const GALLOP_SPEED := 7.4

@export var coat := Color("a8663a")

var _coat_material: StandardMaterial3D

@onready var _animation: AnimationPlayer = $HorseModel/AnimationPlayer


func _ready() -> void:
	var body: MeshInstance3D = $HorseModel/Skeleton3D/Body
	_coat_material = body.mesh.surface_get_material(0).duplicate()
	_coat_material.albedo_color = coat
	body.set_surface_override_material(0, _coat_material)


func _process(_delta: float) -> void:
	var pace := speed if absf(speed) > absf(turning) * 0.6 else absf(turning) * 0.6
	var gait := &"idle"
	_animation.speed_scale = 1.0
	if pace > 3.4:
		gait = &"gallop"
		_animation.speed_scale = clampf(pace / GALLOP_SPEED, 0.75, 1.3)
	elif absf(pace) > 0.15:
		gait = &"walk"
		_animation.speed_scale = pace / WALK_SPEED
	if _animation.current_animation != gait:
		_animation.play(gait, 0.25)
