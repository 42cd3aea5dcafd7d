//! One move on one rig: its bones at any moment.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};

use super::body_solver::{BodySolver, FootStance, HandStance, Stance, in_body};
use super::curve::{Spot, outward};
use super::plan::{MovePlan, Stage, tilt};
use super::tracks::{Marks, MoveTracks};
use super::{HANDOVER, STANDING_FADE};
use crate::mount::Kind;
use crate::mount::clip::{LimbTargets, SolvedPosture};
use crate::pose::{BonePose, Rig, Side, turn_by};
use crate::rigid::{Rigid, smoothstep};

/// How often the hips are checked against the legs' reach, in a second.
const CHECKS: f32 = 40.0;

/// The hips are held to about this speed, in metres a second.
const FASTEST: f32 = 2.5;

/// The pose at one end of a move.
#[derive(Clone, Debug, Default)]
pub struct EndPose {
    /// Every bone's local pose: the game's own animation on foot, and the clip or posture in a
    /// seat. `None` stands at ease.
    pub bones: Option<Vec<BonePose>>,
    /// A seat's limb targets in the frame of the route's seat, in the order of `Extremity::ALL`.
    pub targets: [Option<Rigid>; 4],
}

/// Where the things that a hand follows are now, in the seat's frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct Surroundings {
    pub handle: Option<Vec3>,
    /// The occupant's [`holds`](MoveAnimation::holds).
    pub occupant: Option<[Vec3; 2]>,
}

struct End {
    pose: Vec<BonePose>,
    turned_out: [f32; 4],
    tilt: Quat,
    is_seated: bool,
    /// The game's own animation shows at this end.
    is_bare: bool,
}

pub struct MoveAnimation {
    plan: Arc<MovePlan>,
    solver: BodySolver,
    tracks: MoveTracks,
    ends: [End; 2],
    /// How far the hips give way so that planted feet stay planted, at each check.
    give: Vec<Vec3>,
    pose: SolvedPosture,
    globals: Vec<BonePose>,
    /// Where the near shoulder and elbow are in `globals`.
    near_arm: Option<[usize; 2]>,
}

fn frame_of(place: Rigid) -> BonePose {
    BonePose::new(place.position, place.rotation)
}

#[allow(clippy::needless_update)]
impl MoveAnimation {
    /// `None` for a rig that is not a humanoid, or that does not face the way of its feet frame.
    pub fn new(
        plan: Arc<MovePlan>,
        rig: &Rig,
        feet_from_skeleton: &Affine3A,
        poses: [EndPose; 2],
    ) -> Option<Self> {
        let solver = BodySolver::new(rig, BonePose::from_affine(feet_from_skeleton))?;
        let end = |at: usize, EndPose { bones, targets }| {
            let is_seated = plan.transition != [Kind::Enter, Kind::Exit][at];
            let (place, bones) = (
                plan.ends[at],
                bones.filter(|bones| bones.len() == rig.bones.len()),
            );
            let is_bare = !is_seated || bones.is_none();
            let mut pose = bones.unwrap_or_else(|| solver.posture.whole(rig));
            let skeleton_from_seat =
                ((plan.seat_from_level() * place).to_affine() * *feet_from_skeleton).inverse();
            let targets = targets.map(|target| {
                Some((
                    Rigid::from_affine(&(skeleton_from_seat * target?.to_affine()))?,
                    1.0,
                ))
            });
            LimbTargets {
                targets,
                may_lean: true,
            }
            .apply(rig, &mut pose[..]);
            let pose = in_body(rig, pose);
            let (mut marks, turned_out) = solver.measure(rig, &pose, frame_of(place));
            if !is_seated {
                marks = on_the_ground(
                    marks,
                    solver.measure(rig, &solver.standing, frame_of(place)).0,
                    solver.build.leg,
                );
            }
            (
                End {
                    pose,
                    turned_out,
                    tilt: tilt(place),
                    is_seated,
                    is_bare,
                },
                mirrored(marks, plan.sign),
            )
        };
        let [first, last] = poses;
        let ((first, from), (last, to)) = (end(0, first), end(1, last));
        let index = |bone: usize| solver.posture.bones.iter().position(|(at, _)| *at == bone);
        let near_arm = rig.arm(Side::BOTH[usize::from(plan.sign < 0.0)]);
        let mut move_animation = Self {
            near_arm: near_arm.and_then(|arm| Some([index(arm.upper)?, index(arm.lower)?])),
            tracks: MoveTracks::write(&plan, solver.build, [from, to]),
            pose: solver.posture.clone(),
            ends: [first, last],
            give: Vec::new(),
            globals: Vec::new(),
            plan,
            solver,
        };
        move_animation.keep_feet_planted();
        Some(move_animation)
    }

