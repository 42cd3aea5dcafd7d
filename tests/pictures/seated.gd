extends SceneTree
## Films what a body does in its seat, with a row for each rig and view.
##
##     cargo xtask pictures seated  # the pictures of the manual
##     cargo xtask pictures seated -- --out=/tmp/strips --rigs=show+m2m steer slump:bench
##
## Each job is `SCENE[:MOUNT[:VIEW+VIEW]]`, with the scenes below and the names in `models.gd`.

const Models := preload("models.gd")
const Sheet := preload("sheet.gd")

const MANUAL: PackedStringArray = [
	"steer:car:driver", "brake:car:side", "rear:stallion:side", "slump:car:side", "walk"
]
const WALKS: PackedStringArray = ["walk", "walk_clip", "arrive"]
const COLUMNS := 10
## For each scene: its usual mount and views, its seconds, and the metres that a camera sees.
const SCENES := {
	steer = ["car", "driver+front", 1.5, 1.15],
	spin = ["car", "driver", 0.6, 1.15],
	hands = ["car", "hands+front", 1.5, 0.65],
	grip = ["motorcycle", "hands+front", 0.5, 0.9],
	pistol = ["car", "driver+front", 1.5, 1.2],
	board = ["car", "quarter", 2.4, 2.2],
	walk = ["car", "side", 1.05, 2.3],
	walk_clip = ["car", "side", 1.05, 2.3],
	arrive = ["car", "quarter", 1.2, 2.3],
	brake = ["car", "side", 1.8, 1.5],
	corner = ["car", "front", 2.2, 1.5],
	gallop = ["stallion", "side", 0.6, 2.6],
	rear = ["stallion", "side", 2.2, 3.6],
	slump = ["car", "side+front", 1.35, 1.6],
	recover = ["car", "side", 0.9, 1.6],
	roll = ["car", "front", 4.5, 2.2],
	flinch = ["car", "side", 0.45, 1.6],
}
const VIEWS := {
	side = Vector3(-1, 0.1, 0),
	front = Vector3(-0.15, 0.3, -1),
	quarter = Vector3(-1, 0.3, -0.7),
	driver = Vector3(-1, 0.7, 0.45),
	hands = Vector3(-0.6, 0.9, 0.5),
}
## Each rig has a mount of its own, this far from the next.
const APART := 18.0

var _options := {
	out = ProjectSettings.globalize_path("res://../docs/images"), rigs = "show", size = "160x200"
}
var _places: Array[Place] = []


class Place:
	var mount: Node3D
	var seat: MountSeat3D
	var wheel: Node3D
	var actor := Node3D.new()
	var rider := RiderComponent.new()
	var model: Node3D
	var start: Transform3D
	var cameras: Dictionary[String, Camera3D] = {}


func _initialize() -> void:
	_run.call_deferred()


func _run() -> void:
	physics_interpolation = false
	Sheet.add_stage(root, false)
	var jobs := PackedStringArray()
	for word in OS.get_cmdline_user_args():
		if word.begins_with("--"):
			_options[word.trim_prefix("--").get_slice("=", 0)] = word.get_slice("=", 1)
		else:
			jobs.append(word)
	for job in jobs if jobs else MANUAL:
		var parts := (job + "::").split(":")
		var usual: Array = SCENES[parts[0]]
		var file := job.replace(":", "-") + ".png" if jobs else "seat-%s.jpg" % parts[0]
		var views: String = parts[2] if parts[2] else usual[1]
		await _film(parts[0], parts[1] if parts[1] else usual[0], views.split("+"), file)
	quit()


