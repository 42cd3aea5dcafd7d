extends "chapter.gd"
## A mount that goes nowhere, shared with an AI.


func play() -> void:
	var stroller := villager("Stroller").rider
	await walk_to(Vector3(-6.3, 0, -8))
	check(stroller.is_seated(), "an AI sits down on the bench")
	await get_in_at("Bench/LeftSeat/Entry")
	check(sits_in("Bench/LeftSeat"), "takes the free place")
	check(prompt_for(&"change_seat") == "", "is not offered the taken one")
	await expect(func() -> bool: return prompt_for(&"change_seat") != "", "the AI leaves", 10.0)
	await tap(&"change_seat")
	await expect(sits_in.bind("Bench/RightSeat"), "slides along the bench")
	await get_out()
