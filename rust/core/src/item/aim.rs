//! Where a character aims, relative to the way that its body faces.

use std::f32::consts::PI;

use glam::{Quat, Vec3};

use crate::pose::Axes;

/// The furthest that the spine twists to follow a camera, in radians.
const MAX_TWIST: f32 = 110.0 * PI / 180.0;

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
        // Further round, the twist unwinds, so that it does not flip as the view passes behind.
        let unwound = MAX_TWIST * (PI - yaw.abs()) / (PI - MAX_TWIST);
        Self {
            pitch: forward.dot(axes.up).atan2(forward.dot(level)),
            yaw: yaw.abs().min(unwound).copysign(yaw),
        }
    }

    /// A fraction of the turn from straight ahead to this aim, in skeleton space.
    pub fn turn(&self, axes: &Axes, fraction: f32) -> Quat {
        Quat::from_axis_angle(axes.up, self.yaw * fraction)
            * Quat::from_axis_angle(axes.right, self.pitch * fraction)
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
        assert!(Aim::of_camera(Quat::IDENTITY, &Axes::GLTF).yaw.abs() < 1e-5);
    }
}
