//! `MountAnimationSet`: the clips of a rider, a mount or a seat.

use godot::prelude::*;
use ride_and_wield_core::mount::clip::{EntryRule, Situation, best_rule, never_wins};
use ride_and_wield_core::tag::builtin;

use super::animation_entry::MountAnimationEntry;
use crate::engine::node_ref::{filled_slots, object_in};
use crate::engine::object_array::ObjectArray;
use crate::engine::tags;
use crate::mount::animation::reading::{self, Reading};
use crate::pose::body::Body;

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

#[godot_api]
impl MountAnimationSet {
    /// The entry of this set that wins for a phase, a side, a seat role and some tags, or null.
    /// `entry_tag` and `role` may be empty.
    #[func]
    fn find_entry(
        &self,
        phase_tag: StringName,
        #[opt(default = "")] entry_tag: StringName,
        #[opt(default = "")] role: StringName,
        #[opt(default = &PackedStringArray::new())] context_tags: PackedStringArray,
    ) -> Option<Gd<MountAnimationEntry>> {
        self.entry(self.best(&Situation {
            phase: tags::tag(&phase_tag)?,
            side: tags::tag(&entry_tag),
            role: tags::tag(&role),
            context: tags::set(&context_tags),
        })?)
    }

    /// What is wrong with the entries, each with its fix; empty if nothing is. It includes entries
    /// that can never win. Clips that are named by `animation_name` are checked when they play.
    #[func]
    pub fn validate(&self) -> PackedStringArray {
        self.problems(None).iter().map(GString::from).collect()
    }
}

impl MountAnimationSet {
    fn best(&self, situation: &Situation) -> Option<usize> {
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

    /// With a body, clips that are named in its mixer are checked too.
    pub fn problems(&self, body: Option<&Body>) -> Vec<String> {
        let rules = self.rules();
        let mut all = Vec::new();
        for (index, entry) in self.filled_entries() {
            let mut problems = Vec::from_iter(rule_problem(&rules, index));
            let is_named = !entry.bind().animation_name.is_empty();
            match reading::find_clip(&entry, body.unwrap_or(&Body::default())) {
                Ok(clip) => drop(Reading::new(&entry.bind(), clip, &mut problems)),
                Err(_) if is_named && body.is_none() => {}
                Err(problem) => problems.push(problem),
            }
            let label = entry.bind().label(index);
            all.extend(problems.iter().map(|problem| format!("{label}: {problem}")));
        }
        all
    }
}

/// The configuration warnings of a node whose `animation_set` this is.
pub fn warnings(set: Option<&Gd<MountAnimationSet>>, body: Option<&Body>) -> Vec<GString> {
    let problems = set.map(|set| set.bind().problems(body)).unwrap_or_default();
    let warning = |problem| GString::from(&format!("In animation_set, {problem}"));
    problems.iter().map(warning).collect()
}

pub const NO_PHASE: &str = "phase_tag names no phase, so it never matches. \
    Set it to Mount.Phase.Enter, .Seated, .Shuffle or .Exit.";

pub fn names_a_phase(rule: &EntryRule) -> bool {
    let phases = [
        &builtin::PHASE_ENTER,
        &builtin::PHASE_SEATED,
        &builtin::PHASE_SHUFFLE,
        &builtin::PHASE_EXIT,
    ];
    let is_phase = |own| phases.iter().any(|phase| phase.satisfies(own));
    rule.phase.as_ref().is_some_and(is_phase)
}

fn rule_problem(rules: &[EntryRule], index: usize) -> Option<String> {
    let rule = rules.get(index)?;
    if !names_a_phase(rule) {
        return Some(NO_PHASE.into());
    }
    if rule.phase.as_ref() == Some(&builtin::PHASE_SEATED) && !rule.sides.is_empty() {
        return Some("a seated rider has no side, so it never matches. Clear entry_tags.".into());
    }
    never_wins(rules, index).map(|winner| {
        format!(
            "it can never win, since others such as entry {winner} come first wherever it matches. \
             Raise its priority, make it more specific or remove it."
        )
    })
}
