extends TestCase
## The second run of the physics suites really is on Jolt.


func test_the_engine_is_the_one_asked_for():
	var space := get_viewport().world_3d.direct_space_state
	check_eq(space.get_class().begins_with("Jolt"), OS.has_feature("jolt"), space.get_class())
