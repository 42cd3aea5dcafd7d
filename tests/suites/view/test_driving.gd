extends "res://support/view_case.gd"
## What a driver sees of its own hands.

var seat: MountSeat3D
var wheel: Node3D


func drive(item_policy) -> void:
	var car := Node3D.new()
	seat = MountSeat3D.new()
	seat.item_policy = item_policy
	seat.position = Vector3(0.5, 1.0, 0)
	wheel = Cast.add_wheel(seat, Vector3(0, 1.0, -0.42))
	car.add_child(seat)
	car.add_child(MountableComponent.new())
	add_child(car)
	var rider := RiderComponent.new()
	actor.add_child(rider)
	actor.is_carried = true
	actor.view.camera_socket_bone = "Head"
	actor.view.camera_socket_offset = Vector3(0, 0.1, -0.1)
	rider.request_mount(car)
	await until(rider.is_seated)
	actor.camera.rotation.x = -0.3


## How far a first-person wrist is from its target on the wheel.
func miss(role: String, target: Node3D) -> float:
	var in_view := actor.bone_in_view(Rigs.bone(actor.model, role)).origin
	return actor.camera.to_global(in_view).distance_to(target.global_position)


func check_both_on_wheel() -> void:
	for turn: float in [0.0, 0.5, -0.5]:
		wheel.rotation.z = turn
		await wait(0.6)
		check_less(miss("LeftHand", seat.left_hand_target), 0.001)
		check_less(miss("RightHand", seat.right_hand_target), 0.001)


func test_hands_are_on_the_wheel_in_a_seat_that_stows_the_item() -> void:
	equip("hold")
	await drive(MountSeat3D.ITEMS_STOW)
	await check_both_on_wheel()


func test_empty_hands_are_on_the_wheel_in_a_seat_that_allows_items() -> void:
	await drive(MountSeat3D.ITEMS_ALLOW)
	await check_both_on_wheel()


func test_hands_are_on_the_wheel_with_no_held_item_component() -> void:
	held.free()
	await drive(MountSeat3D.ITEMS_STOW)
	await check_both_on_wheel()


func test_hands_are_on_the_wheel_as_soon_as_the_view_becomes_first_person() -> void:
	actor.view.view = FirstPersonCameraComponent.VIEW_THIRD_PERSON
	await drive(MountSeat3D.ITEMS_ALLOW)
	await wait(0.6)
	actor.view.view = FirstPersonCameraComponent.VIEW_FIRST_PERSON
	await frames(2)
	check_less(miss("LeftHand", seat.left_hand_target), 0.001)


func test_arms_on_foot_are_the_same_with_an_item_stowed_as_with_none() -> void:
	await wait(0.5)
	var empty := actor.bone_in_view(bone("LeftHand"))
	equip("hold")
	held.stow()
	await wait(1.0)
	check_same(actor.bone_in_view(bone("LeftHand")), empty, 0.001)


func test_the_hand_that_a_pistol_spares_stays_on_the_wheel_when_the_pistol_comes_near() -> void:
	await drive(MountSeat3D.ITEMS_ALLOW)
	held.equip(Items.simple("pistol"))
	for yaw: float in [-0.4, 0.0, 0.3, 0.6]:
		actor.camera.rotation.y = yaw
		await wait(1.0)
		# The hand is drawn further off than it is, so only its direction in the view counts.
		var hand := actor.camera.to_global(actor.bone_in_view(bone("LeftHand")).origin)
		var seen := actor.camera.to_local(actor.view.first_person_to_world(hand))
		var target := actor.camera.to_local(seat.left_hand_target.global_position)
		check_less(seen.angle_to(target), 0.25, "radians at a yaw of %s" % yaw)
