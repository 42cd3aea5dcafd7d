//! How far a seated rider may look around.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use glam::Vec2;

/// In radians to either side of the seat's forward. A half turn of yaw, or a quarter turn of pitch, is no limit.
#[derive(Clone, Copy, Debug)]
pub struct LookLimits {
    pub yaw: f64,
    pub pitch: f64,
}

impl LookLimits {
    pub const NONE: Self = Self {
        yaw: PI,
        pitch: FRAC_PI_2,
    };

    /// An angle that is not finite counts as zero, and one that has no limit is left as it is.
    pub fn clamp(self, yaw_pitch: Vec2) -> Vec2 {
        Vec2::new(
            within(yaw_pitch.x, self.yaw, Self::NONE.yaw),
            within(yaw_pitch.y, self.pitch, Self::NONE.pitch),
        )
    }
}

fn within(angle: f32, limit: f64, unlimited: f64) -> f32 {
    let angle = if angle.is_finite() { angle } else { 0.0 };
    let limit = limit.abs() as f32;
    if limit < unlimited as f32 {
        let wrapped = (f64::from(angle) + PI).rem_euclid(TAU) - PI;
        (wrapped as f32).clamp(-limit, limit)
    } else {
        angle
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_turns_are_taken_off_only_where_there_is_a_limit() {
        let look = Vec2::new(std::f32::consts::TAU + 0.25, -1.0);
        let limited = LookLimits {
            yaw: 0.5,
            pitch: -0.5,
        }
        .clamp(look);
        assert!(limited.abs_diff_eq(Vec2::new(0.25, -0.5), 1e-6));
        assert_eq!(LookLimits::NONE.clamp(look), look);
        assert_eq!(LookLimits::NONE.clamp(Vec2::NAN), Vec2::ZERO);
    }
}
