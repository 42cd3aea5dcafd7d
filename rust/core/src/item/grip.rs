//! The place that a held pose gives the off hand, relative to the hand that holds the item.

use glam::Vec3;

use crate::pose::{BonePose, Limb, Rig, Side};

/// Hands nearer than the first share of an arm's length grip; those beyond the second do not.
const GRIPPING: [f32; 2] = [0.86, 0.95];
/// The same for how far the off hand is below its shoulder: two that hang at the sides are near too.
const RAISED: [f32; 2] = [0.8, 0.9];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grip {
    pub main_from_off_hand: BonePose,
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
        main_from_off_hand: BonePose::IDENTITY,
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
            main_from_off_hand: self.main_from_off_hand.lerp(&to.main_from_off_hand, share),
            strength,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Hands {
    /// The arm whose hand holds the item.
    pub main: Limb,
    pub off: Limb,
    /// For the main hand and then the off hand, a bone and the point in its frame that takes hold.
    palms: [(usize, Vec3); 2],
    /// From the off hand's shoulder to its palm.
    arm_length: f32,
    /// The character's up axis, or zero if it is not known.
    up: Vec3,
}

impl Hands {
    pub fn of(rig: &Rig, main_side: Side) -> Option<Self> {
        let (main, off) = (rig.arm(main_side)?, rig.arm(main_side.other())?);
        // The wrists of a character with big hands stay far apart on one item, so hand slots are a better measure.
        let palms = match rig
            .hand_slot(main_side)
            .zip(rig.hand_slot(main_side.other()))
        {
            Some((main, off)) => [main, off].map(|slot| (slot, Vec3::ZERO)),
            None => [main, off].map(|arm| (arm.last(), arm.tip)),
        };
        let joints = [
            (off.upper, Vec3::ZERO),
            (off.lower, Vec3::ZERO),
            (off.last(), off.tip),
            palms[1],
        ]
        .map(|(bone, point)| rig.bones.global_rest(bone) * point);
        let arm_length = joints
            .windows(2)
            .map(|pair| pair[0].distance(pair[1]))
            .sum();
        Some(Self {
            main,
            off,
            palms,
            arm_length,
            up: rig.axes.map_or(Vec3::ZERO, |axes| axes.up),
        })
    }

    /// `global` gives a bone's pose in skeleton space.
    pub fn grip_in(&self, global: impl Fn(usize) -> BonePose) -> Grip {
        let [one, other] = self.palms.map(|(bone, point)| global(bone) * point);
        let drop = (global(self.off.upper).position - other).dot(self.up);
        let within = |length: f32, [near, far]: [f32; 2]| {
            ((far - length / self.arm_length) / (far - near)).clamp(0.0, 1.0)
        };
        let strength = within(one.distance(other), GRIPPING) * within(drop, RAISED);
        let [main, off] = [self.main, self.off].map(|arm| global(arm.last()));
        let main_from_off_hand = main.localize(&off);
        if strength.is_nan() || !main_from_off_hand.position.is_finite() {
            return Grip::NONE;
        }
        Grip {
            main_from_off_hand,
            strength,
        }
    }
}
