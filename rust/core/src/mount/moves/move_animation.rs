//! One move on one rig: its bones at any moment.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};

use super::body_solver::{BodySolver, in_body};
use super::curve::{Spot, outward};
use super::plan::{MovePlan, Stage, tilt};
use super::posing::{Bearing, Posing, Surroundings};
use super::tracks::{Marks, MoveTracks};
use super::{HANDOVER, STANDING_FADE};
use crate::mount::Kind;
use crate::mount::clip::{LimbTargets, SolvedPosture};
use crate::pose::{BonePose, Rig, Side};
use crate::rigid::{Rigid, smoothstep};

/// How often the hips are checked against the legs' reach, in a second.
const CHECKS: f32 = 40.0;

/// The pose at one end of a move.
#[derive(Clone, Debug, Default)]
pub struct EndPose {
    /// Every bone's local pose: the game's own animation on foot, and the clip or posture in a
    /// seat. `None` stands at ease.
    pub bones: Option<Vec<BonePose>>,
    /// A seat's limb targets in the frame of the route's seat, in the order of `Extremity::ALL`.
    pub targets: [Option<Rigid>; 4],
    /// Feet stay as `bones` has them if their targets are well out of reach.
    pub spares_far_feet: bool,
    /// How far the fingers close on hand targets, from 0 to 1.
    pub grip: f32,
}

struct End {
    pose: Vec<BonePose>,
    is_seated: bool,
    /// The game's own animation shows at this end.
    is_bare: bool,
}

pub struct MoveAnimation {
    plan: Arc<MovePlan>,
    solver: BodySolver,
    posing: Posing,
    ends: [End; 2],
    /// How far the hips give way so that planted feet stay planted, at each check.
    give: Vec<Vec3>,
    pose: SolvedPosture,
    globals: Vec<BonePose>,
    fists: [SolvedPosture; 2],
    /// How far each hand's fingers close in `pose`.
    curls: [f32; 2],
    /// Where the near shoulder and elbow are in `globals`.
    near_arm: Option<[usize; 2]>,
}

fn frame_of(place: Rigid) -> BonePose {
    BonePose::new(place.position, place.rotation)
}

