//! One frame of the overlay: the held pose over the host's, then the aim, then the hands.

use glam::{Quat, Vec3};

use super::aim::Aim;
use super::grip::Grip;
use super::plan::SolvePlan;
use crate::pose::{BonePose, Limb, LinkedPose, Pose, Reach};
use crate::rigid::Rigid;

/// The skeleton that holds the host's pose and takes the result.
pub trait HostPose: Pose {
    fn set_position_and_scale(&mut self, bone: usize, position: Vec3, scale: Vec3);
}

impl<Skeleton: HostPose> HostPose for LinkedPose<'_, Skeleton> {
    fn set_position_and_scale(&mut self, bone: usize, position: Vec3, scale: Vec3) {
        match self.slot(bone) {
            Ok(local) => local.position = position,
            Err(skeleton) => skeleton.set_position_and_scale(bone, position, scale),
        }
    }
}

pub struct Frame<'a> {
    /// Every bone's local pose in the held clip, at rest where that has no track.
    pub held: &'a [BonePose],
    pub grip: Grip,
    /// The weight of the held pose alone.
    pub weight: f32,
    /// The weight of the whole overlay: the held pose, the aim and the hands.
    pub fade: f32,
    pub aim: Aim,
}

/// Working space, kept so that a frame allocates nothing.
#[derive(Default)]
pub struct Solver {
    host: Vec<BonePose>,
    solved: Vec<BonePose>,
    /// The held pose in the rig's hierarchy, where that is not the skeleton's.
    relinked: Vec<BonePose>,
}

impl Solver {
    /// Returns how the aim moved the socket, in skeleton space.
    pub fn run(&mut self, plan: &SolvePlan, frame: &Frame, skeleton: &mut impl HostPose) -> Rigid {
        if frame.held.len() != plan.rig.bones.len() {
            return Rigid::IDENTITY;
        }
        let Some(links) = &plan.rig.links else {
            return self.solve(plan, frame, skeleton);
        };
        let mut held = std::mem::take(&mut self.relinked);
        held.clear();
        held.extend((0..frame.held.len()).map(|bone| plan.held_local(frame.held, bone)));
        let frame = Frame {
            held: &held,
            ..*frame
        };
        let aiming = links.edit(skeleton, |linked| self.solve(plan, &frame, linked));
        self.relinked = held;
        aiming
    }

    fn solve(&mut self, plan: &SolvePlan, frame: &Frame, skeleton: &mut impl HostPose) -> Rigid {
        let bones = &plan.rig.bones;
        self.host.resize(bones.len(), BonePose::IDENTITY);
        self.solved.resize(bones.len(), BonePose::IDENTITY);
        self.blend(plan, frame, skeleton);
        let aiming = self.aim(plan, frame);
        self.place_hands(plan, frame);

        for part in &plan.branch {
            let (pose, held, rest) = (
                &self.solved[part.bone],
                &frame.held[part.bone],
                &bones.rest()[part.bone],
            );
            skeleton.set_rotation(part.bone, pose.rotation);
            // Fingers and faces seldom do more than turn, and each write is a call into the engine.
            let is_moved = !held.position.abs_diff_eq(rest.position, 1e-6)
                || !held.scale.abs_diff_eq(rest.scale, 1e-5);
            if part.is_solved || is_moved {
                skeleton.set_position_and_scale(part.bone, pose.position, pose.scale);
            }
        }
        for &bone in &plan.turned_outside {
            skeleton.set_rotation(bone, self.solved[bone].rotation);
        }
        aiming
    }

    fn blend(&mut self, plan: &SolvePlan, frame: &Frame, skeleton: &impl HostPose) {
        let bones = &plan.rig.bones;
        let turn_of = |pose: &[BonePose], bone: Option<usize>| {
            let lineage = bone.into_iter().flat_map(|bone| bones.lineage(bone));
            lineage.fold(Quat::IDENTITY, |inner, above| pose[above].rotation * inner)
        };
        for &bone in &plan.outside {
            self.host[bone] = skeleton.local(bone);
            self.solved[bone] = self.host[bone];
        }
        for part in &plan.branch {
            let (bone, weight) = (part.bone, part.ramp * frame.weight * frame.fade);
            self.solved[bone] = frame.held[bone];
            if weight < 1.0 {
                self.host[bone] = skeleton.local(bone);
                self.solved[bone] = self.host[bone].lerp(&frame.held[bone], weight);
            }
            if part.is_mesh_space {
                let mut wanted = turn_of(frame.held, Some(bone));
                if weight < 1.0 {
                    wanted = turn_of(&self.host, Some(bone)).slerp(wanted, weight);
                }
                let parent = turn_of(&self.solved, bones.parent(bone));
                self.solved[bone].rotation = (parent.conjugate() * wanted).normalize();
            }
        }
    }

