//! The arms' way between the character's own pose, the holsters and the held pose.
//!
//! Poses are in the rig's hierarchy. They are blended joint by joint, which moves a hand in an arc.

use glam::{Quat, Vec3};

use super::Approach;
use crate::item::hold::skeleton_from_body;
use crate::pose::{Axes, BonePose, Limb, Reach, Rig, Side};
use crate::rigid::{Rigid, smoothstep};

/// The furthest that a wrist turns from its rest to take an item, in radians. The item slips the rest.
const MAX_WRIST_TURN: f32 = 1.5;
/// How far an arm swings outwards as it brings an item from its back, in radians.
const SWING_OUT: f32 = 0.85;
/// A supporting hand starts for its grip when the item is lifted this far, and then has it.
const CATCH: [f32; 2] = [0.45, 0.8];
/// The share of its clip in which a draw fades in, and that in which it fades out.
const CLIP_FADE: f32 = 0.2;

/// Where a hand takes an item from the body.
#[derive(Clone, Copy, Debug)]
pub struct Fetch {
    pub approach: Approach,
    pub bone: usize,
    /// The wrist's place and the hand's rotation in skeleton space, while the character is at rest.
    pub rest_from_wrist: Rigid,
}

/// An arm that has an item.
#[derive(Clone, Copy)]
pub struct ArmMove<'a> {
    /// From 0 at the holster to 1 in the held pose.
    pub lift: f32,
    pub fetch: Option<Fetch>,
    /// The pose of the item's own clip for this move, with the place in that clip from 0 to 1.
    pub clip: Option<(&'a [BonePose], f32)>,
}

pub struct Poses<'a> {
    pub rig: &'a Rig,
    pub axes: &'a Axes,
    /// The character's pose before the held pose was put on it, and after.
    pub own: &'a [BonePose],
    pub held: &'a [BonePose],
    /// Indexed by `Side`.
    pub arms: [Option<ArmMove<'a>>; 2],
    /// How far the body has come since an item last changed hands, from 0 to 1.
    pub reach: f32,
    /// Scales the way to a holster, as it does the held pose.
    pub weight: f32,
    /// The furthest that a hand may move in this frame.
    pub max_step: f32,
}

/// By bone index, whether the bone is part of the spine or the arms, or hangs from them.
pub fn upper_body_mask(rig: &Rig) -> Vec<bool> {
    let arms = Side::BOTH.map(|side| rig.arm(side).map(|arm| arm.upper));
    let tops = [rig.spine.first().copied(), arms[0], arms[1]];
    let is_upper = |bone| rig.bones.lineage(bone).any(|it| tops.contains(&Some(it)));
    (0..rig.bones.len()).map(is_upper).collect()
}

/// What one character's moves remember from frame to frame.
pub struct Moves {
    /// Each bone above the hips, with the side of the arm that it belongs to.
    upper: Vec<(usize, Option<Side>)>,
    /// The last pose that was shown, and the one in which an item last changed hands. Either may be empty.
    last: Vec<BonePose>,
    from: Vec<BonePose>,
    /// Working space.
    other: Vec<BonePose>,
    is_behind: bool,
    /// Whether each hand is over its shoulder, in `last` and in `from`. Indexed by `Side`.
    is_over_shoulder: [bool; 2],
    was_over_shoulder: [bool; 2],
}

impl Moves {
    pub fn new(rig: &Rig) -> Self {
        let mask = upper_body_mask(rig);
        let upper = (0..mask.len()).filter(|&bone| mask[bone]);
        Self {
            upper: upper.map(|bone| (bone, rig.arm_side_of(bone))).collect(),
            last: Vec::new(),
            from: Vec::new(),
            other: Vec::new(),
            is_behind: false,
            is_over_shoulder: [false; 2],
            was_over_shoulder: [false; 2],
        }
    }

    /// An item has changed hands, so the body starts again from where it is.
    pub fn restart(&mut self) {
        self.from.clone_from(&self.last);
        self.was_over_shoulder = self.is_over_shoulder;
    }

