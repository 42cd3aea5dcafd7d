//! Turns places for the hips, hands and feet into the bones of one rig.

use glam::{Quat, Vec3};

use super::curve::{Spot, heading, near, outward};
use super::tracks::{Build, Marks};
use crate::mount::clip::{Posture, SolvedPosture, frame};
use crate::pose::{BonePose, Limb, Rig, Side, shortest_turn, turn_by};

/// The body at one moment, in the level frame. Pairs are left, then right.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stance {
    pub hips: Vec3,
    /// The body's heading and tilt, with no lean.
    pub turn: Quat,
    /// Forwards and to the right.
    pub lean: [f32; 2],
    /// The chest's turn to the left of the pelvis.
    pub twist: f32,
    /// The head's turn to the left of the chest, and down.
    pub look: [f32; 2],
    pub feet: [FootStance; 2],
    pub hands: [HandStance; 2],
}

#[derive(Clone, Copy, Debug, Default)]
pub struct FootStance {
    pub ankle: Spot,
    pub heel: f32,
    /// How far the foot hangs from the shin, from 0 to 1.
    pub looseness: f32,
    pub knee_out: f32,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct HandStance {
    pub place: Vec3,
    /// From 0 for hanging to 1 for being at `place`.
    pub grip: f32,
    /// How far forwards a hanging hand swings, in arm lengths.
    pub swing: f32,
    /// How far the hand is laid flat on its hold, from 0 to 1.
    pub palm_down: f32,
    pub elbow_out: f32,
}

impl Stance {
    /// The shares of a lean that the pelvis takes, and that the spine adds.
    const PELVIS: f32 = 0.62;
    const SPINE: f32 = 0.62;

