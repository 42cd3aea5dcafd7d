extends SceneTree
## Renders holds. With no arguments, it makes the pictures of holds.md and first-item.md.
##
## Otherwise each argument is a sheet: FILE=RIGS:ITEMS:STATES:VIEWS[:SIZE], with lists joined by
## "+". There is a column for each rig, item and state, and a row for each view. A state is any of
## stand, run, sprint, aim, left, clip, torch (in the off hand) and, last, a pitch in degrees,
## joined by ",".

const Sheet := preload("sheet.gd")
const Models := preload("models.gd")
const Items := preload("../support/hold_items.gd")

const STARTER := "res://addons/ride_and_wield/starter/%s.tres"
const RIGS := "show+quaternius+m2m+kaykit"
const MANUAL: Array[String] = [
	"first-item.jpg=show:pistol:stand+aim+sprint:quarter:220x300",
	"holds-styles.jpg=show:pistol+rifle+torch+sword+launcher+crate:stand:quarter:180x260",
	"holds-positions.jpg=show:rifle:stand+aim+sprint+aim,50+aim,-50+left:quarter:180x260",
	"holds-blaster.jpg=%s:blaster:stand+run+aim:quarter:170x220" % RIGS,
	"holds-crossbow.jpg=%s:crossbow:stand+run+aim:quarter:170x220" % RIGS,
	"holds-grips.jpg=show:pistol+rifle+sword:stand:hand+palm:260x200",
]
## For each view: the direction to the camera, and the metres seen. A close one looks at the hands.
const VIEWS := {
	"quarter": [Vector3(1, 0.2, -0.9), 2.25],
	"other": [Vector3(-1, 0.2, -0.7), 2.25],
	"side": [Vector3(1, 0.05, 0), 1.4],
	"far": [Vector3(-1, 0.05, 0), 1.4],
	"front": [Vector3(0.1, 0.1, -1), 1.4],
	"back": [Vector3(0.5, 0.35, 1), 1.4],
	"bust": [Vector3(1, 0.1, -0.25), 1.01],
	"left": [Vector3(-1, 0.1, -0.45), 1.01],
	"top": [Vector3(0, 1, 0.02), 1.4],
	"hand": [Vector3(1, 0.25, -0.35), 0.45],
	"palm": [Vector3(-1, 0.15, -0.45), 0.45],
}
## Each rig's clips for standing, for running, and for holding a gun if it has one.
const CLIPS := {
	"show": ["idle", "run"],
	"quaternius": ["Idle_Loop", "Jog_Fwd_Loop", "Pistol_Idle_Loop"],
	"m2m": ["Idle Listening", "Run Anime"],
	"kaykit": ["Idle", "Running_A", "2H_Ranged_Aiming"],
}

var _actors: Dictionary[String, Node3D] = {}


func _initialize() -> void:
	Sheet.add_stage(root)
	var sun: Node3D = root.find_children("*", "DirectionalLight3D", false, false)[0]
	sun.rotation = Vector3(-0.8, 2.6, 0)
	var jobs := OS.get_cmdline_user_args()
	if jobs.is_empty():
		var folder := ProjectSettings.globalize_path("res://../docs/images/").simplify_path()
		for job in MANUAL:
			jobs.append(folder.path_join(job))
	await process_frame
	for job in jobs:
		await _make_sheet(job.get_slice("=", 0), job.get_slice("=", 1).split(":"))
	quit()


func _make_sheet(path: String, lists: PackedStringArray) -> void:
	var sheet := Sheet.new()
	var size := (lists[4] if lists.size() > 4 else "250x270").split("x")
	sheet.tile = Vector2i(int(size[0]), int(size[1]))
	sheet.columns = int(size[2]) if size.size() > 2 else 6
	root.add_child(sheet)
	var cameras := {}
	for view in lists[3].split("+"):
		cameras[view] = sheet.add_camera()
	for rig in lists[0].split("+"):
		for kind in lists[1].split("+"):
			for state in lists[2].split("+"):
				var actor := _actor(rig)
				await _pose(actor, rig, item_named(kind), state.split(","))
				for view: String in cameras:
					_aim(cameras[view], view, actor, 1.25 if rig == "kaykit" else 1.0)
				await sheet.shoot("" if path.contains("docs") else "%s %s %s" % [rig, kind, state])
	sheet.save(path)
	sheet.free()


func _aim(camera: Camera3D, view: String, actor: Node3D, zoom: float) -> void:
	var height: float = VIEWS[view][1]
	var target := Vector3(0, 1.05 * zoom, -0.15) if height > 2.0 else Vector3(0, 1.4, -0.25)
	if height < 1.0:
		var held: HeldItemComponent = actor.get_node(^"Held")
		var grips := held.item.main_grip.position
		if held.item.off_grip:
			grips = grips.lerp(held.item.off_grip.position, 0.4)
		target = (held.get_world_item().get_parent() as Node3D).global_transform * grips
	Sheet.aim(camera, target, VIEWS[view][0], height * (zoom if height > 2.0 else zoom * zoom))


func _pose(
	actor: Node3D, rig: String, item: NativeFirstPersonItemConfig, state: PackedStringArray
) -> void:
	var held: HeldItemComponent = actor.get_node(^"Held")
	var player: AnimationPlayer = actor.find_children("*", "AnimationPlayer", true, false)[0]
	var is_running := "run" in state or "sprint" in state
	held.left_handed = "left" in state
	if "clip" in state:
		item.hold_style = NativeFirstPersonItemConfig.HOLD_CLIP
		item.fallback_animation_name = CLIPS[rig][2]
	held.item = item
	held.off_hand_item = item_named("torch") if "torch" in state else null
	held.aiming = "aim" in state
	held.tags = ["State.Sprinting"] if "sprint" in state else []
	held.aim_pitch = deg_to_rad(state[-1].to_float())
	player.play(CLIPS[rig][int(is_running)], 0.0)
	player.seek(0.0)
	for frame in 24:
		await process_frame


## The starter's item of that name, or else one of the tests'. It takes no time to draw. A name that
## ends in 1 has no off grip.
static func item_named(kind: String) -> NativeFirstPersonItemConfig:
	var item: NativeFirstPersonItemConfig
	match kind.trim_suffix("1"):
		"none":
			return null
		"blaster":
			item = Items.blaster(Models.shared(Items.BLASTER))
		"crossbow":
			item = Items.crossbow(Models.shared(Items.CROSSBOW))
		var other when ResourceLoader.exists(STARTER % other):
			item = load(STARTER % other).duplicate()
		var other:
			item = Items.simple(other)
	item.draw_time = 0.0
	item.put_away_time = 0.0
	if kind.ends_with("1"):
		item.off_grip = null
	return item


## Shows that rig's actor alone.
func _actor(rig: String) -> Node3D:
	if rig not in _actors:
		var actor := Node3D.new()
		var model := _model(rig)
		model.rotation.y = PI
		actor.add_child(model)
		var held := HeldItemComponent.new()
		held.name = "Held"
		actor.add_child(held)
		root.add_child(actor)
		_actors[rig] = actor
	for other in _actors:
		_actors[other].visible = other == rig
	return _actors[rig]


func _model(rig: String) -> Node3D:
	match rig:
		"show":
			return (
				load("res://addons/ride_and_wield/starter/art/humanoid/humanoid.tscn").instantiate()
			)
		"m2m":
			return Models.shared("m2m_human/human-addon-animations.glb")
	return Models.humanoid(rig)
