//! Where a character aims, relative to the way that its body faces.

use std::f32::consts::PI;

use glam::{Quat, Vec3};

use crate::pose::Axes;

/// The furthest that the spine twists to follow a camera, in radians.
const MAX_TWIST: f32 = 110.0 * PI / 180.0;
/// How far past straight behind a camera turns before the twist changes sides, in radians.
const PAST_BEHIND: f32 = 5.0 * PI / 180.0;
/// How fast the twist swings round to the other side, in radians per second.
const SWING_SPEED: f32 = 12.0;

/// In radians. Up and left are positive.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Aim {
    pub pitch: f32,
    pub yaw: f32,
}

impl Aim {
    /// The aim of a camera, given its rotation in skeleton space.
    pub fn of_camera(camera: Quat, axes: &Axes) -> Self {
        // The camera's right axis still gives a heading when it looks straight up or down.
        let level = axes.up.cross(camera * Vec3::X).normalize_or(axes.forward);
        let forward = camera * Vec3::NEG_Z;
        let yaw = (-level.dot(axes.right)).atan2(level.dot(axes.forward));
        Self {
            pitch: forward.dot(axes.up).atan2(forward.dot(level)),
            yaw,
        }
    }

    /// Carries an aim between the world and a skeleton, whose left is the world's right if it is mirrored.
    pub fn flipped_if(self, is_mirrored: bool) -> Self {
        let yaw = if is_mirrored { -self.yaw } else { self.yaw };
        Self { yaw, ..self }
    }

    pub fn scaled(self, share: f32) -> Self {
        Self {
            pitch: self.pitch * share,
            yaw: self.yaw * share,
        }
    }

    /// A fraction of the turn from straight ahead to this aim, in skeleton space.
    pub fn turn(&self, axes: &Axes, fraction: f32) -> Quat {
        Quat::from_axis_angle(axes.up, self.yaw * fraction)
            * Quat::from_axis_angle(axes.right, self.pitch * fraction)
    }
}

/// Holds a camera's aim within the spine's limit, with no jump as the view passes behind.
#[derive(Clone, Copy, Debug, Default)]
pub struct Twist {
    wanted: f32,
    /// What is left of a swing from one side to the other.
    lag: f32,
    excess: f32,
}

impl Twist {
    pub fn limit(&mut self, aim: Aim) -> Aim {
        let wanted = aim.yaw.clamp(-MAX_TWIST, MAX_TWIST);
        if (wanted - self.wanted).abs() < 2.0 * MAX_TWIST {
            self.wanted = wanted;
        } else if aim.yaw.abs() < PI - PAST_BEHIND {
            self.lag += self.wanted - wanted;
            self.wanted = wanted;
        }
        let yaw = (self.wanted + self.lag).clamp(-MAX_TWIST, MAX_TWIST);
        self.excess = aim.yaw - yaw;
        Aim { yaw, ..aim }
    }

    /// How far the camera was last turned to the left of the twist, in radians.
    pub fn excess(&self) -> f32 {
        self.excess
    }

    pub fn advance(&mut self, delta: f32) {
        self.lag = (self.lag.abs() - SWING_SPEED * delta)
            .max(0.0)
            .copysign(self.lag);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_camera_gives_back_its_own_angles_even_straight_down() {
        let facing = Quat::from_rotation_y(PI);
        for (pitch, yaw) in [(0.3, 1.0), (-PI / 2.0, -0.5), (PI / 2.0, 0.0)] {
            let camera = Aim { pitch, yaw }.turn(&Axes::GLTF, 1.0) * facing;
            let aim = Aim::of_camera(camera, &Axes::GLTF);
            assert!((aim.pitch - pitch).abs() < 1e-5 && (aim.yaw - yaw).abs() < 1e-5);
        }
    }

    #[test]
    fn the_twist_holds_at_its_limit_and_swings_round_without_a_jump() {
        let (mut twist, mut before) = (Twist::default(), 0.0);
        for degrees in 0..=360i16 {
            let yaw = f32::from((degrees + 180) % 360 - 180).to_radians();
            twist.advance(1.0 / 60.0);
            let now = twist.limit(Aim { pitch: 0.0, yaw }).yaw;
            match degrees {
                110..=184 => assert!((now - MAX_TWIST).abs() < 1e-5),
                210..=250 => assert!((now + MAX_TWIST).abs() < 1e-5),
                _ => assert!((now - before).abs() < 0.21),
            }
            before = now;
        }
        assert_eq!(before, 0.0);
    }
}
