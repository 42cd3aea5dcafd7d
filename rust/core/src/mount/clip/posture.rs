//! Turns a direction for each limb into a pose for any humanoid, whatever its bones' axes.

use std::sync::Arc;

use glam::{Mat3, Quat, Vec3};

use crate::pose::{Axes, BonePose, BoneTree, Limb, Links, Pose, Rig, Side, shortest_turn};

/// Where the two halves of an arm or a leg point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LimbDirections {
    pub upper: Vec3,
    pub lower: Vec3,
}

/// Directions of any length in the rider's frame: +X is right, +Y is up and -Z is forward.
/// One that is zero or not finite leaves that part as it is at rest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Posture {
    pub spine: Vec3,
    /// Left, then right.
    pub arms: [LimbDirections; 2],
    pub legs: [LimbDirections; 2],
}

/// A posture on one rig.
#[derive(Clone, Debug, PartialEq)]
pub struct SolvedPosture {
    /// Local poses of the trunk and the limbs. Fingers and the like are left to the game.
    pub(in crate::mount) bones: Vec<(usize, BonePose)>,
    links: Option<Arc<Links>>,
    /// The point that goes on a seat's marker, in skeleton space.
    pub hips: Vec3,
}

impl SolvedPosture {
    /// Blends it over a skeleton's pose. A foot that hangs from a control stays on its shin.
    pub fn blend_onto<P: Pose + ?Sized>(&self, pose: &mut P, weight: f32) {
        match &self.links {
            Some(links) => links.edit(pose, |linked| self.blend_locals(linked, weight)),
            None => self.blend_locals(pose, weight),
        }
    }

    #[inline]
    fn blend_locals<P: Pose + ?Sized>(&self, pose: &mut P, weight: f32) {
        for &(bone, mut local) in &self.bones {
            if weight < 1.0 {
                local = pose.local(bone).lerp(&local, weight);
            }
            pose.set_rotation(bone, local.rotation);
            pose.set_position(bone, local.position);
        }
    }

    /// Every bone's local pose in the skeleton, with those that it does not set at rest.
    pub fn whole(&self, rig: &Rig) -> Vec<BonePose> {
        let mut whole = rig.skeleton().rest().to_vec();
        self.blend_onto(&mut whole[..], 1.0);
        whole
    }
}

/// Takes the right side's directions.
const fn mirrored(upper: [f32; 3], lower: [f32; 3]) -> [LimbDirections; 2] {
    const fn side(sign: f32, upper: [f32; 3], lower: [f32; 3]) -> LimbDirections {
        LimbDirections {
            upper: Vec3::new(sign * upper[0], upper[1], upper[2]),
            lower: Vec3::new(sign * lower[0], lower[1], lower[2]),
        }
    }
    [side(-1.0, upper, lower), side(1.0, upper, lower)]
}

impl Posture {
    pub const SIT: Self = Self {
        spine: Vec3::new(0.0, 1.0, 0.05),
        arms: mirrored([0.25, -1.0, -0.2], [-0.15, -0.45, -1.0]),
        legs: mirrored([0.12, -0.05, -1.0], [0.0, -1.0, -0.25]),
    };
    pub const STRADDLE: Self = Self {
        spine: Vec3::new(0.0, 1.0, -0.12),
        arms: mirrored([0.25, -1.0, -0.35], [-0.35, -0.2, -1.0]),
        legs: mirrored([0.7, -0.65, -0.7], [0.12, -1.0, 0.25]),
    };
    pub const STAND: Self = Self {
        spine: Vec3::Y,
        arms: mirrored([0.22, -1.0, 0.05], [0.12, -1.0, -0.25]),
        legs: mirrored([0.09, -1.0, -0.08], [0.07, -1.0, 0.1]),
    };

    /// The same posture with left and right exchanged.
    pub fn flipped(&self) -> Self {
        let flip = |direction: Vec3| direction * Vec3::new(-1.0, 1.0, 1.0);
        let flip_pair = |[left, right]: [LimbDirections; 2]| {
            [right, left].map(|limb| LimbDirections {
                upper: flip(limb.upper),
                lower: flip(limb.lower),
            })
        };
        Self {
            spine: flip(self.spine),
            arms: flip_pair(self.arms),
            legs: flip_pair(self.legs),
        }
    }