    /// The ankle of one of the two feet, once the foot has rolled and risen.
    fn foot(&self, side: usize, time: f32) -> FootStance {
        let (foot, toe) = (&self.tracks.feet[side], self.solver.build.toe);
        let (place, [arc, looseness, knee_out], [heel]) = (
            foot.place.spot(time),
            foot.swing.at(time),
            foot.heel.at(time),
        );
        let rolled = toe - Quat::from_rotation_x(-heel) * toe;
        let ankle = Spot::new(place.offset(0.0, rolled.y + arc, rolled.z), place.yaw);
        FootStance {
            ankle,
            heel,
            looseness,
            knee_out,
            ..FootStance::default()
        }
    }

    /// Moves are keyed for no rig in particular, so the hips are drawn in wherever a standing leg
    /// would not reach. Blurring between the pulls spreads each over the time around it.
    fn keep_feet_planted(&mut self) {
        let build = self.solver.build;
        let count = (self.plan.length * CHECKS).ceil().min(20_000.0) as usize + 1;
        let tethers = |check: usize| {
            let time = check as f32 / CHECKS;
            let hips = self.tracks.hips.spot(time);
            [0, 1].map(|side| {
                let is_free = self.tracks.feet[side]
                    .airborne
                    .iter()
                    .any(|span| span.0 + 0.02 < time && time < span.1 - 0.02);
                (!is_free).then(|| {
                    hips.offset(outward(side) * build.hip, 0.0, 0.0)
                        - self.foot(side, time).ankle.at
                })
            })
        };
        let tethers: Vec<_> = (0..count).map(tethers).collect();
        let mut give = vec![Vec3::ZERO; count];
        for _ in 0..24 {
            let mut before = Vec3::ZERO;
            for at in 1..count - 1 {
                let mut here = 0.47 * give[at] + 0.25 * (before + give[at + 1]);
                before = give[at];
                for leg in tethers[at].into_iter().flatten() {
                    here = (leg + here).clamp_length_max(0.993 * build.leg) - leg;
                }
                give[at] = here;
            }
        }
        // The pulls can leave a jerk, which costs less as a slightly lifted foot.
        let keyed: Vec<_> = (0..count)
            .map(|check| self.tracks.hips.spot(check as f32 / CHECKS).at)
            .collect();
        let fastest = if self.is_dive() {
            2.0 * FASTEST
        } else {
            FASTEST
        };
        for _ in 0..16 {
            for at in 1..count.saturating_sub(2) {
                let step = keyed[at + 1] + give[at + 1] - keyed[at] - give[at];
                let excess = (step - step.clamp_length_max(fastest / CHECKS)) / 2.0;
                give[at] += excess;
                give[at + 1] -= excess;
            }
        }
        self.give = give;
    }

    fn is_dive(&self) -> bool {
        self.plan.span_of(Stage::Dive).is_some()
    }

