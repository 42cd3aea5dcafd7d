//! An aim on the wire: how it is packed, when it is sent, and how a peer moves between samples.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use serde::{Deserialize, Serialize};

use super::Delivery;

pub const SECONDS_BETWEEN_SAMPLES: f64 = 0.05;
/// An aim that has not changed for this many rounds is at rest.
const ROUNDS_TO_REST: u8 = 3;
/// Over twice the time between samples, so that one that is lost, or that misses the server's round, causes no halt.
const SMOOTHING_SECONDS: f32 = 0.11;
const STEPS_PER_TURN: f32 = 4096.0;

/// Pitch and yaw in twelve bits each, which is 0.088 degrees a step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct AimSample([u8; 3]);

impl AimSample {
    /// In radians. Angles beyond half a turn are clamped.
    pub fn new(pitch: f32, yaw: f32) -> Self {
        let steps =
            |angle: f32| ((angle / TAU * STEPS_PER_TURN).round() as i32).clamp(-2048, 2047) & 0xfff;
        let [low, middle, high, _] = (steps(pitch) | steps(yaw) << 12).to_le_bytes();
        Self([low, middle, high])
    }

    pub fn pitch_and_yaw(self) -> (f32, f32) {
        let [low, middle, high] = self.0;
        let bits = i32::from_le_bytes([low, middle, high, 0]);
        let angle = |shift: u32| (bits << shift >> 20) as f32 / STEPS_PER_TURN * TAU;
        (angle(20), angle(8))
    }
}

/// Sends changing aims unreliably, in numbered rounds. One that comes to rest goes once more, reliably.
pub(super) struct AimRounds<K> {
    /// Each aim that is not at rest, with the rounds since it changed.
    moving: BTreeMap<K, (AimSample, u8)>,
    next_at: f64,
    pub number: u32,
}

impl<K> Default for AimRounds<K> {
    fn default() -> Self {
        Self {
            moving: BTreeMap::new(),
            next_at: 0.0,
            number: 0,
        }
    }
}

impl<K: Copy + Ord> AimRounds<K> {
    pub fn changed(&mut self, key: K, sample: AimSample) {
        self.moving.insert(key, (sample, 0));
    }

    pub fn forget(&mut self, key: K) {
        self.moving.remove(&key);
    }

    /// Runs a round if one is due. An aim for which `send` returns false is offered again in the next.
    pub fn run(&mut self, now: f64, mut send: impl FnMut(K, u32, AimSample, Delivery) -> bool) {
        if self.moving.is_empty() || !is_sample_due(&mut self.next_at, now) {
            return;
        }
        self.number += 1;
        self.moving.retain(|key, (sample, rounds)| {
            let is_done = match *rounds {
                0 => send(*key, self.number, *sample, Delivery::Unreliable),
                ROUNDS_TO_REST => send(*key, self.number, *sample, Delivery::Reliable),
                _ => true,
            };
            *rounds += u8::from(is_done);
            *rounds <= ROUNDS_TO_REST
        });
    }
}

/// Keeps to the rate of samples on average, whatever the rate of frames.
pub fn is_sample_due(next_at: &mut f64, now: f64) -> bool {
    let is_due = now >= *next_at;
    if is_due {
        *next_at = next_at.max(now - SECONDS_BETWEEN_SAMPLES / 2.0) + SECONDS_BETWEEN_SAMPLES;
    }
    is_due
}

/// A number on its way to the latest sample.
#[derive(Clone, Copy, Debug)]
pub struct Smoothed {
    pub target: f32,
    seconds_left: f32,
}

impl Smoothed {
    pub fn to(target: f32) -> Self {
        Self {
            target,
            seconds_left: SMOOTHING_SECONDS,
        }
    }

    /// Returns the next value, and ends the smoothing when that is the target.
    pub fn step(smoothing: &mut Option<Self>, value: f32, seconds: f32) -> f32 {
        match smoothing {
            Some(it) if seconds < it.seconds_left => {
                let share = seconds / it.seconds_left;
                it.seconds_left -= seconds;
                value + (it.target - value) * share
            }
            _ => smoothing.take().map_or(value, |it| it.target),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sample_is_within_a_twentieth_of_a_degree() {
        for step in -1790..1790 {
            let (pitch, yaw) = ((step as f32 / 10.0).to_radians(), step as f32 / -777.0);
            let back = AimSample::new(pitch, yaw).pitch_and_yaw();
            let error = (back.0 - pitch).abs().max((back.1 - yaw).abs());
            assert!(error.to_degrees() < 0.05, "{pitch} {yaw}");
        }
    }

    #[test]
    fn twenty_samples_go_in_a_second_and_then_one_reliable_one() {
        for rate in [30, 60, 144] {
            let (mut rounds, mut sent) = (AimRounds::default(), Vec::new());
            for frame in 0..rate * 20 {
                if frame < rate * 10 {
                    rounds.changed(1, AimSample([frame as u8, 0, 0]));
                }
                rounds.run(f64::from(frame) / f64::from(rate), |_, _, sample, how| {
                    sent.push((sample, how));
                    true
                });
            }
            let last = AimSample([(rate * 10 - 1) as u8, 0, 0]);
            assert_eq!(sent.pop(), Some((last, Delivery::Reliable)));
            assert!((199..=202).contains(&sent.len()), "{}", sent.len());
            assert!(sent.iter().all(|(_, how)| *how == Delivery::Unreliable));
        }
    }

    #[test]
    fn smoothing_is_even_and_ends_on_its_target() {
        let (mut smoothing, mut value) = (Some(Smoothed::to(8.0)), 0.0);
        for expected in [3.0, 6.0, 8.0, 8.0] {
            value = Smoothed::step(&mut smoothing, value, SMOOTHING_SECONDS * 3.0 / 8.0);
            assert!((value - expected).abs() < 1e-4);
        }
        assert!(smoothing.is_none());
    }
}
