//! Which bone is which in a humanoid, and which way it faces.

use std::sync::Arc;

use super::limbs::{self, ARM, LEG, Limb};
use super::naming::{Meaning, Part};
use super::{Axes, BoneTree, Hints, Links};

/// A hips bone that is higher over the hip joints than this share of a leg is the waist.
const MAX_HIPS_HEIGHT: f32 = 0.1;
/// A bone that is further from the hip joints than this share of a leg is no part of the pelvis.
pub(super) const PELVIS_REACH: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    pub fn other(self) -> Self {
        match self {
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }
}

/// Any skeleton gives a rig; the parts that it lacks are `None` or empty.
#[derive(Clone, Debug, PartialEq)]
pub struct Rig {
    /// Linked as a body is: feet below shins, and legs and spine below the hips.
    pub bones: BoneTree,
    /// `None` where the skeleton is linked that way itself.
    pub links: Option<Arc<Links>>,
    pub hints: Hints,
    /// The topmost bone above the hips.
    pub root: Option<usize>,
    /// The lowest bone that carries both legs and the spine, or a trunk that is all one bone.
    pub hips: Option<usize>,
    /// From just above the hips to the bone that carries the arms.
    pub spine: Vec<usize>,
    pub neck: Option<usize>,
    pub head: Option<usize>,
    /// `None` where the skeleton has no pair of limbs to tell by.
    pub axes: Option<Axes>,
    pub(super) arms: [Option<Limb>; 2],
    pub(super) legs: [Option<Limb>; 2],
    hand_slots: [Option<usize>; 2],
    /// On a side with no arm to bend: a floating hand, or an arm that is all one bone.
    pub(super) lone_hands: [Option<usize>; 2],
}

impl Rig {
    pub fn detect(bones: BoneTree) -> Self {
        Self::detect_with(bones, Hints::default())
    }

    pub fn detect_with(skeleton: BoneTree, mut hints: Hints) -> Self {
        hints.roles.retain(|(_, bone)| *bone < skeleton.len());
        let (meanings, mut bones) = (hints.meanings(&skeleton), skeleton.clone());
        hints.link_limbs(&mut bones);
        let mut rig = Self {
            arms: Side::BOTH.map(|side| ARM.named(&bones, &meanings, side)),
            legs: Side::BOTH.map(|side| LEG.named(&bones, &meanings, side)),
            bones,
            links: None,
            hints,
            root: None,
            hips: None,
            spine: Vec::new(),
            neck: None,
            head: None,
            axes: None,
            hand_slots: [None; 2],
            lone_hands: Side::BOTH.map(|side| {
                let named = |part| {
                    meanings
                        .iter()
                        .position(|it| (it.part, it.side) == (Some(part), Some(side)))
                };
                [Part::Hand, Part::LowerArm, Part::UpperArm]
                    .into_iter()
                    .find_map(named)
            }),
        };
        let are_sides_named = rig.find_unnamed_limbs(&meanings);
        rig.link_loose_ends(&meanings);
        rig.find_trunk(&meanings);
        // Names that contradict each other can make one limb the trunk of another.
        for limb in rig.arms.iter_mut().chain(&mut rig.legs) {
            limb.take_if(|it| {
                !rig.bones.is_within(it.last(), it.lower)
                    || !rig.bones.is_within(it.lower, it.upper)
            });
        }
        rig.find_facing(&meanings, are_sides_named);
        rig.hand_slots = rig.arms.map(|arm| {
            let beneath = rig.bones.branch(arm?.lower);
            beneath
                .into_iter()
                .find(|&bone| meanings[bone].part == Some(Part::HandSlot))
        });
        rig.links = Links::between(skeleton, &rig.bones).map(Arc::new);
        rig
    }

    /// The bones as the engine has them, which is the hierarchy that clips are keyed in.
    pub fn skeleton(&self) -> &BoneTree {
        self.links.as_ref().map_or(&self.bones, |it| it.skeleton())
    }

    /// The point halfway between these two goes on a seat's marker. Both are the hips, unless that
    /// bone lies well above the hip joints or nowhere near them.
    pub fn seated_bones(&self) -> Option<[usize; 2]> {
        let hips = self.hips?;
        let ([Some(left), Some(right)], Some(axes)) = (self.legs, self.axes) else {
            return Some([hips; 2]);
        };
        let offset = self.bones.place(hips) - limbs::middle(&self.bones, &[left, right]);
        let leg = left.length(&self.bones);
        let is_off =
            offset.dot(axes.up) > MAX_HIPS_HEIGHT * leg || offset.length() > PELVIS_REACH * leg;
        Some(if is_off {
            [left.upper, right.upper]
        } else {
            [hips; 2]
        })
    }

    /// The point between the [`seated_bones`](Self::seated_bones), in skeleton space.
    pub fn seated_point_at_rest(&self) -> Option<glam::Vec3> {
        let [left, right] = self.seated_bones()?.map(|bone| self.bones.place(bone));
        Some(left.midpoint(right))
    }

    pub fn arm(&self, side: Side) -> Option<Limb> {
        self.arms[side as usize]
    }

    pub fn leg(&self, side: Side) -> Option<Limb> {
        self.legs[side as usize]
    }

