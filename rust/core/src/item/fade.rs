//! How much of the overlay is there, between the host's pose (0) and the held pose (1).

use crate::rigid::smoothstep;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Fade {
    progress: f32,
    is_rising: bool,
    seconds: f32,
}

impl Fade {
    /// Carries on from the present level. A whole fade takes `seconds`; with 0 it is over at once.
    pub fn head_for(&mut self, is_shown: bool, seconds: f32) {
        (self.is_rising, self.seconds) = (is_shown, seconds);
        self.advance(0.0);
    }

    pub fn advance(&mut self, delta: f32) {
        let step = if self.seconds > 0.0 {
            delta.max(0.0) / self.seconds
        } else {
            1.0
        };
        self.progress = (self.progress + if self.is_rising { step } else { -step }).clamp(0.0, 1.0);
    }

    /// From 0 to 1, before easing.
    pub fn progress(&self) -> f32 {
        self.progress
    }

    pub fn set_progress(&mut self, progress: f32) {
        self.progress = progress;
    }

    pub fn level(&self) -> f32 {
        smoothstep(self.progress)
    }

    pub fn is_rising(&self) -> bool {
        self.is_rising
    }

    pub fn is_gone(&self) -> bool {
        !self.is_rising && self.progress <= 0.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fade_turns_round_where_it_is() {
        let mut fade = Fade::default();
        fade.head_for(true, 0.0);
        assert_eq!(fade.level(), 1.0);
        fade.head_for(false, 1.0);
        fade.advance(0.5);
        fade.head_for(true, 4.0);
        fade.advance(f32::NAN);
        assert_eq!(fade.level(), 0.5);
        fade.head_for(false, 0.0);
        assert!(fade.is_gone());
    }
}
