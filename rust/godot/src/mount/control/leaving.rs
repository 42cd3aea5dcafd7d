//! Getting out: by the door, by force, or by cancelling.

use glam::Vec3;
use ride_and_wield_core::mount::exit_choice::Exit;
use ride_and_wield_core::mount::{
    Cause, Manner, MountId, Path, Phase, Refusal, RiderId, Route, SeatId, ServerTiming,
    TransitionPlan, TransitionSpec, exits,
};
use ride_and_wield_core::rigid::Rigid;

use super::command::command;
use super::postponed::{self, ForcedExit};
use super::{answer, authority, incapacity, listener, transition};
use crate::engine::convert::ToEngine;
use crate::engine::frame_hooks;
use crate::mount::data::result::{Outcome, Refused};
use crate::mount::query::entry_points::{self, KeyedEntryPoint};
use crate::mount::query::exit_search::ExitRequest;
use crate::mount::query::{doorway, velocity};
use crate::mount::ride::rides::{self, with_ride};
use crate::mount::ride::{landing, reservations};
use crate::mount::state::world::{change_world, read_world};
use crate::mount::state::{registry, signals};

/// A spot that has been moved to the ground is still within this many metres of where it was.
const SAME_SPOT: f32 = 0.5;

/// A request to get out, resolved to one spot.
pub struct ExitChoice {
    pub seat: SeatId,
    pub seat_from_feet: Rigid,
    pub exit: Exit<KeyedEntryPoint>,
    pub manner: Manner,
    pub request: ExitRequest,
}

impl ExitChoice {
    pub(super) fn describe(&self, rider: RiderId) -> Outcome {
        let chosen = self.exit.entry_point.as_ref().map(|(_, chosen)| chosen);
        let place = chosen.map_or(self.exit.world_from_feet, |chosen| chosen.world_from_feet);
        Outcome {
            entry_point: chosen.map(|chosen| chosen.node).unwrap_or_default(),
            entry_transform: Some(place.to_engine()),
            ..describe_landing(rider, self.seat, self.exit.world_from_feet)
        }
    }
}

pub fn choose_exit(rider: RiderId, request: ExitRequest) -> Result<ExitChoice, Refused> {
    let seat = read_world(|world| match world.state(rider).waiting_exit() {
        Some(waiting) if request.bail => Ok(waiting.seat),
        _ => world.check_seated(rider),
    })?;
    choose_exit_from(rider, seat, request)
}

/// As [`choose_exit`], also for a rider who has been waiting in that seat for its turn.
pub(super) fn choose_exit_from(
    rider: RiderId,
    seat: SeatId,
    request: ExitRequest,
) -> Result<ExitChoice, Refused> {
    incapacity::require_able(rider)?;
    let rider_shape = rides::shape_of(rider)?;
    let mount = registry::mount_of(seat).ok_or(Refusal::NotMounted)?;
    if request
        .entry_point
        .is_some_and(|key| registry::mount_of(key.seat) != Some(mount))
    {
        return Err(Refused::invalid(
            "The request's `entry_point` belongs to another mount",
        ));
    }
    if !frame_hooks::can_query_physics() {
        return Err(Refusal::WrongStep.into());
    }
    let limit = registry::mountable(mount).map_or(0.0, |mountable| mountable.bind().max_exit_speed);
    let exit = landing::find_exit(rider, None, &request);
    let spot = exit.as_ref().map(|exit| exit.world_from_feet.position);
    if !request.bail && velocity::is_too_fast_to_leave(&rider_shape, seat, mount, spot, limit) {
        return Err(Refusal::TooFast.into());
    }
    let exit = exit.ok_or(Refusal::ExitBlocked)?;
    let seat_from_world = rides::world_from_seat(rider)
        .ok_or(Refusal::NotMounted)?
        .inverse();
    let mut choice = ExitChoice {
        seat,
        seat_from_feet: seat_from_world * exit.world_from_feet,
        exit,
        manner: if request.bail {
            Manner::Bail
        } else {
            Manner::Usual
        },
        request,
    };
    if let Some(spot) = choice
        .request
        .bail
        .then(|| end_of_dive(rider, &choice))
        .flatten()
    {
        (choice.exit.world_from_feet, choice.seat_from_feet) = (spot, seat_from_world * spot);
    }
    Ok(choice)
}

/// Where a dive by the chosen door would best land, if there is room for that.
fn end_of_dive(rider: RiderId, choice: &ExitChoice) -> Option<Rigid> {
    let Path::Move(dive) = plan(rider, choice, None).ok()?.path else {
        return None;
    };
    let wanted = rides::world_from_seat(rider)? * dive.bail_spot().position;
    let request = ExitRequest {
        bail: true,
        ..ExitRequest::default()
    };
    let found = landing::find_exit(rider, Some(dive.bail_spot()), &request)?.world_from_feet;
    (found.position.distance(wanted) < SAME_SPOT).then_some(found)
}

