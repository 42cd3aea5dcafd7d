//! The acceleration of a point of which only the place in each frame is known.
//!
//! The point may be moved in ticks, in frames or by packets, and may be teleported. The rougher its
//! motion, the longer the time over which it is averaged.

use glam::Vec3;

/// The time constant of each of the three filters when the motion is smooth, in seconds.
const SHORTEST_LAG: f32 = 0.012;
/// With this factor, rough motion leaves about 1 m/s² of noise.
const CAUTION: f32 = 0.06;
/// Roughness is forgotten over this many seconds.
const MEMORY: f32 = 1.5;
/// After a teleport, the velocity is only learnt for at least this many seconds.
const WARM_UP: f32 = 0.4;
/// A step that is out of line by more than this, in metres, and by more than is usual, is a teleport.
const LEAST_JUMP: f32 = 0.1;
/// The longest time between two steps of something that is still moving, in seconds.
const LONGEST_GAP: f32 = 0.25;

/// The seconds since the last frame, by both of the engine's clocks.
#[derive(Clone, Copy, Debug)]
pub struct Elapsed {
    pub frame: f32,
    /// The length of the physics ticks that have run since, which may be none.
    pub ticks: f32,
}

/// Motion is smooth only by the clock that drives it, so it is measured by both.
#[derive(Clone, Debug, Default)]
pub struct Accelerometer([Gauge; 2]);

impl Accelerometer {
    /// Takes how far the point has moved since the last frame, and gives metres per second squared.
    pub fn step(&mut self, moved: Vec3, elapsed: Elapsed) -> Vec3 {
        if !(moved.length_squared() + elapsed.frame + elapsed.ticks).is_finite() {
            *self = Self::default();
            return Vec3::ZERO;
        }
        let [by_ticks, by_frames] = &mut self.0;
        by_ticks.step(moved, elapsed.ticks);
        by_frames.step(moved, elapsed.frame);
        self.latest()
    }

