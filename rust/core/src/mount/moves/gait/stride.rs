//! The steps that suit a speed, and one foot's way through them.

use std::f32::consts::PI;

use glam::{Quat, Vec3};

use super::super::body_solver::FootStance;
use super::super::curve::{Spot, mix, near, outward};
use super::super::tracks::Build;
use crate::rigid::smoothstep;

const GRAVITY: f32 = 9.81;
/// How far from under its hip a planted foot should lift, and where it is dragged, in leg lengths.
const LIFTS_BY: f32 = 0.72;
const DRAGGED_AT: f32 = 0.9;
/// The furthest that a planted foot is turned from its body, in radians.
const MAX_TURN: f32 = 1.3;

/// How a body of this build steps at one velocity. Legs are pendulums, so bodies of any size move
/// alike at the same speed in units of the root of gravity times their legs.
pub struct Pace {
    build: Build,
    velocity: Vec3,
    turn_rate: f32,
    /// The speed in those units. People start to run at about 0.75.
    speed: f32,
    /// From 0 for a walk to 1 for a run.
    pub run: f32,
    /// 1 when going forwards, and -1 backwards.
    pub ahead: f32,
    /// Steps a second.
    pub cadence: f32,
    /// How many steps' time a foot is up.
    air: f32,
}

impl Pace {
    pub fn new(build: &Build, velocity: Vec3, turn_rate: f32) -> Self {
        let (level, unit) = (velocity.with_y(0.0), (GRAVITY * build.leg).sqrt());
        let speed = level.length() / unit;
        let run = smoothstep((speed - 0.74) / 0.2);
        let slope = velocity
            .y
            .max(-0.7 * level.length())
            .min(0.7 * level.length());
        // Steps to the side, backwards or on a slope are short, and so quick.
        let awkward = (1.3 * level.x.abs() + 0.5 * level.z.max(0.0) + 1.5 * slope.abs()) / unit;
        let beat = 0.38 + 0.46 * (speed + awkward) - 0.05 * run + 0.05 * turn_rate.abs();

        Self {
            build: *build,
            velocity: level.with_y(slope),
            turn_rate: turn_rate.clamp(-6.0, 6.0),
            speed,
            run,
            ahead: -level.normalize_or_zero().z,
            cadence: beat.clamp(0.56, 1.15) * unit / build.leg,
            air: mix(0.76 + 0.17 * speed, (0.95 + 0.3 * speed).min(1.55), run),
        }
    }

    pub fn is_moving(&self) -> bool {
        self.speed > 0.035 || self.turn_rate.abs() > 0.7
    }

    /// From 0 for standing to 1 for a brisk walk or more.
    pub fn effort(&self) -> f32 {
        (self.speed / 0.7).min(1.0)
    }

    /// How far the floor rises or falls in a metre of the way, while walking.
    pub fn steepness(&self) -> f32 {
        self.velocity.y.abs() / self.velocity.length().max(0.5)
    }

    /// Where the ankle should be, for a foot that comes down in that many seconds.
    pub fn landing(&self, side: usize, seconds: f32) -> Spot {
        let (out, build) = (outward(side), &self.build);
        let lead =
            (2.0 - self.air) / self.cadence * mix(0.5, 0.4 - 0.05 * self.run, self.ahead.max(0.0));
        let turned = (self.turn_rate * (0.6 * seconds + lead)).clamp(-0.9, 0.9);
        let width = build.hip * mix(1.15, 0.8, self.effort() * self.ahead.abs());
        let mut reach = (self.velocity * lead).clamp_length_max(0.45 * build.leg);
        // In a sidestep the trailing foot closes up, and does not cross.
        reach.x = out * (reach.x * out).max(-0.6 * width);
        let body = Quat::from_rotation_y(0.4 * turned) * (self.velocity * seconds + reach);
        let home = Spot::new(body, turned).offset(out * width, build.ankle, 0.0);
        Spot::new(home, turned - out * 0.1)
    }

    fn under_hip(&self, side: usize) -> Vec3 {
        Vec3::new(outward(side) * self.build.hip, self.build.ankle, 0.0)
    }

    /// The heel of a planted foot rises as the body leaves it behind.
    fn heel_at(&self, place: Spot) -> f32 {
        let behind = (place.at.z + 1.5 * (self.build.ankle - place.at.y).max(0.0)) / self.build.leg;
        smoothstep((behind - mix(0.2, 0.05, self.run)) / 0.65)
    }

    /// The toes are up as the heel lands.
    fn strike(&self) -> f32 {
        -mix(0.33, 0.12, self.run) * self.effort() * self.ahead.max(0.0)
    }
}