pub fn begin(
    rider: RiderId,
    choice: &ExitChoice,
    server_timing: Option<ServerTiming>,
) -> Result<(), Refused> {
    let plan = plan(rider, choice, server_timing)?;
    transition::begin(rider, plan)?;
    reservations::add(rider);
    let extra_velocity = (choice.manner == Manner::Bail).then_some(Vec3::ZERO);
    change_world(|world| {
        world
            .ride_mut(rider)
            .map(|ride| ride.extra_velocity = extra_velocity)
    });
    Ok(())
}

pub(super) fn plan(
    rider: RiderId,
    choice: &ExitChoice,
    server_timing: Option<ServerTiming>,
) -> Result<TransitionPlan, Refused> {
    let start = rides::seat_from_feet(rider).ok_or(Refusal::NotMounted)?;
    plan_from(rider, start, choice, server_timing)
}

/// `start` is where the rider's feet are in the seat's frame.
pub(super) fn plan_from(
    rider: RiderId,
    start: Rigid,
    choice: &ExitChoice,
    server_timing: Option<ServerTiming>,
) -> Result<TransitionPlan, Refused> {
    let ExitChoice {
        seat,
        seat_from_feet,
        ..
    } = *choice;
    let (entry_point, door, side) = match &choice.exit.entry_point {
        Some((key, chosen)) => (Some(*key), chosen.door, &chosen.tag),
        None => (
            None,
            entry_points::door_of(seat),
            exits::side_of(seat_from_feet.position),
        ),
    };
    let spec = TransitionSpec {
        server_timing,
        manner: choice.manner,
        request_tags: choice.request.tags.clone(),
        ..TransitionSpec::new(
            Route::Exit { seat },
            Some(side.clone()),
            start,
            seat_from_feet,
        )
    };
    let chosen = choice.exit.entry_point.as_ref();
    Ok(TransitionPlan {
        doorway: chosen.and_then(|(_, chosen)| doorway::of(rider, seat, chosen)),
        door,
        entry_point,
        ..transition::plan(rider, spec, entry_point)?
    })
}

/// Checks the exit spot again at Detach. With no room anywhere by then, the rider sits back down.
pub(super) fn confirm_spot(rider: RiderId) -> bool {
    if !rides::is_carried(rider) || read_world(|world| world.ride(rider).landing.is_some()) {
        return true;
    }
    let spot = landing::planned_spot(rider);
    // The server has the last word on whether there is room, so a client carries on.
    let on_client = || {
        authority::is_client(registry::rider_actor(rider)).then_some(())?;
        Some(rides::world_from_seat(rider)? * spot?)
    };
    let found = match read_world(|world| world.state(rider).manner()) {
        Manner::Displace => Some(landing::best_or_seat(rider, spot)),
        manner => {
            let request = ExitRequest {
                bail: manner == Manner::Bail,
                ..ExitRequest::default()
            };
            landing::find_exit(rider, spot, &request).map(|exit| exit.world_from_feet)
        }
    };
    if let Some(world_from_feet) = found.or_else(on_client) {
        set_landing(rider, world_from_feet);
        announce_if_moved(rider, spot, world_from_feet);
        return true;
    }
    change_world(|world| world.cancel(rider, Cause::Cancelled));
    if let Some(component) = registry::rider_component(rider) {
        answer::refuse(
            &component,
            answer::at_present_seat(&component),
            Refusal::ExitBlocked.into(),
        );
    }
    listener::tell(|listener| listener.exit_blocked(rider));
    false
}

fn announce_if_moved(rider: RiderId, planned: Option<Rigid>, world_from_feet: Rigid) -> Option<()> {
    let spot = rides::world_from_seat(rider)?.inverse() * world_from_feet;
    let seat = read_world(|world| world.state(rider).seat())?;
    (spot.position.distance(planned?.position) > transition::PEER_TOLERANCE)
        .then(|| listener::tell(|listener| listener.exit_moved(rider, seat, spot)))
}

