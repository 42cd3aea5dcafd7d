//! Where two hands are on the rim of a turning wheel.
//!
//! A hand goes round with the rim until it runs out of room, lets go, reaches back and takes hold
//! again. Each keeps to its own half, so they never cross, and only one lets go at a time.

use std::f32::consts::{PI, TAU};

use crate::rigid::smoothstep;

/// A hand's place is in radians from the top of the wheel, down its own side.
const HOME: f32 = 1.25;
const HIGHEST: f32 = 0.3;
const LOWEST: f32 = 2.3;
/// A hand takes hold this far from the end of its half.
const MARGIN: f32 = 0.15;
/// The seconds that a reach takes on a wheel that turns slowly, and on one that spins.
const SLOW_REACH: f32 = 0.4;
const FAST_REACH: f32 = 0.2;
/// No hand goes round faster than this, in radians per second. The rim slides through it.
const FASTEST: f32 = 11.0;
/// How far the hands may be behind a wheel that turns in steps, in radians.
const MAX_BACKLOG: f32 = 0.5;
/// On a wheel that has been still for these seconds, a hand that is this far from home goes back.
const PATIENCE: f32 = 0.45;
const COMFORT: f32 = 0.55;
/// A wheel that turns slower than this, in radians per second, is still.
const STILL: f32 = 0.3;
/// On one that turns slower than this, a hand has no need to reach further than home.
const LEISURELY: f32 = 2.0;
/// Decisions are made at least this often, in seconds, so that the frame rate does not change them.
const STEP: f32 = 1.0 / 240.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RimHand {
    /// In radians from the top of the wheel, down the hand's own side.
    pub place: f32,
    /// How far it has let go, from 0 to 1.
    pub lift: f32,
}

impl RimHand {
    pub const AT_HOME: Self = Self {
        place: HOME,
        lift: 0.0,
    };
}

#[derive(Clone, Copy, Debug)]
struct Regrip {
    hand: usize,
    to: f32,
    seconds: f32,
    progress: f32,
    /// The hand's speed as it let go, which it loses over the reach.
    carried: f32,
}

#[derive(Clone, Debug)]
pub struct Steering {
    /// Where each hand holds the rim or, in a reach, where it let go.
    places: [f32; 2],
    regrip: Option<Regrip>,
    angle: Option<f32>,
    backlog: f32,
    /// Clockwise, in radians per second.
    speed: f32,
    still_for: f32,
}

impl Default for Steering {
    fn default() -> Self {
        Self {
            places: [HOME; 2],
            regrip: None,
            angle: None,
            backlog: 0.0,
            speed: 0.0,
            still_for: 0.0,
        }
    }
}

/// A clockwise turn carries the left hand up and the right hand down.
const SENSE: [f32; 2] = [-1.0, 1.0];

impl Steering {
    /// `angle` is the wheel's, clockwise as its driver sees it. Whole turns do not matter. A hand
    /// that is not `holding` waits at home. Left comes before right.
    pub fn step(&mut self, angle: f32, holding: [bool; 2], seconds: f32) -> [RimHand; 2] {
        if angle.is_finite() && seconds > 0.0 {
            let before = self.angle.replace(angle).unwrap_or(angle);
            let steps = (seconds / STEP).round().clamp(1.0, 60.0);
            let turn = ((angle - before + PI).rem_euclid(TAU) - PI) / steps;
            (0..steps as usize).for_each(|_| self.advance(turn, holding, seconds / steps));
        }
        [0, 1].map(|hand| self.hand(hand))
    }

    fn advance(&mut self, turn: f32, holding: [bool; 2], seconds: f32) {
        let wanted = self.backlog + turn;
        let turn = wanted.clamp(-FASTEST * seconds, FASTEST * seconds);
        self.backlog = (wanted - turn).clamp(-MAX_BACKLOG, MAX_BACKLOG);
        self.speed += (turn / seconds - self.speed) * (seconds / (seconds + 0.05));
        self.still_for = match self.speed.abs() < STILL {
            true => self.still_for + seconds,
            false => 0.0,
        };
        for (hand, place) in self.places.iter_mut().enumerate() {
            if self.regrip.is_some_and(|regrip| regrip.hand == hand) {
                continue;
            }
            *place = match holding[hand] {
                true => (*place + SENSE[hand] * turn).clamp(HIGHEST, LOWEST),
                false => *place + (HOME - *place) * (seconds / (seconds + 0.1)),
            };
        }
        match &mut self.regrip {
            Some(regrip) => {
                regrip.progress += seconds / regrip.seconds;
                if self.speed.abs() < LEISURELY {
                    regrip.to += (HOME - regrip.to) * (seconds / (seconds + 0.08));
                }
            }
            None => self.regrip = self.next_regrip(holding),
        }
        if let Some(done) = self.regrip.take_if(|regrip| regrip.progress >= 1.0) {
            self.places[done.hand] = done.to;
        }
    }

