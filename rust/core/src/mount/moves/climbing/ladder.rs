//! From standing on one level to standing on another: by a ladder or a wall, unless steps will do.

use glam::Vec3;

use super::super::body_solver::Solid;
use super::super::curve::{Span, Spot, mix, outward};
use super::super::route::overlap;
use super::super::tracks::{LEFT, RIGHT, Writer};
use super::Clasp;

/// The rise from one foot to the other on a ladder, and from its last rung to the top, in leg lengths.
const RUNG: f32 = 0.62;
const LAST_RUNG: f32 = 0.74;
/// Legs of any length climb at least this far with each foot, in metres, or they would be a blur.
const LEAST_RUNG: f32 = 0.3;

impl Writer<'_> {
    pub fn scale(&mut self, span: Span) {
        let (from, to) = (self.plan.path.spot(span.0), self.plan.path.spot(span.1));
        let is_up = to.at.y > from.at.y;
        let (low, high) = if is_up { (from, to) } else { (to, from) };
        // The upper level begins where the mount's box does, or a foot's length before the place on it.
        let outwards = (low.at - high.at).with_y(0.0);
        let boxed = self
            .plan
            .site
            .bounds
            .map(|bounds| overlap(bounds, high.at, low.at).1 * outwards);
        let lip = high.at
            + boxed
                .filter(|out| {
                    (0.1..0.5).contains(&out.length()) && out.length() < outwards.length() - 0.1
                })
                .unwrap_or((0.4 * outwards).clamp_length_max(0.26));
        let is_facing_out = (to.offset(0.0, 0.0, -1.0) - to.at).dot(outwards) > 0.0;
        if let Some(treads) = self.treads(low.at, lip, is_facing_out) {
            return self.take_stairs(span, [from, to], lip, treads);
        }
        let outwards = to.offset(0.0, 0.0, 1.0) - to.at;
        let ledge = Solid::Ledge {
            lip: lip + 0.02 * outwards,
            outwards,
        };
        self.tracks.accents.solids.push((span, ledge));
        if is_up {
            self.climb_up(span, from, Spot::new(lip, to.yaw), to);
        } else {
            self.climb_down(span, Spot::new(lip, to.yaw), to);
        }
    }

    /// The left ankle's places up the wall under `lip`. The last is on top.
    fn ladder(&self, ground: f32, lip: Spot) -> Vec<Spot> {
        let leg = self.build.leg;
        let before = |back: f32| Spot::new(lip.offset(0.0, 0.0, back), lip.yaw);
        let top = self.foot_at(before(-0.05), LEFT);
        let wall = self.foot_at(before(0.04 - 0.85 * self.build.toe.z), LEFT);
        let ground = ground + self.build.ankle;
        let last = top.at.y - LAST_RUNG * leg;
        let count = ((last - ground) / (RUNG * leg).max(LEAST_RUNG) - 0.3)
            .ceil()
            .clamp(0.0, 200.0);
        let height = |n: usize| mix(ground, last, n as f32 / count);
        let mut rungs: Vec<_> = (1..=count as usize)
            .map(|n| Spot::new(wall.at.with_y(height(n)), wall.yaw))
            .collect();
        // The entry point's step takes the place of the nearest rung.
        let is_here = |step: &Spot| (step.at - wall.at).with_y(0.0).length() < 0.7;
        if let Some(step) = self.authored_step(wall.yaw).filter(is_here) {
            let apart = |rung: &&mut Spot| (rung.at.y - step.at.y).abs();
            let nearest = rungs
                .iter_mut()
                .min_by(|a, b| apart(a).total_cmp(&apart(b)));
            if let Some(rung) = nearest.filter(|rung| apart(rung) < 0.3 * leg) {
                *rung = step;
            }
        }
        rungs.push(top);
        rungs
    }

    /// Where to stand under the lip: at `ground`, unless that is out of the wall's reach.
    fn at_foot_of(&self, lip: Spot, ground: Spot) -> Spot {
        let (away, near) = ((ground.at - lip.at).with_y(0.0), 0.18 + self.sized(0.24));
        if away.length() < near + 0.1 {
            return ground;
        }
        Spot::new(
            lip.at.with_y(ground.at.y) + away.clamp_length_max(near),
            ground.yaw,
        )
    }

    fn ledge_holds(lip: Spot) -> [Vec3; 2] {
        [LEFT, RIGHT].map(|side| lip.offset(outward(side) * 0.3, 0.05, -0.015))
    }

    /// The hips of one who squats on the left foot at the lip.
    fn squatting(&self, lip: Spot) -> Vec3 {
        lip.offset(
            0.0,
            self.build.ankle + 0.52 * self.build.leg,
            0.1 * self.build.leg,
        )
    }

    /// Climbs until a foot is on top, rocks over it on the hands, and brings the other through.
    fn climb_up(&mut self, span: Span, from: Spot, lip: Spot, to: Spot) {
        let (rungs, bow) = (self.ladder(from.at.y, lip), self.bow());
        let split = 1.0 - 1.4 / (rungs.len() as f32 + 1.4);
        let foot = self.at_foot_of(lip, from);
        let start = (foot.at.distance(from.at) / span.seconds()).min(0.3);
        if start > 0.0 {
            let support = rungs.len() % 2;
            self.tread(
                span.part(0.0, start + 0.04),
                [LEFT, RIGHT].map(|side| self.foot_at(foot, side)),
                support,
                false,
            );
        }
        let (climb, rest) = (span.part(start, split), span.part(split, 1.0));
        self.look(
            climb.at(0.2),
            0.0,
            if rungs.len() > 2 { -0.45 } else { 0.25 },
        );
        self.look(climb.at(0.9), 0.0, 0.1);
        self.ascend(climb, &rungs, Self::ledge_holds(lip));
        let hips = self.tracks.hips.last_spot().at;
        self.body(rest.0, hips, to.yaw, 0.85 * bow, 0.0);
        let over_lip = self
            .foot_at(lip, RIGHT)
            .offset(0.0, self.sized(0.1), self.sized(0.22));
        let through = [(rest.at(0.62), over_lip, 0.15)];
        self.swing(
            RIGHT,
            rest.times(0.12, 1.0),
            0.7,
            &through,
            self.foot_at(to, RIGHT),
        );
        let squatting = self.squatting(lip);
        let squatting = squatting.with_y(squatting.y.max(hips.y + 0.05));
        self.body(rest.at(0.42), squatting, to.yaw, 1.0 * bow, -0.05);
        let standing = self.hips_at(Spot::new(lip.at.lerp(to.at, 0.7), to.yaw));
        self.body(
            rest.1,
            standing - Vec3::Y * self.sized(0.1),
            to.yaw,
            0.35 * bow,
            0.0,
        );
        self.accent(rest.at(0.35), [0.0, -0.08], [0.0, 0.2 * bow]);
        self.accent(rest.at(1.2), [0.0; 2], [0.0; 2]);
        self.let_go(LEFT, [rest.at(0.36), rest.at(0.95)]);
        self.let_go(RIGHT, [rest.at(0.44), rest.at(1.05)]);
        self.look(span.1, 0.0, 0.0);
    }

    /// Backs to the lip, squats onto the hands, and feels for the first rung.
    fn climb_down(&mut self, span: Span, lip: Spot, to: Spot) {
        let (rungs, bow, holds) = (
            self.ladder(to.at.y, lip),
            self.bow(),
            Self::ledge_holds(lip),
        );
        let split = 1.15 / (rungs.len() as f32 + 1.9);
        let (first, ahead) = (span.part(0.0, split), lip.offset(0.0, 0.0, -1.0) - lip.at);
        if let Some(top) = rungs.last() {
            self.step(LEFT, first.times(0.0, 0.6), *top);
        }
        self.body(first.1, self.squatting(lip), to.yaw, 1.0 * bow, -0.04);
        self.accent(first.1, [0.0; 2], [-0.1, 0.2 * bow]);
        self.look(first.at(0.3), -0.9, 0.45);
        for side in [LEFT, RIGHT] {
            self.clasp(
                side,
                first.times(0.15, 1.05),
                holds[side],
                Clasp::Flat(ahead),
            );
        }
        let ground = Spot::new(self.at_foot_of(lip, to).at.midpoint(to.at), to.yaw);
        self.descend(span.part(split, 1.0), &rungs, holds, ground);
        self.look(span.at(0.8), -0.35, 0.55);
        self.look(span.1, 0.0, 0.0);
    }
}
