//! Settling the roles of seats that name none.

use ride_and_wield_core::mount::{MountId, SeatId};
use ride_and_wield_core::net::Handle;
use ride_and_wield_core::tag::{Tag, builtin};

use super::flush;
use crate::engine::tags;
use crate::mount::animation::presentation;
use crate::mount::state::{registry, with};
use crate::{net, seat_items};

/// The first seat drives, unless the mount is a linked part or another seat is named the driver's.
/// A role once settled stays when seats are freed or the mount is linked later.
pub fn settle(mount: MountId) {
    let seats: Vec<_> = registry::seats_of(mount)
        .into_iter()
        .map(|(seat, node)| (seat, tags::tag(&node.bind().role)))
        .collect();
    let has_named_driver = seats.iter().any(|(_, role)| {
        role.as_ref()
            .is_some_and(|role| role.satisfies(&builtin::ROLE_DRIVER))
    });
    let mut changed = Vec::new();
    with(|runtime| {
        let may_imply_driver = runtime
            .nodes
            .mounts
            .get(mount)
            .and_then(|nodes| nodes.may_imply_driver);
        let mut has_driver = seats.iter().any(|(seat, named)| {
            named.is_none()
                && runtime.world.role(*seat) == Some(&builtin::ROLE_DRIVER)
                && runtime
                    .nodes
                    .seats
                    .get(*seat)
                    .is_some_and(|nodes| nodes.is_role_settled)
        });
        for (index, (seat, named)) in seats.into_iter().enumerate() {
            let Some(nodes) = runtime.nodes.seats.get_mut(seat) else {
                continue;
            };
            let was_settled = std::mem::replace(
                &mut nodes.is_role_settled,
                named.is_none() && may_imply_driver.is_some(),
            );
            let role = match named {
                Some(role) => role,
                None if has_named_driver => builtin::ROLE_PASSENGER.clone(),
                None if was_settled => continue,
                None if index == 0 && !has_driver && may_imply_driver == Some(true) => {
                    has_driver = true;
                    builtin::ROLE_DRIVER.clone()
                }
                None => builtin::ROLE_PASSENGER.clone(),
            };
            if runtime.world.role(seat) != Some(&role) {
                runtime.world.set_role(seat, role);
                changed.push(seat);
            }
        }
    });
    changed.into_iter().for_each(announce);
}

/// Takes the server's word on a seat's role.
pub fn impose(seat: SeatId, role: Tag) {
    let has_changed = with(|runtime| {
        runtime.nodes.seats.get_mut(seat)?.is_role_settled = true;
        (runtime.world.role(seat) != Some(&role)).then(|| runtime.world.set_role(seat, role))
    });
    if has_changed.is_some() {
        announce(seat);
        flush::settle();
    }
}

fn announce(seat: SeatId) {
    net::changed(Handle::Seat(seat));
    if let Some(rider) = with(|runtime| runtime.world.holder(seat)) {
        presentation::refresh(rider);
        seat_items::sync(rider);
    }
}
