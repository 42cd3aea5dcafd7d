//! Fast calls on a skeleton. On a freed one, a question gives `None` and a write does nothing.
//!
//! The calls that work on many bones take only plain data. A closure, an iterator or a trait
//! object would let the caller's code run, and free the skeleton, while its address is held.

use std::cell::Cell;

use glam::{Quat, Vec3};
use godot::classes::Skeleton3D;
use godot::prelude::*;
use ride_and_wield_core::item::plan::SolvePlan;
use ride_and_wield_core::item::replay::Replay;
use ride_and_wield_core::item::solve::{Frame, Solver};
use ride_and_wield_core::mount::clip::seated::{BodyPose, Grips};
use ride_and_wield_core::mount::clip::{LimbTargets, SolvedPosture};
use ride_and_wield_core::pose::{BonePose, Pose, Rig};
use ride_and_wield_core::rigid::Rigid;

use super::address::{Address, argument};
use super::bones::{Bones, with_bones};
use super::methods;
use crate::engine::bone_channel::{ClipValues, Part, Value};
use crate::engine::node_ref::NodeRef;

impl NodeRef<Skeleton3D> {
    /// 0 for a freed skeleton.
    #[inline]
    pub fn bone_count(&self) -> usize {
        // SAFETY: the skeleton has just been looked up.
        Address::of(self).map_or(0, |it| unsafe { it.bone_count() })
    }

    #[inline]
    pub fn version(&self) -> Option<u64> {
        // SAFETY: `() -> int`.
        Address::of(self).map(|it| unsafe { it.call(&methods::GET_VERSION, &[]) })
    }

    /// In skeleton space. `None` if there is no such bone. May emit `bone_list_changed`.
    #[inline]
    pub fn bone_global_pose(&self, bone: usize) -> Option<Transform3D> {
        let (skeleton, index) = (Address::of(self)?, bone as i64);
        // SAFETY: the skeleton has just been looked up.
        let count = unsafe { skeleton.bone_count() };
        // SAFETY: `(int) -> Transform3D`.
        let read = || unsafe { skeleton.call(&methods::GET_BONE_GLOBAL_POSE, &[argument(&index)]) };
        (bone < count).then(read)
    }

    /// Appends the present value of each channel to `values`.
    pub fn read_channels(&self, channels: &[(usize, Part)], values: &mut Vec<Value>) {
        let read = |bones: &mut Bones| {
            values.extend(channels.iter().map(|&(bone, part)| bones.value(bone, part)));
        };
        // SAFETY: `read` only reads bones.
        unsafe { with_bones(self, read) };
    }

    /// Exchanges the present value of each channel with the one in `values`.
    pub fn swap_channels(&self, channels: &[(usize, Part)], values: &mut [Value]) {
        let swap = |bones: &mut Bones| {
            for (&(bone, part), value) in channels.iter().zip(values) {
                let present = bones.value(bone, part);
                bones.blend(bone, std::mem::replace(value, present), 1.0);
            }
        };
        // SAFETY: `swap` only reads and writes bones.
        unsafe { with_bones(self, swap) };
    }

    /// Blends one moment of a clip over the present pose.
    #[inline]
    pub fn blend_clip(&self, values: ClipValues, weight: f32) {
        let blend = |bones: &mut Bones| values.each(|bone, value| bones.blend(bone, value, weight));
        // SAFETY: `blend` only reads slices, and reads and writes bones.
        unsafe { with_bones(self, blend) };
    }

    /// Blends a posture's rotations and positions over the present pose.
    pub fn blend_posture(&self, posture: &SolvedPosture, weight: f32) {
        let blend = |bones: &mut Bones| posture.blend_onto(bones, weight);
        // SAFETY: `blend` only reads and writes bones.
        unsafe { with_bones(self, blend) };
    }

    /// Turns the limbs to their targets. `known` has a slot for each bone of the rig, and keeps
    /// the poses that have been read: empty the slots once anything else may have moved a bone.
    pub fn reach_targets(&self, limbs: &LimbTargets, rig: &Rig, known: &[Cell<Option<BonePose>>]) {
        let reach = |bones: &mut Bones| limbs.apply(rig, &mut ReadOnce { bones, known });
        // SAFETY: the solver is in the core, which cannot call the engine.
        unsafe { with_bones(self, reach) };
    }

    /// As `LimbTargets::without_far_feet`, for the present pose.
    pub fn without_far_feet(&self, limbs: LimbTargets, rig: &Rig) -> LimbTargets {
        // SAFETY: the method is in the core, which cannot call the engine.
        unsafe { with_bones(self, |bones| limbs.without_far_feet(rig, bones)) }.unwrap_or(limbs)
    }

    /// `known` is as for `reach_targets`.
    pub fn bend_trunk(&self, body: &BodyPose, rig: &Rig, known: &[Cell<Option<BonePose>>]) {
        let bend = |bones: &mut Bones| body.bend_trunk(rig, &mut ReadOnce { bones, known });
        // SAFETY: the solver is in the core, which cannot call the engine.
        unsafe { with_bones(self, bend) };
    }

    /// `known` is as for `reach_targets`.
    pub fn hang_arms(&self, body: &BodyPose, rig: &Rig, known: &[Cell<Option<BonePose>>]) {
        let hang = |bones: &mut Bones| body.hang_arms(rig, &mut ReadOnce { bones, known });
        // SAFETY: the solver is in the core, which cannot call the engine.
        unsafe { with_bones(self, hang) };
    }

    /// Closes the left and the right hand, each by an amount from 0 to 1.
    pub fn close_fingers(&self, grips: &Grips, amounts: [f32; 2]) {
        // SAFETY: `close` is in the core, which cannot call the engine.
        unsafe { with_bones(self, |bones| grips.close(bones, amounts)) };
    }

    /// Lays a held pose over the present one, and gives what `Replay::run` does. `None` if the
    /// pose is for another number of bones.
    #[inline]
    pub fn solve_held_pose(
        &self,
        replay: &mut Replay,
        solver: &mut Solver,
        plan: &SolvePlan,
        frame: &Frame,
    ) -> Option<Rigid> {
        let solve = |bones: &mut Bones| {
            (bones.count == frame.held.len()).then(|| replay.run(solver, plan, frame, bones))
        };
        // SAFETY: the solver is in the core, which cannot call the engine.
        unsafe { with_bones(self, solve) }?
    }
}

/// The limb solver walks the same few bones many times, and each read is three engine calls.
struct ReadOnce<'a> {
    bones: &'a mut Bones,
    known: &'a [Cell<Option<BonePose>>],
}

impl Pose for ReadOnce<'_> {
    fn local(&self, bone: usize) -> BonePose {
        let Some(known) = self.known.get(bone) else {
            return BonePose::IDENTITY;
        };
        let pose = known.get().unwrap_or_else(|| self.bones.local(bone));
        known.set(Some(pose));
        pose
    }

    fn set_rotation(&mut self, bone: usize, rotation: Quat) {
        if let Some(known) = self.known.get(bone) {
            known.update(|pose| pose.map(|pose| BonePose { rotation, ..pose }));
            self.bones.set_rotation(bone, rotation);
        }
    }

    fn set_position(&mut self, bone: usize, position: Vec3) {
        if let Some(known) = self.known.get(bone) {
            known.update(|pose| pose.map(|pose| BonePose { position, ..pose }));
            self.bones.set_position(bone, position);
        }
    }
}
