extends "res://support/hold_case.gd"
## A value that can only be a mistake gets one warning, and the item still shows in the hand.


func check_in_hand(property, value, warning):
	var item = Items.simple("rifle")
	item.set_indexed(property, value)
	expect_warning(warning)
	var actor = example(item)
	await seconds(0.5)
	check_less(item_frame(actor).origin.distance_to(place(actor, "RightHand")), 0.2, property)
	check_less(aim_error(actor), 5.0, property)
	check_eq(item.get_indexed(property), value, "the config is not changed")
	actor.free()


func test_a_point_far_from_the_model():
	var points = ["main_grip:position", "off_grip:position", "stock_position", "sight_position"]
	for property in points + ["muzzle_position"]:
		var warning = "%s is [0, -3.5, 7.5], which is" % property.replace(":", ".")
		await check_in_hand(property, Vector3(0, -3.5, 7.5), warning)


func test_degrees_in_place_of_radians():
	await check_in_hand("main_grip:rotation", Vector3(-10, 0, 0), "main_grip.rotation is [-10")
	await check_in_hand("off_grip:rotation", Vector3(20, -75, 90), "use deg_to_rad()")


func test_an_unknown_style_is_one_problem():
	var item = Items.simple("rifle")
	item.hold_style = 44
	check_eq(item.validate_overlay().size(), 1)
	expect_warning("hold_style is 44")
	var actor = example(item)
	await seconds(0.5)
	check_less(item_frame(actor).origin.distance_to(place(actor, "RightHand")), 0.2)


func test_a_wrong_entry_of_an_array_names_the_node_and_the_property():
	var held = example().held
	var item = Items.simple("pistol")
	for property in ["carried_items", "equippable_items"]:
		expect_warning("%s: `%s` was given 5 at index 1" % [held.get_path(), property])
		held.set(property, [null, 5, item])
		check_eq(held.get(property), [null, null, item])
