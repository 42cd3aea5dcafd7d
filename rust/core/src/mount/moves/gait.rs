//! A walk with no clip, stepped each frame from how the rider really moves over its floor.
//!
//! Everything is kept in the rider's present feet frame, so a planted foot is carried backwards by
//! exactly what the rider has moved.

mod stride;
#[cfg(test)]
mod tests;

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Quat, Vec3};

use self::stride::{Foot, Pace};
use super::body_solver::{BodySolver, FootStance, HandStance, Stance, in_body};
use super::curve::{Spot, heading, mix, outward};
use crate::mount::clip::SolvedPosture;
use crate::pose::{BonePose, Pose, Rig};
use crate::rigid::{Rigid, smoothstep};

/// Faster than this, in metres a second, the rider has been teleported and has not walked.
const TELEPORT: f32 = 30.0;
/// A longer frame is taken in parts of this many seconds.
const LONGEST_FRAME: f32 = 1.0 / 25.0;
/// How far a walker's fingers are closed.
const RELAXED: f32 = 0.3;

pub struct Gait {
    solver: BodySolver,
    pose: SolvedPosture,
    globals: Vec<BonePose>,
    feet: [Foot; 2],
    /// The left foot lifts at 0, and the right one at 1. `None` while standing.
    phase: Option<f32>,
    /// The phase that the body last moved to, which outlasts the steps.
    beat: f32,
    velocity: Vec3,
    acceleration: Vec3,
    /// To the left, in radians a second.
    turn_rate: f32,
    /// From 0 for standing to 1 for stepping.
    activity: f32,
    /// How far the left foot is behind the right, in leg lengths, as the arms follow it.
    arm_swing: f32,
    /// How far the hips are lowered so that the legs reach.
    sink: f32,
}

/// The share of the way that something goes in `seconds`, if it lags by `lag` seconds.
fn catch_up(seconds: f32, lag: f32) -> f32 {
    1.0 - (-seconds / lag).exp()
}

impl Gait {
    /// `animated` is every bone's local pose now, so that the feet start where they stand. `None`
    /// for a rig that is not a humanoid, or that does not face the way of its feet frame.
    pub fn new(
        rig: &Rig,
        feet_from_skeleton: &Affine3A,
        animated: Option<Vec<BonePose>>,
    ) -> Option<Self> {
        let solver = BodySolver::new(rig, BonePose::from_affine(feet_from_skeleton))?;
        let build = solver.build;
        let marks = animated
            .filter(|bones| bones.len() == rig.bones.len())
            .map(|bones| {
                solver
                    .measure(rig, &in_body(rig, bones), BonePose::IDENTITY)
                    .0
            });
        let feet = [0, 1].map(|side| {
            let home = Pace::new(&build, Vec3::ZERO, 0.0).landing(side, 0.0);
            let found = marks
                .map(|marks| marks.feet[side])
                .filter(|foot| foot.at.distance(home.at) < 0.5 * build.leg && foot.yaw.abs() < 1.2);
            Foot::planted(found.map_or(home, |foot| Spot::new(foot.at.with_y(home.at.y), foot.yaw)))
        });
        let mut gait = Self {
            pose: solver.posture.clone(),
            globals: Vec::new(),
            solver,
            feet,
            phase: None,
            beat: 0.0,
            velocity: Vec3::ZERO,
            acceleration: Vec3::ZERO,
            turn_rate: 0.0,
            activity: 0.0,
            arm_swing: 0.0,
            sink: 0.0,
        };
        gait.show(0.0);
        Some(gait)
    }

