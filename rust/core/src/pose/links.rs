//! Carries poses between a skeleton's own hierarchy and its rig's, where the two differ.
//!
//! A bone has the same pose in skeleton space in both. Only a relinked bone's local pose differs.

use glam::{Quat, Vec3};

use super::{BonePose, BoneTree, Pose};

/// Detection relinks at most 14 bones, and a bone map 12 more. A fixed number spares a frame any allocation.
const MAX_RELINKED: usize = 26;

#[derive(Debug, PartialEq)]
pub struct Links {
    skeleton: BoneTree,
    body: BoneTree,
    relinked: Vec<usize>,
}

impl Links {
    /// `None` if every bone has the same parent in both.
    pub(super) fn between(skeleton: BoneTree, body: &BoneTree) -> Option<Self> {
        let relinked: Vec<_> = (0..body.len())
            .filter(|&bone| skeleton.parent(bone) != body.parent(bone))
            .take(MAX_RELINKED)
            .collect();
        (!relinked.is_empty()).then(|| Self {
            skeleton,
            body: body.clone(),
            relinked,
        })
    }

    pub(super) fn skeleton(&self) -> &BoneTree {
        &self.skeleton
    }

    pub fn is_relinked(&self, bone: usize) -> bool {
        self.relinked.contains(&bone)
    }

    /// The bone's local pose in the rig's hierarchy, given a pose in the skeleton's.
    pub fn local_in_body<P: Pose + ?Sized>(&self, pose: &P, bone: usize) -> BonePose {
        if !self.is_relinked(bone) {
            return pose.local(bone);
        }
        let global = |bone| self.skeleton.global(pose, bone);
        let parent = self.body.parent(bone).map_or(BonePose::IDENTITY, global);
        parent.localize(&global(bone))
    }

    /// Lets `work` read and change a skeleton's pose as if it were linked as the rig is.
    pub fn edit<P: Pose + ?Sized, R>(
        &self,
        skeleton: &mut P,
        work: impl FnOnce(&mut LinkedPose<P>) -> R,
    ) -> R {
        let mut room = [(0, BonePose::IDENTITY); MAX_RELINKED];
        let locals = &mut room[..self.relinked.len()];
        for (slot, &bone) in locals.iter_mut().zip(&self.relinked) {
            *slot = (bone, self.local_in_body(skeleton, bone));
        }
        let mut pose = LinkedPose { skeleton, locals };
        let result = work(&mut pose);
        for &bone in &self.relinked {
            let global = |bone| self.body.global(&pose, bone);
            let parent = self
                .skeleton
                .parent(bone)
                .map_or(BonePose::IDENTITY, global);
            let local = parent.localize(&global(bone));
            if local.position.is_finite() && local.rotation.is_finite() {
                pose.skeleton.set_position(bone, local.position);
                pose.skeleton.set_rotation(bone, local.rotation.normalize());
            }
        }
        result
    }
}

/// A skeleton's pose in its rig's hierarchy.
pub struct LinkedPose<'a, P: ?Sized> {
    skeleton: &'a mut P,
    /// Those of the relinked bones.
    locals: &'a mut [(usize, BonePose)],
}

impl<P: ?Sized> LinkedPose<'_, P> {
    /// The bone's local pose if it is relinked, and else the skeleton that holds it.
    pub fn slot(&mut self, bone: usize) -> Result<&mut BonePose, &mut P> {
        let own = self.locals.iter_mut().find(|(own, _)| *own == bone);
        own.map(|(_, local)| local).ok_or(self.skeleton)
    }
}

impl<P: Pose + ?Sized> Pose for LinkedPose<'_, P> {
    fn local(&self, bone: usize) -> BonePose {
        let own = self.locals.iter().find(|(own, _)| *own == bone);
        own.map_or_else(|| self.skeleton.local(bone), |(_, local)| *local)
    }

    fn set_rotation(&mut self, bone: usize, rotation: Quat) {
        match self.slot(bone) {
            Ok(local) => local.rotation = rotation,
            Err(skeleton) => skeleton.set_rotation(bone, rotation),
        }
    }

    fn set_position(&mut self, bone: usize, position: Vec3) {
        match self.slot(bone) {
            Ok(local) => local.position = position,
            Err(skeleton) => skeleton.set_position(bone, position),
        }
    }
}