    /// Whether a hand was too slow for its clock, and has yet to catch up.
    pub fn is_behind(&self) -> bool {
        self.is_behind
    }

    /// Returns the pose to show.
    pub fn run(&mut self, poses: &Poses) -> &[BonePose] {
        let lift_of = |side: Side| poses.arms[side as usize].map(|arm| smoothstep(arm.lift));
        let lifts = Side::BOTH.into_iter().filter_map(lift_of);
        let trunk = lifts.reduce(f32::max).unwrap_or(1.0);
        let mut pose = std::mem::take(&mut self.other);
        poses.held.clone_into(&mut pose);
        for &(bone, side) in &self.upper {
            // A supporting hand comes late, or it would wait in the air for the item.
            let weight = side.map_or(trunk, |side| lift_of(side).unwrap_or(trunk * trunk));
            pose[bone] = poses.own[bone].lerp(&poses.held[bone], weight);
        }
        let arms = Side::BOTH.map(|side| Some((side, poses.arms[side as usize]?)));
        let fetches = arms.map(|arm| arm.and_then(|(side, arm)| Some((side, arm, arm.fetch?))));
        for (side, _, fetch) in fetches.into_iter().flatten() {
            fetch.turn_trunk(poses, side, &mut pose, (1.0 - trunk) * poses.weight);
        }
        for (side, arm, fetch) in fetches.into_iter().flatten() {
            if arm.lift < 1.0 {
                fetch.bend_arm(poses, side, &mut pose, smoothstep(arm.lift));
                catch(poses, side.other(), &mut pose, arm.lift);
            }
        }
        let ends_over = fetches.map(|it| {
            it.is_some_and(|(_, arm, fetch)| {
                fetch.approach == Approach::OverShoulder && arm.lift < 0.5
            })
        });
        if poses.reach < 1.0 {
            self.come_from_start(poses, &mut pose, ends_over);
        }
        self.is_over_shoulder = if poses.reach < 0.5 {
            self.was_over_shoulder
        } else {
            ends_over
        };
        for (side, arm) in arms.into_iter().flatten() {
            let Some((clip, at)) = arm.clip else { continue };
            let weight = smoothstep(at.min(1.0 - at) / CLIP_FADE) * poses.weight;
            let busy = arms[side.other() as usize].map(|(other, _)| other);
            self.blend(&mut pose, clip, weight, busy);
        }
        self.limit_speed(poses, &mut pose);
        self.other = std::mem::replace(&mut self.last, pose);
        &self.last
    }

    /// Blends from the pose in which an item last changed hands. A hand that goes over its shoulder,
    /// or comes back, passes in front of it: the shortest way would wrench the arm behind the back.
    fn come_from_start(&self, poses: &Poses, pose: &mut [BonePose], ends_over: [bool; 2]) {
        let from = if self.from.is_empty() {
            poses.own
        } else {
            &self.from
        };
        let along = smoothstep(poses.reach);
        let passes = Side::BOTH
            .map(|side| ends_over[side as usize] != self.was_over_shoulder[side as usize]);
        let mut raised = Vec::new();
        for side in Side::BOTH.into_iter().filter(|&side| passes[side as usize]) {
            if raised.is_empty() {
                raised.extend_from_slice(if ends_over[side as usize] { pose } else { from });
            }
            raise_in_front(poses, side, &mut raised);
        }
        for &(bone, side) in &self.upper {
            let (mut start, mut end) = (from[bone], pose[bone]);
            if side.is_some_and(|side| passes[side as usize]) {
                (start, end) = (
                    start.lerp(&raised[bone], along),
                    raised[bone].lerp(&end, along),
                );
            }
            pose[bone] = start.lerp(&end, along);
        }
    }

    /// Moves the upper body towards `to`, apart from the arm on the `spared` side.
    fn blend(&self, pose: &mut [BonePose], to: &[BonePose], weight: f32, spared: Option<Side>) {
        for &(bone, side) in &self.upper {
            if side.is_none() || side != spared {
                pose[bone] = pose[bone].lerp(&to[bone], weight);
            }
        }
    }

