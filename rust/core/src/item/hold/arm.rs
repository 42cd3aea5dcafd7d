//! Poses a whole arm round a handle: collarbone, elbow, forearm, wrist and fingers.
//!
//! It starts from the rest pose, so the elbow bends on its own hinge whatever the character was doing.

use glam::{Mat3, Quat, Vec3};

use super::sound;
use crate::pose::{BonePose, Fist, Hand, Pose, Rig, shortest_turn, turn_by};
use crate::rigid::{Rigid, smoothstep};

/// An arm is never straighter than this share of its length.
const MAX_STRETCH: f32 = 0.985;
/// How far a collarbone swings towards a distant handle, in radians.
const COLLAR_SWING: f32 = 0.4;
/// How far a full shrug takes a collarbone up and forwards, in radians.
const SHRUG: Vec3 = Vec3::new(0.0, 0.25, -0.3);
/// How much of the hand's twist the forearm takes. Rigs with no twist bones pinch at a joint that takes it all.
const FOREARM_TWIST: f32 = 0.6;
/// How much the elbow gives way to keep the wrist straight, against 1 for the direction that it is given.
const WRIST_SAY: f32 = 0.5;
/// The direction of a forearm whose wrist is at ease, in the handle's frame.
const EASY_FOREARM: Vec3 = Vec3::new(0.0, 0.276, -0.961);
/// A supporting hand turns on its handle once its wrist bends past the first angle, by up to the second.
const EASY_WRIST: [f32; 2] = [0.6, 0.6];

/// Which part of the arm a bone moves with.
#[derive(Clone, Copy, Debug)]
enum Segment {
    Chest,
    Collar,
    Upper,
    Lower,
    Hand,
}

#[derive(Clone, Copy, Debug)]
struct Joint {
    bone: usize,
    segment: Segment,
    /// Its rotation at rest in the body's frame, and its position at rest in its parent's.
    rotation: Quat,
    position: Vec3,
}

#[derive(Clone, Debug)]
pub struct Arm {
    pub fist: Fist,
    /// From beneath the chest to the hand.
    joints: Vec<Joint>,
    chest: BonePose,
    /// Where the arm ends, in its last bone's frame.
    tip: Vec3,
    /// At rest, in the body's frame. With no collarbone, `collar` is the shoulder.
    collar: Vec3,
    pub shoulder: Vec3,
    lengths: [f32; 2],
    /// For the upper arm and the forearm, the inverse of its [`frame`] at rest.
    unframes: [Quat; 2],
    /// The inverse of the last bone's rotation at rest, and the forearm's direction at rest.
    unhand: Quat,
    forearm: Vec3,
    has_hand: bool,
}

/// The rotation that has +X along a bone and +Z along the elbow's hinge.
#[inline]
fn frame(along: Vec3, hinge: Vec3) -> Quat {
    Quat::from_mat3(&Mat3::from_cols(along, hinge.cross(along), hinge))
}

impl Arm {
    /// `None` for an arm with a half of no length.
    pub fn new(
        rig: &Rig,
        body_from_skeleton: Quat,
        chest: Option<usize>,
        hand: &Hand,
        fist: Fist,
    ) -> Option<Self> {
        let (bones, limb) = (&rig.bones, hand.arm);
        let rest = |bone| BonePose::new(Vec3::ZERO, body_from_skeleton) * bones.global_rest(bone);
        let chain = bones.path(chest.unwrap_or(usize::MAX), limb.last());
        let collar = bones.parent(limb.upper).filter(|bone| chain.contains(bone));
        let joint = |&bone: &usize| Joint {
            bone,
            segment: match bone {
                _ if Some(bone) == limb.end => Segment::Hand,
                _ if bones.is_within(bone, limb.lower) => Segment::Lower,
                _ if bones.is_within(bone, limb.upper) => Segment::Upper,
                _ if Some(bone) == collar => Segment::Collar,
                _ => Segment::Chest,
            },
            rotation: rest(bone).rotation,
            position: bones.rest()[bone].position,
        };
        let (shoulder, elbow) = (rest(limb.upper).position, rest(limb.lower).position);
        let halves = [elbow - shoulder, rest(limb.last()) * limb.tip - elbow];
        let (upper, lower) = (halves[0].try_normalize()?, halves[1].try_normalize()?);
        // An arm that rests straight bends forwards, or upwards if it points forwards.
        let hinge = [
            upper.cross(lower),
            upper.cross(Vec3::NEG_Z),
            upper.cross(Vec3::Y),
        ]
        .into_iter()
        .find(|hinge| hinge.length() > 0.3)?;
        let unframe =
            |along: Vec3| frame(along, hinge.reject_from_normalized(along).normalize()).inverse();
        Some(Self {
            fist,
            joints: chain.iter().map(joint).collect(),
            chest: chest.map_or(BonePose::new(Vec3::ZERO, body_from_skeleton), rest),
            tip: limb.tip,
            collar: collar.map_or(shoulder, |bone| rest(bone).position),
            shoulder,
            lengths: halves.map(Vec3::length),
            unframes: [upper, lower].map(unframe),
            unhand: rest(limb.last()).rotation.inverse(),
            forearm: lower,
            has_hand: limb.end.is_some(),
        })
    }

    /// Moves the whole arm on the chest by `shift`, in the body's frame.
    pub fn shift_shoulder(&mut self, shift: Vec3) {
        if let Some(first) = self.joints.first_mut() {
            first.position += self.chest.rotation.conjugate() * shift / self.chest.scale;
            self.shoulder += shift;
            self.collar += shift;
        }
    }

