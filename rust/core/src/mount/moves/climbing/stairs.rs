//! Up and down steps that need no hands.

use glam::Vec3;

use super::super::body_solver::Solid;
use super::super::curve::{Span, Spot, mix, near, outward};
use super::super::tracks::{LEFT, RIGHT, Writer};

/// The highest step, and the highest that short legs bound, in leg lengths.
const RISER: f32 = 0.62;
const BOUND: f32 = 1.9;

impl Writer<'_> {
    /// The places to tread on between the level of `low` and the lip above it, from the lowest up.
    /// `None` if it is too steep to walk, which it never is for one who faces away from it.
    pub(super) fn treads(&self, low: Vec3, lip: Vec3, is_facing_out: bool) -> Option<Vec<Vec3>> {
        let (rise, run) = (lip.y - low.y, (lip - low).with_y(0.0).length());
        let most = self.build.leg * if self.build.is_short() { BOUND } else { RISER };
        let is_here = |step: &Vec3| {
            let is_near = (*step - low.midpoint(lip)).with_y(0.0).length() < 0.6;
            is_near
                && (0.08..most).contains(&(step.y - low.y))
                && (0.08..most).contains(&(lip.y - step.y))
        };
        if let Some(step) = self.plan.site.step.filter(is_here) {
            return Some(vec![step]);
        }
        let count = (rise / most).ceil().clamp(1.0, 100.0) as usize;
        let tread = |n: usize| low.lerp(lip, n as f32 / count as f32);
        (count == 1 || is_facing_out || run > 0.9 * rise).then(|| (1..count).map(tread).collect())
    }

    pub(super) fn take_stairs(
        &mut self,
        span: Span,
        [from, to]: [Spot; 2],
        lip: Vec3,
        mut treads: Vec<Vec3>,
    ) {
        let is_up = to.at.y > from.at.y;
        let (low, high) = if is_up {
            (from.at, to.at)
        } else {
            (to.at, from.at)
        };
        let (outwards, leg) = ((low - high).with_y(0.0).normalize_or_zero(), self.build.leg);
        if self.build.is_short() {
            // A crouch between two bounds needs room for the knees.
            if let Some(top) = treads.last_mut() {
                *top += outwards * (0.62 * leg - (*top - lip).dot(outwards)).max(0.0);
            }
            let ledge = Solid::Ledge { lip, outwards };
            self.tracks.accents.solids.push((span, ledge));
        }
        // The stair is taken from close by its first step, and left close by its last.
        let lowest = treads.first().copied().unwrap_or(lip);
        let at_foot = lowest.with_y(low.y) + outwards * (0.06 - 1.4 * self.build.toe.z).min(0.3);
        let at_head = lip - outwards * self.sized(0.14);
        let [start, end] = if is_up {
            [at_foot, at_head]
        } else {
            [at_head, at_foot]
        };
        if !is_up {
            treads.reverse();
        }
        let short_of =
            |from: Vec3, place: Vec3| (place - from).dot(outwards) * if is_up { -1.0 } else { 1.0 };
        if short_of(from.at, start) > 0.25 * leg {
            treads.insert(0, start);
        }
        treads.push(if short_of(end, to.at) > 0.0 {
            end
        } else {
            to.at
        });
        treads.extend((short_of(end, to.at) > 0.35).then_some(to.at));
        // One who backs down looks over a shoulder first.
        let is_backing = !is_up && (to.offset(0.0, 0.0, 1.0) - to.at).dot(outwards) > 0.0;
        let back = f32::from(is_backing);
        self.look(span.at(0.05), back, 0.4 * self.bow());
        self.look(span.at(0.5), 0.8 * back, 0.45 * self.bow());
        if self.build.is_short() {
            self.bound_along(span, from, &treads, to.yaw);
        } else {
            self.step_along(span, &treads, to);
        }
        self.look(span.1, 0.0, 0.05);
    }

    fn bound_along(&mut self, span: Span, from: Spot, places: &[Vec3], yaw: f32) {
        let is_level = |n: usize| {
            let before = n.checked_sub(1).map_or(from.at, |before| places[before]);
            (places[n].y - before.y).abs() < 0.02
        };
        let weight = |n: usize| if is_level(n) { 0.35 } else { 1.0 };
        let (total, mut done): (f32, f32) = ((0..places.len()).map(weight).sum(), 0.0);
        for (n, place) in places
            .iter()
            .map(|place| Spot::new(*place, yaw))
            .enumerate()
        {
            let slot = span.part(done / total, (done + weight(n)) / total);
            done += weight(n);
            if is_level(n) {
                let footing = [LEFT, RIGHT].map(|side| self.foot_at(place, side));
                self.tread(slot, footing, RIGHT, false);
                self.body(
                    slot.1,
                    self.hips_at(place) - Vec3::Y * self.sized(0.04),
                    yaw,
                    0.08,
                    0.0,
                );
            } else {
                self.bound(slot, place);
                self.fling_arms(slot);
            }
        }
        self.drop_arms(span.1 + 0.25);
    }

    /// One foot to each place. The last foot does not close up, but carries on along the path.
    fn step_along(&mut self, span: Span, places: &[Vec3], to: Spot) {
        let onward = self.plan.path.spot(span.1 + 0.3);
        let further = (onward.at - to.at)
            .with_y(0.0)
            .clamp_length_max(self.sized(0.3));
        let turn = (near(onward.yaw, to.yaw) - to.yaw).clamp(-0.6, 0.6);
        // The foot on the inside of that turn comes last, unless the other has only just landed.
        let lead = match self
            .tracks
            .feet
            .iter()
            .any(|foot| !foot.airborne.is_empty())
        {
            true => self.fresher_foot(),
            false => (usize::from(turn < 0.0) + places.len()) % 2,
        };
        let places = places.iter().map(|place| Spot::new(*place, to.yaw));
        let places: Vec<_> = places
            .chain([Spot::new(to.at + further, to.yaw + turn)])
            .collect();
        for (n, place) in places.iter().enumerate() {
            let (side, count) = ((lead + n) % 2, places.len() as f32);
            self.stair_step(
                span.part(n as f32 / count, (n + 1) as f32 / count),
                side,
                *place,
            );
        }
        self.accent(span.1 + 0.1, [0.0; 2], [0.0; 2]);
    }

    fn stair_step(&mut self, slot: Span, side: usize, place: Spot) {
        let wide = Spot::new(
            place.offset(outward(side) * self.sized(0.025), 0.0, 0.0),
            place.yaw,
        );
        let (from, to) = (self.foot(side).at, self.foot_at(wide, side));
        let (support, out, leg) = (self.foot(1 - side).at, outward(side), self.build.leg);
        let (lift, rise) = (to.at.y - from.y, (to.at.y - support.y) / leg);
        // Going up, a foot rises before it goes on. Going down, it clears the lip before it drops.
        let (time, along, above) = if lift > 0.0 {
            (0.62, 0.5, to.at.y)
        } else {
            (0.5, 0.72, from.y + 0.1 * lift)
        };
        if lift.abs() > 0.05 {
            let clear = from.lerp(to.at, along).with_y(above + self.sized(0.05));
            self.swing(
                side,
                slot.times(0.1, 1.0),
                0.7,
                &[(slot.at(time), clear, -0.1)],
                to,
            );
            if rise < -0.1 {
                self.land_on_toes(side, slot.1);
            }
        } else {
            self.step(side, slot.times(0.1, 1.0), to);
        }
        let before = self.tracks.hips.last_spot();
        let is_pushing = support.y > from.y + 0.05;
        let landed = support
            .lerp(to.at, 0.45)
            .with_y(self.over(support.min(to.at)) - self.sized(0.025));
        let passing = before.at.lerp(landed, 0.5).lerp(support, 0.3);
        let height = mix(before.at.y, landed.y, if is_pushing { 0.62 } else { 0.35 });
        let yaw = before.yaw.midpoint(near(place.yaw, before.yaw));
        let lean = if is_pushing {
            0.34
        } else {
            0.1 + 0.2 * rise.abs()
        };
        self.body(slot.at(0.5), passing.with_y(height), yaw, lean, -0.04 * out);
        self.body(
            slot.1,
            landed,
            place.yaw,
            0.1 + rise.max(-0.3 * rise).min(0.4) * 0.6,
            0.0,
        );
        self.accent(
            slot.at(0.85),
            [0.0, (0.25 * rise - 0.02).clamp(-0.12, 0.12) * out],
            [0.0; 2],
        );
    }
}
