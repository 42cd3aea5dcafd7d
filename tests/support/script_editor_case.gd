@tool
extends "res://support/editor_case.gd"
## Types into the script editor, and reads its completions and warnings.

var _script: GDScript


func after_each():
	if _script:
		var editor := EditorInterface.get_script_editor()
		_text().text = _script.source_code
		editor.get_current_editor().get_base_editor().tag_saved_version()
		await _choose(_menu_with("Close All"), "Close All")
		EditorInterface.set_main_screen_editor("3D")
	await super()


## The classes that scripts can name.
func addon_classes() -> Array:
	return Array(ClassDB.get_class_list()).filter(
		func(type):
			var is_ours := ClassDB.class_get_api_type(type) == ClassDB.API_EXTENSION
			return is_ours and not type.begins_with("RideAndWield")
	)


## What the editor offers at the end of `source`.
func completions(source: String) -> Array:
	var text := await _type(source)
	text.set_caret_line(text.get_line_count() - 1)
	text.set_caret_column(text.get_line(text.get_caret_line()).length())
	text.request_code_completion(true)
	var offered := text.get_code_completion_options().map(func(it): return it.display_text)
	text.cancel_code_completion()
	return offered


## The codes of the warnings that the editor lists for `source`.
func warnings_in(source: String) -> Array:
	await _type(source)
	var editor := EditorInterface.get_script_editor().get_current_editor()
	editor.find_children("*", "CodeTextEditor", true, false)[0].emit_signal("validate_script")
	var codes := []
	var code := RegEx.create_from_string("\\(([A-Z_]+)\\):")
	for panel: RichTextLabel in editor.find_children("*", "RichTextLabel", true, false):
		codes += code.search_all(panel.get_parsed_text()).map(func(it): return it.get_string(1))
	return codes


## `source` has a function `run`.
func check_runs(source: String, result, warnings := []):
	var script := GDScript.new()
	script.source_code = "@tool\n" + source
	if check_eq(script.reload(), OK):
		check_eq(script.new().run(), result)
	check_eq(await warnings_in(script.source_code), warnings)


func _type(source: String) -> CodeEdit:
	if not _script:
		var path := FOLDER.path_join("typed_%d.gd" % get_instance_id())
		FileAccess.open(path, FileAccess.WRITE).store_string("extends Node\n")
		_script = load(path)
		EditorInterface.edit_script(_script)
		await frames(3)
	_text().text = source
	return _text()


func _text() -> CodeEdit:
	return EditorInterface.get_script_editor().get_current_editor().get_base_editor()
