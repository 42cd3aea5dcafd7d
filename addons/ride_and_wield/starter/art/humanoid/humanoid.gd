@tool
extends Node3D
## The example character's model. Each instance can have colours of its own.

@export var skin := Color("e8b08a"):
	set(value):
		skin = value
		_tint("skin", value)
@export var hair := Color("5a3825"):
	set(value):
		hair = value
		_tint("hair", value)
@export var jacket := Color("e2683c"):
	set(value):
		jacket = value
		_tint("jacket", value)
@export var trousers := Color("3d5470"):
	set(value):
		trousers = value
		_tint("trousers", value)

## The renderer complains if an override is freed along with its mesh, so these outlive it.
var _materials: Dictionary[String, Material] = {}


func _tint(surface_name: String, color: Color) -> void:
	var body := get_node_or_null(^"GeneralSkeleton/Body") as MeshInstance3D
	if body == null:
		return
	var surface := (body.mesh as ArrayMesh).surface_find_by_name(surface_name)
	var material := body.mesh.surface_get_material(surface).duplicate() as StandardMaterial3D
	material.albedo_color = color
	body.set_surface_override_material(surface, material)
	_materials[surface_name] = material
