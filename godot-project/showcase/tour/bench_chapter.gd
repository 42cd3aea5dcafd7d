extends "chapter.gd"
## A mount that goes nowhere, shared with an NPC.


func cast() -> PackedStringArray:
	return ["Stroller"]


func play() -> void:
	var stroller := villager("Stroller").rider
	await expect(stroller.is_seated, "an NPC walks to the bench and sits down", 6.0)
	await get_in_at("Bench/LeftSeat/Entry")
	check(sits_in("Bench/LeftSeat"), "takes the free place")
	check(prompt_for(&"change_seat") == "", "is not offered the taken one")
	await expect(func() -> bool: return prompt_for(&"change_seat") != "", "the NPC leaves", 10.0)
	await tap(&"change_seat")
	await expect(sits_in.bind("Bench/RightSeat"), "slides along the bench")
	await get_out()
