//! Turns places for the hips, hands and feet into the bones of one rig.

mod accents;
mod chain;
mod solid;
mod stance;

use glam::{Quat, Vec3};

pub use self::accents::Accents;
use self::chain::{Chain, Palm};
pub use self::solid::Solid;
pub use self::stance::{FootStance, HandStance, Stance};
use super::bail::Tumble;
use super::curve::{Spot, heading};
use super::tracks::{Build, Marks};
use crate::mount::clip::{Posture, SolvedPosture, frame};
use crate::pose::{BonePose, Fist, Hand, Limb, Pose, Rig, Side, turn_by};

/// The radius of what a closed hand holds, in arm lengths.
const HANDLE: f32 = 0.032;
/// How far a foot that hangs points its toes, in radians.
const POINTED: f32 = 0.4;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Carried,
    Hips,
    Spine,
    Neck,
    Collar(usize),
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
    /// From the wrist to the middle of the palm.
    pub hand: f32,
    /// Half the distance between the shoulder joints.
    pub shoulders: f32,
    /// For each bone of the rig, whether it is part of an arm.
    pub is_arm: Vec<bool>,
    feet_from_skeleton: BonePose,
    hips: usize,
    /// The middle of the hip joints, in the frame of the hips' bone.
    seat_of_hips: Vec3,
    chains: [Option<Chain>; 4],
    palms: [Option<Palm>; 2],
    fists: [Option<Fist>; 2],
    /// Each shoulder joint, in the frame of the bone that it hangs from.
    shoulder_joints: [Vec3; 2],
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
        let chain = |limb: Option<Limb>, side: usize, flex: Vec3| {
            let rotations = [limb?.upper, limb?.lower].map(|bone| rest(bone).rotation);
            Chain::new(limb?, side, joints(limb?), rotations, flex)
        };
        let legs = [rig.leg(Side::Left)?, rig.leg(Side::Right)?];
        legs.iter()
            .all(|leg| tree.is_within(leg.upper, hips))
            .then_some(())?;
        let arms = Side::BOTH.map(|side| rig.arm(side));
        let chains = [
            Some(chain(Some(legs[0]), 0, Vec3::Z)?),
            Some(chain(Some(legs[1]), 1, Vec3::Z)?),
            chain(arms[0], 0, Vec3::NEG_Z),
            chain(arms[1], 1, Vec3::NEG_Z),
        ];
        let length = |at: usize| chains[at].as_ref().map(Chain::length);
        let hands = Side::BOTH.map(|side| Hand::of(rig, side));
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
            ..Build::default()
        };
        let roles: Vec<_> = (bones.iter())
            .map(|bone| role_of(*bone, rig, &chains))
            .collect();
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
            hand: (hands.iter().flatten().next()).map_or(0.1 * build.arm, |hand| {
                0.65 * hand.palm().1 * feet_from_skeleton.scale.y
            }),
            shoulders: (arms.iter().flatten().next()).map_or(2.0 * build.hip, |arm| {
                (rest(arm.upper).position.x - middle.x).abs()
            }),
            feet_from_skeleton,
            hips,
            seat_of_hips: rest(hips)
                .localize(&BonePose::new(middle, Quat::IDENTITY))
                .position,
            palms: hands.each_ref().map(|hand| {
                let (arm, (palm, _)) = (hand.as_ref()?.arm, hand.as_ref()?.palm());
                let [lower, last] =
                    [arm.lower, arm.end?].map(|bone| tree.global_rest(bone).rotation);
                Some(Palm {
                    from_palm: frame(palm.x_axis, palm.y_axis).inverse() * last,
                    in_forearm: lower.inverse() * last,
                })
            }),
            fists: hands.map(|hand| {
                Some(hand?.fist(HANDLE * build.arm / feet_from_skeleton.scale.y, false))
            }),
            shoulder_joints: arms
                .map(|arm| arm.map_or(Vec3::ZERO, |arm| tree.rest()[arm.upper].position)),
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
            let Some(chain) = chain else { continue };
            let (upper, last) = (global(chain.limb.upper), global(chain.limb.last()));
            let end = last * chain.limb.tip;
            let along = (end - upper.position).normalize_or(Vec3::NEG_Y);
            let usual = if at < 2 {
                let across = last.rotation * self.flat_feet[at].inverse() * Vec3::X;
                marks.feet[at] = Spot::new(end, heading(Vec3::Y.cross(across)));
                Chain::usual_knee(turn, marks.feet[at].yaw, along)
            } else {
                marks.hands[at - 2] = end;
                chain.usual_elbow(turn, along)
            };
            turned_out[at] = chain.turned_out(upper.rotation, along, usual);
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
        let spine =
            turn_by((stance.chest() * pelvis.inverse()).to_scaled_axis() / self.spine_count);
        let neck = turn_by(stance.neck() / self.neck_count);
        let (mut lowers, mut aimed) = ([Quat::IDENTITY; 4], [None; 2]);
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
                Role::Collar(side) => self.shrug(side, stance, global) * global.rotation,
                Role::Upper(at) => {
                    let (turns, hand) = self.limb_turns(at, stance, global.position);
                    (lowers[at], aimed[at % 2]) = (turns[1], hand.or(aimed[at % 2]));
                    turns[0]
                }
                Role::Lower(at) => lowers[at],
                Role::Foot(at) => self.foot_turn(at, &stance.feet[at], global.rotation),
                Role::Hand(side) => aimed[side].map_or(global.rotation, |aimed| {
                    let hand = &stance.hands[side];
                    global.rotation.lerp(aimed, hand.aim)
                }),
                Role::Toes(at) => {
                    let foot = &stance.feet[at];
                    let across = Quat::from_rotation_y(foot.ankle.yaw) * Vec3::X;
                    Quat::from_axis_angle(across, foot.heel.max(0.0) * (1.0 - foot.looseness))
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

    /// As `solve`, with the body turned over and laid on the ground.
    pub fn solve_tumbling(
        &self,
        stance: &Stance,
        tumble: &Tumble,
        level_from_feet: BonePose,
        locals: &mut [(usize, BonePose)],
        globals: &mut Vec<BonePose>,
    ) {
        let upright_from_feet = tumble.motion.localize(&level_from_feet);
        self.solve(stance, upright_from_feet, locals, globals);
        let (build, mut lowest, mut head) = (&self.build, f32::INFINITY, None);
        let height = |point: Vec3| (tumble.motion * point).y - tumble.ground;
        for (role, global) in self.roles.iter().zip(globals.iter()) {
            let flesh = match *role {
                Role::Hips | Role::Spine => 0.9 * build.girth,
                Role::Upper(_) | Role::Lower(_) => 0.1 * build.arm,
                Role::Foot(_) => build.ankle,
                Role::Hand(_) => build.hand,
                Role::Toes(_) => 0.02,
                Role::Neck => {
                    head = Some(global.position);
                    continue;
                }
                Role::Carried | Role::Collar(_) => continue,
            };
            lowest = lowest.min(height(global.position) - flesh);
        }
        if let Some(joint) = head {
            let skull = turn_by(stance.neck()) * stance.chest() * Vec3::Y * build.head;
            lowest = lowest.min(height(joint + skull) - build.head);
        }
        let weight = if lowest < 0.0 {
            tumble.lifts
        } else {
            tumble.sinks
        };
        let shift = tumble.motion.rotation.inverse() * Vec3::NEG_Y * lowest * weight;
        if let Some(at) = self.roles.iter().position(|role| *role == Role::Hips) {
            let root = upright_from_feet * self.feet_from_skeleton;
            let parent = self.parents[at].map_or(root, |parent| globals[parent]);
            globals[at].position += shift;
            locals[at].1.position = parent.localize(&globals[at]).position;
        }
    }

    /// Closes each hand's fingers by its amount, from how a skeleton's pose has them.
    pub fn close_fingers<P: Pose + ?Sized>(&self, pose: &mut P, amounts: [f32; 2]) {
        for (fist, amount) in self.fists.iter().zip(amounts) {
            fist.iter().for_each(|fist| fist.close(pose, amount));
        }
    }

    fn shrug(&self, side: usize, stance: &Stance, collar: BonePose) -> Quat {
        let shoulder = collar * self.shoulder_joints[side];
        (self.chains[2 + side].as_ref()).map_or(Quat::IDENTITY, |arm| {
            arm.shrug(stance, shoulder, shoulder - collar.position)
        })
    }

    /// The rotations of a limb's two bones, for a hip joint or a shoulder at `root`, and that of
    /// its hand if that is aimed.
    fn limb_turns(&self, at: usize, stance: &Stance, root: Vec3) -> ([Quat; 2], Option<Quat>) {
        let Some(chain) = &self.chains[at] else {
            return ([Quat::IDENTITY; 2], None);
        };
        if at < 2 {
            return (chain.leg(stance, root), None);
        }
        let ([upper, lower], hand) = (chain.arm(stance, root, &self.build), &stance.hands[at - 2]);
        match self.palms[at - 2].filter(|_| hand.aim > 0.0) {
            Some(palm) => {
                let [lower, hand] = chain.aimed(stance, lower, palm);
                ([upper, lower], Some(hand))
            }
            None => ([upper, lower], None),
        }
    }

    /// `carried` is the rotation that the shin alone would give the foot.
    fn foot_turn(&self, side: usize, foot: &FootStance, carried: Quat) -> Quat {
        let flat = self.flat_feet[side];
        let placed = Quat::from_rotation_y(foot.ankle.yaw) * Quat::from_rotation_x(-foot.heel);
        let hanging = carried * flat.inverse() * Quat::from_rotation_x(-POINTED);
        placed.lerp(hanging, foot.looseness) * flat
    }
}

