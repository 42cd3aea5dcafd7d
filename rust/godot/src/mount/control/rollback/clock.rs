//! Puts a rider on the manual clock or takes it off, and runs its ticks.

use godot::prelude::*;
use ride_and_wield_core::mount::{RiderId, Transition};
use ride_and_wield_core::net::Handle;

use super::{announcing, plans};
use crate::engine::{frame_hooks, report};
use crate::mount::control::command::command;
use crate::mount::control::{listener, requests, timeline, turns};
use crate::mount::data::rider::RiderComponent;
use crate::mount::ride::carrying;
use crate::mount::state::world::{change_world, read_world};
use crate::mount::state::{manual, registry};

/// In seconds. An approach moves a body by the whole step at once.
const MAX_STEP: f64 = 3600.0;

/// The `clock` property has been set, or the rider is new.
pub fn sync(component: &Gd<RiderComponent>) {
    let clock = component.bind().clock;
    let is_wanted = clock == RiderComponent::CLOCK_MANUAL;
    if !is_wanted && clock != RiderComponent::CLOCK_PHYSICS {
        report::warn_once(
            component,
            "`clock` is not one of the CLOCK_ constants, so the physics clock is used. Set it to CLOCK_PHYSICS or CLOCK_MANUAL.",
        );
    }
    let Some(rider) =
        registry::rider_id(component).filter(|it| manual::is_manual(*it) != is_wanted)
    else {
        return;
    };
    if is_wanted {
        listener::tell(|listener| listener.removed(Handle::Rider(rider)));
        manual::change(|announcer| read_world(|world| announcer.add(world, rider)));
        plans::adopt(rider);
    } else {
        forget(rider);
        listener::tell(|listener| listener.appeared(Handle::Rider(rider)));
    }
}

/// Takes the rider off the manual clock, and queues the signals that it still owes.
pub fn forget(rider: RiderId) {
    if manual::is_manual(rider) {
        announcing::announce_early(rider);
        manual::change(|announcer| announcer.remove(rider));
        plans::forget(rider);
    }
}

/// One tick of one rider, in the order of `schedule::step`. An error is the warning for its component.
pub fn advance(rider: Option<RiderId>, seconds: f64) -> Result<(), &'static str> {
    let rider = rider.filter(|it| manual::is_manual(*it)).ok_or(
        "advance() did nothing. Set `clock` to CLOCK_MANUAL, and call it while the rider is in the scene tree.",
    )?;
    if !(0.0..=MAX_STEP).contains(&seconds) {
        return Err(
            "advance() did nothing. Give it the length of the tick, from 0 to 3600 seconds.",
        );
    }
    requests::give_up_if_incapacitated(rider);
    let (was_pending, on_path) = change_world(|world| {
        world.advance(rider, seconds as f32);
        let state = world.state(rider);
        (
            state.is_pending(),
            state.transition().map(Transition::seat_from_feet),
        )
    });
    carrying::place_now(rider, on_path);
    if on_path.is_some() {
        manual::change(|announcer| announcer.mark(rider));
        frame_hooks::wake();
        command(|| timeline::fire_due(rider));
    } else if was_pending {
        turns::step(rider, seconds as f32);
    }
    Ok(())
}
