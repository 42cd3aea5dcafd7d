//! Starts a get-in, once the seat and the entry point have been chosen.

use glam::Vec3;
use godot::prelude::*;
use ride_and_wield_core::mount::{
    Manner, Refusal, RiderId, Route, SeatId, ServerTiming, TransitionPlan, TransitionSpec,
};
use ride_and_wield_core::rigid::Rigid;

use super::flush::flush;
use super::{crews, displacing, throwing, transition};
use crate::engine::convert::{ToCore, rigid};
use crate::engine::report;
use crate::mount::animation::planning;
use crate::mount::data::result::Refused;
use crate::mount::data::rider::RiderComponent;
use crate::mount::query::entry_points::Origin;
use crate::mount::query::seat_search::SeatChoice;
use crate::mount::query::{carriers, doorway, entry_points, floor};
use crate::mount::ride::rides;
use crate::mount::state::registry;
use crate::mount::state::world::{change_world, read_world};

/// Reserves the seat and starts the get-in or, with no entry point, seats the rider at once.
pub fn begin(
    rider: RiderId,
    choice: &SeatChoice,
    server_timing: Option<ServerTiming>,
) -> Result<(), Refused> {
    let seat = choice.seat;
    let route = Route::Enter { seat };
    read_world(|world| world.check_start(rider, route, manner_of(choice)))?;
    rides::shape_of(rider)?;
    seat_pose(seat)?;
    if carriers::would_loop(rider, seat) {
        return Err(Refusal::Cycle.into());
    }
    throwing::end_ragdoll(rider);
    let entered_at = entered_at(choice);
    change_world(|world| {
        world
            .ride_mut(rider)
            .map(|ride| ride.entered_at = entered_at)
    });
    if choice.entry_point.is_none() {
        if choice.displaces {
            displacing::put_out_at_once(seat)?;
        }
        return Ok(change_world(|world| world.seat_at_once(rider, seat))?);
    }
    transition::begin(rider, plan(rider, choice, server_timing)?)?;
    match choice.entry_point.as_ref().filter(|_| choice.displaces) {
        Some(entry_point) => displacing::pull_out(rider, seat, entry_point),
        None => Ok(()),
    }
}

fn manner_of(choice: &SeatChoice) -> Manner {
    if choice.displaces {
        Manner::Displace
    } else {
        Manner::Usual
    }
}

/// The get-in from where the rider stands now.
pub(super) fn plan(
    rider: RiderId,
    choice: &SeatChoice,
    server_timing: Option<ServerTiming>,
) -> Result<TransitionPlan, Refused> {
    let start = seat_pose(choice.seat)?.inverse() * rides::shape_of(rider)?.world_from_feet;
    plan_from(rider, start, choice, server_timing)
}

/// `start` is where the rider's feet are in the seat's frame.
pub(super) fn plan_from(
    rider: RiderId,
    start: Rigid,
    choice: &SeatChoice,
    server_timing: Option<ServerTiming>,
) -> Result<TransitionPlan, Refused> {
    let seat = choice.seat;
    let (key, entry_point) = choice.entry_point.as_ref().ok_or(Refusal::NoRoute)?;
    let seat_from_world = seat_pose(seat)?.inverse();
    let mut from = seat_from_world * entry_point.world_from_feet;
    // A peer that joins part-way has never seen where the rider stood.
    let is_late = server_timing.is_some_and(|server| server.elapsed > 0.0);
    if entry_point.origin == Origin::Close && !is_late {
        // A close entry point is level with the seat, and the rider's feet tell how far below that the floor is.
        from.position.y = start.position.y.clamp(-floor::NEARBY, 0.0);
    }
    let spec = TransitionSpec {
        route: Route::Enter { seat },
        manner: manner_of(choice),
        entry_tag: Some(entry_point.tag.clone()),
        request_tags: choice.tags.clone(),
        start: if is_late { from } else { start },
        from,
        to: planning::seated_offset(rider, seat),
        server_timing,
    };
    Ok(TransitionPlan {
        doorway: doorway::of(rider, seat, entry_point),
        door: entry_point.door,
        entry_point: Some(*key),
        next_seat: choice.next_seat,
        ..transition::plan(rider, spec, Some(*key))?
    })
}

fn seat_pose(seat: SeatId) -> Result<Rigid, Refusal> {
    let pose = registry::seat_node(seat).and_then(|node| entry_points::seat_pose(&node));
    pose.ok_or(Refusal::NotAMount)
}

/// The chosen entry point's place in the frame of the mount's actor.
fn entered_at(choice: &SeatChoice) -> Option<Vec3> {
    let (_, entry_point) = choice.entry_point.as_ref()?;
    let actor = registry::mount_actor(registry::mount_of(choice.seat)?)?;
    let world_from_mount =
        Some(actor.get_global_transform()).filter(|place| rigid(*place).is_some())?;
    Some(
        world_from_mount
            .to_core()
            .inverse()
            .transform_point3(entry_point.world_from_feet.position),
    )
}

/// Seats a rider whatever the locks and the filter say: for `starting_seat` and saved games.
pub(super) fn seat_regardless(rider: RiderId, seat: SeatId) -> Result<(), Refused> {
    begin(rider, &SeatChoice::instant(seat), None).inspect(|()| flush())
}

pub fn take_starting_seat(component: &Gd<RiderComponent>) -> Result<(), String> {
    let wanted = component.bind().starting_seat.get();
    let rider = registry::rider_id(component)
        .filter(|rider| read_world(|world| world.check_outside(*rider).is_ok()));
    let Some((node, rider)) = wanted.zip(rider) else {
        return Ok(());
    };
    let name = report::name_of(&node);
    let seat = registry::seat_id(&node).ok_or_else(|| format!("`starting_seat` is ignored: {name} belongs to no mount in the scene tree. Put it under a node that has a MountableComponent."))?;
    if crews::wait_if_zero_scale(component, &node) {
        return Ok(());
    }
    seat_regardless(rider, seat).map_err(|refused| {
        format!("`starting_seat` is ignored: {name}: {refused}. Choose another seat.")
    })
}
