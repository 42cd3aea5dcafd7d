//! Which of a clip's keys a stretch of playing time passes.

use std::ops::Range;

/// A loop repeats its keys at most this often in one step, however short it is.
const MAX_LAPS: f64 = 8.0;
/// Lengths are rounded, so a key this far past a clip's end, in seconds, is still in the clip.
const ROUNDING: f64 = 1e-4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repeat {
    Never,
    Loop,
    PingPong,
}

/// Visits the keys that `played` passes, in order. `keys` is sorted by time, and `played` counts
/// on through every lap.
pub fn keys_between<T>(
    keys: &[(f64, T)],
    length: f64,
    repeat: Repeat,
    played: Range<f64>,
    mut visit: impl FnMut(&T),
) {
    let (first, last) = if repeat == Repeat::Never || length <= 0.0 {
        (0.0, 0.0)
    } else {
        let last = (played.end / length).floor();
        let first = (played.start / length).floor() - 1.0;
        (first.max(last - MAX_LAPS).max(0.0), last)
    };
    let inside = || (keys.iter()).filter(|(time, _)| (0.0..=length + ROUNDING).contains(time));
    for lap in first as u64..=last as u64 {
        let mut pass = |time: f64, key| {
            if played.contains(&(lap as f64 * length + time.min(length))) {
                visit(key);
            }
        };
        if repeat == Repeat::PingPong && lap % 2 == 1 {
            // The forward laps have the keys at both ends, which each turn passes only once.
            let between = inside().filter(|(time, _)| 0.0 < *time && *time < length);
            between
                .rev()
                .for_each(|(time, key)| pass(length - time, key));
        } else {
            inside().for_each(|(time, key)| pass(*time, key));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const KEYS: [(f64, char); 4] = [(0.0, 'a'), (0.3, 'b'), (1.0, 'c'), (1.5, 'x')];

    proptest::proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn every_key_is_passed_once_a_lap_at_any_frame_rate(step in 0.001f64..2.0) {
            for (repeat, expected) in [
                (Repeat::Never, "abc"),
                (Repeat::Loop, "abcabcab"),
                (Repeat::PingPong, "abcbab"),
            ] {
                let (mut heard, mut from) = (String::new(), 0.0);
                while from < 2.5 {
                    let to = (from + step).min(2.5);
                    keys_between(&KEYS, 1.0, repeat, from..to, |key| heard.push(*key));
                    from = to;
                }
                assert_eq!(heard, expected);
            }
        }
    }
}
