//! Works out which entry of an animation set wins for each phase, side and role.

use ride_and_wield_core::mount::clip::{EntryRule, Situation, best_rule};
use ride_and_wield_core::tag::{Tag, TagQuery, TagSet, builtin};

#[derive(Clone, PartialEq)]
pub struct Outcome {
    /// The entries that win if their queries pass, best first.
    pub conditional: Vec<usize>,
    pub otherwise: Option<usize>,
}

pub struct Row {
    pub phase: Tag,
    /// Empty where the side makes no difference.
    pub sides: Vec<Tag>,
    /// Empty where the role makes no difference.
    pub roles: Vec<Tag>,
    pub outcome: Outcome,
}

/// Covers the built-in sides and roles and those that the rules name. Alike cases share a row.
pub fn table(rules: &[EntryRule]) -> Vec<Row> {
    use builtin::*;
    let with_named = |built_in: &[&Tag], named: fn(&EntryRule) -> &TagSet| -> TagSet {
        let named = rules.iter().flat_map(|rule| named(rule).iter());
        let is_new = |tag: &&Tag| !built_in.iter().any(|known| known.satisfies(tag));
        built_in
            .iter()
            .copied()
            .chain(named.filter(is_new))
            .cloned()
            .collect()
    };
    let sides = with_named(
        &[&ENTRY_LEFT, &ENTRY_RIGHT, &ENTRY_FRONT, &ENTRY_REAR],
        |rule| &rule.sides,
    );
    let roles = with_named(&[&ROLE_DRIVER, &ROLE_PASSENGER], |rule| &rule.roles);
    let mut rows = Vec::new();
    for phase in [&*PHASE_ENTER, &*PHASE_SEATED, &*PHASE_SHUFFLE, &*PHASE_EXIT] {
        let by_role = |side: &Tag| {
            let side = Some(side).filter(|_| *phase != *PHASE_SEATED);
            grouped(&roles, |role| outcome(rules, phase, side, role))
        };
        for (sides, by_role) in grouped(&sides, by_role) {
            rows.extend(by_role.into_iter().map(|(roles, outcome)| Row {
                phase: phase.clone(),
                sides: sides.clone(),
                roles,
                outcome,
            }));
        }
    }
    rows
}

/// The tags that give each result. If all give the same, the list is empty.
fn grouped<T: PartialEq>(tags: &TagSet, result: impl Fn(&Tag) -> T) -> Vec<(Vec<Tag>, T)> {
    let mut groups: Vec<(Vec<Tag>, T)> = Vec::new();
    for (tag, result) in tags.iter().map(|tag| (tag.clone(), result(tag))) {
        match groups.iter_mut().find(|(_, known)| *known == result) {
            Some((group, _)) => group.push(tag),
            None => groups.push((vec![tag], result)),
        }
    }
    if let [(all, _)] = &mut groups[..] {
        all.clear();
    }
    groups
}

/// Asks the real rule with every query passing, then again without each winner that needed one.
fn outcome(rules: &[EntryRule], phase: &Tag, side: Option<&Tag>, role: &Tag) -> Outcome {
    let context = TagSet::parse(["Passes"]);
    let mut trial = rules.to_vec();
    for rule in trial.iter_mut().filter(|rule| !rule.query.is_empty()) {
        rule.query = TagQuery {
            all_of: context.clone(),
            ..TagQuery::default()
        };
    }
    let situation = Situation {
        phase: phase.clone(),
        side: side.cloned(),
        role: Some(role.clone()),
        context,
    };
    let mut conditional: Vec<usize> = Vec::new();
    loop {
        let best = best_rule(&trial, &situation);
        let Some(index) = best.filter(|index| !rules[*index].query.is_empty()) else {
            return Outcome {
                conditional,
                otherwise: best,
            };
        };
        if !conditional
            .iter()
            .any(|better| rules[*better].query == rules[index].query)
        {
            conditional.push(index);
        }
        trial[index].phase = None;
    }
}
