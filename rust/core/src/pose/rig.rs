//! Which bone is which in a humanoid, and which way it faces.

use glam::Vec3;

use super::BoneTree;
use super::limbs::{self, Limb};
use super::naming::{Meaning, Part};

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

/// The character's own directions at rest: perpendicular unit vectors in skeleton space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axes {
    pub up: Vec3,
    pub right: Vec3,
    pub forward: Vec3,
}

impl Axes {
    /// Upright and facing +Z, as glTF models do.
    pub const GLTF: Self = Self {
        up: Vec3::Y,
        right: Vec3::NEG_X,
        forward: Vec3::Z,
    };

    fn new(up: Vec3, right: Vec3) -> Option<Self> {
        let right = snapped(right.try_normalize()?, 0.995);
        // Rest poses lean and stoop, but rigs stand along an axis.
        let up = snapped(up.try_normalize()?, 0.9)
            .reject_from_normalized(right)
            .try_normalize()?;
        Some(Self {
            up,
            right,
            forward: up.cross(right),
        })
    }
}

fn snapped(direction: Vec3, least_cosine: f32) -> Vec3 {
    let axis = Vec3::AXES
        .into_iter()
        .find(|axis| axis.dot(direction).abs() > least_cosine);
    axis.map_or(direction, |axis| axis * axis.dot(direction).signum())
}

/// Any skeleton gives a rig; the parts that it lacks are `None` or empty.
#[derive(Clone, Debug, PartialEq)]
pub struct Rig {
    pub bones: BoneTree,
    /// The topmost bone above the hips.
    pub root: Option<usize>,
    /// The lowest bone that carries both legs and the spine.
    pub hips: Option<usize>,
    /// From just above the hips to the bone that carries the arms.
    pub spine: Vec<usize>,
    pub neck: Option<usize>,
    pub head: Option<usize>,
    /// `None` where the skeleton has no pair of limbs to tell by.
    pub axes: Option<Axes>,
    arms: [Option<Limb>; 2],
    legs: [Option<Limb>; 2],
    hand_slots: [Option<usize>; 2],
}

