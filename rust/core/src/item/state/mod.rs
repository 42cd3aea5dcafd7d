//! What one character holds: each hand's item, the tags that choose the pose, stowing, and every clock.

mod controls;
mod saved;
mod slot;

use std::sync::LazyLock;

pub use controls::Controls;
pub use saved::SavedHands;
use slot::Slot;
pub use slot::{DrawTimes, Progress};

use super::action::ActionClock;
use super::aim::Aim;
use super::fade::Fade;
use super::stowing::Activity;
use crate::tag::{Tag, TagSet};

static AIMING: LazyLock<TagSet> = LazyLock::new(|| TagSet::parse(["State.Aiming"]));
static LOWERING: LazyLock<TagSet> =
    LazyLock::new(|| TagSet::parse(["State.Sprinting", "State.Lowered"]));

/// The seconds in which the held pose of a character that goes limp fades out, or back in.
const LIMP_TIME: f32 = 0.3;

/// How long an item's moves take, in seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Times {
    pub aim: f32,
    pub lower: f32,
}

/// `Item` identifies an item's config. The setters that return a bool tell whether the value changed.
#[derive(Clone, Debug, PartialEq)]
pub struct ItemState<Item> {
    /// The main hand, then the off hand.
    hands: [Slot<Item>; 2],
    tags: TagSet,
    /// The role and the phase of a ride, kept apart so that the game's own tags never include them.
    ride_tags: TagSet,
    is_stowed_by_game: bool,
    is_stowed_by_ride: bool,
    activity: Activity,
    action: Option<ActionClock>,
    times: Times,
    aim: Aim,
    is_aiming: bool,
    sights: Fade,
    /// Whether `tags` has one that lowers the item.
    has_lowering_tag: bool,
    lowering: Fade,
    pose_weight: f32,
    is_limp: bool,
    limpness: Fade,
}

impl<Item> Default for ItemState<Item> {
    fn default() -> Self {
        Self {
            hands: Default::default(),
            tags: TagSet::default(),
            ride_tags: TagSet::default(),
            is_stowed_by_game: false,
            is_stowed_by_ride: false,
            activity: Activity::OnFoot,
            action: None,
            times: Times::default(),
            aim: Aim::default(),
            is_aiming: false,
            sights: Fade::default(),
            has_lowering_tag: false,
            lowering: Fade::default(),
            pose_weight: 1.0,
            is_limp: false,
            limpness: Fade::default(),
        }
    }
}

fn replace<T: PartialEq>(slot: &mut T, value: T) -> bool {
    std::mem::replace(slot, value) != *slot
}

impl<Item: Clone + PartialEq> ItemState<Item> {
    pub fn item(&self) -> Option<&Item> {
        self.hands[0].item()
    }

    /// Returns the previous item. Tags and stowing belong to the character, so they stay.
    pub fn set_item(&mut self, item: Option<Item>) -> Option<Item> {
        self.hands[0].set_item(item)
    }

    pub fn off_hand_item(&self) -> Option<&Item> {
        self.hands[1].item()
    }

    /// Returns the previous item.
    pub fn set_off_hand_item(&mut self, item: Option<Item>) -> Option<Item> {
        self.hands[1].set_item(item)
    }

    /// What the main hand and the off hand have in them. After a change, call `switch_hands` first.
    pub fn in_hands(&self) -> [Option<&Item>; 2] {
        self.hands.each_ref().map(Slot::in_hand)
    }

    /// Puts the wanted items in the hands that are free for them. Tells which hands start a move by it.
    pub fn switch_hands(
        &mut self,
        times_of: impl Fn(&Item) -> DrawTimes,
        is_posed: bool,
    ) -> [bool; 2] {
        if self.in_hands() == [None; 2] {
            // Nothing steps these while the hands are empty.
            self.sights = Fade::default();
            self.lowering.head_for(self.is_lowered(), 0.0);
            self.limpness.head_for(self.is_limp, 0.0);
        }
        (self.hands.each_mut()).map(|hand| hand.switch(&times_of, is_posed))
    }

    /// Ends any draw at once.
    pub fn finish_moves(&mut self) {
        self.hands.iter_mut().for_each(Slot::finish);
    }

    pub fn is_moving(&self) -> bool {
        self.hands.iter().any(Slot::is_moving)
    }

    pub fn progress(&self) -> [Progress; 2] {
        self.hands.each_ref().map(Slot::progress)
    }

    /// Whether the main hand has yet to let go of an old item, or to take a new one.
    pub fn is_changing(&self) -> bool {
        self.hands[0].is_changing()
    }

    /// Whether the main item is on its way down, which takes time.
    pub fn is_leaving(&self) -> bool {
        self.is_changing() && self.hands[0].progress().times.put_away > 0.0
    }

