//! The shoulder roll that ends a dive. It plays after the ride, while the game moves the actor.
//!
//! The body is keyed upright, tucking and untucking, and is then turned over as a whole.

use std::f32::consts::TAU;

use glam::{Quat, Vec3, vec3};

use super::super::body_solver::Stance;
use super::super::curve::{Curve, Span, Spot, mix};
use super::super::tracks::{Build, LEFT, RIGHT, Writer};
use crate::pose::BonePose;

/// From the touch of the hands on the ground until the rider stands, in seconds.
pub const ROLL_SECONDS: f32 = 1.15;
/// When the roll has come round to a crouch, in seconds from that touch.
const CROUCHED: f32 = 0.62;

pub struct Roll {
    /// The turn forwards, and the twist that puts the right shoulder first.
    turn: Curve<2>,
    /// The ankles from the hips, in leg lengths up and forwards: the left's, then the right's.
    ankles: Curve<4>,
    /// How far the ankles are there, and how far the body lies on the ground.
    weights: Curve<2>,
    ground: f32,
}

/// The roll at one moment.
pub struct Tumble {
    /// What carries the upright body to where it is drawn, in the level frame.
    pub motion: BonePose,
    pub ground: f32,
    /// How far a body under the ground is lifted onto it, and one over it is let down.
    pub lifts: f32,
    pub sinks: f32,
}

impl Roll {
    /// Tucks the legs of a stance. `None` before and after the roll.
    pub fn tuck(&self, stance: &mut Stance, build: &Build, time: f32, sign: f32) -> Option<Tumble> {
        let [tucked, lying] = self.weights.at(time);
        if tucked <= 0.0 {
            return None;
        }
        let (ankles, [pitch, twist]) = (self.ankles.at(time), self.turn.at(time));
        for (side, foot) in stance.feet.iter_mut().enumerate() {
            let written = if sign < 0.0 { 1 - side } else { side };
            let across = mix(-1.2, 1.2, side as f32) * build.hip;
            let [up, ahead] = [0, 1].map(|at| ankles[2 * written + at] * build.leg);
            let at = stance.hips + stance.turn * vec3(across, up, -ahead);
            foot.ankle.at = foot.ankle.at.lerp(at, tucked);
            foot.looseness = mix(foot.looseness, 0.8, tucked);
            foot.knee_out = mix(foot.knee_out, 0.25, tucked);
        }
        let over = Quat::from_rotation_x(-pitch)
            * Quat::from_rotation_z(twist * sign)
            * Quat::from_rotation_y(0.7 * twist * sign);
        let turn = (stance.turn * over * stance.turn.inverse()).normalize();
        let middle = stance.hips + stance.turn * vec3(0.0, 0.2, -0.35) * build.trunk;
        Some(Tumble {
            motion: BonePose::new(middle - turn * middle, turn),
            ground: self.ground,
            lifts: tucked,
            sinks: lying,
        })
    }
}

impl Writer<'_> {
    /// Stretches out from `flight.0`, lands on the hands with the hips at `landed`, and rolls up to
    /// stand on `ground`.
    pub fn roll(&mut self, flight: Span, landed: Vec3, ground: Spot) {
        let (leg, bow, at) = (self.build.leg, self.build.bowing(), |t: f32| flight.1 + t);
        let crouch = ground.offset(0.0, self.build.ankle + 0.42 * leg, 0.14 * leg);
        for (time, share, lean, curl) in [
            (0.0, 0.0, 0.8, 0.15),
            (0.14, 0.3, 0.85, 0.6),
            (0.42, 0.78, 0.85, 0.6),
            (CROUCHED, 1.0, 0.95, 0.2),
            (0.72, 1.0, 0.85, 0.1),
        ] {
            let hips = landed.lerp(crouch, share);
            let hips = hips.with_y(mix(landed.y, crouch.y, f32::min(3.0 * share, 1.0)));
            self.body(at(time), hips, ground.yaw, lean * bow, 0.0);
            self.accent(at(time), [0.0; 2], [0.0, curl * bow]);
        }
        let standing = self.hips_at(ground) - Vec3::Y * 0.02 * leg;
        self.body(at(ROLL_SECONDS), standing, ground.yaw, 0.05, 0.0);
        self.accent(at(ROLL_SECONDS), [0.0; 2], [0.0; 2]);
        self.look(at(-0.08), 0.0, -0.2);
        self.look(at(0.1), 0.5, 1.3);
        self.look(at(0.42), 0.2, 1.2);
        self.look(at(0.7), 0.0, 0.1);
        self.look(at(ROLL_SECONDS), 0.0, 0.0);

        for (side, ahead) in [(LEFT, 0.14), (RIGHT, -0.14)] {
            let place = self.foot_at(ground, side);
            let place = Spot::new(place.offset(0.0, 0.0, -ahead * leg), place.yaw);
            self.tracks.feet[side].place.key_spot(at(0.4), place);
            // The right arm leads and folds across the chest, and the left one pushes the ground away.
            let (lead, tuck) = (f32::from(side == RIGHT), vec3(0.0, -0.55, 0.2));
            self.gesture(side, at(-0.03), vec3(0.2, -0.15 + 0.1 * lead, 0.93), 1.0);
            self.gesture(side, at(0.14), tuck + Vec3::X * (0.3 - 0.6 * lead), 1.0);
            self.gesture(side, at(0.4), tuck + vec3(0.3, -0.15, -0.2), 1.0);
            let bracing = vec3(0.7, -0.4, 0.1).lerp(vec3(0.15, -0.85, 0.35), lead);
            self.gesture(side, at(0.68), bracing, 1.0);
            self.gesture(side, at(ROLL_SECONDS), vec3(0.2, -0.9, 0.1), 0.0);
        }
        let heel = &mut self.tracks.feet[RIGHT].heel;
        heel.ease([at(0.3), at(0.5)], [0.7]);
        heel.ease([at(0.72), at(1.0)], [0.0]);

        let stretched = [-0.9, -0.32, -0.72, -0.45];
        let mut roll = Roll {
            turn: Curve::starting([0.0; 2]),
            ankles: Curve::starting(stretched),
            weights: Curve::starting([0.0; 2]),
            ground: ground.at.y,
        };
        roll.turn.hold(flight.0);
        for (time, pitch, twist) in [
            (0.0, 1.05, 0.12),
            (0.13, 1.95, 0.45),
            (0.28, 3.4, 0.45),
            (0.44, 5.0, 0.15),
            (CROUCHED, TAU, 0.0),
        ] {
            roll.turn.key(at(time), [pitch, twist]);
        }
        roll.ankles.hold(at(-0.04));
        roll.ankles.key(at(0.17), [-0.75, 0.1, -0.6, -0.08]);
        roll.ankles.key(at(0.36), [-0.48, 0.36, -0.44, 0.16]);
        roll.ankles.key(at(0.56), [-0.42, 0.28, -0.38, 0.04]);
        roll.weights.ease(flight.times(0.0, 0.7), [1.0, 0.0]);
        roll.weights.key(at(0.08), [1.0, 1.0]);
        roll.weights.ease([at(0.5), at(CROUCHED)], [0.0; 2]);
        roll.turn.smooth();
        roll.ankles.smooth();
        self.tracks.roll = Some(roll);
    }
}
