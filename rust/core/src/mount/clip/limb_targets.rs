//! Puts a rider's hands and feet on a seat's targets.

use std::f32::consts::PI;

use glam::{Quat, Vec3};

use super::posture::{frame, rest_directions};
use crate::pose::{Axes, BoneTree, Limb, Pose, Reach, Rig, Side, shortest_turn, turn_by};
use crate::rigid::{Rigid, smoothstep};

/// How far the trunk leans to bring a far target within reach, in radians.
const MAX_LEAN: f32 = 0.7;
/// An arm that has to lean keeps this share of its length, so that its elbow never locks.
const EASY_REACH: f32 = 0.97;
/// How far a wrist or an ankle bends, and twists, to match its target, in radians.
const MAX_BEND: f32 = 1.2;
const MAX_TWIST: f32 = 2.0;
/// A foot begins to give up on its target, and has given up, at these many times its leg's length.
const TOO_FAR: (f32, f32) = (1.1, 1.35);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extremity {
    Hand(Side),
    Foot(Side),
}

impl Extremity {
    pub const ALL: [Self; 4] = [
        Self::Hand(Side::Left),
        Self::Hand(Side::Right),
        Self::Foot(Side::Left),
        Self::Foot(Side::Right),
    ];

    pub fn limb(self, rig: &Rig) -> Option<Limb> {
        match self {
            Self::Hand(side) => rig.arm(side),
            Self::Foot(side) => rig.leg(side),
        }
    }

    /// The rotation of the target that leaves the hand or the foot turned as it is at rest.
    pub(super) fn tip_at_rest(self, rig: &Rig, limb: &Limb) -> Quat {
        let axes = rig.axes.unwrap_or(Axes::GLTF);
        match self {
            Self::Foot(_) => frame(-axes.forward, axes.up),
            Self::Hand(side) => {
                // Palms face down in a T-pose, and inwards once the arms hang.
                let outward = axes.right * if side == Side::Left { -1.0 } else { 1.0 };
                let fingers = rest_directions(&rig.bones, limb)[1];
                frame(-fingers, axes.up + outward)
            }
        }
    }
}

/// The wrist or ankle goes on its target. Fingers or toes point along the target's -Z, with the
/// back of the hand or the top of the foot towards its +Y.
#[derive(Clone, Copy, Debug, Default)]
pub struct LimbTargets {
    /// In skeleton space, each with its weight, in the order of [`Extremity::ALL`].
    pub targets: [Option<(Rigid, f32)>; 4],
    /// Whether the trunk may lean. It would spoil the aim of a held item.
    pub may_lean: bool,
}

impl LimbTargets {
    /// Turns the limbs in a skeleton's pose.
    pub fn apply<P: Pose + ?Sized>(&self, rig: &Rig, pose: &mut P) {
        let Some(links) = &rig.links else {
            return self.solve(rig, pose);
        };
        links.edit(pose, |linked| {
            // A clip that turns a leg and not its control leaves the foot behind.
            for (_, limb, _, weight) in self.each(rig) {
                if let Some(end) = limb.end.filter(|&end| links.is_relinked(end)) {
                    let at_rest = rig.bones.rest()[end].position;
                    linked.set_position(end, linked.local(end).position.lerp(at_rest, weight));
                }
            }
            self.solve(rig, linked);
        });
    }

    /// Lets go of the foot targets that are well out of reach. Short legs that pointed at their
    /// stirrups would go through the horse.
    pub fn without_far_feet<P: Pose + ?Sized>(mut self, rig: &Rig, pose: &P) -> Self {
        for (side, target) in Side::BOTH.into_iter().zip(&mut self.targets[2..]) {
            if let Some((leg, (place, weight))) = rig.leg(side).zip(target.as_mut()) {
                let [hip, knee, ankle] = joints(&rig.bones, &leg, rig.bones.rest()).0;
                let length = hip.distance(knee) + knee.distance(ankle);
                let hip = rig.skeleton().global(pose, leg.upper).position;
                let beyond = hip.distance(place.position) / length - TOO_FAR.0;
                *weight *= 1.0 - smoothstep(beyond / (TOO_FAR.1 - TOO_FAR.0));
            }
        }
        self
    }

