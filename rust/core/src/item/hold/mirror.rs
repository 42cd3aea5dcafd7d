//! Swaps left and right in a pose, so that a left-handed character can use right-handed clips.

use glam::{Quat, Vec3};

use super::{mirrored, skeleton_from_body};
use crate::pose::{Axes, BonePose, BoneTree};

/// Twins lie nearer to each other's mirror image than this share of the skeleton's size.
const TOLERANCE: f32 = 0.03;

#[derive(Clone, Copy, Debug)]
struct Half {
    bone: usize,
    /// The bone's and its parent's pose at rest, in the body's frame.
    rest: Quat,
    parent: BonePose,
    position: Vec3,
}

/// Each bone with its twin on the other side. A bone in the middle is its own.
#[derive(Clone, Debug)]
pub struct Mirror(Vec<[Half; 2]>);

impl Mirror {
    /// Twins are found by their places at rest. A bone that has none is left alone.
    pub fn new(bones: &BoneTree, axes: &Axes, middle: Vec3) -> Self {
        let to_body = BonePose::new(Vec3::ZERO, skeleton_from_body(axes).inverse());
        let place = |bone| to_body * (bones.global_rest(bone).position - middle);
        let size = (0..bones.len())
            .map(|bone| place(bone).length())
            .fold(0.0, f32::max);
        let half = |bone| Half {
            bone,
            rest: (to_body * bones.global_rest(bone)).rotation,
            parent: to_body * bones.parent_global(bones.rest(), bone),
            position: bones.rest()[bone].position,
        };
        let tops: Vec<_> = (0..bones.len())
            .filter(|&bone| bones.parent(bone).is_none())
            .collect();
        let mut twins = vec![None; bones.len()];
        let mut pairs = Vec::new();
        for bone in tops.iter().flat_map(|&top| bones.branch(top)) {
            let siblings = match bones.parent(bone) {
                Some(parent) => twins[parent].map_or(&[][..], |twin| bones.children(twin)),
                None => &tops,
            };
            let image = place(bone) * Vec3::new(-1.0, 1.0, 1.0);
            let miss = |other: &usize| place(*other).distance(image);
            let free = siblings
                .iter()
                .copied()
                .filter(|&other| twins[other].is_none());
            let twin = free.min_by(|a, b| miss(a).total_cmp(&miss(b)));
            if let Some(twin) =
                twin.filter(|it| twins[bone].is_none() && miss(it) <= TOLERANCE * size)
            {
                (twins[bone], twins[twin]) = (Some(twin), Some(bone));
                pairs.push([half(bone), half(twin)]);
            }
        }
        Self(pairs)
    }

    /// Doing it twice gives the same pose back.
    pub fn apply(&self, pose: &mut [BonePose]) {
        for [one, other] in &self.0 {
            if let (Some(&first), Some(&second)) = (pose.get(one.bone), pose.get(other.bone)) {
                pose[one.bone] = one.image_of(other, second, first.scale);
                pose[other.bone] = other.image_of(one, first, second.scale);
            }
        }
    }
}

impl Half {
    fn image_of(&self, twin: &Self, local: BonePose, scale: Vec3) -> BonePose {
        let turn = twin.parent.rotation * local.rotation * twin.rest.conjugate();
        let shift = twin.parent.rotation * (twin.parent.scale * (local.position - twin.position));
        let undo = self.parent.rotation.conjugate();
        BonePose {
            position: self.position + undo * shift.with_x(-shift.x) / self.parent.scale,
            rotation: (undo * mirrored(turn) * self.rest).normalize(),
            scale,
        }
    }
}
