//! The place that a held pose gives the off hand, relative to the hand that holds the item.

use crate::pose::{BonePose, BoneTree, Limb};

/// Hands nearer than the first share of an arm's length grip; those beyond the second do not.
const GRIPPING: [f32; 2] = [0.8, 0.95];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grip {
    pub holder_from_off_hand: BonePose,
    /// 1 for a hand on the item, 0 for a free one.
    pub strength: f32,
}

impl Default for Grip {
    fn default() -> Self {
        Self::NONE
    }
}

impl Grip {
    pub const NONE: Self = Self {
        holder_from_off_hand: BonePose::IDENTITY,
        strength: 0.0,
    };

    /// A grip that is being taken or let go keeps its place, and only its strength changes.
    pub fn lerp(&self, to: &Self, weight: f32) -> Self {
        let strength = self.strength + (to.strength - self.strength) * weight;
        let share = if strength > 0.0 {
            (to.strength * weight / strength).min(1.0)
        } else {
            weight
        };
        Self {
            holder_from_off_hand: self
                .holder_from_off_hand
                .lerp(&to.holder_from_off_hand, share),
            strength,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Hands {
    pub holder: Limb,
    pub off: Limb,
}

impl Hands {
    pub fn grip_in(&self, bones: &BoneTree, pose: &[BonePose]) -> Grip {
        let (holder, off) = (
            bones.global(pose, self.holder.last()),
            bones.global(pose, self.off.last()),
        );
        let apart = (holder * self.holder.tip).distance(off * self.off.tip);
        let [shoulder, elbow] =
            [self.off.upper, self.off.lower].map(|bone| bones.global_rest(bone).position);
        let hand = bones.global_rest(self.off.last()) * self.off.tip;
        let share = apart / (shoulder.distance(elbow) + elbow.distance(hand));
        let holder_from_off_hand = holder.localize(&off);
        if !share.is_finite() || !holder_from_off_hand.position.is_finite() {
            return Grip::NONE;
        }
        let [near, far] = GRIPPING;
        Grip {
            holder_from_off_hand,
            strength: ((far - share) / (far - near)).clamp(0.0, 1.0),
        }
    }
}
