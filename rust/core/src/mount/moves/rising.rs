//! Standing up from a crouch on both hands, which is the pose that a ragdoll gathers itself into.

use glam::{Affine3A, Quat, Vec3, vec3};

use super::body_solver::{BodySolver, FootStance, HandStance, Stance};
use super::curve::{Spot, mix, outward};
use crate::mount::clip::{LimbTargets, SolvedPosture};
use crate::pose::{BonePose, Rig};
use crate::rigid::{Rigid, smoothstep};

pub struct Rising {
    solver: BodySolver,
    pose: SolvedPosture,
    globals: Vec<BonePose>,
    feet_from_skeleton: Affine3A,
}

impl Rising {
    /// `None` for a rig that is not a humanoid, or that does not face the way of its feet frame.
    pub fn new(rig: &Rig, feet_from_skeleton: &Affine3A) -> Option<Self> {
        let solver = BodySolver::new(rig, BonePose::from_affine(feet_from_skeleton))?;
        Some(Self {
            pose: solver.posture.clone(),
            globals: Vec::new(),
            feet_from_skeleton: *feet_from_skeleton,
            solver,
        })
    }

    /// Targets that draw the ankles in along the floor from where they `lay`, in the skeleton's
    /// space. A blend of rotations alone would swing them through it, or over the head.
    pub fn drawing_in(&self, lay: [Vec3; 2], gathered: f32) -> LimbTargets {
        let (build, mut targets) = (self.solver.build, [None; 4]);
        let weight = smoothstep(8.0 * gathered) * smoothstep(8.0 * (1.0 - gathered));
        for (side, ankle) in lay.into_iter().enumerate() {
            let under = vec3(1.1 * outward(side) * build.hip, 0.0, 0.0);
            let at = self
                .feet_from_skeleton
                .transform_point3(ankle)
                .lerp(under, gathered);
            let at = at.with_y(at.y.max(build.ankle + 0.06 * build.leg));
            let target = self.feet_from_skeleton.inverse() * Affine3A::from_translation(at);
            targets[2 + side] = Rigid::from_affine(&target).map(|target| (target, weight));
        }
        LimbTargets {
            targets,
            may_lean: false,
        }
    }

    /// The bones at `share` of the way from the crouch to standing. The feet stay where they are,
    /// once the body is wholly `gathered`. Until then it hops, so that the legs can swing in.
    pub fn pose(&mut self, gathered: f32, share: f32) -> &SolvedPosture {
        let (build, shoulders) = (self.solver.build, self.solver.shoulders);
        // The legs push first, and the back straightens after them.
        let [low, bent] = [1.15 * share, 1.15 * share - 0.15].map(|it| 1.0 - smoothstep(it));
        // A long trunk on short legs would put its head into the ground.
        let bow = (build.leg / build.trunk).min(1.0).powi(2);
        let stance = Stance {
            hips: vec3(0.0, mix(0.99, 0.42, low), 0.16 * low) * build.leg + Vec3::Y * build.ankle,
            turn: Quat::IDENTITY,
            lean: [1.15 * bow * bent, 0.0],
            look: [0.0, 0.2 * bent],
            feet: [0, 1].map(|side| {
                let out = outward(side);
                let flat = Spot::new(vec3(1.1 * out * build.hip, build.ankle, 0.0), -0.1 * out);
                FootStance {
                    knee_out: 0.25 * low,
                    ..FootStance::rolled(flat, [0.15, 0.6][side] * low, &build)
                }
            }),
            hands: [0, 1].map(|side| {
                let grip = 1.0 - smoothstep([1.3, 1.0][side] * share);
                HandStance {
                    place: vec3(1.3 * outward(side) * shoulders, 0.08, -0.5 * build.leg),
                    grip,
                    aim: grip,
                    palm: Vec3::NEG_Y,
                    fingers: Vec3::NEG_Z,
                    ..HandStance::default()
                }
            }),
            ..Stance::default()
        };
        let bones = &mut self.pose.bones;
        for (bone, pose) in bones.iter_mut() {
            *pose = self.solver.standing[*bone];
        }
        let hop = 0.45 * build.leg * gathered * (1.0 - gathered);
        let level_from_feet = BonePose::new(Vec3::NEG_Y * hop, Quat::IDENTITY);
        (self.solver).solve(&stance, level_from_feet, bones, &mut self.globals);
        &self.pose
    }
}
