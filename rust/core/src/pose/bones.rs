//! A skeleton's hierarchy and rest pose, and the poses that it can take.

use std::iter::successors;
use std::ops::Mul;

use glam::{Affine3A, Quat, Vec3};

/// A bone's transform in its parent's frame or, composed, in the skeleton's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BonePose {
    pub position: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

impl BonePose {
    pub const IDENTITY: Self = Self::new(Vec3::ZERO, Quat::IDENTITY);

    pub const fn new(position: Vec3, rotation: Quat) -> Self {
        Self {
            position,
            rotation,
            scale: Vec3::ONE,
        }
    }

    /// A flattened or non-finite transform keeps only what is usable of it.
    pub fn from_affine(affine: &Affine3A) -> Self {
        let determinant = affine.matrix3.determinant();
        if !affine.is_finite() {
            return Self::IDENTITY;
        }
        if !determinant.is_normal() {
            return Self::new(affine.translation.into(), Quat::IDENTITY);
        }
        // Godot also takes a mirror as a negative scale on all three axes, which commutes with turns.
        let sign = determinant.signum();
        let unmirrored = *affine * Affine3A::from_scale(Vec3::splat(sign));
        let (scale, rotation, position) = unmirrored.to_scale_rotation_translation();
        Self {
            position,
            rotation: rotation.normalize(),
            scale: scale * sign,
        }
    }

    pub fn lerp(&self, to: &Self, weight: f32) -> Self {
        Self {
            position: self.position.lerp(to.position, weight),
            rotation: self.rotation.slerp(to.rotation, weight),
            scale: self.scale.lerp(to.scale, weight),
        }
    }

    /// The pose that, in this one's frame, gives `outer`.
    pub fn localize(&self, outer: &Self) -> Self {
        let undo = self.rotation.inverse();
        Self {
            position: undo * (outer.position - self.position) / self.scale,
            rotation: undo * outer.rotation,
            scale: outer.scale / self.scale,
        }
    }
}

impl Mul for BonePose {
    type Output = Self;

    #[inline(always)]
    fn mul(self, inner: Self) -> Self {
        Self {
            position: self * inner.position,
            rotation: self.rotation * inner.rotation,
            scale: self.scale * inner.scale,
        }
    }
}

impl Mul<Vec3> for BonePose {
    type Output = Vec3;

    #[inline(always)]
    fn mul(self, point: Vec3) -> Vec3 {
        self.position + self.rotation * (self.scale * point)
    }
}

/// Where the bones' local poses are kept: in a slice, or in the engine's skeleton.
pub trait Pose {
    fn local(&self, bone: usize) -> BonePose;
    fn set_rotation(&mut self, bone: usize, rotation: Quat);
    fn set_position(&mut self, bone: usize, position: Vec3);
}

impl Pose for [BonePose] {
    #[inline]
    fn local(&self, bone: usize) -> BonePose {
        self.get(bone).copied().unwrap_or(BonePose::IDENTITY)
    }

    fn set_rotation(&mut self, bone: usize, rotation: Quat) {
        if let Some(pose) = self.get_mut(bone) {
            pose.rotation = rotation;
        }
    }

    fn set_position(&mut self, bone: usize, position: Vec3) {
        if let Some(pose) = self.get_mut(bone) {
            pose.position = position;
        }
    }
}

/// Bones are known by their index. A parent may come after its child.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BoneTree {
    names: Vec<String>,
    parents: Vec<Option<usize>>,
    children: Vec<Vec<usize>>,
    rest: Vec<BonePose>,
    global_rest: Vec<BonePose>,
}

impl BoneTree {
    /// Takes each bone's name, parent and local rest pose. A parent that is missing, or would close
    /// a loop, is dropped.
    pub fn new(bones: impl IntoIterator<Item = (String, Option<usize>, BonePose)>) -> Self {
        let (names, (wanted, rest)): (Vec<_>, (Vec<_>, Vec<_>)) = bones
            .into_iter()
            .map(|(name, parent, rest)| (name, (parent, rest)))
            .unzip();
        let count = names.len();
        let mut tree = Self {
            names,
            parents: vec![None; count],
            children: vec![Vec::new(); count],
            rest,
            global_rest: Vec::new(),
        };
        for (bone, parent) in wanted.into_iter().enumerate() {
            if let Some(parent) = parent.filter(|&p| p < count && !tree.is_within(p, bone)) {
                tree.parents[bone] = Some(parent);
                tree.children[parent].push(bone);
            }
        }
        tree.global_rest = (0..count)
            .map(|bone| tree.global(tree.rest(), bone))
            .collect();
        tree
    }

