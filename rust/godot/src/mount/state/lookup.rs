//! Reading a rider's state by its actor or its component.

use godot::prelude::*;
use ride_and_wield_core::mount::{Phase, RiderId, World};

use super::registry;
use super::world::read_world;
use crate::engine::tags;
use crate::mount::data::seat::MountSeat3D;

/// Reads the state of the rider whose actor or component this is; the default for any other node.
pub fn read<T: GodotClass, R: Default>(
    node: Option<&Gd<T>>,
    read: impl FnOnce(&World, RiderId) -> R,
) -> R {
    let rider = node.and_then(registry::rider_id);
    rider
        .map(|rider| read_world(|world| read(world, rider)))
        .unwrap_or_default()
}

pub fn phase<T: GodotClass>(node: Option<&Gd<T>>) -> Phase {
    read(node, |world, rider| world.state(rider).phase())
}

pub fn seat_role<T: GodotClass>(node: Option<&Gd<T>>) -> StringName {
    read(node, |world, rider| {
        let state = world.state(rider);
        tags::name(
            state
                .occupied()
                .or(state.seat())
                .and_then(|seat| world.role(seat)),
        )
    })
}

pub fn occupied_seat<T: GodotClass>(node: Option<&Gd<T>>) -> Option<Gd<MountSeat3D>> {
    read(node, |world, rider| world.state(rider).occupied()).and_then(registry::seat_node)
}
