@tool
extends TestCase
## Editor suites really run inside the editor.


func test_the_editor_is_up():
	await ticks(2)
	check(Engine.is_editor_hint())
	check(EditorInterface.get_base_control().is_inside_tree())