    fn next_regrip(&self, holding: [bool; 2]) -> Option<Regrip> {
        let hands = || (0..2).filter(|hand| holding[*hand]);
        let regrip = |hand, to, seconds| Regrip {
            hand,
            to,
            seconds,
            progress: 0.0,
            carried: SENSE[hand] * self.speed,
        };
        if self.still_for > PATIENCE {
            let astray = |hand: &usize| (self.places[*hand] - HOME).abs();
            let furthest = hands().max_by(|a, b| astray(a).total_cmp(&astray(b)))?;
            return (astray(&furthest) > COMFORT).then(|| regrip(furthest, HOME, SLOW_REACH));
        }
        let is_sinking = |hand: usize| SENSE[hand] * self.speed > 0.0;
        let room = |hand: usize| match is_sinking(hand) {
            true => LOWEST - self.places[hand],
            false => self.places[hand] - HIGHEST,
        };
        let (pace, span) = (self.speed.abs(), LOWEST - HIGHEST);
        let seconds = (0.7 * span / pace).clamp(FAST_REACH, SLOW_REACH);
        // The hand that pulls down lets go first, while the other has room to carry on alone.
        let urgency = |hand: &usize| room(*hand) - if is_sinking(*hand) { 0.3 } else { 0.0 };
        let first = hands().min_by(|a, b| urgency(a).total_cmp(&urgency(b)))?;
        let is_due = room(first) < MARGIN + 0.03 * pace
            || (holding[1 - first] && room(1 - first) < 0.6 * pace * seconds);
        let to = match is_sinking(first) {
            true => HIGHEST + MARGIN,
            false => LOWEST - 2.0 * MARGIN,
        };
        (is_due && pace > STILL && room(first) < 0.33 * span).then(|| regrip(first, to, seconds))
    }

    fn hand(&self, hand: usize) -> RimHand {
        let place = self.places[hand];
        let Some(regrip) = self.regrip.filter(|regrip| regrip.hand == hand) else {
            return RimHand { place, lift: 0.0 };
        };
        let (done, left) = (regrip.progress, 1.0 - regrip.progress);
        // It leaves and meets the rim at some of the rim's speed, so that it never stops dead.
        let drift = (regrip.carried * left - SENSE[hand] * self.speed * done) * done * left;
        let eased = place + (regrip.to - place) * smoothstep(done);
        RimHand {
            place: (eased + 0.7 * drift * regrip.seconds).clamp(HIGHEST, LOWEST),
            lift: smoothstep(done / 0.35) * smoothstep(left / 0.35),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    /// The hands in each frame, for a wheel whose angle follows the time.
    fn film(rate: f32, seconds: f32, angle: impl Fn(f32) -> f32) -> Vec<[RimHand; 2]> {
        let mut steering = Steering::default();
        steering.step(angle(0.0), [true; 2], 1.0);
        let frame = |frame| steering.step(angle(frame as f32 / rate), [true; 2], 1.0 / rate);
        (1..=(seconds * rate) as usize).map(frame).collect()
    }

    #[test]
    fn a_small_turn_carries_both_hands_exactly() {
        let [left, right] = *film(60.0, 2.0, |time| 0.4 * time.min(1.0)).last().unwrap();
        assert!((left.place - (HOME - 0.4)).abs() + (right.place - (HOME + 0.4)).abs() < 1e-4);
    }

    #[test]
    fn the_hands_take_turns_and_go_home_when_the_wheel_stops() {
        let frames = film(60.0, 6.0, |time| 5.0 * time.min(4.0));
        let mut reaching: Vec<_> = (frames[..240].iter())
            .filter_map(|hands| hands.iter().position(|hand| hand.lift > 0.5))
            .collect();
        reaching.dedup();
        assert!(reaching.len() >= 8 && reaching[0] == 1, "{reaching:?}");
        let at_ease = |hand: &RimHand| (hand.place - HOME).abs() <= COMFORT && hand.lift == 0.0;
        assert!(frames.last().unwrap().iter().all(at_ease));
    }

    #[test]
    fn the_frame_rate_does_not_change_the_motion() {
        let [slow, fast] = [30.0, 240.0].map(|rate| film(rate, 2.0, |time| -4.0 * time));
        for (slow, fast) in slow.iter().zip(fast.iter().skip(7).step_by(8)) {
            assert!((0..2).all(|hand| (slow[hand].place - fast[hand].place).abs() < 0.05));
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn hands_never_cross_jump_or_let_go_together(speeds in vec(-60f32..60.0, 12)) {
            let angle = |time: f32| {
                let part = |(at, speed): (usize, &f32)| speed * speed.abs() / 60.0 * (time - at as f32 / 4.0).clamp(0.0, 0.25);
                speeds.iter().enumerate().map(part).sum()
            };
            for pair in film(60.0, 3.0, angle).windows(2) {
                prop_assert!(pair[1].iter().any(|hand| hand.lift == 0.0));
                for (before, now) in pair[0].iter().zip(pair[1]) {
                    prop_assert!((HIGHEST..=LOWEST).contains(&now.place));
                    prop_assert!((now.place - before.place).abs() < 0.35);
                }
            }
        }
    }
}
