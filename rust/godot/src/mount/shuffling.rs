//! Changing seats.

use ride_and_wield_core::mount::{Refusal, RiderId, Route, SeatId, State, exits};
use ride_and_wield_core::tag::TagSet;

use super::presentation::{self, Trip};
use super::stance::Stance;
use super::transition::{self, Dictated};
use super::{Refused, callbacks, commands, ride, ways};
use crate::runtime::{registry, with};

/// Whether the rider may shuffle to the seat.
pub fn check(rider: RiderId, to: SeatId) -> Result<(), Refused> {
    let from = with(|runtime| runtime.world.check_seated(rider))?;
    if from == to {
        return Err(Refused::invalid("The rider is already in that seat"));
    }
    let (old, new) = registry::seat_node(from)
        .zip(registry::seat_node(to))
        .ok_or(Refusal::InvalidRequest)?;
    if !ways::are_connected(&old, &new) {
        return Err(Refused::because(
            Refusal::NoRoute,
            "The seats are not directly connected. List one in the other's `shuffle_targets`",
        ));
    }
    with(|runtime| {
        runtime
            .world
            .check_route(rider, Route::Shuffle { from, to })
    })?;
    if new.bind().locked {
        return Err(Refusal::Locked.into());
    }
    if callbacks::is_vetoed(rider, to) {
        return Err(Refusal::Vetoed.into());
    }
    Ok(())
}

/// Signals are left queued: call `transition::fire_due` next.
pub fn begin(rider: RiderId, to: SeatId, dictated: Option<Dictated>) -> Result<(), Refused> {
    let from = with(|runtime| runtime.world.check_seated(rider))?;
    Stance::of(rider)?;
    let world_from_seat = registry::seat_node(to).and_then(|node| ways::seat_pose(&node));
    let (world_from_seat, feet) = world_from_seat
        .zip(ride::feet_of(rider))
        .ok_or(Refusal::InvalidRequest)?;
    let start = world_from_seat.inverse() * feet;
    let trip = Trip {
        route: Route::Shuffle { from, to },
        entry_tag: Some(exits::side_of(feet.inverse() * world_from_seat.position).clone()),
        request_tags: TagSet::default(),
        start,
        from: start,
        to: presentation::seated_offset(rider, to),
        dictated,
    };
    transition::begin(rider, trip, None, None)
}

/// After a get-in by a neighbour's door, asks for the seat that was wanted.
pub fn continue_onward(rider: RiderId) {
    let onward = with(|runtime| {
        let is_seated = matches!(runtime.world.state(rider), State::Seated(_));
        runtime
            .nodes
            .riders
            .get_mut(rider)
            .filter(|_| is_seated)?
            .onward_seat
            .take()
    });
    if let Some((seat, component)) = onward.zip(registry::rider_component(rider)) {
        commands::shuffle(&component, Some(seat), commands::Intent::Request);
    }
}
