//! Plays a walking clip at the rate that keeps its feet still on the ground.

use glam::Vec3;

use super::Span;
use crate::rigid::smoothstep;

/// A clip whose feet carry it slower than this, in metres per second, is no walk.
const SLOWEST_CLIP: f32 = 0.05;
/// Below this speed, in metres per second, the clip gives way to the character's own idle.
const STANDING: f32 = 0.25;
/// The seconds in which it comes and goes.
const FADE: f32 = 0.2;
/// The seconds over which the speed is smoothed, since a replica moves in steps.
const SMOOTHING: f32 = 0.06;
/// A step faster than this, in metres per second, is a teleport.
const TELEPORT: f32 = 60.0;

/// Where an ankle is in the feet frame, at even times from a clip's start to its end.
pub type AnkleWay = [Vec3; 49];

#[derive(Clone, Debug)]
pub struct Stride {
    span: Span,
    /// The metres that one second of the clip walks. With none, it plays at its entry's rate.
    pace: Option<f32>,
    time: f64,
    speed: f32,
    shown: f32,
}

impl Stride {
    pub fn new(span: Span, ankles: Option<[AnkleWay; 2]>) -> Self {
        Self {
            pace: ankles.and_then(|ankles| pace(&ankles, span.end)),
            time: span.start.into(),
            speed: 0.0,
            shown: 0.0,
            span,
        }
    }

    /// `moved` is the way that the rider has made, in its feet frame. Gives the time in the clip,
    /// and how much the clip shows.
    pub fn step(&mut self, moved: Vec3, seconds: f32) -> (f64, f32) {
        let speed = moved.with_y(0.0).length() / seconds;
        if seconds > 0.0 && speed < TELEPORT {
            self.speed += (speed - self.speed) * (1.0 - (-seconds / SMOOTHING).exp());
            let rate = self.pace.map_or(self.span.rate, |pace| self.speed / pace);
            self.time += f64::from(rate * seconds);
            let change = (self.speed - STANDING).signum() * seconds / FADE;
            self.shown = (self.shown + change).clamp(0.0, 1.0);
        }
        (self.time, smoothstep(self.shown))
    }
}

/// A foot is on the ground where it is low and goes backwards, and its speed there is the walk's.
fn pace(ankles: &[AnkleWay; 2], length: f32) -> Option<f32> {
    let pairs = ankles.iter().flat_map(|way| way.windows(2));
    let mut backwards: Vec<_> = pairs
        .map(|pair| (pair[0].y + pair[1].y, pair[1].z - pair[0].z))
        .filter(|(_, step)| *step > 0.0)
        .collect();
    backwards.sort_by(|a, b| a.0.total_cmp(&b.0));
    backwards.truncate(backwards.len().div_ceil(2));
    backwards.sort_by(|a, b| a.1.total_cmp(&b.1));
    let (_, step) = backwards.get(backwards.len() / 2)?;
    Some(step * (ankles[0].len() - 1) as f32 / length)
        .filter(|pace| pace.is_finite() && *pace > SLOWEST_CLIP)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_clip_keeps_up_with_the_ground_and_fades_when_the_rider_stands() {
        // In a clip of 2 s, a foot goes 0.6 m back in 1.2 s and is then lifted forwards.
        let foot = |at: usize| match at as f32 / 48.0 {
            share if share <= 0.6 => Vec3::Z * share,
            share => Vec3::new(0.0, 0.1, 1.5 * (1.0 - share)),
        };
        let span = Span {
            start: 0.0,
            end: 2.0,
            rate: 1.0,
        };
        let mut stride = Stride::new(span, Some([std::array::from_fn(foot); 2]));
        let mut walk = |speed: f32| {
            let frames = (0..100).map(|_| stride.step(Vec3::NEG_Z * speed * 0.01, 0.01));
            frames.fold((0.0, 0.0), |_, frame| frame)
        };
        let (first, second) = (walk(1.5), walk(1.5));
        assert!((second.0 - first.0 - 3.0).abs() < 0.01 && second.1 == 1.0);
        assert_eq!(walk(0.0).1, 0.0);
    }
}
