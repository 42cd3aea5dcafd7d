//! The way that a walker takes round a mount, and its pace and heading along it.

use glam::Vec3;

use super::curve::{Curve, Span, Spot, heading, mix, near};
use crate::mount::exits::Bounds;
use crate::rigid::smoothstep;

/// In metres a second.
const SPEED: f32 = 1.55;
/// A shorter way than this is side-stepped or backed along, with no turn to face it.
const SHORT: f32 = 0.85;

/// The corners to pass between two places so as to keep out of `bounds`, seen from above.
pub fn around(bounds: Bounds, from: Vec3, to: Vec3) -> Vec<Vec3> {
    let mut solid = bounds.grown(0.25);
    for end in [from, to] {
        let depths = [
            end.x - solid.min.x,
            solid.max.x - end.x,
            end.z - solid.min.z,
            solid.max.z - end.z,
        ];
        let least = depths.into_iter().fold(f32::INFINITY, f32::min);
        // A walker who is well inside the box, or above or below it, is on its deck or under its wing.
        if least > 0.7 || end.y > bounds.max.y - 0.1 || end.y + 1.8 < bounds.min.y {
            return Vec::new();
        }
        match depths
            .iter()
            .position(|depth| *depth == least && least > -0.01)
        {
            Some(0) => solid.min.x = end.x + 0.01,
            Some(1) => solid.max.x = end.x - 0.01,
            Some(2) => solid.min.z = end.z + 0.01,
            Some(_) => solid.max.z = end.z - 0.01,
            None => {}
        }
    }
    if !crosses(solid, from, to) {
        return Vec::new();
    }
    let Bounds { min, max } = bounds.grown(0.4);
    let corners = [
        (min.x, min.z),
        (max.x, min.z),
        (max.x, max.z),
        (min.x, max.z),
    ];
    let mut best = (f32::INFINITY, Vec::new());
    for (first, turn, count) in (0..24).map(|n| (n % 4, 1 + n / 4 % 2 * 2, 1 + n / 8)) {
        let corner = |n: usize| {
            let (x, z) = corners[(first + n * turn) % 4];
            Vec3::new(x, mix(from.y, to.y, (n + 1) as f32 / (count + 1) as f32), z)
        };
        let way: Vec<_> = [from]
            .into_iter()
            .chain((0..count).map(corner))
            .chain([to])
            .collect();
        if length(&way) < best.0 && !way.windows(2).any(|pair| crosses(solid, pair[0], pair[1])) {
            best = (length(&way), way[1..=count].to_vec());
        }
    }
    best.1
}

fn crosses(solid: Bounds, from: Vec3, to: Vec3) -> bool {
    let (enters, leaves) = overlap(solid, from, to);
    enters < leaves
}

/// The shares of the way at which a line enters and leaves the box, seen from above.
pub fn overlap(solid: Bounds, from: Vec3, to: Vec3) -> (f32, f32) {
    [0, 2]
        .into_iter()
        .fold((0.0, 1.0), |(enters, leaves), axis| {
            let [a, b] = [solid.min, solid.max]
                .map(|face| (face[axis] - from[axis]) / (to[axis] - from[axis]));
            (a.min(b).max(enters), a.max(b).min(leaves))
        })
}

fn length(way: &[Vec3]) -> f32 {
    way.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
}

/// A walk along a line of points, from one heading to another.
pub struct Walk {
    pub way: Vec<Vec3>,
    pub yaws: [f32; 2],
    /// It takes at least this many seconds.
    pub least: f32,
}

impl Walk {
    fn point(&self, distance: f32) -> Vec3 {
        let mut left = distance.max(0.0);
        for pair in self.way.windows(2) {
            let length = pair[0].distance(pair[1]);
            if left < length {
                return pair[0].lerp(pair[1], left / length);
            }
            left -= length;
        }
        self.way.last().copied().unwrap_or_default()
    }

    fn heading_at(&self, distance: f32) -> f32 {
        heading(self.point(distance + 0.35) - self.point(distance - 0.25))
    }

    pub fn seconds(&self) -> f32 {
        let (length, [from, to]) = (length(&self.way), self.yaws);
        let turn = |from: f32, to: f32| (near(to, from) - from).abs();
        if length < SHORT {
            return (0.25 + length / SPEED + 0.13 * turn(from, to))
                .max(0.25 + 0.25 * turn(from, to))
                .max(self.least);
        }
        0.25 + length / SPEED
            + 0.12 * (turn(from, self.heading_at(0.0)) + turn(self.heading_at(length), to))
    }

    /// Adds the walk to the way of the feet frame.
    pub fn write(&self, span: Span, path: &mut Curve<4>) {
        let (length, seconds, from) = (length(&self.way), span.seconds(), path.last()[3]);
        let count = (seconds / 0.1).ceil().clamp(2.0, 2000.0) as usize;
        let ramp = (0.3 / seconds).min(0.5);
        let turning = (0.65 / seconds).min(0.55);
        let mut ahead = near(self.heading_at(0.0), from);
        let to = (length >= SHORT).then(|| {
            let follow = |yaw, n| near(self.heading_at(length * n as f32 / count as f32), yaw);
            (1..=count).fold(ahead, follow)
        });
        let to = near(self.yaws[1], to.unwrap_or(from));
        path.hold(span.0);
        for share in (1..=count).map(|n| n as f32 / count as f32) {
            // The speed rises evenly, holds, and falls evenly.
            let lost = |share: f32| (ramp - share).max(0.0).powi(2) / (2.0 * ramp);
            let distance =
                length * (share - ramp / 2.0 + lost(share) - lost(1.0 - share)) / (1.0 - ramp);
            let rounding = distance.min(length - distance).clamp(0.0, 0.2);
            let at = self
                .point(distance - rounding)
                .midpoint(self.point(distance + rounding));
            ahead = near(self.heading_at(distance), ahead);
            let yaw = if length < SHORT {
                mix(from, to, smoothstep(share))
            } else {
                let yaw = mix(from, ahead, smoothstep(share / turning));
                mix(to, yaw, smoothstep((1.0 - share) / turning))
            };
            path.key_spot(span.at(share), Spot::new(at, yaw));
        }
    }
}
