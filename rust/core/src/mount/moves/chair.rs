//! `SIT_DOWN` and its get-out, and scooting along a seat.

use glam::{Vec3, vec3};

use super::Seating;
use super::curve::{Span, Spot, mix, near, outward};
use super::hands::Hold;
use super::tracks::{LEFT, Marks, RIGHT, Writer};
use crate::mount::Kind;

/// How far above a cushion or a saddle its seat's marker is, in metres.
const CUSHION: f32 = 0.1;

impl Writer<'_> {
    /// Where the ankles stand to sit down or get up: where they rest in the seat, if that is on the ground.
    pub fn feet_before_chair(&self) -> [Spot; 2] {
        let stand = self.plan.stand;
        [LEFT, RIGHT].map(|side| {
            let (seated, standing) = (self.seat.feet[side], self.foot_at(stand, side));
            let z = (seated.at.z + 0.08).clamp(stand.at.z, stand.at.z + 0.08);
            Spot::new(
                standing
                    .at
                    .with_x(standing.at.x.midpoint(seated.at.x))
                    .with_z(z),
                standing.yaw,
            )
        })
    }

    /// Short legs lose the ground before the hips are on the seat, so their owner hops.
    fn must_hop(&self) -> bool {
        self.feet_before_chair()[LEFT]
            .at
            .distance(self.seat.hips.at)
            > 0.97 * self.build.leg
    }

    /// A hand on its thigh, above the knee, when the hips are at `hips`.
    fn on_thigh(&self, side: usize, hips: Vec3) -> Hold {
        let (leg, out, foot) = (
            self.build.leg,
            outward(side),
            self.feet_before_chair()[side].at,
        );
        let knee = foot + vec3(0.0, 0.5, -0.12) * leg;
        let thigh = (hips + Vec3::X * out * self.build.hip).lerp(knee, 0.8);
        let top = thigh + vec3(0.015 * out, 0.085 * leg, 0.0);
        self.palm_on(
            top,
            vec3(-0.2 * out, -1.0, 0.2),
            vec3(-0.35 * out, -0.3, -1.0),
            0.25,
        )
    }

    /// The height of what the rider sits on.
    pub fn cushion(&self) -> f32 {
        let is_marked = self.plan.site.marks_hips;
        (if is_marked { 0.0 } else { self.seat.hips.at.y }) - CUSHION
    }

    /// A hand flat on the seat, beside the hips.
    fn on_cushion(&self, side: usize, hips: Vec3) -> Hold {
        let out = outward(side);
        let beside = hips + vec3(out * (self.build.girth + 0.19), 0.0, -0.19);
        let beside = beside.with_y(self.cushion() + 0.05);
        self.palm_on(beside, Vec3::NEG_Y, vec3(0.7 * out, 0.15, -1.0), 0.0)
    }

    /// Glances back, feels for the seat with one hand and leans on a thigh with the other.
    pub fn sit_down(&mut self, span: Span) {
        self.look(span.at(0.08), 0.75, 0.45);
        self.look(span.at(0.58), 0.1, 0.12);
        if self.must_hop() {
            return self.hop_onto_seat(span);
        }
        let (seat, hips) = (self.seat, self.seat.hips.at);
        let feet = self.foot(LEFT).at.midpoint(self.foot(RIGHT).at);
        let top = self.over(feet);
        let place = |back: f32, down: f32| feet.lerp(hips, back).with_y(mix(top, hips.y, down));
        // The hips go back as the chest goes forward, which keeps the weight over the feet.
        let keys = [
            (0.2, place(0.28, 0.16), 0.1, 0.34, -0.04),
            (0.44, place(0.74, 0.72), 0.08, 0.62, -0.1),
            (0.6, place(0.95, 1.02), 0.03, 0.46, -0.06),
            (0.86, hips, 0.0, -0.04, 0.02),
        ];
        for (share, at, yaw, forwards, right) in keys {
            self.body(span.at(share), at, yaw, forwards, right);
        }
        // The hand is flat before it comes down, and rises before it leaves.
        let flat = self.on_cushion(LEFT, hips);
        let above = Hold {
            at: flat.at + vec3(0.0, 0.14, -0.08),
            ..flat
        };
        self.hold(LEFT, span.times(0.08, 0.42), above);
        self.hold(LEFT, span.times(0.42, 0.57), flat);
        self.hold(LEFT, span.times(0.66, 0.79), above);
        self.hold(
            RIGHT,
            span.times(0.02, 0.4),
            self.on_thigh(RIGHT, keys[1].1),
        );
        self.hold(RIGHT, span.times(0.41, 0.6), self.on_thigh(RIGHT, hips));
        for (side, late) in [(RIGHT, 0.0), (LEFT, 0.09)] {
            self.step(side, span.times(0.66 + late, 0.88 + late), seat.feet[side]);
        }
        self.rest_hand(RIGHT, span.times(0.62, 0.9));
        self.rest_hand(LEFT, span.times(0.79, 0.99));
    }

    /// Draws the feet in, brings the nose over the toes, and pushes up off the thighs.
    pub fn stand_up(&mut self, span: Span) {
        let (hips, footing) = (self.seat.hips.at, self.feet_before_chair());
        let feet = footing[LEFT].at.midpoint(footing[RIGHT].at);
        if self.must_hop() {
            return self.hop_off_seat(span, self.plan.stand);
        }
        let top = self.over(feet);
        let place = |back: f32, up: f32| feet.lerp(hips, back).with_y(mix(hips.y, top, up));
        let keys = [
            (0.34, place(0.93, 0.0), 0.03, 0.56, 0.0),
            (0.56, place(0.55, 0.3), 0.04, 0.68, 0.03),
            (0.8, place(0.14, 0.86), 0.0, 0.28, 0.0),
            (1.0, place(0.0, 1.0), 0.0, 0.05, 0.0),
        ];
        for (share, at, yaw, forwards, right) in keys {
            self.body(span.at(share), at, yaw, forwards, right);
        }
        for (side, late) in [(LEFT, 0.0), (RIGHT, 0.07)] {
            self.step(side, span.times(0.03 + late, 0.25 + late), footing[side]);
            self.hold(side, span.times(late, 0.3), self.on_thigh(side, hips));
            self.hold(side, span.times(0.36, 0.58), self.on_thigh(side, keys[1].1));
            self.let_go(side, span.times(0.59 + late, 0.95 + late));
        }
        self.look(span.at(0.3), 0.0, 0.25);
        self.look(span.at(0.75), 0.0, -0.1);
    }

    /// Moves along the cushion in hitches: the leading foot and hand go out, the hips lift and
    /// follow with the head low, and the other foot closes up.
    pub fn scoot(&mut self, span: Span, to: Marks) {
        let from = Marks {
            hips: self.tracks.hips.last_spot(),
            feet: [self.foot(LEFT), self.foot(RIGHT)],
            hands: to.hands,
        };
        let way = to.hips.at - from.hips.at;
        let count = (way.length() / (0.6 * self.build.leg))
            .ceil()
            .clamp(1.0, 100.0) as usize;
        let rightward = from.hips.offset(1.0, 0.0, 0.0) - from.hips.at;
        let lead = usize::from(way.dot(rightward) > 0.0);
        let between = |from: Spot, to: Spot, share: f32| {
            Spot::new(
                from.at.lerp(to.at, share),
                mix(from.yaw, near(to.yaw, from.yaw), share),
            )
        };
        // A standing rider sidesteps, upright.
        let low = if self.plan.site.seating == Seating::Standing {
            0.2
        } else {
            1.0
        };
        let moving = span.part(0.04, 0.92);
        for n in 0..count {
            let [before, after] = [n, n + 1].map(|n| n as f32 / count as f32);
            let (slot, out) = (moving.part(before, after), outward(lead));
            let hips = |share: f32| between(from.hips, to.hips, mix(before, after, share));
            for (side, times) in [
                (lead, slot.times(0.0, 0.42)),
                (1 - lead, slot.times(0.56, 1.0)),
            ] {
                self.step(side, times, between(from.feet[side], to.feet[side], after));
            }
            let lifted = hips(0.55).offset(0.0, self.sized(0.06) * (2.0 * low - 1.0), -0.05);
            self.body(
                slot.at(0.25),
                hips(0.06).at,
                hips(0.06).yaw,
                0.34 * low,
                0.14 * out,
            );
            self.body(
                slot.at(0.6),
                lifted,
                hips(0.55).yaw + 0.12 * out,
                0.46 * low,
                0.04 * out,
            );
            self.body(
                slot.at(0.98),
                hips(1.0).at,
                hips(1.0).yaw,
                0.26 * low,
                -0.05 * out,
            );
            let reach = self.build.hip + 0.16;
            let early = |times: [f32; 2]| {
                if n == 0 {
                    [times[0], times[1].max(times[0] + 0.25)]
                } else {
                    times
                }
            };
            self.reach(
                lead,
                early(slot.times(0.0, 0.4)),
                hips(0.8).offset(out * reach, 0.02, -0.14),
            );
            self.reach(
                1 - lead,
                early(slot.times(0.0, 0.4)),
                hips(0.15).offset(-out * reach, 0.02, -0.12),
            );
        }
        for side in [LEFT, RIGHT] {
            self.reach(side, [span.1 - 0.36, span.1 - 0.04], to.hands[side]);
        }
        self.look(span.at(0.25), -0.5 * outward(lead), 0.25);
        self.look(span.1, 0.0, 0.0);
        self.body(span.1, to.hips.at, to.hips.yaw, 0.0, 0.0);
        if self.plan.transition == Kind::Shuffle {
            self.tracks.ends.ease(span.times(0.2, 0.8), [0.0, 1.0]);
        }
    }
}
