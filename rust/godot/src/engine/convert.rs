//! Conversions between Godot's maths types and the core's.

use glam::{Affine3A, Mat3A, Quat, Vec3, Vec3A};
use godot::prelude::*;
use ride_and_wield_core::rigid::Rigid;

pub trait ToCore {
    type Core;
    fn to_core(self) -> Self::Core;
}

pub trait ToEngine {
    type Engine;
    fn to_engine(self) -> Self::Engine;
}

impl ToCore for Vector3 {
    type Core = Vec3;
    #[inline]
    fn to_core(self) -> Vec3 {
        Vec3::new(self.x, self.y, self.z)
    }
}

impl ToEngine for Vec3 {
    type Engine = Vector3;
    #[inline]
    fn to_engine(self) -> Vector3 {
        Vector3::new(self.x, self.y, self.z)
    }
}

impl ToCore for Quaternion {
    type Core = Quat;
    #[inline]
    fn to_core(self) -> Quat {
        Quat::from_xyzw(self.x, self.y, self.z, self.w)
    }
}

impl ToEngine for Quat {
    type Engine = Quaternion;
    #[inline]
    fn to_engine(self) -> Quaternion {
        Quaternion::new(self.x, self.y, self.z, self.w)
    }
}

// `Basis` stores rows and glam stores columns, so both directions transpose.
impl ToCore for Transform3D {
    type Core = Affine3A;
    #[inline]
    fn to_core(self) -> Affine3A {
        let [x, y, z] = self.basis.rows;
        let wide = |row: Vector3| Vec3A::new(row.x, row.y, row.z);
        Affine3A {
            matrix3: Mat3A::from_cols(wide(x), wide(y), wide(z)).transpose(),
            translation: wide(self.origin),
        }
    }
}

impl ToEngine for Affine3A {
    type Engine = Transform3D;
    #[inline]
    fn to_engine(self) -> Transform3D {
        let rows = self.matrix3.transpose();
        let narrow = |row: Vec3A| Vector3::new(row.x, row.y, row.z);
        let basis = Basis {
            rows: [
                narrow(rows.x_axis),
                narrow(rows.y_axis),
                narrow(rows.z_axis),
            ],
        };
        Transform3D {
            basis,
            origin: narrow(self.translation),
        }
    }
}

impl ToEngine for Rigid {
    type Engine = Transform3D;
    #[inline]
    fn to_engine(self) -> Transform3D {
        self.to_affine().to_engine()
    }
}

/// The transform without its scale. `None` if it is not finite or is flattened.
pub fn rigid(transform: Transform3D) -> Option<Rigid> {
    Rigid::from_affine(&transform.to_core())
}
