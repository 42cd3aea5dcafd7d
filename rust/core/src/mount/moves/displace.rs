//! Pulling an occupant out of its seat: the newcomer's move and the occupant's, on one clock.
//!
//! Both are written from the plan's `edge`. The occupant goes out along its -Z, and the newcomer
//! stands to its -X and turns as the occupant passes.

use std::f32::consts::PI;

use glam::{Quat, Vec3, vec3};

use super::curve::{Span, Spot, heading, mix, near, outward};
use super::hands::Hold;
use super::plan::{Manner, MovePlan, Stage};
use super::staging::{Draft, travel};
use super::tracks::{LEFT, Marks, RIGHT, Writer};
use super::{MoveKind, Site};
use crate::mount::TransitionSpec;
use crate::rigid::Rigid;

/// The shares of the haul at which the hands have taken hold, and at which they let go.
const HELD: [f32; 2] = [0.28, 0.78];

impl MovePlan {
    /// A get-in that first pulls the occupant out.
    pub fn displace(spec: &TransitionSpec, site: Site, time_scale: f32) -> Self {
        Self::in_manner(spec, site, time_scale, Manner::Displace)
    }

    /// The get-out of an occupant who is pulled out. It starts when the newcomer's move does, and
    /// takes that move's `time_scale` and its [`occupant_seconds`](Self::occupant_seconds).
    pub fn displaced(spec: &TransitionSpec, site: Site, time_scale: f32, seconds: f32) -> Self {
        let seconds = spec.server_timing.map_or(seconds, |server| server.duration);
        Self::in_manner(
            spec,
            site,
            time_scale,
            Manner::Displaced(seconds / time_scale),
        )
    }

    /// How long the occupant's move takes. It is over before this move's `Attach`.
    pub fn occupant_seconds(&self) -> f32 {
        self.seconds_at(self.occupant_end())
    }

    /// Where the occupant would best end, in the seat's frame: clear of the door and of the newcomer.
    pub fn occupant_spot(&self) -> Rigid {
        if self.is_remote() {
            return self.ends[0];
        }
        let at = self.edge.offset(-0.3, 0.0, -1.9);
        self.in_seat_frame(Spot::new(at, self.edge.yaw + 2.85))
    }

    pub(super) fn occupant_end(&self) -> f32 {
        self.span_of(Stage::Haul)
            .map_or(0.0, |haul| haul.0 + self.occupant_length())
    }

    /// From the start of the haul. It does not depend on where the occupant ends.
    pub(super) fn occupant_length(&self) -> f32 {
        let way = self.site.waypoints.windows(2);
        let aisle: f32 = way.map(|pair| pair[0].distance(pair[1])).sum();
        let rest = if self.is_remote() {
            2.4 + (aisle / 1.9).min(100.0)
        } else {
            self.stumble_seconds()
        };
        self.haul_seconds() + rest
    }

    /// From the end of the haul until the occupant stands, which is before the newcomer has the seat.
    fn stumble_seconds(&self) -> f32 {
        if self.kind == MoveKind::StepUp {
            0.85
        } else {
            1.35
        }
    }

    pub(super) fn haul_seconds(&self) -> f32 {
        1.35 + 0.3 * self.fall()
    }

    /// How much higher than a car's the seat is, in metres.
    fn fall(&self) -> f32 {
        (self.site.hips_level() - self.edge.at.y - 0.8).clamp(0.0, 1.5)
    }

    /// Where the newcomer stands to take hold. Before a bench, that is beside the occupant's knees.
    pub(super) fn grab_spot(&self) -> Spot {
        let (aside, out) = match self.kind {
            MoveKind::SitDown => (-0.62, 0.4),
            MoveKind::StepIn => (-0.2, 0.46),
            _ => (-0.25, 0.4),
        };
        Spot::new(
            self.edge.offset(aside, 0.0, -out),
            self.edge.yaw - PI + 0.45 - 0.5 * (aside + 0.2),
        )
    }

