//! Poses the first-person arms apart from the body. Each hand keeps its place on its item, and its
//! arm is led from there out of the bottom of the view, so that no shoulder shows on any rig.

use glam::{Quat, Vec3};

use crate::pose::{BonePose, Limb, Rig, Side, shortest_turn, turn_by};

/// The ways from the wrist to the elbow and on to the shoulder, for a right arm in camera space.
const MAIN_FOREARM: Vec3 = Vec3::new(0.5, -0.7, 0.5);
const SUPPORT_FOREARM: Vec3 = Vec3::new(0.62, -0.7, 0.35);
const UPPER_ARM: Vec3 = Vec3::new(0.3, -0.6, 0.75);
/// The share of the way from a straight wrist to the wanted forearm that the wrist bends.
const WRIST_SHARE: f32 = 0.8;
/// In radians.
const MAX_WRIST_BEND: f32 = 1.0;
/// The hands are nearer to the eye than the item is, and would dwarf it at their full size.
const SIZE: f32 = 0.86;
/// A forearm of a greater radius would hide the item, so the arm and the hand are drawn smaller still. In metres.
const THICKEST: f32 = 0.043;
/// A shorter forearm and upper arm are drawn this long, so that they reach out of the view. In metres.
const SHORTEST: [f32; 2] = [0.17, 0.26];

/// How one arm is shown.
#[derive(Clone, Copy, Debug)]
pub struct ArmView {
    /// Carries the hand, as the body has it, into the camera's space.
    pub camera_from_skeleton: BonePose,
    /// The point of the hand that stays in place if it is drawn smaller, in the camera's space.
    pub palm: Vec3,
    /// From the middle of a huge fist up to that point. A hand that is drawn small closes this gap.
    pub gap: Vec3,
    /// The length of one of the item's metres in the camera's space.
    pub metre: f32,
    /// From 0, the body's own arm, to 1, an arm that is led out of the view.
    pub lead: f32,
    /// 1 for an arm that leaves the view on the right, and -1 on the left.
    pub outward: f32,
    /// Whether the hand is on the other hand's item.
    pub is_support: bool,
}

/// Which arm each bone goes with. A collar bone goes with its arm.
#[derive(Clone, Debug, Default)]
pub struct ArmBones {
    parts: Vec<Option<(Side, Segment)>>,
    girth: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Segment {
    Upper,
    Lower,
    Hand,
}

impl ArmBones {
    /// `girth` is what [`girth`] gives, or 0.
    pub fn of(rig: &Rig, girth: f32) -> Self {
        let bones = &rig.bones;
        let segment = |bone, side: Side| {
            let arm = rig.arm(side)?;
            let carries = |arm: Limb| bones.is_within(arm.upper, bone);
            let is_collar = carries(arm)
                && !rig.spine.contains(&bone)
                && rig.arm(side.other()).is_some_and(|other| !carries(other));
            let segment = match bone {
                _ if bones.is_within(bone, arm.last()) => Segment::Hand,
                _ if bones.is_within(bone, arm.lower) => Segment::Lower,
                _ if bones.is_within(bone, arm.upper) || is_collar => Segment::Upper,
                _ => return None,
            };
            Some((side, segment))
        };
        let of_bone = |bone| Side::BOTH.into_iter().find_map(|side| segment(bone, side));
        let parts = (0..bones.len()).map(of_bone).collect();
        Self { parts, girth }
    }

    pub fn side_of(&self, bone: usize) -> Option<Side> {
        Some((*self.parts.get(bone)?)?.0)
    }

    /// Takes each bone's pose in the skeleton's space, and leaves its pose in the camera's.
    /// `trunk` carries the bones that are in neither arm.
    pub fn pose(&self, rig: &Rig, views: &[ArmView; 2], trunk: BonePose, pose: &mut [BonePose]) {
        if pose.len() != self.parts.len() {
            return;
        }
        let hands = views.map(|view| {
            let slim = 1.0
                + (self.slimming(view.metre / view.camera_from_skeleton.scale.x.abs()) - 1.0)
                    * view.lead;
            let shrink = BonePose {
                position: view.palm * (1.0 - slim) + view.gap * slim * view.lead,
                scale: Vec3::splat(slim),
                ..BonePose::IDENTITY
            };
            shrink * view.camera_from_skeleton
        });
        let led = Side::BOTH.map(|side| {
            let (arm, view) = (rig.arm(side)?, &views[side as usize]);
            let hand = hands[side as usize] * pose[arm.last()];
            (view.lead > 0.0).then(|| lead_out(rig, &arm, view, hand))
        });
        for (bone, (pose, part)) in pose.iter_mut().zip(&self.parts).enumerate() {
            let Some((side, segment)) = *part else {
                *pose = trunk * *pose;
                continue;
            };
            *pose = hands[side as usize] * *pose;
            if let Some([lower, upper]) = led[side as usize].filter(|_| segment != Segment::Hand) {
                let half = if segment == Segment::Lower {
                    lower
                } else {
                    upper
                };
                let led = half.carry(rig.bones.global_rest(bone));
                *pose = pose.lerp(&led, views[side as usize].lead);
            }
        }
    }