    /// Holds the pose back towards the last one as far as it takes. A short draw then cuts its corner.
    fn limit_speed(&mut self, poses: &Poses, pose: &mut [BonePose]) {
        const TRIES: u8 = 6;
        let last = match &self.last[..] {
            [] if poses.reach < 1.0 => poses.own,
            [] => poses.held,
            last => last,
        };
        let hands = |pose: &[BonePose]| {
            Side::BOTH.map(|side| poses.rig.arm(side).map(|arm| wrist(poses.rig, &arm, pose)))
        };
        let before = hands(last);
        let step_of = |pose: &[BonePose]| {
            let pairs = hands(pose).into_iter().zip(before);
            let steps = pairs.filter_map(|(now, before)| Some(now?.distance(before?)));
            steps.fold(0.0, f32::max)
        };
        let mut tries = 0;
        while tries < TRIES && step_of(pose) > poses.max_step {
            let kept = 0.98 * poses.max_step / step_of(pose);
            self.blend(pose, last, 1.0 - kept, None);
            tries += 1;
        }
        self.is_behind = tries > 0;
    }
}

/// A direction given for the right side of the body, in skeleton space.
fn on_side(poses: &Poses, side: Side, direction: Vec3) -> Vec3 {
    let sign = if side == Side::Left { -1.0 } else { 1.0 };
    skeleton_from_body(poses.axes) * direction.with_x(direction.x * sign)
}

/// Brings a supporting hand to the item while the other hand is still lifting it.
fn catch(poses: &Poses, side: Side, pose: &mut [BonePose], lift: f32) {
    let bones = &poses.rig.bones;
    let (Some(arm), Some(main)) = (poses.rig.arm(side), poses.rig.arm(side.other())) else {
        return;
    };
    // A hold leaves the elbow of a free arm as it is.
    let is_free = poses.held[arm.lower].rotation == poses.own[arm.lower].rotation;
    let weight = smoothstep((lift - CATCH[0]) / (CATCH[1] - CATCH[0])) * poses.weight;
    if is_free || weight <= 0.0 || poses.arms[side as usize].is_some() {
        return;
    }
    let [now, held] = [&*pose, poses.held].map(|pose| {
        let hand = bones.global(pose, main.last());
        Rigid::new(hand.position, hand.rotation)
    });
    let (moved, hand) = (now * held.inverse(), bones.global(poses.held, arm.last()));
    let reach = Reach {
        position: moved * (hand * arm.tip),
        rotation: Some(moved.rotation * hand.rotation),
        bend: None,
        weight,
    };
    reach.apply(bones, &arm, pose);
}

fn raise_in_front(poses: &Poses, side: Side, pose: &mut [BonePose]) {
    let bones = &poses.rig.bones;
    let Some(arm) = poses.rig.arm(side) else {
        return;
    };
    let [shoulder, elbow] = [arm.upper, arm.lower].map(|bone| bones.global(pose, bone).position);
    let reach = Reach {
        position: shoulder
            + on_side(poses, side, Vec3::new(0.5, 0.1, -0.45)) * shoulder.distance(elbow),
        rotation: None,
        bend: Some(on_side(poses, side, Vec3::new(0.3, -1.0, -0.2))),
        weight: poses.weight,
    };
    reach.apply(bones, &arm, pose);
}

/// `axis` is in skeleton space.
fn turn_bone(rig: &Rig, pose: &mut [BonePose], bone: usize, axis: Vec3, angle: f32) {
    let axis = rig.bones.parent_global(pose, bone).rotation.inverse() * axis;
    let turn = Quat::from_axis_angle(axis.normalize_or(Vec3::Y), angle);
    pose[bone].rotation = (turn * pose[bone].rotation).normalize();
}

fn wrist(rig: &Rig, arm: &Limb, pose: &[BonePose]) -> Vec3 {
    rig.bones.global(pose, arm.last()) * arm.tip
}

