//! What a script can ask of a rider, each from the request to its result.

use godot::prelude::*;
use ride_and_wield_core::mount::{Cause, Phase, RiderId, SeatId};

use super::answer::{self, Intent};
use super::command::command;
use super::listener::{self, Requested};
use super::{approaching, authority, incapacity, leaving, lifecycle, shuffling, timeline, turns};
use crate::engine::node_ref::NodeRef;
use crate::mount::data::result::{MountResult, Outcome, Refused};
use crate::mount::data::rider::RiderComponent;
use crate::mount::query::exit_search::ExitRequest;
use crate::mount::query::seat_search::{self, SeatRequest};
use crate::mount::state::world::read_world;
use crate::mount::state::{manual, registry};

/// `named_mount` is the actor that the script named, which even a refusal reports.
pub fn mount(
    component: &Gd<RiderComponent>,
    (named_mount, request): (NodeRef<Node>, Result<SeatRequest, Refused>),
    intent: Intent,
) -> Gd<MountResult> {
    let if_refused = || {
        let request = request.as_ref().ok();
        let at_door = request.and_then(|request| answer::at_nearest_door(component, request));
        Outcome {
            mount: named_mount,
            ..at_door.unwrap_or_default()
        }
    };
    answer::run(component, if_refused, intent, |rider| {
        // 1. The rider must be free. `answer::run` has checked that this peer controls it, and signals a refusal.
        let is_stranded = lifecycle::is_stranded(rider);
        if !is_stranded {
            read_world(|world| world.check_outside(rider))?;
        }
        let request = request.as_ref().map_err(Refused::clone)?;
        if is_stranded && intent == Intent::Request {
            lifecycle::end_stranded_ride(rider);
        }
        if request.instant {
            authority::require_server(registry::rider_actor(rider))?;
        } else {
            incapacity::require_able(rider)?;
        }

        // 2. `query` describes the seats, and the core picks a seat and an entry point.
        let choice = seat_search::choose_in_any_phase(rider, request)?;
        let at_seat = match &choice.entry_point {
            Some((_, chosen)) => answer::at_door(choice.seat, chosen),
            None => answer::at_seat(choice.seat),
        };
        let outcome = Outcome {
            mount: named_mount,
            ..at_seat
        };
        if intent == Intent::Check {
            return Ok(outcome);
        }

        // 3. In `boarding::begin`, `animation` picks a path, and the core stores the plan and reserves
        // the seat. A rider who must walk there first gets its plan on arrival. Then `net` hears of it.
        approaching::approach_or_board(rider, &choice, request.approach)?;
        tell(
            rider,
            Requested::Enter {
                choice: &choice,
                mount: named_mount,
            },
        );

        // 4. The events at time zero fire. Each is flushed to the scene, the listeners and the signals.
        timeline::fire_due(rider);
        Ok(outcome)
    })
}

pub fn dismount(
    component: &Gd<RiderComponent>,
    request: Result<ExitRequest, Refused>,
    intent: Intent,
) -> Gd<MountResult> {
    answer::run(
        component,
        || answer::at_present_seat(component),
        intent,
        |rider| {
            let request = request?;
            if read_world(|world| world.state(rider).approach().is_some()) {
                return match intent {
                    Intent::Request => cancel_now(rider),
                    Intent::Check => Ok(answer::at_present_seat(component)),
                };
            }
            let choice = leaving::choose_exit(rider, request)?;
            let outcome = choice.describe(rider);
            if intent == Intent::Request {
                turns::leave_or_wait(rider, &choice)?;
                tell(rider, Requested::Exit(&choice.request));
                timeline::fire_due(rider);
            }
            Ok(outcome)
        },
    )
}

pub fn force_dismount(component: &Gd<RiderComponent>) -> Gd<MountResult> {
    answer::run(
        component,
        || answer::at_present_seat(component),
        Intent::Request,
        |rider| {
            authority::require_server(registry::rider_actor(rider))?;
            let outcome = leaving::force(rider, Cause::Requested)?;
            timeline::fire_due(rider);
            Ok(outcome)
        },
    )
}

pub fn shuffle(
    component: &Gd<RiderComponent>,
    seat: Option<SeatId>,
    intent: Intent,
) -> Gd<MountResult> {
    let present = answer::at_present_seat(component);
    let if_refused = || seat.map_or(present, answer::at_seat);
    answer::run(component, if_refused, intent, |rider| {
        read_world(|world| world.check_seated(rider))?;
        let seat = seat.ok_or(Refused::invalid(
            "`seat` must be a MountSeat3D of a mount inside the scene tree",
        ))?;
        shuffling::check(rider, seat)?;
        let outcome = answer::at_seat(seat);
        if intent == Intent::Request {
            shuffling::begin(rider, seat, None)?;
            tell(rider, Requested::Shuffle(seat));
            timeline::fire_due(rider);
        }
        Ok(outcome)
    })
}

pub fn cancel(component: &Gd<RiderComponent>) -> Gd<MountResult> {
    answer::run(
        component,
        || answer::at_present_seat(component),
        Intent::Request,
        cancel_now,
    )
}

/// `incapacitated` has been set. On the manual clock that may be a rewind, which must move no node,
/// so the rider gives up its get-in in its next tick.
pub fn set_incapacitated(component: &Gd<RiderComponent>) {
    incapacity::sync(component);
    let decides = |rider: &RiderId| {
        !manual::is_manual(*rider) && !authority::is_client(registry::rider_actor(*rider))
    };
    if let Some(rider) = registry::rider_id(component).filter(decides) {
        give_up_if_incapacitated(rider);
    }
}

/// Cancels an incapacitated rider's get-in, unless it has the seat already.
pub(super) fn give_up_if_incapacitated(rider: RiderId) {
    let must_give_up = read_world(|world| {
        let state = world.state(rider);
        let is_outside = state.phase() == Phase::Entering && state.occupied().is_none();
        is_outside && world.is_incapacitated(rider)
    });
    if must_give_up {
        _ = command(|| leaving::cancel(rider, Cause::Cancelled));
    }
}

fn cancel_now(rider: RiderId) -> Result<Outcome, Refused> {
    let outcome = leaving::cancel(rider, Cause::Cancelled)?;
    tell(rider, Requested::Cancel);
    timeline::fire_due(rider);
    Ok(outcome)
}

fn tell(rider: RiderId, request: Requested) {
    listener::tell(|listener| listener.requested(rider, &request));
}
