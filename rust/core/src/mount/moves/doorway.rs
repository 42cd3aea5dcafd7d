//! Opening and shutting a door, with the left hand, and keeping out of its way.

use glam::{Vec3, vec3};

use super::MoveKind;
use super::curve::{Span, Spot, heading, mix, near};
use super::hands::Hold;
use super::plan::Stage;
use super::tracks::{LEFT, Marks, RIGHT, Writer};
use crate::mount::exits::Bounds;

impl Writer<'_> {
    pub fn slab(&self) -> Bounds {
        self.plan.door.slab(self.plan.side, self.seat.hips.at.y)
    }

    /// Whether the open door stands out ahead of the doorway, where a rider can lean on it.
    pub fn has_door_to_lean_on(&self) -> bool {
        let edge = self.plan.door.motion(1.0) * self.slab().max;
        self.plan.is_by_door() && edge.x < -self.plan.side - 0.2 && edge.z < 0.1
    }

    /// On the handle or, with none, where one would be for a rider whose shoulder is that high.
    fn outer_hold(&self, shoulder: f32) -> Hold {
        let (site, slab) = (&self.plan.site, self.slab());
        let height = (self.seat.hips.at.y + 0.24).min(shoulder + 0.3 * self.build.arm);
        let height = height.min(slab.max.y - 0.08).max(slab.min.y + 0.1);
        let usual = vec3(slab.min.x, height, slab.max.z - 0.15);
        let handle = site
            .handle
            .filter(|_| site.is_handle_on_door)
            .unwrap_or(usual);
        let rise = ((handle.y - shoulder) / self.build.arm + 0.45).clamp(-0.45, 1.0);
        let on_skin = handle.with_x(handle.x.min(slab.min.x - 0.025));
        self.palm_on(on_skin, Vec3::X, vec3(0.3, rise, -0.8), 0.6)
    }

    /// On the top of the open door or, if that is too high, on its lining, near to `shoulder`.
    fn inner_hold(&self, shoulder: Vec3) -> Hold {
        let (slab, hand) = (self.slab(), self.build.hand);
        // A short arm shoves the shut door, and pulls the open one by its nearest part.
        let open = f32::from(!self.build.is_short() || self.plan.is_get_in());
        let nearest = (self.plan.door.motion(open).inverse() * shoulder).z;
        let length = slab.max.z - slab.min.z;
        let z = nearest
            .min(slab.max.z - 0.12)
            .max(slab.min.z + 0.42 * length);
        if slab.max.y > shoulder.y + 0.85 * self.build.arm {
            let height = (shoulder.y + 0.1).max(slab.min.y + 0.15);
            let on_lining = vec3(slab.max.x + 0.035, height, z);
            return self.palm_on(on_lining, Vec3::NEG_X, vec3(-0.2, 0.75, -0.6), 0.15);
        }
        // An arm that comes from below has to clear the door's top.
        let above = 0.65 * hand + 0.04 * f32::from(self.build.is_short());
        Hold {
            at: vec3(slab.max.x + 0.6 * hand, slab.max.y + above, z),
            palm: Vec3::NEG_Y,
            fingers: vec3(-0.6, 0.0, -0.1),
            curl: 0.65,
        }
    }

    /// The left shoulder of an upright body.
    fn shoulder_over(&self, hips: Spot) -> Vec3 {
        hips.offset(-self.build.shoulders, self.build.shoulder, 0.0)
    }

    /// Takes hold of the open door from within, for a body with its hips there.
    pub fn lean_on_door(&mut self, times: [f32; 2], hips: Spot) {
        self.hold_door(times, self.inner_hold(self.shoulder_over(hips)));
    }

    /// The nearest place to `from`, further back along the mount, that the door swings clear of.
    fn clear_of_door(&self, from: Vec3) -> Vec3 {
        let (door, slab) = (self.plan.door, self.slab());
        if !self.has_door_to_lean_on() {
            return from;
        }
        let chin = self.hips_at(Spot::new(from, 0.0)).y + self.build.trunk;
        let head = self.build.head * f32::from(slab.max.y > chin);
        let from = from.with_x(from.x.min(slab.min.x - head - 0.08));
        let radius = slab.max.z - door.hinge.z + self.build.girth.max(head) + 0.1;
        let behind = (radius * radius - (from.x - door.hinge.x).powi(2)).max(0.0);
        from.with_z(from.z.max(door.hinge.z + behind.sqrt()).min(from.z + 0.6))
    }

    /// Steps to where the handle is in reach, pulls, and goes round the door's edge into the doorway.
    pub fn open_and_step_in(&mut self, span: Span, next: Option<Stage>) {
        let [from, to] = [span.0, span.1].map(|time| self.plan.path.spot(time));
        let (opens, swing, leg) = (
            self.plan.door_times[0],
            self.plan.door.seconds(),
            self.build.leg,
        );
        let hold = self.outer_hold(self.hips_at(from).y + self.build.shoulder);
        let away = (from.at - hold.at).with_y(0.0);
        let within = away.clamp_length_max(self.build.girth + 0.85 * self.build.arm);
        let at = self.clear_of_door((hold.at + within).with_y(from.at.y));
        let toward = (hold.at - at).with_y(0.0).normalize_or_zero();
        let facing = near(heading(toward), from.yaw);
        let here = Spot::new(at, from.yaw.clamp(facing - 0.55, facing + 0.1));
        if here.at.distance(from.at) > 0.12 * leg || (here.yaw - from.yaw).abs() > 0.5 {
            let footing = [LEFT, RIGHT].map(|side| self.foot_at(here, side));
            self.tread(Span(span.0, opens), footing, RIGHT, true);
        }
        let hips = self.hips_at(here) - Vec3::Y * 0.015 * leg;
        self.body(
            opens - 0.04,
            hips + toward * 0.05 * leg,
            here.yaw - 0.15,
            0.15 * leg,
            -0.03,
        );
        let pulled =
            (opens + 0.45 * swing).min(span.1 - if self.build.is_short() { 0.46 } else { 0.3 });
        self.body(
            pulled,
            hips - toward * 0.04 * leg,
            here.yaw + 0.12,
            0.0,
            0.04,
        );

        let support = (next == Some(Stage::Seat))
            .then(|| self.first_support())
            .flatten();
        let footing = [LEFT, RIGHT].map(|side| self.foot_at(to, side));
        let stepping = Span(pulled, span.1);
        self.tread(
            stepping,
            footing,
            support.unwrap_or(RIGHT),
            support.is_none(),
        );
        let arrived = if support.is_some() { 0.72 } else { 0.95 };
        let hips = hips.lerp(self.hips_at(to), arrived) - Vec3::Y * 0.025 * leg;
        self.body(
            span.1,
            hips,
            mix(here.yaw, near(to.yaw, here.yaw), arrived),
            0.12,
            0.0,
        );
        let is_high = self.plan.kind == MoveKind::Climb;
        self.look(opens - 0.1, 0.1, if is_high { 0.0 } else { 0.4 * leg });
        self.look(span.1, -0.3, if is_high { -0.15 } else { 0.35 * leg });

        self.hold_door([span.0.min(opens - 0.42).max(0.0), opens], hold);
        if self.build.is_short() || !self.has_door_to_lean_on() {
            // The arm cannot follow the door round, so it tugs and gets out of the way.
            let clear = opens + 0.15 * swing + 0.3;
            let hips = if self.build.is_short() {
                self.hips_at(here)
            } else {
                hips
            };
            let beside = Spot::new(hips, here.yaw).offset(
                -self.build.girth,
                0.3 * self.build.shoulder,
                0.05,
            );
            // It lets go on the way.
            let grip = self.tracks.hands[LEFT].grip.clone();
            self.reach(LEFT, [opens, clear], beside);
            self.tracks.hands[LEFT].grip = grip;
            return self.let_go(LEFT, [opens, clear + 0.1]);
        }
        let slab = self.slab();
        let round_edge = Hold {
            at: vec3(
                slab.centre().x,
                hold.at.y + 0.06,
                slab.max.z + 2.2 * self.build.hand,
            ),
            palm: vec3(0.3, -0.9, -0.3),
            fingers: vec3(0.0, 0.4, 0.0),
            curl: 0.3,
        };
        let (slips, rounds) = (opens + 0.3 * swing, opens + 0.62 * swing + 0.05);
        self.hold_door([slips, rounds], round_edge);
        if next == Some(Stage::Seat) {
            let mut inner =
                self.inner_hold(self.shoulder_over(Spot::new(self.hips_at(to), to.yaw)));
            let inside = inner.at;
            inner.at = inner.at.with_z(slab.max.z) + Vec3::X * 0.04;
            self.hold_door([rounds, rounds + 0.16], inner);
            self.hold_door(
                [rounds + 0.16, rounds + 0.36],
                Hold {
                    at: inside,
                    ..inner
                },
            );
        } else {
            self.let_go(LEFT, [rounds, rounds + 0.4]);
        }
    }

    /// A door that is not beside the seat is pulled by its handle. With none, it opens by itself.
    pub fn pull_door(&mut self, span: Span) {
        let (here, opens) = (self.plan.path.spot(span.0), self.plan.door_times[0]);
        let (hips, site) = (self.hips_at(here), &self.plan.site);
        if let Some(handle) = site.handle.filter(|_| site.is_handle_on_door) {
            let toward = (handle - here.at).with_y(0.0).normalize_or_zero();
            let hold = self.palm_on(handle, toward, toward + Vec3::Y * 0.8, 0.6);
            self.hold_door([(opens - 0.4).max(0.0), opens], hold);
            self.let_go(LEFT, [opens + 0.1, opens + 0.5]);
            self.body(
                opens,
                hips + toward * self.sized(0.06),
                here.yaw - 0.12,
                0.15,
                0.0,
            );
        }
        self.body(span.1, hips, here.yaw, 0.02, 0.0);
    }

    /// The seated hips, slid towards the door as far as a short arm needs.
    pub fn hips_by_door(&self) -> Spot {
        let (seat, build) = (self.seat.hips, self.build);
        let lacking = seat.at.x + self.plan.side - build.shoulders - 0.75 * build.arm;
        let slid = lacking.clamp(0.0, 0.2) * f32::from(build.is_short());
        Spot::new(seat.at - Vec3::X * slid, seat.yaw)
    }

    /// From the seat.
    pub fn push_door(&mut self, span: Span) {
        let (seat, opens) = (self.hips_by_door(), self.plan.door_times[0]);
        if self.build.is_short() {
            self.body(
                opens.max(span.0 + 0.22),
                seat.at,
                seat.yaw + 0.2,
                0.05,
                -0.12,
            );
        }
        self.lean_on_door([span.0, opens.max(span.0 + 0.22)], seat);
        if self.build.is_short() || !self.has_door_to_lean_on() {
            // The arm cannot go all the way with the door, so it shoves and drops to the cushion.
            let shoved = (opens + 0.5 * self.plan.door.seconds()).max(span.0 + 0.24);
            let cushion = seat.offset(-self.build.girth - 0.05, 0.05, -0.15 * self.build.leg);
            self.reach(LEFT, [shoved, shoved + 0.25], cushion);
        }
        let out = if self.build.is_short() { -0.22 } else { -0.08 };
        self.body(span.1, seat.at, seat.yaw + 0.1, 0.1, out);
        self.look(span.1, 0.6, 0.1);
    }

    /// From the seat: the trunk comes upright with the door, and a little past that.
    pub fn shut_door(&mut self, span: Span) {
        let (seat, shuts) = (self.seat.hips, self.plan.door_times[1]);
        self.look(shuts, 0.55, 0.1);
        if self.build.is_short() {
            // It stretches out from the cushion's edge, and falls back with the door.
            let edge = self.hips_by_door().at - vec3(0.04, 0.0, 0.1);
            self.body(span.0, edge, seat.yaw + 0.2, 0.32, -0.3);
            self.body(
                span.at(0.55),
                edge.lerp(seat.at, 0.6),
                seat.yaw + 0.2,
                -0.08,
                0.0,
            );
        } else {
            self.body(span.at(0.55), seat.at, seat.yaw - 0.03, 0.0, 0.05);
        }
        let leaves = (shuts + 0.7 * self.plan.door.seconds()).min(span.1 - 0.24);
        self.rest_hand(LEFT, [leaves, span.1]);
        self.body(span.1, seat.at, seat.yaw, 0.0, 0.0);
        self.look(span.1, 0.0, 0.0);
    }

    /// Steps out of the door's way, turning, and swings it shut with a push on its edge.
    pub fn shut_behind(&mut self, span: Span, last: Marks) {
        let (from, to) = (self.tracks.hips.last_spot(), self.plan.path.spot(span.1));
        let (shuts, leg) = (self.plan.door_times[1], self.build.leg);
        let clear = Spot::new(self.clear_of_door(to.at), near(to.yaw, from.yaw));
        if clear.at.distance(to.at) > 0.15 {
            let footing = [LEFT, RIGHT].map(|side| self.foot_at(clear, side));
            self.tread(span.part(0.0, 0.54), footing, LEFT, true);
            self.tread(span.part(0.6, 0.93), last.feet, LEFT, true);
        } else {
            self.tread(span.part(0.0, 0.88), last.feet, LEFT, true);
        }
        let hips = self.hips_at(clear) - Vec3::Y * 0.02 * leg;
        let turned = |share: f32| mix(from.yaw, clear.yaw, share);
        self.body(
            span.0.midpoint(shuts),
            from.at.lerp(hips, 0.6),
            turned(0.25),
            0.06,
            0.03,
        );
        self.body(shuts, hips, turned(0.58), 0.08, -0.04);
        self.body(
            span.at(0.85),
            hips.lerp(last.hips.at, 0.7),
            turned(0.97),
            0.06,
            0.02,
        );
        self.body(span.1 + 0.01, last.hips.at, clear.yaw, 0.0, 0.0);
        self.look(shuts, 0.2, 0.25);
        self.look(span.1, 0.0, 0.0);
        if !self.has_door_to_lean_on() {
            return;
        }
        let slab = self.slab();
        let height = (hips.y + 0.3 * self.build.shoulder).min(slab.max.y - 0.03);
        let height = height.max(slab.min.y + 0.08);
        if height > hips.y + self.build.shoulder + 0.1 * self.build.arm {
            return;
        }
        let edge = vec3(
            slab.min.x - 0.015,
            height,
            slab.max.z + 1.35 * self.build.hand,
        );
        let push = self.palm_on(edge, vec3(1.0, -0.3, -0.3), vec3(0.1, 0.1, -1.0), 0.3);
        self.hold_door([shuts - 0.42, shuts], push);
        let follows = if self.plan.kind == MoveKind::Climb {
            0.35
        } else {
            0.55
        };
        self.let_go(LEFT, [shuts + follows * self.plan.door.seconds(), span.1]);
        if self.build.is_short() {
            // A hand that falls short still swipes at the door.
            self.gesture(LEFT, shuts - 0.05, vec3(0.8, 0.1, 0.55), 1.0);
            self.gesture(LEFT, shuts + 0.2, vec3(0.1, 0.0, 0.95), 1.0);
            self.gesture(LEFT, span.1, vec3(0.3, -0.6, 0.5), 0.0);
        }
    }
}
