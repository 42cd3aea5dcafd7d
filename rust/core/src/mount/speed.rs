//! The velocity of something that has no simulated body to ask, with its teleports left out.

use glam::{Quat, Vec3};

use crate::rigid::Rigid;

/// Seconds over which the velocity is averaged, and the steps that make them up.
const SPAN: f64 = 0.25;
const AVERAGED_STEPS: usize = 3;
/// Older steps are kept to tell a jump from motion that comes in bursts, as a replica's does.
const KEPT_STEPS: usize = 6;
/// Nothing changes its velocity by this much between steps, in metres per second.
pub const IMPOSSIBLE_CHANGE: f32 = 300.0;
/// A step that is this close to the usual velocity, in metres per second, is no jump.
const NEGLIGIBLE_CHANGE: f32 = 0.1;
/// A step is motion if another differs from the usual velocity in the same way, by this share.
const CONFIRMING_SHARE: f32 = 1.0 / 3.0;

/// A node's recent poses.
#[derive(Clone, Debug, Default)]
pub struct Trail {
    /// Oldest first.
    samples: [Sample; KEPT_STEPS + 1],
    count: usize,
    is_jump_pending: bool,
}

#[derive(Clone, Copy, Debug, Default)]
struct Sample {
    time: f64,
    pose: Rigid,
    /// The game has said that there was a teleport since the sample before.
    follows_jump: bool,
}

/// How a point moved from one sample to the next.
#[derive(Clone, Copy, Default)]
struct Step {
    velocity: Vec3,
    seconds: f32,
    turn: Quat,
    is_jump: bool,
}

impl Trail {
    /// [`record`](Self::record) is due at any time after this. Most ticks need no sample.
    #[inline]
    pub fn quiet_until(&self) -> f64 {
        match self.samples[..self.count].last() {
            None => f64::MIN,
            Some(newest) if self.count < 3 || self.is_jump_pending || newest.follows_jump => {
                newest.time
            }
            Some(newest) => newest.time + SPAN / AVERAGED_STEPS as f64 - 1e-6,
        }
    }

    pub fn record(&mut self, time: f64, pose: Rigid) {
        if self.count == self.samples.len() {
            self.samples.copy_within(1.., 0);
            self.count -= 1;
        }
        self.samples[self.count] = Sample {
            time,
            pose,
            follows_jump: std::mem::take(&mut self.is_jump_pending),
        };
        self.count += 1;
    }

    /// The way from the last sample to the next is a teleport, however short.
    pub fn mark_jump(&mut self) {
        self.is_jump_pending = true;
    }

    /// The average velocity of a point that is fixed in the node's frame, since the last jump. Just
    /// after a jump it is the velocity from before, turned with the node. `None` if none is known yet.
    pub fn velocity_at(&self, point: Vec3) -> Option<Vec3> {
        let mut steps = [Step::default(); KEPT_STEPS];
        let steps = &mut steps[..self.count.saturating_sub(1)];
        for (step, pair) in steps.iter_mut().zip(self.samples.windows(2)) {
            let (old, new) = (pair[0], pair[1]);
            let seconds = (new.time - old.time) as f32;
            *step = Step {
                velocity: (new.pose * point - old.pose * point) / seconds,
                seconds,
                turn: new.pose.rotation * old.pose.rotation.inverse(),
                is_jump: new.follows_jump || seconds <= 0.0,
            };
        }
        find_jumps(steps);
        let newest_first = || steps.iter().rev();
        let turn = newest_first()
            .take_while(|step| step.is_jump)
            .fold(Quat::IDENTITY, |turn, step| turn * step.turn);
        let (travel, seconds) = newest_first()
            .skip_while(|step| step.is_jump)
            .take_while(|step| !step.is_jump)
            .take(AVERAGED_STEPS)
            .fold((Vec3::ZERO, 0.0), |(travel, seconds), step| {
                (
                    travel + step.velocity * step.seconds,
                    seconds + step.seconds,
                )
            });
        (seconds > 0.0).then(|| turn * travel / seconds)
    }
}

/// Marks the steps that are impossible, and those that are like no other.
fn find_jumps(steps: &mut [Step]) {
    let usual = usual_velocity(steps);
    for step in steps.iter_mut() {
        step.is_jump |= step.velocity.distance(usual) > IMPOSSIBLE_CHANGE;
    }
    for index in 0..steps.len() {
        let velocity = steps[index].velocity;
        let change = velocity - usual;
        let is_slowing =
            velocity.dot(usual) >= 0.0 && velocity.length_squared() <= usual.length_squared();
        let confirms = |(other, step): (usize, &Step)| {
            other != index
                && !step.is_jump
                && (step.velocity - usual).dot(change) > change.length_squared() * CONFIRMING_SHARE
        };
        let is_lone = change.length() > NEGLIGIBLE_CHANGE
            && !is_slowing
            && !steps.iter().enumerate().any(confirms);
        steps[index].is_jump |= is_lone;
    }
}

