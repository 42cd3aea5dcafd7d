//! Items on a manual clock: their actions, which run with no display, and their state as bytes.

use serde::{Deserialize, Serialize};

use super::state::SavedHands;
use crate::state_bytes::{ShortName, StateBytes};

pub const MAX_SPEED: f32 = 1000.0;
/// Steps of a sixtieth add up to slightly less than their whole, so a clip ends this much early.
const END_TOLERANCE: f32 = 1e-4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SavedItem {
    pub hands: SavedHands,
    pub actions: Actions,
}

/// The counts wrap, and tell a state that has moved on from one that has been rolled back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Actions {
    last: Option<Action>,
    count: u8,
    has_previous_finished: bool,
    kicks: u8,
}

/// Times are in seconds of the clip.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Action {
    pub clip: ShortName,
    pub speed: f32,
    pub is_additive: bool,
    /// Infinite for a clip that loops.
    pub length: f32,
    pub time: f32,
    pub status: Status,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Status {
    Playing,
    Finished,
    Interrupted,
}

/// How the actions differ from those that scripts last heard of.
#[derive(Debug, Default, PartialEq)]
pub struct ActionNews {
    /// Each with whether it ran to its end.
    pub ended: Vec<(ShortName, bool)>,
    pub started: Option<Action>,
    pub has_kicked: bool,
}

impl Actions {
    pub fn playing(&self) -> Option<Action> {
        self.last.filter(|it| it.status == Status::Playing)
    }

    pub fn start(&mut self, action: Action) {
        self.has_previous_finished = self.last.is_some_and(|it| it.status == Status::Finished);
        (self.last, self.count) = (Some(action), self.count.wrapping_add(1));
    }

    pub fn interrupt(&mut self) {
        if let Some(action) = self.last.as_mut().filter(|it| it.status == Status::Playing) {
            action.status = Status::Interrupted;
        }
    }

    pub fn kick(&mut self) {
        self.kicks = self.kicks.wrapping_add(1);
    }

    pub fn advance(&mut self, seconds: f32) {
        if let Some(action) = self.last.as_mut().filter(|it| it.status == Status::Playing) {
            action.time = (action.time + seconds * action.speed).min(f32::MAX);
            if action.time + END_TOLERANCE >= action.length {
                (action.time, action.status) = (action.length, Status::Finished);
            }
        }
    }

    /// `told` is what the last call left there. An action that has been heard to end stays ended.
    pub fn take_news(&self, told: &mut Self) -> ActionNews {
        let since = self.count.wrapping_sub(told.count) as i8;
        let clip_of = |actions: &Self| actions.last.map(|it| it.clip);
        let is_same = since == 0 && clip_of(self) == clip_of(told);
        let mut news = ActionNews {
            has_kicked: self.kicks.wrapping_sub(told.kicks) as i8 > 0,
            ..ActionNews::default()
        };
        let was_playing = told.playing();
        if !is_same {
            let has_finished = since == 1 && self.has_previous_finished;
            news.ended
                .extend(was_playing.map(|it| (it.clip, has_finished)));
        }
        let is_new = !is_same && since >= 0;
        *told = *self;
        match self.last {
            Some(action) if action.status == Status::Playing && is_new => {
                news.started = Some(action)
            }
            Some(action)
                if action.status != Status::Playing
                    && (is_new || (is_same && was_playing.is_some())) =>
            {
                news.ended
                    .push((action.clip, action.status == Status::Finished));
            }
            _ if is_same && was_playing.is_some() => {}
            _ => told.interrupt(),
        }
        news
    }
}

impl StateBytes for SavedItem {
    fn is_sound(&self) -> bool {
        let is_sound = |action: Action| {
            action.speed > 0.0
                && action.speed <= MAX_SPEED
                && action.time.is_finite()
                && (0.0..=action.length).contains(&action.time)
        };
        self.hands.is_sound() && self.actions.last.is_none_or(is_sound)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::state_bytes::MAX_STATE_BYTES;

    fn shot(length: f32) -> Action {
        Action {
            clip: ShortName::of("shot"),
            speed: 1.0,
            is_additive: true,
            length,
            time: 0.0,
            status: Status::Playing,
        }
    }

    #[test]
    fn an_action_that_ends_later_than_predicted_is_heard_to_end_once() {
        let (mut actions, mut told) = (Actions::default(), Actions::default());
        actions.start(shot(1.0));
        assert!(actions.take_news(&mut told).started.is_some());
        let part_way = actions;
        actions.advance(1.0);
        assert_eq!(actions.take_news(&mut told).ended, [(shot(1.0).clip, true)]);
        assert_eq!(part_way.take_news(&mut told), ActionNews::default());
        assert_eq!(actions.take_news(&mut told), ActionNews::default());
    }

    #[test]
    fn an_action_that_is_rolled_away_is_interrupted_and_the_next_is_new() {
        let (mut actions, mut told) = (Actions::default(), Actions::default());
        actions.start(shot(1.0));
        actions.take_news(&mut told);
        assert_eq!(
            Actions::default().take_news(&mut told).ended,
            [(shot(1.0).clip, false)]
        );
        assert!(actions.take_news(&mut told).started.is_some());
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn every_action_that_is_heard_to_start_ends_once(steps in prop::collection::vec((0..4_u8, 0..6_usize), 1..100)) {
            let (mut history, mut told, mut is_playing) = (vec![Actions::default()], Actions::default(), false);
            for (key, back) in steps {
                history.truncate(history.len().saturating_sub(back.saturating_sub(3)).max(1));
                let mut actions = history[history.len() - 1];
                match key {
                    0 => actions.start(shot(0.25)),
                    1 => actions.interrupt(),
                    _ => {}
                }
                actions.advance(0.1);
                history.push(actions);
                let news = actions.take_news(&mut told);
                is_playing &= news.ended.is_empty();
                prop_assert!(!(is_playing && news.started.is_some()));
                is_playing |= news.started.is_some();
                prop_assert!(!is_playing || actions.playing().is_some());
            }
        }

        #[test]
        fn damaged_bytes_are_refused_or_come_back_the_same(at in any::<prop::sample::Index>(), value in prop_oneof![Just(255_u8), any::<u8>()]) {
            let mut saved = SavedItem::default();
            saved.actions.start(shot(f32::INFINITY));
            let mut bytes = saved.write(&mut [0; MAX_STATE_BYTES]).unwrap().to_vec();
            prop_assert_eq!(SavedItem::read(&bytes), Some(saved));
            *at.get_mut(&mut bytes) = value;
            if let Some(read) = SavedItem::read(&bytes) {
                prop_assert_eq!(SavedItem::read(read.write(&mut [0; MAX_STATE_BYTES]).unwrap()), Some(read));
            }
        }
    }
}
