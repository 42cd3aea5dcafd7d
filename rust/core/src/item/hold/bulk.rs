//! How much room a character's head, trunk and hands take, which bones alone do not tell.

use glam::{Quat, Vec3};

use crate::pose::{Rig, Side};

/// Half the thickness of a large human hand at rest, with its thumb, in metres.
const LARGEST_HUMAN_HAND: f32 = 0.055;

/// A box that lies along the axes of its frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Block {
    pub min: Vec3,
    pub max: Vec3,
}

impl Block {
    pub fn around(centre: Vec3, half: Vec3) -> Self {
        Self {
            min: centre - half,
            max: centre + half,
        }
    }

    pub fn centre(&self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    pub fn half(&self) -> Vec3 {
        (self.max - self.min) / 2.0
    }

    #[inline]
    pub fn nearest(&self, point: Vec3) -> Vec3 {
        point.max(self.min).min(self.max)
    }

    /// The part between two shares of its height.
    pub fn between_heights(&self, low: f32, high: f32) -> Self {
        let at = |share: f32| self.min.y + (self.max.y - self.min.y) * share;
        Self {
            min: self.min.with_y(at(low)),
            max: self.max.with_y(at(high)),
        }
    }

    pub fn including(self, point: Vec3) -> Self {
        Self {
            min: self.min.min(point),
            max: self.max.max(point),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BodyPart {
    Head,
    Trunk,
    /// The right one stands for both.
    Hand,
}

impl BodyPart {
    /// The part whose flesh this bone moves.
    pub fn of(rig: &Rig, bone: usize) -> Option<Self> {
        let in_head = rig.head.is_some_and(|head| rig.bones.is_within(bone, head));
        let hand = rig.arm(Side::Right).and_then(|arm| arm.end);
        if in_head && rig.arm_side_of(bone).is_none() {
            Some(Self::Head)
        } else if hand.is_some_and(|hand| rig.bones.is_within(bone, hand)) {
            Some(Self::Hand)
        } else {
            rig.spine.contains(&bone).then_some(Self::Trunk)
        }
    }
}

/// The boxes round the head and the trunk at rest, in the body's frame and the skeleton's units.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bulk {
    pub head: Block,
    pub trunk: Block,
    /// Half the thickness of a hand, or 0 if that is not known.
    pub hand: f32,
}

impl Bulk {
    /// `points` lie on the skin at rest, in skeleton space. A part that has none gets a human's size.
    pub fn measure(
        rig: &Rig,
        skeleton_from_body: Quat,
        points: impl IntoIterator<Item = (BodyPart, Vec3)>,
    ) -> Self {
        let to_body = skeleton_from_body.inverse();
        let mut found: [Option<Block>; 3] = [None; 3];
        for (part, point) in points.into_iter().filter(|(_, point)| point.is_finite()) {
            let point = to_body * point;
            let block = found[part as usize].unwrap_or(Block::around(point, Vec3::ZERO));
            found[part as usize] = Some(block.including(point));
        }
        let [head, trunk, hand] =
            found.map(|block| block.filter(|it| it.half().min_element() > 0.0));

        let place = |bone: usize| to_body * rig.bones.global_rest(bone).position;
        let arm = rig.arm(Side::Right).or(rig.arm(Side::Left));
        let length = arm.map_or(0.0, |arm| 2.0 * place(arm.upper).distance(place(arm.lower)));
        let middle = rig.spine.last().copied().map_or(Vec3::ZERO, place);
        let shoulders = arm.map_or(middle, |arm| place(arm.upper).with_x(middle.x));
        let skull = rig.head.map_or(shoulders + Vec3::Y * 0.25 * length, place);
        let usual_head = Block::around(
            skull + Vec3::new(0.0, 0.2, -0.02) * length,
            Vec3::new(0.15, 0.23, 0.19) * length,
        );
        let usual_trunk = Block::around(
            shoulders + Vec3::new(0.0, -0.35, -0.05) * length,
            Vec3::new(0.28, 0.42, 0.21) * length,
        );
        let mut head = head.unwrap_or(usual_head);
        // Long hair and beards hang from the head, but give way.
        head.min.y = head.min.y.max(shoulders.y).min(head.max.y);
        Self {
            head,
            trunk: trunk.unwrap_or(usual_trunk),
            hand: hand.map_or(0.0, |hand| hand.half().min_element()),
        }
    }

    /// The value for `Hand::oversize`. `unit` is the skeleton's units in a metre.
    pub fn hand_oversize(&self, unit: f32) -> f32 {
        (self.hand - LARGEST_HUMAN_HAND * unit).max(0.0)
    }
}
