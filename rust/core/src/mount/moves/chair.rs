//! `SIT_DOWN` and its get-out, and scooting along a seat.

use glam::{Vec3, vec3};

use super::Seating;
use super::curve::{Span, Spot, mix, near, outward};
use super::tracks::{LEFT, Marks, RIGHT, Writer};
use crate::mount::Kind;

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

    /// Where a hand pushes: on the knee or, for a hop, on the edge of the seat.
    fn chair_hold(&self, side: usize) -> Vec3 {
        let (hips, out) = (self.seat.hips.at, outward(side));
        if self.must_hop() {
            hips + vec3(out * (self.build.hip + 0.2), 0.02, -0.12)
        } else {
            hips + vec3(
                out * (self.build.hip + 0.07),
                0.15 * self.build.leg,
                -0.45 * self.build.leg,
            )
        }
    }

    pub fn sit_down(&mut self, span: Span) {
        let (seat, leg) = (self.seat, self.build.leg);
        let feet = self.foot(LEFT).at.midpoint(self.foot(RIGHT).at);
        let (hips, top, hops) = (seat.hips.at, self.over(feet), self.must_hop());
        if hops {
            self.body(
                span.at(0.3),
                feet.with_y(top - 0.22 * leg) + Vec3::Z * 0.12 * leg,
                0.0,
                0.4,
                0.0,
            );
            self.body(
                span.at(0.54),
                feet.lerp(hips, 0.55).with_y(hips.y.max(top) + 0.04),
                0.0,
                0.25,
                0.0,
            );
            self.body(span.at(0.72), hips, 0.0, 0.22, 0.0);
        } else {
            // The hips go back as the chest goes forward, which keeps the weight over the feet.
            self.body(
                span.at(0.24),
                feet.lerp(hips, 0.33).with_y(mix(top, hips.y, 0.2)),
                0.04,
                0.42,
                0.0,
            );
            self.body(
                span.at(0.48),
                feet.lerp(hips, 0.75).with_y(mix(top, hips.y, 0.76)),
                0.02,
                0.68,
                0.0,
            );
            self.body(span.at(0.66), hips - Vec3::Z * 0.02, 0.0, 0.5, 0.0);
        }
        for side in [LEFT, RIGHT] {
            let late = 0.07 * side as f32;
            let times = if hops {
                span.times(0.46 + late / 2.0, 0.8 + late)
            } else {
                span.times(0.68 + late, 0.9 + late)
            };
            self.step(side, times, seat.feet[side]);
            self.reach(
                side,
                span.times(0.05 + late, 0.42 + late),
                self.chair_hold(side),
            );
            self.rest_hand(side, span.times(0.66 + late, 0.93 + late));
        }
        self.look(span.at(0.1), 0.55, 0.35);
        self.look(span.at(0.55), 0.05, 0.15);
    }

    pub fn stand_up(&mut self, span: Span) {
        let (hips, leg, footing, hops) = (
            self.seat.hips.at,
            self.build.leg,
            self.feet_before_chair(),
            self.must_hop(),
        );
        let feet = footing[LEFT].at.midpoint(footing[RIGHT].at);
        let top = self.over(feet);
        for side in [LEFT, RIGHT] {
            let late = 0.06 * side as f32;
            let times = if hops {
                span.times(0.22 + late, 0.56 + late / 2.0)
            } else {
                span.times(0.03 + late, 0.25 + late)
            };
            self.step(side, times, footing[side]);
            self.reach(side, span.times(0.0, 0.28), self.chair_hold(side));
            self.let_go(side, span.times(0.52 + late, 0.92 + late));
        }
        if hops {
            self.body(span.at(0.3), hips - Vec3::Z * 0.06, 0.0, 0.3, 0.0);
            self.body(
                span.at(0.48),
                feet.lerp(hips, 0.35).with_y(hips.y.max(top)),
                0.0,
                0.2,
                0.0,
            );
            self.body(span.at(0.72), feet.with_y(top - 0.2 * leg), 0.0, 0.3, 0.0);
        } else {
            self.body(span.at(0.34), hips - Vec3::Z * 0.03, 0.0, 0.62, 0.0);
            self.body(
                span.at(0.56),
                feet.lerp(hips, 0.55).with_y(mix(hips.y, top, 0.3)),
                0.0,
                0.74,
                0.0,
            );
            self.body(
                span.at(0.8),
                feet.lerp(hips, 0.15).with_y(mix(hips.y, top, 0.85)),
                0.0,
                0.32,
                0.0,
            );
        }
        self.body(span.1, feet.with_y(top), 0.0, 0.08, 0.0);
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
