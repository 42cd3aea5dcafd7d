//! Bends a trunk and its head over legs that stay where they are.

use glam::{Quat, Vec3};

use crate::pose::{BoneTree, Pose, Rig, Side, turn_by};

/// How much of a lean forwards or backwards is made at the hip joints.
const PELVIS_SHARE: f32 = 0.5;

/// Each turn is a scaled axis.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TrunkBend {
    /// Of the trunk as a whole, at the hips and the waist.
    pub lean: Vec3,
    /// Spread evenly along the spine.
    pub curl: Vec3,
    /// Of the head against the chest.
    pub nod: Vec3,
}

impl std::ops::Add for TrunkBend {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            lean: self.lean + other.lean,
            curl: self.curl + other.curl,
            nod: self.nod + other.nod,
        }
    }
}

impl TrunkBend {
    /// By `aiming`, from 0 to 1, the chest is carried along but keeps facing where it did.
    pub fn apply<P: Pose + ?Sized>(&self, rig: &Rig, pose: &mut P, aiming: f32) {
        let (bones, Some(&chest)) = (&rig.bones, rig.spine.last()) else {
            return;
        };
        let aim = (aiming > 0.0).then(|| bones.global(pose, chest).rotation);
        let mut lean = self.lean - tilt_pelvis(rig, pose, self.lean).unwrap_or_default();
        let curl = self.curl / rig.spine.len() as f32;
        for &bone in &rig.spine {
            turn_bone(bones, pose, bone, turn_by(std::mem::take(&mut lean) + curl));
        }
        if let Some(aim) = aim {
            let back = aim * bones.global(pose, chest).rotation.inverse();
            turn_bone(bones, pose, chest, Quat::IDENTITY.slerp(back, aiming));
        }
        let neck = || rig.neck.into_iter().chain(rig.head);
        let nod = turn_by(self.nod * (1.0 - aiming) / neck().count().max(1) as f32);
        neck().for_each(|bone| turn_bone(bones, pose, bone, nod));
    }
}

/// Rolls the pelvis about the line through the hip joints, and gives the turn that it has made.
fn tilt_pelvis<P: Pose + ?Sized>(rig: &Rig, pose: &mut P, lean: Vec3) -> Option<Vec3> {
    let (bones, hips) = (&rig.bones, rig.hips?);
    let thighs = [rig.leg(Side::Left)?.upper, rig.leg(Side::Right)?.upper];
    (thighs.iter().all(|&thigh| bones.is_within(thigh, hips))).then_some(())?;
    let [left, right] = thighs.map(|thigh| bones.global(pose, thigh).position);
    let share = lean.project_onto_normalized((right - left).try_normalize()?) * PELVIS_SHARE;
    let (turn, above) = (turn_by(share), bones.parent_global(pose, hips));
    let mut pelvis = above * pose.local(hips);
    pelvis.position = left + turn * (pelvis.position - left);
    pose.set_position(hips, above.localize(&pelvis).position);
    turn_bone(bones, pose, hips, turn);
    for thigh in thighs {
        turn_bone(bones, pose, thigh, turn.inverse());
    }
    Some(share)
}

/// Turns a bone about its own joint, by a rotation in skeleton space.
pub(super) fn turn_bone<P: Pose + ?Sized>(bones: &BoneTree, pose: &mut P, bone: usize, turn: Quat) {
    let above = bones.parent_global(pose, bone).rotation;
    let turned = (above.inverse() * turn * above * pose.local(bone).rotation).normalize();
    if turned.is_finite() {
        pose.set_rotation(bone, turned);
    }
}
