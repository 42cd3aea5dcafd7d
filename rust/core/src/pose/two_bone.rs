//! Exact two-bone IK: bends an elbow or a knee so that the limb's end lands on a target.

use glam::{Quat, Vec3};

use super::{BonePose, BoneTree, Limb, Pose};

/// The least rotation from one direction to another, of any length. Unlike glam's, it stays exact
/// for tiny angles, which are a millimetre at arm's length.
pub fn shortest_turn(from: Vec3, to: Vec3) -> Quat {
    let (Some(from), Some(to)) = (from.try_normalize(), to.try_normalize()) else {
        return Quat::IDENTITY;
    };
    let halfway = (from + to)
        .try_normalize()
        .filter(|_| from.dot(to) > -0.999_999);
    let halfway = halfway.unwrap_or_else(|| from.any_orthonormal_vector());
    Quat::from_vec4(from.cross(halfway).extend(from.dot(halfway))).normalize()
}

/// A rotation from its scaled axis. One too short to normalise is no rotation.
pub fn turn_by(axis: Vec3) -> Quat {
    if axis.length_squared() > 1e-24 {
        Quat::from_scaled_axis(axis)
    } else {
        Quat::IDENTITY
    }
}

/// A limb's three joints, in one space.
#[derive(Clone, Copy, Debug)]
struct TwoBone {
    root: Vec3,
    middle: Vec3,
    end: Vec3,
}

impl TwoBone {
    /// The turns, in the joints' space, of the upper bone and of the lower (which includes the
    /// upper's). The middle joint goes towards the direction `bend`, or with none stays as near its
    /// present plane as it can. Too far a target straightens the limb; bad input turns nothing.
    fn solve(&self, target: Vec3, bend: Option<Vec3>) -> (Quat, Quat) {
        let (upper, lower, wanted) = (
            self.middle - self.root,
            self.end - self.middle,
            target - self.root,
        );
        let (a, b) = (upper.length(), lower.length());
        let Some(along) = wanted.try_normalize().filter(|_| (a * b).is_normal()) else {
            return (Quat::IDENTITY, Quat::IDENTITY);
        };
        let distance = wanted.length().max((a - b).abs()).min(a + b);
        let swing = shortest_turn(upper + lower, along);
        let sideways = |direction: Vec3, least: f32| {
            let across = direction.reject_from_normalized(along);
            across.try_normalize().filter(|_| across.length() > least)
        };
        let present = sideways(swing * upper, 1e-3 * a);
        let outward = (bend.and_then(|bend| sideways(bend.normalize_or_zero(), 1e-3)))
            .or(present)
            .unwrap_or_else(|| along.any_orthonormal_vector());
        // Rolling the whole limb first keeps the middle joint bending on its own hinge.
        let roll = present.map_or(0.0, |from| {
            from.cross(outward).dot(along).atan2(from.dot(outward))
        });
        let carried = Quat::from_axis_angle(along, roll) * swing;

        let ahead = ((a - b) * (a + b) + distance * distance) / (2.0 * distance);
        let middle = along * ahead + outward * ((a - ahead) * (a + ahead)).max(0.0).sqrt();
        let upper_turn = shortest_turn(carried * upper, middle) * carried;
        let lower_turn = shortest_turn(upper_turn * lower, along * distance - middle) * upper_turn;
        (upper_turn, lower_turn)
    }
}

/// Where a hand or a foot should go, in skeleton space.
#[derive(Clone, Copy, Debug)]
pub struct Reach {
    pub position: Vec3,
    /// With none, the hand or foot keeps its rotation relative to the limb.
    pub rotation: Option<Quat>,
    /// The direction in which the elbow or knee should point.
    pub bend: Option<Vec3>,
    /// From 0, which changes nothing, to 1.
    pub weight: f32,
}

