//! A script opening or closing a door.

use godot::prelude::*;
use ride_and_wield_core::mount::{DoorId, SeatId};

use super::command::command;
use crate::mount::query::entry_points;
use crate::mount::state::registry;
use crate::mount::state::world::change_world;

/// `near` is any node of the mount that the door is part of.
pub fn set_open(door: DoorId, open: bool, near: Gd<Node>) {
    let seats = registry::mount_around(near)
        .map(registry::seats_of)
        .unwrap_or_default();
    let served: Vec<SeatId> = seats
        .into_iter()
        .map(|(seat, _)| seat)
        .filter(|seat| entry_points::door_of(*seat) == Some(door))
        .collect();
    command(|| change_world(|world| world.set_door_open(door, open, &served)));
}