/// The velocity that is nearest to all the others, with a tie going to the slower.
fn usual_velocity(steps: &[Step]) -> Vec3 {
    let velocities = || (steps.iter().filter(|step| !step.is_jump)).map(|step| step.velocity);
    let cost = |velocity: &Vec3| {
        let distances = velocities().map(|other| other.distance(*velocity));
        distances.sum::<f32>() + velocity.length() * 0.01
    };
    match velocities().min_by(|a, b| cost(a).total_cmp(&cost(b))) {
        // With nothing to compare it to, a step that is this fast is taken for a teleport.
        Some(only) if velocities().count() == 1 && only.length() > IMPOSSIBLE_CHANGE => Vec3::ZERO,
        usual => usual.unwrap_or_default(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Samples as the addon does, at 60 ticks a second, and gives the velocity after each tick.
    fn measure(ticks: u32, pose: impl Fn(u32) -> Rigid) -> Vec<Vec3> {
        let mut trail = Trail::default();
        let measure = |tick| {
            let now = f64::from(tick) / 60.0;
            if now > trail.quiet_until() {
                trail.record(now, pose(tick));
            }
            trail.velocity_at(Vec3::ZERO).unwrap_or_default()
        };
        (0..ticks).map(measure).collect()
    }

    fn along_x(metres: f32) -> Rigid {
        Rigid::at(Vec3::X * metres)
    }

    #[test]
    fn steps_in_the_motion_are_averaged_and_old_motion_is_forgotten() {
        let seen = measure(81, |tick| along_x((tick.min(60) / 3) as f32 * 1.5));
        assert!((seen[59].x - 30.0).abs() < 0.01);
        assert_eq!(seen[80].x, 0.0);
    }

    #[test]
    fn a_teleport_of_any_size_at_any_time_leaves_the_velocity_as_it_was() {
        for speed in [0.0, 3.0, 30.0, 900.0] {
            for jump in [Vec3::X * 0.5, Vec3::Z * 4.0, Vec3::X * -1000.0] {
                for at in 3..50 {
                    let seen = measure(100, |tick| {
                        let travel = Vec3::X * speed * tick as f32 / 60.0;
                        Rigid::at(travel + jump * f32::from(tick >= at))
                    });
                    let miss = |seen: &Vec3| seen.distance(Vec3::X * speed);
                    let worst = seen[2..].iter().map(miss).fold(0.0, f32::max);
                    assert!(worst < 0.05, "{speed} m/s, {jump} at {at}: {worst}");
                }
            }
        }
    }

    #[test]
    fn origin_shifts_in_quick_succession_are_no_speed() {
        let shifts = |tick: u32| f32::from(tick >= 40) + f32::from(tick >= 45);
        let seen = measure(100, |tick| along_x(shifts(tick) * 1000.0));
        assert!(seen.iter().all(|velocity| *velocity == Vec3::ZERO));
    }

    #[test]
    fn a_sudden_start_and_steady_acceleration_are_speed() {
        let start = measure(81, |tick| along_x(tick.saturating_sub(60) as f32 * 0.5));
        assert!((start[80].x - 30.0).abs() < 0.01);
        let falling = measure(120, |tick| along_x(5.0 * (tick as f32 / 60.0).powi(2)));
        assert!((falling[119].x - 18.5).abs() < 0.5);
    }

    #[test]
    fn a_portal_turns_the_velocity() {
        let turn = Quat::from_rotation_y(1.5);
        let seen = measure(90, |tick| {
            let portal = Rigid::new(Vec3::Y * 50.0, turn);
            let pose = along_x(tick as f32 * 0.5);
            if tick < 60 { pose } else { portal * pose }
        });
        let is_turned = |seen: &Vec3| seen.distance(turn * Vec3::X * 30.0) < 0.01;
        assert!(seen[65..].iter().all(is_turned));
    }

    #[test]
    fn marked_jumps_are_no_speed_however_regular() {
        let mut trail = Trail::default();
        for tick in 0..30_u8 {
            if tick % 2 == 0 {
                trail.mark_jump();
            }
            trail.record(f64::from(tick) / 60.0, along_x(f32::from(tick / 2)));
        }
        assert_eq!(trail.velocity_at(Vec3::ZERO), Some(Vec3::ZERO));
    }
}
