//! An arm or a leg: where its end goes, and the way that its elbow or knee points.

use std::f32::consts::PI;

use glam::{Quat, Vec3};

use super::super::curve::{heading, mix, near, outward};
use super::super::tracks::Build;
use super::{HandStance, Stance};
use crate::mount::clip::frame;
use crate::pose::{Limb, shortest_turn, turn_by};
use crate::rigid::smoothstep;

/// From a joint to its skin, in lengths of its limb.
const FLESH: f32 = 0.075;
/// How far a wrist bends and twists, and a collar bone turns, in radians.
const WRIST_BEND: f32 = 1.15;
const WRIST_TWIST: f32 = 2.0;
const SHRUG: f32 = 0.42;

pub struct Chain {
    pub limb: Limb,
    side: usize,
    lengths: [f32; 2],
    /// Takes each half from a frame along it, with +Y on the hinge, to its bone's own axes.
    from_hinge: [Quat; 2],
}

/// How an arm's hand lies at rest.
#[derive(Clone, Copy)]
pub struct Palm {
    /// Takes a frame along the fingers, with +Y out of the palm, to the hand bone's own axes.
    pub from_palm: Quat,
    /// The hand's rotation in the forearm's frame.
    pub in_forearm: Quat,
}

impl Chain {
    /// `rotations` are the two bones' at rest, when the limb folds towards `flex`.
    pub fn new(
        limb: Limb,
        side: usize,
        [root, middle, end]: [Vec3; 3],
        rotations: [Quat; 2],
        flex: Vec3,
    ) -> Option<Self> {
        let halves = [middle - root, end - middle];
        let hinge = halves[0].cross(flex).try_normalize()?;
        halves
            .iter()
            .all(|half| half.length() > 1e-3)
            .then(|| Self {
                limb,
                side,
                lengths: halves.map(Vec3::length),
                from_hinge: [0, 1].map(|half| {
                    frame(halves[half].normalize_or(Vec3::Y), hinge).inverse() * rotations[half]
                }),
            })
    }

    pub fn length(&self) -> f32 {
        self.lengths[0] + self.lengths[1]
    }

    /// How far the joint is turned out from `usual`, when the upper bone has that rotation.
    pub fn turned_out(&self, upper: Quat, along: Vec3, usual: Vec3) -> f32 {
        let bend = along.cross(upper * self.from_hinge[0].inverse() * Vec3::Y);
        usual.cross(bend).dot(along).atan2(usual.dot(bend)) * outward(self.side)
    }

    /// Where a knee points when its leg has swung to `along` with no twist: between the pelvis's
    /// heading and its foot's.
    pub fn usual_knee(turn: Quat, foot_yaw: f32, along: Vec3) -> Vec3 {
        let apart = near(foot_yaw - heading(turn * Vec3::NEG_Z), 0.0);
        let facing = turn * Quat::from_rotation_y(0.6 * apart.sin());
        let (from, bend) = (Vec3::new(0.0, -0.94, -0.342), Vec3::new(0.0, 0.342, -0.94));
        shortest_turn(facing * from, along) * facing * bend
    }

    pub fn usual_elbow(&self, turn: Quat, along: Vec3) -> Vec3 {
        let bend = Vec3::new(0.5 * outward(self.side), -0.693, 0.52);
        shortest_turn(turn * Vec3::new(0.0, -0.6, -0.8), along) * turn * bend
    }

    /// The rotations of the thigh and the shin, for a hip joint at `root`.
    pub fn leg(&self, stance: &Stance, root: Vec3) -> [Quat; 2] {
        let foot = &stance.feet[self.side];
        let (mut ankle, free) = (foot.ankle.at, (4.0 * foot.looseness).min(1.0));
        // A free foot passes under the hip and not through it, which would whip the knee round.
        let aside = (ankle - root).with_y(0.0).length_squared() / self.length();
        ankle.y -= (ankle.y - root.y + 0.3 * self.length() - 2.2 * aside).max(0.0) * free;
        if let Some((solid, firmness)) = stance.solid {
            let reached = root + (ankle - root).clamp_length_max(self.length());
            let shift = solid.outside(reached, FLESH * self.length()) - reached;
            ankle += shift * firmness * free;
        }
        let (along, distance) = direction(ankle - root);
        // A leg that bears nothing never locks its knee.
        let reach = [0.94, 0.992].map(|loose| mix(0.9995, loose, foot.looseness));
        let distance = self.within_reach(distance, reach);
        let bend = Quat::from_axis_angle(along, outward(self.side) * foot.knee_out)
            * Self::usual_knee(stance.turn, foot.ankle.yaw, along);
        self.halves(
            along,
            distance,
            self.aside(stance, root, along, distance, bend),
        )
    }