impl Reach {
    /// Turns the limb's bones in `pose`.
    pub fn apply<P: Pose + ?Sized>(&self, bones: &BoneTree, limb: &Limb, pose: &mut P) {
        let weight = self.weight.min(1.0);
        if self.weight.is_nan() || weight <= 0.0 {
            return;
        }
        // Twist and wrist bones between the joints are carried along.
        let beneath = |frame: BonePose, ancestor: usize, bone: usize| {
            let between = bones
                .lineage(bone)
                .skip(1)
                .take_while(|&above| above != ancestor);
            frame * between.fold(BonePose::IDENTITY, |inner, above| pose.local(above) * inner)
        };
        let (upper_local, lower_local) = (pose.local(limb.upper), pose.local(limb.lower));
        let above_upper = bones.parent_global(pose, limb.upper);
        let upper = above_upper * upper_local;
        let above_lower = beneath(upper, limb.upper, limb.lower);
        let lower = above_lower * lower_local;
        let end = limb
            .end
            .map(|end| (end, beneath(lower, limb.lower, end), pose.local(end)));
        let joints = TwoBone {
            root: upper.position,
            middle: lower.position,
            end: end.map_or(lower * limb.tip, |(_, above, local)| above * local.position),
        };
        let (upper_turn, lower_turn) = joints.solve(self.position, self.bend);

        let mut set = |bone, local: Quat, parent: Quat, wanted: Quat| {
            let solved = parent.inverse() * wanted;
            let rotation = if weight < 1.0 {
                local.slerp(solved, weight)
            } else {
                solved
            }
            .normalize();
            if rotation.is_finite() {
                pose.set_rotation(bone, rotation);
            }
        };
        set(
            limb.upper,
            upper_local.rotation,
            above_upper.rotation,
            upper_turn * upper.rotation,
        );
        set(
            limb.lower,
            lower_local.rotation,
            upper_turn * above_lower.rotation,
            lower_turn * lower.rotation,
        );
        if let (Some((end, above, local)), Some(wanted)) = (end, self.rotation) {
            set(end, local.rotation, lower_turn * above.rotation, wanted);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::array::uniform3;

    use super::super::{Rig, Side, samples};
    use super::*;

    #[test]
    fn an_axis_too_short_to_normalise_is_no_turn() {
        assert_eq!(turn_by(Vec3::splat(1e-22)), Quat::IDENTITY);
        assert_eq!(turn_by(Vec3::Y), Quat::from_scaled_axis(Vec3::Y));
    }

    #[test]
    fn bad_targets_and_flat_limbs_turn_nothing() {
        let limb = TwoBone {
            root: Vec3::ZERO,
            middle: Vec3::X,
            end: Vec3::X * 2.0,
        };
        let still = (Quat::IDENTITY, Quat::IDENTITY);
        for target in [Vec3::NAN, Vec3::INFINITY, Vec3::ZERO] {
            assert_eq!(limb.solve(target, None), still);
        }
        assert_eq!(
            TwoBone {
                middle: Vec3::ZERO,
                ..limb
            }
            .solve(Vec3::Y, None),
            still
        );
    }

    proptest::proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn the_hand_lands_on_the_target_or_points_at_it(
            offset in uniform3(-0.5f32..0.5), bend in proptest::option::of(uniform3(-1f32..1.0)), handless: bool,
        ) {
            let without: &[&str] = if handless { &["Hand"] } else { &[] };
            let rig = Rig::detect(samples::humanoid("mixamo", Quat::IDENTITY, 1.0, without));
            let (arm, offset) = (rig.arm(Side::Left).unwrap(), Vec3::from(offset));
            let joints = |pose: &[BonePose]| {
                let at = |bone| rig.bones.global(pose, bone);
                [at(arm.upper).position, at(arm.lower).position, at(arm.last()) * arm.tip]
            };
            let [shoulder, elbow, hand] = joints(rig.bones.rest());
            let (a, b) = (shoulder.distance(elbow), elbow.distance(hand));
            let mut pose = rig.bones.rest().to_vec();
            let (rotation, bend) = (Quat::from_rotation_z(1.0), bend.map(Vec3::from));
            Reach { position: shoulder + offset, rotation: Some(rotation), bend, weight: 1.0 }
                .apply(&rig.bones, &arm, &mut pose[..]);
            let [_, elbow, hand] = joints(&pose);
            assert!(hand.distance(shoulder + offset.clamp_length((a - b).abs(), a + b)) < 1e-4);
            assert!(handless || rig.bones.global(&pose[..], arm.last()).rotation.dot(rotation).abs() > 0.99999);
            assert!(bend.is_none_or(|bend| (elbow - shoulder).reject_from(offset).dot(bend) > -1e-3));
        }
    }
}