impl Rig {
    pub fn detect(bones: BoneTree) -> Self {
        let meanings: Vec<_> = (0..bones.len())
            .map(|bone| Meaning::of(bones.name(bone)))
            .collect();
        let mut rig = Self {
            arms: Side::BOTH.map(|side| limbs::named_arm(&bones, &meanings, side)),
            legs: Side::BOTH.map(|side| limbs::named_leg(&bones, &meanings, side)),
            bones,
            root: None,
            hips: None,
            spine: Vec::new(),
            neck: None,
            head: None,
            axes: None,
            hand_slots: [None; 2],
        };
        rig.find_unnamed_limbs(&meanings);
        rig.find_trunk(&meanings);
        rig.axes = rig.measure_axes();
        rig.hand_slots = rig.arms.map(|arm| {
            let beneath = rig.bones.branch(arm?.lower);
            beneath
                .into_iter()
                .find(|&bone| meanings[bone].part == Some(Part::HandSlot))
        });
        rig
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

    fn find_unnamed_limbs(&mut self, meanings: &[Meaning]) {
        let (has_arms, has_legs) = (self.arms != [None; 2], self.legs != [None; 2]);
        if has_arms && has_legs {
            return;
        }
        let Some((arms, legs)) = limbs::by_shape(&self.bones, meanings) else {
            return;
        };
        let place = |bone| self.bones.place(bone);
        let right = self.across().unwrap_or_else(|| {
            let side = |limb: &Limb| meanings[limb.upper].side;
            let across = place(arms[1].upper) - place(arms[0].upper);
            match side(&arms[1]) {
                Some(Side::Right) => across,
                Some(Side::Left) => -across,
                None => {
                    let up = middle(&self.bones, &arms) - middle(&self.bones, &legs);
                    self.guess_forward(&legs, up).cross(up)
                }
            }
        });
        let left_first = |[a, b]: [Limb; 2]| {
            let is_in_order = (place(b.upper) - place(a.upper)).dot(right) >= 0.0;
            if is_in_order {
                [Some(a), Some(b)]
            } else {
                [Some(b), Some(a)]
            }
        };
        let (arms, legs) = (left_first(arms), left_first(legs));
        if !has_arms {
            self.arms = arms;
        }
        if !has_legs {
            self.legs = legs;
        }
    }

    /// Toes point forward. Without them, the habits of glTF (Y up) and Blender (Z up) decide.
    fn guess_forward(&self, legs: &[Limb; 2], up: Vec3) -> Vec3 {
        let toes = |leg: &Limb| {
            let foot = leg.end?;
            Some(self.bones.place(*self.bones.children(foot).first()?) - self.bones.place(foot))
        };
        let forward = legs.iter().filter_map(toes).sum::<Vec3>().reject_from(up);
        if forward.length() > 0.02 * up.length() {
            forward
        } else if up.z.abs() > up.y.abs() {
            Vec3::NEG_Y * up.z.signum()
        } else {
            Vec3::Z
        }
    }

    /// From the left limbs to the right ones.
    fn across(&self) -> Option<Vec3> {
        [self.legs, self.arms]
            .into_iter()
            .find_map(|[left, right]| {
                (self.bones.place(right?.upper) - self.bones.place(left?.upper)).try_normalize()
            })
    }

    fn find_trunk(&mut self, meanings: &[Meaning]) {
        let bones = &self.bones;
        let is =
            |bone: usize, part| meanings[bone].part == Some(part) && meanings[bone].side.is_none();
        let named = |part| (0..bones.len()).find(|&bone| is(bone, part));
        let fork =
            |[left, right]: [Option<Limb>; 2]| bones.common_ancestor(left?.upper, right?.upper);
        let arm_fork = fork(self.arms).or_else(|| {
            let arm = self.arms.into_iter().flatten().next()?;
            bones
                .lineage(arm.upper)
                .skip(1)
                .find(|&bone| meanings[bone].side.is_none())
        });
        // 3ds Max's biped hangs the collarbones from the neck.
        let chest = arm_fork
            .and_then(|top| bones.lineage(top).find(|&bone| !is(bone, Part::Neck)))
            .or_else(|| {
                [Part::UpperChest, Part::Chest, Part::Spine]
                    .into_iter()
                    .find_map(named)
            });
        self.hips = fork(self.legs).or_else(|| named(Part::Hips)).map(|low| {
            chest
                .and_then(|chest| bones.common_ancestor(low, chest))
                .unwrap_or(low)
        });
        self.root = self
            .hips
            .and_then(|hips| bones.lineage(hips).skip(1).last());
        self.head = named(Part::Head).or_else(|| self.unnamed_head(arm_fork?, meanings));
        let Some(chest) = chest else { return };
        self.spine = match self.hips {
            Some(hips) => bones.path(hips, chest),
            None => vec![chest],
        };
        self.neck = (self.head.filter(|&head| bones.is_within(head, chest)))
            .and_then(|head| {
                bones
                    .path(chest, head)
                    .first()
                    .copied()
                    .filter(|&bone| bone != head)
            })
            .or_else(|| named(Part::Neck));
    }

    /// The end of the chain that rises from between the shoulders.
    fn unnamed_head(&self, fork: usize, meanings: &[Meaning]) -> Option<usize> {
        let bones = &self.bones;
        let up = bones.place(fork) - bones.place(self.hips?);
        let height = |bone: &usize| (bones.place(*bone) - bones.place(fork)).dot(up);
        let is_arm = |top| {
            self.arms
                .iter()
                .flatten()
                .any(|arm| bones.is_within(arm.upper, top))
        };
        let first = (bones.children(fork).iter().copied())
            .filter(|&top| !is_arm(top) && height(&top) > 0.0)
            .max_by(|a, b| height(a).total_cmp(&height(b)))?;
        let only_child = |&bone: &usize| match bones.children(bone) {
            &[child] if !meanings[child].is_auxiliary => Some(child),
            _ => None,
        };
        let chain: Vec<_> = std::iter::successors(Some(first), only_child).collect();
        match chain[..] {
            // A last bone much further off than the neck is long marks the top of the skull.
            [.., neck, head, top]
                if height(&top) - height(&head) > 1.5 * (height(&head) - height(&neck)) =>
            {
                Some(head)
            }
            _ => chain.last().copied(),
        }
    }

    fn measure_axes(&self) -> Option<Axes> {
        let top = self.head.or(self.spine.last().copied())?;
        let bottom = match self.legs {
            [Some(left), Some(right)] => self
                .bones
                .place(left.last())
                .midpoint(self.bones.place(right.last())),
            _ => self.bones.place(self.hips.or(self.spine.first().copied())?),
        };
        Axes::new(self.bones.place(top) - bottom, self.across()?)
    }
}

fn middle(bones: &BoneTree, pair: &[Limb; 2]) -> Vec3 {
    bones
        .place(pair[0].upper)
        .midpoint(bones.place(pair[1].upper))
}

#[cfg(test)]
mod tests {
    use std::f32::consts::{FRAC_PI_2, PI};

    use glam::Quat;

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