    pub fn pelvis(&self) -> Quat {
        self.turn * leaning(self.lean, Self::PELVIS)
    }
}

fn leaning([forwards, right]: [f32; 2], share: f32) -> Quat {
    turn_by(Vec3::new(-forwards, 0.0, -right) * share)
}

struct Chain {
    limb: Limb,
    lengths: [f32; 2],
    /// Takes each half from a frame along it, with +Y on the hinge, to its bone's own axes.
    from_hinge: [Quat; 2],
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Carried,
    Hips,
    Spine,
    Neck,
    Upper(usize),
    Lower(usize),
    Foot(usize),
    Toes(usize),
    Hand(usize),
}

/// Chains 0 and 1 are the legs, and 2 and 3 the arms.
pub struct BodySolver {
    /// Standing. It lists the posed bones, parents first.
    pub posture: SolvedPosture,
    parents: Vec<Option<usize>>,
    roles: Vec<Role>,
    /// Every bone of the rig, standing.
    pub standing: Vec<BonePose>,
    pub build: Build,
    /// For each bone of the rig, whether it is part of an arm.
    pub is_arm: Vec<bool>,
    feet_from_skeleton: BonePose,
    hips: usize,
    /// The middle of the hip joints, in the frame of the hips' bone.
    seat_of_hips: Vec3,
    chains: [Option<Chain>; 4],
    flat_feet: [Quat; 2],
    spine_count: f32,
    neck_count: f32,
}

impl BodySolver {
    /// `None` unless the rig is a humanoid that stands upright and faces the feet frame's -Z.
    pub fn new(rig: &Rig, feet_from_skeleton: BonePose) -> Option<Self> {
        let (tree, axes, hips) = (&rig.bones, rig.axes?, rig.hips?);
        let direction = |axis: Vec3| {
            (feet_from_skeleton * axis - feet_from_skeleton.position).normalize_or_zero()
        };
        (direction(axes.forward).z < -0.7
            && direction(axes.right).x > 0.7
            && feet_from_skeleton.scale.min_element() > 0.0)
            .then_some(())?;
        let mut posture = Posture::STAND.solve(rig)?;
        posture
            .bones
            .sort_by_cached_key(|(bone, _)| tree.lineage(*bone).count());
        let bones: Vec<_> = posture.bones.iter().map(|(bone, _)| *bone).collect();
        let rest = |bone: usize| feet_from_skeleton * tree.global_rest(bone);
        let joints = |limb: Limb| {
            [
                rest(limb.upper).position,
                rest(limb.lower).position,
                rest(limb.last()) * limb.tip,
            ]
        };
        let chain = |limb: Option<Limb>, flex: Vec3| {
            let [root, middle, end] = joints(limb?);
            let halves = [(middle - root, limb?.upper), (end - middle, limb?.lower)];
            let hinge = (middle - root).cross(flex).try_normalize()?;
            halves
                .iter()
                .all(|(half, _)| half.length() > 1e-3)
                .then_some(Chain {
                    limb: limb?,
                    lengths: halves.map(|(half, _)| half.length()),
                    from_hinge: halves.map(|(half, bone)| {
                        frame(half.normalize_or(Vec3::Y), hinge).inverse() * rest(bone).rotation
                    }),
                })
        };
        let legs = [rig.leg(Side::Left)?, rig.leg(Side::Right)?];
        legs.iter()
            .all(|leg| tree.is_within(leg.upper, hips))
            .then_some(())?;
        let chains = [
            Some(chain(Some(legs[0]), Vec3::Z)?),
            Some(chain(Some(legs[1]), Vec3::Z)?),
            chain(rig.arm(Side::Left), Vec3::NEG_Z),
            chain(rig.arm(Side::Right), Vec3::NEG_Z),
        ];
        let length = |at: usize| {
            chains[at]
                .as_ref()
                .map(|chain| chain.lengths[0] + chain.lengths[1])
        };
        let ([left, _, ankle], [right, ..]) = (joints(legs[0]), joints(legs[1]));
        let (middle, leg) = (left.midpoint(right), length(0)?);
        let above = |bone: Option<usize>, usual: f32| {
            bone.map_or(usual * leg, |bone| {
                (rest(bone).position.y - middle.y).max(0.1 * leg)
            })
        };
        let toe = legs[0].end.and_then(|foot| tree.children(foot).first());
        let build = Build {
            leg,
            arm: length(2).or(length(3)).unwrap_or(0.65 * leg),
            trunk: above(rig.head, 0.8),
            shoulder: above(rig.arm(Side::Left).map(|arm| arm.upper), 0.6),
            ankle: ankle.y,
            hip: (left.distance(right) / 2.0).max(0.1 * leg),
            toe: toe.map_or(Vec3::new(0.0, -0.06, -0.15) * leg, |toe| {
                (rest(*toe).position - ankle).with_x(0.0)
            }),
        };
        let role = |bone: &usize| {
            let of_limb =
                chains
                    .iter()
                    .enumerate()
                    .find_map(|(at, chain)| match chain.as_ref()?.limb {
                        limb if limb.upper == *bone => Some(Role::Upper(at)),
                        limb if limb.lower == *bone => Some(Role::Lower(at)),
                        limb if at < 2 && limb.end == Some(*bone) => Some(Role::Foot(at)),
                        limb if limb.end == Some(*bone) => Some(Role::Hand(at)),
                        limb if at < 2 && limb.end.is_some() && limb.end == tree.parent(*bone) => {
                            Some(Role::Toes(at))
                        }
                        _ => None,
                    });
            of_limb.unwrap_or(match Some(*bone) {
                _ if *bone == hips => Role::Hips,
                _ if rig.spine.contains(bone) => Role::Spine,
                bone if bone == rig.neck || bone == rig.head => Role::Neck,
                _ => Role::Carried,
            })
        };
        let roles: Vec<_> = bones.iter().map(role).collect();
        let count =
            |wanted: Role| roles.iter().filter(|role| **role == wanted).count().max(1) as f32;
        Some(Self {
            parents: bones
                .iter()
                .map(|bone| {
                    bones
                        .iter()
                        .position(|other| Some(*other) == tree.parent(*bone))
                })
                .collect(),
            standing: in_body(rig, posture.whole(rig)),
            posture,
            is_arm: (0..tree.len())
                .map(|bone| bones.contains(&bone) && rig.arm_side_of(bone).is_some())
                .collect(),
            build,
            feet_from_skeleton,
            hips,
            seat_of_hips: rest(hips)
                .localize(&BonePose::new(middle, Quat::IDENTITY))
                .position,
            flat_feet: legs.map(|leg| rest(leg.last()).rotation),
            spine_count: count(Role::Spine),
            neck_count: count(Role::Neck),
            chains,
            roles,
        })
    }

