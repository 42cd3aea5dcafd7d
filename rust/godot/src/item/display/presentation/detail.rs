//! What the items of an unseen character do: they stay where they are on its body, and mostly cost nothing.

use super::Presentation;

#[derive(Clone, Copy)]
pub(super) struct Resting {
    /// The seconds that have passed while nothing but a loop was playing. `None` while more is.
    quiet_seconds: Option<f64>,
    pose_weight: f32,
}

impl Presentation {
    /// Takes the place of `pose` for an unseen character, unless it returns false.
    pub fn pass_quietly(&mut self, delta: f64, pose_weight: f32) -> bool {
        let resting = (self.resting.as_mut()).filter(|it| it.pose_weight == pose_weight);
        let seconds = resting.and_then(|it| it.quiet_seconds.as_mut());
        seconds.map(|seconds| *seconds += delta).is_some()
    }

    /// Makes up the time that has passed quietly. Call this before any change.
    pub fn catch_up(&mut self) {
        if let Some(seconds) = self.resting.as_mut().and_then(|it| it.quiet_seconds.take()) {
            self.overlay.skip_quietly(seconds);
        }
    }

    /// Has even an unseen character posed once, so that a new model is put in its place.
    pub fn request_pose(&self) {
        self.poser.iter().for_each(|poser| poser.request_pose());
    }

    /// Ends a frame in which the character was unseen. The items must not follow its unposed bones.
    pub(super) fn rest(&mut self, pose_weight: f32) {
        let is_quiet = self.action.is_none()
            && self.drawing.is_none()
            && !self.additive.as_ref().is_some_and(|it| it.is_running())
            && self.overlay.is_quiet();
        self.resting = Some(Resting {
            quiet_seconds: is_quiet.then_some(0.0),
            pose_weight,
        });
        self.set_following(false);
    }

    #[inline]
    pub(super) fn wake(&mut self) {
        if self.resting.take().is_some() {
            self.set_following(true);
        }
    }

    fn set_following(&mut self, is_following: bool) {
        let watches = [
            self.main.watch.as_mut(),
            self.off.as_mut().and_then(|off| off.watch.as_mut()),
            self.holsters.as_mut().and_then(|it| it.watch.as_mut()),
        ];
        for watch in watches.into_iter().flatten() {
            watch.set_listening(is_following);
        }
    }
}