fn role_of(bone: usize, rig: &Rig, chains: &[Option<Chain>; 4]) -> Role {
    let parent = |bone: usize| rig.bones.parent(bone);
    let of_limb = |(at, chain): (usize, &Option<Chain>)| match chain.as_ref()?.limb {
        limb if limb.upper == bone => Some(Role::Upper(at)),
        limb if limb.lower == bone => Some(Role::Lower(at)),
        limb if at < 2 && limb.end == Some(bone) => Some(Role::Foot(at)),
        limb if limb.end == Some(bone) => Some(Role::Hand(at - 2)),
        limb if at < 2 && limb.end.is_some() && limb.end == parent(bone) => Some(Role::Toes(at)),
        limb if at >= 2 && parent(limb.upper) == Some(bone) => Some(Role::Collar(at - 2)),
        _ => None,
    };
    match Some(bone) {
        bone if bone == rig.hips => Role::Hips,
        _ if rig.spine.contains(&bone) => Role::Spine,
        bone if bone == rig.neck || bone == rig.head => Role::Neck,
        _ => (chains.iter().enumerate().find_map(of_limb)).unwrap_or(Role::Carried),
    }
}

/// The `knee_out` that points the right knee towards `wanted`, for a leg along `along`.
pub fn right_knee_towards(wanted: Vec3, along: Vec3, hips_yaw: f32, foot_yaw: f32) -> f32 {
    let usual = Chain::usual_knee(Quat::from_rotation_y(hips_yaw), foot_yaw, along);
    usual.cross(wanted).dot(along).atan2(usual.dot(wanted))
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