    pub fn latest(&self) -> Vec3 {
        let [by_ticks, by_frames] = &self.0;
        if by_frames.roughness < by_ticks.roughness {
            by_frames.acceleration
        } else {
            by_ticks.acceleration
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Stride {
    velocity: Vec3,
    seconds: f32,
}

#[derive(Clone, Debug, Default)]
struct Gauge {
    /// The way and the time that are in no stride yet.
    pending: (Vec3, f32),
    still_for: f32,
    /// The usual seconds between two steps.
    gap: f32,
    /// The last two strides. The later one is not judged until the next is known.
    strides: [Option<Stride>; 2],
    /// How far a stride has lately been out of line with its neighbours, in metres.
    roughness: f32,
    /// The seconds of strides since the last teleport, until the velocity has been learnt.
    age: f32,
    filtered: [Vec3; 3],
    acceleration: Vec3,
}

impl Gauge {
    fn step(&mut self, moved: Vec3, seconds: f32) {
        let (way, time) = (self.pending.0 + moved, self.pending.1 + seconds);
        self.pending = (way, time);
        self.still_for += seconds;
        let is_between_steps = way == Vec3::ZERO && self.still_for < 2.5 * self.gap;
        if seconds < 1e-6 || is_between_steps {
            return;
        }
        if way != Vec3::ZERO {
            self.gap = (self.still_for.min(LONGEST_GAP)).max(0.8 * self.gap);
            self.still_for = 0.0;
        }
        self.pending = Default::default();
        let next = Stride {
            velocity: way / time,
            seconds: time,
        };
        let [before, stride] = self.strides;
        self.strides = [stride, Some(next)];
        if let Some((before, stride)) = before.zip(stride) {
            self.judge(before, stride, next);
        }
    }

    fn judge(&mut self, before: Stride, stride: Stride, next: Stride) {
        // A crash changes the velocity once. Roughness and teleports change it and change it back.
        let reversal = (stride.velocity - before.velocity).dot(stride.velocity - next.velocity);
        let out_of_line = reversal.max(0.0).sqrt() * stride.seconds;
        let usual = LEAST_JUMP + 4.0 * self.roughness;
        self.roughness =
            (self.roughness * (-stride.seconds / MEMORY).exp()).max(out_of_line.min(usual));
        if out_of_line > usual {
            (self.age, self.acceleration) = (0.0, Vec3::ZERO);
            self.strides[0] = None;
        } else {
            self.filter(stride);
        }
    }

    fn filter(&mut self, Stride { velocity, seconds }: Stride) {
        let before = self.filtered[2];
        let lag = (CAUTION * self.roughness * self.roughness * seconds).powf(0.2);
        let share = seconds / (seconds + lag.max(SHORTEST_LAG));
        if self.age < WARM_UP.max(4.0 * lag) {
            // Rough motion needs the mean so far, and smooth motion the latest velocity.
            self.age += seconds;
            self.filtered = [before.lerp(velocity, (seconds / self.age).max(share * share)); 3];
            return;
        }
        self.age = f32::INFINITY;
        let mut input = velocity;
        for stage in &mut self.filtered {
            *stage += (input - *stage) * share;
            input = *stage;
        }
        self.acceleration = (input - before) / seconds;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TICK: f64 = 1.0 / 60.0;

    /// 30 m/s, and from the fourth second on it brakes at 10 m/s².
    fn braking(time: f64) -> f64 {
        let late = (time - 4.0).clamp(0.0, 3.0);
        30.0 * (time.min(4.0) + late) - 5.0 * late * late
    }

    /// The time and the reading of each frame. `place` takes the frame's time and the ticks so far.
    fn readings(rate: f64, place: impl Fn(f64, u32) -> f64) -> Vec<(f64, f32)> {
        let (mut meter, mut last) = (Accelerometer::default(), (place(0.0, 0), 0));
        let read = |frame| {
            let time = f64::from(frame) / rate;
            let ticks = (time / TICK + 1e-6) as u32;
            let now = place(time, ticks);
            let elapsed = Elapsed {
                frame: (1.0 / rate) as f32,
                ticks: (f64::from(ticks - last.1) * TICK) as f32,
            };
            let moved = Vec3::X * (now - last.0) as f32;
            last = (now, ticks);
            (time, meter.step(moved, elapsed).x)
        };
        (1..(7.0 * rate) as u32).map(read).collect()
    }

    fn worst(readings: &[(f64, f32)], times: std::ops::Range<f64>, wanted: f32) -> f32 {
        let within = readings.iter().filter(|(time, _)| times.contains(time));
        within.fold(0.0, |worst, (_, it)| worst.max((it - wanted).abs()))
    }

    #[test]
    fn it_reads_motion_by_either_clock_at_any_frame_rate() {
        for rate in [24.0, 50.0, 60.0, 144.0, 500.0] {
            let in_ticks = readings(rate, |_, ticks| braking(f64::from(ticks) * TICK));
            for read in [in_ticks, readings(rate, |time, _| braking(time))] {
                assert!(worst(&read, 0.0..4.0, 0.0) < 0.3, "{rate}");
                assert!(worst(&read, 4.3..7.0, -10.0) < 1.5, "{rate}");
            }
        }
    }

    #[test]
    fn late_and_lost_packets_are_hardly_felt_and_braking_still_is() {
        let arrival = |packet: u32| match packet % 17 {
            5 => u32::MAX,
            _ => packet * 3 + (packet.wrapping_mul(2_654_435_761) >> 16) % 3,
        };
        for rate in [60.0, 144.0] {
            let read = readings(rate, |_, ticks| {
                let latest = (0..=ticks / 3).rfind(|packet| arrival(*packet) <= ticks);
                braking(f64::from(latest.unwrap_or(0) * 3) * TICK)
            });
            assert!(worst(&read, 0.0..4.0, 0.0) < 2.0, "{rate}");
            assert!(worst(&read, 6.2..7.0, -10.0) < 6.0, "{rate}");
        }
    }

    #[test]
    fn a_teleport_is_not_felt_and_a_crash_is() {
        for (jump, speed_after) in [(0.5, 30.0), (3.0, 30.0), (-900.0, 0.0)] {
            let read = readings(60.0, |time, _| match time < 2.0 {
                true => 30.0 * time,
                false => 60.0 + jump + speed_after * (time - 2.0),
            });
            assert!(worst(&read, 0.0..7.0, 0.0) < 0.3, "{jump}");
        }
        let crash = readings(60.0, |time, _| 30.0 * time.min(2.0));
        assert!(worst(&crash, 2.0..2.15, 0.0) > 100.0);
    }
}
