//! `CLIMB` from above: into and out of a seat that lies under a deck.

use glam::{Vec3, vec3};

use super::curve::{Span, Spot};
use super::tracks::{LEFT, RIGHT, Writer};

impl Writer<'_> {
    fn hatch_rim(&self) -> [Vec3; 2] {
        [-0.33, 0.33].map(|x| vec3(x, self.plan.stand.at.y + 0.05, -0.12))
    }

    /// Steps down onto the cushion, takes the weight on the rim and slides the legs in.
    pub fn lower_into_hatch(&mut self, span: Span) {
        let (seat, leg, deck) = (self.seat, self.build.leg, self.plan.stand.at.y);
        let cushion = vec3(
            0.04,
            (seat.hips.at.y - 0.05).max(deck - 0.5 * leg),
            -0.18 * leg,
        );
        self.step(RIGHT, span.times(0.0, 0.3), Spot::new(cushion, -0.3));
        let through = [(span.at(0.5), vec3(-0.14, deck + 0.12, -0.25 * leg), 0.0)];
        self.swing(LEFT, span.times(0.34, 0.8), 0.3, &through, seat.feet[LEFT]);
        self.step(RIGHT, span.times(0.66, 0.92), seat.feet[RIGHT]);
        self.body(
            span.at(0.3),
            vec3(-0.27, cushion.y + 0.85 * leg, 0.05),
            -0.5,
            0.55,
            0.0,
        );
        self.body(
            span.at(0.62),
            seat.hips.at + vec3(-0.03, 0.33 * leg, 0.04),
            -0.1,
            0.45,
            0.0,
        );
        self.body(span.at(0.86), seat.hips.at, seat.hips.yaw, 0.12, 0.0);
        for (side, hold) in self.hatch_rim().into_iter().enumerate() {
            self.reach(side, span.times(0.15, 0.5), hold);
            self.rest_hand(side, span.times(0.72, 0.98));
        }
        self.look(span.at(0.25), 0.0, 0.5);
    }

    /// Pushes up on the rim, gets a foot under the body and steps out.
    pub fn rise_from_hatch(&mut self, span: Span) {
        let (hips, leg, stand) = (self.seat.hips.at, self.build.leg, self.plan.stand);
        let cushion = vec3(
            0.04,
            (hips.y - 0.05).max(stand.at.y - 0.5 * leg),
            -0.18 * leg,
        );
        self.step(RIGHT, span.times(0.08, 0.36), Spot::new(cushion, -0.2));
        let through = [(span.at(0.5), vec3(-0.2, stand.at.y + 0.2, -0.2 * leg), 0.2)];
        self.swing(
            LEFT,
            span.times(0.24, 0.68),
            0.1,
            &through,
            self.foot_at(stand, LEFT),
        );
        self.step(RIGHT, span.times(0.73, 1.0), self.foot_at(stand, RIGHT));
        self.body(span.at(0.15), hips + Vec3::Y * 0.02, 0.0, 0.25, 0.0);
        self.body(
            span.at(0.4),
            hips + vec3(-0.02, 0.35 * leg, 0.03),
            -0.1,
            0.55,
            0.0,
        );
        self.body(
            span.at(0.7),
            vec3(-0.28, cushion.y + 0.88 * leg, 0.03),
            -0.5,
            0.5,
            -0.1,
        );
        self.body(
            span.1,
            self.hips_at(stand) - Vec3::Y * 0.1 * leg,
            stand.yaw,
            0.25,
            0.0,
        );
        for (side, hold) in self.hatch_rim().into_iter().enumerate() {
            self.reach(side, span.times(0.0, 0.25), hold);
            self.let_go(side, span.times(0.48, 0.85));
        }
    }
}
