//! The order in which animation sets are asked for an entry: the most specific first.

use super::{EntryRule, Situation, best_rule};
use crate::mount::ClipKey;

/// Whose sets they are, in the order of [`ClipKey::set`].
pub const SET_OWNERS: [&str; 4] = ["seat", "mount", "rider", "project"];

pub struct SetRules {
    pub entries: Vec<EntryRule>,
    pub falls_through: bool,
}

/// The first set that is assigned decides, unless it has no match and falls through. `set_of` is
/// asked only as far as needed, since the project's set may have to be loaded.
pub fn choose_entry(
    situation: &Situation,
    mut set_of: impl FnMut(u8) -> Option<SetRules>,
) -> Option<ClipKey> {
    for (set, rules) in (0..SET_OWNERS.len() as u8).filter_map(|set| Some((set, set_of(set)?))) {
        match best_rule(&rules.entries, situation).and_then(|index| u16::try_from(index).ok()) {
            Some(entry) => return Some(ClipKey { set, entry }),
            None if rules.falls_through => {}
            None => break,
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tag::{TagSet, builtin};

    #[test]
    fn a_set_with_no_match_ends_the_search_unless_it_falls_through() {
        let seated = EntryRule {
            phase: Some(builtin::PHASE_SEATED.clone()),
            ..EntryRule::default()
        };
        let choose = |falls_through| {
            choose_entry(&Situation::seated(None, TagSet::default()), |set| {
                let entries = Vec::from_iter((set > 1).then(|| seated.clone()));
                (set > 0).then_some(SetRules {
                    entries,
                    falls_through,
                })
            })
        };
        assert_eq!(choose(false), None);
        assert_eq!(choose(true), Some(ClipKey { set: 2, entry: 0 }));
    }
}