    /// Where a pose has its parts, and how far its knees and then its elbows turn out.
    pub fn measure(
        &self,
        rig: &Rig,
        pose: &[BonePose],
        level_from_feet: BonePose,
    ) -> (Marks, [f32; 4]) {
        let global =
            |bone| level_from_feet * self.feet_from_skeleton * rig.bones.global(pose, bone);
        let (turn, mut turned_out) = (level_from_feet.rotation, [0.0; 4]);
        let hips = Spot::new(
            global(self.hips) * self.seat_of_hips,
            heading(turn * Vec3::NEG_Z),
        );
        let mut marks = Marks {
            hips,
            feet: [hips; 2],
            hands: [hips.at; 2],
        };
        for (at, chain) in self.chains.iter().enumerate() {
            let Some(Chain {
                limb, from_hinge, ..
            }) = chain
            else {
                continue;
            };
            let (upper, last) = (global(limb.upper), global(limb.last()));
            let (end, mut facing) = (last * limb.tip, turn);
            if at < 2 {
                let across = last.rotation * self.flat_feet[at].inverse() * Vec3::X;
                marks.feet[at] = Spot::new(end, heading(Vec3::Y.cross(across)));
                facing = knee_frame(turn, marks.feet[at].yaw);
            } else {
                marks.hands[at - 2] = end;
            }
            let along = (end - upper.position).normalize_or(Vec3::NEG_Y);
            let bend = along.cross(upper.rotation * from_hinge[0].inverse() * Vec3::Y);
            let usual = usual_bend(at, facing, along);
            turned_out[at] = usual.cross(bend).dot(along).atan2(usual.dot(bend)) * outward(at % 2);
        }
        (marks, turned_out)
    }

    /// Turns `locals`, which has a pose for each bone of `posture`, to take the stance. `globals` is scratch space.
    pub fn solve(
        &self,
        stance: &Stance,
        level_from_feet: BonePose,
        locals: &mut [(usize, BonePose)],
        globals: &mut Vec<BonePose>,
    ) {
        let (root, pelvis) = (level_from_feet * self.feet_from_skeleton, stance.pelvis());
        let in_body = |axis: Vec3| turn_by(stance.turn * axis);
        let [forwards, right] = stance.lean;
        let bend = Vec3::new(
            -forwards * Stance::SPINE,
            stance.twist,
            -right * Stance::SPINE,
        );
        let spine = turn_by(pelvis * bend / self.spine_count);
        // The head stays more level than the chest.
        let neck = in_body(
            Vec3::new(0.6 * forwards - stance.look[1], stance.look[0], 0.7 * right)
                / self.neck_count,
        );
        let mut lowers = [Quat::IDENTITY; 4];
        globals.clear();
        for (((_, local), role), parent) in locals.iter_mut().zip(&self.roles).zip(&self.parents) {
            let parent = parent
                .and_then(|parent| globals.get(parent).copied())
                .unwrap_or(root);
            let mut global = parent * *local;
            global.rotation = match *role {
                Role::Carried => {
                    globals.push(global);
                    continue;
                }
                Role::Hips => pelvis * level_from_feet.rotation.inverse() * global.rotation,
                Role::Spine => spine * global.rotation,
                Role::Neck => neck * global.rotation,
                Role::Upper(at) => {
                    let turns = self.limb_turns(at, stance, global.position);
                    lowers[at] = turns[1];
                    turns[0]
                }
                Role::Lower(at) => lowers[at],
                Role::Foot(at) => {
                    let foot = &stance.feet[at];
                    let placed =
                        Quat::from_rotation_y(foot.ankle.yaw) * Quat::from_rotation_x(-foot.heel);
                    (placed * self.flat_feet[at]).slerp(global.rotation, foot.looseness)
                }
                Role::Hand(at) => {
                    let from_hinge = self.chains[at]
                        .as_ref()
                        .map_or(Quat::IDENTITY, |chain| chain.from_hinge[1]);
                    let forearm = lowers[at] * from_hinge.inverse() * Vec3::Z;
                    let flat = forearm.with_y(0.15 * forearm.y) + stance.turn * Vec3::NEG_Z * 0.35;
                    shortest_turn(forearm, forearm.lerp(flat, stance.hands[at - 2].palm_down))
                        * global.rotation
                }
                Role::Toes(at) => {
                    let foot = &stance.feet[at];
                    let across = Quat::from_rotation_y(foot.ankle.yaw) * Vec3::X;
                    Quat::from_axis_angle(across, foot.heel * (1.0 - foot.looseness))
                        * global.rotation
                }
            }
            .normalize();
            local.rotation = (parent.rotation.inverse() * global.rotation).normalize();
            if *role == Role::Hips {
                global.position += stance.hips - global * self.seat_of_hips;
                local.position = parent.localize(&global).position;
            }
            globals.push(global);
        }
    }

