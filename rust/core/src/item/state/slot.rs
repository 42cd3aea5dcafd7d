//! One hand's item, and the clocks of putting it away and drawing the next.

use crate::rigid::smoothstep;

/// How long an empty hand takes to go back to the character's own pose, in seconds.
const RELAX_TIME: f32 = 0.35;
/// Steps of a sixtieth add up to slightly less than their whole, so a clock ends this much early.
const END_TOLERANCE: f32 = 1e-4;

/// In seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DrawTimes {
    pub draw: f32,
    pub put_away: f32,
    /// The share of `draw` in which the hand goes to the holster. 0 for an item that has none.
    pub reach_share: f32,
}

/// How far a hand is in its moves. Both amounts run evenly from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress {
    /// From where the hand was when its item changed, to the holster or to its own pose.
    pub reach: f32,
    /// From the holster up to the held pose. 0 for an empty hand.
    pub lift: f32,
    pub is_putting_away: bool,
    pub times: DrawTimes,
}

impl Default for Progress {
    fn default() -> Self {
        Self {
            reach: 1.0,
            lift: 1.0,
            is_putting_away: false,
            times: DrawTimes::default(),
        }
    }
}

impl Progress {
    /// The place in the clip of the draw or of the putting away, from 0 to 1.
    pub fn in_clip(&self) -> f32 {
        let share = self.times.reach_share;
        if self.is_putting_away {
            1.0 - self.lift
        } else {
            share * self.reach + (1.0 - share) * self.lift
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Slot<Item> {
    item: Option<Item>,
    is_stowed: bool,
    /// It lags behind `item` while an old item is being put away.
    in_hand: Option<Item>,
    times: DrawTimes,
    reach: f32,
    lift: f32,
    /// Whether a step has found the old item down, so that the next may take its place.
    is_due: bool,
    /// The part of that step that putting away did not need.
    spare: f32,
    owes_ready: bool,
}

impl<Item> Default for Slot<Item> {
    fn default() -> Self {
        Self {
            item: None,
            is_stowed: false,
            in_hand: None,
            times: DrawTimes::default(),
            reach: 1.0,
            lift: 0.0,
            is_due: false,
            spare: 0.0,
            owes_ready: false,
        }
    }
}

/// Runs a clock that takes `seconds` from 0 to 1, and returns the time that is left over.
fn run(clock: &mut f32, seconds: f32, delta: f32) -> f32 {
    let needed = (1.0 - *clock) * seconds;
    if delta + END_TOLERANCE >= needed {
        *clock = 1.0;
        (delta - needed).max(0.0)
    } else {
        *clock += delta / seconds;
        0.0
    }
}

impl<Item: Clone + PartialEq> Slot<Item> {
    pub fn item(&self) -> Option<&Item> {
        self.item.as_ref()
    }

    pub fn in_hand(&self) -> Option<&Item> {
        self.in_hand.as_ref()
    }

    fn wanted(&self) -> Option<&Item> {
        self.item().filter(|_| !self.is_stowed)
    }

    /// Returns the previous item.
    pub fn set_item(&mut self, item: Option<Item>) -> Option<Item> {
        self.owes_ready |= self.item != item;
        std::mem::replace(&mut self.item, item)
    }

    pub fn set_stowed(&mut self, is_stowed: bool) {
        self.owes_ready |= self.is_stowed != is_stowed;
        self.is_stowed = is_stowed;
    }

    /// Whether the hand has yet to let go of an old item, or to take a new one.
    pub fn is_changing(&self) -> bool {
        self.in_hand() != self.wanted()
    }

    pub fn is_ready(&self) -> bool {
        !self.is_changing() && self.lift == 1.0
    }

    pub fn is_moving(&self) -> bool {
        self.is_changing() || self.reach < 1.0 || (self.in_hand.is_some() && self.lift < 1.0)
    }

    /// Whether `switch` or `take_ready` has work to do.
    pub fn has_news(&self) -> bool {
        self.is_due || (self.owes_ready && self.is_ready())
    }

    /// Gives the item once, when it has come up.
    pub fn take_ready(&mut self) -> Option<Item> {
        let is_news = self.is_ready() && std::mem::take(&mut self.owes_ready);
        self.in_hand.clone().filter(|_| is_news)
    }

    /// The item will come up with no word from `take_ready`.
    pub fn forget_ready(&mut self) {
        self.owes_ready = false;
    }

    /// Puts the wanted item in the hand if its time has come, and returns whether that starts a move.
    ///
    /// A move starts from the last pose that was shown. So while `is_posed`, it waits for a step.
    pub fn switch(&mut self, times_of: impl Fn(&Item) -> DrawTimes, is_posed: bool) -> bool {
        self.times = self.in_hand().map(&times_of).unwrap_or_default();
        let is_due = std::mem::take(&mut self.is_due);
        if !self.is_changing() {
            return false;
        }
        let next = self.wanted().map(times_of).unwrap_or_default();
        let is_timed = self.times.put_away > 0.0 || next.draw > 0.0 || self.reach < 1.0;
        if is_timed && is_posed && !is_due {
            return false;
        }
        (self.in_hand, self.times) = (self.wanted().cloned(), next);
        self.reach = f32::from(!is_timed);
        self.lift = f32::from(self.in_hand.is_some() && next.draw == 0.0);
        is_timed
    }

    /// Ends every move at once.
    pub fn finish(&mut self) {
        (self.in_hand, self.is_due, self.spare) = (self.wanted().cloned(), false, 0.0);
        (self.reach, self.lift) = (1.0, f32::from(self.in_hand.is_some()));
    }

    pub fn advance(&mut self, delta: f32) {
        let delta = delta + std::mem::take(&mut self.spare);
        if !self.is_moving() {
            return;
        }
        let to_holster = self.times.draw * self.times.reach_share;
        let is_fetching = to_holster > 0.0;
        let reach_time = match self.times.draw {
            _ if is_fetching => to_holster,
            0.0 => RELAX_TIME,
            draw => draw,
        };
        if self.is_changing() {
            run(&mut self.reach, reach_time, delta);
            let mut down = 1.0 - self.lift;
            self.spare = run(&mut down, self.times.put_away, delta);
            self.is_due = down == 1.0;
            // An item that takes no time stays up until the next one replaces it.
            if self.times.put_away > 0.0 {
                self.lift = 1.0 - down;
            }
            return;
        }
        let left_over = run(&mut self.reach, reach_time, delta);
        if self.in_hand.is_some() {
            let delta = if is_fetching { left_over } else { delta };
            run(&mut self.lift, self.times.draw - to_holster, delta);
        }
    }

    /// The reach and the lift.
    pub(super) fn clocks(&self) -> [f32; 2] {
        [self.reach, self.lift]
    }

    pub(super) fn restore(
        &mut self,
        [item, in_hand]: [Option<Item>; 2],
        clocks: [f32; 2],
        times_of: impl Fn(&Item) -> DrawTimes,
    ) {
        if in_hand != self.in_hand {
            self.times = in_hand.as_ref().map(times_of).unwrap_or_default();
        }
        (self.item, self.in_hand, self.is_due, self.spare) = (item, in_hand, false, 0.0);
        [self.reach, self.lift] = clocks;
    }

    /// How far the item is up, eased. 1 for an empty hand.
    pub fn drawn(&self) -> f32 {
        self.in_hand().map_or(1.0, |_| smoothstep(self.lift))
    }

    pub fn progress(&self) -> Progress {
        Progress {
            reach: self.reach,
            lift: self.lift,
            is_putting_away: self.is_changing(),
            times: self.times,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn times_of(item: &u8) -> DrawTimes {
        let [draw, put_away, reach_share] =
            [[0.0; 3], [0.5, 0.3, 0.4], [0.4, 0.0, 0.0], [0.0, 0.6, 0.5]][usize::from(*item)];
        DrawTimes {
            draw,
            put_away,
            reach_share,
        }
    }

    fn holding(item: u8) -> Slot<u8> {
        let mut slot = Slot::default();
        slot.set_item(Some(item));
        slot.finish();
        slot.switch(times_of, true);
        slot.forget_ready();
        slot
    }

    fn step(slot: &mut Slot<u8>, delta: f32) -> Option<u8> {
        slot.advance(delta);
        slot.switch(times_of, true);
        slot.take_ready()
    }

    #[test]
    fn an_item_with_no_times_is_ready_at_once() {
        let mut slot = holding(0);
        slot.set_item(None);
        assert!(!slot.switch(times_of, true));
        slot.set_item(Some(0));
        assert!(!slot.switch(times_of, true));
        assert_eq!((slot.take_ready(), slot.take_ready()), (Some(0), None));
        assert!(!slot.is_moving());
    }

    #[test]
    fn a_swap_takes_both_times_at_any_rate() {
        for rate in [7u16, 30, 60, 240] {
            let mut slot = holding(1);
            slot.set_item(Some(2));
            let frames = (1..).find(|_| step(&mut slot, 1.0 / f32::from(rate)).is_some());
            assert_eq!(frames, Some((0.7 * f32::from(rate) - 0.01).ceil() as u16));
        }
    }

    #[test]
    fn an_item_that_is_wanted_again_turns_round_where_it_is() {
        let mut slot = holding(1);
        slot.set_stowed(true);
        step(&mut slot, 0.15);
        slot.set_stowed(false);
        assert_eq!(step(&mut slot, 0.0), None);
        assert_eq!((slot.in_hand(), slot.progress().lift), (Some(&1), 0.5));
        assert_eq!(step(&mut slot, 0.15), Some(1));
    }

    proptest::proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn any_commands_end_at_rest_with_the_last_item_and_a_copy_steps_alike(
            commands in proptest::collection::vec((0..7u8, 0.0..0.3f32), 1..12),
        ) {
            let mut slot = Slot::default();
            for (command, delta) in commands {
                match command {
                    0..4 => drop(slot.set_item(Some(command))),
                    4 => drop(slot.set_item(None)),
                    _ => slot.set_stowed(command == 5),
                }
                slot.switch(times_of, true);
                let mut copy = slot.clone();
                assert_eq!(step(&mut slot, delta), step(&mut copy, delta));
                assert_eq!(slot, copy);
                let Progress { reach, lift, .. } = slot.progress();
                assert!((0.0..=1.0).contains(&reach) && (0.0..=1.0).contains(&lift));
            }
            let readies = (0..70).filter_map(|_| step(&mut slot, 1.0 / 60.0)).count();
            assert!(readies <= 1 && !slot.is_moving() && !slot.has_news());
            assert_eq!(slot.in_hand(), slot.wanted());
        }
    }
}