    /// From the shoulder to the wrist.
    pub fn length(&self) -> f32 {
        self.lengths[0] + self.lengths[1]
    }

    /// How far from the shoulder's place at rest the wrist can go, with the collarbone's help.
    pub fn reach(&self) -> f32 {
        MAX_STRETCH * self.length() + 0.25 * COLLAR_SWING * self.collar.distance(self.shoulder)
    }

    /// From the shoulder to the wrist in the character's own pose, as if its chest were at rest.
    pub fn own_wrist<P: Pose + ?Sized>(&self, pose: &P) -> Vec3 {
        let last = (self.joints.iter()).fold(self.chest, |above, joint| {
            above * sound(pose.local(joint.bone))
        });
        last * self.tip - self.shoulder
    }

    /// Turns a supporting hand's handle so that its wrist is not bent too far.
    pub fn eased(&self, chest: Rigid, handle: Rigid, elbow: Vec3) -> Rigid {
        let wrist = handle * self.fist.handle_from_wrist;
        let straight = self.straight(handle);
        let shoulder = chest * self.shoulder;
        let (_, [_, forearm], _) = self.bent(shoulder, wrist.position, straight, elbow);
        let (axis, angle) = shortest_turn(straight, forearm).to_axis_angle();
        let most = if self.has_hand { EASY_WRIST[1] } else { 0.0 };
        let turn = Quat::from_axis_angle(axis, (angle - EASY_WRIST[0]).clamp(0.0, most));
        Rigid::new(handle.position, turn * handle.rotation)
    }

    /// The direction of the forearm that leaves the wrist at ease on this handle.
    fn straight(&self, handle: Rigid) -> Vec3 {
        if self.has_hand {
            handle.rotation * EASY_FOREARM
        } else {
            handle.rotation * self.fist.handle_from_wrist.rotation * self.unhand * self.forearm
        }
    }

    /// Where the wrist gets to, the direction of each half of the arm, and the elbow's hinge.
    #[inline]
    fn bent(
        &self,
        shoulder: Vec3,
        wrist: Vec3,
        straight: Vec3,
        elbow: Vec3,
    ) -> (Vec3, [Vec3; 2], Vec3) {
        let [a, b] = self.lengths;
        let along = (wrist - shoulder).normalize_or(Vec3::NEG_Z);
        let distance = (wrist.distance(shoulder))
            .max((a - b).abs() + 0.05 * b)
            .min(0.999 * (a + b));
        let say = if self.has_hand { WRIST_SAY } else { 20.0 };
        let outward = (elbow - straight * say).reject_from_normalized(along);
        let outward = outward
            .try_normalize()
            .unwrap_or_else(|| along.any_orthonormal_vector());
        let ahead = ((a - b) * (a + b) + distance * distance) / (2.0 * distance);
        let middle = along * ahead + outward * (a * a - ahead * ahead).max(0.0).sqrt();
        let halves = [middle, along * distance - middle].map(|it| it.normalize_or(along));
        (shoulder + along * distance, halves, outward.cross(along))
    }

    /// Puts the fist round `handle`, with the elbow pointing towards `elbow`. `chest` carries the
    /// chest from rest to where it is. Returns where the fist is, which is short of a handle too far away.
    /// A `shrug` of 1 brings the shoulder up to meet a stock.
    pub fn hold<P: Pose + ?Sized>(
        &self,
        pose: &mut P,
        chest: Rigid,
        handle: Rigid,
        elbow: Vec3,
        shrug: f32,
    ) -> Rigid {
        let wanted = handle * self.fist.handle_from_wrist;
        let (base, resting) = (chest * self.collar, chest * self.shoulder);
        let (bone, beyond) = (resting - base, wanted.position - resting);
        let need = smoothstep((beyond.length() / self.length() - 0.45) / 0.55);
        let along = bone.normalize_or_zero();
        let swing = turn_by(along.cross(
            beyond.normalize_or_zero() * COLLAR_SWING * need + chest.rotation * SHRUG * shrug,
        ));
        let shoulder = base + swing * bone;

        let hand = wanted.rotation * self.unhand;
        let straight = self.straight(handle);
        let (mut wrist, [upper, forearm], hinge) =
            self.bent(shoulder, wanted.position, straight, elbow);
        let mut lower = frame(forearm, hinge) * self.unframes[1];
        if self.has_hand {
            let left_over = hand * lower.conjugate();
            let twist = Quat::from_vec4(
                left_over
                    .xyz()
                    .project_onto_normalized(forearm)
                    .extend(left_over.w),
            );
            if twist.length_squared() > 1e-6 {
                // Near half a turn it takes none, or it would flip from one side to the other.
                let twist = twist.normalize();
                let share = FOREARM_TWIST * smoothstep(twist.w.abs() / 0.5);
                lower = Quat::IDENTITY.lerp(twist, share) * lower;
            }
        } else {
            // The item is fixed to the forearm, and its aim matters more than its place.
            lower = hand;
            wrist = shoulder + upper * self.lengths[0] + straight * self.lengths[1];
        }
        let turns = [
            chest.rotation,
            swing * chest.rotation,
            frame(upper, hinge) * self.unframes[0],
            lower,
            hand,
        ];
        let mut above = chest.rotation * self.chest.rotation;
        for joint in &self.joints {
            let rotation = turns[joint.segment as usize] * joint.rotation;
            pose.set_rotation(joint.bone, (above.conjugate() * rotation).normalize());
            pose.set_position(joint.bone, joint.position);
            above = rotation;
        }
        for &(bone, rotation) in self.fist.joints() {
            pose.set_rotation(bone, rotation);
        }
        Rigid::new(handle.position + wrist - wanted.position, handle.rotation)
    }
}
