//! Moves the viewmodel just enough to keep its anchors in the safe box. All in camera space.

use glam::{Affine3A, Mat3, Vec3};

use crate::pose::{Rig, Side};
use crate::rigid::Rigid;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SafeBox {
    pub min: Vec3,
    pub max: Vec3,
    pub max_correction: f32,
    pub smoothing_time: f32,
}

/// The mean of the weighted points, if any has a weight.
pub fn centre_of(anchors: impl IntoIterator<Item = (Vec3, f32)>) -> Option<Vec3> {
    let weighted = anchors
        .into_iter()
        .map(|(point, weight)| point.extend(1.0) * weight);
    let sum = weighted.sum::<glam::Vec4>();
    Some(sum.truncate() / sum.w).filter(|centre| centre.is_finite())
}

/// From between the shoulders to the eyes, up and ahead, in lengths of the upper arm.
const EYES: [f32; 2] = [0.75, 0.3];

/// How a camera sees the skeleton if it rides on the `chest` and turns with the aim, so that neither
/// the legs nor a roll of the camera move the arms in its view. It has the scale of `actual`.
pub fn fixed_to_chest(
    rig: &Rig,
    actual: &Affine3A,
    chest: Vec3,
    aiming: Rigid,
) -> Option<Affine3A> {
    let (axes, rest) = (rig.axes?, |bone| rig.bones.global_rest(bone).position);
    let [left, right] = Side::BOTH.map(|side| rig.arm(side));
    let (left, right) = left.zip(right)?;
    let upper_arm = rest(right.upper).distance(rest(right.lower));
    let eyes = rest(left.upper).midpoint(rest(right.upper))
        + (axes.up * EYES[0] + axes.forward * EYES[1]) * upper_arm;
    let eyes = aiming.inverse() * chest + eyes - rest(*rig.spine.last()?);
    let flip = actual.matrix3.determinant().signum();
    let level = Mat3::from_cols(axes.right * flip, axes.up, -axes.forward).transpose();
    let level = Affine3A::from_mat3(level * actual.transform_vector3(axes.up).length());
    Some(level * (Rigid::at(-eyes) * aiming.inverse()).to_affine())
}

/// How far a shoulder's flesh or armour reaches from its joint, as a share of the span between the two.
const SHOULDER_BULK: f32 = 0.4;

/// Where the arms were cut from the body, which framing must not bring into view.
#[derive(Clone, Copy, Debug)]
pub struct Shoulders {
    pub joints: [Vec3; 2],
    /// The vertical field of view of the arms, in radians.
    pub fov: f32,
}

impl Shoulders {
    /// How far they must drop, once moved by `offset`, to be under the view and under the eyes.
    fn exposure(&self, offset: Vec3) -> f32 {
        let bulk = self.joints[0].distance(self.joints[1]) * SHOULDER_BULK;
        let slope = (self.fov / 2.0).tan();
        // Even behind the eyes they stay low, or the arms would hang from the top of the screen.
        let over = |joint: Vec3| joint.y - (joint.z * slope - bulk).min(-bulk / 2.0);
        self.joints
            .map(|joint| over(joint + offset))
            .into_iter()
            .fold(0.0, f32::max)
    }

    /// Lowers `correction` until it shows no more of them than `steadying` alone does.
    fn limit(&self, correction: Vec3, steadying: Vec3) -> Vec3 {
        let added = self.exposure(steadying + correction) - self.exposure(steadying);
        correction - Vec3::Y * added.max(0.0)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Framing {
    /// The correction at the end of the last frame. With none, the next is not smoothed.
    before: Option<Vec3>,
    now: Option<Vec3>,
    delta: f32,
}

impl Framing {
    pub fn begin_frame(&mut self, delta: f32) {
        (self.before, self.delta) = (self.now, delta.max(0.0));
    }

    /// The whole offset: `steadying`, which is never smoothed, and the correction that `centre`
    /// still needs after it. Asking again in one frame, with a newer pose, does not smooth twice.
    pub fn offset(
        &mut self,
        safe: &SafeBox,
        centre: Option<Vec3>,
        steadying: Vec3,
        shoulders: Option<Shoulders>,
    ) -> Vec3 {
        let limited =
            |correction| shoulders.map_or(correction, |both| both.limit(correction, steadying));
        let wanted = centre.map_or(Vec3::ZERO, |centre| {
            let steadied = centre + steadying;
            limited(steadied.max(safe.min).min(safe.max) - steadied)
        });
        let correction = match self.before {
            Some(before) if safe.smoothing_time > 0.0 => {
                limited(wanted.lerp(before, (-self.delta / safe.smoothing_time).exp()))
            }
            _ => wanted,
        };
        let offset = (steadying + correction).clamp_length_max(safe.max_correction.max(0.0));
        self.now = offset.is_finite().then_some(correction);
        self.now.map_or(Vec3::ZERO, |_| offset)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAFE: SafeBox = SafeBox {
        min: Vec3::NEG_ONE,
        max: Vec3::ONE,
        max_correction: 9.0,
        smoothing_time: 0.1,
    };

    #[test]
    fn smoothing_does_not_depend_on_the_frame_rate() {
        let after = |frames: u16| {
            let (mut framing, mut offset) = (Framing::default(), Vec3::ZERO);
            framing.offset(&SAFE, None, Vec3::ZERO, None);
            for _ in 0..frames {
                framing.begin_frame(0.2 / f32::from(frames));
                framing.offset(&SAFE, Some(Vec3::Y * 5.0), Vec3::ZERO, None);
                offset = framing.offset(&SAFE, Some(Vec3::X * 2.0), Vec3::ZERO, None);
            }
            offset
        };
        assert!(after(3).abs_diff_eq(after(40), 1e-4) && (-0.9..-0.8).contains(&after(3).x));
    }

    proptest::proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn shoulders_that_are_out_of_view_stay_so(point in proptest::array::uniform3(-3f32..3.0)) {
            let joints = [-0.2, 0.2].map(|x| Vec3::new(x, -0.25, 0.05));
            let shoulders = Shoulders { joints, fov: 90f32.to_radians() };
            let offset = Framing::default().offset(&SAFE, Some(point.into()), Vec3::ZERO, Some(shoulders));
            let joint = joints[0] + offset;
            assert!(joint.y < 0.0 && joint.y < joint.z);
        }

        #[test]
        fn the_offset_is_the_least_that_reaches_the_box(point in proptest::array::uniform3(-3f32..3.0)) {
            let point = Vec3::from(point);
            let offset = Framing::default().offset(&SAFE, centre_of([(point, 2.0), (Vec3::X, 0.0)]), Vec3::ZERO, None);
            assert!((point + offset).abs().max_element() < 1.0001);
            assert!(offset.abs().abs_diff_eq((point.abs() - 1.0).max(Vec3::ZERO), 1e-5));
        }
    }
}
