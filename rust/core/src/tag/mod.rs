//! Dotted, hierarchical names: `Mount.Entry.Left` satisfies `Mount.Entry`.

pub mod builtin;
mod query;
mod set;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

pub use query::TagQuery;
pub use set::TagSet;

/// Tags are equal whatever their letter case, and each remembers how it was written.
/// Cloning one allocates nothing.
#[derive(Clone)]
pub struct Tag(Arc<Spelling>);

struct Spelling {
    written: Box<str>,
    folded: Box<str>,
}

impl Tag {
    /// `None` for blank text. A built-in tag comes back in its standard spelling, so that scripts
    /// can compare what a signal carries with `==`.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        if text.is_empty() {
            return None;
        }
        let tag = Self::spelled(text);
        Some(
            builtin::all()
                .find(|known| **known == tag)
                .cloned()
                .unwrap_or(tag),
        )
    }

    fn spelled(text: &str) -> Self {
        Self(Arc::new(Spelling {
            written: text.into(),
            folded: text.to_lowercase().into(),
        }))
    }

    pub fn as_str(&self) -> &str {
        &self.0.written
    }

    /// Whether this tag is `wanted` or lies beneath it.
    pub fn satisfies(&self, wanted: &Tag) -> bool {
        self.0
            .folded
            .strip_prefix(&*wanted.0.folded)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    }
}

impl PartialEq for Tag {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.folded == other.0.folded
    }
}

impl Eq for Tag {}

impl Hash for Tag {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.folded.hash(state);
    }
}

impl fmt::Display for Tag {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.as_str())
    }
}

impl fmt::Debug for Tag {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tag(text: &str) -> Tag {
        Tag::parse(text).unwrap()
    }

    #[test]
    fn a_tag_satisfies_its_ancestors_only() {
        assert!(tag("Mount.Entry.Left").satisfies(&tag("Mount.Entry")));
        assert!(!tag("Mount.EntryX").satisfies(&tag("Mount.Entry")));
        assert!(!tag("Mount.Entry").satisfies(&tag("Mount.Entry.Left")));
    }

    #[test]
    fn case_and_surrounding_spaces_make_no_difference() {
        assert_eq!(tag(" State.AIM "), tag("state.aim"));
        assert_eq!(tag(" State.AIM ").as_str(), "State.AIM");
        assert_eq!(tag("mount.event.attach").as_str(), "Mount.Event.Attach");
        assert_eq!(Tag::parse("  "), None);
    }
}
