//! Going up and down the side of a mount, on as many footholds as the legs need.

mod hops;
mod ladder;
mod stairs;

use glam::Vec3;

use super::MoveKind;
use super::curve::{Span, Spot, outward};
use super::hands::Hold;
use super::tracks::{LEFT, RIGHT, Writer};
use crate::rigid::smoothstep;

/// The highest that one foot goes above the other, in leg lengths.
const RISE: f32 = 0.88;

/// The way in which a hand takes something. Each direction is the one that the hand points in.
#[derive(Clone, Copy)]
pub enum Clasp {
    /// Closed round a level bar, from above.
    Bar,
    /// Closed round an upright rail.
    Rail(Vec3),
    /// Hooked over an edge.
    Edge(Vec3),
    /// Pressing down on a top.
    Flat(Vec3),
}

impl Writer<'_> {
    /// Takes hold with the wrist at `at`.
    pub fn clasp(&mut self, side: usize, times: [f32; 2], at: Vec3, clasp: Clasp) {
        let (palm, fingers, curl) = match clasp {
            Clasp::Bar => (Vec3::NEG_Y, Vec3::NEG_Z, 1.0),
            Clasp::Rail(toward) => (toward.cross(Vec3::NEG_Y) * outward(side), toward, 1.0),
            Clasp::Edge(toward) => (Vec3::NEG_Y, toward, 0.55),
            Clasp::Flat(toward) => (Vec3::NEG_Y, toward, 0.0),
        };
        let (palm, fingers) = (palm.normalize_or_zero(), 0.8 * fingers.normalize_or_zero());
        self.hold(
            side,
            times,
            Hold {
                at,
                palm,
                fingers,
                curl,
            },
        );
    }

    /// Keys the pelvis's swivel, and the back's twist and curl.
    pub fn accent(&mut self, time: f32, swivel: [f32; 2], back: [f32; 2]) {
        let accents = &mut self.tracks.accents;
        for (curve, value) in [(&mut accents.swivel, swivel), (&mut accents.back, back)] {
            if curve.last() == [0.0; 2] {
                curve.hold(time - 0.4);
            }
            curve.key(time, value);
        }
    }

    /// Makes a foot that lands at `time` reach down with its toes, and then lower its heel.
    pub fn land_on_toes(&mut self, side: usize, time: f32) {
        let foot = &mut self.tracks.feet[side];
        let swing = Span(
            foot.airborne
                .last()
                .map_or(time, |span| span.0.max(time - 0.4)),
            time,
        );
        foot.heel.key(swing.at(0.5), [0.25]);
        foot.heel.key(swing.at(0.95), [0.55]);
        foot.heel.key(time + 0.16, [0.0]);
    }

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
        let most = RISE * self.build.leg;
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
        Spot::new(
            rung.offset(side as f32 * (1.8 * self.build.hip).min(0.22), 0.0, 0.0),
            rung.yaw,
        )
    }

    /// The hips of a climber who hangs back from `rung` with its weight on `support`.
    fn hanging(&self, rung: Spot, support: Vec3) -> Vec3 {
        let leg = self.build.leg;
        let hips = rung.offset(0.9 * self.build.hip, 0.0, 0.09 + 0.24 * leg);
        let aside = (hips - support).with_y(0.0).length().min(0.6 * leg);
        hips.with_y(support.y + (leg * leg - aside * aside).sqrt())
    }

    /// The lean of a climber. Near the top of a wall, the chest comes over the hands.
    fn climbing_lean(&self, usual: f32, hips: Vec3, hold: Vec3) -> f32 {
        let over = smoothstep((hips.y + self.build.shoulder - hold.y) / self.build.arm);
        usual + 0.5 * over * self.bow() * f32::from(!self.is_by_cabin())
    }

    fn is_by_cabin(&self) -> bool {
        matches!(self.plan.kind, MoveKind::StepIn | MoveKind::Climb) && !self.plan.is_remote()
    }

    /// Takes a hold, or a rail below it while it is too high.
    fn grab(&mut self, side: usize, times: [f32; 2], hold: Vec3, hips: Vec3, rung: Spot) {
        let highest = hips.y + self.build.shoulder + 0.55 * self.build.arm;
        let site = &self.plan.site;
        let is_cabin = self.is_by_cabin();
        let ahead = rung.offset(0.0, 0.0, -1.0) - rung.at;
        let is_handle_near = |handle: Vec3| (handle - hold).with_y(0.0).length() < 1.2;
        if side == LEFT && is_cabin && site.has_door && self.fixed_handle().is_none() {
            self.reach_door(times, true, self.door_grips()[1]);
        } else if hold.y > highest {
            let rail = rung.offset(self.build.hip + outward(side) * 0.28, 0.0, 0.02);
            self.clasp(
                side,
                times,
                rail.with_y(highest),
                Clasp::Rail(ahead + 0.5 * Vec3::Y),
            );
        } else if side == LEFT && self.fixed_handle().is_some_and(is_handle_near) {
            self.reach_handle(side, times, hold);
        } else if is_cabin {
            self.clasp(side, times, hold, Clasp::Rail(ahead + 0.3 * Vec3::Y));
        } else {
            self.clasp(side, times, hold, Clasp::Flat(ahead));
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
            // The raised knee stays turned out, clear of the wall, until it has straightened.
            let knee = &mut self.tracks.feet[side].swing;
            knee.key(slot.1, [0.0, 0.0, 0.45]);
            knee.key(slot.at(1.9), [0.0; 3]);
            self.accent(slot.1, [0.0, 0.13 * outward(side)], [0.0, 0.1]);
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
                self.climbing_lean(if n == 0 { 0.14 } else { 0.22 }, hips, holds[LEFT]),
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
        self.accent(span.1 + 0.4, [0.0; 2], [0.0; 2]);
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
            // The foot goes back until its toes are clear, and only then down.
            let clear =
                Spot::new(from.lerp(to.at, 0.55), ground.yaw).offset(0.0, 0.0, self.sized(0.13));
            let through = [
                (
                    slot.at(0.34),
                    from.lerp(clear, 0.85).with_y(from.y + self.sized(0.02)),
                    0.2,
                ),
                (
                    slot.at(0.64),
                    clear.with_y(from.y + 0.55 * (to.at.y - from.y)),
                    0.25,
                ),
            ];
            self.swing(
                side,
                slot.times(0.04, 0.96),
                0.15,
                &through[usize::from(n > 1 || n == count || slot.seconds() < 0.36)..],
                to,
            );
            if n < count {
                self.land_on_toes(side, slot.at(0.96));
            }
            let bent = f32::from(n < count);
            self.accent(
                slot.1,
                [0.0, -0.12 * outward(side) * bent],
                [0.0, 0.08 * bent],
            );
            if n < count && n > 0 {
                let knee = &mut self.tracks.feet[1 - side].swing;
                knee.key(slot.1, [0.0, 0.0, 0.4]);
            }
            match rung {
                Some(rung) => {
                    let hips = self.hanging(rung, to.at);
                    let lean = self.climbing_lean(0.22, hips, holds[LEFT]);
                    self.body(slot.1, hips, rung.yaw, lean, 0.06 * outward(side));
                    // A hand goes to where it will still reach after the next step.
                    let hips = hips - Vec3::Y * 0.4 * self.build.leg;
                    self.grab(1 - side, slot.times(0.1, 0.95), holds[1 - side], hips, rung);
                }
                None if n < count => {
                    let hips = self.hips_at(ground) - Vec3::Y * self.sized(0.02);
                    self.body(slot.1, hips, ground.yaw, 0.2, 0.05 * outward(side));
                    if let Some(rung) = rungs.first().filter(|_| count > 2 && !self.is_by_cabin()) {
                        self.grab(1 - side, slot.times(0.0, 0.8), holds[1 - side], hips, *rung);
                    }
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
}
