//! A position and a rotation with no scale: the only kind of transform that reaches a rider.

use std::ops::Mul;

use glam::{Affine3A, Mat3, Mat3A, Quat, Vec3, Vec3A};
use serde::{Deserialize, Serialize};

/// Named `a_from_b`, it carries points of frame `b` into frame `a`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rigid {
    pub position: Vec3,
    pub rotation: Quat,
}

impl Rigid {
    pub const IDENTITY: Self = Self::new(Vec3::ZERO, Quat::IDENTITY);

    pub const fn new(position: Vec3, rotation: Quat) -> Self {
        Self { position, rotation }
    }

    pub const fn at(position: Vec3) -> Self {
        Self::new(position, Quat::IDENTITY)
    }

    /// The transform [`without_scale`].
    pub fn from_affine(affine: &Affine3A) -> Option<Self> {
        let frame = without_scale(affine)?;
        let rotation = Quat::from_mat3a(&frame.matrix3).normalize();
        Some(Self::new(frame.translation.into(), rotation))
    }

    #[inline]
    pub fn to_affine(self) -> Affine3A {
        Affine3A::from_rotation_translation(self.rotation, self.position)
    }

    #[inline]
    pub fn is_finite(&self) -> bool {
        self.position.is_finite() && self.rotation.is_finite()
    }

    pub fn inverse(&self) -> Self {
        let rotation = self.rotation.inverse();
        Self::new(rotation * -self.position, rotation)
    }

    pub fn lerp(&self, to: &Self, weight: f32) -> Self {
        Self::new(
            self.position.lerp(to.position, weight),
            self.rotation.slerp(to.rotation, weight).normalize(),
        )
    }

    /// The same place and heading, standing straight along `up` (a unit vector).
    pub fn upright(&self, up: Vec3) -> Self {
        let tilt = Quat::from_rotation_arc(self.rotation * Vec3::Y, up);
        let back = (self.rotation * Vec3::Z).reject_from_normalized(up);
        // Facing straight up or down leaves no heading to keep, so the shortest turn decides.
        let rotation = if back.length_squared() > 1e-4 {
            let back = back.normalize();
            Quat::from_mat3(&Mat3::from_cols(up.cross(back), up, back))
        } else {
            tilt * self.rotation
        };
        Self::new(self.position, rotation.normalize())
    }
}

impl Mul for Rigid {
    type Output = Self;

    #[inline]
    fn mul(self, inner: Self) -> Self {
        Self::new(self * inner.position, self.rotation * inner.rotation)
    }
}

impl Mul<Vec3> for Rigid {
    type Output = Vec3;

    #[inline]
    fn mul(self, point: Vec3) -> Vec3 {
        self.position + self.rotation * point
    }
}

/// Strips scale, shear and mirroring, keeping the up axis exactly and the forward axis as nearly
/// as possible. `None` if the transform is not finite or is flattened.
#[inline]
pub fn without_scale(affine: &Affine3A) -> Option<Affine3A> {
    let up = affine.matrix3.y_axis.try_normalize()?;
    let right = up.cross(affine.matrix3.z_axis).try_normalize()?;
    let origin = affine.translation;
    origin
        .is_finite()
        .then(|| Affine3A::from_cols(right, up, right.cross(up), origin))
}

/// Eases 0..1 with zero speed at both ends.
pub fn smoothstep(fraction: f32) -> f32 {
    let x = fraction.clamp(0.0, 1.0);
    x * x * (3.0 - 2.0 * x)
}

/// The square of each axis's length.
#[inline(always)]
fn squared_scale(transform: &Affine3A) -> Vec3A {
    let rows = transform.matrix3.transpose();
    rows.x_axis * rows.x_axis + rows.y_axis * rows.y_axis + rows.z_axis * rows.z_axis
}

/// Whether the axes of the two are equally long, apart from rounding.
#[inline(always)]
pub fn has_same_scale(one: &Affine3A, other: &Affine3A) -> bool {
    let (one, other) = (squared_scale(one), squared_scale(other));
    (one - other).abs().cmple(other * 2e-5).all()
}

/// `frame_from_node` with the scale of `scaled`, grown about the frame's origin. `None` if it has
/// that scale already, or if the result could not be inverted.
pub fn with_scale_of(frame_from_node: &Affine3A, scaled: &Affine3A) -> Option<Affine3A> {
    if has_same_scale(scaled, frame_from_node) {
        return None;
    }
    let factors = (squared_scale(scaled) / squared_scale(frame_from_node)).map(f32::sqrt);
    let matrix3 = frame_from_node.matrix3 * Mat3A::from_diagonal(factors.into());
    let translation = -(matrix3 * frame_from_node.inverse().translation);
    let grown = Affine3A {
        matrix3,
        translation,
    };
    (grown.is_finite() && grown.inverse().is_finite()).then_some(grown)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_scale_grows_a_node_about_the_frames_origin() {
        let turn = Quat::from_rotation_y(1.0);
        let node = |scale: f32| {
            Affine3A::from_scale_rotation_translation(Vec3::splat(scale), turn, Vec3::Y * scale)
        };
        let scaled = |scale: f32| Affine3A::from_scale(Vec3::splat(scale));
        let grown = with_scale_of(&node(0.5), &scaled(2.0)).unwrap();
        assert!(grown.abs_diff_eq(node(2.0), 1e-5));
        for unusable in [0.5, 0.0, f32::NAN] {
            assert_eq!(with_scale_of(&node(0.5), &scaled(unusable)), None);
        }
    }

    #[test]
    fn scale_is_stripped_and_flat_transforms_are_refused() {
        let turn = Quat::from_rotation_y(0.7);
        let scaled = |scale| Affine3A::from_scale_rotation_translation(scale, turn, Vec3::X);
        let rigid = Rigid::from_affine(&scaled(Vec3::new(1.0, 2.0, 3.0))).unwrap();
        assert!(rigid.rotation.abs_diff_eq(turn, 1e-6));
        assert_eq!(Rigid::from_affine(&scaled(Vec3::ZERO)), None);
        assert_eq!(Rigid::from_affine(&scaled(Vec3::NAN)), None);
    }

    #[test]
    fn inverse_undoes_the_transform() {
        let rigid = Rigid::new(Vec3::new(1.0, 2.0, 3.0), Quat::from_rotation_x(1.0));
        assert!((rigid.inverse() * (rigid * Vec3::Y)).abs_diff_eq(Vec3::Y, 1e-5));
    }

    #[test]
    fn upright_keeps_the_heading_even_upside_down() {
        let heading = Quat::from_rotation_y(1.0);
        for roll in [0.3, 1.5, std::f32::consts::PI] {
            let rolled = Rigid::new(Vec3::ZERO, heading * Quat::from_rotation_z(roll));
            assert!(rolled.upright(Vec3::Y).rotation.dot(heading).abs() > 0.99999);
        }
    }
}