    /// `moved` is the feet frame now, in the feet frame of `seconds` ago, with the floor held still.
    pub fn step(&mut self, moved: Rigid, seconds: f32) -> &SolvedPosture {
        if seconds > 0.0 && seconds.is_finite() {
            let is_walked =
                moved.is_finite() && moved.position.length() < TELEPORT * seconds.max(0.02);
            let (shift, turn) = if is_walked {
                (moved.position, heading(moved.rotation * Vec3::NEG_Z))
            } else {
                (self.velocity * seconds.min(1.0), 0.0)
            };
            let seconds = seconds.max(1e-5);
            let parts = (seconds / LONGEST_FRAME).ceil().min(8.0);
            for part in 0..parts as usize {
                let shift = Quat::from_rotation_y(-turn * part as f32 / parts) * shift / parts;
                self.advance(shift, turn / parts, seconds / parts);
            }
            self.show(seconds);
        }
        &self.pose
    }

    pub fn pose(&self) -> &SolvedPosture {
        &self.pose
    }

    /// Both feet are down, and neither needs to move.
    pub fn is_still(&self) -> bool {
        self.phase.is_none()
    }

    /// Curls the fingers a little, from how a skeleton's pose has them.
    pub fn relax_fingers<P: Pose + ?Sized>(&self, pose: &mut P, weight: f32) {
        let amount = mix(RELAXED, 0.75, self.pace().run) * weight;
        self.solver.close_fingers(pose, [amount; 2]);
    }

    fn pace(&self) -> Pace {
        Pace::new(&self.solver.build, self.velocity, self.turn_rate)
    }

    fn advance(&mut self, shift: Vec3, turn: f32, seconds: f32) {
        let back = Quat::from_rotation_y(-turn);
        let before = back * self.velocity;
        self.velocity = before.lerp(back * shift / seconds, catch_up(seconds, 0.05));
        self.acceleration = (back * self.acceleration).lerp(
            ((self.velocity - before) / seconds).clamp_length_max(8.0),
            catch_up(seconds, 0.14),
        );
        self.turn_rate = mix(self.turn_rate, turn / seconds, catch_up(seconds, 0.07));
        for foot in &mut self.feet {
            foot.leave_behind(shift, turn);
        }
        let pace = self.pace();
        match self.phase {
            Some(phase) => self.keep_stepping(phase, &pace, seconds),
            None => self.start_if_needed(&pace),
        }
        for (side, foot) in self.feet.iter_mut().enumerate() {
            foot.keep_within_reach(side, &pace);
        }
        let is_stepping = f32::from(self.phase.is_some());
        self.activity = mix(self.activity, is_stepping, catch_up(seconds, 0.12));
    }

    /// The foot that is further from where it should be goes first.
    fn start_if_needed(&mut self, pace: &Pace) {
        let astray = [0, 1].map(|side| self.feet[side].astray(pace.landing(side, 0.15), pace));
        if pace.is_moving() || astray[0].max(astray[1]) > 0.42 {
            let first = usize::from(astray[1] > astray[0]);
            self.feet[first].lift(pace);
            self.phase = Some(first as f32);
        }
    }

    fn keep_stepping(&mut self, phase: f32, pace: &Pace, seconds: f32) {
        // The steps quicken when the foot that lifts next would otherwise be left behind.
        let next = 1 - phase as usize;
        let needed = (1.0 - phase.fract()) / self.feet[next].seconds_to_spare(next, pace);
        let cadence = needed.max(pace.cadence).min(1.8 * pace.cadence);
        let steps = (cadence * seconds).min(0.9);
        for (side, foot) in self.feet.iter_mut().enumerate() {
            foot.advance(side, steps, cadence, pace);
        }
        let is_placed = |side: usize| {
            !pace.is_moving() && self.feet[side].astray(pace.landing(side, 0.0), pace) < 0.14
        };
        let is_over = self.feet.iter().all(Foot::is_planted) && is_placed(0) && is_placed(1);
        if phase.fract() + steps >= 1.0 && !is_placed(next) {
            self.feet[next].lift(pace);
        }
        self.beat = (phase + steps) % 2.0;
        self.phase = (!is_over).then_some(self.beat);
    }

