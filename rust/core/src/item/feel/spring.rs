//! Springs that are solved exactly, so that the frame rate does not change their motion.

use glam::Vec3;

/// A spring that is nearer to its target than this, and as slow, has come to rest.
const REST: f32 = 2e-5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stiffness {
    /// In radians per second.
    pub frequency: f32,
    /// Over 0 and under 1. The lower it is, the further the spring overshoots.
    pub damping: f32,
}

impl Stiffness {
    /// A spring that does not visibly overshoot.
    pub const fn smooth(frequency: f32) -> Self {
        Self {
            frequency,
            damping: 0.95,
        }
    }

    /// The push that takes a spring at rest exactly one unit away.
    pub fn unit_push(&self) -> f32 {
        let ringing = (1.0 - self.damping * self.damping).sqrt();
        self.frequency * (self.damping * self.damping.acos() / ringing).exp()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spring {
    pub value: Vec3,
    pub velocity: Vec3,
}

impl Spring {
    /// Moves on towards a target that has stood still for `delta` seconds.
    pub fn step(&mut self, target: Vec3, stiffness: Stiffness, delta: f32) {
        let Stiffness { frequency, damping } = stiffness;
        let (decay, ringing) = (
            frequency * damping,
            frequency * (1.0 - damping * damping).sqrt(),
        );
        let ((sin, cos), fade) = ((ringing * delta).sin_cos(), (-decay * delta).exp());
        let start = self.value - target;
        let swing = (self.velocity + start * decay) / ringing;
        let away = (start * cos + swing * sin) * fade;
        self.velocity = (swing * cos - start * sin) * (ringing * fade) - away * decay;
        self.value = target + away;
        let energy = away.length() + self.velocity.length() / frequency;
        if !energy.is_finite() {
            *self = Self::default();
        } else if energy < REST {
            (self.value, self.velocity) = (target, Vec3::ZERO);
        }
    }

    pub fn is_at_zero(&self) -> bool {
        *self == Self::default()
    }
}

/// Leaves small values as they are, and brings large ones smoothly under `limit`.
pub fn soft_limit(value: Vec3, limit: f32) -> Vec3 {
    let length = value.length();
    if length > 1e-9 {
        value * (limit * (length / limit).tanh() / length)
    } else {
        value
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn one_long_step_is_many_short_ones(
            frequency in 5f32..40.0, damping in 0.3f32..0.96, push in -9f32..9.0, steps in 2..60u8,
        ) {
            let stiffness = Stiffness { frequency, damping };
            let mut long = Spring { value: Vec3::X, velocity: Vec3::Y * push };
            let mut short = long;
            long.step(Vec3::Z, stiffness, 0.2);
            (0..steps).for_each(|_| short.step(Vec3::Z, stiffness, 0.2 / f32::from(steps)));
            assert!(long.value.abs_diff_eq(short.value, 1e-4));
        }

        #[test]
        fn a_unit_push_peaks_at_one(frequency in 5f32..40.0, damping in 0.3f32..0.96) {
            let stiffness = Stiffness { frequency, damping };
            let mut spring = Spring { value: Vec3::ZERO, velocity: Vec3::X * stiffness.unit_push() };
            let peak = (0..400).fold(0.0, |peak: f32, _| {
                spring.step(Vec3::ZERO, stiffness, 0.001);
                peak.max(spring.value.x)
            });
            assert!((peak - 1.0).abs() < 1e-3);
        }
    }

    #[test]
    fn a_bad_target_leaves_the_spring_at_zero() {
        let mut spring = Spring::default();
        spring.step(Vec3::NAN, Stiffness::smooth(9.0), 0.1);
        assert!(spring.is_at_zero());
    }
}
