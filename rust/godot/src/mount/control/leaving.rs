//! Getting out: by the door, by force, or by cancelling.

use ride_and_wield_core::mount::{Cause, DoorId, Phase, Refusal, RiderId, Route, SeatId, exits};
use ride_and_wield_core::net::Handle;
use ride_and_wield_core::rigid::Rigid;
use ride_and_wield_core::tag::{Tag, TagSet};

use super::transition::{self, ServerTiming};
use super::{commands, flush};
use crate::engine::frame_hooks;
use crate::mount::animation::presentation::TransitionSpec;
use crate::mount::query::exit_search::{self, Exit};
use crate::mount::query::rider_shape::RiderShape;
use crate::mount::query::{entry_points, velocity};
use crate::mount::ride::rides::{self, with_ride};
use crate::mount::state::{registry, with};
use crate::mount::{Outcome, Refused};
use crate::net;

/// A get-out that has been decided on.
#[derive(Clone)]
pub struct Departure {
    pub seat: SeatId,
    pub seat_from_feet: Rigid,
    pub exit: Exit,
}

impl Departure {
    pub fn describe(&self, rider: RiderId) -> Outcome {
        let entry_point = self
            .exit
            .way
            .as_ref()
            .map(|(_, _, way)| way.node)
            .unwrap_or_default();
        Outcome {
            entry_point,
            ..describe_landing(rider, self.seat, self.exit.world_from_feet)
        }
    }

    fn door_and_side(&self) -> (Option<DoorId>, Tag) {
        match &self.exit.way {
            Some((_, _, way)) => (way.door, way.tag.clone()),
            None => (
                entry_points::door_of(self.seat),
                exits::side_of(self.seat_from_feet.position).clone(),
            ),
        }
    }
}

/// A forced exit or a cancellation that waits for a tick in which physics can be asked.
pub struct Postponed {
    rider: RiderId,
    cause: Cause,
}

pub fn resolve(rider: RiderId) -> Result<Departure, Refused> {
    let seat = with(|runtime| runtime.world.check_seated(rider))?;
    RiderShape::of(rider)?;
    let mount = registry::mount_of(seat).ok_or(Refusal::NotMounted)?;
    if !frame_hooks::can_query_physics() {
        return Err(Refusal::WrongStep.into());
    }
    let limit = registry::mountable(mount).map_or(0.0, |mountable| mountable.bind().max_exit_speed);
    if velocity::exceeds(mount, limit) {
        return Err(Refusal::TooFast.into());
    }
    let exit = exit_search::find(rider, None).ok_or(Refusal::ExitBlocked)?;
    let seat_from_world = world_from_seat(rider).ok_or(Refusal::NotMounted)?.inverse();
    Ok(Departure {
        seat,
        seat_from_feet: seat_from_world * exit.world_from_feet,
        exit,
    })
}

pub fn world_from_seat(rider: RiderId) -> Option<Rigid> {
    Some(rides::feet_of(rider)? * with_ride(rider, |ride| ride.follower.seat_from_feet)?.inverse())
}

/// Signals are left queued: call `transition::fire_due` next.
pub fn begin(
    rider: RiderId,
    departure: &Departure,
    server_timing: Option<ServerTiming>,
) -> Result<(), Refused> {
    let start = with_ride(rider, |ride| ride.follower.seat_from_feet).ok_or(Refusal::NotMounted)?;
    let (door, side) = departure.door_and_side();
    let spec = TransitionSpec {
        route: Route::Exit {
            seat: departure.seat,
        },
        entry_tag: Some(side),
        request_tags: TagSet::default(),
        start,
        from: start,
        to: departure.seat_from_feet,
        server_timing,
    };
    transition::begin(rider, spec, door, Some(departure.seat_from_feet))?;
    with_ride(rider, |ride| {
        ride.passage_mut().way = departure
            .exit
            .way
            .as_ref()
            .map(|(seat, index, _)| (*seat, *index))
    });
    Ok(())
}

/// At Detach the spot is checked again. With no room anywhere by then, the rider sits back down.
pub fn confirm_spot(rider: RiderId) -> bool {
    let Some((spot, None)) = with_ride(rider, |ride| (ride.passage().spot, ride.passage().landing))
    else {
        return true;
    };
    // The server has the last word on whether there is room, so a client carries on.
    let on_client =
        || Some(world_from_seat(rider)? * spot.filter(|_| net::is_client(Handle::Rider(rider)))?);
    if let Some(world_from_feet) = exit_search::find(rider, spot)
        .map(|exit| exit.world_from_feet)
        .or_else(on_client)
    {
        with_ride(rider, |ride| {
            ride.passage_mut().landing = Some(world_from_feet)
        });
        return true;
    }
    let seat = with(|runtime| {
        runtime.world.cancel(rider, Cause::Cancelled);
        runtime.world.state(rider).seat()
    });
    if let Some(component) = registry::rider_component(rider) {
        commands::refuse(
            &component,
            seat.map(Outcome::at).unwrap_or_default(),
            Refusal::ExitBlocked.into(),
        );
    }
    net::exit_blocked(rider);
    false
}

/// Puts the rider outside now, from any phase. Signals are left queued.
pub fn force(rider: RiderId, cause: Cause) -> Result<Outcome, Refused> {
    let (seat, phase) = with(|runtime| {
        (
            runtime.world.state(rider).seat(),
            runtime.world.state(rider).phase(),
        )
    });
    let seat = seat.ok_or(Refusal::NotMounted)?;
    let spot = with_ride(rider, |ride| ride.passage().spot);
    let mut outcome = Outcome::at(seat);
    if spot.is_some() && !frame_hooks::can_query_physics() {
        with(|runtime| runtime.clock.postponed.push(Postponed { rider, cause }));
        return Ok(outcome);
    }
    if let Some(spot) = spot {
        let world_from_feet =
            exit_search::best_or_seat(rider, spot.filter(|_| phase != Phase::Shuffling));
        outcome = describe_landing(rider, seat, world_from_feet);
        with_ride(rider, |ride| {
            ride.passage_mut().landing = Some(world_from_feet)
        });
    }
    with(|runtime| runtime.world.evict(rider, cause));
    Ok(outcome)
}

/// Returns the rider to the last stable state. Signals are left queued.
pub fn cancel(rider: RiderId, cause: Cause) -> Result<Outcome, Refused> {
    let (phase, fallback) = with(|runtime| {
        (
            runtime.world.state(rider).phase(),
            runtime.world.fallback_seat(rider),
        )
    });
    match (phase, fallback) {
        (Phase::None, _) => Err(Refusal::NotMounted.into()),
        (Phase::Seated, _) => Err(Refused::invalid("There is no transition to cancel")),
        (_, None) => force(rider, cause),
        (_, Some(seat)) => {
            with(|runtime| runtime.world.cancel(rider, cause));
            Ok(Outcome::at(seat))
        }
    }
}

/// What was postponed was meant for the ride as it was then.
pub fn drop_postponed(rider: RiderId) {
    with(|runtime| {
        runtime
            .clock
            .postponed
            .retain(|waiting| waiting.rider != rider)
    });
}

pub fn run_postponed() {
    for Postponed { rider, cause } in with(|runtime| std::mem::take(&mut runtime.clock.postponed)) {
        // It fails only for a rider who is out by now.
        _ = force(rider, cause);
        flush::settle();
    }
}

fn describe_landing(rider: RiderId, seat: SeatId, world_from_feet: Rigid) -> Outcome {
    Outcome {
        exit_transform: with_ride(rider, |ride| {
            ride.rider_shape.actor_transform(world_from_feet)
        }),
        ..Outcome::at(seat)
    }
}
