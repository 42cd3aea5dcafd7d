extends PanelContainer
## Sliders for the held item's tuning node, which is otherwise used from the remote inspector.

## The least value, the greatest and the step.
const ROWS: Dictionary[String, Vector3] = {
	"X": Vector3(-0.25, 0.25, 0.001),
	"Y": Vector3(-0.25, 0.25, 0.001),
	"Z": Vector3(-0.25, 0.25, 0.001),
	"Pitch": Vector3(-90, 90, 0.5),
	"Yaw": Vector3(-180, 180, 0.5),
	"Roll": Vector3(-180, 180, 0.5),
	"Field of view": Vector3(30, 110, 0.5),
	"Depth scale": Vector3(0.01, 1, 0.01),
}
const TRANSFORMS: Array[StringName] = [
	&"preview_first_person_transform", &"preview_world_transform"
]

@export var held: HeldItemComponent

var _sliders: Dictionary[String, HSlider] = {}
var _is_reading := false

@onready var _status: Label = %Status
@onready var _model: OptionButton = %Model


func _ready() -> void:
	for title in ROWS:
		_add_row(title)
	held.item_changed.connect(_read.unbind(2))


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"toggle_tuning"):
		visible = not visible
		Input.mouse_mode = Input.MOUSE_MODE_VISIBLE if visible else Input.MOUSE_MODE_CAPTURED
		_read()


func _add_row(title: String) -> void:
	var label := Label.new()
	label.text = title
	var slider := HSlider.new()
	slider.custom_minimum_size = Vector2(170, 24)
	slider.min_value = ROWS[title].x
	slider.max_value = ROWS[title].y
	slider.step = snappedf(ROWS[title].z, 0.001)
	slider.value_changed.connect(_write.bind(title))
	var number := SpinBox.new()
	slider.share(number)
	for control: Control in [label, slider, number]:
		%Rows.add_child(control)
	_sliders[title] = slider


func _read() -> void:
	var tuning := held.get_tuning()
	for control: Control in [_model, %Rows, $Margin/Column/Buttons]:
		control.visible = tuning != null
	reset_size()
	if tuning == null:
		_status.text = "Tuning needs an item, and a game run from the editor."
		return
	_status.text = held.item.resource_name
	var place: Transform3D = tuning.get(TRANSFORMS[_model.selected])
	var degrees := place.basis.get_euler() * rad_to_deg(1.0)
	_is_reading = true
	for axis in 3:
		_sliders.values()[axis].value = place.origin[axis]
		_sliders.values()[axis + 3].value = degrees[axis]
	_sliders["Field of view"].value = tuning.preview_first_person_fov
	_sliders["Depth scale"].value = tuning.preview_first_person_scale
	_is_reading = false


func _write(value: float, title: String) -> void:
	var tuning := held.get_tuning()
	if _is_reading or tuning == null:
		return
	if title == "Field of view":
		tuning.preview_override_fov = true
		tuning.preview_first_person_fov = value
	elif title == "Depth scale":
		tuning.preview_override_scale = true
		tuning.preview_first_person_scale = value
	else:
		var before: Transform3D = tuning.get(TRANSFORMS[_model.selected])
		var turn := Basis.from_euler(_vector("Pitch", "Yaw", "Roll") * deg_to_rad(1.0))
		var place := Transform3D(
			turn.scaled_local(before.basis.get_scale()), _vector("X", "Y", "Z")
		)
		tuning.set(TRANSFORMS[_model.selected], place)
	tuning.apply_preview_to_presentation()


func _vector(x: String, y: String, z: String) -> Vector3:
	return Vector3(_sliders[x].value, _sliders[y].value, _sliders[z].value)


func _pull() -> void:
	held.get_tuning().pull_current_presentation_to_preview()
	_read()


func _reset() -> void:
	held.get_tuning().reset_to_config()
	_read()


func _save() -> void:
	var error := held.get_tuning().save_to_config()
	_status.text = (
		"Saved " + held.item.resource_path.get_file() if error == OK else error_string(error)
	)