    /// Whether the main item is up.
    pub fn is_ready(&self) -> bool {
        self.hands[0].is_ready()
    }

    pub fn are_ready(&self) -> [bool; 2] {
        self.hands.each_ref().map(Slot::is_ready)
    }

    /// Whether `switch_hands` or `take_ready` has work to do.
    pub fn has_news(&self) -> bool {
        self.hands.iter().any(Slot::has_news)
    }

    /// Gives each item once, when it has come up.
    pub fn take_ready(&mut self) -> [Option<Item>; 2] {
        self.hands.each_mut().map(Slot::take_ready)
    }

    /// The items will come up with no word from `take_ready`.
    pub fn forget_ready(&mut self) {
        self.hands.iter_mut().for_each(Slot::forget_ready);
    }

    pub fn is_stowed(&self) -> bool {
        self.is_stowed_by_game || self.is_stowed_by_ride
    }

    pub fn is_stowed_by_game(&self) -> bool {
        self.is_stowed_by_game
    }

    pub fn set_stowed_by_game(&mut self, is_stowed: bool) -> bool {
        let before = self.is_stowed();
        self.is_stowed_by_game = is_stowed;
        self.pass_on_stowing(before)
    }

    /// Returns whether that stows the items or brings them back.
    pub fn set_activity(&mut self, activity: Activity) -> bool {
        let before = self.is_stowed();
        self.activity = activity;
        self.is_stowed_by_ride = activity.stows_item();
        self.pass_on_stowing(before)
    }

    fn pass_on_stowing(&mut self, before: bool) -> bool {
        let is_stowed = self.is_stowed();
        (self.hands.iter_mut()).for_each(|hand| hand.set_stowed(is_stowed));
        is_stowed != before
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
        self.activity != Activity::OnFoot
    }

    pub fn activity(&self) -> Activity {
        self.activity
    }

    pub fn set_times(&mut self, times: Times) {
        self.times = times;
    }

    pub fn set_aim_time(&mut self, seconds: f32) {
        self.times.aim = seconds;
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

    pub fn pose_weight(&self) -> f32 {
        self.pose_weight
    }

    /// A limp character has no held pose, whatever its `pose_weight` is.
    pub fn set_limp(&mut self, is_limp: bool) {
        self.is_limp = is_limp;
    }

    pub fn set_pose_weight(&mut self, weight: f32) {
        self.pose_weight = weight.clamp(0.0, 1.0);
    }

    /// Aiming wins over a tag that lowers the item.
    fn is_lowered(&self) -> bool {
        self.has_lowering_tag && !self.is_aiming
    }

    /// Steps the draws, the sights and the lowering. The sights wait until the item is up.
    pub fn advance(&mut self, delta: f32) {
        self.advance_hands(delta);
        self.advance_lowering(delta);
    }

    /// The part of `advance` that a game's rules may depend on, and that rollback therefore keeps.
    pub fn advance_hands(&mut self, delta: f32) {
        let delta = delta.max(0.0);
        self.hands.iter_mut().for_each(|hand| hand.advance(delta));
        let is_sighting = self.is_aiming && self.is_ready();
        self.sights.head_for(is_sighting, self.times.aim);
        self.sights.advance(delta);
    }

    pub fn advance_lowering(&mut self, delta: f32) {
        self.lowering.head_for(self.is_lowered(), self.times.lower);
        self.lowering.advance(delta);
        self.limpness.head_for(self.is_limp, LIMP_TIME);
        self.limpness.advance(delta);
    }

    pub fn controls(&self) -> Controls {
        let [main, off] = &self.hands;
        Controls {
            aim: self.aim,
            aim_amount: main
                .in_hand()
                .map_or(0.0, |_| self.sights.level() * main.drawn()),
            lowered: self.lowering.level(),
            weight: self.pose_weight * (1.0 - self.limpness.level()),
            drawn: main.drawn(),
            off_drawn: off.drawn(),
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

    /// For an action whose time is kept elsewhere.
    pub fn catch_up_action(&mut self, time: f64) {
        self.action.iter_mut().for_each(|it| it.catch_up(time));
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
        assert!(state.set_activity(Activity::InTransition));
        assert!(!state.set_stowed_by_game(true));
        assert_eq!(state.set_item(Some("torch")), Some("rifle"));
        assert!(!state.set_activity(Activity::OnFoot));
        state.finish_moves();
        assert_eq!(
            (state.item(), state.in_hands()),
            (Some(&"torch"), [None; 2])
        );
        assert!(state.set_stowed_by_game(false));
        state.finish_moves();
        assert_eq!(state.in_hands(), [Some(&"torch"), None]);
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
