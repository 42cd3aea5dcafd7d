//! Takes a first-person hand off the main item and out of the view, when it has to let go.

use glam::Vec3;

use super::arms::ArmBones;
use crate::pose::{BonePose, Side};

/// How long the hand takes to go for a second item, in seconds.
const TIME: f32 = 0.16;
/// It has gone by the time that its own item is this far up, which is still under the view.
const GONE_BY: f32 = 0.35;
/// The same for how far down the main item is.
const GONE_AT_DEPTH: f32 = 0.7;
/// Its whole way, in metres in the camera's space.
const WAY: Vec3 = Vec3::new(0.0, -0.3, 0.1);

/// Why the hand lets go. Each has how far that item is drawn, from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub enum Cause {
    SecondItem(f32),
    MainItemDown(f32),
}

#[derive(Clone, Debug, Default)]
pub struct LettingGo {
    /// The last pose that was shown with no cause to let go. Empty once the hand has gone.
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

    /// `pose` has every bone in the camera's space, where `metre` is the length of one.
    pub fn show(
        &mut self,
        bones: &ArmBones,
        leaving: Option<(Side, Cause)>,
        metre: f32,
        pose: &mut [BonePose],
    ) {
        let Some((side, cause)) = leaving else {
            pose.clone_into(&mut self.before);
            self.seconds = 0.0;
            return;
        };
        let along = match cause {
            Cause::SecondItem(drawn) => (self.seconds / TIME).max(drawn / GONE_BY),
            Cause::MainItemDown(drawn) => (1.0 - drawn) / GONE_AT_DEPTH,
        };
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
