extends TestCase
## A base for tests of sights and feel: a first-person player on solid ground.

const Cast := preload("res://support/cast.gd")
const Items := preload("res://support/hold_items.gd")
const Rigs := preload("res://support/rigs.gd")
const Shooter := preload("res://support/shooter.gd")
const StandIns := preload("res://support/stand_ins.gd")
const Wielder := preload("res://support/wielder.gd")

const RATES: Array[int] = [30, 60, 240]
## The ways in which an item can be shown, for `equip()`.
const WAYS: Array[String] = ["hold", "clip", "camera"]
const SIGHT := Vector3(0.004, 0.11, 0.02)

var actor: Shooter
var held: HeldItemComponent
var rate := 60


func before_each() -> void:
	block(Vector3(400, 1, 400), Vector3(0, -0.5, 0))
	use_model(Rigs.humanoid())


func use_model(model: Node3D) -> void:
	if actor:
		actor.free()
	actor = Shooter.new(self, model)
	held = actor.held


func block(size: Vector3, at: Vector3, body: PhysicsBody3D = StaticBody3D.new()) -> PhysicsBody3D:
	var shape := CollisionShape3D.new()
	shape.shape = Wielder.with(BoxShape3D.new(), {size = size})
	body.add_child(shape)
	body.position = at
	add_child(body)
	return body


## Makes a frame last 1/`frames_per_second` of the game's time. A physics tick still lasts 1/60 s.
func set_rate(frames_per_second: int) -> void:
	rate = frames_per_second
	Engine.time_scale = 60.0 / rate
	Engine.physics_ticks_per_second = 3600 / rate
	await frames(4)


func wait(duration: float) -> void:
	await frames(roundi(duration * rate))


## What `reading` gives in each frame.
func record(duration: float, reading: Callable) -> Array:
	var readings := []
	for frame in roundi(duration * rate):
		await frames(1)
		readings.append(reading.call())
	return readings


## A rifle with a sight and a new feel, shown in one of the `WAYS`.
func equip(way: String, properties := {}) -> NativeFirstPersonItemConfig:
	var item := Items.simple("rifle")
	item.sight_position = SIGHT
	item.feel = ItemFeel.new()
	if way == "clip":
		item.hold_style = NativeFirstPersonItemConfig.HOLD_CLIP
		item.fallback_animation_name = "hold"
		item.off_grip.position = Vector3(0, -0.05, 0.02)
	elif way == "camera":
		item.first_person_attach = NativeFirstPersonItemConfig.ATTACH_CAMERA
		item.first_person_transform.origin = Vector3(0.2, -0.2, -0.4)
	held.equip(Wielder.with(item, properties))
	return item


## Runs at 5 m/s, with a clip in which the hips swing, and bounce by 16 cm.
func run() -> void:
	actor.wish = Vector3(0, 0, -5)
	if actor.model == null or not actor.model.has_meta("scheme"):
		return
	var clip := Rigs.player(actor.model).get_animation("run")
	var path := Rigs.track_path(actor.model, "Hips")
	if clip.find_track(path, Animation.TYPE_POSITION_3D) < 0:
		var track := clip.add_track(Animation.TYPE_POSITION_3D)
		clip.track_set_path(track, path)
		var rest := actor.skeleton.get_bone_rest(Rigs.bone(actor.model, "Hips")).origin
		for key in 6:
			clip.position_track_insert_key(track, key / 6.0, rest * (1.0 - 0.17 * (key % 2)))
	Rigs.player(actor.model).play("run")


## The bone of that role in the humanoid profile.
func bone(role: String) -> int:
	return actor.skeleton.find_bone(held.get_found_bones()[role])


## How far the sight is from its place on the camera's axis in millimetres, and in degrees.
func sight_error() -> Vector2:
	var item := actor.item_in_view()
	var miss := (item * SIGHT).distance_to(Vector3.FORWARD * held.item.sight_distance)
	return Vector2(miss * 1000.0, Wielder.degrees_between(item.basis, Basis.IDENTITY))


func check_on_sights(duration: float, message: String) -> void:
	var worst := Vector2.ZERO
	for error: Vector2 in await record(duration, sight_error):
		worst = worst.max(error)
	check_less(worst.x, 1.0, "%s: millimetres" % message)
	check_less(worst.y, 0.1, "%s: degrees" % message)


## Holds if the two agree within `metres`, at their origin and half a metre from it.
func check_same(actual: Transform3D, expected: Transform3D, metres: float, message := "") -> void:
	for point in [Vector3.ZERO, Vector3(0, 0, -0.5), Vector3(0.5, 0, 0)]:
		if not check_near(actual * point, expected * point, metres, message):
			return


## The diagonal of the box round these transforms' images of `point`.
static func spread(transforms: Array, point := Vector3.ZERO) -> float:
	var box := AABB(transforms[0] * point, Vector3.ZERO)
	for transform: Transform3D in transforms:
		box = box.expand(transform * point)
	return box.size.length()
