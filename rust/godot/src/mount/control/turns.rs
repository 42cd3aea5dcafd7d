//! Taking turns at a door, and stepping the riders who walk to one or wait for one.

use glam::Vec3;
use godot::prelude::*;
use ride_and_wield_core::mount::turns::{Queue, RunningTransition};
use ride_and_wield_core::mount::{
    Cause, Doorway, Phase, Refusal, RiderId, SeatId, TransitionPlan, Turn, WaitingExit,
};

use super::command::command;
use super::leaving::{self, ExitChoice};
use super::listener::{self, Requested};
use super::{answer, approaching, authority, timeline};
use crate::engine::convert::ToCore;
use crate::engine::frame_hooks;
use crate::mount::data::result::Refused;
use crate::mount::query::entry_points::{self, EntryPoint, KeyedEntryPoint};
use crate::mount::query::exit_search::ExitRequest;
use crate::mount::query::seat_search::SeatChoice;
use crate::mount::query::{colliders, doorway};
use crate::mount::ride::{overlaps, rides};
use crate::mount::state::registry;
use crate::mount::state::world::{change_world, read_world};

/// A rider who has got this far in from a door with an aisle leaves the door to the next, in metres.
const PAST_THE_DOOR: f32 = 0.8;
/// The room that the queue leaves around the door and the rider whose turn it is, in metres.
const RIGHT_OF_WAY: f32 = 1.6;

/// One step of a rider who walks to a door or waits for one.
pub fn step(rider: RiderId, seconds: f32) {
    if !(seconds > 0.0 && seconds.is_finite()) {
        return;
    }
    command(|| {
        let is_leaving = read_world(|world| world.state(rider).waiting_exit().is_some());
        let step = if is_leaving {
            leave_in_turn
        } else {
            approaching::step
        };
        if let Err(refused) = step(rider, seconds) {
            give_up(rider, refused);
        }
    });
}

/// Ends an approach, or a wait to get out, with `request_failed`.
pub fn give_up(rider: RiderId, refused: Refused) -> Option<()> {
    read_world(|world| world.state(rider).is_pending()).then_some(())?;
    let (component, reason) = (registry::rider_component(rider)?, refused.reason);
    answer::refuse(&component, answer::at_present_seat(&component), refused);
    listener::tell(|listener| listener.gave_up(rider, reason));
    change_world(|world| world.cancel(rider, Cause::Cancelled));
    listener::tell(|listener| listener.requested(rider, &Requested::Cancel));
    Some(())
}

/// Whether anyone uses the chosen door or waits for it, and the rider takes turns.
pub fn is_busy(rider: RiderId, choice: &SeatChoice) -> bool {
    let entry_point = choice.entry_point.as_ref();
    let doorway = entry_point.and_then(|(_, chosen)| doorway::of(rider, choice.seat, chosen));
    doorway.is_some_and(|doorway| read_world(|world| !world.queue_at(&doorway).is_empty()))
}

/// A rider's place among those who wait to get in.
#[derive(Default)]
pub(super) struct Standing {
    /// How many places from the door it waits. At 0 it may go to the door.
    pub rank: usize,
    /// The one whose turn it is passes nearby, so the rider stands still for it.
    pub gives_way: bool,
}

pub(super) fn standing(
    rider: RiderId,
    feet: Vec3,
    turn: &Turn,
    entry_point: &EntryPoint,
) -> Standing {
    let queue = moving_queue(&turn.doorway);
    let door = entry_point.world_from_feet.position;
    let is_past = |user: &RiderId| {
        read_world(|world| world.state(*user).phase() == Phase::Entering)
            && entry_point.has_aisle()
            && rides::feet_of(*user).is_some_and(|at| at.position.distance(door) > PAST_THE_DOOR)
    };
    let is_free = queue.leaving.is_empty() && queue.users.iter().all(is_past);
    let ahead = queue.boarding.iter().take_while(|other| **other != rider);
    let next = queue.boarding.first().filter(|it| is_free && **it != rider);
    let is_near = |actor: Gd<Node3D>| {
        actor.is_inside_tree()
            && actor.get_global_position().to_core().distance(feet) < RIGHT_OF_WAY
    };
    Standing {
        rank: ahead.count() + usize::from(!is_free),
        gives_way: feet.distance(door) > RIGHT_OF_WAY
            && next
                .and_then(|it| registry::rider_actor(*it))
                .is_some_and(is_near),
    }
}

/// Lets a rider whose turn has come squeeze past the rest of its queue, which may have hemmed it in.
pub(super) fn let_past(rider: RiderId, actor: &Gd<Node3D>) -> Option<()> {
    let queue = read_world(|world| Some(world.queue_at(&world.state(rider).turn()?.doorway)))?;
    let others = queue.boarding.into_iter().filter(|other| *other != rider);
    let bodies: Vec<_> = (others.filter_map(registry::rider_actor))
        .flat_map(|other| colliders::bodies_of(&other))
        .collect();
    overlaps::pass_through(rider, actor, &bodies);
    Some(())
}

/// Whether to look at a busy door in this step, which a rider does only now and then.
pub(super) fn is_door_check_due(rider: RiderId, seconds: f32) -> bool {
    change_world(|world| {
        world
            .turn_mut(rider)
            .is_some_and(|it| it.is_door_check_due(seconds))
    })
}

