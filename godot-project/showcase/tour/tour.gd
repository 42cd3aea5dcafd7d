extends Node
## Plays every chapter of the tour, prints a line per step, and quits with 0 only if all passed.
##
## With [code]--chapter NAME[/code] it plays that chapter alone.

const Chapter := preload("chapter.gd")
const Session := preload("res://addons/ride_and_wield/starter/scripts/session.gd")
const CHAPTERS: Array[String] = [
	"truck",
	"carjack",
	"motorcycle",
	"bus",
	"trailer",
	"tank",
	"horse",
	"bench",
	"ferry",
	"items",
	"saving",
	"network",
	"examples"
]
## A chapter that a script error has stopped never returns, so each has a limit in game time.
const CHAPTER_SECONDS := 300.0

var _failures := 0
var _seconds_left := CHAPTER_SECONDS
var _log := ComplaintCount.new()


class ComplaintCount:
	extends Logger

	## Jolt says this when a busy machine holds up its worker threads, and carries on.
	const HARMLESS := "Jolt Physics job system exceeded"

	var count := 0

	func _log_error(
		_function: String,
		_file: String,
		_line: int,
		code: String,
		rationale: String,
		_notify: bool,
		_type: int,
		_backtraces: Array[ScriptBacktrace]
	) -> void:
		count += int(HARMLESS not in code + rationale)


func _ready() -> void:
	name = "Tour"
	OS.add_logger(_log)
	var only := Session.argument("--chapter", "")
	for title: String in [only] if only else CHAPTERS:
		_seconds_left = CHAPTER_SECONDS
		var chapter: Chapter = load("res://showcase/tour/%s_chapter.gd" % title).new()
		chapter.checked.connect(_record.bind(title))
		add_child(chapter)
		await chapter.set_up()
		await chapter.play()
		chapter.queue_free()
	_finish()


func _physics_process(delta: float) -> void:
	_seconds_left -= delta
	if _seconds_left < 0.0:
		_record(false, "the chapter ends in time", "tour")
		_finish()


func _record(passed: bool, description: String, title: String) -> void:
	print("%s %s: %s" % ["ok    " if passed else "FAILED", title, description])
	_failures += int(not passed)


func _finish() -> void:
	_record(_log.count == 0, "no warning or error was logged", "tour")
	OS.remove_logger(_log)
	if multiplayer.is_server():
		print("TOUR PASSED" if _failures == 0 else "TOUR FAILED")
	get_tree().quit(mini(_failures, 1))
