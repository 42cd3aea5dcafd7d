//! An ordered set of tags.

use super::Tag;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TagSet(Vec<Tag>);

impl TagSet {
    /// Skips blanks and repeats.
    pub fn parse<S: AsRef<str>>(texts: impl IntoIterator<Item = S>) -> Self {
        texts
            .into_iter()
            .filter_map(|text| Tag::parse(text.as_ref()))
            .collect()
    }

    /// False if the tag was already there.
    pub fn insert(&mut self, tag: Tag) -> bool {
        let is_new = !self.0.contains(&tag);
        if is_new {
            self.0.push(tag);
        }
        is_new
    }

    /// Removes exactly this tag, not those beneath it. False if it was not there.
    pub fn remove(&mut self, tag: &Tag) -> bool {
        let before = self.0.len();
        self.0.retain(|held| held != tag);
        self.0.len() != before
    }

    /// Whether any tag here is `wanted` or lies beneath it.
    pub fn satisfies(&self, wanted: &Tag) -> bool {
        self.0.iter().any(|held| held.satisfies(wanted))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> std::slice::Iter<'_, Tag> {
        self.0.iter()
    }
}

impl Extend<Tag> for TagSet {
    fn extend<I: IntoIterator<Item = Tag>>(&mut self, tags: I) {
        for tag in tags {
            self.insert(tag);
        }
    }
}

impl FromIterator<Tag> for TagSet {
    fn from_iter<I: IntoIterator<Item = Tag>>(tags: I) -> Self {
        let mut set = Self::default();
        set.extend(tags);
        set
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blanks_and_repeats_are_skipped_and_removal_is_exact() {
        let mut set = TagSet::parse(["A.B", "", " a.b", "C"]);
        assert_eq!(set.iter().count(), 2);
        let parent = Tag::parse("A").unwrap();
        assert!(!set.remove(&parent));
        assert!(set.satisfies(&parent));
    }
}
