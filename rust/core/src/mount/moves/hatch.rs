//! `CLIMB` from above: into and out of a seat that lies under a deck.

use glam::{Vec3, vec3};

use super::climbing::Clasp;
use super::curve::{Span, Spot, outward};
use super::tracks::{LEFT, RIGHT, Writer};

impl Writer<'_> {
    /// 1 on the deck by a hatch, where a rider stays low between one crouch and the next, and else 0.
    pub fn stoop(&self, ground: Vec3) -> f32 {
        f32::from(
            self.plan.is_hatch
                && ground.distance(self.plan.stand.at) < 0.7
                && (ground.y - self.plan.stand.at.y).abs() < 0.05,
        )
    }

    /// Presses down beside the hatch, as on parallel bars.
    fn press_on_rim(&mut self, side: usize, times: [f32; 2]) {
        let rim = vec3(0.36 * outward(side), self.plan.stand.at.y + 0.04, -0.06);
        self.clasp(
            side,
            times,
            rim,
            Clasp::Flat(vec3(0.35 * outward(side), 0.0, -1.0)),
        );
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
        self.step(RIGHT, span.times(0.57, 0.86), seat.feet[RIGHT]);
        self.body(
            span.at(0.3),
            vec3(-0.27, cushion.y + 0.85 * leg, 0.05),
            -0.5,
            0.55,
            0.0,
        );
        self.body(
            span.at(0.62),
            seat.hips.at + vec3(-0.03, 0.33 * leg, 0.12),
            -0.1,
            0.45,
            0.0,
        );
        self.body(span.at(0.86), seat.hips.at, seat.hips.yaw, 0.12, 0.0);
        self.press_on_rim(RIGHT, span.times(0.12, 0.44));
        self.press_on_rim(LEFT, span.times(0.3, 0.6));
        self.rest_hand(RIGHT, span.times(0.76, 0.95));
        self.rest_hand(LEFT, span.times(0.8, 0.99));
        self.look(span.at(0.15), -0.2, 0.55);
        self.look(span.at(0.6), 0.0, 0.45);
        self.accent(span.at(0.35), [0.0, -0.14], [0.1, 0.2]);
        self.accent(span.at(0.7), [0.0; 2], [0.0, 0.16]);
        self.accent(span.at(0.95), [0.0; 2], [0.0; 2]);
    }

    /// Pushes up on the rim, gets a foot under the body and steps out.
    pub fn rise_from_hatch(&mut self, span: Span) {
        let (hips, leg, stand) = (self.seat.hips.at, self.build.leg, self.plan.stand);
        let cushion = vec3(
            0.04,
            (hips.y - 0.05).max(stand.at.y - 0.5 * leg),
            -0.18 * leg,
        );
        self.step(RIGHT, span.times(0.16, 0.42), Spot::new(cushion, -0.2));
        let through = [(span.at(0.5), vec3(-0.2, stand.at.y + 0.2, -0.2 * leg), 0.2)];
        self.swing(
            LEFT,
            span.times(0.28, 0.7),
            0.1,
            &through,
            self.foot_at(stand, LEFT),
        );
        self.step(RIGHT, span.times(0.73, 1.0), self.foot_at(stand, RIGHT));
        self.body(span.at(0.15), hips + vec3(0.0, 0.04, 0.04), 0.0, 0.25, 0.0);
        self.body(
            span.at(0.4),
            hips + vec3(-0.02, 0.33 * leg, 0.12),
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
            self.hips_at(stand) - Vec3::Y * 0.22 * leg,
            stand.yaw,
            0.5 * self.bow(),
            0.0,
        );
        self.press_on_rim(LEFT, span.times(0.0, 0.2));
        self.press_on_rim(RIGHT, span.times(0.03, 0.24));
        self.let_go(LEFT, span.times(0.42, 0.75));
        self.let_go(RIGHT, span.times(0.55, 0.9));
        self.look(span.at(0.2), 0.0, -0.2);
        self.look(span.at(0.55), 0.5, 0.35);
        self.accent(span.at(0.6), [0.0, -0.14], [0.1, 0.18]);
        self.accent(span.1, [0.0; 2], [0.0; 2]);
    }
}
