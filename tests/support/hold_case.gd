extends TestCase
## What the tests of holds share: characters, and measures of an item in their hands.

const Cast := preload("res://support/cast.gd")
const Items := preload("res://support/hold_items.gd")
const Rigs := preload("res://support/rigs.gd")
const Wielder := preload("res://support/wielder.gd")
const EXAMPLE := "res://addons/ride_and_wield/starter/art/humanoid/humanoid.tscn"
const RATES: Array[int] = [30, 60, 240]


func after_each() -> void:
	Engine.time_scale = 1.0


## Tests run at 60 frames a second, so the clock's speed gives the step of another rate.
func set_rate(frames_per_second: int) -> void:
	Engine.time_scale = 60.0 / frames_per_second


func game_seconds(duration: float) -> void:
	await frames(ceili(duration * 60.0 / Engine.time_scale) + 1)


## The example character, which has fingers and the bone names of the humanoid profile.
func example(item: NativeFirstPersonItemConfig = null) -> Wielder:
	var actor := Wielder.new(self, load(EXAMPLE).instantiate())
	actor.held.item = item
	return actor


func bone(actor: Wielder, role: String) -> int:
	return actor.skeleton.find_bone(actor.held.get_found_bones().get(role, role))


## A bone's place in the actor's space.
func place(actor: Wielder, role: String) -> Vector3:
	return actor.bone_at(bone(actor, role)).origin


## The item's frame in the actor's space.
func item_frame(actor: Wielder) -> Transform3D:
	var model := actor.held.get_world_item().global_transform
	var frame := model * actor.held.item.world_transform.affine_inverse()
	return actor.global_transform.affine_inverse() * frame


## How far the item points from the aim, in degrees.
func aim_error(actor: Wielder) -> float:
	var aim := Basis.from_euler(Vector3(actor.held.aim_pitch, actor.held.aim_yaw, 0))
	return rad_to_deg(item_frame(actor).basis.z.angle_to(aim.z))


## A bone's place in the frame of one of the item's grips.
func on_grip(actor: Wielder, grip: ItemGrip, role: String) -> Vector3:
	var frame := item_frame(actor) * Transform3D(Basis.from_euler(grip.rotation), grip.position)
	return frame.affine_inverse() * place(actor, role)


## How far a bone is from the surface of a grip's handle.
func gap(actor: Wielder, grip: ItemGrip, role: String) -> float:
	var at := on_grip(actor, grip, role)
	return Vector2(at.x, at.z).length() - grip.radius