    /// `around` is in the mirrored level frame.
    fn stance(&self, time: f32, around: Surroundings) -> Stance {
        let (tracks, sign, leg) = (&self.tracks, self.plan.sign, self.solver.build.leg);
        let (hips, [forwards, right], look) = (
            tracks.hips.spot(time),
            tracks.lean.at(time),
            tracks.look.at(time),
        );
        let (check, weights) = (time * CHECKS, tracks.ends.at(time));
        let give = |at: usize| self.give.get(at).copied().unwrap_or_default();
        let seated = |chain: usize| {
            weights[0] * self.ends[0].turned_out[chain]
                + weights[1] * self.ends[1].turned_out[chain]
        };
        let feet = [0, 1].map(|side| self.foot(side, time));
        let grips = [0, 1].map(|side| tracks.hands[side].grip.at(time));
        // Each arm swings with the opposite leg, and the shoulders turn with the arms.
        let stride = ((Quat::from_rotation_y(-hips.yaw) * (feet[0].ankle.at - feet[1].ankle.at)).z
            / leg)
            .clamp(-0.8, 0.8);
        let free = (1.0 - grips[0][0]) * (1.0 - grips[1][0]);
        // The head leads a turn, and the chest follows it ahead of the pelvis.
        let ahead = |seconds: f32, most: f32| {
            most * ((tracks.hips.at(time + seconds)[3] - hips.yaw) / most).tanh()
        };
        let shift = around
            .handle
            .zip(self.plan.site.handle)
            .map_or(Vec3::ZERO, |(now, first)| now - first);
        let written = |side: usize| if sign < 0.0 { 1 - side } else { side };
        let flip = |point: Vec3| point.with_x(point.x * sign);
        let tilt = Quat::IDENTITY
            .slerp(self.ends[0].tilt, weights[0])
            .slerp(self.ends[1].tilt, weights[1]);
        Stance {
            hips: flip(
                hips.at + give(check as usize).lerp(give(check as usize + 1), check.fract()),
            ),
            turn: tilt * Quat::from_rotation_y(sign * (hips.yaw + 0.1 * stride * free)),
            lean: [forwards, right * sign],
            twist: sign * (ahead(0.1, 0.35) - 0.22 * stride * free),
            look: [
                sign * (look[0] + 0.6 * ahead(0.3, 0.8) + 0.12 * stride * free),
                look[1],
            ],
            feet: [0, 1].map(|side| {
                let foot = feet[written(side)];
                FootStance {
                    ankle: foot.ankle.mirrored(sign),
                    knee_out: foot.knee_out + seated(side) + 0.1 * (1.0 - weights[0] - weights[1]),
                    ..foot
                }
            }),
            hands: [0, 1].map(|side| {
                let (hand, [held, follows]) = (&tracks.hands[written(side)], grips[written(side)]);
                let mut place = Vec3::from(hand.place.at(time)) + shift * follows;
                if let Some(holds) = around.occupant {
                    place = place.lerp(holds[written(side)], hand.on_occupant.at(time)[0]);
                }
                let ([x, y, z, weight], build) = (hand.gesture.at(time), self.solver.build);
                let out = outward(written(side));
                let shoulder = turn_by(Vec3::new(-forwards, 0.0, -right))
                    * Vec3::new(out * 1.8 * build.hip, build.shoulder, 0.0);
                let free = shoulder + Vec3::new(out * x, y, -z) * build.arm;
                let grip = held + weight * (1.0 - held);
                HandStance {
                    place: flip(
                        hips.offset(free.x, free.y, free.z)
                            .lerp(place, held / grip.max(1e-6)),
                    ),
                    grip,
                    swing: -0.5 * stride * outward(written(side)),
                    palm_down: grip * (1.0 - weights[0] - weights[1]),
                    elbow_out: seated(2 + side),
                    ..HandStance::default()
                }
            }),
            ..Stance::default()
        }
    }

    /// Where a newcomer's outer and inner wrist go to hold this rider's near arm, in the seat's frame.
    pub fn holds(&mut self, progress: f32) -> Option<[Vec3; 2]> {
        self.pose(progress, Surroundings::default());
        let [shoulder, elbow] = self.near_arm?.map(|at| self.globals[at].position);
        let turn = self.tracks.hips.spot(progress * self.plan.length).yaw * self.plan.sign;
        let beside = Quat::from_rotation_y(turn) * Vec3::new(-0.09 * self.plan.sign, 0.03, 0.03);
        Some([elbow, shoulder].map(|joint| self.plan.seat_from_level() * (joint + beside)))
    }

