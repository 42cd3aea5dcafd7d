extends "controls.gd"
## Changing items, aiming, firing and swinging.
##
## What an item does is the game's business. Here it follows from the hold, as in USES_BY_HOLD, and
## metadata of the same name on the config overrides it.

const PlayerCamera := preload("player_camera.gd")
const Shot := preload("shot.gd")
const SHOT := preload("../parts/shot.tscn")
const RANGE := 120.0
## The world, the mounts and the targets.
const HIT_MASK := 1 | 4 | Shot.TARGET_LAYER
const SWING_DELAY := 0.25
const USES_BY_HOLD: Dictionary[int, Dictionary] = {
	NativeFirstPersonItemConfig.HOLD_PISTOL: {&"fire_interval": 0.28, &"reload": &"pistol_reload"},
	NativeFirstPersonItemConfig.HOLD_RIFLE:
	{&"fire_interval": 0.13, &"kick": 0.6, &"reload": &"rifle_reload"},
	NativeFirstPersonItemConfig.HOLD_SHOULDER: {&"fire_interval": 1.0, &"kick": 2.0},
	NativeFirstPersonItemConfig.HOLD_MELEE: {&"swing": &"swing"},
}

@export var camera: PlayerCamera
## What the other hand can take.
@export var off_hand_item: NativeFirstPersonItemConfig

var _cooldown := 0.0

@onready var _held: HeldItemComponent = $"../HeldItemComponent"


func _ready() -> void:
	_held.item_changed.connect(_wait_for_draw)


func _unhandled_input(event: InputEvent) -> void:
	if not is_enabled():
		return
	if event.is_action_pressed(&"next_item"):
		var items := _held.equippable_items.filter(
			func(item: NativeFirstPersonItemConfig) -> bool: return item != _held.off_hand_item
		)
		var next := items.find(_held.item) + 1
		_held.item = items[next] if next < items.size() else null
	elif event.is_action_pressed(&"off_hand") and _held.item != off_hand_item:
		_held.off_hand_item = null if _held.off_hand_item else off_hand_item
	elif event.is_action_pressed(&"reload") and can(&"reload") and _cooldown <= 0.0:
		_held.play_action(_get_use(&"reload"))


func _physics_process(delta: float) -> void:
	_cooldown -= delta
	_held.aiming = holds(&"aim") and can(&"fire_interval")
	var is_busy := _held.get_action_animation() or _held.has_tag(&"State.Sprinting")
	if not holds(&"fire") or _cooldown > 0.0 or is_busy:
		return
	if can(&"fire_interval"):
		_cooldown = _get_use(&"fire_interval")
		shoot(camera.get_item_muzzle(), 1.0)
		_held.kick(_get_use(&"kick", 1.0))
	elif can(&"swing") and _held.play_action(_get_use(&"swing")):
		create_tween().tween_callback(_strike.rpc).set_delay(SWING_DELAY)


## Whether the item in the hand has this use.
func can(use: StringName) -> bool:
	return _held.item != null and not _held.is_stowed() and _get_use(use)


## Fires from [param muzzle] at whatever is under the crosshair.
func shoot(muzzle: Vector3, size: float) -> void:
	var forward := -camera.global_basis.z
	var start := camera.global_position + forward * forward.dot(muzzle - camera.global_position)
	var ray := PhysicsRayQueryParameters3D.create(start, start + forward * RANGE, HIT_MASK)
	ray.collide_with_areas = true
	var hit := player.get_world_3d().direct_space_state.intersect_ray(ray)
	_show_shot.rpc(muzzle, hit.get("position", ray.to), size)


func _get_use(use: StringName, fallback: Variant = false) -> Variant:
	var usual: Dictionary = USES_BY_HOLD.get(_held.item.hold_style, {})
	return _held.item.get_meta(use, usual.get(use, fallback))


func _wait_for_draw(item: NativeFirstPersonItemConfig, old: NativeFirstPersonItemConfig) -> void:
	_cooldown = (item.draw_time if item else 0.0) + (old.put_away_time if old else 0.0)


## The addon sends the aim, the recoil and the clips. Tracers and hits are the game's to send.
@rpc("call_local")
func _show_shot(from: Vector3, to: Vector3, size: float) -> void:
	var shot: Shot = SHOT.instantiate()
	player.add_child(shot)
	shot.fly(from, to, size)


@rpc("call_local", "reliable")
func _strike() -> void:
	var ahead := Vector3.FORWARD.rotated(Vector3.UP, player.look.x)
	Shot.hit_targets(player, player.to_global(Vector3.UP * 1.3) + ahead * 0.8, 0.6)