/// The queue without the riders who are paused, as they would hold everyone up.
fn moving_queue(doorway: &Doorway) -> Queue {
    let mut queue = read_world(|world| world.queue_at(doorway));
    let is_running = |rider: &RiderId| {
        registry::rider_component(*rider).is_some_and(|it| it.is_inside_tree() && it.can_process())
    };
    queue.leaving.retain(is_running);
    queue.boarding.retain(is_running);
    queue
}

/// Whether the rider would meet nobody who is using its door. `plan` is asked only if someone is.
pub(super) fn is_way_free(
    rider: RiderId,
    plan: impl FnOnce() -> Result<TransitionPlan, Refused>,
) -> Result<bool, Refused> {
    let users = users_before(rider);
    if users.is_empty() {
        return Ok(true);
    }
    let plan = plan()?;
    let others: Vec<_> = read_world(|world| {
        let transitions = users.iter().map(|user| world.state(*user).transition());
        transitions.flatten().cloned().collect()
    });
    let own = running(&plan, 0.0).ok_or(Refusal::NotAMount)?;
    let mut others = others.iter().filter_map(|it| running(&it.plan, it.elapsed));
    Ok(!others.any(|other| own.meets(&other)))
}

fn running(plan: &TransitionPlan, elapsed: f32) -> Option<RunningTransition<'_>> {
    let seat = registry::seat_node(plan.spec.route.seat())?;
    let world_from_seat = entry_points::seat_pose(&seat)?;
    Some(RunningTransition {
        plan,
        elapsed,
        world_from_seat,
    })
}

/// Those who are in a transition through the door that the rider waits for.
pub(super) fn users_before(rider: RiderId) -> Vec<RiderId> {
    read_world(|world| Some(world.queue_at(&world.state(rider).turn()?.doorway).users))
        .unwrap_or_default()
}

/// Starts the get-out or, at a busy door, the wait for it.
pub fn leave_or_wait(rider: RiderId, choice: &ExitChoice) -> Result<(), Refused> {
    let is_busy = |(_, entry_point): &&KeyedEntryPoint| {
        let doorway = doorway::of(rider, choice.seat, entry_point);
        let queue = doorway.map(|doorway| read_world(|world| world.queue_at(&doorway)));
        queue.is_some_and(|queue| !(queue.users.is_empty() && queue.leaving.is_empty()))
    };
    match choice.exit.entry_point.as_ref().filter(is_busy) {
        Some(entry_point) if !choice.request.bail => {
            wait(rider, (choice.seat, &choice.request), entry_point, None)
        }
        _ => leaving::begin(rider, choice, None),
    }
}

/// `ticket` is the server's, and otherwise the rider joins the end of the queue.
pub fn wait(
    rider: RiderId,
    (seat, request): (SeatId, &ExitRequest),
    (key, entry_point): &KeyedEntryPoint,
    ticket: Option<u16>,
) -> Result<(), Refused> {
    let doorway = doorway::of(rider, seat, entry_point).ok_or(Refusal::NoRoute)?;
    change_world(|world| {
        let ticket = ticket.unwrap_or_else(|| world.queue_at(&doorway).next_ticket);
        let waiting = WaitingExit {
            seat,
            entry_point: *key,
            is_named: request.entry_point.is_some(),
            tags: request.tags.clone(),
            turn: Turn::new(doorway, ticket),
        };
        world.wait_to_leave(rider, waiting)
    })?;
    frame_hooks::wake();
    Ok(())
}

/// On a client, takes the server's entry point and ticket for a rider who is already on its way or waiting.
pub fn amend(rider: RiderId, seat: SeatId, entry_point: &KeyedEntryPoint, ticket: Option<u16>) {
    let doorway = doorway::of(rider, seat, &entry_point.1);
    let turn = (doorway.zip(ticket)).map(|(doorway, ticket)| Turn::new(doorway, ticket));
    change_world(|world| world.amend_turn(rider, entry_point.0, turn));
}

/// The server alone starts a get-out that has had to wait. The exit is chosen afresh.
fn leave_in_turn(rider: RiderId, seconds: f32) -> Result<(), Refused> {
    let waiting = read_world(|world| world.state(rider).waiting_exit().cloned());
    let Some(WaitingExit {
        seat,
        entry_point,
        is_named,
        tags,
        turn,
    }) = waiting
    else {
        return Ok(());
    };
    if !is_door_check_due(rider, seconds) || authority::is_client(registry::rider_actor(rider)) {
        return Ok(());
    }
    let queue = moving_queue(&turn.doorway);
    let has_aisle = || entry_points::by_key(entry_point, 0.0).is_some_and(|it| it.1.has_aisle());
    if queue.leaving.first() != Some(&rider) || !(queue.users.is_empty() || has_aisle()) {
        return Ok(());
    }
    let request = ExitRequest {
        entry_point: is_named.then_some(entry_point),
        tags,
        bail: false,
    };
    let choice = leaving::choose_exit_from(rider, seat, request)?;
    // The game's code may have moved the rider on meanwhile.
    if read_world(|world| world.state(rider).waiting_exit().is_none()) {
        return Ok(());
    }
    if let Some(chosen) = &choice.exit.entry_point {
        amend(rider, seat, chosen, Some(turn.ticket));
    }
    if is_way_free(rider, || leaving::plan(rider, &choice, None))? {
        leaving::begin(rider, &choice, None)?;
        timeline::fire_due(rider);
    }
    Ok(())
}