    /// Takes the newcomer along `way` to the occupant and through the haul. Gives the way that is
    /// left, and the heading at its start.
    pub(super) fn haul_out(
        &mut self,
        mut way: Vec<Vec3>,
        yaw: f32,
        drafts: &mut Vec<Draft>,
    ) -> (Vec<Vec3>, f32) {
        let (edge, stand) = (self.edge, self.stand.at);
        if self.is_remote() {
            // The occupant leaves by the way that the newcomer came, so the newcomer goes past it.
            let before = way.iter().rfind(|point| (point.z - stand.z).abs() > 0.3);
            let past = before.map_or(1.0, |before| (stand.z - before.z).signum());
            let at = stand + vec3(0.05, 0.0, 0.55 * past);
            let aside = Spot::new(at, heading(stand / 2.0 - at));
            way.push(aside.at);
            travel(&way, [yaw, aside.yaw], drafts);
            drafts.push(Draft::Other(Stage::Haul, self.haul_seconds(), aside));
            let wait = self.occupant_length() - self.haul_seconds() - 0.9;
            drafts.push(Draft::Other(Stage::Wait, wait, aside));
            return (vec![aside.at, stand], aside.yaw);
        }
        let grab = self.grab_spot();
        let done = Spot::new(edge.offset(-0.7, 0.0, -0.5), edge.yaw - 0.85);
        if way[0] != grab.at {
            let there = [vec![way[0]], self.corners(way[0], grab.at), vec![grab.at]];
            travel(&there.concat(), [yaw, grab.yaw], drafts);
        }
        drafts.push(Draft::Other(Stage::Haul, self.haul_seconds(), done));
        (self.way_in(done.at, done.at), done.yaw)
    }

    pub(super) fn get_dragged(&mut self, inner: Vec3, seat: Spot, exit: Spot) -> Vec<Draft> {
        let drafts = self.get_out(inner, seat, exit);
        if self.is_remote() {
            return drafts;
        }
        self.inset = 0.0;
        vec![Draft::Other(Stage::Dragged, self.occupant_length(), exit)]
    }
}

