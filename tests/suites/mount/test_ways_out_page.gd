extends "res://support/mount_case.gd"
## Runs the examples of docs/ways-out.md, as that page gives them.

const HEADER = "extends Node3D\n@onready var rider: RiderComponent = $RiderComponent\n"

var car


func before_each():
	car = make_mount()
	seat(car).allow_displace = true
	InputMap.add_action(&"use")


func after_each():
	InputMap.erase_action(&"use")


## A character with the first script under a heading.
func character(heading, header = HEADER):
	var path = ProjectSettings.globalize_path("res://").path_join("../docs/ways-out.md")
	var section = FileAccess.get_file_as_string(path).split("## %s\n" % heading)[1]
	var script = GDScript.new()
	script.source_code = header + section.get_slice("```gdscript\n", 1).get_slice("```", 0)
	check_eq(script.reload(), OK, heading)
	var actor = CharacterBody3D.new()
	actor.set_script(script)
	add(actor, RiderComponent.new(), "RiderComponent")
	add(actor, Camera3D.new(), "Camera3D")
	add(actor, Label3D.new(), "Prompt")
	return add(self, actor, "Hero", Vector3(-1.5, 0, 0))


func test_the_prompt_offers_a_free_seat_and_a_carjack():
	var hero = character("Prompts", "")
	await ticks(2)
	check_eq(hero.prompt.text, "Get in")
	var driver = sit(make_rider(), seat(car))
	seat(car).allow_displace = false
	await ticks(2)
	check_eq(hero.prompt.text, "Taken")
	seat(car).allow_displace = true
	await ticks(2)
	check_eq(hero.prompt.text, "Pull out")
	check_refused(hero.rider.find_offers()[0], MountResult.REASON_SEAT_TAKEN, "only if asked")
	Input.action_press(&"use")
	await ticks(3)
	Input.action_release(&"use")
	await until(hero.rider.is_driving, 8)
	check(not driver.is_mounted())


func test_a_driver_who_drives_off_shakes_the_thief_off():
	var thief = character("When the mount drives off").rider
	var driver = sit(make_rider(), seat(car))
	check(thief.request_mount_with_options(request({seat = seat(car), displace = true})).ok)
	await ticks(20)
	check(thief.is_mounted())
	mountable(car).velocity_provider = func(): return Vector3.FORWARD * 15
	await ticks(3)
	check_eq([thief.is_mounted(), driver.is_driving()], [false, true])


func test_a_crash_leaves_a_character_with_no_physical_bones_to_its_controller():
	var hero = character("Being thrown off")
	add(hero, preload("res://support/rigs.gd").humanoid(), "Model")
	sit(hero.rider, seat(car))
	var failures = record(hero.rider, ["request_failed"])
	hero._on_crash(Vector3.FORWARD * 5)
	check_eq([hero.rider.is_mounted(), hero.rider.is_down()], [false, false])
	check_near(hero.velocity, Vector3(0, 3, -5), 0.01)
	await seconds(3.2)
	check_eq(failures, [])
