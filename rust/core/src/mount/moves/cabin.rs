//! `STEP_IN` and `CLIMB`: into and out of a seat by a doorway at its side.

use glam::{Vec3, vec3};

use super::curve::{Span, Spot, mix};
use super::plan::Stage;
use super::tracks::{LEFT, RIGHT, Writer};

impl Writer<'_> {
    /// The height of an ankle on the cabin's floor. Short legs dangle above it.
    pub fn floor(&self) -> f32 {
        let seated = self.seat.feet[RIGHT].at.y;
        let sole = self
            .footrest
            .map_or(self.plan.site.floor_level() + 0.1, |ankle| ankle - 0.1);
        let ankle = if self.build.is_short() {
            seated.min(sole + self.build.ankle)
        } else {
            seated
        };
        ankle.max(self.plan.stand.at.y + self.build.ankle)
    }

    /// How high an ankle passes over the sill. An aisle has none.
    pub fn sill(&self, z: f32) -> Vec3 {
        let lift = if self.plan.is_remote() { 0.06 } else { 0.16 } * self.build.leg;
        vec3(-self.plan.side - 0.06, self.floor() + lift, z)
    }

    /// Where the outer foot stands while the inner one goes in, unless that is on the ground.
    pub fn cabin_foothold(&self) -> Option<Spot> {
        let (leg, ground) = (self.build.leg, self.plan.stand.at.y + self.build.ankle);
        let step = self
            .authored_step(-1.1)
            .filter(|_| self.plan.site.waypoints.is_empty());
        let rise = self.floor() - ground;
        let height = (self.floor() - 0.6 * leg).max(ground + 0.5 * rise);
        let own = Spot::new(
            vec3(
                -self.plan.side - 0.1,
                height,
                step.map_or(-0.28, |step| step.at.z),
            ),
            -1.1,
        );
        match step {
            Some(step) if self.floor() - step.at.y < 0.95 * leg => Some(step),
            _ => (rise > 0.85 * leg).then_some(own),
        }
    }

    /// The foot that a get-in stands on first, unless it springs from both.
    pub fn first_support(&self) -> Option<usize> {
        let rungs = self
            .cabin_foothold()
            .map(|top| self.rungs(self.plan.stand.at.y, top));
        self.ledges()
            .is_none()
            .then_some(rungs.map_or(0, |rungs| rungs.len()) % 2)
    }

    pub fn fixed_handle(&self) -> Option<Vec3> {
        let site = &self.plan.site;
        site.handle
            .filter(|_| !site.is_handle_on_door && site.waypoints.is_empty())
    }

    /// Where the left and the right wrist go to climb: the doorway's front, and its back.
    pub fn climbing_holds(&self) -> [Vec3; 2] {
        let (side, seat) = (self.plan.side, self.seat.hips.at);
        let front = vec3(-side + 0.02, seat.y + 0.3, -0.62);
        [
            self.fixed_handle().unwrap_or(front),
            vec3(-side - 0.08, seat.y + 0.1, self.slab().max.z + 0.12),
        ]
    }

    /// Where the left hand is on an open door, for want of anything better.
    pub fn door_grips(&self) -> [Vec3; 2] {
        self.climbing_holds()
    }

    pub fn reach_door(&mut self, times: [f32; 2], _: bool, otherwise: Vec3) {
        let times = [times[0], times[1].max(times[0] + 0.42)];
        self.steady(times, self.tracks.hips.last_spot(), otherwise);
    }

    /// Puts the left hand on a fixed handle, or else on the open door, or else `otherwise`.
    pub fn steady(&mut self, times: [f32; 2], hips: Spot, otherwise: Vec3) {
        if self.fixed_handle().is_none() && self.has_door_to_lean_on() {
            self.lean_on_door(times, hips);
        } else {
            self.reach_handle(LEFT, times, otherwise);
        }
    }

    pub fn get_into_cabin(&mut self, span: Span) {
        if let Some(ledges) = self.ledges() {
            return self.clamber_in(span, &ledges);
        }
        let rest = match self.cabin_foothold() {
            Some(top) => self.climb_in(span, top),
            None => self.step_in(span),
        };
        if self.plan.span_of(Stage::ShutDoor).is_some() {
            self.lean_on_door(rest.times(0.5, 0.92), self.seat.hips);
        } else {
            self.rest_hand(LEFT, rest.times(0.62, 0.95));
        }
    }

    /// Where the inner foot first lands, with the outer one at `support`.
    pub fn footwell(&self, support: Vec3) -> Vec3 {
        let seated = self.seat.feet[RIGHT].at;
        let across = (support.x + 0.8 * self.build.leg).min(seated.x);
        vec3(
            across,
            self.floor(),
            mix(self.seat.hips.at.z, seated.z, 0.85),
        )
    }

    /// Stands on the outer leg, puts the inner one in, and sits in sideways with the head last.
    fn step_in(&mut self, span: Span) -> Span {
        let (seat, leg, support) = (self.seat, self.build.leg, self.foot(LEFT).at);
        let (hips, inner) = (seat.hips.at, self.footwell(support));
        // The higher the seat, the sooner the outer leg is at full stretch and has to follow.
        let high = (((hips.y - support.y) / leg - 0.65) / 0.45).clamp(0.0, 1.0);
        let top = self.over(support).min(hips.y + 0.45 * leg);
        let place = |across: f32, down: f32, z: f32| {
            let height = mix(top, hips.y, down) + 0.06 * high * down * (1.0 - across);
            vec3(mix(support.x, hips.x, across), height, hips.z + z)
        };
        let tucked = vec3(
            support.x + 0.2 * leg,
            mix(support.y, inner.y, 0.7) + 0.1 * leg,
            support.z - 0.06,
        );
        let through = [
            (span.at(0.15), tucked, 0.1),
            (span.at(0.27), self.sill(0.85 * inner.z), 0.3),
        ];
        self.swing(
            RIGHT,
            span.times(0.0, 0.41),
            0.6,
            &through,
            Spot::new(inner, -0.35),
        );
        let keys = [
            (
                0.17,
                place(0.08, 0.06 * (1.0 - high), 0.03),
                mix(-0.3, -0.7, high),
                0.14,
                -0.1,
            ),
            (
                0.4,
                place(0.36, mix(0.55, 0.25, high), 0.0),
                mix(0.08, -0.4, high),
                0.34,
                mix(-0.22, 0.0, high),
            ),
            (
                0.6,
                place(0.8, 0.96, -0.01),
                mix(0.25, 0.0, high),
                0.36,
                mix(-0.2, -0.05, high),
            ),
            (0.72, hips - vec3(0.04, 0.008, 0.0), 0.18, 0.2, -0.02),
            (0.87, hips, seat.hips.yaw + 0.06, 0.03, 0.04),
        ];
        for (share, at, yaw, forwards, right) in keys {
            self.body(span.at(share), at, yaw, forwards, right);
        }
        let lifts = mix(0.61, 0.46, high);
        let through = [(span.at(lifts + 0.17), self.sill(0.92 * inner.z), 0.2)];
        let times = span.times(lifts, lifts + 0.35);
        self.swing(LEFT, times, mix(0.35, 0.9, high), &through, seat.feet[LEFT]);
        self.step(RIGHT, span.times(0.68, 0.86), seat.feet[RIGHT]);

        if !self.has_door_to_lean_on() && self.fixed_handle().is_none() {
            self.gesture(LEFT, span.at(0.3), vec3(0.45, -0.6, 0.4), 1.0);
            self.gesture(LEFT, span.at(0.9), vec3(0.2, -0.6, 0.5), 0.0);
        } else {
            self.steady(span.times(0.22, 0.48), Spot::new(keys[1].1, 0.0), hips);
        }
        self.gesture(RIGHT, span.at(0.2), vec3(0.25, -0.6, 0.5), 1.0);
        self.gesture(RIGHT, span.at(0.6), vec3(0.25, -0.6, 0.5), 0.0);
        self.rest_hand(RIGHT, span.times(0.18, 0.56));
        self.look(span.at(0.2), -0.5, 0.45);
        self.look(span.at(0.52), -0.15, 0.25);
        self.look(span.at(0.8), 0.35, 0.3);
        span
    }

    pub fn get_out_of_cabin(&mut self, span: Span) {
        match (self.ledges(), self.cabin_foothold()) {
            (Some(ledges), _) => self.clamber_out(span, &ledges),
            (None, Some(top)) => self.climb_out(span, top),
            (None, None) => self.step_out(span),
        }
    }

    /// Swivels on the seat, puts the outer foot on the ground, and rises over it head first.
    fn step_out(&mut self, span: Span) {
        let (seat, side, leg, floor) = (self.seat, self.plan.side, self.build.leg, self.floor());
        let stand = Spot::new(self.plan.stand.at, self.plan.stand.yaw.max(0.5));
        let (hips, standing) = (seat.hips.at, self.hips_at(stand));
        let outer = Spot::new(
            vec3(-side - 0.36 * leg, stand.at.y + self.build.ankle, -0.1),
            0.85,
        );
        let high = (((hips.y - outer.at.y) / leg - 0.65) / 0.45).clamp(0.0, 1.0);
        let footwell = mix(hips.z, seat.feet[LEFT].at.z, 0.85);
        let across = |share: f32| mix(hips.x, -side, share);

        let through = [(span.at(0.2), self.sill(footwell), 0.3)];
        self.swing(
            LEFT,
            span.times(0.0, mix(0.37, 0.56, high)),
            0.1,
            &through,
            outer,
        );
        let inner = Spot::new(vec3(across(0.4), floor, footwell), 0.4);
        self.step(RIGHT, span.times(0.16, 0.34), inner);
        let through = [(span.at(0.76), self.sill(0.75 * footwell), 0.1)];
        let behind = Spot::new(stand.offset(0.0, 0.0, 0.1 * leg), stand.yaw - 0.25);
        self.swing(
            RIGHT,
            span.times(0.58, 1.0),
            0.4,
            &through,
            self.foot_at(behind, RIGHT),
        );
        let rising = |share: f32| mix(hips.y, standing.y, share);
        let keys = [
            (0.16, hips - Vec3::X * 0.02, 0.25, 0.06, 0.02),
            (
                0.38,
                vec3(across(mix(0.4, 0.6, high)), hips.y + 0.01, hips.z - 0.02),
                0.72,
                0.42,
                -0.14,
            ),
            (
                0.6,
                vec3(-side - 0.08, rising(mix(0.32, 0.8, high)), -0.02),
                0.95,
                mix(0.55, 0.25, high),
                -0.16,
            ),
            (
                0.82,
                outer
                    .at
                    .lerp(standing, 0.45)
                    .with_y(standing.y - 0.05 * leg),
                0.88,
                0.24,
                -0.06,
            ),
            (1.0, standing - Vec3::Y * 0.015 * leg, stand.yaw, 0.06, 0.0),
        ];
        for (share, at, yaw, forwards, right) in keys {
            self.body(span.at(share), at, yaw, forwards, right);
        }
        let cushion = hips + vec3(-0.24, -0.06, 0.05);
        self.steady(span.times(0.22, 0.48), Spot::new(keys[2].1, 0.9), cushion);
        let leaves = if self.has_door_to_lean_on() {
            0.72
        } else {
            0.5
        };
        self.let_go(LEFT, span.times(leaves, leaves + 0.3));
        // The inner hand pushes off from the seat's hold, and then balances the trailing leg.
        self.let_go(RIGHT, span.times(0.46, 0.76));
        self.gesture(RIGHT, span.at(0.7), vec3(0.45, -0.7, -0.05), 1.0);
        self.gesture(RIGHT, span.at(1.15), vec3(0.2, -0.9, 0.0), 0.0);
        self.look(span.at(0.25), 0.55, 0.4);
        self.look(span.at(0.75), 0.15, 0.0);
    }
}
