//! What a script can ask of a rider or a mount, from the request to its result.

use godot::prelude::*;
use ride_and_wield_core::mount::{Cause, MountId, Refusal, RiderId, SeatId};
use ride_and_wield_core::net::{Handle, Request};

use super::{boarding, flush, leaving, shuffling, transition};
use crate::mount::api::request::Asked;
use crate::mount::query::seat_search;
use crate::mount::state::signals::{self, value};
use crate::mount::state::{registry, with};
use crate::mount::{MountResult, Outcome, Refused, RiderComponent};
use crate::net;

/// Whether a call acts, or only tells what would happen.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Intent {
    Request,
    Check,
}

/// `asked` is the node that the caller named, which even a refusal reports.
pub fn mount(
    component: &Gd<RiderComponent>,
    (asked, request): Asked,
    intent: Intent,
) -> Gd<MountResult> {
    let named = Outcome {
        mount: asked,
        ..Outcome::default()
    };
    answer(component, named, intent, |rider| {
        with(|runtime| runtime.world.check_outside(rider))?;
        let request = request?;
        if request.instant {
            net::require_server(Handle::Rider(rider))?;
        }
        let boarding = seat_search::resolve(rider, &request)?;
        if intent == Intent::Request {
            boarding::begin(rider, &boarding, None)?;
            with(|runtime| {
                runtime
                    .nodes
                    .riders
                    .get_mut(rider)
                    .map(|nodes| nodes.asked_mount = asked)
            });
            net::requested(Handle::Rider(rider), || Request::Enter {
                seat: boarding.seat,
                way: boarding.way.as_ref().map_or(0, |(index, _)| *index as u16),
                tags: net::sendable_tags(component, boarding.tags.iter().as_slice()),
            });
        }
        Ok(Outcome {
            mount: asked,
            ..boarding.describe()
        })
    })
}

pub fn dismount(component: &Gd<RiderComponent>, intent: Intent) -> Gd<MountResult> {
    answer(component, present_seat(component), intent, |rider| {
        let departure = leaving::resolve(rider)?;
        let outcome = departure.describe(rider);
        if intent == Intent::Request {
            leaving::begin(rider, &departure, None)?;
            net::requested(Handle::Rider(rider), || Request::Exit);
        }
        Ok(outcome)
    })
}

pub fn force_dismount(component: &Gd<RiderComponent>) -> Gd<MountResult> {
    answer(
        component,
        present_seat(component),
        Intent::Request,
        |rider| {
            net::require_server(Handle::Rider(rider))?;
            leaving::force(rider, Cause::Requested)
        },
    )
}

pub fn shuffle(
    component: &Gd<RiderComponent>,
    seat: Option<SeatId>,
    intent: Intent,
) -> Gd<MountResult> {
    answer(
        component,
        seat.map_or_else(|| present_seat(component), Outcome::at),
        intent,
        |rider| {
            with(|runtime| runtime.world.check_seated(rider))?;
            let seat = seat.ok_or(Refused::invalid(
                "`seat` must be a MountSeat3D of a mount inside the scene tree",
            ))?;
            shuffling::check(rider, seat)?;
            if intent == Intent::Request {
                shuffling::begin(rider, seat, None)?;
                net::requested(Handle::Rider(rider), || Request::Shuffle { seat });
            }
            Ok(Outcome::at(seat))
        },
    )
}

pub fn cancel(component: &Gd<RiderComponent>) -> Gd<MountResult> {
    answer(
        component,
        present_seat(component),
        Intent::Request,
        |rider| {
            let outcome = leaving::cancel(rider, Cause::Cancelled)?;
            net::requested(Handle::Rider(rider), || Request::Cancel);
            Ok(outcome)
        },
    )
}

/// Throws out everyone on the mounts, or just one of them. Tells how many that was.
pub fn eject(mounts: &[MountId], only: Option<RiderId>) -> usize {
    let mut riders: Vec<RiderId> = with(|runtime| {
        mounts
            .iter()
            .flat_map(|mount| runtime.world.aboard(*mount))
            .collect()
    });
    riders.retain(|rider| {
        only.is_none_or(|only| only == *rider) && !net::is_client(Handle::Rider(*rider))
    });
    // Each lands before the next looks for a spot, and no handler can refill a seat meanwhile.
    let eject_one = |rider: &RiderId| {
        leaving::force(*rider, Cause::Ejected)
            .inspect(|_| flush::settle())
            .is_ok()
    };
    let ejected = signals::hold(|| riders.into_iter().filter(eject_one).count());
    flush::settle();
    ejected
}

/// Queues `request_failed` behind the signals of whatever the refusal undid.
pub fn refuse(
    component: &Gd<RiderComponent>,
    outcome: Outcome,
    refused: Refused,
) -> Gd<MountResult> {
    let result = MountResult::refused(outcome, &refused);
    signals::hold(flush::settle);
    with(|runtime| {
        runtime.signals.push(
            Some(component.instance_id_unchecked()),
            "request_failed",
            [value(result.clone())],
        )
    });
    result
}

pub fn present_seat(component: &Gd<RiderComponent>) -> Outcome {
    let seat = registry::rider_id(component)
        .and_then(|rider| with(|runtime| runtime.world.state(rider).seat()));
    seat.map(Outcome::at).unwrap_or_default()
}

fn answer(
    component: &Gd<RiderComponent>,
    if_refused: Outcome,
    intent: Intent,
    work: impl FnOnce(RiderId) -> Result<Outcome, Refused>,
) -> Gd<MountResult> {
    let rider = registry::rider_id(component).filter(|_| component.is_inside_tree());
    let outcome = rider
        .ok_or_else(|| Refused::because(Refusal::InvalidRequest, unusable(component)))
        .and_then(|rider| net::require_control(Handle::Rider(rider)).and_then(|()| work(rider)));
    let result = match (outcome, intent) {
        (Ok(outcome), _) => MountResult::accepted(outcome),
        (Err(refused), Intent::Check) => MountResult::refused(if_refused, &refused),
        (Err(refused), Intent::Request) => refuse(component, if_refused, refused),
    };
    match (intent, rider) {
        (Intent::Check, _) => {}
        (Intent::Request, Some(rider)) if result.bind().ok => transition::fire_due(rider),
        (Intent::Request, _) => flush::settle(),
    }
    result
}

fn unusable(component: &Gd<RiderComponent>) -> String {
    let name = crate::engine::report::name_of(component);
    format!("{name} must be inside the running scene tree, as the only RiderComponent of a Node3D")
}
