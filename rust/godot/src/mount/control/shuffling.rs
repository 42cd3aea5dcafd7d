//! Changing seats.

use ride_and_wield_core::mount::{Refusal, RiderId, Route, SeatId, State, exits};
use ride_and_wield_core::tag::TagSet;

use super::commands;
use super::transition::{self, ServerTiming};
use crate::mount::Refused;
use crate::mount::animation::presentation::{self, TransitionSpec};
use crate::mount::query::rider_shape::RiderShape;
use crate::mount::query::{callbacks, entry_points};
use crate::mount::ride::rides;
use crate::mount::state::{registry, with};

/// Whether the rider may shuffle to the seat.
pub fn check(rider: RiderId, to: SeatId) -> Result<(), Refused> {
    let from = with(|runtime| runtime.world.check_seated(rider))?;
    if from == to {
        return Err(Refused::invalid("The rider is already in that seat"));
    }
    let (old, new) = registry::seat_node(from)
        .zip(registry::seat_node(to))
        .ok_or(Refusal::InvalidRequest)?;
    if !entry_points::are_connected(&old, &new) {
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
pub fn begin(
    rider: RiderId,
    to: SeatId,
    server_timing: Option<ServerTiming>,
) -> Result<(), Refused> {
    let from = with(|runtime| runtime.world.check_seated(rider))?;
    RiderShape::of(rider)?;
    let world_from_seat = registry::seat_node(to).and_then(|node| entry_points::seat_pose(&node));
    let (world_from_seat, feet) = world_from_seat
        .zip(rides::feet_of(rider))
        .ok_or(Refusal::InvalidRequest)?;
    let start = world_from_seat.inverse() * feet;
    let spec = TransitionSpec {
        route: Route::Shuffle { from, to },
        entry_tag: Some(exits::side_of(feet.inverse() * world_from_seat.position).clone()),
        request_tags: TagSet::default(),
        start,
        from: start,
        to: presentation::seated_offset(rider, to),
        server_timing,
    };
    transition::begin(rider, spec, None, None)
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