    pub fn len(&self) -> usize {
        self.names.len()
    }

    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    pub fn name(&self, bone: usize) -> &str {
        self.names.get(bone).map_or("", String::as_str)
    }

    #[inline]
    pub fn parent(&self, bone: usize) -> Option<usize> {
        *self.parents.get(bone)?
    }

    pub fn children(&self, bone: usize) -> &[usize] {
        self.children.get(bone).map_or(&[], Vec::as_slice)
    }

    /// Every bone's local rest pose.
    pub fn rest(&self) -> &[BonePose] {
        &self.rest
    }

    /// The bone's rest pose in skeleton space.
    pub fn global_rest(&self, bone: usize) -> BonePose {
        self.global_rest.local(bone)
    }

    /// The bone, its parent, and so on to the top.
    pub fn lineage(&self, bone: usize) -> impl Iterator<Item = usize> + '_ {
        successors(Some(bone), |&bone| self.parent(bone))
    }

    /// Whether `bone` is `ancestor` or lies beneath it.
    pub fn is_within(&self, bone: usize, ancestor: usize) -> bool {
        self.lineage(bone).any(|above| above == ancestor)
    }

    pub fn common_ancestor(&self, a: usize, b: usize) -> Option<usize> {
        self.lineage(a).find(|&above| self.is_within(b, above))
    }

    /// The bones below `ancestor` down to `bone`, top first.
    pub fn path(&self, ancestor: usize, bone: usize) -> Vec<usize> {
        let mut path: Vec<_> = self.lineage(bone).take_while(|&b| b != ancestor).collect();
        path.reverse();
        path
    }

    /// `root` and everything beneath it, parents before their children.
    pub fn branch(&self, root: usize) -> Vec<usize> {
        let mut bones = vec![root];
        let mut next = 0;
        while let Some(&bone) = bones.get(next) {
            bones.extend(self.children(bone));
            next += 1;
        }
        bones
    }

    /// The bone's pose in skeleton space. Reads each of its ancestors once.
    pub fn global<P: Pose + ?Sized>(&self, pose: &P, bone: usize) -> BonePose {
        self.lineage(bone)
            .fold(BonePose::IDENTITY, |inner, above| pose.local(above) * inner)
    }

    /// The pose of the bone's parent in skeleton space.
    pub fn parent_global<P: Pose + ?Sized>(&self, pose: &P, bone: usize) -> BonePose {
        self.parent(bone)
            .map_or(BonePose::IDENTITY, |parent| self.global(pose, parent))
    }

    pub(super) fn place(&self, bone: usize) -> Vec3 {
        self.global_rest(bone).position
    }

    pub(super) fn distance(&self, a: usize, b: usize) -> f32 {
        self.place(a).distance(self.place(b))
    }

    /// Hangs `bone` from another parent, and keeps its place at rest. Refuses to close a loop.
    pub(super) fn relink(&mut self, bone: usize, parent: Option<usize>) {
        let frame = parent.map_or(BonePose::IDENTITY, |parent| self.global_rest(parent));
        let rest = frame.localize(&self.global_rest(bone));
        if parent == self.parent(bone)
            || parent.is_some_and(|parent| self.is_within(parent, bone))
            || !rest.position.is_finite()
        {
            return;
        }
        if let Some(old) = self.parent(bone) {
            self.children[old].retain(|&child| child != bone);
        }
        if let Some(parent) = parent {
            self.children[parent].push(bone);
        }
        (self.parents[bone], self.rest[bone]) = (parent, rest);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn loops_and_missing_parents_are_dropped_and_parents_may_come_last() {
        let step = BonePose::new(Vec3::Y, Quat::IDENTITY);
        let tree = BoneTree::new([Some(1), Some(0), Some(9)].map(|p| (String::new(), p, step)));
        assert_eq!(
            [0, 1, 2].map(|bone| tree.parent(bone)),
            [Some(1), None, None]
        );
        assert_eq!(tree.global_rest(0).position, Vec3::Y * 2.0);
    }
}
