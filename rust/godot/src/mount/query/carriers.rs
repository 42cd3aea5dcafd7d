//! Riders who carry seats themselves, such as a horse on a raft.

use ride_and_wield_core::mount::{RiderId, SeatId};

use crate::engine::node_ref::ancestors;
use crate::mount::state::registry;
use crate::mount::state::world::read_world;

/// The riders whose actors carry the seat, innermost first: a horse, then the raft that it stands on.
/// The last may be a rider who is not riding.
pub fn carriers_of(seat: SeatId) -> impl Iterator<Item = RiderId> {
    let around = |seat: SeatId| {
        let riders = ancestors(registry::seat_node(seat)?.upcast())
            .filter_map(|node| registry::rider_id(&node));
        Some(riders.collect::<Vec<_>>())
    };
    let next = move |riders: &Vec<RiderId>| {
        around(
            riders
                .iter()
                .find_map(|rider| read_world(|world| world.state(*rider).carrier()))?,
        )
    };
    // The game can tie a loop after the fact by reparenting, so the walk is bounded.
    let most = registry::read(|nodes| nodes.riders.count()) + 2;
    std::iter::successors(around(seat), next)
        .take(most)
        .flatten()
}

/// Whether the rider carries the seat, itself or through other riders.
pub fn would_loop(rider: RiderId, seat: SeatId) -> bool {
    carriers_of(seat).any(|carrier| carrier == rider)
}
