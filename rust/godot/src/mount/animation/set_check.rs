//! Finds what is wrong with the entries of an animation set.

use godot::prelude::*;
use ride_and_wield_core::mount::clip::{EntryRule, never_wins};
use ride_and_wield_core::tag::builtin;

use super::reading::{self, Reading};
use crate::mount::data::animation_set::MountAnimationSet;
use crate::pose::body::Body;

/// With a body, clips that are named in its mixer are checked too.
pub fn problems(set: &MountAnimationSet, body: Option<&Body>) -> Vec<String> {
    let rules = set.rules();
    let mut all = Vec::new();
    for (index, entry) in set.filled_entries() {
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

/// The configuration warnings of a node whose `animation_set` this is.
pub fn warnings(set: Option<&Gd<MountAnimationSet>>, body: Option<&Body>) -> Vec<GString> {
    let problems = set
        .map(|set| problems(&set.bind(), body))
        .unwrap_or_default();
    let warning = |problem| GString::from(&format!("In animation_set, {problem}"));
    problems.iter().map(warning).collect()
}

pub const NO_PHASE: &str = "phase_tag names no phase, so it never matches. \
    Set it to Mount.Phase.Enter, .Seated, .Shuffle, .Exit, .Approach, .Bail, .Displace or .Displaced.";

pub fn names_a_phase(rule: &EntryRule) -> bool {
    let is_phase = |own| builtin::phases().any(|phase| phase.satisfies(own));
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
