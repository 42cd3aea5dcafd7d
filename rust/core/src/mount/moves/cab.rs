//! Into and out of a cabin that is too high to step into, by a foothold below its door.

use glam::{Vec3, vec3};

use super::body_solver::Solid;
use super::curve::{Span, Spot, mix};
use super::hands::Hold;
use super::tracks::{LEFT, RIGHT, Writer};

impl Writer<'_> {
    /// The right hand round the back of the doorway, as high as it reaches from the ground.
    fn door_post(&self) -> Hold {
        let highest = self.hips_at(self.plan.stand).y + self.build.shoulder + 0.55 * self.build.arm;
        let post = self.climbing_holds()[RIGHT];
        let post = vec3(-self.plan.side - 0.01, post.y.min(highest), post.z - 0.02);
        self.palm_on(post, vec3(0.7, 0.0, 0.7), vec3(0.5, 0.75, -0.1), 0.55)
    }

    /// Keeps the limbs `gap` metres out from all that is below the cabin's floor.
    fn keep_outside(&mut self, span: Span, gap: f32) {
        let cabin = Solid::Ledge {
            lip: vec3(
                -self.plan.side - gap,
                self.floor() - self.build.ankle + gap,
                0.0,
            ),
            outwards: Vec3::NEG_X,
        };
        self.tracks.accents.solids.push((span, cabin));
    }

    /// Goes up to the foothold, swings the inner leg in, and turns into the seat. Gives the time
    /// after the foothold.
    pub fn climb_in(&mut self, whole: Span, foothold: Spot) -> Span {
        let rungs = self.rungs(self.plan.stand.at.y, foothold);
        let split = (0.13 + 0.14 * rungs.len() as f32).min(0.52);
        self.look(whole.at(0.15), 0.0, 0.3);
        let hands = self.tracks.hands.clone();
        self.ascend(whole.part(0.0, split), &rungs, self.climbing_holds());
        if rungs.len() == 1 {
            self.tracks.hands = hands;
            let standing = Spot::new(self.hips_at(self.plan.stand), self.plan.stand.yaw);
            if !self.has_door_to_lean_on() || self.fixed_handle().is_some() {
                self.steady(
                    whole.times(0.0, 0.22),
                    standing,
                    self.climbing_holds()[LEFT],
                );
            }
            self.hold(RIGHT, whole.times(0.0, 0.24), self.door_post());
            // The knuckles lead the wrist past the floor's edge.
            self.keep_outside(whole.part(0.0, 0.12), 0.15 * self.build.arm);
        }
        let (span, seat, leg) = (whole.part(split, 1.0), self.seat, self.build.leg);
        let (hips, support) = (seat.hips.at, self.foot(LEFT).at);
        let (inner, top) = (
            self.footwell(support),
            self.over(support).min(hips.y + 0.2 * leg),
        );
        let inner = inner.with_x(inner.x.min(support.x + 0.5 * leg));
        let below = support + vec3(-0.36, 0.14, 0.2) * leg;
        let through = [
            (span.at(0.21), below, 0.0),
            (
                span.at(0.35),
                self.sill(0.6 * inner.z) - Vec3::X * 0.16,
                0.2,
            ),
        ];
        self.swing(
            RIGHT,
            span.times(0.04, 0.49),
            0.8,
            &through,
            Spot::new(inner, -0.6),
        );
        let dip = self.tracks.hips.last_spot().at - Vec3::Y * 0.03 * leg;
        let risen = vec3(support.x - 0.2 * leg, top - 0.05 * leg, support.z + 0.14);
        let across = |share: f32, height: f32, z: f32| {
            vec3(mix(support.x, hips.x, share), height, hips.z + z)
        };
        let keys = [
            (0.04, dip, -1.3, 0.3, -0.04),
            (0.3, risen, -1.1, 0.34, -0.06),
            (
                0.5,
                across(0.1, mix(top, hips.y + 0.05, 0.6), -0.08),
                -0.5,
                0.42,
                0.0,
            ),
            (0.68, across(0.72, hips.y + 0.03, -0.02), -0.02, 0.36, -0.1),
            (0.8, hips - vec3(0.02, 0.008, 0.0), 0.08, 0.18, -0.02),
        ];
        for (share, at, yaw, forwards, right) in keys {
            self.body(span.at(share), at, yaw, forwards, right);
        }
        let through = [(span.at(0.76), self.sill(0.92 * inner.z), 0.15)];
        self.swing(LEFT, span.times(0.53, 0.94), 0.9, &through, seat.feet[LEFT]);
        self.step(RIGHT, span.times(0.72, 0.9), seat.feet[RIGHT]);
        self.steady(
            span.times(0.12, 0.36),
            Spot::new(risen, -1.1),
            self.climbing_holds()[LEFT],
        );
        self.rest_hand(RIGHT, span.times(0.26, 0.6));
        self.look(span.at(0.25), -0.2, 0.1);
        self.look(span.at(0.6), 0.0, 0.25);
        span
    }

    /// Backs out onto the step, and climbs down facing the cabin.
    pub fn climb_out(&mut self, whole: Span, top: Spot) {
        let (seat, side, leg, floor) = (self.seat, self.plan.side, self.build.leg, self.floor());
        let rungs = self.rungs(self.plan.stand.at.y, top);
        let split = (0.6 - 0.08 * rungs.len() as f32).max(0.36);
        let (span, hips, holds) = (whole.part(0.0, split), seat.hips.at, self.climbing_holds());
        let footwell = mix(hips.z, seat.feet[LEFT].at.z, 0.8);
        let inner = vec3(-side - 0.12, floor, 0.6 * footwell);
        self.step(
            RIGHT,
            span.times(0.12, 0.36),
            Spot::new(inner.with_x(0.5 * (hips.x - side)).with_z(footwell), -0.3),
        );
        self.step(RIGHT, span.times(0.82, 1.04), Spot::new(inner, -1.0));
        let sill = self.sill(footwell);
        self.swing(
            LEFT,
            span.times(0.1, 0.8),
            0.1,
            &[(span.at(0.42), sill, 0.2)],
            top,
        );
        self.body(
            span.at(0.3),
            hips + vec3(-0.05, 0.01, -0.02),
            0.1,
            0.3,
            -0.12,
        );
        self.body(
            span.at(0.65),
            vec3(mix(hips.x, -side, 0.7), hips.y + 0.04, hips.z - 0.06),
            -0.4,
            0.55,
            -0.05,
        );
        let height = self.over(top.at).min(hips.y + 0.2 * leg) - 0.05 * leg;
        self.body(
            span.1,
            vec3(top.at.x - 0.14 * leg, height, top.at.z + 0.14),
            -1.05,
            0.45,
            0.0,
        );
        self.steady(
            span.times(0.4, 0.8),
            self.tracks.hips.last_spot(),
            holds[LEFT],
        );
        self.hold(RIGHT, span.times(0.55, 1.0), self.door_post());
        self.look(span.at(0.35), 0.7, 0.4);
        self.look(span.1, 0.2, 0.55);
        // A rider too small to step out of a car has its back to where a taller one faces.
        let ground = Spot::new(self.plan.stand.at, self.plan.stand.yaw.min(-0.5));
        let hands = self.tracks.hands.clone();
        self.descend(whole.part(split, 1.0), &rungs, holds, ground);
        let below = whole.part(split + 0.1, 0.85);
        self.keep_outside(below, 0.0);
        if rungs.len() == 1 {
            self.tracks.hands = hands;
            self.let_go(RIGHT, whole.times(0.8, 1.05));
            self.let_go(LEFT, whole.times(0.66, 0.92));
            self.gesture(LEFT, whole.at(0.78), vec3(0.15, -0.2, 0.6), 1.0);
            self.gesture(LEFT, whole.at(1.05), vec3(0.15, -0.7, 0.4), 0.0);
        }
    }
}