func _film(scene: String, kind: String, views: PackedStringArray, file: String) -> void:
	var sheet := Sheet.new()
	sheet.tile = Vector2i(
		int(_options.size.get_slice("x", 0)), int(_options.size.get_slice("x", 1))
	)
	root.add_child(sheet)
	for who: String in _options.rigs.split("+"):
		var place := _add_place(who, kind, scene)
		for view in views:
			place.cameras[view] = sheet.add_camera()
	var apart := maxi(roundi(SCENES[scene][2] * 60.0 / (COLUMNS - 1)), 1)
	for frame in range(-120, apart * (COLUMNS - 1) + 1):
		await process_frame
		for place in _places:
			_act(place, scene, frame)
			_aim(place, scene)
		if frame >= 0 and frame % apart == 0:
			await sheet.shoot("%.2f s" % (frame / 60.0))
	sheet.save(_options.out.path_join(file))
	for place in _places:
		place.actor.free()
		place.mount.free()
	_places.clear()
	sheet.free()


func _add_place(who: String, kind: String, scene: String) -> Place:
	var place := Place.new()
	var parts := Models.mount(kind)
	place.mount = parts[0]
	place.seat = parts[1]
	place.mount.position += Vector3(APART, 0, APART) * (_places.size() - 1.5)
	place.mount.set_script(null)
	root.add_child(place.mount)
	place.start = place.mount.transform
	place.seat.body_sway = 1.0
	place.seat.hand_grip = 1.0
	place.seat.keep_upright = 0.8 if place.seat.posture == MountSeat3D.POSTURE_STRADDLE else 0.0
	if kind in ["car", "cab"]:
		_open_up(place)
	place.model = Models.humanoid(who)
	place.model.scale *= 0.7 if who == "kaykit" else 1.0
	place.actor.add_child(place.model)
	place.actor.add_child(place.rider)
	place.rider.transition_style = RiderComponent.STYLE_NATURAL
	root.add_child(place.actor)
	place.actor.global_transform = parts[2].global_transform
	if scene in WALKS:
		place.actor.position.z += 3.2 if scene == "arrive" else 8.0
		place.actor.rotation.y = 0.0
	if scene == "walk_clip":
		_give_walk(place)
	if scene == "pistol":
		_give_pistol(place)
	_places.append(place)
	return place


## Leaves only a seat and a floor, and adds a wheel with one mark on its rim.
func _open_up(place: Place) -> void:
	for mesh: MeshInstance3D in place.mount.find_children("*", "MeshInstance3D", true, false):
		mesh.visible = false
	var floor_height := place.seat.left_foot_target.position.y - 0.11
	var brown := Color(0.5, 0.33, 0.2)
	_add_box(place.seat, Vector3(0.55, 0.14, 0.5), Vector3(0, -0.18, -0.05), brown)
	_add_box(place.seat, Vector3(0.5, 0.55, 0.08), Vector3(0, 0.15, 0.22), brown)
	_add_box(place.seat, Vector3(0.7, 0.04, 1.3), Vector3(0, floor_height, -0.3), Color.GRAY)
	var column := Node3D.new()
	column.position = Vector3(0, 0.34, -0.45)
	column.rotation.x = -0.4
	place.seat.add_child(column)
	place.wheel = Node3D.new()
	column.add_child(place.wheel)
	var dark := Color(0.17, 0.17, 0.19)
	_add_box(place.wheel, Vector3(0.35, 0.04, 0.015), Vector3.ZERO, dark)
	_add_box(place.wheel, Vector3(0.025, 0.04, 0.04), Vector3(0, 0.18, 0), Color.YELLOW)
	var rim := _add_box(place.wheel, Vector3.ONE, Vector3.ZERO, dark)
	var torus := TorusMesh.new()
	torus.inner_radius = 0.164
	torus.outer_radius = 0.196
	torus.rings = 24
	torus.ring_segments = 8
	rim.mesh = torus
	rim.rotation.x = PI / 2.0
	place.seat.steering_wheel = place.wheel


func _add_box(parent: Node, size: Vector3, at: Vector3, color: Color) -> MeshInstance3D:
	var box := MeshInstance3D.new()
	box.mesh = BoxMesh.new()
	box.mesh.size = size
	box.material_override = StandardMaterial3D.new()
	box.material_override.albedo_color = color
	box.position = at
	parent.add_child(box)
	return box


