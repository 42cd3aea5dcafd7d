//! Conversions between Godot's maths types and the core's.

use glam::{Affine3A, Quat, Vec3};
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
    fn to_core(self) -> Vec3 {
        Vec3::new(self.x, self.y, self.z)
    }
}

impl ToEngine for Vec3 {
    type Engine = Vector3;
    fn to_engine(self) -> Vector3 {
        Vector3::new(self.x, self.y, self.z)
    }
}

impl ToCore for Quaternion {
    type Core = Quat;
    fn to_core(self) -> Quat {
        Quat::from_xyzw(self.x, self.y, self.z, self.w)
    }
}

impl ToEngine for Quat {
    type Engine = Quaternion;
    fn to_engine(self) -> Quaternion {
        Quaternion::new(self.x, self.y, self.z, self.w)
    }
}

// `Basis` stores rows and glam stores columns, so both directions go by column.
impl ToCore for Transform3D {
    type Core = Affine3A;
    #[inline]
    fn to_core(self) -> Affine3A {
        let basis = self.basis;
        let [x, y, z, origin] = [basis.col_a(), basis.col_b(), basis.col_c(), self.origin]
            .map(|column| column.to_core().into());
        Affine3A::from_cols(x, y, z, origin)
    }
}

impl ToEngine for Affine3A {
    type Engine = Transform3D;
    #[inline]
    fn to_engine(self) -> Transform3D {
        let [x, y, z, origin] = self.to_cols_array_2d().map(Vector3::from_array);
        Transform3D::from_cols(x, y, z, origin)
    }
}

impl ToEngine for Rigid {
    type Engine = Transform3D;
    fn to_engine(self) -> Transform3D {
        self.to_affine().to_engine()
    }
}

/// The transform without its scale. `None` if it is not finite or is flattened.
pub fn rigid(transform: Transform3D) -> Option<Rigid> {
    Rigid::from_affine(&transform.to_core())
}
