extends SceneTree
## Renders holsters, draws and off-hand items. With no arguments, it makes the pictures of
## docs/item-slots.md.
##
## Otherwise each argument is a sheet: FILE=RIGS:SCENES:VIEWS[:SIZE], with lists joined by "+". A
## scene is any of these, joined by ",": run, left, aim, drive, ride, an item to carry, main.ITEM,
## off.ITEM, and to.ITEM or offto.ITEM for a filmstrip of that equip. The item "none" is no item.

const Sheet := preload("sheet.gd")
const Models := preload("models.gd")
const Items := preload("../support/hold_items.gd")
const Holds := preload("holds.gd")

const HOLSTERS := {"pistol": 2, "blaster": 2, "sword": 3, "torch": 0}
const FRAMES_IN_STRIP := 10
const MANUAL: Array[String] = [
	"slots-seats.jpg=show:drive,aim,main.pistol+ride,aim,main.rifle:above:400x280x2",
	"slots-holsters.jpg=%s:rifle,pistol,sword:behind+other:200x250x4" % Holds.RIGS,
	"slots-draw.jpg=show:rifle,pistol,main.pistol,to.rifle:quarter:130x230x10",
	(
		"slots-off-hand.jpg=%s:main.sword,off.torch+main.pistol,off.pistol:quarter:200x240x4"
		% Holds.RIGS
	),
]
## The direction to each view's camera.
const VIEWS := {
	"quarter": Vector3(1, 0.2, -0.8),
	"other": Vector3(-1, 0.2, -0.7),
	"behind": Vector3(0.7, 0.2, 1),
	"above": Vector3(1, 0.6, 0.35),
	"back": Vector3(0, 0.1, 1),
	"front": Vector3(0, 0.1, -1),
	"side": Vector3(1, 0.05, 0),
	"far": Vector3(-1, 0.05, 0),
}

var _items: Dictionary[String, NativeFirstPersonItemConfig] = {}


func _initialize() -> void:
	physics_interpolation = false
	Sheet.add_stage(root)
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
	var size := (lists[3] if lists.size() > 3 else "190x250x10").split("x")
	sheet.tile = Vector2i(int(size[0]), int(size[1]))
	sheet.columns = int(size[2])
	root.add_child(sheet)
	var cameras := {}
	for view in lists[2].split("+"):
		cameras[view] = sheet.add_camera()
	for scene in lists[1].split("+"):
		for rig in lists[0].split("+"):
			var zoom := 1.25 if rig == "kaykit" else 1.0
			for view: String in cameras:
				Sheet.aim(cameras[view], Vector3(0, 1.08 * zoom, -0.08), VIEWS[view], 2.1 * zoom)
			var actor := _actor(rig, "run" in scene.split(","))
			await _shoot(sheet, actor.get_node(^"Held"), scene.split(","))
			actor.free()
	sheet.save(path)
	sheet.free()


func _shoot(sheet: Sheet, held: HeldItemComponent, scene: PackedStringArray) -> void:
	var carried := []
	var next := {}
	held.left_handed = "left" in scene
	if "drive" in scene or "ride" in scene:
		_board(held, "DriverSeat" if "drive" in scene else "PassengerSeat")
	held.aiming = "aim" in scene
	for word in scene:
		var property := "off_hand_item" if word.begins_with("off") else "item"
		if "to." in word:
			next[property] = _item(word.get_slice(".", 1))
		elif "." in word:
			held.set(property, _item(word.get_slice(".", 1)))
		elif word not in ["run", "left", "aim", "drive", "ride"]:
			carried.append(_item(word))
	held.carried_items = carried
	await _wait(50)
	if next.is_empty():
		await sheet.shoot()
		return
	var seconds := 0.0
	for property: String in next:
		var old: NativeFirstPersonItemConfig = held.get(property)
		var rise: float = next[property].draw_time if next[property] else 0.3
		seconds = maxf(seconds, rise + (old.put_away_time if old else 0.0))
		held.set(property, next[property])
	for moment in FRAMES_IN_STRIP:
		await sheet.shoot()
		await _wait(ceili(seconds * 60.0 / (FRAMES_IN_STRIP - 1)))


func _board(held: HeldItemComponent, seat_name: String) -> void:
	var truck := Models.mount("truck")[0]
	var request := MountRequest.new()
	request.seat = truck.get_node(seat_name)
	request.seat.item_policy = MountSeat3D.ITEMS_ALLOW
	request.instant = true
	# The seat goes where a standing character would be.
	truck.position = Vector3(0, 0.85, 0.1) - request.seat.position
	root.add_child(truck)
	held.tree_exited.connect(truck.queue_free)
	var rider := RiderComponent.new()
	held.add_sibling(rider)
	rider.request_mount_with_options(request)
	held.aim_yaw = -0.7


func _wait(frames: int) -> void:
	for frame in frames:
		await process_frame


func _item(kind: String) -> NativeFirstPersonItemConfig:
	if kind == "none" or kind in _items:
		return _items.get(kind)
	var item: NativeFirstPersonItemConfig
	if ResourceLoader.exists(Holds.STARTER % kind):
		item = load(Holds.STARTER % kind)
	else:
		match kind:
			"blaster":
				item = Items.blaster(Models.shared(Items.BLASTER))
			"crossbow":
				item = Items.crossbow(Models.shared(Items.CROSSBOW))
			_:
				item = Items.simple("sword" if kind == "longsword" else kind)
		item.draw_time = 0.45
		item.put_away_time = 0.4
		item.holster = HOLSTERS.get(kind, NativeFirstPersonItemConfig.HOLSTER_BACK)
	_items[kind] = item
	return item


func _actor(rig: String, is_running: bool) -> Node3D:
	var model: Node3D
	match rig:
		"show":
			model = (
				load("res://addons/ride_and_wield/starter/art/humanoid/humanoid.tscn").instantiate()
			)
		"m2m":
			model = Models.shared("m2m_human/human-addon-animations.glb")
		_:
			model = Models.humanoid(rig)
	model.rotation.y = PI
	var actor := Node3D.new()
	actor.add_child(model)
	var held := HeldItemComponent.new()
	held.name = "Held"
	actor.add_child(held)
	root.add_child(actor)
	var player: AnimationPlayer = actor.find_children("*", "AnimationPlayer", true, false)[0]
	var clip: String = Holds.CLIPS[rig][int(is_running)]
	player.get_animation(clip).loop_mode = Animation.LOOP_LINEAR
	player.play(clip, 0.0)
	return actor
