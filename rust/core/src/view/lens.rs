//! The field of view and the depth scale that the viewmodel is drawn with.

use std::ops::RangeInclusive;

use glam::Vec3;

pub const FOV_RANGE: RangeInclusive<f64> = 1.0..=179.0;
pub const SCALE_RANGE: RangeInclusive<f64> = 0.01..=1.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lens {
    /// The vertical field of view, in degrees.
    pub fov: f64,
    pub scale: f64,
}

/// The values with which an item overrides the profile's lens.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LensOverride {
    pub fov: Option<f64>,
    pub scale: Option<f64>,
    pub is_item_only: bool,
}

impl Lens {
    pub const DEFAULT: Self = Self {
        fov: 70.0,
        scale: 0.2,
    };

    /// The item's lens. A value that is out of range overrides nothing.
    pub fn for_item(self, wanted: &LensOverride) -> Self {
        Self {
            fov: wanted
                .fov
                .filter(|fov| FOV_RANGE.contains(fov))
                .unwrap_or(self.fov),
            scale: wanted
                .scale
                .filter(|scale| SCALE_RANGE.contains(scale))
                .unwrap_or(self.scale),
        }
    }

    pub fn for_arms(self, wanted: &LensOverride) -> Self {
        if wanted.is_item_only {
            self
        } else {
            self.for_item(wanted)
        }
    }

    /// The point, at the same depth, that the world's lens draws where this one draws `in_camera`.
    /// `world_focal_length` is the cotangent of half the world's vertical field of view.
    pub fn apparent(&self, in_camera: Vec3, world_focal_length: f32) -> Vec3 {
        let zoom = 1.0 / ((self.fov.to_radians() / 2.0).tan() as f32 * world_focal_length);
        in_camera * Vec3::new(zoom, zoom, 1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_item_only_override_leaves_the_arms_alone_and_bad_values_are_ignored() {
        let wanted = LensOverride {
            fov: Some(40.0),
            scale: Some(f64::NAN),
            is_item_only: true,
        };
        assert_eq!(
            Lens::DEFAULT.for_item(&wanted),
            Lens {
                fov: 40.0,
                ..Lens::DEFAULT
            }
        );
        assert_eq!(Lens::DEFAULT.for_arms(&wanted), Lens::DEFAULT);
    }
}
