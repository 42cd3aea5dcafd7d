@tool
extends "res://support/editor_case.gd"
## In the editor, the held-item nodes only keep their settings and warn.

const Wielder := preload("res://support/wielder.gd")


func test_a_character_with_an_item_gains_no_nodes_and_saves_its_settings() -> void:
	var actor := Node3D.new()
	var held := HeldItemComponent.new()
	var camera := Camera3D.new()
	var view := FirstPersonCameraComponent.new()
	for node: Node in [Skeleton3D.new(), camera, held, view]:
		actor.add_child(node)
		node.owner = actor
	add_child(actor)
	var nodes := actor.find_children("*", "", true, false)
	held.item = NativeFirstPersonItemConfig.new()
	held.tags = ["State.Aiming"]
	view.view = FirstPersonCameraComponent.VIEW_FIRST_PERSON
	await frames(2)
	check_eq(actor.find_children("*", "", true, false), nodes)
	check_eq(camera.cull_mask, (1 << 20) - 1)
	var scene := PackedScene.new()
	scene.pack(actor)
	var copy := scene.instantiate()
	add_child(copy)
	check_eq([copy.get_child(2).item, copy.get_child(2).tags], [held.item, ["State.Aiming"]])


func test_a_wrong_layer_a_second_component_and_a_backward_model_warn() -> void:
	await open(character())
	var item := Wielder.item({linked_layer = Wielder.scene(Node.new())})
	await check_warns(add(root, HeldItemComponent.new(), "Held", {item = item}), "linked_layer")
	await check_warns(add(root, HeldItemComponent.new(), "Twin"), "already has")
	root.get_node("Model").rotation.y = 0
	add(root, Camera3D.new(), "Camera")
	await check_warns(add(root, FirstPersonCameraComponent.new(), "View"), "faces away")
