extends "res://support/mount_case.gd"
## Items with draws and holsters, and a character to carry them.

const Clips := preload("res://support/clips.gd")
const Items := preload("res://support/hold_items.gd")
const Rigs := preload("res://support/rigs.gd")
const Wielder := preload("res://support/wielder.gd")
const RATES := [30, 60, 240]
const HOLSTERS := {
	"rifle": NativeFirstPersonItemConfig.HOLSTER_BACK,
	"pistol": NativeFirstPersonItemConfig.HOLSTER_HIP,
	"sword": NativeFirstPersonItemConfig.HOLSTER_OFF_HIP,
	"torch": NativeFirstPersonItemConfig.HOLSTER_NONE,
}

var actor: Wielder
var held: HeldItemComponent


func before_each() -> void:
	use_body({})


## `body` is a model that faces +Z, or the options for a generated one.
func use_body(body: Variant) -> void:
	if actor:
		actor.free()
	actor = Wielder.new(self, body)
	held = actor.held
	if actor.player.has_animation("idle"):
		actor.player.play("idle")


func set_rate(rate: int) -> void:
	Engine.time_scale = 60.0 / rate
	await frames(2)


func timed(kind: String, draw := 0.3, put_away := 0.3) -> NativeFirstPersonItemConfig:
	var settings := {
		resource_name = kind, holster = HOLSTERS[kind], draw_time = draw, put_away_time = put_away
	}
	return Wielder.with(Items.simple(kind), settings)


## Lists these signals as they come, each with the name of its first argument.
func hear(signals: Array) -> Array:
	var lines := []
	var write := func(resource: Resource, signal_name: String) -> void:
		lines.append("%s %s" % [signal_name, resource.resource_name if resource else "null"])
	for signal_name: String in signals:
		held.connect(signal_name, func(...args): write.call(args[0], signal_name))
	return lines


## The main grip of the item in the hand, or of `holder`, in the actor's space.
func item_at(holder: Node3D = held.get_world_item()) -> Transform3D:
	return (actor.global_transform.affine_inverse() * holder.global_transform).orthonormalized()


func hand(side: String) -> Vector3:
	return actor.bone_at(actor.skeleton.find_bone(held.get_found_bones()[side + "Hand"])).origin