    fn solve<P: Pose + ?Sized>(&self, rig: &Rig, pose: &mut P) {
        let axes = rig.axes.unwrap_or(Axes::GLTF);
        if self.may_lean {
            self.lean(rig, pose);
        }
        for (extremity, limb, target, weight) in self.each(rig) {
            let elbow_at_rest = match extremity {
                Extremity::Foot(_) => axes.forward,
                Extremity::Hand(_) => -axes.forward,
            };
            let reach = Reach {
                position: target.position,
                rotation: None,
                bend: Some(bend(
                    &rig.bones,
                    &limb,
                    pose,
                    elbow_at_rest,
                    target.position,
                )),
                weight,
            };
            reach.apply(&rig.bones, &limb, pose);
            let turn = target.rotation * extremity.tip_at_rest(rig, &limb).inverse();
            let forearm_share = if matches!(extremity, Extremity::Hand(_)) {
                0.5
            } else {
                0.0
            };
            turn_tip(&rig.bones, &limb, pose, turn, forearm_share, weight);
        }
    }

    fn each(&self, rig: &Rig) -> impl Iterator<Item = (Extremity, Limb, Rigid, f32)> {
        Extremity::ALL
            .into_iter()
            .zip(self.targets)
            .filter_map(|(extremity, target)| {
                let (place, weight) =
                    target.filter(|(place, weight)| place.is_finite() && *weight > 0.0)?;
                Some((extremity, extremity.limb(rig)?, place, weight.min(1.0)))
            })
    }

    /// Bends at the waist until short arms reach, so that one seat fits many characters.
    fn lean<P: Pose + ?Sized>(&self, rig: &Rig, pose: &mut P) {
        let (bones, Some(&waist)) = (&rig.bones, rig.spine.first()) else {
            return;
        };
        let above = bones.parent_global(pose, waist);
        let pivot = above * pose.local(waist);
        let (mut arms, mut strength) = ([None; 2], 0f32);
        for (extremity, arm, target, weight) in self.each(rig) {
            if let Extremity::Hand(side) = extremity {
                let [shoulder, elbow, wrist] = joints(bones, &arm, pose).0;
                let reach = EASY_REACH * (shoulder.distance(elbow) + elbow.distance(wrist));
                let (shoulder, target) =
                    (shoulder - pivot.position, target.position - pivot.position);
                arms[side as usize] = Some((shoulder, target, reach, weight));
                strength = strength.max(weight);
            }
        }
        // Each arm's pull disturbs the other's a little, so they take turns.
        let mut lean = Quat::IDENTITY;
        for _ in 0..8 {
            let mut pull = Vec3::ZERO;
            for (shoulder, target, reach, weight) in arms.into_iter().flatten() {
                // A hand that takes hold after the other counts as in reach at first, so the lean grows.
                let short_by = (shoulder.distance(target) - reach).max(0.0);
                let reach = reach + short_by * (1.0 - weight / strength);
                let (from, to) = ((lean * shoulder).length(), target.length());
                let cosine = (from * from + to * to - reach * reach) / (2.0 * from * to);
                let excess =
                    (lean * shoulder).angle_between(target) - cosine.clamp(-1.0, 1.0).acos();
                pull += (lean * shoulder).cross(target).normalize_or_zero() * excess.max(0.0);
            }
            lean = turn_by(pull * 0.5) * lean;
        }
        let lean = lean.to_scaled_axis().clamp_length_max(MAX_LEAN) * strength;
        if lean != Vec3::ZERO && lean.is_finite() {
            let leaned = above.rotation.inverse() * turn_by(lean) * pivot.rotation;
            pose.set_rotation(waist, leaned.normalize());
        }
    }
}

/// The limb's three joints, and the rotations of their bones, in skeleton space.
pub(super) fn joints<P: Pose + ?Sized>(
    bones: &BoneTree,
    limb: &Limb,
    pose: &P,
) -> ([Vec3; 3], [Quat; 3]) {
    let [upper, lower, last] =
        [limb.upper, limb.lower, limb.last()].map(|bone| bones.global(pose, bone));
    (
        [upper.position, lower.position, last * limb.tip],
        [upper.rotation, lower.rotation, last.rotation],
    )
}

/// Where the elbow or knee should point: as it does now or, in a straight limb, as it is built to.
fn bend<P: Pose + ?Sized>(
    bones: &BoneTree,
    limb: &Limb,
    pose: &P,
    at_rest: Vec3,
    target: Vec3,
) -> Vec3 {
    let ([root, middle, end], [upper, ..]) = joints(bones, limb, pose);
    let along = (end - root).normalize_or_zero();
    let present = (middle - root)
        .normalize_or_zero()
        .reject_from_normalized(along);
    let built = upper * bones.global_rest(limb.upper).rotation.inverse() * at_rest;
    shortest_turn(along, target - root) * (present + built * 0.2)
}

