//! What one character holds: the item, the tags that choose its pose, stowing and the action's clock.

use super::action::ActionClock;
use crate::tag::{Tag, TagSet};

/// `Item` identifies an item's config. The setters that return a bool tell whether the value changed.
#[derive(Clone, Debug, PartialEq)]
pub struct ItemState<Item> {
    item: Option<Item>,
    tags: TagSet,
    /// The role and the phase of a ride, kept apart so that the game's own tags never include them.
    ride_tags: TagSet,
    is_stowed: bool,
    action: Option<ActionClock>,
}

impl<Item> Default for ItemState<Item> {
    fn default() -> Self {
        Self {
            item: None,
            tags: TagSet::default(),
            ride_tags: TagSet::default(),
            is_stowed: false,
            action: None,
        }
    }
}

fn replace<T: PartialEq>(slot: &mut T, value: T) -> bool {
    std::mem::replace(slot, value) != *slot
}

impl<Item: PartialEq> ItemState<Item> {
    pub fn item(&self) -> Option<&Item> {
        self.item.as_ref()
    }

    /// The item, unless it is stowed.
    pub fn visible_item(&self) -> Option<&Item> {
        self.item().filter(|_| !self.is_stowed)
    }

    /// Returns the previous item. Tags and stowing belong to the character, so they stay.
    pub fn set_item(&mut self, item: Option<Item>) -> Option<Item> {
        std::mem::replace(&mut self.item, item)
    }

    pub fn is_stowed(&self) -> bool {
        self.is_stowed
    }

    pub fn set_stowed(&mut self, is_stowed: bool) -> bool {
        replace(&mut self.is_stowed, is_stowed)
    }

    pub fn set_tags(&mut self, tags: TagSet) -> bool {
        replace(&mut self.tags, tags)
    }

    pub fn set_ride_tags(&mut self, tags: TagSet) -> bool {
        replace(&mut self.ride_tags, tags)
    }

    pub fn has_ride_tag(&self, wanted: &Tag) -> bool {
        self.ride_tags.satisfies(wanted)
    }

    /// The tags that choose the held pose: the game's, then the ride's.
    pub fn active_tags(&self) -> TagSet {
        let tags = self.tags.iter().chain(self.ride_tags.iter());
        tags.cloned().collect()
    }

    /// Replaces any action that is running.
    pub fn start_action(&mut self, clock: ActionClock) {
        self.action = Some(clock);
    }

    pub fn stop_action(&mut self) {
        self.action = None;
    }

    /// Returns the action's clock after this step. An action that ends is returned once, then stopped.
    pub fn advance_action(&mut self, delta: f64) -> Option<ActionClock> {
        let mut clock = self.action?;
        clock.advance(delta);
        self.action = (!clock.has_ended()).then_some(clock);
        Some(clock)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stowed_character_keeps_its_item_and_can_swap_it_unseen() {
        let mut state = ItemState::default();
        assert_eq!(state.set_item(Some("rifle")), None);
        assert!(state.set_stowed(true));
        assert!(!state.set_stowed(true));
        assert_eq!(state.set_item(Some("torch")), Some("rifle"));
        assert_eq!((state.item(), state.visible_item()), (Some(&"torch"), None));
        assert!(state.set_stowed(false));
        assert_eq!(state.visible_item(), Some(&"torch"));
    }

    #[test]
    fn the_end_of_a_ride_leaves_the_games_own_tags() {
        let mut state = ItemState::<()>::default();
        assert!(state.set_tags(TagSet::parse(["Aim", "Role.Driver"])));
        assert!(state.set_ride_tags(TagSet::parse(["Role.Driver", "Phase.Seated"])));
        assert_eq!(
            state.active_tags(),
            TagSet::parse(["Aim", "Role.Driver", "Phase.Seated"])
        );
        assert!(state.has_ride_tag(&Tag::parse("Phase").unwrap()));
        assert!(!state.has_ride_tag(&Tag::parse("Aim").unwrap()));
        assert!(state.set_ride_tags(TagSet::default()));
        assert!(!state.set_ride_tags(TagSet::default()));
        assert_eq!(state.active_tags(), TagSet::parse(["Aim", "Role.Driver"]));
    }

    #[test]
    fn an_action_ends_once_and_a_stopped_one_never_does() {
        let mut state = ItemState::<()>::default();
        state.start_action(ActionClock::start(1.0, false));
        let ends = [0.6; 3].map(|delta| state.advance_action(delta).map(|clock| clock.has_ended()));
        assert_eq!(ends, [Some(false), Some(true), None]);
        state.start_action(ActionClock::start(1.0, false));
        state.stop_action();
        assert_eq!(state.advance_action(2.0), None);
    }
}