struct Swing {
    from: Spot,
    heel: f32,
    /// From 0 to 1.
    share: f32,
    /// The step's length, in leg lengths.
    length: f32,
}

pub struct Foot {
    /// The ankle, were the foot flat on the floor.
    place: Spot,
    swing: Option<Swing>,
    /// How far the toes were up at the landing, and the steps since.
    strike: (f32, f32),
}

impl Foot {
    pub fn planted(place: Spot) -> Self {
        Self {
            place,
            swing: None,
            strike: (0.0, 1.0),
        }
    }

    pub fn is_planted(&self) -> bool {
        self.swing.is_none()
    }

    /// The share of its swing that is done.
    pub fn swung(&self) -> Option<f32> {
        self.swing.as_ref().map(|swing| swing.share)
    }

    /// Stays where it is on the floor, while the body shifts and turns.
    pub fn leave_behind(&mut self, shift: Vec3, turn: f32) {
        let from = self.swing.as_mut().map(|swing| &mut swing.from);
        for spot in from.into_iter().chain([&mut self.place]) {
            *spot = Spot::new(
                Quat::from_rotation_y(-turn) * (spot.at - shift),
                spot.yaw - turn,
            );
        }
    }

    /// A body that outruns its steps drags the foot, rather than tearing its leg.
    pub fn keep_within_reach(&mut self, side: usize, pace: &Pace) {
        if self.is_planted() {
            let (home, leg) = (pace.under_hip(side), pace.build.leg);
            let mut away = (self.place.at - home).clamp_length_max(DRAGGED_AT * leg);
            away.y = away.y.clamp(-0.4 * leg, 0.4 * leg);
            let yaw = near(self.place.yaw, 0.0).clamp(-MAX_TURN, MAX_TURN);
            self.place = Spot::new(home + away, yaw);
        }
    }

    /// How far it is from a place, in leg lengths, with its turn counted in.
    pub fn astray(&self, from: Spot, pace: &Pace) -> f32 {
        let apart = (self.place.at - from.at) * Vec3::new(1.0, 4.0, 1.0);
        apart.length() / pace.build.leg + 0.4 * (self.place.yaw - from.yaw).abs()
    }

    /// How long it can stay planted.
    pub fn seconds_to_spare(&self, side: usize, pace: &Pace) -> f32 {
        let (way, speed) = pace.velocity.normalize_and_length();
        if !self.is_planted() || speed < 1e-3 {
            return f32::INFINITY;
        }
        let behind = (pace.under_hip(side) - self.place.at).dot(way);
        let room = mix(0.5, LIFTS_BY, pace.ahead.max(0.0)) * pace.build.leg;
        ((room - behind) / speed).max(1e-3)
    }

    pub fn lift(&mut self, pace: &Pace) {
        self.swing.get_or_insert(Swing {
            from: self.place,
            heel: pace.heel_at(self.place),
            share: 0.0,
            length: 0.0,
        });
    }

    pub fn advance(&mut self, side: usize, steps: f32, cadence: f32, pace: &Pace) {
        self.strike.1 += steps;
        let Some(swing) = &mut self.swing else { return };
        swing.share = (swing.share + steps / pace.air).min(1.0);
        let to = pace.landing(side, (1.0 - swing.share) * pace.air / cadence);
        let eased = mix(smoothstep(swing.share), swing.share, 0.2 * pace.run);
        swing.length = to.at.distance(swing.from.at) / pace.build.leg;
        self.place = Spot::new(
            swing.from.at.lerp(to.at, eased),
            mix(swing.from.yaw, to.yaw, eased),
        );
        if swing.share >= 1.0 {
            (self.swing, self.strike) = (None, (pace.strike(), 0.0));
        }
    }

    pub fn stance(&self, pace: &Pace) -> FootStance {
        let Some(swing) = &self.swing else {
            let strike = self.strike.0 * (1.0 - smoothstep(self.strike.1 / 0.28));
            return FootStance::rolled(self.place, pace.heel_at(self.place) + strike, &pace.build);
        };
        let (share, size) = (swing.share, (swing.length / 1.5).min(1.0));
        // The foot is highest early, as the knee folds, and then skims forward.
        let arc = (PI * share.powf(mix(0.7, 0.8, pace.run)))
            .sin()
            .max(0.0)
            .powf(1.3);
        let height = mix(0.04 + 0.035 * size, 0.3 * size, pace.run) * pace.build.leg;
        let heel = mix(swing.heel, pace.strike(), smoothstep((share - 0.12) / 0.78));
        let mut foot = FootStance::rolled(self.place, heel + 0.25 * arc * size, &pace.build);
        foot.ankle.at.y += arc * height;
        foot.looseness = arc * size * mix(0.25, 0.7, pace.run);
        foot
    }
}
