//! Changing seats.

use ride_and_wield_core::mount::{
    Refusal, RiderId, Route, SeatId, ServerTiming, TransitionPlan, TransitionSpec,
};
use ride_and_wield_core::rigid::Rigid;

use super::{incapacity, transition};
use crate::mount::animation::planning;
use crate::mount::data::result::Refused;
use crate::mount::query::{callbacks, entry_points, seat_search};
use crate::mount::ride::rides;
use crate::mount::state::registry;
use crate::mount::state::world::read_world;

/// Whether the rider may shuffle to the seat.
pub fn check(rider: RiderId, to: SeatId) -> Result<(), Refused> {
    let from = read_world(|world| world.check_seated(rider))?;
    incapacity::require_able(rider)?;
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
    read_world(|world| world.check_route(rider, Route::Shuffle { from, to }))?;
    if new.bind().locked {
        return Err(Refused::because(Refusal::Locked, seat_search::SEAT_LOCKED));
    }
    if callbacks::is_vetoed(rider, to) {
        return Err(Refusal::Vetoed.into());
    }
    Ok(())
}

pub fn begin(
    rider: RiderId,
    to: SeatId,
    server_timing: Option<ServerTiming>,
) -> Result<(), Refused> {
    let from = read_world(|world| world.check_seated(rider))?;
    rides::shape_of(rider)?;
    let feet = rides::feet_of(rider).ok_or(Refusal::InvalidRequest)?;
    transition::begin(rider, plan_from(rider, feet, [from, to], server_timing)?)
}

pub(super) fn plan_from(
    rider: RiderId,
    world_from_feet: Rigid,
    [from, to]: [SeatId; 2],
    server_timing: Option<ServerTiming>,
) -> Result<TransitionPlan, Refusal> {
    let world_from_seat = registry::seat_node(to).and_then(|node| entry_points::seat_pose(&node));
    let start = world_from_seat.ok_or(Refusal::InvalidRequest)?.inverse() * world_from_feet;
    let end = planning::seated_offset(rider, to);
    let spec = TransitionSpec {
        server_timing,
        ..TransitionSpec::shuffle(Route::Shuffle { from, to }, start, end)
    };
    transition::plan(rider, spec, None)
}
