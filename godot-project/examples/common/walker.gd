extends CharacterBody3D
## The least that a character controller needs: it stands aside while its rider is mounted.

const SPEED := 4.0

@onready var rider: RiderComponent = $RiderComponent
@onready var _animation: AnimationPlayer = $Humanoid/AnimationPlayer


func _physics_process(delta: float) -> void:
	_animation.play(&"run" if Vector2(velocity.x, velocity.z).length() > 0.1 else &"idle", 0.2)
	if rider.is_mounted() or not is_multiplayer_authority():
		return
	var move := Input.get_vector(&"move_left", &"move_right", &"move_forward", &"move_back")
	velocity = Vector3(move.x * SPEED, velocity.y, move.y * SPEED) + get_gravity() * delta
	move_and_slide()
	if move:
		rotation.y = lerp_angle(rotation.y, atan2(-move.x, -move.y), 12.0 * delta)
