//! `LEG_OVER` and `STIRRUP`: onto and off a seat that is straddled.

use glam::{Vec3, vec3};

use super::MoveKind;
use super::curve::{Span, Spot, mix};
use super::tracks::{LEFT, RIGHT, Writer};

/// The far ankle's way over the back of the mount, and the hips' way meanwhile.
struct Crossing {
    behind: Vec3,
    above: Vec3,
    beyond: Vec3,
    upright: Vec3,
    leaning: Vec3,
}

impl Writer<'_> {
    /// Where the near foot stands while the far one goes over, unless that is on the ground.
    pub fn stirrup(&self) -> Option<Spot> {
        let (hips, leg, peg) = (self.seat.hips.at, self.build.leg, self.seat.feet[LEFT].at);
        let ground = self.plan.stand.at.y + self.build.ankle;
        let step = self
            .authored_step(-0.8)
            .filter(|_| self.plan.site.waypoints.is_empty());
        let is_low = hips.y - ground < 1.08 * leg
            && (self.plan.kind == MoveKind::LegOver || peg.y < ground + 0.1);
        let own = vec3(
            peg.x.min(-self.plan.side),
            peg.y.min(hips.y - 0.55 * leg).max(ground),
            peg.z.max(-0.3 * leg),
        );
        step.filter(|step| hips.y - step.at.y < leg)
            .or((!is_low).then_some(Spot::new(own, -0.8)))
    }

    /// The bars or, on an animal, the front and the back of the saddle.
    fn saddle_holds(&self) -> [Vec3; 2] {
        let hips = self.seat.hips.at;
        let [left, right] = match self.plan.kind {
            MoveKind::LegOver => self.seat.hands,
            _ => [hips + vec3(-0.1, 0.08, -0.3), hips + vec3(-0.08, 0.04, 0.2)],
        };
        [self.fixed_handle().unwrap_or(left), right]
    }

    /// Where the right hand leans while the leg passes over the back of the saddle.
    fn pommel(&self) -> Vec3 {
        match self.plan.kind {
            MoveKind::LegOver => self.seat.hands[RIGHT],
            _ => self.seat.hips.at + vec3(0.1, 0.08, -0.28),
        }
    }

    /// The lean that balances the swinging leg. A short leg needs less, and bars are leant to already.
    fn bow(&self) -> f32 {
        let usual = if self.plan.kind == MoveKind::LegOver {
            0.64
        } else {
            0.88
        };
        usual * (self.build.leg / self.build.trunk).clamp(0.55, 1.0)
    }

    fn crossing(&self, support: Vec3) -> Crossing {
        let (hips, leg, side) = (self.seat.hips.at, self.build.leg, self.plan.side);
        let top = self.over(support).min(hips.y + 0.25 * leg);
        let leaning = vec3(
            mix(support.x, hips.x, 0.42),
            top - 0.02 * leg,
            hips.z + 0.04,
        );
        Crossing {
            behind: vec3(-side - 0.3 * leg, hips.y - 0.25 * leg, hips.z + 0.72 * leg),
            above: vec3(
                0.0,
                hips.y
                    + 0.06
                    + if self.plan.kind == MoveKind::LegOver {
                        0.07
                    } else {
                        0.14
                    } * leg,
                hips.z + 0.9 * leg,
            ),
            beyond: vec3(side + 0.32 * leg, hips.y - 0.2 * leg, hips.z + 0.52 * leg),
            upright: vec3(
                support.x - 0.04 * leg,
                top,
                mix(support.z, hips.z, 0.8) + 0.03,
            ),
            leaning,
        }
    }

    pub fn get_astride(&mut self, whole: Span) {
        let (seat, leg, holds, stirrup) = (
            self.seat,
            self.build.leg,
            self.saddle_holds(),
            self.stirrup(),
        );
        let span = match stirrup {
            Some(top) => {
                let rungs = self.rungs(self.plan.stand.at.y, top);
                let split = (0.18 + 0.09 * rungs.len() as f32).min(0.48);
                self.look(whole.at(0.15), 0.1, 0.4);
                self.ascend(whole.part(0.0, split), &rungs, holds);
                let rise = whole.part(split, mix(split, 1.0, 0.42));
                // The standing knee gives a little before it springs.
                let dip = self.tracks.hips.last_spot().at - Vec3::Y * 0.06 * leg;
                self.body(rise.at(0.1), dip, -1.05, 0.3, 0.0);
                self.look(rise.at(0.6), 0.2, 0.0);
                Span(rise.at(0.78), whole.1)
            }
            None => {
                self.reach_handle(
                    LEFT,
                    [(whole.0 - 0.2).max(0.0), whole.at(0.14)],
                    holds[LEFT],
                );
                self.reach(RIGHT, whole.times(0.0, 0.26), holds[RIGHT]);
                self.look(whole.at(0.15), -0.3, 0.25);
                whole
            }
        };
        let support = self.foot(LEFT).at;
        let (way, hips) = (self.crossing(support), seat.hips.at);
        let mut through = vec![
            (span.at(0.28), way.behind, 0.3),
            (span.at(0.43), way.above, 0.9),
            (span.at(0.58), way.beyond, 0.4),
        ];
        let mut leaves = span.at(0.06);
        if stirrup.is_some() {
            leaves = span.0 - 0.28 * span.seconds();
            let trailing = vec3(
                support.x - 0.22 * leg,
                support.y - 0.02 * leg,
                support.z + 0.35 * leg,
            );
            through.insert(0, (span.at(0.12), trailing, 0.0));
        }
        self.swing(
            RIGHT,
            [leaves, span.at(0.8)],
            0.7,
            &through,
            seat.feet[RIGHT],
        );
        self.body(
            span.at(0.14),
            way.upright,
            if stirrup.is_some() { -1.0 } else { -0.62 },
            0.62 * self.bow(),
            0.0,
        );
        self.body(span.at(0.42), way.leaning, -0.55, self.bow(), -0.16);
        self.body(
            span.at(0.64),
            vec3(
                hips.x - 0.05,
                mix(way.leaning.y, hips.y, 0.35).max(hips.y + 0.02),
                hips.z,
            ),
            -0.15,
            0.5 * self.bow(),
            -0.06,
        );
        self.body(span.at(0.82), hips, seat.hips.yaw + 0.03, 0.14, 0.03);
        self.step(LEFT, span.times(0.7, 0.95), seat.feet[LEFT]);
        if self.plan.kind == MoveKind::Stirrup {
            self.reach(RIGHT, span.times(0.08, 0.3), self.pommel());
        }
        self.rest_hand(RIGHT, span.times(0.66, 0.92));
        self.rest_hand(LEFT, span.times(0.72, 0.98));
        self.look(span.at(0.5), 0.1, 0.05);
    }

    pub fn get_off(&mut self, whole: Span) {
        let (hips, leg, stand, stirrup) = (
            self.seat.hips.at,
            self.build.leg,
            self.plan.stand,
            self.stirrup(),
        );
        let support = stirrup.unwrap_or(self.foot_at(stand, LEFT));
        let rungs = stirrup.map(|top| self.rungs(stand.at.y, top));
        let split = rungs
            .as_ref()
            .map_or(0.82, |rungs| (0.63 - 0.06 * rungs.len() as f32).max(0.39));
        let (span, way, holds) = (
            whole.part(0.0, split),
            self.crossing(support.at),
            self.saddle_holds(),
        );
        self.step(LEFT, span.times(0.02, 0.24), support);
        self.reach_handle(LEFT, span.times(0.0, 0.25), holds[LEFT]);
        self.reach(RIGHT, span.times(0.04, 0.28), self.pommel());
        self.body(
            span.at(0.22),
            hips + vec3(-0.04, 0.01, -0.01),
            0.06,
            0.35 * self.bow(),
            -0.12,
        );
        self.body(
            span.at(0.42),
            vec3(hips.x - 0.09, mix(hips.y, way.leaning.y, 0.7), hips.z),
            -0.15,
            0.65 * self.bow(),
            -0.14,
        );
        self.body(span.at(0.64), way.leaning, -0.6, self.bow(), -0.16);
        self.look(span.at(0.2), 0.55, 0.4);
        self.look(span.at(0.8), -0.2, 0.3);
        let through = [
            (span.at(0.46), way.beyond, 0.4),
            (span.at(0.63), way.above, 0.9),
            (span.at(0.8), way.behind, 0.3),
        ];
        let Some(mut rungs) = rungs else {
            self.swing(
                RIGHT,
                [span.at(0.24), span.at(1.04)],
                0.1,
                &through,
                self.foot_at(stand, RIGHT),
            );
            self.body(
                span.at(0.95),
                way.upright.lerp(self.hips_at(stand), 0.5),
                stand.yaw,
                0.35,
                0.0,
            );
            self.body(whole.1, self.hips_at(stand), stand.yaw, 0.06, 0.0);
            self.let_go(RIGHT, span.times(0.72, 1.05));
            self.let_go(LEFT, whole.times(0.78, 1.02));
            return;
        };
        // The far leg does not stop at the stirrup, but carries on down.
        let beside = Spot::new(
            support.at + vec3(-0.25 * leg, 0.05 * leg, 0.35 * leg),
            stand.yaw,
        );
        self.swing(RIGHT, span.times(0.24, 1.0), 0.1, &through, beside);
        self.body(
            span.at(0.95),
            way.upright - Vec3::Y * 0.06 * leg,
            -1.05,
            0.55,
            0.0,
        );
        self.reach(RIGHT, span.times(0.76, 1.0), holds[RIGHT]);
        rungs.iter_mut().for_each(|rung| rung.yaw = stand.yaw);
        self.descend(whole.part(split, 1.0), &rungs, holds, stand);
        self.join_swings(RIGHT, span.1);
    }
}
