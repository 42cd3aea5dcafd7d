//! Tells where an item would be if no action were playing.

use crate::rigid::Rigid;

/// While an action plays, the follower covers two thirds of its way in this many seconds.
const LAG: f32 = 0.4;
/// How long it takes to catch up afterwards, in seconds.
const RELEASE: f32 = 0.15;

/// Equals the place that it is given, but trails it during an action. So sights that are worked out
/// from it are exact at rest, and a shot or a reload still shows.
#[derive(Clone, Copy, Debug, Default)]
pub struct Follower {
    before: Option<Rigid>,
    now: Option<Rigid>,
    slack: f32,
    delta: f32,
}

impl Follower {
    pub fn begin_frame(&mut self, is_acting: bool, delta: f32) {
        let released = (self.slack - delta / RELEASE).max(0.0);
        self.slack = if is_acting { 1.0 } else { released };
        (self.before, self.delta) = (self.now, delta);
    }

    /// 1 during an action, and back at 0 soon after it.
    pub fn slack(&self) -> f32 {
        self.slack
    }

    /// Asking again in one frame, with a newer place, does not move it twice.
    pub fn follow(&mut self, place: Rigid) -> Rigid {
        let followed = match self.before.filter(|_| self.slack > 0.0) {
            Some(before) => place.lerp(&before, (-self.delta / (LAG * self.slack)).exp()),
            None => place,
        };
        self.now = Some(followed).filter(Rigid::is_finite);
        followed
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    #[test]
    fn it_trails_only_during_an_action() {
        let (mut follower, moved) = (Follower::default(), Rigid::at(Vec3::X));
        follower.follow(Rigid::IDENTITY);
        follower.begin_frame(true, 0.02);
        assert!(follower.follow(moved).position.x < 0.06);
        follower.begin_frame(false, RELEASE);
        assert_eq!(follower.follow(moved), moved);
    }
}