impl MoveAnimation {
    /// `None` for a rig that is not a humanoid, or that does not face the way of its feet frame.
    /// `crown` is the height of the top of its meshes at rest, in the feet frame.
    pub fn new(
        plan: Arc<MovePlan>,
        rig: &Rig,
        feet_from_skeleton: &Affine3A,
        crown: Option<f32>,
        poses: [EndPose; 2],
    ) -> Option<Self> {
        let mut solver = BodySolver::new(rig, BonePose::from_affine(feet_from_skeleton))?;
        let head_in = |pose: &[BonePose]| {
            let joint = rig.head.map(|head| rig.bones.global(pose, head).position);
            joint.map(|joint| feet_from_skeleton.transform_point3(joint))
        };
        let build = &mut solver.build;
        let skull = crown
            .zip(head_in(rig.bones.rest()))
            .map(|(crown, joint)| (crown - joint.y) / 2.0);
        build.head = skull
            .unwrap_or(0.0)
            .max(0.16 * build.trunk)
            .min(build.trunk);
        build.girth = (1.4 * build.hip).max(0.65 * build.head);
        (build.hand, build.shoulders) = (solver.hand, solver.shoulders);
        let footrests = poses
            .iter()
            .flat_map(|pose| pose.targets[2..].iter().flatten());
        let level_from_seat = plan.seat_from_level().inverse();
        let footrest = footrests
            .map(|target| (level_from_seat * target.position).y)
            .reduce(f32::min);
        let end = |at: usize,
                   EndPose {
                       bones,
                       targets,
                       spares_far_feet,
                       grip,
                   }| {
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
            let mut limbs = LimbTargets {
                targets,
                may_lean: true,
            };
            if spares_far_feet {
                limbs = limbs.without_far_feet(rig, &pose[..]);
            }
            limbs.apply(rig, &mut pose[..]);
            let pose = in_body(rig, pose);
            let (mut marks, turned_out) = solver.measure(rig, &pose, frame_of(place));
            let upright = marks.hips.at.y + solver.build.trunk;
            let head = head_in(&pose).map_or(upright, |joint| (place * joint).y);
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
                    is_seated,
                    is_bare,
                },
                Bearing {
                    turned_out,
                    tilt: tilt(place),
                    head,
                    slump: upright - head,
                    grips: [0, 1].map(|side| grip * f32::from(targets[side].is_some())),
                },
                mirrored(marks, plan.sign),
            )
        };
        let [first, last] = poses;
        let ((first, leaving, from), (last, arriving, to)) = (end(0, first), end(1, last));
        let index = |bone: usize| solver.posture.bones.iter().position(|(at, _)| *at == bone);
        let near_arm = rig.arm(Side::BOTH[usize::from(plan.sign < 0.0)]);
        let mut move_animation = Self {
            near_arm: near_arm.and_then(|arm| Some([index(arm.upper)?, index(arm.lower)?])),
            posing: Posing {
                tracks: MoveTracks::write(&plan, solver.build, [from, to], footrest),
                build: solver.build,
                ends: [leaving, arriving],
            },
            fists: [[1.0, 0.0], [0.0, 1.0]].map(|amounts| fist(&solver, rig, amounts)),
            curls: [0.0; 2],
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

    /// Moves are keyed for no rig in particular, so the hips are drawn in wherever a standing leg
    /// would not reach. Blurring between the pulls spreads each over the time around it.
    fn keep_feet_planted(&mut self) {
        let build = self.solver.build;
        let count = (self.plan.length * CHECKS).ceil().min(20_000.0) as usize + 1;
        let tethers = |check: usize| {
            let time = check as f32 / CHECKS;
            let hips = self.posing.tracks.hips.spot(time);
            [0, 1].map(|side| {
                let is_free = self.posing.tracks.feet[side]
                    .airborne
                    .iter()
                    .any(|span| span.0 + 0.02 < time && time < span.1 - 0.02);
                (!is_free).then(|| {
                    hips.offset(outward(side) * build.hip, 0.0, 0.0)
                        - self.posing.foot(side, time).ankle.at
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
            .map(|check| self.posing.tracks.hips.spot(check as f32 / CHECKS).at)
            .collect();
        let fastest = self.posing.tracks.fastest;
        for _ in 0..24 {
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

    /// Whether a hand follows the handle, the door and the occupant at that moment. The rest of
    /// the [`Surroundings`] need not be read.
    pub fn follows(&self, progress: f32) -> [bool; 3] {
        let time = progress.clamp(0.0, 1.0) * self.plan.length;
        let each = self.posing.tracks.hands.each_ref().map(|hand| {
            let [grip, on_handle] = hand.grip.at(time);
            let weights = [
                on_handle,
                hand.on_door.at(time)[0],
                hand.on_occupant.at(time)[0],
            ];
            weights.map(|weight| grip * weight > 0.0)
        });
        [0, 1, 2].map(|at| each[0][at] || each[1][at])
    }

    /// Where a newcomer's outer and inner wrist go to hold this rider's near arm, in the seat's frame.
    pub fn holds(&mut self, progress: f32) -> Option<[Vec3; 2]> {
        self.pose(progress, Surroundings::default());
        let [shoulder, elbow] = self.near_arm?.map(|at| self.globals[at].position);
        let turn = self
            .posing
            .tracks
            .hips
            .spot(progress * self.plan.length)
            .yaw
            * self.plan.sign;
        let beside = Quat::from_rotation_y(turn) * Vec3::new(-0.09 * self.plan.sign, 0.03, 0.03);
        Some([elbow, shoulder].map(|joint| self.plan.seat_from_level() * (joint + beside)))
    }

    /// The bones when `progress`, from 0 to 1, of the time has gone by, and how much they should
    /// cover the game's own animation. `around` is in the seat's frame. A roll goes on past 1.
    pub fn pose(&mut self, progress: f32, around: Surroundings) -> (&SolvedPosture, f32) {
        let (plan, roll) = (&self.plan, self.posing.tracks.roll.as_ref());
        let end = plan.length + roll.map_or(0.0, |_| plan.roll_length());
        let progress = if progress.is_nan() {
            1.0
        } else {
            progress.max(0.0)
        };
        let (time, progress) = ((progress * plan.length).min(end), progress.min(1.0));
        let level = |point: Vec3| {
            (plan.seat_from_level().inverse() * point) * Vec3::new(plan.sign, 1.0, 1.0)
        };
        let mirrored = |door: Rigid| {
            let Rigid { position, rotation } =
                plan.seat_from_level().inverse() * door * plan.seat_from_level();
            let turn = rotation.xyz() * Vec3::new(1.0, plan.sign, plan.sign);
            Rigid::new(
                position.with_x(position.x * plan.sign),
                Quat::from_vec4(turn.extend(rotation.w)),
            )
        };
        let around = Surroundings {
            door: around.door.filter(Rigid::is_finite).map(mirrored),
            handle: around.handle.filter(|handle| handle.is_finite()).map(level),
            occupant: around.occupant.map(|holds| holds.map(level)),
        };
        let (check, give) = (time * CHECKS, |at: usize| {
            self.give.get(at).copied().unwrap_or_default()
        });
        let give = give(check as usize).lerp(give(check as usize + 1), check.fract());
        let mut stance = self.posing.stance(plan, time, give, around);
        let tumble =
            roll.and_then(|roll| roll.tuck(&mut stance, &self.solver.build, time, plan.sign));
        // At a seated end, the seat closes the fingers itself.
        let ends = self.ends.iter().zip([time, plan.length - time]);
        let own: f32 = ends
            .filter(|(end, _)| end.is_seated)
            .map(|(_, apart)| smoothstep(apart / HANDOVER))
            .product();
        self.curls = stance.hands.map(|hand| hand.curl * own);
        // A dive ends in its own pose, for a roll, a ragdoll or a fade to start from.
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
        let [first, last] = self.posing.tracks.ends.at(time);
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
        let (feet, globals) = (frame_of(plan.level_from_feet(progress)), &mut self.globals);
        match &tumble {
            Some(tumble) => (self.solver).solve_tumbling(&stance, tumble, feet, bones, globals),
            None => self.solver.solve(&stance, feet, bones, globals),
        }
        let mut cover = roll.map_or(1.0, |_| smoothstep((end - time) / STANDING_FADE));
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

    /// The closed fingers of each hand that holds something in the last [`pose`](Self::pose), and
    /// how far they close.
    pub fn fists(&self) -> impl Iterator<Item = (&SolvedPosture, f32)> {
        self.fists
            .iter()
            .zip(self.curls)
            .filter(|(_, curl)| *curl > 0.0)
    }
}

fn fist(solver: &BodySolver, rig: &Rig, amounts: [f32; 2]) -> SolvedPosture {
    let (rest, mut fist) = (rig.skeleton().rest(), solver.posture.clone());
    let mut closed = rest.to_vec();
    solver.close_fingers(&mut closed[..], amounts);
    let bones = closed.into_iter().enumerate();
    fist.bones = bones.filter(|(bone, pose)| *pose != rest[*bone]).collect();
    fist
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