    /// The bone that the rig's author put in the hand for props.
    pub fn hand_slot(&self, side: Side) -> Option<usize> {
        self.hand_slots[side as usize]
    }

    /// The side of the arm that `bone` is part of, or hangs from.
    pub fn arm_side_of(&self, bone: usize) -> Option<Side> {
        let carries = |&side: &Side| {
            self.arm(side)
                .is_some_and(|arm| self.bones.is_within(bone, arm.upper))
        };
        Side::BOTH.into_iter().find(carries)
    }

    /// Returns whether names say which limbs are the left ones.
    fn find_unnamed_limbs(&mut self, meanings: &[Meaning]) -> bool {
        let is_any_named = self.arms != [None; 2] || self.legs != [None; 2];
        if !self.arms.contains(&None) && !self.legs.contains(&None) {
            return true;
        }
        let Some((arms, legs)) = limbs::by_shape(&self.bones, meanings) else {
            return is_any_named;
        };
        let bones = &self.bones;
        let overlap = |a: Limb, b: Limb| {
            bones.is_within(a.lower, b.upper) || bones.is_within(b.lower, a.upper)
        };
        for (known, [a, b]) in [(&mut self.arms, arms), (&mut self.legs, legs)] {
            let twin = |limb| match (overlap(limb, a), overlap(limb, b)) {
                (true, false) => Some(b),
                (false, true) => Some(a),
                _ => None,
            };
            *known = match *known {
                [None, None] if meanings[a.upper].side == Some(Side::Right) => [Some(b), Some(a)],
                [None, None] => [Some(a), Some(b)],
                [Some(left), None] => [Some(left), twin(left)],
                [None, Some(right)] => [twin(right), Some(right)],
                both => both,
            };
        }
        is_any_named || meanings[arms[0].upper].side.is_some()
    }
}

#[cfg(test)]
mod tests {
    use std::f32::consts::{FRAC_PI_2, PI};

    use glam::{Quat, Vec3};

    use super::super::samples::{self, SCHEMES};
    use super::*;

    #[test]
    fn every_scheme_is_read_whatever_its_up_axis_and_scale() {
        for scheme in SCHEMES {
            for (turn, scale) in [
                (Quat::IDENTITY, 1.0),
                (Quat::from_rotation_x(FRAC_PI_2), 100.0),
                (Quat::from_rotation_y(PI), 0.01),
            ] {
                let rig = Rig::detect(samples::humanoid(scheme, turn, scale, &[]));
                let found = |bone: Option<usize>| bone.map(|bone| rig.bones.name(bone).to_owned());
                let wanted = |role| Some(samples::name(scheme, role));
                let (arm, leg) = (rig.arm(Side::Right).unwrap(), rig.leg(Side::Left).unwrap());
                assert_eq!(found(rig.hips), wanted("Hips"));
                assert_eq!(found(rig.neck), wanted("Neck"));
                assert_eq!(found(rig.head), wanted("Head"));
                assert_eq!(rig.spine.len(), 3, "{scheme}");
                assert_eq!(found(Some(arm.upper)), wanted("RightUpperArm"));
                assert_eq!(found(arm.end), wanted("RightHand"));
                assert_eq!(found(Some(leg.lower)), wanted("LeftLowerLeg"));
                assert_eq!(found(leg.end), wanted("LeftFoot"));
                let axes = rig.axes.unwrap();
                assert!(axes.up.abs_diff_eq(turn * Vec3::Y, 1e-4), "{scheme}");
                assert!(axes.forward.abs_diff_eq(turn * Vec3::Z, 1e-4), "{scheme}");
            }
        }
    }

    #[test]
    fn a_missing_neck_and_hands_leave_the_rest_known() {
        for scheme in SCHEMES {
            let rig = Rig::detect(samples::humanoid(
                scheme,
                Quat::IDENTITY,
                1.0,
                &["Neck", "Hand"],
            ));
            let arm = rig.arm(Side::Left).unwrap();
            assert_eq!((rig.neck, arm.end), (None, None), "{scheme}");
            assert_eq!(
                rig.bones.name(arm.lower),
                samples::name(scheme, "LeftLowerArm")
            );
            assert_eq!(
                rig.bones.name(rig.head.unwrap()),
                samples::name(scheme, "Head")
            );
            assert!((rig.bones.global_rest(arm.lower) * arm.tip).x > 0.7);
        }
    }

    proptest::proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn any_heap_of_bones_gives_a_rig(
            bones in proptest::collection::vec((0..24usize, 0..30usize, proptest::array::uniform3(-1..2i8)), 0..24),
        ) {
            let names = samples::humanoid("unreal", Quat::IDENTITY, 1.0, &[]);
            let rig = Rig::detect(BoneTree::new(bones.iter().map(|&(name, parent, at)| {
                let rest = super::super::BonePose::new(Vec3::from(at.map(f32::from)), Quat::IDENTITY);
                (names.name(name).to_owned(), Some(parent), rest)
            })));
            assert!(rig.axes.is_none_or(|axes| axes.forward.is_normalized()));
            for limb in rig.arms.iter().chain(&rig.legs).flatten() {
                assert!(limb.upper != limb.lower && rig.bones.is_within(limb.lower, limb.upper));
                assert!(rig.bones.is_within(limb.last(), limb.lower));
            }
        }
    }
}
