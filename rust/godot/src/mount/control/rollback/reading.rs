//! Reads a manual rider's state as bytes.

use godot::prelude::*;
use ride_and_wield_core::mount::rollback::{SavedApproach, SavedMove, SavedRide, SavedWait, Stage};
use ride_and_wield_core::mount::{RiderId, State, World};
use ride_and_wield_core::state_bytes::{MAX_STATE_BYTES, StateBytes};

use super::{names, plans};
use crate::engine::report;
use crate::mount::data::rider::RiderComponent;
use crate::mount::state::world::read_world;
use crate::mount::state::{manual, registry};

const TOO_LARGE: &str = "`ride_state` cannot name this seat. Its mount must be in the scene tree, with at most 16,000 seats, and a seat may have at most 256 entry points.";

/// Empty for a rider on the physics clock.
pub fn read(component: &Gd<RiderComponent>) -> PackedByteArray {
    let counts = |rider| Some((rider, manual::change(|announcer| announcer.counts(rider))?));
    let Some((rider, counts)) = registry::rider_id(component).and_then(counts) else {
        return PackedByteArray::new();
    };
    let mut buffer = [0; MAX_STATE_BYTES];
    let stage = read_world(|world| stage_of(world, rider));
    let bytes = stage.and_then(|stage| SavedRide { counts, stage }.write(&mut buffer));
    if bytes.is_none() {
        report::warn_once(component, TOO_LARGE);
    }
    bytes.unwrap_or_default().into()
}

pub(super) fn stage_of(world: &World, rider: RiderId) -> Option<Stage> {
    let entered_at = world.ride(rider).entered_at;
    Some(match world.state(rider) {
        State::Outside => Stage::Outside,
        State::Seated(seat) => Stage::Seated {
            seat: names::of_seat(*seat)?,
            entered_at,
        },
        State::Approaching(approach) => Stage::Approaching(SavedApproach {
            seat: names::of_seat(approach.seat())?,
            entry_index: approach.entry_point.index.try_into().ok()?,
            next_seat: approach.next_seat.and_then(names::index_of),
            tags: names::of_tags(&approach.tags),
            displaces: approach.displaces,
            turn: approach.turn.map(Into::into),
            direction: approach.direction,
            velocity: approach.velocity,
            progress: approach.progress,
        }),
        State::Waiting(waiting) => Stage::Waiting(SavedWait {
            seat: names::of_seat(waiting.seat)?,
            entered_at,
            entry_point: names::of_entry_point(waiting.entry_point)?,
            is_named: waiting.is_named,
            tags: names::of_tags(&waiting.tags),
            turn: waiting.turn.into(),
        }),
        State::Moving(transition) => Stage::Moving(SavedMove {
            recipe: plans::present(rider)?,
            entered_at,
            elapsed: transition.elapsed,
            has_crossed: transition.has_crossed,
            has_door_open: transition.has_door_open,
        }),
    })
}
