//! The rule for when a ride puts a character's item away.

/// What a character is doing, as far as its item is concerned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Activity {
    #[default]
    OnFoot,
    /// Getting in, getting out or changing seats.
    InTransition,
    Seated {
        seat_allows_items: bool,
    },
}

impl Activity {
    /// A transition's clip needs both hands, whatever the seat allows.
    pub fn stows_item(self) -> bool {
        match self {
            Self::OnFoot => false,
            Self::InTransition => true,
            Self::Seated { seat_allows_items } => !seat_allows_items,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_item_is_out_only_on_foot_or_in_a_seat_that_allows_it() {
        let seated = |seat_allows_items| Activity::Seated { seat_allows_items };
        assert!(!Activity::OnFoot.stows_item());
        assert!(!seated(true).stows_item());
        assert!(seated(false).stows_item());
        assert!(Activity::InTransition.stows_item());
    }
}