    /// How much thinner the arms are drawn than they are. `unit` is the skeleton's units in a metre.
    fn slimming(&self, unit: f32) -> f32 {
        // With no girth, the quotient is infinite or NaN.
        let slimming = THICKEST * unit / self.girth;
        if slimming < SIZE {
            slimming.max(0.1)
        } else {
            SIZE
        }
    }
}

/// The radius of a forearm, given points of the arms' skin at rest. All in skeleton space.
pub fn girth(rig: &Rig, skin: impl Iterator<Item = Vec3>) -> Option<f32> {
    let (arm, rest) = (rig.arm(Side::Right)?, |bone| rig.bones.global_rest(bone));
    let elbow = rest(arm.lower).position;
    let forearm = rest(arm.last()) * arm.tip - elbow;
    let mut radii: Vec<f32> = skin
        .filter_map(|point| {
            let along = (point - elbow).dot(forearm) / forearm.length_squared();
            let radius = point.distance(elbow + forearm * along);
            ((0.3..1.1).contains(&along) && radius < forearm.length()).then_some(radius)
        })
        .collect();
    radii.sort_by(f32::total_cmp);
    radii.get(radii.len() * 4 / 5).copied()
}

/// Carries a forearm or an upper arm from its rest pose into the camera's space.
#[derive(Clone, Copy)]
struct Half {
    frame: BonePose,
    /// At rest: the joint that is nearer the hand, and the way from it to the other.
    start: Vec3,
    along: Vec3,
    stretch: f32,
}

impl Half {
    /// Swings the half about `start`, which `frame` has in place, and makes it at least `length` long.
    fn new(frame: BonePose, [start, end]: [Vec3; 2], turn: Quat, length: f32) -> Self {
        let pivot = frame * start;
        let stretch = length / pivot.distance(frame * end);
        Self {
            frame: BonePose::new(pivot - turn * pivot, turn) * frame,
            start,
            along: (end - start).normalize_or_zero(),
            stretch: if stretch > 1.0 {
                stretch.min(10.0)
            } else {
                1.0
            },
        }
    }

    fn carry_point(&self, point: Vec3) -> Vec3 {
        self.frame
            * (point + self.along * (point - self.start).dot(self.along) * (self.stretch - 1.0))
    }

    /// A bone can only be scaled along its own axes, one of which nearly always runs along it.
    fn carry(&self, rest: BonePose) -> BonePose {
        let (carried, along) = (self.frame * rest, rest.rotation.inverse() * self.along);
        BonePose {
            position: self.carry_point(rest.position),
            scale: carried.scale * (Vec3::ONE + along * along * (self.stretch - 1.0)),
            ..carried
        }
    }
}

/// The forearm and the upper arm that go with this hand.
fn lead_out(rig: &Rig, arm: &Limb, view: &ArmView, hand: BonePose) -> [Half; 2] {
    let rest = |bone| rig.bones.global_rest(bone);
    let straight = hand * rest(arm.last()).localize(&BonePose::IDENTITY);
    let outward = |way: Vec3| way.with_x(way.x * view.outward);
    let (elbow, shoulder) = (rest(arm.lower).position, rest(arm.upper).position);
    let wrist = rest(arm.last()) * arm.tip;
    let wanted = if view.is_support {
        SUPPORT_FOREARM
    } else {
        MAIN_FOREARM
    };
    let bend = shortest_turn(straight * elbow - straight * wrist, outward(wanted));
    // An arm with no hand holds the item with its forearm, which so cannot turn or stretch.
    let has_hand = f32::from(arm.end.is_some());
    let bend =
        turn_by((bend.to_scaled_axis() * WRIST_SHARE * has_hand).clamp_length_max(MAX_WRIST_BEND));
    let [forearm, upper_arm] = SHORTEST.map(|length| length * view.metre);
    let lower = Half::new(straight, [wrist, elbow], bend, forearm * has_hand);
    let mut frame = lower.frame;
    frame.position += lower.carry_point(elbow) - frame * elbow;
    let fold = shortest_turn(frame * shoulder - frame * elbow, outward(UPPER_ARM));
    [lower, Half::new(frame, [elbow, shoulder], fold, upper_arm)]
}

#[cfg(test)]
mod tests {
    use proptest::array::uniform3;

    use super::*;
    use crate::item::solve::tests::aiming_rig;

    proptest::proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn the_hands_stay_the_joints_hold_and_the_shoulders_are_under_the_elbows(
            scheme in 0..5usize, turn in uniform3(-3f32..3.0), scale in 0.01f32..2.0, is_mirrored: bool,
        ) {
            let (rig, held) = aiming_rig(scheme);
            let body: Vec<_> = (0..held.len()).map(|it| rig.bones.global(&held[..], it)).collect();
            let frame = BonePose {
                position: Vec3::NEG_Y * scale,
                rotation: turn_by(turn.into()),
                scale: Vec3::splat(if is_mirrored { -scale } else { scale }),
            };
            let views = [-1.0, 1.0].map(|outward| ArmView { camera_from_skeleton: frame, palm: Vec3::ZERO, gap: Vec3::ZERO, metre: scale, lead: 1.0, outward, is_support: outward < 0.0 });
            let mut shown = body.clone();
            ArmBones::of(&rig, 0.04).pose(&rig, &views, frame, &mut shown);
            for arm in Side::BOTH.map(|side| rig.arm(side).unwrap()) {
                let joints = [arm.upper, arm.lower, arm.last()];
                let [shoulder, elbow, wrist] = joints.map(|it| shown[it].position);
                let [own_shoulder, own_elbow, own_wrist] = joints.map(|it| frame * body[it].position * SIZE);
                assert!(wrist.distance(own_wrist) < 1e-5);
                assert!((wrist.distance(elbow) - own_wrist.distance(own_elbow)).abs() < 1e-4);
                assert!((elbow.distance(shoulder) - own_elbow.distance(own_shoulder).max(SHORTEST[1] * scale)).abs() < 1e-4);
                assert!(shoulder.y < elbow.y && shoulder.z > elbow.z);
            }
        }
    }
}
