extends "chapter.gd"
## A queue at one door, an aisle, and a lap of the ring road.

var _commuters: Array[Npc] = []
var _boarded: Array[Node3D] = []


func cast() -> PackedStringArray:
	return ["BusDriver", "Commuter1", "Commuter2", "Commuter3"]


func play() -> void:
	var bus: RigidBody3D = mount("Bus")
	_commuters.assign(showcase.get_node(^"BusStop").commuters)
	MountUtils.get_mountable(bus).rider_entered.connect(
		func(actor: Node3D, _seat: MountSeat3D) -> void: _boarded.append(actor)
	)
	await start_at(bus.to_global(Vector3(3.4, 0, -4.6)))
	await expect(_has_in_phase.bind(RiderComponent.PHASE_APPROACHING, 3), "commuters walk up")
	await wait(0.5)
	check(prompt_for(&"interact") == "Take the bus", "is offered a seat")
	await tap(&"interact")
	await expect(_has_in_phase.bind(RiderComponent.PHASE_ENTERING, 1), "the first goes in")
	check(rider.get_phase() == RiderComponent.PHASE_APPROACHING, "waits in the queue")
	await expect(func() -> bool: return _boarded.size() == 4, "all four walk down the aisle", 40.0)
	await expect(func() -> bool: return bus.linear_velocity.length() > 5.0, "the bus leaves", 10.0)
	await expect(
		_has_in_phase.bind(RiderComponent.PHASE_EXITING, 3), "it is back at the stop", 40.0
	)
	await tap(&"interact")
	await expect(is_on_foot, "gets out in turn", 40.0)
	check(_has_in_phase(RiderComponent.PHASE_NONE, 3), "after the commuters")
	check(bus.to_local(player.global_position).x > 1.2, "by the door")


func _has_in_phase(phase: int, count: int) -> bool:
	var found := _commuters.filter(func(npc: Npc) -> bool: return npc.rider.get_phase() == phase)
	return found.size() == count
