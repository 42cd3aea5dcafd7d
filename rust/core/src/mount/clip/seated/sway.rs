//! How a waking rider's trunk lags behind its seat, and leans against the seat's tilt.

use glam::Vec3;

use super::body::{BodySettings, Forces};
use super::spring::{Spring, Tuning};
use super::trunk_bend::TrunkBend;
use crate::mount::clip::limb_targets::limited;
use crate::pose::{Axes, shortest_turn};

const TRUNK: Tuning = Tuning::new(8.5, 0.5);
/// The head is thrown further than the chest at first, and is then brought back to level.
const HEAD: Tuning = Tuning::new(12.0, 0.45);
const BOUNCE: Tuning = Tuning::new(17.0, 0.5);
const TAKING_EFFECT: Tuning = Tuning::settling(9.0);

/// The radians by which the chest tips at 1 g.
const LEAN: f32 = 0.34;
/// A backrest, or the muscles of the belly, allow only this share of that backwards.
const BACKWARD_SHARE: f32 = 0.55;
/// The radians by which the back rounds when the seat rises at 1 g.
const CURL: f32 = 0.34;
/// No push counts for more than this many g, so that a crash does not fold the rider in two.
const HARDEST_PUSH: f32 = 1.9;
/// The furthest that the trunk leans to stay upright, in radians.
const MAX_UPRIGHT: f32 = 1.1;
/// How far the shoulders follow the hands on a wheel, as a share of the hands' offset.
const SHOULDERS: f32 = 0.11;
/// The radians by which the head turns to look into a corner of 1 g.
const LOOK: f32 = 0.45;

#[derive(Clone, Debug, Default)]
pub struct Sway {
    /// These three are in g.
    trunk: Spring<Vec3>,
    head: Spring<Vec3>,
    bounce: Spring<f32>,
    upright: Spring<f32>,
    hand_offset: Spring<f32>,
}

impl Sway {
    pub fn step(
        &mut self,
        axes: &Axes,
        settings: &BodySettings,
        forces: &Forces,
        seconds: f32,
    ) -> TrunkBend {
        let hardness = HARDEST_PUSH * (forces.push.length() / HARDEST_PUSH).tanh();
        let push = forces.push.normalize_or_zero() * hardness * settings.sway;
        let backward = push.dot(-axes.forward).max(0.0);
        let level =
            push.reject_from_normalized(axes.up) + axes.forward * backward * (1.0 - BACKWARD_SHARE);
        let trunk = axes.up.cross(self.trunk.step(level, TRUNK, seconds)) * LEAN;
        let head = axes.up.cross(self.head.step(level, HEAD, seconds)) * LEAN;
        let look = axes.forward.cross(axes.right) * self.head.value.dot(-axes.right) * LOOK;
        let bounce = self.bounce.step(push.dot(-axes.up), BOUNCE, seconds);
        let slouch = axes.up.cross(axes.forward) * bounce * CURL;

        let tilt = limited(shortest_turn(axes.up, -forces.down), MAX_UPRIGHT);
        let upright = tilt * self.upright.step(settings.upright, TAKING_EFFECT, seconds);
        // The shoulder of the higher hand rises and comes forward, under a head that stays level.
        let offset = forces.hand_offset * settings.sway;
        let shoulders = (axes.up.cross(axes.right) * 0.6 - axes.up)
            * self.hand_offset.step(offset, BOUNCE, seconds)
            * SHOULDERS;
        TrunkBend {
            lean: trunk * 0.5 + upright * 0.85 - slouch * 0.35,
            curl: trunk * 0.5 + upright * 0.15 + slouch * 1.35 + shoulders,
            nod: (head - trunk) * 1.3 - trunk * 0.45 - slouch * 0.5 - shoulders * 0.8 + look,
        }
    }
}
