//! Holds that need no clip, and hands on an item's grips.
//!
//! All work is done in the body's frame: the skeleton's space, turned so that +X is the character's
//! right, +Y is up and -Z is ahead. Lengths are in the skeleton's units.

mod arm;
mod bulk;
mod clearance;
mod clip_grips;
mod mirror;
mod plan;
mod shape;
mod solve;
mod stance;
mod stance_fit;
#[cfg(test)]
mod tests;
mod trunk;

pub use bulk::{Block, BodyPart, Bulk};
pub use mirror::Mirror;
pub use plan::{HoldPlan, Holder, Role};
pub use shape::{Grips, ItemShape};
pub use solve::Held;

use glam::{Mat3, Quat, Vec3};

use crate::pose::{Axes, BonePose, Pose};

/// The turn that carries the body's frame into the skeleton's space.
pub fn skeleton_from_body(axes: &Axes) -> Quat {
    Quat::from_mat3(&Mat3::from_cols(axes.right, axes.up, -axes.forward)).normalize()
}

/// The same turn as seen in a mirror that swaps left and right.
fn mirrored(turn: Quat) -> Quat {
    Quat::from_xyzw(turn.x, -turn.y, -turn.z, turn.w)
}

/// A bad key in the character's own animation must not spoil the arms.
#[inline]
fn sound(local: BonePose) -> BonePose {
    let rotation = glam::Vec4::from(local.rotation).try_normalize();
    match rotation.filter(|_| (local.position + local.scale).is_finite()) {
        Some(rotation) => BonePose {
            rotation: Quat::from_vec4(rotation),
            ..local
        },
        None => BonePose::IDENTITY,
    }
}

/// A pose that takes each write only by a weight.
struct Faded<'a, P: ?Sized> {
    pose: &'a mut P,
    weight: f32,
}

impl<P: Pose + ?Sized> Pose for Faded<'_, P> {
    #[inline]
    fn local(&self, bone: usize) -> BonePose {
        self.pose.local(bone)
    }

    #[inline]
    fn set_rotation(&mut self, bone: usize, rotation: Quat) {
        if self.weight >= 1.0 {
            self.pose.set_rotation(bone, rotation);
        } else if self.weight > 0.0 {
            let faded = self.local(bone).rotation.slerp(rotation, self.weight);
            self.pose.set_rotation(bone, faded.normalize());
        }
    }

    #[inline]
    fn set_position(&mut self, bone: usize, position: Vec3) {
        if self.weight >= 1.0 {
            self.pose.set_position(bone, position);
        } else if self.weight > 0.0 {
            let faded = self.local(bone).position.lerp(position, self.weight);
            self.pose.set_position(bone, faded);
        }
    }
}
