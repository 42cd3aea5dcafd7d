//! The clock of a clip that plays over the held pose, such as a reload or a shot.

/// Sixty steps of a sixtieth add up to slightly less than one, so the end is reached this much early.
const END_TOLERANCE: f64 = 1e-6;

/// Times are in seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ActionClock {
    time: f64,
    speed: f64,
    /// `None` for a looping clip.
    ends_at: Option<f64>,
}

impl ActionClock {
    pub fn start(length: f64, is_looping: bool) -> Self {
        Self {
            time: 0.0,
            speed: 1.0,
            ends_at: (!is_looping).then_some(length),
        }
    }

    pub fn at_speed(self, speed: f64) -> Self {
        Self { speed, ..self }
    }

    /// Shortens the fade-in of a short clip, since a shot's recoil would be over before it showed.
    pub fn fade_in(&self, fade_time: f32) -> f32 {
        self.ends_at
            .map_or(fade_time, |length| fade_time.min(length as f32 / 4.0))
    }

    /// The clock stops exactly at the end of a clip that does not loop.
    pub fn advance(&mut self, delta: f64) {
        self.time += delta * self.speed;
        if let Some(end) = self.ends_at.filter(|_| self.has_ended()) {
            self.time = end;
        }
    }

    /// Goes on to that time, and never back, so that no key of the clip fires twice.
    pub fn catch_up(&mut self, time: f64) {
        self.time = self.time.max(time.min(self.ends_at.unwrap_or(f64::MAX)));
    }

    pub fn time(&self) -> f64 {
        self.time
    }

    pub fn has_ended(&self) -> bool {
        self.ends_at
            .is_some_and(|end| self.time + END_TOLERANCE >= end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clip_ends_on_the_frame_that_its_length_gives() {
        for rate in [30u8, 60, 144] {
            let mut clock = ActionClock::start(1.0, false);
            for _ in 0..rate {
                assert!(!clock.has_ended());
                clock.advance(1.0 / f64::from(rate));
            }
            assert!(clock.has_ended());
            assert_eq!(clock.time(), 1.0);
        }
    }

    #[test]
    fn a_looping_clip_runs_past_its_length() {
        let mut clock = ActionClock::start(1.0, true);
        clock.advance(2.5);
        assert_eq!((clock.time(), clock.has_ended()), (2.5, false));
    }

    #[test]
    fn only_a_short_clip_that_ends_fades_in_faster() {
        assert_eq!(ActionClock::start(0.2, false).fade_in(0.1), 0.05);
        assert_eq!(ActionClock::start(0.2, true).fade_in(0.1), 0.1);
        assert_eq!(ActionClock::start(2.0, false).fade_in(0.1), 0.1);
    }
}
