//! A rider's place catching up with its state, after a correction or a change of seated pose.

use crate::rigid::{Rigid, smoothstep};

/// How long a correction by the server takes.
const CORRECTION_SECONDS: f32 = 0.15;
/// Beyond this many metres a jump looks better than a dash.
const MAX_CORRECTION: f32 = 5.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Smoothing {
    from: Rigid,
    pub to: Rigid,
    elapsed: f32,
    duration: f32,
}

impl Smoothing {
    pub fn new(from: Rigid, to: Rigid, duration: f32) -> Self {
        Self {
            from,
            to,
            elapsed: 0.0,
            duration,
        }
    }

    /// `None` if the rider should jump instead.
    pub fn correction(from: Rigid, to: Rigid) -> Option<Self> {
        (from.position.distance(to.position) < MAX_CORRECTION)
            .then(|| Self::new(from, to, CORRECTION_SECONDS))
    }

    /// Returns the place after the step.
    pub fn step(&mut self, seconds: f32) -> Rigid {
        self.elapsed += seconds;
        self.from
            .lerp(&self.to, smoothstep(self.elapsed / self.duration))
    }

    pub fn is_over(&self) -> bool {
        self.elapsed >= self.duration
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    #[test]
    fn a_near_correction_is_eased_and_a_far_one_jumps() {
        let to = |metres: f32| Smoothing::correction(Rigid::IDENTITY, Rigid::at(Vec3::X * metres));
        let mut near = to(2.0).unwrap();
        assert_eq!(
            (near.step(0.075).position, near.is_over()),
            (Vec3::X, false)
        );
        assert_eq!(
            (near.step(1.0).position, near.is_over()),
            (Vec3::X * 2.0, true)
        );
        assert_eq!(to(6.0), None);
    }
}
