extends Node
## Runs every benchmark whose name contains `--filter=TEXT`, and prints it beside its target.

const Meter := preload("res://bench/meter.gd")
const Probe := preload("res://support/probe.gd")
const GROUPS: Array[GDScript] = [
	preload("res://bench/budgets.gd"),
	preload("res://bench/riders.gd"),
	preload("res://bench/poses.gd"),
	preload("res://bench/moves.gd"),
	preload("res://bench/holds.gd"),
	preload("res://bench/detail.gd"),
	preload("res://bench/rollback.gd"),
	preload("res://bench/traffic.gd"),
	preload("res://bench/queries.gd"),
	preload("res://bench/growth.gd"),
	preload("res://bench/loading.gd"),
]


func _ready() -> void:
	var meter := Meter.new()
	for argument in OS.get_cmdline_user_args():
		if argument.begins_with("--filter="):
			meter.filter = argument.trim_prefix("--filter=")
		elif argument.begins_with("--rounds="):
			meter.rounds = maxi(1, argument.to_int())
	add_child(meter)
	if Probe.is_present():
		var build := "editor" if OS.is_debug_build() else "exported release"
		var version: String = Engine.get_version_info().string
		print("Godot %s, %s build, %s" % [version, build, OS.get_processor_name()])
		await get_tree().process_frame
		for group in GROUPS:
			await group.new().run(meter)
		print("%d targets met, %d missed" % [meter.met, meter.missed])
		print("BENCH DONE")
	else:
		push_error("The library has no counters. Run `cargo xtask bench`.")
	get_tree().quit()