    /// The rotations of a limb's two bones, for a hip joint or a shoulder at `root`.
    fn limb_turns(&self, at: usize, stance: &Stance, root: Vec3) -> [Quat; 2] {
        let Some(Chain {
            lengths: [upper, lower],
            from_hinge,
            ..
        }) = self.chains[at]
        else {
            return [Quat::IDENTITY; 2];
        };
        let (out, length) = (outward(at % 2), upper + lower);
        let (wanted, facing, turned_out, roll) = if at < 2 {
            let foot = &stance.feet[at];
            (
                foot.ankle.at - root,
                knee_frame(stance.turn, foot.ankle.yaw),
                foot.knee_out,
                0.0,
            )
        } else {
            let hand = &stance.hands[at - 2];
            // Arms hang wider beside a stout body.
            let spread = (self.build.hip / self.build.leg).clamp(0.14, 0.4);
            let hanging = Vec3::new(spread * out, -0.97, -0.08 - hand.swing).normalize()
                * (0.98 - 0.2 * hand.swing.max(0.0));
            let held = (hand.place - root).clamp_length_max(0.985 * length);
            // The hand bows outwards on its way, so that it passes the body and not the shoulder.
            let bow = Vec3::new(0.25 * out, 0.0, -0.5) * length * hand.grip * (1.0 - hand.grip);
            let wanted = (stance.turn * hanging * length).lerp(held, hand.grip) + stance.turn * bow;
            let cramped = (0.5 * length - wanted.length()).max(0.0);
            let wanted = wanted + stance.turn * Vec3::new(0.5 * out, -0.6, -0.6) * cramped;
            (
                wanted,
                stance.turn,
                hand.elbow_out,
                -0.9 * out * hand.palm_down,
            )
        };
        let distance = wanted.length();
        let along = if distance > 1e-4 {
            wanted.normalize_or(Vec3::NEG_Y)
        } else {
            Vec3::NEG_Y
        };
        let distance = distance
            .max((upper - lower).abs() + 0.05 * length)
            .min(0.9995 * length);
        let bend = Quat::from_axis_angle(along, out * turned_out) * usual_bend(at, facing, along);
        let ahead = (upper * upper - lower * lower + distance * distance) / (2.0 * distance);
        let middle = along * ahead + bend * (upper * upper - ahead * ahead).max(0.0).sqrt();
        let (hinge, shin) = (
            bend.cross(along),
            (along * distance - middle).normalize_or(along),
        );
        [
            frame(middle.normalize_or(along), hinge) * from_hinge[0],
            Quat::from_axis_angle(shin, roll) * frame(shin, hinge) * from_hinge[1],
        ]
    }
}

/// A skeleton's pose in the hierarchy of its rig.
pub fn in_body(rig: &Rig, pose: Vec<BonePose>) -> Vec<BonePose> {
    match &rig.links {
        Some(links) => (0..pose.len())
            .map(|bone| links.local_in_body(&pose[..], bone))
            .collect(),
        None => pose,
    }
}

/// A knee points between the pelvis's heading and its foot's.
fn knee_frame(turn: Quat, foot_yaw: f32) -> Quat {
    let apart = near(foot_yaw - heading(turn * Vec3::NEG_Z), 0.0);
    turn * Quat::from_rotation_y(0.6 * apart.sin())
}

/// Where a knee or an elbow points when its limb has swung to `along` with no twist.
fn usual_bend(chain: usize, facing: Quat, along: Vec3) -> Vec3 {
    let (from, bend) = if chain < 2 {
        (Vec3::new(0.0, -0.94, -0.342), Vec3::new(0.0, 0.342, -0.94))
    } else {
        (
            Vec3::new(0.0, -0.6, -0.8),
            Vec3::new(0.5 * outward(chain % 2), -0.693, 0.52),
        )
    };
    (shortest_turn(facing * from, along) * facing * bend).normalize_or(Vec3::NEG_Z)
}
