//! The scene, as a client needs it: playing what the server has decided, and undoing predictions.

use glam::Vec3;
use ride_and_wield_core::mount::exit_choice::Exit;
use ride_and_wield_core::mount::{
    Cause, EntryPointKey, Manner, MountId, Refusal, RiderId, SeatId, ServerTiming,
};
use ride_and_wield_core::net::{ClientHost, Handle, Leg, Move, Request, Settings, Spot, Stage};

use super::session::Game;
use super::{items, presentation, settings, with_net};
use crate::engine::report;
use crate::mount::control::command::command;
use crate::mount::control::leaving::{self, ExitChoice};
use crate::mount::control::{
    answer, approaching, authority, boarding, shuffling, throwing, timeline, transition, turns,
};
use crate::mount::query::entry_points::{self, KeyedEntryPoint};
use crate::mount::query::exit_search::ExitRequest;
use crate::mount::query::seat_search::SeatChoice;
use crate::mount::ride::{rides, smoothing};
use crate::mount::state::registry;
use crate::mount::state::world::read_world;
use crate::mount::{Outcome, Refused};

impl ClientHost for Game<'_> {
    fn begin(&mut self, rider: RiderId, motion: &Move<SeatId>) {
        // When it cannot start here, the core puts the rider where it would have ended.
        if start(rider, motion).is_ok() {
            remember_velocity(rider, motion);
            timeline::fire_due(rider);
        }
    }

    fn amend(&mut self, rider: RiderId, motion: &Move<SeatId>) {
        remember_velocity(rider, motion);
        let spot = exit_spot(motion).map(Spot::seat_from_feet);
        if transition::amend(rider, server_timing(motion), motion.manner, spot).is_some() {
            timeline::fire_due(rider);
        }
    }

    fn wait(&mut self, rider: RiderId, stage: Stage<SeatId>) {
        // A peer that cannot show the wait has the rider where it was, until the transition starts.
        command(|| wait(rider, stage));
    }

    fn soften(&mut self, rider: RiderId) {
        smoothing::before_correction(rider);
    }

    fn put_out(&mut self, rider: RiderId, cause: Cause, spot: Option<Spot>) {
        if let Some(spot) = spot {
            leaving::set_server_velocity(rider, Some(spot.velocity()));
        }
        let spot = spot.map(Spot::seat_from_feet);
        _ = command(|| match cause {
            Cause::Thrown if rides::is_carried(rider) => throwing::throw(rider, Vec3::ZERO, spot),
            _ => leaving::force_to(rider, cause, spot),
        });
    }

    fn land(&mut self, rider: RiderId, seat: SeatId, spot: Spot) {
        leaving::land_at(rider, seat, spot.seat_from_feet());
        timeline::fire_due(rider);
    }

    fn set_settings(&mut self, handle: Handle, settings: Settings<MountId>) {
        settings::write(handle, settings);
    }

    fn skip_draws(&mut self, handle: Handle) {
        if let Handle::Item(item_id) = handle {
            presentation::skip_draws(item_id);
        }
    }

    fn is_acting(&mut self, handle: Handle) -> bool {
        matches!(handle, Handle::Item(item_id) if presentation::is_acting(item_id))
    }

    fn refused(&mut self, subject: Handle, request: Request<SeatId>, refusal: Refusal) {
        if let (Handle::Item(item_id), Request::Present(_), Refusal::NotAuthority) =
            (subject, &request, refusal)
        {
            items::component(item_id)
                .inspect(|it| report::warn_once(it, presentation::NOT_ALLOWED));
        }
        let Handle::Rider(rider) = subject else {
            return;
        };
        let is_own = authority::require_control(rider).is_ok();
        let Some(component) = registry::rider_component(rider).filter(|_| is_own) else {
            return;
        };
        let outcome = match request {
            Request::Enter { seat, .. } | Request::Approach { seat, .. } => {
                let asked =
                    with_net(|net| net.asked_mounts.get(&rider).copied()).unwrap_or_default();
                Outcome {
                    mount: asked,
                    ..answer::at_seat(seat)
                }
            }
            Request::Shuffle { seat } => answer::at_seat(seat),
            _ => answer::at_present_seat(&component),
        };
        answer::refuse(&component, outcome, refusal.into());
    }
}

fn wait(rider: RiderId, stage: Stage<SeatId>) -> Option<()> {
    let (seat, (owner, index), ticket) = match stage {
        Stage::Approaching {
            seat,
            entry_index,
            ticket,
            ..
        } => (seat, (seat, entry_index), ticket),
        Stage::Waiting {
            seat,
            entry_index,
            ticket,
        } => (seat, entry_index, Some(ticket)),
        _ => return None,
    };
    let entry_point = entry_point_at(rider, owner, index)?;
    if read_world(|world| world.state(rider).is_pending()) {
        turns::amend(rider, seat, &entry_point, ticket);
        return Some(());
    }
    if let Stage::Waiting { .. } = stage {
        return turns::wait(rider, (seat, &ExitRequest::default()), &entry_point, ticket).ok();
    }
    let choice = SeatChoice {
        entry_point: Some(entry_point),
        displaces: stage.displaces(),
        ..SeatChoice::instant(seat)
    };
    approaching::begin(rider, &choice, ticket).ok()
}

fn entry_point_at(rider: RiderId, seat: SeatId, index: u16) -> Option<KeyedEntryPoint> {
    let key = EntryPointKey {
        seat,
        index: index.into(),
    };
    entry_points::by_key(key, rides::shape_of(rider).ok()?.radius)
}

fn start(rider: RiderId, motion: &Move<SeatId>) -> Result<(), Refused> {
    let entry_point_at = |seat, index| entry_point_at(rider, seat, index);
    let timing = Some(server_timing(motion));
    match motion.leg {
        Leg::Enter { seat, entry_index } => {
            let entry_point = entry_point_at(seat, entry_index).or_else(|| entry_point_at(seat, 0));
            let choice = SeatChoice {
                entry_point: Some(entry_point.ok_or(Refusal::NoRoute)?),
                displaces: motion.manner == Manner::Displace,
                next_seat: read_world(|world| world.state(rider).approach()?.next_seat),
                ..SeatChoice::instant(seat)
            };
            boarding::begin(rider, &choice, timing)
        }
        Leg::Shuffle { to, .. } => shuffling::begin(rider, to, timing),
        Leg::Exit {
            seat,
            entry_index,
            spot,
        } => {
            let seat_from_feet = spot.seat_from_feet();
            let exit = Exit {
                world_from_feet: rides::world_from_seat(rider).ok_or(Refusal::NotMounted)?
                    * seat_from_feet,
                entry_point: entry_index.and_then(|(owner, index)| entry_point_at(owner, index)),
            };
            leaving::begin(
                rider,
                &ExitChoice {
                    seat,
                    seat_from_feet,
                    exit,
                    manner: motion.manner,
                    request: ExitRequest::default(),
                },
                timing.map(|timing| in_step_with_newcomer(timing, seat, motion.manner)),
            )
        }
    }
}

/// A client's own get-in runs ahead of the server's, and the occupant whom it pulls out keeps its time.
fn in_step_with_newcomer(timing: ServerTiming, seat: SeatId, manner: Manner) -> ServerTiming {
    let newcomer =
        read_world(|world| Some(world.state(world.reserver(seat)?).transition()?.elapsed));
    let elapsed = newcomer
        .filter(|_| manner == Manner::Displace)
        .unwrap_or(timing.elapsed);
    ServerTiming { elapsed, ..timing }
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
    leaving::set_server_velocity(rider, exit_spot(motion).map(Spot::velocity));
}
