//! Smooth curves through timed keys, and the arithmetic of headings.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec3};

#[derive(Clone, Debug, PartialEq)]
struct Key<const N: usize> {
    time: f32,
    value: [f32; N],
    slope: [f32; N],
}

/// A cubic spline that starts and ends at rest and never overshoots, so two equal keys hold still.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve<const N: usize>(Vec<Key<N>>);

impl<const N: usize> Curve<N> {
    pub fn starting(value: [f32; N]) -> Self {
        let mut curve = Self(Vec::with_capacity(16));
        curve.key(0.0, value);
        curve
    }

    pub fn last(&self) -> [f32; N] {
        self.0.last().map_or([0.0; N], |key| key.value)
    }

    /// Adds a key, in place of any that are not earlier. The first key stays.
    pub fn key(&mut self, time: f32, value: [f32; N]) {
        const APART: f32 = 1e-3;
        while self.0.len() > 1 && self.0.last().is_some_and(|key| key.time > time - APART) {
            self.0.pop();
        }
        let time = if self.0.is_empty() {
            time
        } else {
            time.max(APART)
        };
        let slope = [0.0; N];
        self.0.push(Key { time, value, slope });
    }

    /// Keeps the last value until `time`.
    pub fn hold(&mut self, time: f32) {
        if self.0.last().is_some_and(|key| key.time < time - 2e-3) {
            self.key(time, self.last());
        }
    }

    /// Goes from the last value to `value` between two times.
    pub fn ease(&mut self, [from, to]: [f32; 2], value: [f32; N]) {
        self.hold(from);
        self.key(to, value);
    }

    /// Takes away the key at `time`, if there is one.
    pub fn remove(&mut self, time: f32) {
        self.0.retain(|key| key.time != time || time == 0.0);
    }

    /// Sets the slopes so that acceleration is continuous wherever that causes no overshoot.
    pub fn smooth(&mut self) {
        for _ in 0..3 {
            for at in 1..self.0.len().saturating_sub(1) {
                let [before, key, after] = [&self.0[at - 1], &self.0[at], &self.0[at + 1]];
                let (early, late) = (key.time - before.time, after.time - key.time);
                self.0[at].slope = std::array::from_fn(|n| {
                    let into = (key.value[n] - before.value[n]) / early;
                    let out = (after.value[n] - key.value[n]) / late;
                    if into * out <= 0.0 {
                        return 0.0;
                    }
                    let wanted = late * (3.0 * into - before.slope[n])
                        + early * (3.0 * out - after.slope[n]);
                    let size = wanted / (2.0 * (early + late)) * into.signum();
                    size.max(0.0).min(3.0 * into.abs().min(out.abs())) * into.signum()
                });
            }
        }
    }

    pub fn at(&self, time: f32) -> [f32; N] {
        let next = self.0.partition_point(|key| key.time <= time).max(1);
        let (Some(from), Some(to)) = (self.0.get(next - 1), self.0.get(next)) else {
            return self.last();
        };
        let span = to.time - from.time;
        let x = ((time - from.time) / span).max(0.0);
        let (eased, leaving, arriving) = (
            x * x * (3.0 - 2.0 * x),
            x * (1.0 - x) * (1.0 - x),
            x * x * (x - 1.0),
        );
        std::array::from_fn(|n| {
            let bow = leaving * from.slope[n] + arriving * to.slope[n];
            from.value[n] + (to.value[n] - from.value[n]) * eased + bow * span
        })
    }
}

/// A place with a heading. A yaw of 0 faces -Z, and a positive one turns left.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spot {
    pub at: Vec3,
    pub yaw: f32,
}

impl Spot {
    pub fn new(at: Vec3, yaw: f32) -> Self {
        Self { at, yaw }
    }

    /// A point given in the spot's own frame.
    pub fn offset(self, x: f32, y: f32, z: f32) -> Vec3 {
        self.at + Quat::from_rotation_y(self.yaw) * Vec3::new(x, y, z)
    }

    /// With a `sign` of -1, the spot on the other side of the seat.
    pub fn mirrored(self, sign: f32) -> Self {
        Self::new(self.at.with_x(self.at.x * sign), self.yaw * sign)
    }
}

impl Curve<4> {
    pub fn starting_at(spot: Spot) -> Self {
        Self::starting(spot.at.extend(spot.yaw).to_array())
    }

    /// Adds a key that is reached by the shorter turn.
    pub fn key_spot(&mut self, time: f32, spot: Spot) {
        self.key(
            time,
            spot.at.extend(near(spot.yaw, self.last()[3])).to_array(),
        );
    }

    pub fn spot(&self, time: f32) -> Spot {
        let [x, y, z, yaw] = self.at(time);
        Spot::new(Vec3::new(x, y, z), yaw)
    }

    /// Changes every key but the first and the last.
    pub fn bend(&mut self, change: impl Fn(Spot) -> Spot) {
        let inner = self.0.len().saturating_sub(2);
        for key in self.0.iter_mut().skip(1).take(inner) {
            let spot = change(Spot::new(Vec3::from_slice(&key.value), key.value[3]));
            key.value = spot.at.extend(spot.yaw).to_array();
        }
        self.smooth();
    }

    pub fn last_spot(&self) -> Spot {
        self.spot(f32::INFINITY)
    }
}

/// The same heading, within half a turn of `other`.
pub fn near(yaw: f32, other: f32) -> f32 {
    other + (yaw - other + PI).rem_euclid(TAU) - PI
}

pub fn heading(direction: Vec3) -> f32 {
    (-direction.x).atan2(-direction.z)
}

pub fn mix(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}

/// -1 for the left limb, which is number 0, and 1 for the right.
pub fn outward(side: usize) -> f32 {
    if side == 0 { -1.0 } else { 1.0 }
}

/// The time that a stage takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span(pub f32, pub f32);

impl Span {
    pub fn at(self, share: f32) -> f32 {
        mix(self.0, self.1, share)
    }

    pub fn part(self, from: f32, to: f32) -> Self {
        Self(self.at(from), self.at(to))
    }

    pub fn times(self, from: f32, to: f32) -> [f32; 2] {
        [self.at(from), self.at(to)]
    }

    pub fn seconds(self) -> f32 {
        self.1 - self.0
    }
}