impl Fetch {
    /// How the holster's bone has moved from its rest, in skeleton space.
    fn moved(&self, rig: &Rig, pose: &[BonePose]) -> Rigid {
        let [now, rest] = [
            rig.bones.global(pose, self.bone),
            rig.bones.global_rest(self.bone),
        ]
        .map(|it| Rigid::new(it.position, it.rotation));
        now * rest.inverse()
    }

    /// The chest turns and leans to help the hand. The head keeps looking ahead, and ducks aside
    /// from what comes over the shoulder.
    fn turn_trunk(&self, poses: &Poses, side: Side, pose: &mut [BonePose], weight: f32) {
        // For a right hand, in radians: the turn to the left, the lean to the right and the head's.
        let [turn, lean, tilt] = match self.approach {
            Approach::Across => [0.45, -0.05, 0.0],
            Approach::Down => [-0.2, 0.1, -0.05],
            Approach::OverShoulder => [-0.35, -0.15, -0.22],
            Approach::RoundSide => [-0.3, 0.0, 0.0],
            Approach::Sling => [-0.55, 0.12, -0.05],
        }
        .map(|angle| weight * if side == Side::Left { -angle } else { angle });
        let (rig, count) = (poses.rig, poses.rig.spine.len() as f32);
        let spine = rig
            .spine
            .iter()
            .map(|&bone| (bone, turn / count, lean / count));
        for (bone, turn, lean) in spine.chain(rig.head.map(|head| (head, -0.7 * turn, tilt))) {
            turn_bone(rig, pose, bone, poses.axes.up, turn);
            turn_bone(rig, pose, bone, poses.axes.forward, lean);
        }
    }

    /// Puts the arm `lift` of the way from the holster to the held pose, with the fingers closed.
    fn bend_arm(&self, poses: &Poses, side: Side, pose: &mut [BonePose], lift: f32) {
        let rig = poses.rig;
        let Some(arm) = rig.arm(side) else { return };
        let elbow = match self.approach {
            Approach::RoundSide => Vec3::new(0.6, 0.5, 1.0),
            Approach::Sling => Vec3::new(1.0, -0.2, 0.6),
            Approach::OverShoulder => Vec3::new(0.6, 0.5, -0.7),
            Approach::Down => Vec3::new(0.45, 0.0, 1.0),
            Approach::Across => Vec3::new(0.6, -0.5, -0.7),
        };
        let moved = self.moved(rig, pose);
        let target = moved * self.rest_from_wrist;
        // The held arm is bent at its elbow's hinge already, which a hanging one may not be.
        let in_arm = |bone: &usize| rig.bones.is_within(*bone, arm.upper);
        for bone in (0..pose.len()).filter(in_arm) {
            pose[bone] = poses.held[bone];
        }
        let reach = Reach {
            position: target.position,
            rotation: Some(target.rotation),
            bend: Some(moved.rotation * on_side(poses, side, elbow)),
            weight: poses.weight,
        };
        reach.apply(&rig.bones, &arm, pose);
        if let Some(hand) = arm.end {
            let rest = rig.bones.rest()[hand].rotation;
            let turned = rest.rotate_towards(pose[hand].rotation, MAX_WRIST_TURN);
            pose[hand].rotation = pose[hand].rotation.slerp(turned, poses.weight);
        }
        for bone in [arm.upper, arm.lower].into_iter().chain(arm.end) {
            pose[bone] = pose[bone].lerp(&poses.held[bone], lift);
        }
        // The shortest way from the back leads a long item through the head, or through a stout trunk.
        let widest = match self.approach {
            Approach::OverShoulder => SWING_OUT,
            Approach::RoundSide => -SWING_OUT,
            Approach::Sling => -0.75 * SWING_OUT,
            Approach::Down | Approach::Across => return,
        };
        let early = lift.powf(0.7);
        let angle = widest * 4.0 * early * (1.0 - early) * poses.weight;
        let angle = if side == Side::Left { -angle } else { angle };
        let axis = moved.rotation * poses.axes.forward;
        turn_bone(rig, pose, arm.upper, axis, angle);
    }
}
