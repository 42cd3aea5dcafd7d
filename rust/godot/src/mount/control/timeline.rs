//! Runs transitions on the physics clock, and fires their events.

use std::cell::RefCell;

use ride_and_wield_core::mount::{Phase, RiderId, Transition, World};
use ride_and_wield_core::tag::{Tag, builtin};

use super::answer::Intent;
use super::command::command;
use super::flush::flush;
use super::{displacing, leaving, requests, turns};
use crate::engine::frame_hooks;
use crate::mount::animation::drawn_clock;
use crate::mount::ride::carrying;
use crate::mount::state::registry::{self, RiderNodes};
use crate::mount::state::world::{change_world, read_world};
use crate::mount::state::{absent, manual};

thread_local! {
    /// The riders whose events fell due in this tick. It is kept so that listing them allocates nothing.
    static DUE: RefCell<Vec<RiderId>> = RefCell::default();
    /// The riders who walk to a door or wait for one in this tick, and the tick's seconds.
    static PENDING: RefCell<Vec<(RiderId, f32)>> = RefCell::default();
}

/// One tick of every transition that is not paused. Place the riders next, then call [`fire_all_due`].
pub fn step_all(seconds: f32) {
    let (has_absentees, has_manual) = (absent::has_any(), manual::has_any());
    let is_running = |nodes: &RiderNodes| {
        (!has_absentees || nodes.component.is_inside_tree()) && nodes.component.can_process()
    };
    let on_step = |rider, transition: &Transition| {
        carrying::step_to(rider, transition.seat_from_feet());
        drawn_clock::tick(rider, transition.elapsed);
        if transition.due().is_some() {
            DUE.with_borrow_mut(|due| due.push(rider));
        }
    };
    registry::read(|nodes| {
        let is_running = |rider| {
            nodes.riders.get(rider).is_some_and(is_running)
                && !(has_manual && manual::is_manual(rider))
        };
        change_world(|world| {
            world.step(seconds, is_running, on_step);
            let is_pending =
                |rider: &RiderId| world.state(*rider).is_pending() && is_running(*rider);
            let pending = world.moving().iter().copied().filter(is_pending);
            PENDING.with_borrow_mut(|list| list.extend(pending.map(|rider| (rider, seconds))));
        });
    });
}

/// Walkers go last, so that they find the doors and the riders where this tick has left them.
pub fn fire_all_due() {
    let mut due = DUE.take();
    due.drain(..).for_each(fire_due);
    DUE.set(due);
    for (rider, seconds) in PENDING.take() {
        turns::step(rider, seconds);
    }
}

/// Fires the events whose time has come, each as a command, so that scripts see the state that it leaves.
pub fn fire_due(rider: RiderId) {
    let was_entering = read_world(|world| world.state(rider).phase() == Phase::Entering);
    while let Some(is_detach) = read_world(|world| is_detach_due(world, rider)) {
        if is_detach && !frame_hooks::can_query_physics() {
            break;
        }
        command(|| {
            if is_detach && !leaving::confirm_spot(rider) {
                return;
            }
            if is_detach && read_world(|world| world.is_being_dragged(rider)) {
                displacing::let_fall(rider);
            } else {
                change_world(|world| world.fire_due(rider));
            }
        });
    }
    flush();
    if was_entering {
        shuffle_onward(rider);
    }
}

/// An event from a script or a method key.
pub fn notify(rider: RiderId, tag: &Tag) {
    change_world(|world| world.notify(rider, tag));
    fire_due(rider);
}

/// `None` if no event is due.
fn is_detach_due(world: &World, rider: RiderId) -> Option<bool> {
    let state = world.state(rider);
    let tag = state.transition()?.due()?;
    Some(
        *tag == *builtin::EVENT_DETACH
            && state.phase() == Phase::Exiting
            && state.occupied().is_some(),
    )
}

/// After a get-in by a neighbour's door, asks for the seat that was wanted.
fn shuffle_onward(rider: RiderId) {
    let next_seat = change_world(|world| {
        world.check_seated(rider).ok()?;
        world.ride_mut(rider)?.next_seat.take()
    });
    if let Some((seat, component)) = next_seat.zip(registry::rider_component(rider)) {
        requests::shuffle(&component, Some(seat), Intent::Request);
    }
}