impl Writer<'_> {
    /// Leans in and takes hold, sits back into the pull, and turns to fling the occupant past.
    pub fn haul(&mut self, span: Span) {
        let [grab, done] = [span.0, span.1].map(|time| self.plan.path.spot(time));
        let (leg, high) = (self.build.leg, self.plan.fall().min(1.0));
        let place = |share: f32, ahead: f32, sink: f32| {
            let yaw = mix(grab.yaw, done.yaw, share);
            let ground = Spot::new(grab.at.lerp(done.at, share), yaw);
            let at = ground.offset(0.0, 0.0, -ahead * leg);
            (self.hips_at(Spot::new(at, yaw)) - Vec3::Y * sink * leg, yaw)
        };
        let low = 1.0 - high;
        let keys = [
            (
                0.25,
                place(0.0, mix(-0.06, 0.08, high), 0.2 * low),
                mix(0.7, 0.1, high),
                0.0,
            ),
            (
                0.33,
                place(0.0, mix(-0.14, 0.0, high), 0.2 * low),
                mix(0.55, 0.05, high),
                0.0,
            ),
            (0.48, place(0.05, -0.5, mix(0.3, 0.18, high)), -0.3, -0.05),
            (0.64, place(0.5, -0.36, 0.24), -0.25, -0.3),
            (0.86, place(1.2, 0.22, 0.27), 0.8, -0.2),
            (1.0, place(1.1, 0.1, 0.14), 0.42, -0.05),
        ];
        for (share, (hips, yaw), forwards, right) in keys {
            self.body(
                span.at(share),
                hips,
                yaw,
                forwards * self.build.bowing(),
                right,
            );
        }
        // The front foot braces for the pull.
        let front = self.foot_at(grab, LEFT);
        let braced = front.offset(-0.06 * leg, 0.0, -0.2 * leg);
        self.step(LEFT, span.times(0.02, 0.22), Spot::new(braced, front.yaw));
        // The other goes well back, for the body to fall onto.
        let rear = self.foot_at(grab, RIGHT);
        let dropped = Spot::new(rear.offset(0.0, 0.0, 0.5 * leg), rear.yaw - 0.3);
        self.step(RIGHT, span.times(0.27, 0.45), dropped);
        for (side, times) in [(RIGHT, [0.7, 0.9]), (LEFT, [0.5, 0.7])] {
            let foot = self.foot_at(done, side);
            let wide = foot.offset(outward(side) * 0.1 * leg, 0.0, 0.0);
            let yaw = foot.yaw - if side == RIGHT { 0.5 } else { 0.0 };
            self.step(side, span.times(times[0], times[1]), Spot::new(wide, yaw));
            // Where an occupant who plays a clip, or has no skeleton, is likely to be.
            let arm = vec3(
                -0.25,
                self.plan.site.hips_level() + 0.3,
                0.15 * outward(side),
            );
            let passing = self
                .plan
                .edge
                .offset(-0.25, 1.0, -0.55 - 0.15 * outward(1 - side));
            let on_arm = |at: Vec3, yaw: f32| Hold {
                at,
                palm: Quat::from_rotation_y(yaw) * vec3(-0.7 * outward(side), -0.6, -0.3),
                fingers: Vec3::ZERO,
                curl: 0.7,
            };
            self.hold(side, span.times(0.0, HELD[0]), on_arm(arm, grab.yaw));
            self.hold(side, span.times(0.38, HELD[1]), on_arm(passing, done.yaw));
            let hand = &mut self.tracks.hands[side];
            hand.on_occupant
                .ease(span.times(0.0, HELD[0] - 0.04), [1.0]);
            hand.on_occupant.ease(span.times(HELD[1], 1.0), [0.0]);
            self.let_go(side, span.times(HELD[1], 1.05));
            self.gesture(side, span.at(HELD[1] - 0.1), vec3(0.1, -0.4, 0.7), 0.0);
            self.gesture(side, span.at(0.88), vec3(0.1, -0.15, 0.95), 1.0);
            self.gesture(side, span.1, vec3(0.2, -0.4, 0.85), 1.0);
            self.gesture(side, span.1 + 0.35, vec3(0.15, -0.9, 0.2), 0.0);
        }
        self.look(span.at(0.25), 0.0, mix(0.2, -0.35, high));
        self.look(span.at(0.9), 0.45, 0.1);
        self.look(span.1 + 0.4, 0.0, 0.0);
    }

    /// Stays as it is. An occupant notices the newcomer and shrinks away.
    pub fn wait(&mut self, span: Span) {
        self.tracks.hips.hold(span.1);
        if !self.plan.is_displaced() {
            return self.tracks.lean.hold(span.1);
        }
        self.look(span.1 - 0.15, 1.1, -0.1);
        let away = 0.24 * self.plan.edge.yaw.sin().abs();
        self.tracks.lean.ease([span.1 - 0.3, span.1], [-0.03, away]);
    }

    /// Is pulled out by the left arm, chest first, with the legs catching up. Then it stumbles to `last`.
    pub fn be_dragged(&mut self, whole: Span, last: Marks) {
        let (seat, leg, edge) = (self.seat.hips, self.build.leg, self.plan.edge);
        let span = Span(
            whole.0,
            whole.1 - self.plan.stumble_seconds() * whole.seconds() / self.plan.occupant_length(),
        );
        let out = near(edge.yaw, seat.yaw);
        let (aside, facing) = (-(out - seat.yaw).sin(), |share| mix(seat.yaw, out, share));
        let thrown = Spot::new(edge.offset(0.03, 0.0, -0.6), out + 0.1);
        let low = self.hips_at(thrown) - Vec3::Y * 0.17 * leg;
        let high = ((seat.at.y - low.y) / (0.6 * leg)).clamp(0.0, 1.0);
        let bow = self.build.bowing();
        let is_astride = self.plan.is_astride();
        let sunk = mix(seat.at.y, low.y, 0.3 - 0.15 * high) + 0.03;
        let brink = edge
            .at
            .with_y(if is_astride { seat.at.y + 0.08 } else { sunk });

        // It pulls away before it is torn loose.
        self.body(span.at(0.3), seat.at, seat.yaw + 0.1, -0.02, -0.24 * aside);
        let slid = seat.at.lerp(brink, 0.3).with_y(seat.at.y + 0.02);
        self.body(
            span.at(0.48),
            slid,
            facing(0.3),
            0.42 * bow,
            0.5 * aside * bow,
        );
        self.body(span.at(0.64), brink, facing(0.7), 0.8 * bow, 0.3 * aside);
        self.body(span.at(0.83), low, thrown.yaw, 1.0 * bow, -0.1);
        self.look(span.at(0.3), 1.0, -0.15);
        self.look(span.at(0.7), 0.1, 0.25);
        self.tracks.ends.ease(span.times(0.25, 0.6), [0.0; 2]);

        let sill = |from: Vec3| {
            vec3(
                edge.at.x - 0.04,
                from.y + 0.14 * leg,
                mix(from.z, edge.at.z, 0.3),
            )
        };
        let [left, right] = [LEFT, RIGHT].map(|side| self.foot(side).at);
        let catch = Spot::new(
            thrown.offset(0.0, 0.0, 0.22 * leg * (1.0 - high)),
            out - 0.2,
        );
        self.swing(
            LEFT,
            span.times(0.36, mix(0.66, 0.81, high)),
            0.2,
            &[(span.at(mix(0.52, 0.6, high)), sill(left), 0.3)],
            self.foot_at(catch, LEFT),
        );
        let next = self.foot_at(Spot::new(thrown.offset(0.0, 0.0, -0.35 * leg), out), RIGHT);
        if is_astride {
            // The far leg is dragged up the far side and over the saddle.
            let barrel = self.barrel();
            self.tracks.accents.solids.push((span, barrel));
            let over = vec3(0.0, seat.at.y + 0.18 * leg, seat.at.z + 0.25 * leg);
            let through = [
                (
                    span.at(0.52),
                    over + vec3(right.x + 0.04, -0.14 * leg, 0.1),
                    0.5,
                ),
                (span.at(0.66), over, 0.3),
                (
                    span.at(0.76),
                    over + vec3(edge.at.x - 0.25, -0.2 * leg, 0.0),
                    0.1,
                ),
            ];
            self.swing(RIGHT, span.times(0.28, 0.95), 0.3, &through, next);
        } else {
            let through = [(span.at(0.71), sill(right), 0.1)];
            self.swing(RIGHT, span.times(0.5, 0.92), 0.4, &through, next);
        }

        // The near arm comes up to fend the newcomer off, which is how it is caught.
        self.let_go(LEFT, span.times(-0.1, 0.2));
        self.gesture(LEFT, span.at(0.15), vec3(0.35, 0.1, 0.45), 1.0);
        self.gesture(LEFT, span.at(0.5), vec3(0.65, -0.35, 0.35), 1.0);
        self.gesture(LEFT, span.at(0.78), vec3(0.45, -0.3, 0.6), 1.0);
        // The far hand clings to the seat's hold for as long as it can.
        self.let_go(RIGHT, span.times(0.45, 0.72));
        self.gesture(RIGHT, span.at(0.45), vec3(0.3, -0.6, 0.1), 0.0);
        self.gesture(RIGHT, span.at(0.8), vec3(0.1, -0.45, -0.55), 1.0);
        self.stumble(Span(span.at(0.83), whole.1), span.at(0.92), thrown, last);
    }

    /// Runs under the falling chest from `stepping` on, catches itself on one hand, and gets up
    /// to look back.
    fn stumble(&mut self, span: Span, stepping: f32, from: Spot, last: Marks) {
        let (to, leg, bow) = (
            self.plan.path.spot(span.1),
            self.build.leg,
            self.build.bowing(),
        );
        let short = (to.at - from.at).with_y(0.0).clamp_length_max(0.2);
        let fallen = Spot::new(to.at - short, from.yaw + 0.2);
        let (falling, rising) = (span.part(0.0, 0.4), span.part(0.56, 1.0));
        let ground = |time: f32| {
            let share = ((time - falling.0) / falling.seconds()).clamp(0.0, 1.0);
            Spot::new(
                from.at.lerp(fallen.at, 1.0 - (1.0 - share).powf(1.6)),
                mix(from.yaw, fallen.yaw, share),
            )
        };
        let count = (from.at.distance(fallen.at) / (0.75 * leg) + 0.6).clamp(2.0, 60.0) as usize;
        let steps = Span(stepping.min(falling.at(0.5)), falling.1);
        for n in 0..count {
            let side = n % 2;
            let slot = steps.part(n as f32 / count as f32, (n + 1) as f32 / count as f32);
            let mut place = self.foot_at(ground(slot.at(1.3)), side);
            if n + 2 >= count {
                // It ends as a sprinter starts, with one foot well behind the other.
                let back = if n + 1 == count { -0.22 } else { 0.3 };
                place.at = self.foot_at(fallen, side).offset(0.0, 0.0, back * leg);
            }
            self.step(side, slot.times(-0.1, 0.92), place);
            let (here, done) = (ground(slot.1), (n + 1) as f32 / count as f32);
            let hips = self.hips_at(here) - Vec3::Y * mix(0.12, 0.42, done * done) * leg;
            self.body(
                slot.1,
                hips,
                here.yaw,
                mix(1.0, 1.25, done) * bow,
                0.12 * outward(side),
            );
        }
        let (behind, down) = (count % 2, self.hips_at(fallen) - Vec3::Y * 0.54 * leg);
        let heel = &mut self.tracks.feet[behind].heel;
        heel.ease([falling.1 - 0.05, span.at(0.5)], [0.7]);
        heel.ease(rising.times(0.0, 0.25), [0.0]);
        self.body(span.at(0.5), down, fallen.yaw, 1.25 * bow, 0.12);
        self.body(
            rising.0,
            down + Vec3::Y * 0.03 * leg,
            fallen.yaw + 0.1,
            1.1 * bow,
            0.1,
        );
        let yaw = near(to.yaw, fallen.yaw);
        let up = self.hips_at(to) - Vec3::Y * 0.1 * leg;
        self.body(
            rising.at(0.6),
            up,
            mix(fallen.yaw, yaw, 0.6),
            0.35 * bow,
            0.0,
        );
        self.body(span.1 + 0.01, last.hips.at, yaw, 0.0, 0.0);
        self.tread(rising.part(0.26, 0.95), last.feet, 1 - behind, true);

        let ahead = fallen.offset(0.0, 0.0, -1.0) - fallen.at;
        let palm = fallen.offset(self.build.shoulders + 0.06, 0.02, -0.62 * leg);
        let on_ground = self.palm_on(palm, Vec3::NEG_Y, ahead, 0.0);
        self.hold(RIGHT, span.times(0.22, 0.47), on_ground);
        self.let_go(RIGHT, rising.times(0.05, 0.6));
        self.gesture(RIGHT, span.at(0.16), vec3(0.8, -0.1, -0.1), 1.0);
        self.gesture(RIGHT, span.at(0.47), vec3(0.4, -0.6, 0.3), 0.0);
        self.gesture(LEFT, span.at(0.14), vec3(0.4, -0.6, 0.6), 1.0);
        self.gesture(LEFT, span.at(0.45), vec3(0.8, -0.3, -0.1), 1.0);
        self.gesture(LEFT, span.at(0.75), vec3(0.45, -0.6, 0.4), 1.0);
        self.gesture(LEFT, span.1, vec3(0.2, -0.9, 0.1), 0.0);
        self.look(span.at(0.45), 0.0, 0.2);
        self.look(span.at(0.7), 0.9, 0.0);
        self.look(span.1, 0.4, 0.0);
    }
}
