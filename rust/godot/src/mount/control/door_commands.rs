//! A script opening or closing a door.

use godot::prelude::*;
use ride_and_wield_core::mount::{DoorId, MountId, SeatId};
use ride_and_wield_core::net::Handle;

use super::command::command;
use super::listener;
use crate::mount::query::entry_points;
use crate::mount::state::registry;
use crate::mount::state::world::{change_world, read_world};

/// `near` is any node of the mount that the door is part of.
pub fn set_open(door: DoorId, open: bool, near: Gd<Node>) {
    let mount = registry::mount_around(near);
    let seats = mount.map(registry::seats_of).unwrap_or_default();
    let served: Vec<SeatId> = seats
        .into_iter()
        .map(|(seat, _)| seat)
        .filter(|seat| entry_points::door_of(*seat) == Some(door))
        .collect();
    command(|| {
        change_world(|world| world.set_door_open(door, open, &served));
        mount
            .filter(|mount| is_replicated(*mount))
            .into_iter()
            .for_each(announce);
    });
}

fn is_replicated(mount: MountId) -> bool {
    registry::mountable(mount).is_some_and(|component| component.bind().replicate_doors)
}

/// Doors travel with the seats that use them.
pub fn announce(mount: MountId) {
    for (seat, _) in registry::seats_of(mount) {
        listener::tell(|listener| listener.settings_changed(Handle::Seat(seat)));
    }
}

/// The seat's assumed door and then those of its entry points, each with its bit.
fn doors_of(seat: SeatId) -> Vec<(DoorId, u32)> {
    let entries = registry::seat_node(seat).map(|node| entry_points::nodes_of(&node));
    let own = entries.iter().flatten().map(registry::door_id);
    let doors = std::iter::once(entry_points::assumed_door(seat)).chain(own);
    (doors.zip(0..u32::BITS))
        .filter_map(|(door, place)| Some((door?, 1 << place)))
        .collect()
}

/// The bits of the seat's doors that a script has opened. `None` without `replicate_doors`.
pub fn open_bits(seat: SeatId) -> Option<u32> {
    is_replicated(registry::mount_of(seat)?).then(|| {
        let doors = doors_of(seat).into_iter();
        let open = doors.filter(|(door, _)| read_world(|world| world.is_door_propped(*door)));
        open.map(|(_, bit)| bit).sum()
    })
}

/// Takes the server's word.
pub fn impose(seat: SeatId, open_bits: u32) {
    for (door, bit) in doors_of(seat) {
        let open = open_bits & bit != 0;
        if read_world(|world| world.is_door_propped(door)) != open
            && let Some(node) = registry::seat_node(seat)
        {
            set_open(door, open, node.upcast());
        }
    }
}
