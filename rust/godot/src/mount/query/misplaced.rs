//! Finds a door or a steering wheel that names a node which cannot be one.

use godot::prelude::*;

use super::entry_points;
use super::setup::{actor_of, component_of, mountable_around};
use crate::engine::node_ref::{ancestors, descendants};
use crate::mount::data::entry_point::MountEntryPoint3D;
use crate::mount::data::rider::RiderComponent;
use crate::mount::data::seat::MountSeat3D;

pub const DOOR_IS_MOUNT: &str = "`door` is the whole mount, so it does not move. Choose the door's own node, with its origin on the hinge.";
pub const DOOR_CARRIES_SEAT: &str = "`door` has the seat beneath it, so the rider swings with it. Choose the door's own node, with its origin on the hinge.";
pub const BAD_WHEEL: &str = "`steering_wheel` is ignored, since it is part of a rider or has the seat beneath it. Choose the wheel's own node.";

/// Whether the door is the mount's actor, or above that.
pub fn is_door_the_mount(entry: &Gd<MountEntryPoint3D>) -> bool {
    let door = entry.bind().door.get();
    let is_above_actor = |door: Gd<Node3D>| {
        let actor = mountable_around(entry.clone().upcast()).and_then(|it| actor_of(&it));
        actor.is_some_and(|actor| actor == door || door.is_ancestor_of(&actor))
    };
    door.filter(|door| door.is_ancestor_of(entry))
        .is_some_and(is_above_actor)
}

pub fn does_door_carry_seat(entry: &Gd<MountEntryPoint3D>) -> bool {
    let door = entry.bind().door.get();
    door.is_some_and(|door| {
        descendants::<MountSeat3D>(&door).any(|seat| entry_points::nodes_of(&seat).contains(entry))
    })
}

/// Hands cannot hold a wheel that moves with their own body.
pub fn has_bad_wheel(seat: &MountSeat3D) -> bool {
    let Some(wheel) = seat.steering_wheel.get() else {
        return false;
    };
    let seat = seat.to_gd().upcast::<Node>();
    let carries_seat = |node: &Gd<Node>| *node == seat || node.is_ancestor_of(&seat);
    // A mount may be a rider too, as a car on a ferry is.
    let mut apart = ancestors(wheel.clone().upcast()).take_while(|node| !carries_seat(node));
    carries_seat(&wheel.upcast())
        || apart.any(|node| component_of::<RiderComponent>(&node).is_some())
}
