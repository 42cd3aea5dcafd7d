//! Turns the outcome of a rider's request into a `MountResult` and, if it failed, a signal.

use godot::prelude::*;
use ride_and_wield_core::mount::{Refusal, RiderId, SeatId};

use super::authority;
use super::command::command;
use super::flush::flush;
use super::rollback::announcing;
use crate::engine::convert::ToEngine;
use crate::engine::signal_queue::value;
use crate::engine::{report, threads};
use crate::mount::data::result::{MountResult, Outcome, Refused};
use crate::mount::data::rider::RiderComponent;
use crate::mount::query::entry_points::EntryPoint;
use crate::mount::query::nearest_door;
use crate::mount::query::rider_shape::RiderShape;
use crate::mount::query::seat_search::{self, SeatRequest};
use crate::mount::state::world::read_world;
use crate::mount::state::{lookup, manual, registry, signals};

/// Whether a call acts, or only tells what would happen.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Intent {
    Request,
    Check,
}

/// Runs `work` for the component's rider, if this peer controls it.
/// A request is a [`command`]; a check emits nothing.
pub(super) fn run(
    component: &Gd<RiderComponent>,
    if_refused: impl FnOnce() -> Outcome,
    intent: Intent,
    work: impl FnOnce(RiderId) -> Result<Outcome, Refused>,
) -> Gd<MountResult> {
    if !threads::may_use(Some(component.instance_id_unchecked())) {
        return MountResult::refused(Outcome::default(), &Refused::invalid(threads::WRONG_THREAD));
    }
    let result = || match controlled_rider(component).and_then(work) {
        Ok(outcome) => MountResult::accepted(outcome),
        Err(refused) if intent == Intent::Check => MountResult::refused(if_refused(), &refused),
        Err(refused) => refuse(component, if_refused(), refused),
    };
    match intent {
        Intent::Request => command(result),
        Intent::Check => result(),
    }
}

/// Queues `request_failed` behind the signals of whatever the refusal undid.
pub fn refuse(
    component: &Gd<RiderComponent>,
    outcome: Outcome,
    refused: Refused,
) -> Gd<MountResult> {
    let result = MountResult::refused(outcome, &refused);
    signals::hold(flush);
    match registry::rider_id(component).filter(|rider| manual::is_manual(*rider)) {
        Some(rider) => announcing::refuse(rider, result.clone()),
        None => signals::push(
            Some(component.instance_id_unchecked()),
            "request_failed",
            [value(result.clone())],
        ),
    }
    result
}

pub fn at_seat(seat: SeatId) -> Outcome {
    let actor = registry::mount_of(seat).and_then(registry::mount_actor);
    Outcome {
        mount: actor.map(Gd::upcast).into(),
        seat: registry::seat_node(seat).into(),
        ..Outcome::default()
    }
}

/// At a seat, and the way in or out that is used.
pub fn at_door(seat: SeatId, entry_point: &EntryPoint) -> Outcome {
    Outcome {
        entry_point: entry_point.node,
        entry_transform: Some(entry_point.world_from_feet.to_engine()),
        ..at_seat(seat)
    }
}

/// For a refusal: at the nearest way into the seats that the request allows, free ones first.
pub fn at_nearest_door(component: &Gd<RiderComponent>, request: &SeatRequest) -> Option<Outcome> {
    let rider = registry::rider_id(component)?;
    let mount = (request.seat.and_then(registry::mount_of)).or(request.mount)?;
    let seats = read_world(|world| match request.seat {
        Some(seat) => vec![seat],
        None => {
            let has_role = |seat: &SeatId| {
                let role = world.role(*seat);
                (request.role.as_ref())
                    .is_none_or(|wanted| role.is_some_and(|role| role.satisfies(wanted)))
            };
            world
                .seats(mount)
                .iter()
                .copied()
                .filter(has_role)
                .collect()
        }
    });
    let is_named = |point: &EntryPoint| {
        request.entry_point.id().is_none() || point.node == request.entry_point
    };
    let (shape, reach) = (RiderShape::of(rider).ok()?, seat_search::reach_of(rider));
    let is_free = |seat| {
        read_world(|world| world.is_available(seat))
            && registry::seat_node(seat).is_some_and(|node| !node.bind().locked)
    };
    let doors = nearest_door::of_seats(&shape, reach, (mount, &seats), is_named).into_iter();
    let nearest = doors.min_by_key(|door| (!is_free(door.seat), (door.distance * 1000.0) as i64));
    (nearest.map(|door| at_door(door.seat, &door.entry_point))).or(request.seat.map(at_seat))
}

/// At the seat that the rider is in, heading for or leaving.
pub fn at_present_seat(component: &Gd<RiderComponent>) -> Outcome {
    let seat = lookup::read(Some(component), |world, rider| world.state(rider).seat());
    seat.map(at_seat).unwrap_or_default()
}

fn controlled_rider(component: &Gd<RiderComponent>) -> Result<RiderId, Refused> {
    let rider = registry::rider_id(component).filter(|_| component.is_inside_tree());
    let rider = rider.ok_or_else(|| {
        let name = report::name_of(component);
        Refused::because(Refusal::InvalidRequest, format!("{name} must be inside the running scene tree, as the only RiderComponent of a Node3D"))
    })?;
    authority::require_control(rider)?;
    Ok(rider)
}
