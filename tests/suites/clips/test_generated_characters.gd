extends "res://suites/clips/test_real_characters.gd"
## The tests of the optional models, on generated ones of the same shapes, so that they always run.

const StandIns := preload("res://support/stand_ins.gd")


func load_shared_model(relative_path: String) -> Node3D:
	return StandIns.for_file(relative_path)
