//! The body of a straddled mount, as limbs have to keep out of it.

use glam::{Vec2, Vec3};

/// A wall along the level frame's Z, with a rounded top.
#[derive(Clone, Copy, Debug)]
pub struct Barrel {
    pub top: f32,
    pub half_width: f32,
}

impl Barrel {
    /// How far outside a point is, and the way out.
    pub fn clearance(&self, point: Vec3) -> (f32, Vec3) {
        let radius = 0.8 * self.half_width;
        let flat = self.half_width - radius;
        let core = Vec2::new(point.x.max(-flat).min(flat), point.y.min(self.top - radius));
        let (out, distance) = (point.truncate() - core).normalize_and_length();
        (distance - radius, out.extend(0.0))
    }

    /// The nearest point that is at least `margin` outside.
    pub fn outside(&self, point: Vec3, margin: f32) -> Vec3 {
        let (clearance, out) = self.clearance(point);
        point + out * (margin - clearance).max(0.0)
    }
}
