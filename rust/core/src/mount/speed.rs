//! The velocity of a mount that has no simulated body to ask.

use glam::Vec3;

use crate::rigid::Rigid;

/// Seconds over which the velocity is averaged.
const SPAN: f64 = 0.25;
const STEPS: usize = 3;

/// A mount's recent poses.
#[derive(Clone, Debug, Default)]
pub struct Trail {
    /// Oldest first.
    times: [f64; STEPS + 1],
    poses: [Rigid; STEPS + 1],
    count: usize,
}

impl Trail {
    /// [`record`](Self::record) is due at any time after this. Most ticks need no sample.
    #[inline]
    pub fn quiet_until(&self) -> f64 {
        match self.times[..self.count] {
            [] => f64::MIN,
            [only] => only,
            [.., newest] => newest + SPAN / STEPS as f64 - 1e-6,
        }
    }

    pub fn record(&mut self, now: f64, world_from_mount: Rigid) {
        if self.count == self.times.len() {
            self.times.copy_within(1.., 0);
            self.poses.copy_within(1.., 0);
            self.count -= 1;
        }
        (self.times[self.count], self.poses[self.count]) = (now, world_from_mount);
        self.count += 1;
    }

    /// The average velocity of a point that is fixed in the mount's frame.
    pub fn velocity_at(&self, point_in_mount: Vec3) -> Vec3 {
        match (&self.times[..self.count], &self.poses[..self.count]) {
            ([then, .., now], [old, .., new]) if now > then => {
                (*new * point_in_mount - *old * point_in_mount) / (now - then) as f32
            }
            _ => Vec3::ZERO,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_in_the_motion_are_averaged_and_old_motion_is_forgotten() {
        let mut trail = Trail::default();
        let mut run = |ticks: std::ops::Range<u32>, metres: fn(u32) -> f32| {
            for tick in ticks {
                let now = f64::from(tick) / 60.0;
                if now > trail.quiet_until() {
                    trail.record(now, Rigid::at(Vec3::X * metres(tick)));
                }
            }
            trail.velocity_at(Vec3::ZERO).x
        };
        assert!((run(0..60, |tick| (tick / 3) as f32 * 1.5) - 30.0).abs() < 0.01);
        assert_eq!(run(60..81, |_| 30.0), 0.0);
    }
}
