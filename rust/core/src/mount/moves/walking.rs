//! Steps along the plan's path, for legs of any length.

use glam::{Quat, Vec3};

use super::MoveKind;
use super::curve::{Span, Spot, near, outward};
use super::plan::Stage;
use super::tracks::{LEFT, Marks, RIGHT, Writer};
use crate::mount::Kind;
use crate::rigid::smoothstep;

/// The longest step, in leg lengths, and the widest turn in one, in radians.
const STRIDE: f32 = 0.74;
const TURN: f32 = 1.1;

impl Writer<'_> {
    /// The foot that the next stage stands on first. The walk then ends on it, with no closing step.
    pub fn support_for(&self, next: Option<Stage>) -> Option<usize> {
        let is_boarding = next == Some(Stage::Seat) && !self.plan.is_hatch;
        let foothold = match self.plan.kind {
            MoveKind::StepIn | MoveKind::Climb if is_boarding => self.cabin_foothold(),
            MoveKind::LegOver | MoveKind::Stirrup if is_boarding => {
                return Some(self.footing_astride().0);
            }
            MoveKind::StepIn | MoveKind::Climb if next == Some(Stage::Seat) => return Some(LEFT),
            _ => return None,
        };
        let rungs = foothold.map_or(0, |top| self.rungs(self.plan.stand.at.y, top).len());
        Some(if rungs % 2 == 0 { LEFT } else { RIGHT })
    }

    /// Where each foot ends a walk.
    pub fn footing(&self, end: Spot, next: Option<Stage>, last: Marks) -> [Spot; 2] {
        let mut feet = [LEFT, RIGHT].map(|side| self.foot_at(end, side));
        match (next, self.plan.kind) {
            (None, _) | (Some(Stage::Seat), MoveKind::StepUp) => feet = last.feet,
            (Some(Stage::Seat), MoveKind::SitDown) => feet = self.feet_before_chair(),
            (Some(Stage::Seat), MoveKind::LegOver | MoveKind::Stirrup) => {
                let (side, spot) = self.footing_astride();
                feet[side] = spot;
            }
            _ => {}
        }
        feet
    }

    /// The foot that has rested longer.
    pub fn fresher_foot(&self) -> usize {
        let [left, right] = [LEFT, RIGHT].map(|side| self.landed(side));
        usize::from(left >= right)
    }

    fn landed(&self, side: usize) -> f32 {
        let airborne = &self.tracks.feet[side].airborne;
        airborne.last().map_or(-1.0, |span| span.1)
    }

    pub fn walk(&mut self, span: Span, next: Option<Stage>, last: Marks) {
        let path = &self.plan.path;
        // The stage before may have left this rig beside the path, or facing another way.
        let (left, due) = (self.tracks.hips.last_spot(), path.spot(span.0));
        let (beside, astray) = (
            (left.at - due.at).with_y(0.0),
            near(left.yaw - due.yaw, 0.0),
        );
        let aloof = match (next, self.plan.kind) {
            (Some(Stage::Seat), MoveKind::LegOver | MoveKind::Stirrup) => {
                self.facing_flank().at - self.plan.stand.at
            }
            _ => Vec3::ZERO,
        };
        let spot = |time: f32| {
            let Spot { at, yaw } = path.spot(time);
            let share = 1.0 - smoothstep((time - span.0) / span.seconds().min(0.8));
            let arrived = smoothstep(1.0 - (span.1 - time) / span.seconds().min(0.8));
            Spot::new(at + beside * share + aloof * arrived, yaw + astray * share)
        };
        let (start, end) = (spot(span.0), spot(span.1));
        let samples = (span.seconds() / 0.1).ceil().max(1.0) as usize;
        let (mut fastest, mut effort) = (0f32, 0.0);
        for n in 0..samples {
            let [from, to] = [n, n + 1].map(|n| spot(span.at(n as f32 / samples as f32)));
            // A step to the side is shorter than one ahead.
            let moved = Quat::from_rotation_y(-from.yaw) * (to.at - from.at);
            let strides = (moved * Vec3::new(1.4, 1.0, 1.0)).length() / (STRIDE * self.build.leg);
            fastest = fastest.max(strides * samples as f32);
            effort += strides.hypot((to.yaw - from.yaw) / TURN);
        }
        let stoop = self.stoop(start.at) * self.stoop(end.at) * f32::from(next.is_some());
        let support = self.support_for(next);
        let footing = self.footing(end, next, last);
        let is_last = next.is_none() && self.plan.transition == Kind::Exit;
        let is_in_the_open =
            self.plan.is_remote() || !matches!(self.plan.kind, MoveKind::StepIn | MoveKind::Climb);
        let is_short = is_in_the_open
            && self.plan.kind != MoveKind::LegOver
            && !self.build.is_short()
            && start.at.distance(end.at) < 0.55
            && (end.yaw - start.yaw).abs() < 0.8;
        let settled = if is_last && is_short {
            self.land_at_once(span.0, footing)
        } else {
            None
        };
        let support = support.or(settled.map(|side| 1 - side));
        let count = match support {
            Some(_) if settled.is_some() => 1.0,
            Some(side) => {
                // By a motorcycle, the far foot turns first, or the legs would cross.
                let is_lunge = self.plan.kind == MoveKind::LegOver
                    || self.foot(1 - side).at.distance(footing[side].at) > STRIDE * self.build.leg;
                effort
                    .max(0.8 * fastest)
                    .ceil()
                    .max(if is_lunge { 2.0 } else { 1.0 })
            }
            None => (effort + 0.8).max(0.9 * fastest).round().max(2.0),
        };
        let count = count.min(2000.0) as usize;

        // The foot that has rested longer goes first or, from standing, the one that opens the way.

        let early = spot(span.at(0.5));
        let aside = (Quat::from_rotation_y(-start.yaw) * (early.at - start.at)).x
            - 0.3 * (early.yaw - start.yaw);
        let first = match support {
            Some(side) => (side + count + 1) % 2,
            None if self.landed(LEFT).max(self.landed(RIGHT)) > span.0 - 0.1 => self.fresher_foot(),
            None => usize::from(aside > 0.0),
        };
        let closing = if support.is_some() { 1 } else { 2 };
        // A get-out's last foot is down before the game's own animation takes over.
        let stepping = if is_last {
            Span(span.0, span.1 - (0.15 * span.seconds()).min(0.1))
        } else {
            span
        };
        for n in 0..count {
            let side = (first + n) % 2;
            let slot = stepping.part(n as f32 / count as f32, (n + 1) as f32 / count as f32);
            let to = if n + closing >= count {
                footing[side]
            } else {
                self.beside_other(side, self.foot_at(spot(slot.at(1.55)), side))
            };
            let stride = (self.foot(1 - side).at.distance(to.at) / self.build.leg).min(1.0);
            let onward = (Quat::from_rotation_y(-to.yaw) * (self.foot(side).at - to.at)).z;
            self.step(side, slot.times(0.1, 1.0), to);
            // A full stride lands on its heel, and the hip of the lifted leg drops.
            if n + closing < count && onward > 0.5 * self.build.leg {
                let heel = &mut self.tracks.feet[side].heel;
                heel.key(slot.at(0.8), [-0.18 * stride]);
                heel.key(slot.1, [-0.3 * stride]);
                heel.key(slot.at(1.3), [0.0]);
            }
            self.accent(slot.at(0.4), [0.0, -0.05 * outward(side)], [0.0; 2]);
            // The body rises over the standing foot, and sinks between the two.
            for (share, sway, sink) in [(0.5, 0.022, 0.0), (1.0, 0.0, 0.03)] {
                let time = slot.at(share);
                let here = spot(time);
                let speed = spot(time + 0.1).at.distance(here.at) / 0.1;
                let shift = here.offset(-outward(side) * self.sized(sway), 0.0, 0.0) - here.at;
                let hips =
                    self.hips_at(here) + shift - Vec3::Y * self.sized(sink * stride + 0.18 * stoop);
                let lean = 0.03 + 0.05 * speed.min(1.6) + 0.5 * stoop * self.bow();
                if support.is_none() || n + 1 < count || share < 1.0 {
                    self.body(time, hips, here.yaw, lean, 0.0);
                }
            }
        }
        self.accent(stepping.1, [0.0; 2], [0.0; 2]);
        if is_last {
            self.body(span.1 + 0.01, last.hips.at, end.yaw, 0.0, 0.0);
        }
    }

    /// Sends a foot that has only just come down from the mount to its last place instead, if that
    /// is near, so that the other has all the time that is left. Gives that foot.
    fn land_at_once(&mut self, now: f32, footing: [Spot; 2]) -> Option<usize> {
        let side = 1 - self.fresher_foot();
        let (swing, to) = (*self.tracks.feet[side].airborne.last()?, footing[side]);
        let is_near = self.foot(side).at.distance(to.at) < 0.15 + 0.5 * self.build.leg;
        (is_near && swing.1 > now - 0.25 && swing.seconds() > 0.22).then(|| {
            let place = &mut self.tracks.feet[side].place;
            place.smooth();
            let (planned, last) = (place.clone(), Span(swing.0.max(swing.1 - 0.4), swing.1));
            let from = planned.last_spot();
            let (shift, turn) = (to.at - from.at, near(to.yaw, from.yaw) - from.yaw);
            for share in (1..=6).map(|n| n as f32 / 6.0) {
                let (spot, eased) = (planned.spot(last.at(share)), smoothstep(share));
                place.key_spot(
                    last.at(share),
                    Spot::new(spot.at + shift * eased, spot.yaw + turn * eased),
                );
            }
            side
        })
    }

    /// Keeps a foot from landing across the other, as it would in a sidestep.
    fn beside_other(&self, side: usize, to: Spot) -> Spot {
        let apart = Quat::from_rotation_y(-to.yaw) * (to.at - self.foot(1 - side).at);
        let lacking =
            (1.5 * self.build.hip - apart.x * outward(side)).clamp(0.0, 0.3 * self.build.leg);
        Spot::new(to.offset(lacking * outward(side), 0.0, 0.0), to.yaw)
    }

    /// The end of `STEP_UP`: the hands take hold during the last steps, and the weight settles.
    pub fn take_post(&mut self, span: Span) {
        for side in [LEFT, RIGHT] {
            let late = 0.3 * side as f32;
            self.rest_hand(side, [(span.0 - 0.8 + late).max(0.0), span.0 - 0.15 + late]);
        }
        let Spot { at, yaw } = self.seat.hips;
        self.look(span.0 - 0.15, 0.0, 0.25);
        self.body(
            span.at(0.35),
            at - Vec3::Y * self.sized(0.02),
            yaw,
            0.07,
            0.0,
        );
    }

    /// Looks to the way down, and pushes off with one hand after the other.
    pub fn leave_post(&mut self, span: Span) {
        self.let_go(LEFT, [span.at(0.2), span.1 + 0.25]);
        self.let_go(RIGHT, [span.at(0.7), span.1 + 0.45]);
        let stand = self.plan.stand;
        self.body(span.1, self.hips_at(stand), stand.yaw, 0.05, -0.04);
        self.look(span.1, 0.6, 0.35);
    }
}
