//! Going up and down the side of a mount, on as many footholds as the legs need.

use std::f32::consts::FRAC_PI_2;

use glam::Vec3;

use super::MoveKind;
use super::curve::{Span, Spot, outward};
use super::tracks::{LEFT, RIGHT, Writer};

/// The highest that one foot goes above the other, in leg lengths.
const RISE: f32 = 0.88;

impl Writer<'_> {
    /// The entry point's `step`, as a place for an ankle of a rider who faces `yaw`.
    pub fn authored_step(&self, yaw: f32) -> Option<Spot> {
        let step = Spot::new(self.plan.site.step?, yaw);
        Some(Spot::new(
            step.offset(0.0, self.build.ankle, -0.5 * self.build.toe.z),
            yaw,
        ))
    }

    /// The ankle's places from the ground up to `top`, which is the last.
    pub fn rungs(&self, ground: f32, top: Spot) -> Vec<Spot> {
        let mut level = ground + self.build.ankle;
        let is_on_the_way = |step: &Spot| {
            step.at.y > level + 0.05
                && step.at.y < top.at.y - 0.1
                && (step.at - top.at).with_y(0.0).length() < 0.7
        };
        let step = self.authored_step(top.yaw).filter(is_on_the_way);
        // A stirrup is reached in one go, with the knee up to the chest.
        let most = self.build.leg
            * if self.plan.kind == MoveKind::Stirrup {
                1.15
            } else {
                RISE
            };
        let mut rungs = Vec::new();
        for goal in step.into_iter().chain([top]) {
            let count = ((goal.at.y - level) / most).ceil().clamp(1.0, 200.0) as usize;
            let height = |n: usize| level + (goal.at.y - level) * n as f32 / count as f32;
            rungs.extend((1..=count).map(|n| Spot::new(goal.at.with_y(height(n)), goal.yaw)));
            level = goal.at.y;
        }
        rungs
    }

    /// Rungs are in line with the left foot, so the right one stands beside them.
    fn rung_for(&self, side: usize, rung: Spot) -> Spot {
        let is_flank = matches!(self.plan.kind, MoveKind::LegOver | MoveKind::Stirrup);
        let along = Spot::new(rung.at, if is_flank { -FRAC_PI_2 } else { rung.yaw });
        Spot::new(
            along.offset(side as f32 * (1.8 * self.build.hip).min(0.22), 0.0, 0.0),
            rung.yaw,
        )
    }

    /// The hips of a climber who hangs back from `rung` with its weight on `support`.
    fn hanging(&self, rung: Spot, support: Vec3) -> Vec3 {
        rung.offset(0.9 * self.build.hip, 0.0, 0.12 + 0.27 * self.build.leg)
            .with_y(self.over(support))
    }

    /// Takes a hold, or the side of the mount below it while it is too high.
    fn grab(&mut self, side: usize, times: [f32; 2], hold: Vec3, hips: Vec3, rung: Spot) {
        let highest = hips.y + self.build.shoulder + 0.6 * self.build.arm;
        let site = &self.plan.site;
        let is_cabin = matches!(self.plan.kind, MoveKind::StepIn | MoveKind::Climb)
            && site.waypoints.is_empty();
        if side == LEFT && is_cabin && site.has_door && self.fixed_handle().is_none() {
            self.reach_door(times, true, self.door_grips()[1]);
        } else if hold.y > highest {
            let wall = rung.offset(self.build.hip + outward(side) * 0.22, 0.0, -0.08);
            self.reach(side, times, wall.with_y(highest));
        } else if side == LEFT {
            self.reach_handle(side, times, hold);
        } else {
            self.reach(side, times, hold);
        }
    }

    /// Climbs until the left foot is on the last rung, with the right one still on the one below.
    pub fn ascend(&mut self, span: Span, rungs: &[Spot], holds: [Vec3; 2]) {
        let count = rungs.len();
        for (n, rung) in rungs.iter().enumerate() {
            let side = (count - 1 - n) % 2;
            let slot = span.part(n as f32 / count as f32, (n + 1) as f32 / count as f32);
            let (from, to) = (self.foot(side).at, self.rung_for(side, *rung));
            let clear =
                Spot::new(from.lerp(to.at, 0.85), to.yaw).offset(0.0, 0.0, self.sized(0.12));
            let through = [(
                slot.at(0.68),
                clear.with_y(to.at.y - self.sized(0.01)),
                0.35,
            )];
            self.swing(side, slot.times(0.06, 1.0), 0.5, &through, to);
            let support = self.foot(1 - side).at;
            let hips = self.hanging(rungs[n.saturating_sub(1)], support);
            if n == 0 {
                let over = support.lerp(hips, 0.4).with_y(hips.y);
                self.body(slot.at(0.4), over, rung.yaw, 0.1, -0.06 * outward(side));
            }
            self.body(
                slot.1,
                hips,
                rung.yaw,
                if n == 0 { 0.14 } else { 0.25 },
                -0.08 * outward(side),
            );
            for hand in [LEFT, RIGHT] {
                if n == 0 || n + 1 == count || hand != side {
                    let late = 0.15 * hand as f32;
                    let times = [
                        slot.at(late),
                        slot.at(0.7 + late)
                            .max(slot.at(late) + 0.28 - 0.1 * n.min(1) as f32),
                    ];
                    self.grab(hand, times, holds[hand], hips, *rung);
                }
            }
        }
    }

    /// Climbs down from the left foot on the last rung, and ends with both feet at `ground`.
    pub fn descend(&mut self, span: Span, rungs: &[Spot], holds: [Vec3; 2], ground: Spot) {
        let count = rungs.len();
        // The closing step bears no weight, so it is quicker.
        let slots = count as f32 + 0.75;
        for n in 0..=count {
            let side = (n + 1) % 2;
            let slot = span.part(n as f32 / slots, ((n + 1) as f32 / slots).min(1.0));
            let rung = (n + 1 < count).then(|| rungs[count - 2 - n]);
            let to = rung.map_or(self.foot_at(ground, side), |rung| self.rung_for(side, rung));
            let from = self.foot(side).at;
            let clear =
                Spot::new(from.lerp(to.at, 0.55), ground.yaw).offset(0.0, 0.0, self.sized(0.1));
            let through = [(
                slot.at(0.48),
                clear.with_y(from.y + 0.42 * (to.at.y - from.y)),
                0.25,
            )];
            self.swing(side, slot.times(0.04, 0.96), 0.15, &through, to);
            match rung {
                Some(rung) => {
                    let hips = self.hanging(rung, to.at);
                    self.body(slot.1, hips, rung.yaw, 0.25, 0.06 * outward(side));
                    self.grab(1 - side, slot.times(0.1, 0.95), holds[1 - side], hips, rung);
                }
                None if n < count => {
                    let hips = self.hips_at(ground) - Vec3::Y * self.sized(0.02);
                    self.body(slot.1, hips, ground.yaw, 0.2, 0.05 * outward(side));
                }
                None => {
                    self.body(
                        slot.at(0.35),
                        self.hips_at(ground) - Vec3::Y * self.sized(0.07),
                        ground.yaw,
                        0.2,
                        0.0,
                    );
                    self.body(slot.1, self.hips_at(ground), ground.yaw, 0.05, 0.0);
                    self.let_go(RIGHT, [slot.0 - 0.1, slot.1 + 0.05]);
                    self.let_go(LEFT, [slot.0, slot.1 + 0.2]);
                }
            }
        }
    }

    /// From standing on one level to standing on another.
    pub fn scale(&mut self, span: Span) {
        let (from, to) = (self.plan.path.spot(span.0), self.plan.path.spot(span.1));
        let rise = to.at.y - from.at.y;
        let has_step = self
            .plan
            .site
            .step
            .is_some_and(|step| step.distance(from.at.midpoint(to.at)) < 0.6);
        if rise.abs() < 0.55 * self.build.leg && !(has_step && rise > 0.0) {
            return self.stair(span, from, to);
        }
        let (low, high) = if rise > 0.0 { (from, to) } else { (to, from) };
        let edge = Spot::new(low.at.lerp(high.at, 0.42).with_y(high.at.y), to.yaw);
        let holds = [LEFT, RIGHT].map(|side| edge.offset(outward(side) * 0.27, 0.06, -0.2));
        let mut rungs = self.rungs(low.at.y, self.foot_at(edge, LEFT));
        let crouch = Spot::new(edge.offset(0.0, 0.0, 0.1), to.yaw);
        let crouch = self.hips_at(crouch) - Vec3::Y * 0.42 * self.build.leg;
        let uses_hands = rise.abs() > 0.8 * self.build.leg;
        let lean = if uses_hands { 1.0 } else { 0.5 };
        if rise > 0.0 {
            let top = Spot::new(edge.at.lerp(to.at, 0.6), to.yaw);
            if let Some(last) = rungs.last_mut() {
                *last = self.foot_at(top, LEFT);
            }
            let split = 1.0 - 1.0 / (rungs.len() as f32 + 1.2);
            self.look(span.at(0.2), 0.0, 0.2);
            self.ascend(span.part(0.0, split), &rungs, holds);
            let rest = span.part(split, 1.0);
            let hips = self.tracks.hips.last_spot().at;
            self.body(rest.0, hips, to.yaw, 0.75 * lean, 0.0);
            let through = [(
                rest.at(0.6),
                self.foot_at(edge, RIGHT).offset(0.0, self.sized(0.1), 0.1),
                0.1,
            )];
            self.swing(
                RIGHT,
                rest.times(0.1, 1.0),
                0.7,
                &through,
                self.foot_at(to, RIGHT),
            );
            self.body(
                rest.at(0.45),
                crouch.with_y(crouch.y.max(hips.y + 0.05)),
                to.yaw,
                0.8 * lean,
                0.0,
            );
            self.body(
                rest.1,
                self.hips_at(top) - Vec3::Y * self.sized(0.08),
                to.yaw,
                0.3,
                0.0,
            );
            for side in [LEFT, RIGHT] {
                self.let_go(side, [rest.at(0.3), rest.at(0.3) + 0.4]);
            }
        } else if rise < -0.65 {
            let first = span.part(0.0, 0.25);
            self.step(LEFT, first.times(0.0, 0.8), self.foot_at(edge, LEFT));
            self.body(first.1, crouch, to.yaw, 0.95 * lean, 0.0);
            self.look(first.1, -0.4, 0.4);
            for side in [LEFT, RIGHT] {
                self.reach(side, [first.0, first.1 + 0.1], holds[side]);
            }
            self.descend(span.part(0.22, 1.0), &rungs, holds, to);
        } else {
            self.stair(span, from, to);
        }
        self.look(span.1, 0.0, 0.0);
    }

    /// One stair, up or down, facing the way of travel.
    fn stair(&mut self, span: Span, from: Spot, to: Spot) {
        let landed = [LEFT, RIGHT].map(|side| {
            self.tracks.feet[side]
                .airborne
                .last()
                .map_or(0.0, |span| span.1)
        });
        let lead = usize::from(landed[LEFT] >= landed[RIGHT]);
        let strides = (to.at - from.at).with_y(0.0).length() / (0.85 * self.build.leg);
        let count = strides.ceil().clamp(1.0, 100.0) as usize;
        let is_up = to.at.y > from.at.y;
        for n in 0..=count {
            let (side, share) = ((lead + n) % 2, ((n + 1) as f32 / count as f32).min(1.0));
            let slot = span.part(
                n as f32 / (count + 1) as f32,
                (n + 1) as f32 / (count + 1) as f32,
            );
            let is_across = share > if is_up { 0.55 } else { 0.45 };
            let ground = from
                .at
                .lerp(to.at, share)
                .with_y(if is_across { to } else { from }.at.y);
            self.step(
                side,
                slot.times(0.08, 0.96),
                self.foot_at(Spot::new(ground, to.yaw), side),
            );
            let [near, far] = [side, 1 - side].map(|side| self.foot(side).at);
            let hips = near
                .midpoint(far)
                .with_y(self.over(near.min(far)) - self.sized(0.02));
            let lean = if is_up && n < count { 0.32 } else { 0.1 };
            self.body(slot.1, hips, to.yaw, lean, 0.0);
        }
        self.look(span.at(0.3), 0.0, 0.35);
        self.look(span.1, 0.0, 0.0);
    }
}
