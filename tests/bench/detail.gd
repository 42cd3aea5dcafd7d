extends RefCounted
## What automatic pose detail and a paused mixer save.

const Animated := preload("res://support/animated.gd")
const Crowd := preload("res://bench/crowd.gd")
const Holds := preload("res://bench/holds.gd")
const Items := preload("res://support/hold_items.gd")
const Meter := preload("res://bench/meter.gd")
const Rigs := preload("res://support/rigs.gd")
const PAUSED := "100 in a seated loop, pause_own_animation"
## The title, how many hundreds are in view, their distance in metres, and the target.
const ROWS: Array[Array] = [
	["1,000 armed, automatic detail, a tenth in view", 1, 10.0, 0.25],
	["1,000 armed, automatic detail, all at 35 m", 10, 35.0, Meter.NO_TARGET],
	["1,000 armed, automatic detail, all at 90 m", 10, 90.0, Meter.NO_TARGET],
]


## Riders whose own trees rest.
class Passengers:
	extends Crowd

	func _init(character: PackedScene) -> void:
		super(character, &"sit", Overlay.ADDON)

	func is_right() -> bool:
		var runs := func(model: Node) -> bool:
			return model.get_node("Tree").is_processing_internal()
		return await super() and not _models.any(runs)

	func _start_addon(actor: Node3D) -> void:
		super(actor)
		(actor.get_child(-1) as RiderComponent).pause_own_animation = true


## Ten crowds with rifles, before or behind a camera. Their own trees run in every case.
class Army:
	extends Meter.Stage

	const CROWDS := 10

	var _rifle := Items.simple("rifle")
	var _holders: Array[HeldItemComponent] = []
	var _in_view: int
	var _posed := 0

	func _init(character: PackedScene, crowds_in_view: int, distance: float) -> void:
		_in_view = crowds_in_view * Crowd.COUNT
		_rifle.overlay_blend_time = 0.0
		add_child(Camera3D.new())
		for index in CROWDS:
			var crowd := Crowd.new(character, &"aim", Crowd.Overlay.NONE)
			crowd.position.z = -distance if index < crowds_in_view else 30.0
			add_child(crowd)
			for actor: Node3D in crowd.get_children():
				actor.position.x = (actor.get_index() - Crowd.COUNT / 2.0) * 0.2
				_holders.append(HeldItemComponent.new())
				_holders[-1].aim_pitch = Crowd.PITCH
				actor.add_child(_holders[-1])

	func start() -> void:
		for crowd in get_children().slice(1):
			await (crowd as Crowd).start()

	## 0 is with empty hands, 1 at full detail and 2 at automatic detail.
	func switch(to: int) -> void:
		for held in _holders:
			held.item = _rifle if to > 0 else null
			held.pose_detail = (
				HeldItemComponent.DETAIL_AUTOMATIC if to == 2 else HeldItemComponent.DETAIL_FULL
			)

	func is_right() -> bool:
		for held in _holders:
			var skeleton := Rigs.skeleton(held.get_parent().get_child(0))
			skeleton.skeleton_updated.connect(_count_if_posed.bind(skeleton), CONNECT_ONE_SHOT)
		await get_tree().process_frame
		return _posed == _in_view

	func _count_if_posed(skeleton: Skeleton3D) -> void:
		var bone := skeleton.find_bone("RightLowerArm")
		var rest := skeleton.get_bone_rest(bone).basis.get_rotation_quaternion()
		_posed += int(rest.angle_to(skeleton.get_bone_pose_rotation(bone)) > PI / 4)


func run(meter: Meter) -> void:
	for row in ROWS:
		if meter.wants(row[0]):
			var army := Army.new(Holds.character_with_hands(), row[1], row[2])
			var costs := await meter.measure_switched(army, army.switch)
			meter.report_costs(row[0], costs, Army.CROWDS * Crowd.COUNT, row[3])
	if meter.wants(PAUSED):
		var character := Animated.scene()
		var costs := await meter.measure_paired(
			Crowd.new.bind(character, &"sit", Crowd.Overlay.UNANIMATED),
			Crowd.new.bind(character, &"sit", Crowd.Overlay.OWN_TREE),
			Passengers.new.bind(character)
		)
		meter.report_costs(PAUSED, costs, Crowd.COUNT, 0.4)
