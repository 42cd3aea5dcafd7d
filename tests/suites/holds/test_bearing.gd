extends "res://support/hold_case.gd"
## What keeps a hold from looking awkward: room for the face, and for both wrists.


func test_a_torch_and_a_sword_stay_away_from_the_face_on_a_look_up() -> void:
	for kind: String in ["torch", "sword"]:
		var actor := example(Items.simple(kind))
		for is_aiming: bool in [false, true]:
			actor.held.aiming = is_aiming
			await game_seconds(0.3)
			for degrees: int in [0, 40, 80]:
				actor.held.aim_pitch = deg_to_rad(degrees)
				await frames(2)
				var what := "%s at %d°, aiming: %s" % [kind, degrees, is_aiming]
				var head := place(actor, "Head")
				check_less(item_frame(actor).origin.y, head.y + 0.1, what)
				if kind == "torch":
					check((item_frame(actor) * Vector3(0, 0.3, 0) - head).x > 0.4, what)
					check_less(aim_error(actor), 0.5, what)


func test_the_wrists_on_a_pistol_do_not_cross() -> void:
	var actor := example(Items.simple("pistol"))
	await frames(2)
	check(place(actor, "RightHand").x - place(actor, "LeftHand").x > 0.055)
