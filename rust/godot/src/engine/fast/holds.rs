//! Fast calls that put a hold on a skeleton. On a freed one, they do nothing.

use godot::classes::Skeleton3D;
use ride_and_wield_core::item::hold::{Held, HoldPlan};
use ride_and_wield_core::item::state::Controls;
use ride_and_wield_core::pose::{BonePose, Pose};

use super::bones::{Bones, with_bones};
use crate::engine::node_ref::NodeRef;

impl NodeRef<Skeleton3D> {
    /// Gives what `HoldPlan::run` does.
    #[inline]
    pub fn solve_hold(&self, hold: &HoldPlan, controls: &Controls) -> Option<Held> {
        // SAFETY: the solver is in the core, which cannot call the engine.
        unsafe { with_bones(self, |bones| hold.run(bones, controls)) }
    }

    /// Fills `pose` with the bones' local poses.
    pub fn read_pose(&self, pose: &mut [BonePose]) {
        let read = |bones: &mut Bones| {
            for (bone, local) in pose.iter_mut().enumerate() {
                *local = bones.local(bone);
            }
        };
        // SAFETY: `read` only reads bones, and writes a slice.
        unsafe { with_bones(self, read) };
    }
}
