//! Asks the seat's, the mount's, the rider's and the project's animation sets for an entry, in turn.

use godot::classes::Engine;
use godot::prelude::*;
use ride_and_wield_core::mount::ClipKey;
use ride_and_wield_core::mount::clip::{EntryRule, SET_OWNERS, SetRules, Situation, choose_entry};

use super::default_set;
use super::set_check::{NO_PHASE, names_a_phase};
use crate::engine::report::warn_once;
use crate::mount::data::animation_entry::MountAnimationEntry;
use crate::mount::data::animation_set::MountAnimationSet;

pub struct SetChain {
    /// The seat's, the mount's and the rider's.
    pub assigned: [Option<Gd<MountAnimationSet>>; 3],
    /// The node that warnings name.
    pub rider: Gd<Node>,
}

#[derive(Clone)]
pub struct Chosen {
    pub key: ClipKey,
    pub entry: Gd<MountAnimationEntry>,
    set: Gd<MountAnimationSet>,
}

impl SetChain {
    pub fn choose(&self, situation: &Situation) -> Option<Chosen> {
        self.look_up(choose_entry(situation, |owner| {
            let set = self.set(owner)?;
            let (entries, falls_through) = (set.bind().rules(), set.bind().fall_through);
            self.warn_of_phaseless(owner, &entries);
            Some(SetRules {
                entries,
                falls_through,
            })
        })?)
    }

    /// The entry that another peer chose.
    pub fn look_up(&self, key: ClipKey) -> Option<Chosen> {
        let set = self.set(key.set)?;
        let entry = set.bind().entry(key.entry.into())?;
        Some(Chosen { key, entry, set })
    }

    /// Such an entry is never chosen, so nothing else would speak of it in a running game.
    fn warn_of_phaseless(&self, set: u8, rules: &[EntryRule]) {
        for (entry, rule) in (0..=u16::MAX).zip(rules) {
            if !names_a_phase(rule)
                && !Engine::singleton().is_editor_hint()
                && let Some(faulty) = self.look_up(ClipKey { set, entry })
            {
                faulty.warn(&self.rider, NO_PHASE);
            }
        }
    }

    fn set(&self, owner: u8) -> Option<Gd<MountAnimationSet>> {
        match self.assigned.get(usize::from(owner)) {
            Some(set) => set.clone(),
            None if usize::from(owner) >= SET_OWNERS.len() => None,
            None => default_set::load()
                .inspect_err(|problem| warn_once(&self.rider, problem))
                .ok()?,
        }
    }
}

impl Chosen {
    /// Warns the game's developer once, naming the set and the entry.
    pub fn warn(&self, rider: &Gd<Node>, problem: &str) {
        let owner = SET_OWNERS.get(usize::from(self.key.set)).unwrap_or(&"");
        let file = match self.set.get_path() {
            path if path.is_empty() => String::new(),
            path => format!(" ({path})"),
        };
        let entry = self.entry.bind().label(self.key.entry.into());
        warn_once(
            rider,
            format!("In the {owner}'s animation_set{file}, {entry}: {problem}"),
        );
    }
}
