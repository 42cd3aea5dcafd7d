//! The scene, as a client needs it: playing what the server has decided, and undoing predictions.

use ride_and_wield_core::mount::{Cause, MountId, Refusal, RiderId, SeatId};
use ride_and_wield_core::net::{ClientHost, Handle, Leg, Move, Request, Settings, Spot};
use ride_and_wield_core::tag::TagSet;

use super::host::Game;
use super::settings;
use crate::mount::control::boarding::{self, Boarding};
use crate::mount::control::leaving::{self, Departure};
use crate::mount::control::transition::{self, ServerTiming};
use crate::mount::control::{commands, flush, shuffling};
use crate::mount::query::entry_points;
use crate::mount::query::exit_search::Exit;
use crate::mount::query::rider_shape::RiderShape;
use crate::mount::ride::rides::with_ride;
use crate::mount::ride::smoothing;
use crate::mount::state::{registry, with};
use crate::mount::{Outcome, Refused};

impl ClientHost for Game<'_> {
    fn begin(&mut self, rider: RiderId, motion: &Move<SeatId>) {
        // When it cannot start here, the core puts the rider where it would have ended.
        if start(rider, motion).is_ok() {
            remember_velocity(rider, motion);
            transition::fire_due(rider);
        }
    }

    fn amend(&mut self, rider: RiderId, motion: &Move<SeatId>) {
        remember_velocity(rider, motion);
        transition::amend(
            rider,
            server_timing(motion),
            exit_spot(motion).map(Spot::seat_from_feet),
        );
    }

    fn soften(&mut self, rider: RiderId) {
        smoothing::start(rider);
    }

    fn put_out(&mut self, rider: RiderId, cause: Cause, spot: Option<Spot>) {
        if let Some(spot) = spot {
            with_ride(rider, |ride| {
                let passage = ride.passage_mut();
                passage.spot = Some(spot.seat_from_feet());
                passage.server_velocity = Some(spot.velocity());
            });
        }
        // It fails only for a rider who is on foot.
        _ = leaving::force(rider, cause);
        flush::settle();
    }

    fn set_fact(&mut self, handle: Handle, fact: Settings<MountId>) {
        settings::write(handle, fact);
    }

    fn refused(&mut self, subject: Handle, ask: Request<SeatId>, refusal: Refusal) {
        let Handle::Rider(rider) = subject else {
            return;
        };
        let is_own = super::require_control(subject).is_ok();
        let Some(component) = registry::rider_component(rider).filter(|_| is_own) else {
            return;
        };
        let outcome = match ask {
            Request::Enter { seat, .. } => {
                let asked = with(|runtime| {
                    runtime
                        .nodes
                        .riders
                        .get(rider)
                        .map(|nodes| nodes.asked_mount)
                })
                .unwrap_or_default();
                Outcome {
                    mount: asked,
                    ..Outcome::at(seat)
                }
            }
            Request::Shuffle { seat } => Outcome::at(seat),
            _ => commands::present_seat(&component),
        };
        commands::refuse(&component, outcome, refusal.into());
    }
}

fn start(rider: RiderId, motion: &Move<SeatId>) -> Result<(), Refused> {
    let radius = RiderShape::of(rider)?.radius;
    let way_of = |seat: SeatId, index: u16| {
        Some((
            usize::from(index),
            entry_points::of_seat(seat, radius)
                .into_iter()
                .nth(index.into())?,
        ))
    };
    let server_timing = Some(server_timing(motion));
    match motion.leg {
        Leg::Enter { seat, way } => {
            let way = way_of(seat, way)
                .or_else(|| way_of(seat, 0))
                .ok_or(Refusal::NoRoute)?;
            boarding::begin(
                rider,
                &Boarding {
                    seat,
                    way: Some(way),
                    onward_seat: None,
                    tags: TagSet::default(),
                },
                server_timing,
            )
        }
        Leg::Shuffle { to, .. } => shuffling::begin(rider, to, server_timing),
        Leg::Exit { seat, way, spot } => {
            let seat_from_feet = spot.seat_from_feet();
            let world_from_feet =
                leaving::world_from_seat(rider).ok_or(Refusal::NotMounted)? * seat_from_feet;
            let way = way.and_then(|(owner, index)| {
                way_of(owner, index).map(|(index, way)| (owner, index, way))
            });
            leaving::begin(
                rider,
                &Departure {
                    seat,
                    seat_from_feet,
                    exit: Exit {
                        world_from_feet,
                        way,
                    },
                },
                server_timing,
            )
        }
    }
}

fn server_timing(motion: &Move<SeatId>) -> ServerTiming {
    ServerTiming {
        clip: motion.clip,
        duration: motion.duration(),
        elapsed: motion.elapsed(),
    }
}

fn exit_spot(motion: &Move<SeatId>) -> Option<Spot> {
    if let Leg::Exit { spot, .. } = motion.leg {
        Some(spot)
    } else {
        None
    }
}

fn remember_velocity(rider: RiderId, motion: &Move<SeatId>) {
    with_ride(rider, |ride| {
        ride.passage_mut().server_velocity = exit_spot(motion).map(Spot::velocity)
    });
}
