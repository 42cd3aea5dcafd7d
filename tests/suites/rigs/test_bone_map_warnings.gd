extends TestCase
## A wrong bone map is reported with no ride and no item.

const Rigs := preload("res://support/rigs.gd")
const MISSPELT := 'bone_map gives LeftHand the bone "paw"'

var actor: Node3D


func before_each() -> void:
	actor = Node3D.new()
	actor.add_child(Rigs.humanoid({scheme = "mixamo"}))
	add_child(actor)


func _map(hand: String) -> BoneMap:
	var map := BoneMap.new()
	map.profile = SkeletonProfileHumanoid.new()
	map.set_skeleton_bone_name("LeftHand", hand)
	return map


func _components() -> Array[Node]:
	var components: Array[Node] = [RiderComponent.new(), HeldItemComponent.new()]
	for component in components:
		actor.add_child(component)
	return components


func test_a_misspelt_bone_warns_on_assignment() -> void:
	expect_warning(MISSPELT, 2)
	for component in _components():
		component.bone_map = _map("paw")
		check(component.bone_map != null)


func test_a_map_with_no_profile_warns_on_assignment() -> void:
	expect_warning("bone_map has no profile", 2)
	for component in _components():
		component.bone_map = BoneMap.new()
		check(component.bone_map != null)


func test_a_map_that_came_with_the_scene_warns_when_the_component_is_ready() -> void:
	expect_warning(MISSPELT, 2)
	for component: Node in [RiderComponent.new(), HeldItemComponent.new()]:
		component.bone_map = _map("paw")
		actor.add_child(component)
		check(component.is_node_ready())
	await frames(2)


func test_get_found_bones_warns_once_of_a_map_that_was_changed_in_place() -> void:
	expect_warning(MISSPELT, 2)
	for component in _components():
		component.bone_map = _map("")
		var hand: StringName = component.get_found_bones().LeftHand
		component.bone_map.set_skeleton_bone_name("LeftHand", "paw")
		for call in 2:
			check_eq(component.get_found_bones().LeftHand, hand)
