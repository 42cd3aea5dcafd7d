//! `STEP_IN` and `CLIMB`: into and out of a seat by a doorway at its side.

use glam::{Vec3, vec3};

use super::MoveKind;
use super::curve::{Span, Spot, mix};
use super::plan::Stage;
use super::tracks::{LEFT, RIGHT, Writer};

impl Writer<'_> {
    /// The height of an ankle on the cabin's floor.
    fn floor(&self) -> f32 {
        self.seat.feet[RIGHT]
            .at
            .y
            .max(self.plan.stand.at.y + self.build.ankle)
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
            _ => (rise > 0.7 * leg).then_some(own),
        }
    }

    /// The lean that keeps the head as low as it is in the seat, with the hips at that height.
    fn duck(&self, hips: f32) -> f32 {
        let is_free = self.plan.kind == MoveKind::Climb
            && !self.plan.site.has_roof()
            && !self.plan.site.has_door;
        let excess = (hips - self.seat.hips.at.y + 0.03) * if is_free { 0.4 } else { 1.0 };
        (1.0 - excess / self.build.trunk).clamp(0.6, 0.95).acos()
    }

    pub fn fixed_handle(&self) -> Option<Vec3> {
        let site = &self.plan.site;
        site.handle
            .filter(|_| !site.is_handle_on_door && site.waypoints.is_empty())
    }

    /// Where the left and the right hand take hold of the doorway.
    fn door_frame(&self) -> [Vec3; 2] {
        let (side, seat) = (self.plan.side, self.seat.hips.at.y);
        let front = vec3(-side + 0.02, seat + 0.3, -0.62);
        [
            self.fixed_handle().unwrap_or(front),
            vec3(-side + 0.03, seat + 0.2, 0.18),
        ]
    }

    /// Where the hand is on a door that is shut, and on one that is open.
    pub fn door_grips(&self) -> [Vec3; 2] {
        let height = (self.seat.hips.at.y + 0.2)
            .clamp(self.plan.stand.at.y + 0.9, self.plan.stand.at.y + 1.55);
        [
            vec3(-self.plan.side - 0.03, height, -0.02),
            vec3(-self.plan.side - 0.42, height, -0.42),
        ]
    }

    /// From outside, with the left hand.
    pub fn pull_door(&mut self, span: Span) {
        let here = self.plan.path.spot(span.0);
        let [shut, open] = if self.plan.site.waypoints.is_empty() {
            self.door_grips()
        } else {
            [
                here.offset(-0.05, 1.05, -0.5),
                here.offset(-0.35, 1.05, -0.25),
            ]
        };
        let toward = (self.plan.site.handle.unwrap_or(shut) - here.at)
            .with_y(0.0)
            .normalize_or_zero();
        let hips = self.hips_at(here);
        // A handle must be held before it moves. A bare door can be caught as it starts to swing.
        let held = if self.plan.site.is_handle_on_door {
            0.62
        } else {
            0.72
        };
        self.reach_door(span.times(0.0, held), false, shut);
        self.reach_door([span.at(held + 0.01), span.1 + 0.08], false, open);
        self.body(
            span.at(0.55),
            hips + toward * self.sized(0.06),
            here.yaw - 0.12,
            0.2,
            0.0,
        );
        self.body(
            span.1,
            hips - toward * self.sized(0.06),
            here.yaw + 0.08,
            -0.02,
            0.0,
        );
        self.look(span.at(0.5), 0.0, 0.25);
        let is_kept = matches!(self.plan.kind, MoveKind::StepIn | MoveKind::Climb)
            && self.plan.site.waypoints.is_empty();
        if !is_kept || self.plan.is_hatch {
            self.let_go(LEFT, [span.1 + 0.09, span.1 + 0.45]);
            self.look(span.1 + 0.2, 0.0, 0.0);
        } else {
            self.reach_door([span.1 + 0.09, span.1 + 0.3], true, open);
        }
    }

    /// From the seat.
    pub fn push_door(&mut self, span: Span) {
        let (seat, side) = (self.seat.hips, self.plan.side);
        self.reach_door(
            span.times(0.0, 0.85),
            true,
            vec3(-side + 0.06, seat.at.y + 0.2, -0.25),
        );
        self.reach_door(
            [span.at(0.86), span.1 + 0.28],
            true,
            self.door_grips()[1].with_y(seat.at.y + 0.25),
        );
        self.body(span.1, seat.at, seat.yaw + 0.08, 0.08, -0.14);
        self.look(span.1, 0.55, 0.1);
    }

    pub fn shut_door(&mut self, span: Span) {
        let seat = self.seat.hips;
        self.body(span.0 - 0.1, seat.at, seat.yaw + 0.05, 0.14, -0.26);
        self.look(span.0 - 0.1, 0.45, 0.05);
        let shut = vec3(-self.plan.side + 0.08, seat.at.y + 0.22, -0.28);
        self.reach_door([span.0 - 0.15, span.at(0.15)], true, shut);
        self.rest_hand(LEFT, span.times(0.16, 1.0));
        self.body(span.1, seat.at, seat.yaw, 0.0, 0.0);
        self.look(span.1, 0.0, 0.0);
    }

    pub fn get_into_cabin(&mut self, whole: Span) {
        let foothold = self.cabin_foothold();
        let mut span = whole;
        if let Some(top) = foothold {
            let rungs = self.rungs(self.plan.stand.at.y, top);
            let split = (0.13 + 0.14 * rungs.len() as f32).min(0.52);
            self.look(whole.at(0.15), 0.0, -0.15);
            self.ascend(whole.part(0.0, split), &rungs, self.door_frame());
            span = whole.part(split, 1.0);
        }
        let (seat, side, leg) = (self.seat, self.plan.side, self.build.leg);
        let (hips, support, floor) = (seat.hips.at, self.foot(LEFT).at, self.floor());
        // The higher the seat, the sooner the outer leg is at full stretch and has to follow.
        let high = (((hips.y - support.y) / leg - 0.6) / 0.5).clamp(0.0, 1.0);
        let top = self.over(support).min(hips.y + 0.45 * leg);
        let across = |share: f32| mix(support.x, hips.x, share);
        let footwell = mix(hips.z, seat.feet[RIGHT].at.z, 0.85);
        let inner = vec3(
            (support.x + 0.72 * leg).min(seat.feet[RIGHT].at.x),
            floor,
            footwell,
        );
        let sill = |z: f32| vec3(-side - 0.06, floor + 0.15 * leg, z);
        let (over_inner, over_outer) = (sill(footwell * 0.8), sill(footwell * 0.9));

        let lands = if foothold.is_some() { 0.44 } else { 0.36 };
        if foothold.is_some() {
            let below = vec3(
                support.x - 0.18 * leg,
                support.y + 0.1 * leg,
                support.z + 0.22 * leg,
            );
            let through = [
                (span.at(0.21), below, 0.0),
                (span.at(0.34), over_inner, 0.2),
            ];
            self.swing(
                RIGHT,
                span.times(0.04, lands),
                0.7,
                &through,
                Spot::new(inner, -0.6),
            );
            self.body(
                span.at(0.27),
                vec3(support.x - 0.14 * leg, top - 0.04 * leg, support.z + 0.14),
                -1.1,
                0.42,
                -0.05,
            );
            let height = mix(top, hips.y + 0.08, 0.65);
            self.body(
                span.at(0.48),
                vec3(across(0.22), height, hips.z - 0.08),
                -0.45,
                self.duck(height) + 0.08,
                0.0,
            );
        } else {
            self.swing(
                RIGHT,
                span.times(0.02, lands),
                0.4,
                &[(span.at(0.21), over_inner, 0.25)],
                Spot::new(inner, -0.35),
            );
            self.body(
                span.at(0.14),
                vec3(across(0.1), top - 0.02 * leg, support.z + 0.06),
                -0.35,
                0.16,
                -0.06,
            );
            let height = mix(top, hips.y + 0.04, mix(0.62, 0.85, high));
            self.body(
                span.at(0.41),
                vec3(across(0.36), height, hips.z - 0.01),
                0.12,
                0.9 * self.duck(height),
                -0.2,
            );
            if self.plan.site.has_door
                && self.plan.site.waypoints.is_empty()
                && self.fixed_handle().is_none()
            {
                self.reach_door(span.times(0.0, 0.25), true, self.door_grips()[1]);
            } else {
                self.reach_handle(LEFT, span.times(0.0, 0.25), self.door_frame()[LEFT]);
            }
        }
        let lifts = mix(0.6, 0.44, high).max(lands + 0.05);
        self.body(
            span.at(0.62),
            vec3(across(0.76), hips.y + 0.025, hips.z - 0.02),
            if foothold.is_some() { -0.05 } else { 0.2 },
            0.42,
            -0.1,
        );
        self.body(
            span.at(0.8),
            hips - Vec3::X * 0.02,
            seat.hips.yaw + 0.06,
            0.14,
            0.06,
        );
        let through = [(span.at(lifts + 0.17), over_outer, 0.15)];
        self.swing(
            LEFT,
            span.times(lifts, lifts + 0.32),
            mix(0.3, 0.9, high),
            &through,
            seat.feet[LEFT],
        );
        self.step(RIGHT, span.times(0.66, 0.82), seat.feet[RIGHT]);

        self.rest_hand(
            RIGHT,
            if foothold.is_some() {
                span.times(0.3, 0.62)
            } else {
                span.times(0.1, 0.5)
            },
        );
        if !self
            .plan
            .stages
            .iter()
            .any(|(stage, _)| *stage == Stage::ShutDoor)
        {
            self.rest_hand(LEFT, span.times(0.58, 0.9));
        } else if foothold.is_some() {
            self.reach_door(span.times(0.62, 0.9), true, self.door_grips()[1]);
        }
        self.look(span.at(0.15), -0.45, 0.35);
        self.look(span.at(0.55), -0.1, 0.3);
    }

    pub fn get_out_of_cabin(&mut self, span: Span) {
        match self.cabin_foothold() {
            Some(top) => self.climb_out(span, top),
            None => self.step_out(span),
        }
    }

    /// Swivels on the seat, puts the outer foot on the ground and stands up over it, facing out.
    fn step_out(&mut self, span: Span) {
        let (seat, side, leg, floor) = (self.seat, self.plan.side, self.build.leg, self.floor());
        let stand = Spot::new(self.plan.stand.at, 1.1);
        let (hips, standing) = (seat.hips.at, self.hips_at(stand));
        let outer = Spot::new(
            vec3(-side - 0.28 * leg, stand.at.y + self.build.ankle, -0.08),
            0.95,
        );
        let high = (((hips.y - outer.at.y) / leg - 0.6) / 0.5).clamp(0.0, 1.0);
        let footwell = mix(hips.z, seat.feet[LEFT].at.z, 0.85);
        let sill = vec3(-side - 0.04, floor + 0.14 * leg, footwell);
        let across = |share: f32| mix(hips.x, -side, share);

        let lands = mix(0.38, 0.52, high);
        self.swing(
            LEFT,
            span.times(0.04, lands),
            0.1,
            &[(span.at(0.21), sill, 0.3)],
            outer,
        );
        self.step(
            RIGHT,
            span.times(0.14, 0.3),
            Spot::new(vec3(across(0.35), floor, footwell), 0.4),
        );
        self.swing(
            RIGHT,
            span.times(0.54, 0.93),
            0.3,
            &[(span.at(0.7), sill, 0.0)],
            self.foot_at(stand, RIGHT),
        );
        self.body(span.at(0.16), hips - Vec3::X * 0.02, 0.22, 0.12, -0.04);
        self.body(
            span.at(0.38),
            vec3(across(mix(0.42, 0.6, high)), hips.y + 0.01, hips.z - 0.02),
            0.7,
            0.48,
            -0.1,
        );
        let height = mix(hips.y, standing.y, mix(0.28, 0.8, high));
        self.body(
            span.at(0.6),
            vec3(-side - 0.06, height, -0.06),
            0.95,
            self.duck(height).max(0.45),
            -0.1,
        );
        self.body(
            span.at(0.82),
            outer.at.lerp(standing, 0.3).with_y(standing.y - 0.06 * leg),
            1.05,
            0.28,
            -0.04,
        );
        self.body(span.1, standing, stand.yaw, 0.06, 0.0);

        if !self.plan.site.has_door {
            self.reach_handle(
                LEFT,
                span.times(0.08, 0.35),
                vec3(-side, hips.y + 0.05, 0.12),
            );
        }
        self.reach(
            RIGHT,
            span.times(0.25, 0.5),
            vec3(-side - 0.03, hips.y + 0.38, -0.55),
        );
        self.let_go(LEFT, span.times(0.5, 0.8));
        self.let_go(RIGHT, span.times(0.72, 1.02));
        self.look(span.at(0.25), 0.5, 0.35);
        self.look(span.at(0.7), 0.1, 0.1);
    }

    /// Backs out onto the step, and climbs down facing the cabin.
    fn climb_out(&mut self, whole: Span, top: Spot) {
        let (seat, side, leg, floor) = (self.seat, self.plan.side, self.build.leg, self.floor());
        let rungs = self.rungs(self.plan.stand.at.y, top);
        let split = (0.6 - 0.08 * rungs.len() as f32).max(0.36);
        let (span, hips, holds) = (whole.part(0.0, split), seat.hips.at, self.door_frame());
        let footwell = mix(hips.z, seat.feet[LEFT].at.z, 0.8);
        let inner = vec3((top.at.x + 0.5 * leg).min(hips.x), floor, footwell);
        self.step(RIGHT, span.times(0.12, 0.42), Spot::new(inner, -0.6));
        let sill = vec3(-side - 0.05, floor + 0.1 * leg, footwell);
        self.swing(
            LEFT,
            span.times(0.2, 0.9),
            0.1,
            &[(span.at(0.55), sill, 0.2)],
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
        if !self.plan.site.has_door || self.fixed_handle().is_some() {
            self.reach_handle(LEFT, span.times(0.3, 0.6), holds[LEFT]);
        }
        self.reach(RIGHT, span.times(0.55, 1.0), holds[RIGHT]);
        self.look(span.at(0.35), 0.7, 0.4);
        self.look(span.1, 0.2, 0.55);
        // A rider too small to step out of a car has its back to where a taller one faces.
        let ground = Spot::new(self.plan.stand.at, self.plan.stand.yaw.min(-0.5));
        self.descend(whole.part(split, 1.0), &rungs, holds, ground);
    }
}
