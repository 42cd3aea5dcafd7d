//! Gives seats their roles, and tells those who depend on them.

use godot::prelude::*;
use ride_and_wield_core::mount::{MountId, SeatId};
use ride_and_wield_core::net::Handle;
use ride_and_wield_core::tag::Tag;

use super::command::command;
use super::{listener, ride_sync};
use crate::engine::tags;
use crate::mount::data::seat::MountSeat3D;
use crate::mount::state::registry;
use crate::mount::state::world::{change_world, read_world};

pub fn assign_roles(mount: MountId) {
    let named = |(seat, node): (SeatId, Gd<MountSeat3D>)| (seat, tags::tag(&node.bind().role));
    let seats: Vec<_> = registry::seats_of(mount).into_iter().map(named).collect();
    let changed = change_world(|world| world.assign_roles(mount, &seats));
    changed.into_iter().for_each(announce);
}

/// As [`assign_roles`], after one seat has been added.
pub fn assign_added(mount: MountId, node: &Gd<MountSeat3D>) {
    let Some(seat) = registry::seat_id(node) else {
        return;
    };
    let named = tags::tag(&node.bind().role);
    match change_world(|world| world.assign_added_role(seat, named)) {
        Some(true) => announce(seat),
        Some(false) => {}
        None => assign_roles(mount),
    }
}

/// Takes the server's word on a seat's role.
pub fn impose(seat: SeatId, role: Tag) {
    if change_world(|world| world.impose_role(seat, role)) {
        command(|| announce(seat));
    }
}

fn announce(seat: SeatId) {
    listener::tell(|listener| listener.settings_changed(Handle::Seat(seat)));
    if let Some(rider) = read_world(|world| world.holder(seat)) {
        ride_sync::refresh(rider);
    }
}
