@tool
extends "res://support/script_editor_case.gd"
## Constants belong to named enums, and scripts that treat them as plain integers are unharmed.

## With an enum of their own, a script that mixes them with the rider's could stop compiling.
const PLAIN := [
	"HeldItemComponent.FACING_MINUS_Z",
	"HeldItemComponent.FACING_PLUS_Z",
	"HeldItemComponent.DETAIL_FULL",
	"HeldItemComponent.DETAIL_AUTOMATIC",
	"HeldItemComponent.CLOCK_PHYSICS",
	"HeldItemComponent.CLOCK_MANUAL",
]


func test_every_constant_has_an_enum():
	var plain := []
	for type in addon_classes():
		for constant in ClassDB.class_get_integer_constant_list(type, true):
			if not ClassDB.class_get_integer_constant_enum(type, constant):
				plain.append("%s.%s" % [type, constant])
	check_eq(plain.size(), PLAIN.size())
	var unexpected := plain.filter(func(constant): return constant not in PLAIN)
	check_eq(unexpected, [], "declare constants with script_enum!")


func test_every_choice_completes_to_the_values_that_the_inspector_lists():
	var count := 0
	for type in addon_classes():
		for property in ClassDB.class_get_property_list(type, true):
			if property.type != TYPE_INT or property.hint != PROPERTY_HINT_ENUM:
				continue
			var listed := Array(property.hint_string.split(",")).map(
				func(choice): return choice.get_slice(":", 1).to_int()
			)
			var offered := await completions("func f(it: %s):\n\tit.%s = " % [type, property.name])
			var label := "%s.%s, which needs enum_property!" % [type, property.name]
			if check_eq(offered.size(), listed.size(), label):
				var values := offered.map(value_of)
				values.sort()
				check_eq(values, listed, label)
			count += 1
	check_less(15, count)


func value_of(constant: String) -> int:
	return ClassDB.class_get_integer_constant(
		constant.get_slice(".", 0), constant.get_slice(".", 1)
	)


func test_posture_completes_to_the_postures():
	var offered := await completions("func f(seat: MountSeat3D):\n\tseat.posture = ")
	offered.sort()
	var postures := ["NONE", "SIT", "STAND", "STRADDLE"]
	check_eq(offered, postures.map(func(word): return "MountSeat3D.POSTURE_" + word))


func test_an_enum_is_a_type():
	var source := """
func run():
	var posture: MountSeat3D.SeatPosture = MountSeat3D.POSTURE_STAND
	var seat := MountSeat3D.new()
	seat.posture = posture
	seat.queue_free()
	return seat.posture
"""
	await check_runs(source, 2)


func test_a_plain_integer_can_be_assigned():
	var source := """
enum Mine { SIT, STRADDLE }
func run():
	var seat := MountSeat3D.new()
	var saved: int = 2
	seat.posture = saved
	seat.alignment = 1
	seat.set_item_policy(1)
	seat.move += Mine.STRADDLE
	var inferred := seat.posture
	inferred = saved + 1
	var phase: int = RiderComponent.PHASE_SEATED
	seat.queue_free()
	return [seat.posture, seat.alignment, seat.get_item_policy(), seat.move, inferred, phase]
"""
	await check_runs(source, [2, 1, 1, 1, 3, 2])


func test_either_class_takes_the_others_facing():
	var source := """
func run():
	var rider := RiderComponent.new()
	var held := HeldItemComponent.new()
	rider.facing = HeldItemComponent.FACING_PLUS_Z
	held.facing = RiderComponent.FACING_PLUS_Z
	var inferred := HeldItemComponent.FACING_MINUS_Z
	inferred = RiderComponent.FACING_PLUS_Z
	rider.queue_free()
	held.queue_free()
	return [rider.facing, held.facing, inferred]
"""
	await check_runs(source, [1, 1, 1])


## The one cost of a named enum. It also shows that this suite can see a warning.
func test_a_variable_inferred_from_a_constant_takes_an_integer_with_a_warning():
	var source := """
func run():
	var last := RiderComponent.PHASE_NONE
	last = 2
	return last
"""
	await check_runs(source, 2, ["INT_AS_ENUM_WITHOUT_CAST"])


## A getter that promised `Array[MeshInstance3D]` would refuse what `find_children` returns.
func test_array_properties_take_any_array_and_hold_a_typed_one():
	var source := """
func run():
	var view := FirstPersonCameraComponent.new()
	view.add_child(MeshInstance3D.new())
	var untyped: Array = [view.get_child(0)]
	view.full_body_meshes = untyped
	view.upper_body_meshes = view.find_children("*", "MeshInstance3D", false, false)
	var typed: Array[MeshInstance3D] = view.upper_body_meshes
	view.queue_free()
	return [view.full_body_meshes.get_typed_class_name(), typed.size()]
"""
	await check_runs(source, [&"MeshInstance3D", 1])


func test_a_subclass_keeps_its_own_enums_of_the_obvious_names():
	var source := """extends RiderComponent
enum Phase { IDLE, BUSY }
enum Facing { LEFT, RIGHT }
enum Style { PLAIN, FANCY }
func run():
	var mine: Phase = Phase.BUSY
	var side: Facing = Facing.RIGHT
	var style: Style = Style.FANCY
	queue_free()
	return [mine, side, style]
"""
	await check_runs(source, [1, 1, 1])