    fn show(&mut self, seconds: f32) {
        let (pace, leg) = (self.pace(), self.solver.build.leg);
        let feet = self.feet.each_ref().map(|foot| foot.stance(&pace));
        let stride = ((feet[0].ankle.at.z - feet[1].ankle.at.z) / leg).clamp(-1.0, 1.0);
        self.arm_swing = mix(
            self.arm_swing,
            stride * self.activity,
            catch_up(seconds, 0.045),
        );
        let mut stance = self.stance(&pace, feet, stride * self.activity);
        // The hips drop at once to a foot that needs it, and come back up gently.
        let needed = self.shortfall(&stance);
        self.sink = mix(
            self.sink,
            needed,
            catch_up(seconds, 0.06 + 0.35 * pace.steepness()),
        )
        .max(needed);
        stance.hips.y -= self.sink;
        for (bone, pose) in &mut self.pose.bones {
            *pose = self.solver.standing[*bone];
        }
        let bones = &mut self.pose.bones;
        (self.solver).solve(&stance, BonePose::IDENTITY, bones, &mut self.globals);
    }

    fn stance(&self, pace: &Pace, feet: [FootStance; 2], stride: f32) -> Stance {
        let (build, run, effort) = (&self.solver.build, pace.run, pace.effort());
        // A walker is highest over the standing foot, and a runner in the air.
        let rise = (TAU * (self.beat - mix(0.42, 0.1, run))).cos();
        let bob = mix(0.025 * effort * effort, 0.032, run);
        let height = 0.993 - self.activity * (0.002 + 0.22 * pace.steepness() + bob * (1.0 - rise));
        // The weight goes over the right foot while the left one is up.
        let sway = (PI * (self.beat + 0.05)).sin() * self.activity;
        let drop = (PI * (self.beat + 0.25)).sin() * self.activity * mix(0.03, 0.07, effort);
        let aside = sway * build.hip * mix(0.32, 0.16, effort);
        let turning = (self.turn_rate * 0.16).tanh();
        let forwards =
            0.02 + 0.055 * effort * pace.ahead + 0.12 * run - 0.016 * self.acceleration.z;
        Stance {
            hips: Vec3::new(aside, build.ankle + height * build.leg, 0.0),
            turn: Quat::IDENTITY,
            lean: [
                forwards,
                0.016 * self.acceleration.x
                    + 0.012 * sway
                    + 0.25 * sway * (build.hip / build.leg - 0.15).clamp(0.0, 0.4),
            ],
            curl: -0.015 * rise * effort * self.activity,
            twist: 0.25 * turning - mix(0.17, 0.24, run) * self.arm_swing,
            swivel: [0.15 * stride, drop],
            look: [0.5 * turning + mix(0.15, 0.22, run) * self.arm_swing, 0.03],
            feet,
            hands: [0, 1].map(|side| HandStance {
                swing: -mix(0.45, 0.6, run) * self.arm_swing * outward(side) - 0.07 * effort,
                fold: (0.15 * effort + 1.15 * run) * self.activity,
                elbow_out: -0.25 * effort - 0.3 * run,
                ..HandStance::default()
            }),
            ..Stance::default()
        }
    }

    /// How far the hips have to drop for the legs to reach the feet that are down, or nearly so.
    fn shortfall(&self, stance: &Stance) -> f32 {
        let (build, pelvis) = (&self.solver.build, stance.pelvis());
        let of_side = |side: usize| {
            let joint = stance.hips + pelvis * Vec3::X * outward(side) * build.hip;
            let leg = joint - stance.feet[side].ankle.at;
            let upright = (0.995 * build.leg).powi(2) - leg.with_y(0.0).length_squared();
            let bearing = self.feet[side]
                .swung()
                .map_or(1.0, |share| smoothstep((share - 0.4) / 0.6));
            (leg.y - upright.max(0.0).sqrt()).clamp(0.0, 0.35 * build.leg) * bearing
        };
        of_side(0).max(of_side(1))
    }
}
