//! Into and out of a cabin on legs too short to step in: in bounds, from one foothold to the next.

use glam::{Vec3, vec3};

use super::curve::{Span, Spot, mix, near};
use super::plan::Stage;
use super::tracks::{LEFT, RIGHT, Writer};

/// The highest bound, in leg lengths. A higher foothold is climbed to.
const HIGHEST: f32 = 1.3;
/// The speed of the hips in the air, in metres a second.
const FLIGHT: f32 = 2.4;

impl Writer<'_> {
    /// What there is to stand on above the ground, from the lowest up, if this rig goes in bounds.
    pub fn ledges(&self) -> Option<Vec<Vec3>> {
        let (plan, build) = (self.plan, self.build);
        let floor = self.floor() - build.ankle;
        let sill = vec3(-plan.side + 0.1, floor, -0.42);
        let step = plan
            .site
            .step
            .filter(|step| !plan.is_remote() && step.y < floor - 0.1);
        let step = step.map(|step| step.with_x(step.x.min(-plan.side - 0.75 * build.girth)));
        let sill = Some(sill).filter(|_| floor > plan.stand.at.y + 0.08);
        let ledges: Vec<_> = step.into_iter().chain(sill).collect();
        let heights = || {
            [plan.stand.at]
                .into_iter()
                .chain(ledges.clone())
                .map(|at| at.y)
        };
        let is_near = |(low, high): (f32, f32)| high - low < HIGHEST * build.leg;
        (build.is_short() && heights().zip(heights().skip(1)).all(is_near)).then_some(ledges)
    }

    /// Crouches, springs and lands on `to`, one foot ahead of the other.
    pub fn bound(&mut self, span: Span, to: Spot) {
        let (leg, yaw) = (self.build.leg, self.tracks.hips.last_spot().yaw);
        let from = self.foot(LEFT).at.midpoint(self.foot(RIGHT).at);
        let landing = to.at + Vec3::Y * self.build.ankle;
        let flight = (from.distance(landing) - 1.1 * leg).clamp(0.0, FLIGHT * 0.4 * span.seconds());
        let [leaves, lands] =
            [-0.5, 0.5].map(|half| span.at(0.55) + half * flight.max(0.1) / FLIGHT);
        let (start, end, is_up) = (self.over(from), self.over(landing), landing.y > from.y);
        // Where a foot is always down, the hips still need their time to cross.
        let crossing = (0.7 * from.distance(landing) / FLIGHT).max(lands - leaves);
        let [off, on] =
            [-0.5, 0.5].map(|half| span.at(0.55) + half * crossing.min(0.6 * span.seconds()));
        let keys = if is_up {
            [
                (mix(span.0, off, 0.5), 0.0, start - 0.25 * leg, 0.28),
                (off, 0.22, start + 0.04 * leg, 0.15),
                (on, 0.72, (end - 0.45 * leg).max(start + 0.1 * leg), 0.25),
                (span.1, 1.0, end - 0.1 * leg, 0.15),
            ]
        } else {
            [
                (mix(span.0, off, 0.5), 0.08, start - 0.2 * leg, 0.2),
                (off, 0.42, start - 0.3 * leg, 0.15),
                (on, 0.9, (end + 0.05 * leg).min(start - 0.35 * leg), 0.05),
                (mix(on, span.1, 0.7), 1.0, end - 0.28 * leg, 0.25),
            ]
        };
        for (time, share, height, lean) in keys {
            let turned = mix(yaw, near(to.yaw, yaw), share);
            self.body(
                time,
                from.lerp(landing, share).with_y(height),
                turned,
                lean,
                0.0,
            );
        }
        let lead = [mix(span.0, leaves, 0.2), lands];
        let trailing = [leaves + 0.02, (lands + 0.2).min(span.1)];
        for (side, times) in [(LEFT, lead), (RIGHT, trailing)] {
            let (off, on) = (self.foot(side).at, self.foot_at(to, side));
            let clear = off.lerp(on.at, if is_up { 0.1 } else { 0.85 });
            let clear =
                clear.with_y(mix(off.y, on.at.y, if is_up { 1.0 } else { 0.05 }) + 0.1 * leg);
            self.swing(
                side,
                times,
                0.7,
                &[(mix(times[0], times[1], 0.55), clear, 0.1)],
                on,
            );
        }
    }

    /// Throws both arms up with a spring, and lets them fall.
    pub fn fling_arms(&mut self, span: Span) {
        for side in [LEFT, RIGHT] {
            self.gesture(side, span.at(0.25), vec3(0.6, -0.4, -0.25), 1.0);
            self.gesture(side, span.at(0.62), vec3(0.7, 0.1, 0.35), 1.0);
            self.gesture(side, span.1, vec3(0.7, -0.15, 0.05), 0.9);
        }
    }

    pub fn drop_arms(&mut self, time: f32) {
        for side in [LEFT, RIGHT] {
            self.gesture(side, time, vec3(0.4, -0.8, 0.2), 0.0);
        }
    }

    /// From standing by a seat: crouches, springs up with a twist, and drops back onto it.
    pub fn hop_onto_seat(&mut self, span: Span) {
        let (seat, leg, yaw) = (self.seat, self.build.leg, self.tracks.hips.last_spot().yaw);
        let feet = self.foot(LEFT).at.midpoint(self.foot(RIGHT).at);
        let (hips, top) = (seat.hips.at, self.over(feet));
        let keys = [
            (0.24, 0.0, top - 0.3 * leg, 0.3),
            (0.38, 0.1, top + 0.05 * leg, 0.12),
            (0.58, 0.55, hips.y.max(top) + 0.07, 0.05),
            (0.77, 0.97, hips.y - 0.01, 0.2),
            (0.88, 1.0, hips.y, -0.04),
        ];
        for (time, share, height, lean) in keys {
            let turned = mix(yaw, near(seat.hips.yaw, yaw), f32::min(0.2 + share, 1.0));
            self.body(
                span.at(time),
                feet.lerp(hips, share).with_y(height),
                turned,
                lean,
                0.0,
            );
        }
        self.fling_arms(span.part(0.0, 0.85));
        self.drop_arms(span.1);
        for side in [LEFT, RIGHT] {
            let (late, to) = (0.04 * side as f32, seat.feet[side]);
            let kicked = self
                .foot(side)
                .at
                .lerp(to.at, 0.55)
                .with_y(to.at.y.max(hips.y - 0.4 * leg));
            let through = [(span.at(0.62 + late), kicked + Vec3::Y * 0.04, 0.1)];
            self.swing(side, span.times(0.4 + late, 0.85 + late), 0.8, &through, to);
            self.rest_hand(side, span.times(0.62 + late, 0.95 + late));
        }
    }

    /// Slides to the seat's edge, pushes off, and lands on `to` with a give in the knees.
    pub fn hop_off_seat(&mut self, span: Span, to: Spot) {
        let (seat, leg) = (self.seat.hips, self.build.leg);
        let standing = self.hips_at(to);
        let keys = [
            (0.2, 0.08, seat.at.y, 0.25),
            (0.42, 0.5, seat.at.y.max(standing.y) + 0.05, 0.12),
            (0.62, 0.92, standing.y, 0.08),
            (0.78, 1.0, standing.y - 0.28 * leg, 0.26),
            (1.0, 1.0, standing.y - 0.04 * leg, 0.08),
        ];
        for (time, share, height, lean) in keys {
            let turned = mix(
                seat.yaw,
                near(to.yaw, seat.yaw),
                f32::min(0.15 + share, 1.0),
            );
            self.body(
                span.at(time),
                seat.at.lerp(standing, share).with_y(height),
                turned,
                lean,
                0.0,
            );
        }
        self.fling_arms(span.part(0.0, 0.85));
        for side in [LEFT, RIGHT] {
            let (late, off, on) = (
                0.05 * side as f32,
                self.foot(side).at,
                self.foot_at(to, side),
            );
            let through = [(
                span.at(0.4 + late),
                off.lerp(on.at, 0.72).with_y(off.y + 0.02),
                0.1,
            )];
            self.swing(side, span.times(0.1 + late, 0.6 + late), 0.0, &through, on);
            self.let_go(side, span.times(0.12, 0.4));
        }
        self.drop_arms(span.1 + 0.2);
    }

    pub fn clamber_in(&mut self, span: Span, ledges: &[Vec3]) {
        let slot = |n: usize| span.at(n as f32 / (ledges.len() as f32 + 1.35));
        self.let_go(LEFT, [span.0, span.0 + 0.4]);
        self.look(span.at(0.15), 0.0, 0.0);
        for (n, ledge) in ledges.iter().enumerate() {
            let yaw = if n + 1 == ledges.len() { -0.85 } else { -1.4 };
            self.bound(Span(slot(n), slot(n + 1)), Spot::new(*ledge, yaw));
            self.fling_arms(Span(slot(n), slot(n + 1)));
        }
        self.look(slot(ledges.len()), -0.45, 0.1);
        self.hop_onto_seat(Span(slot(ledges.len()), span.1));
        if self.plan.span_of(Stage::ShutDoor).is_some() {
            self.lean_on_door(span.times(0.74, 0.95), self.seat.hips);
        }
    }

    pub fn clamber_out(&mut self, span: Span, ledges: &[Vec3]) {
        let slot = |n: usize| span.at((n as f32 + 1.25) / (ledges.len() as f32 + 1.25));
        let places = ledges.iter().rev().map(|ledge| Spot::new(*ledge, 1.2));
        self.look(span.at(0.25), 0.3, 0.2);
        for (n, place) in places.chain([self.plan.stand]).enumerate() {
            if n == 0 {
                self.hop_off_seat(Span(span.0, slot(0)), place);
            } else {
                self.bound(Span(slot(n - 1), slot(n)), place);
                self.fling_arms(Span(slot(n - 1), slot(n)));
            }
        }
        self.drop_arms(span.1 + 0.3);
    }
}
