//! `MountAnimationSet`: the clips of a rider, a mount or a seat.

use godot::prelude::*;
use ride_and_wield_core::mount::clip::{EntryRule, Situation, best_rule};

use super::animation_entry::MountAnimationEntry;
use crate::engine::node_ref::{filled_slots, object_in};
use crate::engine::object_array::ObjectArray;

/// The clips for getting in, sitting, changing seats and getting out.
///
/// Assign it to a [RiderComponent], a [MountableComponent] or a [MountSeat3D], or name it in the
/// project setting `ride_and_wield/mounts/default_animation_set`. The most specific set that is
/// assigned is used: the seat's, the mount's, the rider's, then the project's. Where no entry
/// matches, the rider slides.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct MountAnimationSet {
    /// Start with one catch-all entry for each phase, then add more specific ones.
    #[export]
    entries: ObjectArray<MountAnimationEntry>,
    /// When no entry matches, ask the next less specific set instead of sliding. Default off.
    #[export]
    pub fall_through: bool,
}

impl MountAnimationSet {
    pub fn best(&self, situation: &Situation) -> Option<usize> {
        best_rule(&self.rules(), situation)
    }

    pub fn entry(&self, index: usize) -> Option<Gd<MountAnimationEntry>> {
        object_in(&(*self.entries).clone().upcast_any_array().get(index)?)
    }

    pub fn filled_entries(&self) -> impl Iterator<Item = (usize, Gd<MountAnimationEntry>)> + use<> {
        filled_slots(&self.entries)
    }

    /// One for each slot, so that indices agree. An empty slot never matches.
    pub fn rules(&self) -> Vec<EntryRule> {
        let rule = |index| Some(self.entry(index)?.bind().rule());
        (0..self.entries.len())
            .map(|index| rule(index).unwrap_or_default())
            .collect()
    }
}