    /// The bones when `progress`, from 0 to 1, of the time has gone by, and how much they should
    /// cover the game's own animation.
    pub fn pose(&mut self, progress: f32, around: Surroundings) -> (&SolvedPosture, f32) {
        let progress = if progress.is_nan() {
            1.0
        } else {
            progress.clamp(0.0, 1.0)
        };
        let (plan, time) = (&self.plan, progress * self.plan.length);
        let level = |point: Vec3| {
            (plan.seat_from_level().inverse() * point) * Vec3::new(plan.sign, 1.0, 1.0)
        };
        let around = Surroundings {
            handle: around.handle.filter(|handle| handle.is_finite()).map(level),
            occupant: around.occupant.map(|holds| holds.map(level)),
        };
        let stance = self.stance(time, around);
        // A dive ends in its own pose, for a ragdoll or a fade to start from.
        let count = if self.is_dive() { 1 } else { 2 };
        let is_arm = &self.solver.is_arm;
        let blend = |bones: &mut [(usize, BonePose)], end: &End, weight: f32, only_arms: bool| {
            for (bone, pose) in bones
                .iter_mut()
                .filter(|(bone, _)| weight > 0.0 && (!only_arms || is_arm[*bone]))
            {
                let to = &end.pose[*bone];
                pose.position = pose.position.lerp(to.position, weight);
                pose.rotation = pose.rotation.lerp(to.rotation, weight);
            }
        };
        let bones = &mut self.pose.bones;
        for (bone, pose) in bones.iter_mut() {
            *pose = self.solver.standing[*bone];
        }
        let [first, last] = self.tracks.ends.at(time);
        blend(
            bones,
            &self.ends[0],
            first / (1.0 - last).max(first).max(1e-6),
            false,
        );
        blend(bones, &self.ends[1], last, false);
        // On foot, the trunk and the arms ease from the game's pose while the legs keep to their feet.
        let ends = || self.ends.iter().zip([time, plan.length - time]).take(count);
        for (end, apart) in ends().filter(|(end, _)| !end.is_seated) {
            blend(bones, end, 1.0 - smoothstep(apart / STANDING_FADE), false);
        }
        self.solver.solve(
            &stance,
            frame_of(plan.level_from_feet(progress)),
            bones,
            &mut self.globals,
        );
        let mut cover = 1.0;
        for (end, apart) in ends() {
            let (seconds, covering) = if end.is_seated {
                (HANDOVER, STANDING_FADE)
            } else {
                (STANDING_FADE, STANDING_FADE / 2.0)
            };
            blend(
                bones,
                end,
                1.0 - smoothstep(apart / seconds),
                !end.is_seated,
            );
            if end.is_bare {
                cover *= smoothstep(apart / covering);
            }
        }
        (&self.pose, cover)
    }
}

/// Standing feet start and end where the game's animation has them, so that they do not slide
/// while it fades. An animation that is no way to stand gives way to `at_ease`.
fn on_the_ground(animated: Marks, at_ease: Marks, leg: f32) -> Marks {
    let mut marks = at_ease;
    if animated.hips.at.distance(at_ease.hips.at) < 0.5 * leg {
        marks.hips = animated.hips;
    }
    for (foot, animated) in marks.feet.iter_mut().zip(animated.feet) {
        if animated.at.distance(foot.at) < 0.5 * leg {
            *foot = Spot::new(animated.at.with_y(foot.at.y), animated.yaw);
        }
    }
    marks
}

fn mirrored(marks: Marks, sign: f32) -> Marks {
    let mut marks = Marks {
        hips: marks.hips.mirrored(sign),
        feet: marks.feet.map(|foot| foot.mirrored(sign)),
        hands: marks.hands.map(|hand| hand.with_x(hand.x * sign)),
    };
    if sign < 0.0 {
        marks.feet.reverse();
        marks.hands.reverse();
    }
    marks
}