/// Turns the hand or foot towards its rest orientation turned by `from_rest`, as far as the joint
/// allows. The lower limb takes a share of the twist, which leaves the joint where it is.
fn turn_tip<P: Pose + ?Sized>(
    bones: &BoneTree,
    limb: &Limb,
    pose: &mut P,
    from_rest: Quat,
    lower_share: f32,
    weight: f32,
) {
    let Some(end) = limb.end else { return };
    let ([_, middle, tip], [_, lower, last]) = joints(bones, limb, pose);
    let Some(axis) = (tip - middle).try_normalize() else {
        return;
    };
    let turn = from_rest * bones.global_rest(end).rotation * last.inverse();
    let swing = shortest_turn(axis, turn * axis);
    let twist = swing.inverse() * turn;
    let (swing, twist) = (limited(swing, MAX_BEND), limited(twist, MAX_TWIST));
    let roll = turn_by(twist * lower_share * weight);
    let rest_of_turn = turn_by(swing * weight) * turn_by(twist * weight);
    for (bone, global, turn) in [
        (limb.lower, lower, roll),
        (end, last, roll.inverse() * rest_of_turn),
    ] {
        let rotation = pose.local(bone).rotation * global.inverse() * turn * global;
        if rotation.is_finite() {
            pose.set_rotation(bone, rotation.normalize());
        }
    }
}

/// The turn as a scaled axis. Past `most` it eases off to nothing at a half turn, where its
/// direction flips, so that a wheel that keeps turning never snaps the wrist.
pub(super) fn limited(turn: Quat, most: f32) -> Vec3 {
    let turn = if turn.w < 0.0 { -turn } else { turn }.to_scaled_axis();
    turn.clamp_length_max((most * (PI - turn.length()) / (PI - most)).max(0.0))
}

#[cfg(test)]
mod tests {
    use proptest::array::uniform3;
    use proptest::prelude::*;

    use super::super::Posture;
    use super::super::posture::tests::posed;
    use super::*;
    use crate::pose::samples;

    fn rig() -> Rig {
        Rig::detect(samples::humanoid("mixamo", Quat::IDENTITY, 1.0, &[]))
    }

    /// Facing as the sample does, along +Z.
    fn target(x: f32, y: f32, z: f32) -> Option<(Rigid, f32)> {
        Some((
            Rigid::new(Vec3::new(x, y, z), Quat::from_rotation_y(PI)),
            1.0,
        ))
    }

    #[test]
    fn straight_legs_bend_their_knees_forwards_and_keep_the_feet_level() {
        let rig = rig();
        let mut pose = rig.bones.rest().to_vec();
        let targets = [None, None, target(0.1, 0.4, -0.1), None];
        LimbTargets {
            targets,
            may_lean: true,
        }
        .apply(&rig, &mut pose[..]);
        let leg = rig.leg(Side::Left).unwrap();
        let ([_, knee, _], [.., foot]) = joints(&rig.bones, &leg, &pose[..]);
        assert!(knee.z > 0.2);
        assert!(foot.angle_between(rig.bones.global_rest(leg.last()).rotation) < 0.01);
    }

    #[test]
    fn the_trunk_leans_to_a_wheel_that_is_out_of_reach() {
        let (rig, targets) = (
            rig(),
            [
                target(0.2, 0.85, 0.66),
                target(-0.2, 0.85, 0.62),
                None,
                None,
            ],
        );
        let miss = |may_lean| {
            let mut pose = posed(&rig, &Posture::SIT);
            LimbTargets { targets, may_lean }.apply(&rig, &mut pose[..]);
            let wrist = joints(&rig.bones, &rig.arm(Side::Left).unwrap(), &pose[..]).0[2];
            wrist.distance(targets[0].unwrap().0.position)
        };
        assert!(miss(false) > 0.1);
        assert!(miss(true) < 1e-4);
    }

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn a_hand_lands_whatever_the_targets_rotation_with_its_elbow_low(
            offset in uniform3(-0.1f32..0.1), turn in uniform3(-3f32..3.0),
        ) {
            let rig = rig();
            let mut pose = posed(&rig, &Posture::SIT);
            let place = Rigid::new(Vec3::new(0.18, 0.9, 0.3) + Vec3::from(offset), Quat::from_scaled_axis(turn.into()));
            LimbTargets { targets: [Some((place, 1.0)), None, None, None], may_lean: true }.apply(&rig, &mut pose[..]);
            let [shoulder, elbow, wrist] = joints(&rig.bones, &rig.arm(Side::Left).unwrap(), &pose[..]).0;
            prop_assert!(wrist.distance(place.position) < 1e-4);
            prop_assert!((elbow - shoulder).reject_from(wrist - shoulder).y < 0.0);
        }
    }
}
