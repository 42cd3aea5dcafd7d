//! Takes a first-person hand off the main item and out of the view, when it goes for one of its own.

use glam::Vec3;

use super::arms::ArmBones;
use crate::pose::{BonePose, Side};

/// How long the hand takes, in seconds.
const TIME: f32 = 0.16;
/// It has gone by the time that its own item is this far up, which is still under the view.
const GONE_BY: f32 = 0.35;
/// Its whole way, in metres in the camera's space.
const WAY: Vec3 = Vec3::new(0.0, -0.3, 0.1);

#[derive(Clone, Debug, Default)]
pub struct LettingGo {
    /// The last pose that was shown with no second item. Empty once the hand has gone.
    before: Vec<BonePose>,
    seconds: f32,
}

impl LettingGo {
    pub fn advance(&mut self, delta: f32) {
        self.seconds += delta;
    }

    pub fn forget(&mut self) {
        self.before.clear();
    }

    /// `second` is the arm that has a second item, with how far it has drawn it. `pose` has every
    /// bone in the camera's space, where `metre` is the length of one.
    pub fn show(
        &mut self,
        bones: &ArmBones,
        second: Option<(Side, f32)>,
        metre: f32,
        pose: &mut [BonePose],
    ) {
        let Some((side, drawn)) = second else {
            pose.clone_into(&mut self.before);
            self.seconds = 0.0;
            return;
        };
        let along = (self.seconds / TIME).max(drawn / GONE_BY);
        if along >= 1.0 {
            self.forget();
        }
        for (bone, (pose, before)) in pose.iter_mut().zip(&self.before).enumerate() {
            if bones.side_of(bone) == Some(side) {
                *pose = *before;
                pose.position += WAY * metre * along * along;
            }
        }
    }
}
