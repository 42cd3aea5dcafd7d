//! `CLIMB` from above: into and out of a seat that lies under a deck.

use glam::{Vec3, vec3};

use super::climbing::Clasp;
use super::curve::{Span, Spot, mix, outward};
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
        let rim = vec3(0.36 * outward(side), self.plan.stand.at.y + 0.04, 0.06);
        self.clasp(
            side,
            times,
            rim,
            Clasp::Flat(vec3(0.35 * outward(side), 0.0, -1.0)),
        );
    }

    /// Where a foot stands on the cushion.
    fn foothold_in_hatch(&self) -> Vec3 {
        let (leg, deck) = (self.build.leg, self.plan.stand.at.y);
        vec3(
            0.06,
            (self.seat.hips.at.y - 0.05).max(deck - 0.55 * leg),
            -0.08 * leg,
        )
    }

    /// Steps down onto the cushion, sits on the rim, feeds the legs in, and lets itself down on its arms.
    pub fn lower_into_hatch(&mut self, span: Span) {
        let (seat, leg, deck) = (self.seat, self.build.leg, self.plan.stand.at.y);
        let (hips, cushion) = (seat.hips.at, self.foothold_in_hatch());
        self.step(RIGHT, span.times(0.0, 0.2), Spot::new(cushion, -0.4));
        let through = [
            (span.at(0.42), vec3(-0.2, deck + 0.16, -0.2 * leg), 0.1),
            (span.at(0.54), cushion + vec3(-0.16, 0.06, -0.3 * leg), 0.0),
        ];
        self.swing(LEFT, span.times(0.33, 0.84), 0.2, &through, seat.feet[LEFT]);
        self.step(RIGHT, span.times(0.64, 0.84), seat.feet[RIGHT]);
        let rim = vec3(-0.13, deck + 0.12 * leg, 0.26);
        let hanging = vec3(0.0, mix(hips.y, rim.y, 0.85), 0.16);
        let keys = [
            (0.2, vec3(-0.32, cushion.y + 0.85 * leg, 0.16), -0.6, 0.5),
            (0.37, rim, -0.45, 0.2),
            (0.54, rim + vec3(0.02, 0.0, -0.01), -0.25, -0.02),
            (0.68, hanging, -0.05, 0.1),
            (0.9, hips, seat.hips.yaw, 0.06),
        ];
        for (share, at, yaw, forwards) in keys {
            self.body(span.at(share), at, yaw, forwards, 0.0);
        }
        self.press_on_rim(RIGHT, span.times(0.1, 0.34));
        self.press_on_rim(LEFT, span.times(0.28, 0.52));
        self.rest_hand(RIGHT, span.times(0.82, 0.97));
        self.rest_hand(LEFT, span.times(0.84, 0.99));
        self.look(span.at(0.12), -0.2, 0.55);
        self.look(span.at(0.55), 0.0, 0.6);
        self.accent(span.at(0.22), [0.0, -0.14], [0.1, 0.2]);
        self.accent(span.at(0.6), [0.0; 2], [0.0, 0.12]);
        self.accent(span.at(0.95), [0.0; 2], [0.0; 2]);
    }

    /// Presses up until the arms are straight, stands on the cushion, and steps out over the rim.
    pub fn rise_from_hatch(&mut self, span: Span) {
        let (hips, leg, stand) = (self.seat.hips.at, self.build.leg, self.plan.stand);
        let (cushion, deck) = (self.foothold_in_hatch(), stand.at.y);
        self.step(RIGHT, span.times(0.2, 0.42), Spot::new(cushion, -0.2));
        let through = [
            (span.at(0.42), cushion + vec3(-0.16, 0.05, -0.2 * leg), 0.0),
            (span.at(0.62), vec3(-0.2, deck + 0.22, -0.1 * leg), 0.3),
        ];
        let out = self.foot_at(stand, LEFT);
        self.swing(LEFT, span.times(0.16, 0.75), 0.1, &through, out);
        self.step(RIGHT, span.times(0.77, 1.0), self.foot_at(stand, RIGHT));
        let (pressed, tall) = ((deck + 0.08 * leg).max(hips.y), cushion.y + 0.94 * leg);
        let keys = [
            (0.13, hips + vec3(0.0, 0.02, 0.05), 0.0, 0.14, 0.0),
            (0.36, vec3(0.0, pressed.min(tall), 0.17), 0.0, 0.12, 0.0),
            (0.58, vec3(-0.02, tall, 0.08), -0.15, 0.16, 0.06),
            (0.77, vec3(-0.26, tall, 0.05), -0.5, 0.4, -0.14),
            (
                1.0,
                self.hips_at(stand) - Vec3::Y * 0.22 * leg,
                stand.yaw,
                0.5 * self.bow(),
                0.0,
            ),
        ];
        for (share, at, yaw, forwards, right) in keys {
            self.body(span.at(share), at, yaw, forwards, right);
        }
        self.press_on_rim(LEFT, span.times(0.0, 0.16));
        self.press_on_rim(RIGHT, span.times(0.02, 0.18));
        for side in [LEFT, RIGHT] {
            self.let_go(side, span.times(0.38, 0.62));
            self.gesture(side, span.at(0.7), vec3(0.6, -0.6, 0.25), 1.0);
            self.gesture(side, span.at(1.1), vec3(0.3, -0.8, 0.2), 0.0);
        }
        self.look(span.at(0.2), 0.0, -0.25);
        self.look(span.at(0.6), 0.6, 0.35);
        self.accent(span.at(0.7), [0.0, -0.14], [0.1, 0.1]);
        self.accent(span.1, [0.0; 2], [0.0; 2]);
    }
}
