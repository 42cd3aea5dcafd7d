//! The body at one moment, in terms that suit any rig.

use glam::{Quat, Vec3};

use super::super::curve::Spot;
use super::super::tracks::Build;
use super::Solid;
use crate::pose::turn_by;

/// Places are in the level frame, and angles in radians. Pairs are left, then right.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stance {
    pub hips: Vec3,
    /// The body's heading and tilt, with no lean.
    pub turn: Quat,
    /// Forwards and to the right.
    pub lean: [f32; 2],
    /// How much more the back is rounded, which leaves the pelvis as it is.
    pub curl: f32,
    /// The chest's turn to the left of the pelvis.
    pub twist: f32,
    /// The pelvis's own turn to the left and the rise of its right side, which leave the chest as it is.
    pub swivel: [f32; 2],
    /// The head's turn to the left of the chest, and down.
    pub look: [f32; 2],
    pub feet: [FootStance; 2],
    pub hands: [HandStance; 2],
    /// What the limbs keep out of, and how firmly, from 0 to 1.
    pub solid: Option<(Solid, f32)>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct FootStance {
    pub ankle: Spot,
    /// How far the heel is raised or, if negative, the toes.
    pub heel: f32,
    /// How far the foot hangs from the shin, from 0 to 1.
    pub looseness: f32,
    pub knee_out: f32,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct HandStance {
    /// Of the wrist.
    pub place: Vec3,
    /// From 0 for hanging to 1 for being at `place`.
    pub grip: f32,
    /// How far forwards a hanging hand swings, in arm lengths.
    pub swing: f32,
    /// How much more a hanging arm bends its elbow, as a runner's does.
    pub fold: f32,
    /// The way that the palm faces.
    pub palm: Vec3,
    /// The way that the hand points. What it lacks of unit length is left to the forearm.
    pub fingers: Vec3,
    /// How far the hand turns as `palm` and `fingers` say, from 0 to 1.
    pub aim: f32,
    /// How far the fingers close, from 0 to 1.
    pub curl: f32,

    pub elbow_out: f32,
}

impl Stance {
    /// The shares of a lean that the pelvis takes, and that the spine adds.
    const PELVIS: f32 = 0.62;
    const SPINE: f32 = 0.62;

    fn leaning(&self) -> Quat {
        self.turn * turn_by(Vec3::new(-self.lean[0], 0.0, -self.lean[1]) * Self::PELVIS)
    }

    pub fn pelvis(&self) -> Quat {
        self.leaning() * turn_by(Vec3::new(0.0, self.swivel[0], self.swivel[1]))
    }

    pub fn chest(&self) -> Quat {
        let [forwards, right] = self.lean.map(|lean| lean * Self::SPINE);
        self.leaning() * turn_by(Vec3::new(-forwards - self.curl, self.twist, -right))
    }

    /// The head's turn from the chest, as a scaled axis. It stays more level than the chest.
    pub(super) fn neck(&self) -> Vec3 {
        let ([forwards, right], [left, down]) = (self.lean, self.look);
        self.turn * Vec3::new(0.6 * (forwards + self.curl) - down, left, 0.7 * right)
    }
}

impl FootStance {
    /// A foot whose ankle would be at `flat`, rolled onto its ball or back onto its heel.
    pub fn rolled(flat: Spot, heel: f32, build: &Build) -> Self {
        let pivot = if heel >= 0.0 {
            build.toe
        } else {
            Vec3::new(0.0, -0.25 * build.ankle, -0.25 * build.toe.z)
        };
        let moved = pivot - Quat::from_rotation_x(-heel) * pivot;
        Self {
            ankle: Spot::new(flat.offset(0.0, moved.y, moved.z), flat.yaw),
            heel,
            ..Self::default()
        }
    }
}