    /// The hips stay over the origin, lowered until the lower foot stands where feet do at rest.
    /// `None` for a rig that is not a humanoid.
    pub fn solve(&self, rig: &Rig) -> Option<SolvedPosture> {
        let (bones, axes, hips) = (&rig.bones, rig.axes?, rig.hips?);
        let legs = [rig.leg(Side::Left)?, rig.leg(Side::Right)?];
        let in_skeleton = |direction: Vec3| {
            (axes.right * direction.x + axes.up * direction.y - axes.forward * direction.z)
                .try_normalize()
        };
        let mut pose = bones.rest().to_vec();
        let mut turn = |bone, from_rest| turn_from_rest(bones, &mut pose, bone, from_rest);

        if let (Some(&waist), Some(lean)) = (rig.spine.first(), in_skeleton(self.spine)) {
            turn(waist, shortest_turn(axes.up, lean));
            rig.head
                .into_iter()
                .for_each(|head| turn(head, Quat::IDENTITY));
        }
        let mut tips = Vec::from_iter(rig.head.or(rig.spine.last().copied()));
        for side in Side::BOTH {
            let mut point = |limb: Limb, wanted: LimbDirections, flex: Vec3| {
                let wanted = [wanted.upper, wanted.lower].map(in_skeleton);
                let [upper, lower] = limb_turns(rest_directions(bones, &limb), wanted, flex);
                turn(limb.upper, upper);
                turn(limb.lower, lower);
                tips.push(limb.last());
            };
            if let Some(arm) = rig.arm(side) {
                point(arm, self.arms[side as usize], axes.forward);
            }
            let (leg, wanted) = (legs[side as usize], self.legs[side as usize]);
            point(leg, wanted, -axes.forward);
            if let Some(foot) = leg.end {
                turn(foot, flat_foot(&axes, in_skeleton(wanted.upper)));
                tips.extend(bones.children(foot));
            }
        }

        let sole = |pose: &[BonePose]| {
            let height = |leg: Limb| (bones.global(pose, leg.last()) * leg.tip).dot(axes.up);
            height(legs[0]).min(height(legs[1]))
        };
        let drop = axes.up * (sole(bones.rest()) - sole(&pose));
        // A trunk of one bone does not carry the legs.
        let loose_legs = legs.iter().filter_map(|leg| {
            let apart = (bones.lineage(leg.upper)).take_while(|&it| !bones.is_within(hips, it));
            apart.last().filter(|&top| !bones.is_within(top, hips))
        });
        for bone in loose_legs.chain([hips]) {
            let mut lowered = bones.global(&pose[..], bone);
            lowered.position += drop;
            let parent = bones.parent_global(&pose[..], bone);
            pose[bone].position = parent.localize(&lowered).position;
        }
        let [left, right] = (rig.seated_bones()?).map(|it| bones.global(&pose[..], it).position);

        let is_posed = |bone: &usize| tips.iter().any(|tip| bones.is_within(*tip, *bone));
        let posed: Vec<_> = (0..bones.len())
            .filter(is_posed)
            .map(|bone| (bone, pose[bone]))
            .collect();
        let is_finite =
            |(_, pose): &(usize, BonePose)| pose.position.is_finite() && pose.rotation.is_finite();
        posed.iter().all(is_finite).then_some(SolvedPosture {
            bones: posed,
            links: rig.links.clone(),
            hips: left.midpoint(right),
        })
    }
}

/// Gives the bone its rest orientation, turned by `turn` in skeleton space.
fn turn_from_rest(bones: &BoneTree, pose: &mut [BonePose], bone: usize, turn: Quat) {
    let parent = bones.parent_global(pose, bone).rotation;
    pose[bone].rotation = (parent.inverse() * turn * bones.global_rest(bone).rotation).normalize();
}

/// Where the limb's upper and lower halves point at rest, in skeleton space.
pub(super) fn rest_directions(bones: &BoneTree, limb: &Limb) -> [Vec3; 2] {
    let [root, middle] = [limb.upper, limb.lower].map(|bone| bones.global_rest(bone).position);
    let end = bones.global_rest(limb.last()) * limb.tip;
    [middle - root, end - middle].map(|half| half.normalize_or(Vec3::NEG_Y))
}

