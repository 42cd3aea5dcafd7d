extends SceneTree
## Renders the first-person view. With no arguments, it makes the manual's pictures of it.
##
## Otherwise each argument is a sheet: FILE=RIGS:ITEMS:STATES[:WIDTHxCOLUMNS], with lists joined by
## "+". A state joins any of these with ",": run, sprint, strafe, turn, aim, wall, left, torch,
## classic, side (seen by others), a pitch in degrees and yaw=DEGREES. A name from `STRIPS` makes a
## filmstrip. With drive in the first state, the whole sheet is seen from a car's seat.

const Sheet := preload("sheet.gd")
const Models := preload("models.gd")
const Holds := preload("holds.gd")
const Shooter := preload("../support/shooter.gd")

const MANUAL: Array[String] = [
	"view-sights.jpg=show:pistol+rifle:stand+aim+sprint:320x3",
	"view-rigs.jpg=show+quaternius+m2m+kaykit:blaster+crossbow:stand+aim:250x4",
	"view-body.jpg=show:rifle:-70+-88+run,-80:320x3",
	"view-seat.jpg=show:pistol:drive,-12+aim+yaw=-50,-15:320x3",
	"view-recoil.jpg=show:rifle:kick+kick,side:220x5",
	"view-wall.jpg=show:rifle+pistol:wall+wall,side:250x4",
]
## For each kind of filmstrip, the frames that are kept.
const STRIPS := {
	"kick": [0, 2, 4, 8, 20],
	"raise": [0, 3, 6, 9, 13],
	"draw": [4, 8, 29, 32, 38],
	"second": [0, 5, 8, 13, 20],
	"steps": [0, 9, 18, 27, 36],
	"jump": [6, 40, 58, 63, 80],
}
## Each rig's clips for standing and for running, and its eyes' height.
const RIGS := {
	"show": ["idle", "run", 1.62],
	"quaternius": ["Idle_Loop", "Jog_Fwd_Loop", 1.66],
	"m2m": ["Idle Listening", "Run Anime", 1.66],
	"kaykit": ["Idle", "Running_A", 1.6],
}

var _sheet: Sheet
var _stage: SubViewport
var _observer: Camera3D
var _wall: StaticBody3D
var _has_captions := true


func _initialize() -> void:
	# A sheet draws before the frame's end, which is when interpolated nodes would get their places.
	physics_interpolation = false
	Sheet.add_stage(root)
	root.disable_3d = true
	_add_scenery()
	var jobs := OS.get_cmdline_user_args()
	if jobs.is_empty():
		_has_captions = false
		var folder := ProjectSettings.globalize_path("res://../docs/images/").simplify_path()
		for job in MANUAL:
			jobs.append(folder.path_join(job))
	await process_frame
	for job in jobs:
		await _make_sheet(job.get_slice("=", 0), job.split("=", true, 1)[1].split(":"))
	quit()


func _make_sheet(path: String, lists: PackedStringArray) -> void:
	var size := (lists[3] if lists.size() > 3 else "400x4").split("x")
	_sheet = Sheet.new()
	_sheet.tile = Vector2i(int(size[0]), roundi(int(size[0]) * 9.0 / 16.0))
	_sheet.columns = int(size[1])
	root.add_child(_sheet)
	_observer = _sheet.add_camera()
	_stage = _observer.get_parent()
	_add_crosshair()
	for rig in lists[0].split("+"):
		var shooter := Shooter.new(_stage, _model(rig), Vector3(0, RIGS[rig][2], -0.1))
		if "drive" in lists[2]:
			await _get_in(shooter)
		for kind in lists[1].split("+"):
			for state in lists[2].split("+"):
				await _film(shooter, rig, kind, state.split(","))
		shooter.free()
	_sheet.save(path)
	_sheet.free()


func _film(shooter: Shooter, rig: String, kind: String, state: PackedStringArray) -> void:
	var caption := "%s %s %s" % [rig, kind, ",".join(state)] if _has_captions else ""
	await _prepare(shooter, rig, kind, state)
	var kept: Array = [0]
	for strip: String in STRIPS:
		kept = STRIPS[strip] if strip in state else kept
	for frame: int in kept[-1] + 1:
		if frame in kept:
			Sheet.aim(_observer, shooter.position + Vector3(0, 1.3, -0.2), Vector3(1, 0.1, 0), 1.2)
			shooter.camera.force_update_transform()
			await _sheet.shoot(caption if frame == kept[0] else "%d ms" % (frame * 1000.0 / 60.0))
		if frame == 0:
			_act(shooter, state)
		await process_frame


