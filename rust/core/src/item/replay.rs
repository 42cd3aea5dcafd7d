//! Skips the solve while the held pose and the aim stay as they are.
//!
//! At full weight, a branch whose root is set in skeleton space takes only its position from the
//! host. So the last solve's writes hold for any host pose, apart from the root's own rotation.

use glam::{Quat, Vec3};

use super::aim::Aim;
use super::plan::SolvePlan;
use super::solve::{Frame, HostPose, Solver};
use crate::pose::{BonePose, Pose};
use crate::rigid::Rigid;

/// One character's last solve. [`forget`](Self::forget) it when the plan or the held pose changes.
#[derive(Default)]
pub struct Replay {
    /// The previous frame's aim. A solve is recorded only once the aim has come to rest.
    aim: Option<Aim>,
    recorded: Option<Recorded>,
    writes: Writes,
}

/// The results of the recorded solve, in skeleton space.
struct Recorded {
    scale_above_root: Vec3,
    root: BonePose,
    /// Copied from the held pose to avoid a cache miss.
    root_in_parent: Vec3,
    aiming: Rigid,
}

/// The solve's writes to the skeleton. They are packed, since cache misses dominate a replay.
#[derive(Default)]
struct Writes {
    turns: Vec<(u32, [f32; 4])>,
    /// Positions and scales.
    moves: Vec<(u32, Vec3, Vec3)>,
}

impl Replay {
    pub fn forget(&mut self) {
        (self.aim, self.recorded) = (None, None);
    }

    /// Gives the same pose and result as `solver.run`.
    pub fn run(
        &mut self,
        solver: &mut Solver,
        plan: &SolvePlan,
        frame: &Frame,
        skeleton: &mut impl HostPose,
    ) -> Rigid {
        let is_whole = frame.weight == 1.0 && frame.fade == 1.0;
        let is_repeat = self.aim.replace(frame.aim) == Some(frame.aim);
        let Some(root) = plan.independent_root.filter(|_| is_whole && is_repeat) else {
            self.recorded = None;
            return solver.run(plan, frame, skeleton);
        };
        let above = plan.rig.bones.parent_global(skeleton, root);
        match &self.recorded {
            Some(recorded) if recorded.scale_above_root == above.scale => {
                self.writes.repeat(skeleton);
                let turn = above.rotation.conjugate() * recorded.root.rotation;
                skeleton.set_rotation(root, turn.normalize());
                let shift = above * recorded.root_in_parent - recorded.root.position;
                Rigid::at(shift) * recorded.aiming * Rigid::at(-shift)
            }
            _ => {
                self.writes.turns.clear();
                self.writes.moves.clear();
                let writes = &mut self.writes;
                let aiming = solver.run(plan, frame, &mut Recorder { skeleton, writes });
                let recorded = Recorded {
                    scale_above_root: above.scale,
                    root: above * skeleton.local(root),
                    root_in_parent: frame.held.local(root).position,
                    aiming,
                };
                // A bad key in the host's animation must not outlast its frame.
                let is_sound = recorded.root.position.is_finite() && above.rotation.is_normalized();
                self.recorded = is_sound.then_some(recorded);
                aiming
            }
        }
    }
}

impl Writes {
    fn repeat(&self, skeleton: &mut impl HostPose) {
        for (bone, rotation) in &self.turns {
            skeleton.set_rotation(*bone as usize, Quat::from_array(*rotation));
        }
        for &(bone, position, scale) in &self.moves {
            skeleton.set_position_and_scale(bone as usize, position, scale);
        }
    }
}

struct Recorder<'a, Skeleton> {
    skeleton: &'a mut Skeleton,
    writes: &'a mut Writes,
}

impl<Skeleton: HostPose> Pose for Recorder<'_, Skeleton> {
    fn local(&self, bone: usize) -> BonePose {
        self.skeleton.local(bone)
    }

    fn set_rotation(&mut self, bone: usize, rotation: Quat) {
        self.writes.turns.push((bone as u32, rotation.to_array()));
        self.skeleton.set_rotation(bone, rotation);
    }

    fn set_position(&mut self, bone: usize, position: Vec3) {
        self.set_position_and_scale(bone, position, self.local(bone).scale);
    }
}

impl<Skeleton: HostPose> HostPose for Recorder<'_, Skeleton> {
    fn set_position_and_scale(&mut self, bone: usize, position: Vec3, scale: Vec3) {
        self.writes.moves.push((bone as u32, position, scale));
        self.skeleton.set_position_and_scale(bone, position, scale);
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;

    use super::super::settings::SolveSettings;
    use super::super::solve::tests::{Bones, aiming_rig};
    use super::*;
    use crate::pose::Side;

    proptest::proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn a_replay_gives_what_the_solver_would_over_any_host_pose(
            scheme in 0..5usize, depth in 0..3i64, mesh_space_rotation: bool,
            frames in vec((-0.6f32..0.6, 0..12u8), 12),
        ) {
            let (rig, held) = aiming_rig(scheme);
            let mut settings = SolveSettings { branch_depth: depth, mesh_space_rotation, ..SolveSettings::default() };
            settings.bone_weights.push((3, "RightUpperArm".into(), 0.1));
            let socket = rig.arm(Side::Right).unwrap().last();
            let plan = SolvePlan::new(rig.clone(), rig.axes.unwrap(), socket, &settings, &mut Vec::new()).unwrap();
            assert_eq!(plan.independent_root.is_some(), mesh_space_rotation && depth < 2);
            let (mut replay, mut aim) = (Replay::default(), Aim { pitch: 0.4, yaw: -0.2 });
            for (sway, upset) in frames {
                let mut host = rig.bones.rest().to_vec();
                for pose in &mut host {
                    pose.rotation *= Quat::from_scaled_axis(Vec3::splat(sway));
                    pose.position += sway * 0.1;
                }
                host[rig.hips.unwrap()].scale *= if upset == 0 { 1.3 } else { 1.0 };
                aim.pitch += if upset == 1 { 0.1 } else { 0.0 };
                let weight = if upset == 2 { 0.5 } else { 1.0 };
                let frame = Frame { held: &held, grip: plan.grip_in(&held), weight, fade: 1.0, aim };
                let (mut replayed, mut solved) = (Bones(host.clone()), Bones(host));
                let given = replay.run(&mut Solver::default(), &plan, &frame, &mut replayed);
                let wanted = Solver::default().run(&plan, &frame, &mut solved);
                assert!(given.position.distance(wanted.position) < 1e-4);
                assert!(given.rotation.dot(wanted.rotation).abs() > 0.999_999);
                for bone in 0..rig.bones.len() {
                    let [one, other] = [&replayed, &solved].map(|it| rig.bones.global(&it.0[..], bone));
                    assert!((one * Vec3::splat(0.1)).distance(other * Vec3::splat(0.1)) < 1e-4);
                }
            }
        }
    }
}
