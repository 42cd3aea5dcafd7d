//! A door at which riders take turns.

use glam::Vec3;

use super::MountId;

/// Entry points that are nearer to each other than this are one door, in metres.
const SAME_DOOR: f32 = 0.5;

/// A door, known by its place since each seat may have an entry point of its own there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Doorway {
    pub mount: MountId,
    /// In the frame of the mount's actor, without its scale.
    pub place: Vec3,
}

impl Doorway {
    pub fn is(&self, other: &Self) -> bool {
        self.mount == other.mount && self.place.distance(other.place) < SAME_DOOR
    }
}