func _prepare(shooter: Shooter, rig: String, kind: String, state: PackedStringArray) -> void:
	var held := shooter.held
	var player: AnimationPlayer = shooter.model.find_children("*", "AnimationPlayer")[0]
	var is_running := "run" in state or "sprint" in state or "steps" in state
	var clip: String = RIGS[rig][int(is_running or "strafe" in state)]
	player.get_animation(clip).loop_mode = Animation.LOOP_LINEAR
	player.play(clip, 0.0)
	if held.off_hand_item or held.item and held.item.put_away_time > 0.0:
		held.item = null
		held.off_hand_item = null
		for frame in 45:
			await process_frame
	held.left_handed = "left" in state
	held.item = _item(kind, state)
	held.off_hand_item = Holds.item_named("torch") if "torch" in state else null
	held.aiming = "aim" in state
	held.tags = ["State.Sprinting"] if "sprint" in state else []
	shooter.wish = Vector3(5.0 * int("strafe" in state), 0, -5.0 * int(is_running))
	shooter.turn_speed = 3.0 * int("turn" in state)
	if not shooter.is_carried:
		shooter.basis = Basis(Vector3.UP, -shooter.turn_speed / 2)
		shooter.position = -shooter.wish / 2
	shooter.camera.rotation = Vector3.ZERO
	for word in state:
		if word.is_valid_float():
			shooter.camera.rotation_degrees.x = word.to_float()
		elif word.begins_with("yaw="):
			shooter.camera.rotation_degrees.y = word.trim_prefix("yaw=").to_float()
	_wall.position = Vector3(0, 1.2, -0.7) if "wall" in state else Vector3(0, -9, 0)
	(_observer if "side" in state else shooter.camera).make_current()
	held.aim_pitch = shooter.camera.rotation.x
	_stage.get_node(^"Crosshair").set(&"visible", "side" not in state)
	for frame in 30:
		await process_frame


func _get_in(shooter: Shooter) -> void:
	var parts := Models.mount("car")
	var rider := RiderComponent.new()
	(parts[1] as MountSeat3D).item_policy = MountSeat3D.ITEMS_ALLOW
	root.add_child(parts[0])
	shooter.tree_exited.connect(parts[0].queue_free)
	shooter.add_child(rider)
	shooter.is_carried = true
	var request := MountRequest.new()
	request.seat = parts[1]
	request.instant = true
	rider.request_mount_with_options(request)
	for frame in 40:
		await process_frame
	var head := shooter.skeleton.find_bone(shooter.held.get_found_bones()[&"Head"])
	shooter.camera.global_position = shooter.pose.in_world(head).origin + Vector3(0, 0.08, -0.08)


func _act(shooter: Shooter, state: PackedStringArray) -> void:
	if "kick" in state:
		shooter.held.kick()
	if "raise" in state:
		shooter.held.aiming = true
	if "jump" in state:
		shooter.velocity.y = 4.5
	if "draw" in state:
		shooter.held.item = _item("pistol", state)
	if "second" in state:
		shooter.held.off_hand_item = _item("torch", ["draw"])


func _item(kind: String, state: PackedStringArray) -> NativeFirstPersonItemConfig:
	var item := Holds.item_named(kind)
	if item == null:
		return null
	if "classic" in state:
		item.first_person_attach = NativeFirstPersonItemConfig.ATTACH_CAMERA
	item.draw_time = 0.3 * int("draw" in state)
	item.put_away_time = item.draw_time
	item.feel = item.feel if item.feel else ItemFeel.new()
	return item


func _model(rig: String) -> Node3D:
	match rig:
		"show":
			var path := "res://addons/ride_and_wield/starter/art/humanoid/humanoid.tscn"
			return load(path).instantiate()
		"m2m":
			return Models.shared("m2m_human/human-addon-animations.glb")
	return Models.humanoid(rig)


func _add_crosshair() -> void:
	var dot := ColorRect.new()
	dot.name = "Crosshair"
	dot.color = Color.RED
	dot.size = Vector2(2, 2)
	dot.position = Vector2(_sheet.tile) / 2.0 - Vector2.ONE
	_stage.add_child(dot)


## A wall that can be moved in, and a few blocks that show where the camera looks.
func _add_scenery() -> void:
	_wall = _block(Vector3(1.6, 2.4, 0.5), Vector3.ZERO, Color("b9a48c"))
	for index in 5:
		var at := Vector3(index * 5.0 - 9.0, 1.0, -16.0 + index % 2 * 3.0)
		_block(Vector3(2.0, 2.0 + index % 3 * 2.0, 2.0), at, Color("a9b4bd"))


func _block(size: Vector3, at: Vector3, color: Color) -> StaticBody3D:
	var body := StaticBody3D.new()
	var shape := CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	shape.shape.size = size
	var mesh := MeshInstance3D.new()
	mesh.mesh = BoxMesh.new()
	mesh.mesh.size = size
	mesh.mesh.material = StandardMaterial3D.new()
	mesh.mesh.material.albedo_color = color
	body.add_child(shape)
	body.add_child(mesh)
	body.position = at
	root.add_child(body)
	return body