    /// Swivels the limb about its own line until its middle joint is out of the stance's solid.
    fn aside(
        &self,
        stance: &Stance,
        root: Vec3,
        along: Vec3,
        distance: f32,
        mut bend: Vec3,
    ) -> Vec3 {
        let Some((solid, firmness)) = stance.solid else {
            return bend;
        };
        let (ahead, aside) = self.middle(distance);
        for _ in 0..4 {
            // The joint, and a point of the upper half near it.
            let of_point = |share: f32| {
                let (clearance, out) =
                    solid.clearance(root + (along * ahead + bend * aside) * share);
                let depth = (FLESH * self.length() * share - clearance).max(0.0);
                // Damped, so that a swivel which would hardly help is hardly made.
                let gain = along.cross(bend).dot(out) * aside * share;
                depth * gain / (gain * gain + (0.14 * self.length()).powi(2))
            };
            let angle = of_point(1.0) + of_point(0.6);
            if angle == 0.0 {
                break;
            }
            bend = Quat::from_axis_angle(along, firmness * angle.clamp(-0.4, 0.4)) * bend;
        }
        bend
    }

    /// The turn of a collar bone that runs along `collar` to a shoulder at `shoulder`. The shoulder
    /// follows a long reach, rises with a raised hand, and swings a little with a hanging one.
    pub fn shrug(&self, stance: &Stance, shoulder: Vec3, collar: Vec3) -> Quat {
        let (hand, length) = (&stance.hands[self.side], self.length());
        let (along, distance) = direction(hand.place - shoulder);
        let stretch = smoothstep((distance / length - 0.7) / 0.5);
        let raised = smoothstep(along.y + 0.35);
        let held = along.with_y(along.y.max(-0.3)) * 0.15 * stretch + Vec3::Y * 0.09 * raised;
        let free = stance.turn * Vec3::new(0.0, -0.012, -0.07 * hand.swing);
        let shift = free.lerp(held, hand.grip) * length;
        let axis = collar.cross(shift) / collar.length_squared().max(1e-8);
        turn_by(axis.clamp_length_max(SHRUG))
    }

    /// From the shoulder to the wrist of an arm that hangs or swings.
    fn hanging(&self, hand: &HandStance, build: &Build) -> Vec3 {
        // Arms hang wider beside a stout body.
        let spread = (build.hip / build.leg).clamp(0.13, 0.45) * outward(self.side);
        let upper = 0.8 * hand.swing + 0.3 * hand.swing.min(0.0) - 0.08 - 0.22 * hand.fold;
        let lower = upper + 0.36 + 0.8 * hand.swing.max(-0.1) + hand.fold;
        let half =
            |angle: f32, spread: f32| Vec3::new(spread, -angle.cos(), -angle.sin()).normalize();
        half(upper, 1.25 * spread) * self.lengths[0]
            + half(lower, spread * (0.8 - 0.7 * hand.fold - hand.swing)) * self.lengths[1]
    }

