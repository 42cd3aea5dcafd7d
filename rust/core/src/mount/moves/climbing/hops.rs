//! Bounding up and down footholds that are too far apart for short legs to step between.

use glam::Vec3;

use super::super::MoveKind;
use super::super::curve::{Span, Spot, mix, outward};
use super::super::tracks::{LEFT, RIGHT, Writer};

/// How far the hips rise over one foothold before the other foot must have the next, in leg lengths.
const STRETCH: f32 = 0.8;
/// How fast the hips fly, in metres a second, and the seconds that all the hops may spend in the air.
const SPEED: f32 = 2.4;
const FLIGHT: f32 = 0.265;

/// The fewest seconds in which the weight changes feet, however short the flight.
const CHANGE: f32 = 0.13;

/// One foot leaves the lower footing, and the other lands on the upper one.
struct Hop {
    /// The foot on the upper footing.
    side: usize,
    upper: Spot,
    /// The hips when crouched on the lower footing, stretched above it, and folded on the upper one.
    hips: [Vec3; 3],
    flight: f32,
}

impl Writer<'_> {
    /// The fewest footholds from the ankle's level on the ground up to `top`, which is the last.
    pub fn footholds(&self, ground: f32, top: Spot) -> Vec<Spot> {
        let rise = top.at.y - ground;
        let count = (rise - FLIGHT * SPEED) / (STRETCH * self.build.leg);
        let count = count.ceil().clamp(1.0, 100.0) as usize;
        // The hop from the ground is the strongest.
        let height = |n: usize| ground + rise * (n as f32 / count as f32).powf(0.8);
        (1..=count)
            .map(|n| Spot::new(top.at.with_y(height(n)), top.yaw))
            .collect()
    }

    fn hops(&self, ground: Spot, footholds: &[Spot]) -> Vec<Hop> {
        let (leg, count) = (self.build.leg, footholds.len());
        let over = |foothold: Spot, height: f32| {
            Spot::new(foothold.at, ground.yaw).offset(
                0.5 * self.build.hip,
                height * leg,
                0.45 * leg,
            )
        };
        let hop = |(n, foothold): (usize, &Spot)| {
            let side = (count - 1 - n) % 2;
            let folded = over(*foothold, 0.16);
            let [crouched, stretched] = match n.checked_sub(1).map(|below| footholds[below]) {
                Some(below) => [over(below, 0.42), over(below, 1.0)],
                None => {
                    let standing = self.hips_at(ground);
                    let ahead = (folded - standing).with_y(0.0).clamp_length_max(0.3 * leg);
                    [
                        standing - Vec3::Y * 0.42 * leg,
                        standing + ahead + Vec3::Y * 0.15 * leg,
                    ]
                }
            };
            let folded = folded.with_y(folded.y.max(stretched.y));
            let flight = stretched.distance(folded) / SPEED;
            let stretched = stretched.lerp(crouched, 0.6 * (1.0 - flight / CHANGE).max(0.0));
            let beside = foothold.at + Vec3::Z * side as f32 * self.build.hip;
            Hop {
                side,
                upper: Spot::new(beside, foothold.yaw),
                hips: [crouched, stretched, folded],
                flight,
            }
        };
        footholds.iter().enumerate().map(hop).collect()
    }

    /// A foot that is drawn up under the hips, or with a `stretch` of 1 trails below them.
    fn under(&self, side: usize, hips: Vec3, yaw: f32, stretch: f32) -> Vec3 {
        let [down, back] =
            [mix(0.45, 0.9, stretch), mix(-0.3, 0.15, stretch)].map(|it| it * self.build.leg);
        Spot::new(hips, yaw).offset(outward(side) * self.build.hip, -down, back)
    }

    /// The lean of one who is close to a mount: forwards for an adult, and back for a big head by a tall flank.
    pub fn lean_by_wall(&self, adult: f32) -> f32 {
        mix(
            0.4 * adult - 0.3 * f32::from(self.plan.kind == MoveKind::Stirrup),
            adult,
            self.bow(),
        )
    }

    /// Crouches and bounds up, until the hips are at `risen` over the left foot on the last
    /// foothold. The right foot is left in the air. Gives the time of the first landing.
    pub fn hop_up(&mut self, span: Span, ground: Spot, footholds: &[Spot], risen: Spot) -> f32 {
        let (hops, yaw, bow) = (self.hops(ground, footholds), ground.yaw, self.bow());
        // The crouch and the last rise each take most of the time of a hop.
        let slot = span.seconds() / (hops.len() as f32 + 1.45);
        let lands = |n: usize| span.0 + slot * (n as f32 + 1.7);
        self.body(
            span.0 + 0.4 * slot,
            self.hips_at(ground),
            yaw,
            self.lean_by_wall(0.1),
            0.0,
        );
        self.look(span.0 + 0.4 * slot, 0.0, -0.2);
        for (n, hop) in hops.iter().enumerate() {
            let (landed, [crouched, stretched, folded]) = (lands(n), hop.hips);
            let [leaves, flies] =
                [hop.flight.max(CHANGE), hop.flight].map(|it| landed - it.min(0.5 * slot));
            let pushes = leaves - (0.45 * slot).min(0.2);
            self.body(pushes, crouched, yaw, self.lean_by_wall(0.35), 0.0);
            self.body(
                leaves,
                stretched,
                yaw,
                self.lean_by_wall(0.0),
                0.16 * outward(hop.side),
            );
            let lean = if n + 1 == hops.len() {
                0.3
            } else {
                self.lean_by_wall(0.3)
            };
            self.body(landed, folded, yaw, lean, -0.16 * outward(hop.side));
            let lifts = if n == 0 { pushes } else { lands(n - 1) + 0.01 };
            let tucked = [(
                leaves - 0.01,
                self.under(hop.side, stretched, yaw, 0.0),
                0.3,
            )];
            self.swing(hop.side, [lifts, landed], 0.4, &tucked, hop.upper);
            if n > 0 {
                self.join_swings(hop.side, lands(n - 1));
            }
            let trailing = self.under(1 - hop.side, folded, yaw, 1.0);
            let is_last = n + 1 == hops.len();
            let stops = if is_last {
                landed.max(flies + 0.12)
            } else {
                landed + 0.005
            };
            let trailing = self
                .foot(1 - hop.side)
                .at
                .move_towards(trailing, 3.0 * (stops - flies));
            self.swing(
                1 - hop.side,
                [flies, stops],
                if n == 0 { 0.8 } else { 0.35 },
                &[],
                Spot::new(trailing, yaw),
            );
            self.tracks.feet[1 - hop.side]
                .swing
                .key(stops - 0.0005, [0.0, 0.6, 0.0]);
            if n == 0 {
                for side in [LEFT, RIGHT] {
                    self.gesture(side, pushes - 0.08, Vec3::new(0.45, -0.7, -0.45), 1.0);
                    self.gesture(side, leaves, Vec3::new(0.5, 0.45, 0.55), 1.0);
                    self.gesture(side, landed + 0.1, Vec3::new(0.5, 0.45, 0.55), 0.0);
                }
            }
        }
        self.body(span.1, risen.at, risen.yaw, 0.7 * bow, 0.0);
        lands(0)
    }

    /// From the left foot on the last foothold, with the right one in the air, down to standing at
    /// `ground`. Gives the time of the last drop.
    pub fn hop_down(&mut self, span: Span, footholds: &[Spot], ground: Spot) -> f32 {
        let (hops, yaw, bow) = (self.hops(ground, footholds), ground.yaw, self.bow());
        let slot = span.seconds() / (hops.len() as f32 + 1.1);
        let (mut free_since, mut leaves) = (span.0, span.0);
        self.look(span.0 + 0.5 * slot, -0.4, 0.3 * bow);
        for (n, hop) in hops.iter().enumerate().rev() {
            let (side, [crouched, stretched, folded]) = (1 - hop.side, hop.hips);
            leaves = span.0 + slot * ((hops.len() - n) as f32 - 0.4);
            let landed = leaves + hop.flight.max(CHANGE).min(0.5 * slot);
            let flies = leaves.max(landed - hop.flight);
            self.body(
                leaves,
                folded,
                yaw,
                self.lean_by_wall(0.3),
                0.14 * outward(side),
            );
            self.body(landed, stretched, yaw, self.lean_by_wall(0.05), 0.0);
            self.body(
                landed + (0.4 * slot).min(0.17),
                crouched,
                yaw,
                self.lean_by_wall(0.45),
                0.0,
            );
            let lower = n
                .checked_sub(1)
                .map_or(self.foot_at(ground, side), |below| hops[below].upper);
            let reaching = [(leaves, self.under(side, folded, yaw, 1.0), 0.0)];
            self.swing(side, [free_since + 0.01, landed], 0.0, &reaching, lower);
            if n + 1 < hops.len() {
                self.join_swings(side, free_since);
            }
            let tucked = self.under(hop.side, stretched, yaw, 0.1);
            free_since = landed.max(flies + 0.12);
            if n == 0 {
                let to = self.foot_at(ground, hop.side);
                self.swing(
                    hop.side,
                    [flies, free_since + 0.13],
                    0.0,
                    &[(free_since, tucked, 0.2)],
                    to,
                );
            } else {
                self.swing(
                    hop.side,
                    [flies, free_since],
                    0.0,
                    &[],
                    Spot::new(tucked, yaw),
                );
            }
        }
        self.body(
            span.1,
            self.hips_at(ground),
            yaw,
            self.lean_by_wall(0.2).min(0.03),
            0.0,
        );
        // The arms go out for balance.
        for side in [LEFT, RIGHT] {
            self.gesture(side, leaves + 0.1, Vec3::new(0.8, -0.1, 0.2), 1.0);
            self.gesture(side, leaves + 0.4, Vec3::new(0.75, -0.5, 0.0), 1.0);
        }
        self.drop_arms(span.1.max(leaves + 0.5) + 0.25);
        self.tracks.accents.elbows_out.key(span.0 + 0.3, [0.0; 2]);
        self.accent(span.0 + 0.3, [0.0; 2], [0.0; 2]);
        leaves
    }
}
