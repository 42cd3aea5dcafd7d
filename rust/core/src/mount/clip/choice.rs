//! Picks the most specific animation entry for a situation, and finds those that can never be picked.

use std::cmp::Reverse;

use crate::tag::{Tag, TagQuery, TagSet, builtin};

/// The conditions of one entry.
#[derive(Clone, Debug, Default)]
pub struct EntryRule {
    /// With none, the entry never matches.
    pub phase: Option<Tag>,
    pub sides: TagSet,
    pub roles: TagSet,
    pub query: TagQuery,
    pub priority: i32,
}

#[derive(Clone, Debug)]
pub struct Situation {
    pub phase: Tag,
    pub side: Option<Tag>,
    pub role: Option<Tag>,
    pub context: TagSet,
}

impl EntryRule {
    /// Any one condition outweighs all the lesser ones together.
    fn score(&self) -> u8 {
        8 * u8::from(!self.sides.is_empty())
            + 4 * u8::from(!self.roles.is_empty())
            + 2 * u8::from(!self.query.is_empty())
    }

    fn covers(&self, phase: &Tag, side: Option<&Tag>, role: Option<&Tag>) -> bool {
        let allows = |wanted: &TagSet, tag: Option<&Tag>| {
            wanted.is_empty() || tag.is_some_and(|tag| wanted.iter().any(|one| tag.satisfies(one)))
        };
        self.phase.as_ref().is_some_and(|own| phase.satisfies(own))
            && allows(&self.sides, side)
            && allows(&self.roles, role)
    }

    fn rank(&self, index: usize) -> impl Ord + use<> {
        (self.score(), self.priority, Reverse(index))
    }
}

/// The index of the winner: by score, then priority, then order.
pub fn best_rule(rules: &[EntryRule], situation: &Situation) -> Option<usize> {
    let (side, role) = (situation.side.as_ref(), situation.role.as_ref());
    let passes = |rule: &EntryRule| {
        rule.covers(&situation.phase, side, role) && rule.query.matches(&situation.context)
    };
    (0..rules.len())
        .filter(|&index| passes(&rules[index]))
        .max_by_key(|&index| rules[index].rank(index))
}

/// If other entries beat this one wherever it matches, the index of one of them.
pub fn never_wins(rules: &[EntryRule], index: usize) -> Option<usize> {
    fn each(tags: &TagSet) -> impl Iterator<Item = Option<&Tag>> {
        tags.iter().map(Some).chain(tags.is_empty().then_some(None))
    }
    let rule = rules.get(index)?;
    let phase = rule.phase.as_ref()?;
    let mut winner = None;
    for side in each(&rule.sides) {
        for role in each(&rule.roles) {
            winner = Some(rules.iter().enumerate().position(|(at, other)| {
                other.rank(at) > rule.rank(index)
                    && other.covers(phase, side, role)
                    && (other.query.is_empty() || other.query == rule.query)
            })?);
        }
    }
    winner
}

impl Situation {
    /// The seated pose knows no side, since a late joiner never saw the way in.
    pub fn seated(role: Option<Tag>, context: TagSet) -> Self {
        Self {
            phase: builtin::PHASE_SEATED.clone(),
            side: None,
            role,
            context,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::subsequence;

    use super::*;
    use crate::seeded;

    fn rule(sides: &[&str], roles: &[&str], needs: &[&str], priority: i32) -> EntryRule {
        EntryRule {
            phase: Tag::parse("Enter"),
            sides: TagSet::parse(sides),
            roles: TagSet::parse(roles),
            query: TagQuery {
                all_of: TagSet::parse(needs),
                ..TagQuery::default()
            },
            priority,
        }
    }

    fn winner(rules: &[EntryRule], side: &str, role: &str, context: &[&str]) -> Option<usize> {
        let situation = Situation {
            phase: Tag::parse("Enter").unwrap(),
            side: Tag::parse(side),
            role: Tag::parse(role),
            context: TagSet::parse(context),
        };
        best_rule(rules, &situation)
    }

    #[test]
    fn a_side_beats_a_role_with_a_query_whatever_the_priority() {
        let rules = [
            rule(&[], &["Driver"], &["Hurt"], 99),
            rule(&["Left"], &[], &[], 0),
            rule(&["Left"], &[], &[], 1),
            rule(&["Left"], &[], &[], 1),
            EntryRule::default(),
        ];
        assert_eq!(winner(&rules, "Left", "Driver", &["Hurt"]), Some(2));
        assert_eq!(winner(&rules, "Rear", "Driver", &["Hurt.Leg"]), Some(0));
        assert_eq!(winner(&rules, "Rear", "Driver", &[]), None);
    }

    #[test]
    fn two_entries_can_shadow_a_third_together() {
        let left = rule(&["Left"], &[], &[], 0);
        let both = rule(&["Left", "Right"], &[], &[], 0);
        assert_eq!(never_wins(&[left.clone(), both.clone()], 1), None);
        let rules = [left, rule(&["Right"], &[], &[], 0), both];
        assert_eq!(never_wins(&rules, 2), Some(1));
    }

    fn any_rule() -> impl Strategy<Value = EntryRule> {
        let some = |tags: &[&'static str]| subsequence(tags.to_vec(), 0..=tags.len());
        (some(&["L", "R"]), some(&["D", "P"]), some(&["A"]), 0..2)
            .prop_map(|(sides, roles, needs, priority)| rule(&sides, &roles, &needs, priority))
    }

    proptest! {
        #![proptest_config(seeded())]
        #[test]
        fn an_entry_is_reported_exactly_when_it_wins_nowhere(rules in vec(any_rule(), 1..8)) {
            let mut winners = Vec::new();
            for side in ["", "L", "R"] {
                for role in ["", "D", "P"] {
                    winners.extend([&[][..], &["A"]].map(|tags| winner(&rules, side, role, tags)));
                }
            }
            for index in 0..rules.len() {
                prop_assert_eq!(never_wins(&rules, index).is_none(), winners.contains(&Some(index)));
            }
        }
    }
}