    /// The rotations of the upper arm and the forearm, for a shoulder at `root`.
    pub fn arm(&self, stance: &Stance, root: Vec3, build: &Build) -> [Quat; 2] {
        let (hand, out, length) = (&stance.hands[self.side], outward(self.side), self.length());
        let held = (hand.place - root).clamp_length_max(1.1 * length);
        // The hand bows outwards on its way, so that it passes the body and not the shoulder, and
        // comes down on what it is laid on.
        let bow = Vec3::new(0.25 * out, 0.6 * (-hand.palm.y).max(0.0), -0.4)
            * length
            * hand.grip
            * (1.0 - hand.grip);
        let wanted =
            (stance.turn * self.hanging(hand, build)).lerp(held, hand.grip) + stance.turn * bow;
        let cramped = (0.42 * length - wanted.length()).max(0.0);
        let mut wanted = wanted + stance.turn * Vec3::new(0.5 * out, -0.6, -0.6) * cramped;
        if let Some((solid, firmness)) = stance.solid {
            // A hand that falls short of its hold must not end inside either, so this goes by its reach.
            for _ in 0..2 {
                let wrist = root + wanted.clamp_length_max(length);
                wanted += (solid.outside(wrist, FLESH * length) - wrist) * firmness;
            }
        }
        let (along, distance) = direction(wanted);
        let distance = self.within_reach(distance, [0.955, 0.995]);
        let bend = Quat::from_axis_angle(along, out * hand.elbow_out)
            * self.usual_elbow(stance.turn, along);
        self.halves(
            along,
            distance,
            self.aside(stance, root, along, distance, bend),
        )
    }

    /// The forearm with its share of the hand's roll, and the hand aimed as far as a wrist goes.
    pub fn aimed(&self, stance: &Stance, lower: Quat, palm: Palm) -> [Quat; 2] {
        let (hand, neutral) = (&stance.hands[self.side], lower * palm.in_forearm);
        let forearm = lower * self.from_hinge[1].inverse() * Vec3::Z;
        let facing = hand.palm.normalize_or(Vec3::NEG_Y);
        let loose = (1.0 - hand.fingers.length()).max(0.0);
        let fingers = hand.fingers + (forearm + stance.turn * Vec3::NEG_Z * 0.35) * loose;
        let fingers = fingers - facing * fingers.dot(facing) * 0.85;
        let turn =
            frame(fingers.normalize_or(forearm), facing) * palm.from_palm * neutral.inverse();
        let swing = shortest_turn(forearm, turn * forearm);
        let twist = swing.inverse() * turn;
        let twist = near(2.0 * twist.xyz().dot(forearm).atan2(twist.w), 0.0);
        // Towards a half turn the twist eases off, so that the wrist never snaps the other way.
        let most = WRIST_TWIST * ((PI - twist.abs()) / (PI - WRIST_TWIST)).min(1.0);
        let twist = forearm * twist.abs().min(most).copysign(twist);
        let bent = turn_by(swing.to_scaled_axis().clamp_length_max(WRIST_BEND));
        [
            turn_by(twist * 0.5 * hand.aim) * lower,
            bent * turn_by(twist) * neutral,
        ]
    }

    /// Past the first share of its length, the limb straightens ever more slowly towards the second.
    fn within_reach(&self, distance: f32, shares: [f32; 2]) -> f32 {
        let [soft, most] = shares.map(|share| share * self.length());
        let give = (most - soft).max(1e-6);
        let eased = soft + give * (1.0 - (-(distance - soft).max(0.0) / give).exp());
        let least = (self.lengths[0] - self.lengths[1]).abs() + 0.05 * self.length();
        distance.min(eased).max(least)
    }

    /// How far along the limb's line the middle joint is, and how far off it.
    fn middle(&self, distance: f32) -> (f32, f32) {
        let [upper, lower] = self.lengths;
        let ahead = (upper * upper - lower * lower + distance * distance) / (2.0 * distance);
        (ahead, (upper * upper - ahead * ahead).max(0.0).sqrt())
    }

    fn halves(&self, along: Vec3, distance: f32, bend: Vec3) -> [Quat; 2] {
        let (ahead, aside) = self.middle(distance);
        let (middle, hinge) = (along * ahead + bend * aside, bend.cross(along));
        let halves = [middle, along * distance - middle];
        [0, 1].map(|half| frame(halves[half].normalize_or(along), hinge) * self.from_hinge[half])
    }
}

fn direction(offset: Vec3) -> (Vec3, f32) {
    match offset.length() {
        length if length > 1e-4 && length.is_finite() => (offset / length, length),
        _ => (Vec3::NEG_Y, 0.0),
    }
}
