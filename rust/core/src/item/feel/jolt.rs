//! Moves an item that is already held, with the hands that hold it. It works on any finished pose.

use glam::{Quat, Vec3};

use crate::pose::{Limb, Pose, Reach, Rig, Side, turn_by};
use crate::rigid::Rigid;

/// An arm is not straightened past this share of its length, unless the pose already has it so.
const MAX_STRETCH: f32 = 0.995;

/// All in skeleton space.
#[derive(Clone, Copy, Debug, Default)]
pub struct Jolt {
    pub item: Rigid,
    /// The scaled axis by which the trunk turns. The item goes with it, after its own move.
    pub lean: Vec3,
    /// The way back along the aim, in which the item gives first when it is out of reach.
    pub back: Vec3,
    /// Which hands hold the item, indexed by `Side`.
    pub hands: [bool; 2],
}

/// What a jolt did, in skeleton space.
#[derive(Clone, Copy, Debug, Default)]
pub struct Jolted {
    pub item: Rigid,
    /// How far the top bone of the spine went.
    pub chest: Vec3,
}

impl Jolt {
    pub fn apply(&self, rig: &Rig, skeleton: &mut impl Pose) -> Jolted {
        if !self.item.is_finite() || !self.lean.is_finite() {
            return Jolted::default();
        }
        match &rig.links {
            Some(links) => links.edit(skeleton, |linked| self.solve(rig, linked)),
            None => self.solve(rig, skeleton),
        }
    }

    fn solve(&self, rig: &Rig, pose: &mut impl Pose) -> Jolted {
        let bones = &rig.bones;
        let arms = Side::BOTH.map(|side| {
            let arm = rig.arm(side).filter(|_| self.hands[side as usize])?;
            let hand = bones.global(pose, arm.last());
            let wrist = hand * arm.tip;
            let [shoulder, elbow] =
                [arm.upper, arm.lower].map(|it| bones.global(pose, it).position);
            let length = shoulder.distance(elbow) + elbow.distance(wrist);
            Some(Arm {
                limb: arm,
                shoulder,
                wrist,
                rotation: hand.rotation,
                reach: (length * MAX_STRETCH).max(shoulder.distance(wrist)),
            })
        });
        // Both hands stay on their grips, so the item goes only where both can follow.
        let mut item = self.item;
        for arm in arms.iter().flatten() {
            let wanted = item * arm.wrist - arm.shoulder;
            let ahead = -wanted.dot(self.back);
            let aside = wanted.length_squared() - ahead * ahead;
            let furthest = (arm.reach * arm.reach - aside).max(0.0).sqrt();
            item.position += self.back * (ahead - furthest).max(0.0);
        }
        for arm in std::iter::repeat_n(&arms, 8).flatten().flatten() {
            let wanted = item * arm.wrist - arm.shoulder;
            item.position += wanted.clamp_length_max(arm.reach) - wanted;
        }
        for arm in arms.iter().flatten() {
            let reach = Reach {
                position: item * arm.wrist,
                rotation: Some(item.rotation * arm.rotation),
                bend: None,
                weight: 1.0,
            };
            reach.apply(bones, &arm.limb, pose);
        }
        if arms.iter().all(Option::is_none) {
            item = Rigid::IDENTITY;
        }
        let leaning = self.lean_trunk(rig, pose);
        let chest = (rig.spine.last()).map_or(Vec3::ZERO, |&it| bones.global(pose, it).position);
        Jolted {
            item: leaning * item,
            chest: chest - leaning.inverse() * chest,
        }
    }

    /// Returns how that moved the chest and all that it carries.
    fn lean_trunk(&self, rig: &Rig, pose: &mut impl Pose) -> Rigid {
        let mut leaning = Rigid::IDENTITY;
        let turn = turn_by(self.lean / rig.spine.len().max(1) as f32);
        for &bone in rig.spine.iter().filter(|_| turn != Quat::IDENTITY) {
            let (parent, local) = (rig.bones.parent_global(pose, bone), pose.local(bone));
            let turned = parent.rotation.conjugate() * turn * parent.rotation * local.rotation;
            pose.set_rotation(bone, turned.normalize());
            leaning =
                super::wall::about(parent * local.position, Rigid::new(Vec3::ZERO, turn)) * leaning;
        }
        leaning
    }
}

struct Arm {
    limb: Limb,
    shoulder: Vec3,
    wrist: Vec3,
    rotation: Quat,
    reach: f32,
}

#[cfg(test)]
mod tests {
    use proptest::array::uniform3;

    use super::*;
    use crate::item::solve::tests::{Bones, aiming_rig};

    proptest::proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn both_hands_go_with_the_item_however_far_it_is_sent(
            scheme in 0..5usize, shift in uniform3(-0.4f32..0.4), turn in uniform3(-0.1f32..0.1), lean in uniform3(-0.2f32..0.2),
        ) {
            let (rig, held) = aiming_rig(scheme);
            let item = Rigid::new(shift.into(), turn_by(turn.into()));
            let mut pose = Bones(held.clone());
            let jolted = Jolt { item, lean: lean.into(), back: -rig.axes.unwrap().forward, hands: [true; 2] }.apply(&rig, &mut pose);
            for side in Side::BOTH {
                let hand = rig.arm(side).unwrap().last();
                let [before, after] = [&held, &pose.0].map(|it| rig.bones.global(&it[..], hand));
                let point = Vec3::splat(0.05);
                assert!((jolted.item * (before * point)).distance(after * point) < 1e-3);
            }
        }
    }
}
