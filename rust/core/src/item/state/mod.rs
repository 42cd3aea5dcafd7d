//! What one character holds: the item, the tags that choose its pose, stowing and the action's clock.

mod controls;

use std::sync::LazyLock;

pub use controls::Controls;

use super::action::ActionClock;
use super::aim::Aim;
use super::fade::Fade;
use crate::tag::{Tag, TagSet};

static AIMING: LazyLock<TagSet> = LazyLock::new(|| TagSet::parse(["State.Aiming"]));
static LOWERING: LazyLock<TagSet> =
    LazyLock::new(|| TagSet::parse(["State.Sprinting", "State.Lowered"]));

/// How long an item's moves take, in seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Times {
    pub aim: f32,
    pub lower: f32,
}

/// `Item` identifies an item's config. The setters that return a bool tell whether the value changed.
#[derive(Clone, Debug, PartialEq)]
pub struct ItemState<Item> {
    item: Option<Item>,
    tags: TagSet,
    /// The role and the phase of a ride, kept apart so that the game's own tags never include them.
    ride_tags: TagSet,
    is_stowed: bool,
    is_riding: bool,
    action: Option<ActionClock>,
    off_hand_item: Option<Item>,
    times: Times,
    aim: Aim,
    is_aiming: bool,
    sights: Fade,
    /// Whether `tags` has one that lowers the item.
    has_lowering_tag: bool,
    lowering: Fade,
    pose_weight: f32,
}

impl<Item> Default for ItemState<Item> {
    fn default() -> Self {
        Self {
            item: None,
            tags: TagSet::default(),
            ride_tags: TagSet::default(),
            is_stowed: false,
            is_riding: false,
            action: None,
            off_hand_item: None,
            times: Times::default(),
            aim: Aim::default(),
            is_aiming: false,
            sights: Fade::default(),
            has_lowering_tag: false,
            lowering: Fade::default(),
            pose_weight: 1.0,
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
        self.has_lowering_tag = LOWERING.iter().any(|tag| tags.satisfies(tag));
        replace(&mut self.tags, tags)
    }

    pub fn set_ride_tags(&mut self, tags: TagSet) -> bool {
        replace(&mut self.ride_tags, tags)
    }

    /// Whether a ride or aiming gives this tag, which the game's own list then need not have.
    pub fn has_implied_tag(&self, wanted: &Tag) -> bool {
        self.ride_tags.satisfies(wanted) || (self.is_aiming && AIMING.satisfies(wanted))
    }

    /// Whether a seat carries the character. A walk to the door does not count.
    pub fn is_riding(&self) -> bool {
        self.is_riding
    }

    pub fn set_riding(&mut self, is_riding: bool) {
        self.is_riding = is_riding;
    }

    pub fn off_hand_item(&self) -> Option<&Item> {
        self.off_hand_item.as_ref()
    }

    /// Returns the previous item.
    pub fn set_off_hand_item(&mut self, item: Option<Item>) -> Option<Item> {
        std::mem::replace(&mut self.off_hand_item, item)
    }

    pub fn set_times(&mut self, times: Times) {
        self.times = times;
    }

    pub fn aim(&self) -> Aim {
        self.aim
    }

    pub fn set_aim(&mut self, aim: Aim) {
        self.aim = aim;
    }

    pub fn is_aiming(&self) -> bool {
        self.is_aiming
    }

    pub fn set_aiming(&mut self, is_aiming: bool) -> bool {
        replace(&mut self.is_aiming, is_aiming)
    }

    pub fn set_pose_weight(&mut self, weight: f32) {
        self.pose_weight = weight.clamp(0.0, 1.0);
    }

    /// Steps the sights and the lowering. Aiming wins over a tag that lowers the item.
    pub fn advance(&mut self, delta: f32) {
        self.sights.head_for(self.is_aiming, self.times.aim);
        self.sights.advance(delta);
        let is_lowered = self.has_lowering_tag && !self.is_aiming;
        self.lowering.head_for(is_lowered, self.times.lower);
        self.lowering.advance(delta);
    }

    pub fn controls(&self) -> Controls {
        let has_item = f32::from(self.visible_item().is_some());
        Controls {
            aim: self.aim,
            aim_amount: self.sights.level() * has_item,
            lowered: self.lowering.level(),
            weight: self.pose_weight,
            drawn: 1.0,
        }
    }

    /// The tags that choose the held pose: the game's, the ride's, and `State.Aiming`.
    pub fn active_tags(&self) -> TagSet {
        let tags = self.tags.iter().chain(self.ride_tags.iter());
        let aiming = AIMING.iter().filter(|_| self.is_aiming);
        tags.chain(aiming).cloned().collect()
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
        assert!(state.has_implied_tag(&Tag::parse("Phase").unwrap()));
        assert!(!state.has_implied_tag(&Tag::parse("Aim").unwrap()));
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
