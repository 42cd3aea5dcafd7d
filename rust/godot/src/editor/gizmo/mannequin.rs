//! A figure 1.8 m tall, posed by the same posture and limb-target solvers as a rider.

use std::sync::LazyLock;

use glam::{Quat, Vec3};
use godot::prelude::*;
use ride_and_wield_core::mount::clip::{Extremity, LimbTargets, Posture};
use ride_and_wield_core::pose::{BonePose, BoneTree, Rig};
use ride_and_wield_core::rigid::Rigid;

use super::sketch::Sketch;

/// A bone's name, its parent's, its place at rest, and the thickness of the limb that leads to it.
pub type Bone = (&'static str, &'static str, [f32; 3], f32);

/// It faces -Z.
const TRUNK: [Bone; 5] = [
    ("Hips", "", [0.0, 0.95, 0.0], 0.0),
    ("Spine", "Hips", [0.0, 1.07, 0.0], 0.11),
    ("Chest", "Spine", [0.0, 1.34, 0.0], 0.12),
    ("Neck", "Chest", [0.0, 1.5, 0.0], 0.0),
    ("Head", "Neck", [0.0, 1.6, 0.0], 0.04),
];
const RIGHT_SIDE: [Bone; 7] = [
    ("UpperArm", "Chest", [0.18, 1.44, 0.0], 0.05),
    ("LowerArm", "UpperArm", [0.46, 1.44, 0.01], 0.045),
    ("Hand", "LowerArm", [0.72, 1.44, 0.0], 0.035),
    ("UpperLeg", "Hips", [0.095, 0.91, 0.0], 0.0),
    ("LowerLeg", "UpperLeg", [0.095, 0.5, -0.01], 0.07),
    ("Foot", "LowerLeg", [0.095, 0.08, 0.0], 0.05),
    ("Toes", "Foot", [0.095, 0.04, -0.14], 0.04),
];

/// With each bone's thickness.
static RIG: LazyLock<(Rig, Vec<f32>)> = LazyLock::new(|| {
    let (bones, radii) = bones_with(&[]);
    (Rig::detect(bones), radii)
});

/// Its bones and their thickness, with more bones on the right side and their twins on the left.
pub fn bones_with(more: &[Bone]) -> (BoneTree, Vec<f32>) {
    let trunk = TRUNK.iter().map(|bone| ("", 1.0, bone));
    let side = |name, sign: f32| {
        RIGHT_SIDE
            .iter()
            .chain(more)
            .map(move |bone| (name, sign, bone))
    };
    let all: Vec<_> = trunk
        .chain(side("Left", -1.0))
        .chain(side("Right", 1.0))
        .collect();
    let place =
        |(_, sign, bone): (&str, f32, &Bone)| Vec3::from(bone.2) * Vec3::new(sign, 1.0, 1.0);
    let bones = all.iter().map(|&own @ (side, _, bone)| {
        let parent = all.iter().position(|(other_side, _, other)| {
            other.0 == bone.1 && [side, ""].contains(other_side)
        });
        let offset = place(own) - parent.map_or(Vec3::ZERO, |parent| place(all[parent]));
        (
            format!("{side}{}", bone.0),
            parent,
            BonePose::new(offset, Quat::IDENTITY),
        )
    });
    let radii = all.iter().map(|(.., bone)| bone.3).collect();
    (BoneTree::new(bones), radii)
}

/// In the frame of its feet.
pub struct Mannequin(Vec<BonePose>);

impl Mannequin {
    pub fn posed(posture: &Posture) -> Self {
        let rig = &RIG.0;
        let mut pose = rig.bones.rest().to_vec();
        if let Some(solved) = posture.solve(rig) {
            solved.blend_onto(&mut pose[..], 1.0);
        }
        Self(pose)
    }

    pub fn rig() -> &'static Rig {
        &RIG.0
    }

    pub fn hips(&self) -> Vec3 {
        self.joint(RIG.0.hips.unwrap_or_default()).position
    }

    pub fn head(&self) -> BonePose {
        self.joint(RIG.0.head.unwrap_or_default())
    }

    /// Returns where each wrist and ankle has got to.
    pub fn reach(&mut self, targets: [Option<Rigid>; 4]) -> [Option<Vec3>; 4] {
        let limbs = LimbTargets {
            targets: targets.map(|target| Some((target?, 1.0))),
            may_lean: true,
        };
        limbs.apply(&RIG.0, &mut self.0[..]);
        Extremity::ALL.map(|end| Some(self.joint(end.limb(&RIG.0)?.last()).position))
    }

    pub fn draw(&self, sketch: &mut Sketch, world_from_feet: Rigid, color: Color) {
        let (rig, radii) = &*RIG;
        let mut limb = |from: Vec3, to: Vec3, radius| {
            sketch.limb(world_from_feet * from, world_from_feet * to, radius, color);
        };
        for (bone, radius) in radii
            .iter()
            .enumerate()
            .filter(|(_, radius)| **radius > 0.0)
        {
            if let Some(parent) = rig.bones.parent(bone) {
                limb(
                    self.joint(parent).position,
                    self.joint(bone).position,
                    *radius,
                );
            }
        }
        let head = |y, z| self.head() * Vec3::new(0.0, y, z);
        limb(head(0.06, -0.01), head(0.1, 0.0), 0.1);
        limb(head(0.06, -0.09), head(0.06, -0.125), 0.022);
    }

    fn joint(&self, bone: usize) -> BonePose {
        RIG.0.bones.global(&self.0[..], bone)
    }
}