    /// Turning about the character's own axes, carried into each parent's frame, is exact whatever
    /// the bones' axes are.
    fn aim(&mut self, plan: &SolvePlan, frame: &Frame) -> Rigid {
        let (bones, strength) = (&plan.rig.bones, plan.pitch_alpha * frame.fade);
        let mut aiming = Rigid::IDENTITY;
        if frame.aim == Aim::default() {
            return aiming;
        }
        for pitched in &plan.pitch {
            let taken = frame.aim.turn(&plan.axes, pitched.from * strength);
            let turn = frame.aim.turn(&plan.axes, pitched.to * strength) * taken.conjugate();
            let parent = bones.parent_global(&self.solved[..], pitched.bone);
            let local = &mut self.solved[pitched.bone];
            local.rotation =
                (parent.rotation.conjugate() * turn * parent.rotation * local.rotation).normalize();
            if bones.is_within(plan.socket, pitched.bone) {
                let pivot = parent * local.position;
                aiming = Rigid::new(pivot - turn * pivot, turn) * aiming;
            }
        }
        aiming
    }

    fn place_hands(&mut self, plan: &SolvePlan, frame: &Frame) {
        let (bones, weight) = (&plan.rig.bones, plan.hand_ik_alpha * frame.fade);
        let reach = |pose: &mut [BonePose], arm: &Limb, position, rotation, weight| {
            Reach {
                position,
                rotation: Some(rotation),
                bend: None,
                weight,
            }
            .apply(bones, arm, pose);
        };
        for (arm, target) in &plan.targets {
            let target = bones.global(&self.solved[..], *target);
            reach(
                &mut self.solved,
                arm,
                target.position,
                target.rotation,
                weight,
            );
        }
        let weight = weight * frame.grip.strength;
        if let Some(hands) = plan
            .hands
            .filter(|_| plan.targets.is_empty() && weight > 0.0)
        {
            let target =
                bones.global(&self.solved[..], hands.main.last()) * frame.grip.main_from_off_hand;
            reach(
                &mut self.solved,
                &hands.off,
                target * hands.off.tip,
                target.rotation,
                weight,
            );
        }
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use std::rc::Rc;

    use super::super::settings::SolveSettings;
    use super::*;
    use crate::pose::{Rig, Side, samples};

    pub struct Bones(pub Vec<BonePose>);

    impl Pose for Bones {
        fn local(&self, bone: usize) -> BonePose {
            self.0[bone]
        }

        fn set_rotation(&mut self, bone: usize, rotation: Quat) {
            self.0[bone].rotation = rotation;
        }

        fn set_position(&mut self, bone: usize, position: Vec3) {
            self.0[bone].position = position;
        }
    }

    impl HostPose for Bones {
        fn set_position_and_scale(&mut self, bone: usize, position: Vec3, scale: Vec3) {
            (self.0[bone].position, self.0[bone].scale) = (position, scale);
        }
    }

    /// A rig, and a pose in which it holds something in both hands.
    pub fn aiming_rig(scheme: usize) -> (Rc<Rig>, Vec<BonePose>) {
        let rig = Rc::new(Rig::detect(samples::humanoid(
            samples::SCHEMES[scheme],
            Quat::from_rotation_x(1.0),
            1.0,
            &[],
        )));
        let (bones, axes) = (&rig.bones, rig.axes.unwrap());
        let [left, right] = Side::BOTH.map(|side| rig.arm(side).unwrap());
        let mut held = bones.rest().to_vec();
        for (arm, ahead) in [(left, 0.4), (right, 0.3)] {
            let position = bones.global_rest(rig.spine[2]).position + axes.forward * ahead;
            Reach {
                position,
                rotation: None,
                bend: Some(-axes.up),
                weight: 1.0,
            }
            .apply(bones, &arm, &mut held[..]);
        }
        (rig, held)
    }

    proptest::proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn the_aim_is_exact_the_grip_holds_and_the_legs_are_untouched(
            scheme in 0..5usize, pitch in -1.6f32..1.6, yaw in -1f32..1.0, sway in -0.5f32..0.5, depth in 0..4i64,
        ) {
            let (rig, held) = aiming_rig(scheme);
            let (bones, axes, right) = (&rig.bones, rig.axes.unwrap(), rig.arm(Side::Right).unwrap());
            // The neck's weight must not dilute the aim, and the arm's pulls the hands apart.
            let mut settings = SolveSettings { branch_depth: depth, ..SolveSettings::default() };
            settings.bone_weights.extend([(3, "Neck".into(), 0.5), (4, "RightUpperArm".into(), 0.1)]);
            let mut warnings = Vec::new();
            let plan = SolvePlan::new(rig.clone(), axes, right.last(), &settings, &mut warnings).unwrap();
            let mut host = bones.rest().to_vec();
            host[rig.hips.unwrap()].rotation *= Quat::from_scaled_axis(Vec3::splat(sway));
            let mut skeleton = Bones(host.clone());
            let frame = Frame { held: &held, grip: plan.grip_in(&held), weight: 1.0, fade: 1.0, aim: Aim { pitch, yaw } };
            Solver::default().run(&plan, &frame, &mut skeleton);

            let wanted = frame.aim.turn(&axes, 1.0) * bones.global(&held[..], right.last()).rotation;
            let miss = bones.global(&skeleton.0[..], right.last()).rotation * wanted.inverse();
            assert!(warnings.is_empty() && miss.xyz().length() < 1e-4);
            let grip = plan.grip_in(&skeleton.0).main_from_off_hand.position;
            assert!(grip.distance(frame.grip.main_from_off_hand.position) < 1e-4);
            for bone in (0..bones.len()).filter(|&bone| !bones.is_within(bone, rig.spine[0])) {
                assert_eq!(skeleton.0[bone], host[bone]);
            }
        }
    }
}