/// The turns from rest of a limb's halves. Both share one hinge, so an elbow or a knee folds the
/// way it is built to: towards `flex` at rest.
fn limb_turns(rest: [Vec3; 2], wanted: [Option<Vec3>; 2], flex: Vec3) -> [Quat; 2] {
    let upper = wanted[0].unwrap_or(rest[0]);
    let swing = shortest_turn(rest[0], upper);
    let lower = wanted[1].unwrap_or(swing * rest[1]);
    let rest_hinge = rest[0]
        .cross(flex)
        .normalize_or(rest[0].any_orthonormal_vector());
    let carried = swing * rest_hinge;
    let hinge = match upper.cross(lower) {
        // A limb that is nearly straight says little about its hinge.
        fold if fold.length() < 0.1 => carried,
        // One that is asked to fold backwards does that, rather than twist half a turn.
        fold if fold.normalize().dot(carried) < -0.5 => -fold,
        fold => fold,
    };
    [(rest[0], upper), (rest[1], lower)]
        .map(|(from, to)| frame(to, hinge) * frame(from, rest_hinge).inverse())
}

/// The rotation that takes +Z along `along`, a unit vector, and +Y as near to `up` as it can.
pub(in crate::mount) fn frame(along: Vec3, up: Vec3) -> Quat {
    let across = up.cross(along).normalize_or(along.any_orthonormal_vector());
    Quat::from_mat3(&Mat3::from_cols(across, along.cross(across), along)).normalize()
}

/// Level, with the toes turned a little after the knee.
fn flat_foot(axes: &Axes, thigh: Option<Vec3>) -> Quat {
    let splay = thigh.map_or(0.0, |thigh| thigh.dot(axes.right));
    Quat::from_axis_angle(axes.up, -0.6 * splay)
}

#[cfg(test)]
pub(super) mod tests {
    use proptest::array::uniform3;
    use proptest::prelude::*;

    use super::*;
    use crate::pose::samples;

    pub fn posed(rig: &Rig, posture: &Posture) -> Vec<BonePose> {
        let mut pose = rig.skeleton().rest().to_vec();
        posture.solve(rig).unwrap().blend_onto(&mut pose[..], 1.0);
        pose
    }

    #[test]
    fn every_rig_sits_with_knees_forward_and_feet_on_the_floor() {
        let z_up = Quat::from_rotation_x(std::f32::consts::FRAC_PI_2);
        for scheme in samples::SCHEMES {
            for (turn, scale) in [(Quat::IDENTITY, 1.0), (z_up, 100.0)] {
                let rig = Rig::detect(samples::humanoid(scheme, turn, scale, &[]));
                let pose = posed(&rig, &Posture::SIT);
                let at = |bone| turn.inverse() * rig.bones.global(&pose[..], bone).position / scale;
                let leg = rig.leg(Side::Left).unwrap();
                assert!(at(leg.lower).z > 0.35, "{scheme}");
                assert!((at(leg.last()).y - 0.08).abs() < 1e-3, "{scheme}");
                assert!((0.5..0.6).contains(&at(rig.hips.unwrap()).y), "{scheme}");
            }
        }
    }

    #[test]
    fn a_rig_with_no_legs_takes_no_posture() {
        assert!(
            Posture::SIT
                .solve(&Rig::detect(BoneTree::default()))
                .is_none()
        );
    }

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn limbs_point_where_they_are_told(upper in uniform3(-1f32..1.0), lower in uniform3(-1f32..1.0)) {
            let rig = Rig::detect(samples::humanoid("unreal", Quat::IDENTITY, 1.0, &[]));
            let posture = Posture { spine: Vec3::NAN, arms: mirrored(upper, lower), ..Posture::SIT };
            let (pose, arm) = (posed(&rig, &posture), rig.arm(Side::Right).unwrap());
            // The sample faces +Z, and the rider's frame -Z.
            let at = |bone| rig.bones.global(&pose[..], bone).position * Vec3::new(-1.0, 1.0, -1.0);
            for (from, to, wanted) in [(arm.upper, arm.lower, upper), (arm.lower, arm.last(), lower)] {
                prop_assert!((at(to) - at(from)).normalize().distance(Vec3::from(wanted).normalize()) < 1e-3);
            }
        }
    }
}