/// On a client, ends a get-out at the server's spot, which is in the seat's frame. Events may then be due.
pub fn land_at(rider: RiderId, seat: SeatId, spot: Rigid) -> Option<()> {
    let (is_leaving, is_outside, to_detach) = read_world(|world| {
        let state = world.state(rider);
        let to_detach =
            (state.transition()).map(|it| it.plan.timeline.crossing_time() - it.elapsed);
        let is_leaving = state.phase() == Phase::Exiting && state.seat() == Some(seat);
        (is_leaving, state.phase() == Phase::None, to_detach)
    });
    if is_leaving && rides::is_carried(rider) {
        set_landing(rider, rides::world_from_seat(rider)? * spot);
        change_world(|world| world.advance(rider, to_detach.unwrap_or_default().max(0.0) + 1e-4));
        return Some(());
    }
    // This peer has set the rider down already, and often at the same spot.
    let (own, _) = read_world(|world| world.ride(rider).last_landing)?;
    if (is_leaving || is_outside) && own.position.distance(spot.position) > SAME_SPOT {
        let world_from_seat = entry_points::seat_pose(&registry::seat_node(seat)?)?;
        let rider_shape = rides::shape_of(rider).ok()?;
        let mut actor = rider_shape.actor().clone();
        // The way that the player has turned since is kept.
        let placed = rider_shape.placement_on_foot(world_from_seat * spot);
        actor.set_global_position(placed.actor_transform().origin);
        actor.reset_physics_interpolation();
    }
    Some(())
}

/// Puts the rider outside now, from any phase. It fails only for a rider who is on foot.
pub fn force(rider: RiderId, cause: Cause) -> Result<Outcome, Refused> {
    force_to(rider, cause, None)
}

/// As [`force`], trying first the spot that the server gave, in the seat's frame.
pub fn force_to(rider: RiderId, cause: Cause, spot: Option<Rigid>) -> Result<Outcome, Refused> {
    let (seat, phase) = read_world(|world| (world.state(rider).seat(), world.state(rider).phase()));
    let seat = seat.ok_or(Refusal::NotMounted)?;
    let mut outcome = answer::at_seat(seat);
    if rides::is_carried(rider) {
        if !frame_hooks::can_query_physics() {
            postponed::add(ForcedExit { rider, cause, spot });
            return Ok(outcome);
        }
        let preferred = spot
            .or(landing::planned_spot(rider))
            .filter(|_| phase != Phase::Shuffling);
        let world_from_feet = landing::best_or_seat(rider, preferred);
        outcome = describe_landing(rider, seat, world_from_feet);
        set_landing(rider, world_from_feet);
    }
    change_world(|world| world.evict(rider, cause));
    Ok(outcome)
}

/// Returns the rider to the last stable state.
pub fn cancel(rider: RiderId, cause: Cause) -> Result<Outcome, Refused> {
    match read_world(|world| (world.state(rider).phase(), world.fallback_seat(rider))) {
        (Phase::None, _) => Err(Refusal::NotMounted.into()),
        (Phase::Seated, _) => Err(Refused::invalid("There is no transition to cancel")),
        (_, None) => force(rider, cause),
        (_, Some(seat)) => {
            change_world(|world| world.cancel(rider, cause));
            Ok(answer::at_seat(seat))
        }
    }
}

/// Throws out everyone on the mounts, or just one of them. Returns how many that was.
pub fn eject(mounts: &[MountId], only: Option<RiderId>) -> usize {
    let mut riders: Vec<RiderId> = read_world(|world| {
        mounts
            .iter()
            .flat_map(|mount| world.aboard(*mount))
            .collect()
    });
    riders.retain(|rider| {
        only.is_none_or(|only| only == *rider)
            && !authority::is_client(registry::rider_actor(*rider))
    });
    // Each rider lands before the next looks for a spot, and no handler can refill a seat meanwhile.
    let eject_one = |rider: &RiderId| command(|| force(*rider, Cause::Ejected).is_ok());
    command(|| signals::hold(|| riders.into_iter().filter(eject_one).count()))
}

pub fn run_postponed() {
    for ForcedExit { rider, cause, spot } in postponed::take() {
        _ = command(|| force_to(rider, cause, spot));
    }
}

/// On a client, sets the velocity with which the server says that the rider gets out.
pub fn set_server_velocity(rider: RiderId, velocity: Option<Vec3>) {
    change_world(|world| {
        world
            .ride_mut(rider)
            .map(|ride| ride.server_velocity = velocity)
    });
}

fn set_landing(rider: RiderId, world_from_feet: Rigid) {
    change_world(|world| {
        world
            .ride_mut(rider)
            .map(|ride| ride.landing = Some(world_from_feet))
    });
}

pub(super) fn describe_landing(rider: RiderId, seat: SeatId, world_from_feet: Rigid) -> Outcome {
    Outcome {
        exit_transform: with_ride(rider, |ride| {
            ride.rider_shape
                .placement_on_foot(world_from_feet)
                .actor_transform()
        }),
        ..answer::at_seat(seat)
    }
}