func _give_walk(place: Place) -> void:
	var mixer: AnimationPlayer = place.model.get_node_or_null("AnimationPlayer")
	for clip: String in ["walk", "Walk_Loop", "Walking_A"]:
		if mixer and mixer.has_animation(clip):
			var entry := MountAnimationEntry.new()
			entry.phase_tag = MountTags.phase_approach()
			entry.animation_name = clip
			place.rider.animation_set = MountAnimationSet.new()
			place.rider.animation_set.entries = [entry]


func _give_pistol(place: Place) -> void:
	var item := NativeFirstPersonItemConfig.new()
	item.world_mesh = load("res://addons/ride_and_wield/starter/art/meshes/pistol.res")
	item.first_person_mesh = item.world_mesh
	item.hold_style = NativeFirstPersonItemConfig.HOLD_ONE_HAND
	var held := HeldItemComponent.new()
	place.actor.add_child(held)
	held.equip(item)
	place.seat.item_policy = MountSeat3D.ITEMS_ALLOW


## The filming starts at frame 0, and the frames before it let things settle.
func _act(place: Place, scene: String, frame: int) -> void:
	var time := maxf(frame / 60.0, 0.0)
	if frame == (0 if scene == "board" else -70 if scene in WALKS else -118):
		var request := MountRequest.new()
		request.seat = place.seat
		request.approach = scene in WALKS
		request.instant = scene != "board" and not request.approach
		place.rider.request_mount_with_options(request)
	match scene:
		"steer", "hands", "pistol":
			place.wheel.rotation.z = -5.0 * (time - 0.15 * (1.0 - exp(-time / 0.15)))
		"spin":
			place.wheel.rotation.z = 20.0 * frame / 60.0
		"brake":
			var braked := minf(time, 1.0)
			var way := 9.81 * (minf(frame / 60.0, 1.0) - braked * braked / 2.0)
			place.mount.position.z = place.start.origin.z - way
		"corner":
			var rate := 0.8 * smoothstep(0.0, 0.3, time) - 1.6 * smoothstep(1.0, 1.5, time)
			place.mount.rotate_y(rate / 60.0)
			place.mount.translate(Vector3.FORWARD * 10.0 / 60.0)
			place.wheel.rotation.z = rate * 1.2
		"gallop", "rear":
			if frame == (-100 if scene == "gallop" else 0):
				Models.Cast.loop(place.mount, "Run" if scene == "gallop" else "Rear")
		"slump":
			place.rider.incapacitated = frame >= 0
		"recover":
			place.rider.incapacitated = frame < 0 and frame > -110
		"roll":
			place.rider.incapacitated = frame > -110
			place.mount.position.y = 1.6
			place.mount.rotation.z = TAU * time / 5.0
		"flinch":
			if frame == 0 and place.model.has_node("AnimationPlayer"):
				var mixer: AnimationPlayer = place.model.get_node("AnimationPlayer")
				var hits := ["Hit_Chest", "Hit_A", "jump"].filter(mixer.has_animation)
				place.rider.play_seated(hits.front() if hits else null)


func _aim(place: Place, scene: String) -> void:
	var is_animal := place.seat.get_parent() is BoneAttachment3D
	var heading := Basis(Vector3.UP, place.mount.rotation.y - place.start.basis.get_euler().y)
	var height := 1.05 if place.seat.alignment == MountSeat3D.ALIGN_FEET else 0.25
	var target := place.seat.to_global(Vector3(0, height, -0.2))
	if is_animal:
		target = place.mount.position + Vector3.UP * 1.75
	if scene in WALKS:
		target = place.actor.position + Vector3.UP * 0.95
	elif scene == "board":
		target += Vector3(-0.4, 0.1, 0)
	for view: String in place.cameras:
		var is_close: bool = SCENES[scene][3] < 1.0
		var offset := Vector3(0, 0.1, -0.22) if is_close else Vector3.ZERO
		Sheet.aim(place.cameras[view], target + offset, heading * VIEWS[view], SCENES[scene][3])
