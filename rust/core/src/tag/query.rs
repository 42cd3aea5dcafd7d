//! A condition on a set of tags.

use super::TagSet;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct TagQuery {
    pub all_of: TagSet,
    pub any_of: TagSet,
    pub none_of: TagSet,
    /// If there are any, one must also pass.
    pub alternatives: Vec<TagQuery>,
}

impl TagQuery {
    /// An empty query passes everything and counts as no query.
    pub fn is_empty(&self) -> bool {
        self.all_of.is_empty()
            && self.any_of.is_empty()
            && self.none_of.is_empty()
            && self.alternatives.iter().all(Self::is_empty)
    }

    pub fn matches(&self, tags: &TagSet) -> bool {
        let mut alternatives = self
            .alternatives
            .iter()
            .filter(|query| !query.is_empty())
            .peekable();
        self.all_of.iter().all(|tag| tags.satisfies(tag))
            && (self.any_of.is_empty() || self.any_of.iter().any(|tag| tags.satisfies(tag)))
            && !self.none_of.iter().any(|tag| tags.satisfies(tag))
            && (alternatives.peek().is_none() || alternatives.any(|query| query.matches(tags)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_clause_must_hold() {
        let needs = |tag| TagQuery {
            all_of: TagSet::parse([tag]),
            ..TagQuery::default()
        };
        let query = TagQuery {
            all_of: TagSet::parse(["A"]),
            any_of: TagSet::parse(["B", "C"]),
            none_of: TagSet::parse(["D"]),
            alternatives: vec![needs("E"), TagQuery::default(), needs("F")],
        };
        let passes = |tags: &[&str]| query.matches(&TagSet::parse(tags));
        assert!(passes(&["A.X", "C", "F"]));
        assert!(!passes(&["C", "F"]));
        assert!(!passes(&["A", "F"]));
        assert!(!passes(&["A", "C", "F", "D.X"]));
        assert!(!passes(&["A", "C"]));
        assert!(TagQuery::default().matches(&TagSet::default()));
    }
}
