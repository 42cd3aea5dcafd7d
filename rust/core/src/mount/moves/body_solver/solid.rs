//! The parts of a mount that knees, elbows and hands keep out of.

use glam::{Vec2, Vec3};

#[derive(Clone, Copy, Debug)]
pub enum Solid {
    /// The body of a straddled mount: a wall along the level frame's Z, with a rounded top.
    Barrel { top: f32, half_width: f32 },
    /// All that is below a lip and behind its face.
    Ledge { lip: Vec3, outwards: Vec3 },
}

impl Solid {
    /// How far outside a point is, and a shift that takes it a metre further out.
    pub fn clearance(&self, point: Vec3) -> (f32, Vec3) {
        match *self {
            Self::Barrel { top, half_width } => {
                let radius = 0.8 * half_width;
                let flat = half_width - radius;
                let core = Vec2::new(point.x.max(-flat).min(flat), point.y.min(top - radius));
                let (out, distance) = (point.truncate() - core).normalize_and_length();
                (distance - radius, out.extend(0.0))
            }
            // One way out for both faces, so that a point never jumps from one to the other.
            Self::Ledge { lip, outwards } => {
                let clearance = (point - lip).dot(outwards).max(point.y - lip.y);
                (clearance, outwards + Vec3::Y)
            }
        }
    }

    /// The point, moved if need be until it is `margin` outside.
    pub fn outside(&self, point: Vec3, margin: f32) -> Vec3 {
        let (clearance, out) = self.clearance(point);
        let depth = (margin - clearance).max(0.0);
        // What is already near the middle of a barrel is left, or it would jump from side to side.
        let most = match *self {
            Self::Barrel { half_width, .. } => 1.2 * (clearance + 0.8 * half_width),
            Self::Ledge { .. } => depth,
        };
        point + out * depth.min(most)
    }

    /// With a `sign` of -1, the same on the seat's other side.
    pub fn mirrored(mut self, sign: f32) -> Self {
        if let Self::Ledge { lip, outwards } = &mut self {
            lip.x *= sign;
            outwards.x *= sign;
        }
        self
    }
}
