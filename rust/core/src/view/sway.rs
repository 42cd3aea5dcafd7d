//! The motion that only an item's owner sees: sway, tilt, bob, breathing and the dip of a landing.

use std::f32::consts::{PI, TAU};

use glam::{EulerRot, Quat, Vec3};

use crate::item::feel::settings::Feel;
use crate::item::feel::spring::{Spring, Stiffness, soft_limit};
use crate::rigid::Rigid;

/// The item trails the view by the turn of this many seconds.
const LAG: f32 = 0.022;
/// In radians.
const MAX_LAG: f32 = 0.085;
/// The speed at which bob and tilt have about three quarters of their full size, in metres per second.
const RUN: f32 = 4.0;
/// A slower fall is a step down, with no dip. In metres per second.
const LEAST_FALL: f32 = 1.0;
const BREATH_TIME: f32 = 4.2;

/// How the actor moves over its floor.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stride {
    /// In metres per second, with +Y up and -Z where the view is heading.
    pub velocity: Vec3,
    pub is_in_air: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Sway {
    /// Pitch and yaw, in radians.
    lag: Spring,
    velocity: Spring,
    /// The speed of the feet, in x.
    pace: Spring,
    dip: Spring,
    /// One turn is a step with each foot.
    stride_phase: f32,
    breath_phase: f32,
    /// The speed of the fall so far, while in the air.
    fall: f32,
}

impl Sway {
    /// `turn` is how far the view has turned in `delta` seconds, as a scaled axis in its own frame.
    pub fn step(&mut self, feel: &Feel, turn: Vec3, stride: Stride, delta: f32) {
        if delta <= 0.0 || !stride.velocity.is_finite() {
            return;
        }
        let heavy = |frequency: f32, damping| Stiffness {
            frequency: frequency / feel.weight.sqrt(),
            damping,
        };
        self.lag
            .step(-turn.with_z(0.0) * (LAG / delta), heavy(15.0, 0.62), delta);
        let Stride {
            velocity,
            is_in_air,
        } = stride;
        // Stairs and slopes are not jumps.
        let felt = velocity.with_y(if is_in_air { velocity.y } else { 0.0 });
        self.velocity.step(felt, heavy(11.0, 0.8), delta);

        let before = self.steps_per_second();
        let speed = velocity.with_y(0.0).length() * f32::from(!is_in_air);
        self.pace
            .step(Vec3::X * speed, Stiffness::smooth(14.0), delta);
        let steps = before.midpoint(self.steps_per_second()) * delta;
        self.stride_phase = (self.stride_phase + steps * PI) % TAU;
        self.breath_phase = (self.breath_phase + delta * TAU / BREATH_TIME) % TAU;

        let dip = heavy(15.0, 0.55);
        if is_in_air {
            self.fall = -velocity.y;
        } else {
            let fall = (std::mem::take(&mut self.fall) - LEAST_FALL).max(0.0);
            self.dip.velocity.y += (fall / 5.0).tanh() * dip.unit_push();
        }
        self.dip.step(Vec3::ZERO, dip, delta);
    }

    fn steps_per_second(&self) -> f32 {
        1.3 + 2.2 * (self.pace.value.x / 6.0).tanh()
    }

    /// The move of the item about its grip, in the camera's axes, scaled by `share`.
    pub fn offset(&self, feel: &Feel, share: f32) -> Rigid {
        let lag = soft_limit(self.lag.value, MAX_LAG);
        let mut position = Vec3::new(-lag.y, lag.x, 0.0) * (0.2 * feel.sway);
        let mut angles = lag * feel.sway;

        let moving = soft_limit(self.velocity.value / RUN, 1.0);
        position += moving * Vec3::new(-0.008, 0.0, -0.012) * feel.tilt;
        angles.z += (-moving.x * 0.075 - lag.y * 0.8) * feel.tilt;

        let pace = (self.pace.value.x.max(0.0) / RUN).tanh();
        let (phase, bob) = (self.stride_phase, pace * feel.bob);
        // The item is lowest as each foot lands, at the ends of its swing, and its muzzle follows late.
        let (swing, step) = (
            |late: f32| (phase - late).sin(),
            |late: f32| (2.0 * (phase - late)).cos(),
        );
        position += Vec3::new(
            0.011 * swing(0.0),
            0.006 * (step(0.0) - 0.8),
            0.002 * step(0.6),
        ) * bob;
        angles += Vec3::new(0.009 * step(0.45), -0.011 * swing(0.6), -0.016 * swing(0.3)) * bob;

        let breath = (1.0 - pace) * feel.breathing;
        position.y += 0.0016 * self.breath_phase.sin() * breath;
        angles.x += 0.003 * (self.breath_phase - 0.9).sin() * breath;

        let dip = (self.dip.value.y + 0.3 * moving.y) * feel.landing_dip;
        position.y -= 0.035 * dip;
        angles.x -= 0.07 * dip;

        let angles = angles * share;
        Rigid::new(
            position * share,
            Quat::from_euler(EulerRot::YXZ, angles.y, angles.x, angles.z),
        )
    }
}

#[cfg(test)]
mod tests {
    use proptest::array::uniform3;

    use super::*;

    const FEEL: Feel = Feel::DEFAULT;

    fn after(rate: u16, turn_speed: Vec3, velocity: Vec3) -> Rigid {
        let (mut sway, delta) = (Sway::default(), 1.0 / f32::from(rate));
        let stride = Stride {
            velocity,
            is_in_air: false,
        };
        for frame in 0..rate {
            let turn = turn_speed * delta * f32::from(frame < rate * 9 / 10);
            sway.step(&FEEL, turn, stride, delta);
        }
        sway.offset(&FEEL, 1.0)
    }

    proptest::proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn the_motion_is_small_and_the_same_at_any_frame_rate(
            turn in uniform3(-20f32..20.0), velocity in uniform3(-12f32..12.0),
        ) {
            let [slow, fast] = [30, 240].map(|rate| after(rate, turn.into(), velocity.into()));
            assert!(slow.position.distance(fast.position) < 2e-4 && slow.position.length() < 0.05);
            assert!((slow.rotation.inverse() * fast.rotation).xyz().length() < 2e-4);
        }
    }

    #[test]
    fn the_item_trails_a_turn_and_leans_into_a_strafe() {
        let pointing = after(60, Vec3::Y, Vec3::ZERO).rotation * Vec3::NEG_Z;
        assert!(pointing.x > 0.005);
        assert!((after(60, Vec3::ZERO, Vec3::X * 5.0).rotation * Vec3::Y).x > 0.02);
    }
}
