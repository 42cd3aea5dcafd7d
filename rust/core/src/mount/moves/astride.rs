//! `LEG_OVER` and `STIRRUP`: onto and off a seat that is straddled.

mod crossing;
mod keys;
mod vault;

use glam::{Vec3, vec3};

use self::crossing::Crossing;
use self::keys::{DESCENDS, LEG_OVER_OFF, LEG_OVER_ON, RISEN, STIRRUP_OFF, STIRRUP_ON};
use super::MoveKind;
use super::body_solver::Solid;
use super::climbing::Clasp;
use super::curve::{Span, Spot, outward};
use super::tracks::{LEFT, RIGHT, Writer};

/// The highest stirrup that a foot is lifted to from the ground, in leg lengths.
const HIGHEST_STEP: f32 = 1.2;

/// The share of the stage that is taken from the keys, since several hops need longer than a step.
fn time_for(hops: Option<&[Spot]>) -> f32 {
    if hops.is_some_and(|hops| hops.len() > 1) {
        0.18
    } else {
        0.0
    }
}

impl Writer<'_> {
    /// Where the near foot stands while the far one goes over, unless that is on the ground.
    fn stirrup(&self) -> Option<Spot> {
        let (hips, leg, peg) = (self.seat.hips.at, self.build.leg, self.seat.feet[LEFT].at);
        let ground = self.plan.stand.at.y + self.build.ankle;
        let step = self
            .authored_step(-0.6)
            .filter(|_| self.plan.site.waypoints.is_empty());
        let is_low = hips.y - ground < 1.08 * leg
            && (self.plan.kind == MoveKind::LegOver || peg.y < ground + 0.1);
        // With no stirrup to be seen, the foot may as well have a long one.
        let drop = if self.footrest.is_some() || self.build.is_short() {
            0.7
        } else {
            0.88
        };
        let own = peg.with_y(peg.y.min(hips.y - drop * leg).max(ground));
        let own = self
            .barrel()
            .outside(own.with_z(own.z.max(-0.3 * leg)), 0.06);
        step.filter(|step| hips.y - step.at.y < leg)
            .or((!is_low).then_some(Spot::new(own, -0.6)))
    }

    /// The footholds that are hopped up to a stirrup which is too high for a step.
    fn hops_to(&self, stirrup: Spot) -> Option<Vec<Spot>> {
        let ground = self.plan.stand.at.y + self.build.ankle;
        (stirrup.at.y - ground > HIGHEST_STEP * self.build.leg).then(|| {
            let mut footholds = self.footholds(ground, stirrup);
            for foothold in footholds.iter_mut().rev().skip(1) {
                foothold.at = self.barrel().outside(foothold.at, 0.08);
            }
            footholds
        })
    }

    /// The foot that a walk to the mount ends on, and where.
    pub fn footing_astride(&self) -> (usize, Spot) {
        let stand = self.plan.stand;
        let Some(stirrup) = self.stirrup() else {
            let x = -self.plan.side - 0.2 * self.build.leg;
            let at = vec3(x, stand.at.y + self.build.ankle, stand.at.z);
            return (LEFT, Spot::new(at, -0.3));
        };
        match self.hops_to(stirrup) {
            _ if self.vault().is_some() => (LEFT, self.foot_at(self.facing_flank(), LEFT)),
            Some(hops) => (
                hops.len() % 2,
                self.foot_at(self.facing_flank(), hops.len() % 2),
            ),
            None => (RIGHT, self.below(stirrup)),
        }
    }

    /// Where a rider stands before the mount, which is further off for a stout one.
    pub fn facing_flank(&self) -> Spot {
        let stand = self.plan.stand.at;
        Spot::new(
            stand.with_x(stand.x.min(-self.plan.side - self.build.girth - 0.07)),
            -1.25,
        )
    }

    /// Where the far foot stands while the near one is in the stirrup.
    fn below(&self, stirrup: Spot) -> Spot {
        let (leg, y) = (self.build.leg, self.plan.stand.at.y + self.build.ankle);
        let x = (stirrup.at.x - 0.36 * leg).min(-self.plan.side - self.build.girth.max(0.2));
        Spot::new(vec3(x, y, self.seat.hips.at.z + 0.2 * leg), -1.35)
    }

    /// The mount's shapes are looser than its skin, so the seated feet say how wide that is.
    pub fn barrel(&self) -> Solid {
        let least = if self.plan.kind == MoveKind::LegOver {
            0.14
        } else {
            0.29
        };
        Solid::Barrel {
            top: self.cushion(),
            half_width: (-self.seat.feet[LEFT].at.x - 0.08)
                .max(least)
                .min(self.plan.side),
        }
    }

    /// How much of an adult's lean suits this rig. A long trunk on short legs needs little, and
    /// would put its head through the mount.
    pub fn bow(&self) -> f32 {
        (1.6 * self.build.leg / self.build.trunk - 0.55).clamp(0.25, 1.0)
    }

    /// Takes the bars or, on an animal, the front of the saddle.
    fn take_front(&mut self, side: usize, times: [f32; 2]) {
        if side == LEFT && self.fixed_handle().is_some() {
            return self.reach_handle(LEFT, times, self.seat.hands[LEFT]);
        }
        if self.plan.kind == MoveKind::LegOver {
            return self.clasp(side, times, self.seat.hands[side], Clasp::Bar);
        }
        let at = [vec3(-0.2, -0.04, -0.22), vec3(0.06, 0.02, -0.2)][side];
        let toward = vec3([1.0, 0.1][side], -0.2, -0.6);
        self.clasp(side, times, self.seat.hips.at + at, Clasp::Edge(toward));
    }

    /// The right hand has the back of the saddle while the body is beside it.
    fn take_back(&mut self, times: [f32; 2]) {
        let at = match self.plan.kind {
            MoveKind::LegOver => vec3(-0.14, -0.05, 0.16),
            _ => vec3(-0.23, -0.06, 0.18),
        };
        let toward = vec3(1.0, 0.0, -0.15);
        self.clasp(RIGHT, times, self.seat.hips.at + at, Clasp::Edge(toward));
    }

    pub fn get_astride(&mut self, span: Span) {
        let (seat, barrel) = (self.seat, self.barrel());
        self.tracks.accents.solids.push((span, barrel));
        let Some(stirrup) = self.stirrup() else {
            return self.swing_on(span, barrel);
        };
        if let Some(vault) = self.vault() {
            return self.vault_on(span, vault);
        }

        let (whole, hops) = (span, self.hops_to(stirrup));
        let span = whole.part(time_for(hops.as_deref()), 1.0);
        let crossing = Crossing::new(&STIRRUP_ON, span, stirrup.at, barrel);
        let from = if let Some(footholds) = hops {
            let risen = crossing.hips_at(self, RISEN);
            let caught = self.hop_up(
                Span(whole.0, span.at(RISEN)),
                self.facing_flank(),
                &footholds,
                risen,
            );
            // Bars are in reach from the ground.
            let early = if self.plan.kind == MoveKind::LegOver {
                (caught - whole.0 - 0.05).max(0.0)
            } else {
                0.0
            };
            self.take_front(LEFT, [caught - early - 0.18, caught - early + 0.17]);
            self.take_back([caught - early - 0.15, caught - early + 0.2]);
            RISEN
        } else {
            self.take_front(LEFT, [(span.0 - 0.2).max(0.0), span.at(0.13)]);
            self.take_back([(span.0 - 0.1).max(0.0), span.at(0.18)]);
            self.lift_to(span.part(0.03, 0.27), stirrup);
            0.0
        };
        crossing.move_body(self, [from, 1.0]);
        crossing.swing_leg(self, [from - 0.04, 1.0], seat.feet[RIGHT]);
        if from > 0.0 {
            self.join_swings(RIGHT, span.at(from - 0.041));
        }
        self.take_front(RIGHT, span.times(0.53, 0.65));
        self.step(LEFT, span.times(0.83, 0.96), seat.feet[LEFT]);
        self.rest_hand(RIGHT, span.times(0.8, 0.95));
        self.rest_hand(LEFT, span.times(0.84, 0.99));
    }

    /// The knee comes up first, and then the foot goes forward into the stirrup.
    fn lift_to(&mut self, span: Span, stirrup: Spot) {
        let (from, leg) = (self.foot(LEFT).at, self.build.leg);
        let before = |share: f32, back: f32| {
            let y = from.lerp(stirrup.at, share).y;
            stirrup.at.with_y(y) + vec3(-back, 0.0, 0.2 * back) * leg
        };
        let through = [
            (span.at(0.42), before(0.48, 0.27), 0.1),
            (span.at(0.78), before(1.0, 0.1), 0.1),
        ];
        self.swing(LEFT, span.times(0.0, 1.0), 0.45, &through, stirrup);
    }

    /// From the ground, with no stirrup.
    fn swing_on(&mut self, span: Span, barrel: Solid) {
        let seat = self.seat;
        let crossing = Crossing::new(&LEG_OVER_ON, span, self.foot(LEFT).at, barrel);
        self.take_front(LEFT, [(span.0 - 0.35).max(0.0), span.at(0.08)]);
        self.take_front(RIGHT, [(span.0 - 0.1).max(0.0), span.at(0.24)]);
        crossing.move_body(self, [0.0, 1.0]);
        crossing.swing_leg(self, [0.0, 1.0], seat.feet[RIGHT]);
        let tiptoe = self.tiptoe(self.foot(LEFT).at);
        self.tracks.feet[LEFT]
            .heel
            .ease(span.times(0.42, 0.64), [tiptoe]);
        let lifts = 0.76 - 0.12 * tiptoe;
        self.swing(
            LEFT,
            span.times(lifts, 0.96),
            tiptoe.max(0.3),
            &[],
            seat.feet[LEFT],
        );
        if self.fixed_handle().is_some() || self.plan.kind != MoveKind::LegOver {
            self.rest_hand(RIGHT, span.times(0.66, 0.92));
            self.rest_hand(LEFT, span.times(0.72, 0.98));
        }
    }

    /// How far the heel of a foot on the ground has to rise, for its rider to sit.
    fn tiptoe(&self, ankle: Vec3) -> f32 {
        let joint = self
            .seat
            .hips
            .offset(outward(LEFT) * self.build.hip, 0.0, 0.0);
        let lacking = joint.distance(ankle) - 0.96 * self.build.leg;
        (1.3 * lacking / self.build.toe.length().max(0.02)).clamp(0.0, 0.8)
    }

    pub fn get_off(&mut self, span: Span) {
        let (stand, barrel) = (self.plan.stand, self.barrel());
        self.tracks.accents.solids.push((span, barrel));
        let Some(stirrup) = self.stirrup() else {
            return self.swing_off(span, barrel);
        };
        if let Some(vault) = self.vault() {
            return self.vault_off(span, vault);
        }
        let (whole, hops) = (span, self.hops_to(stirrup));
        let span = whole.part(0.0, 1.0 - time_for(hops.as_deref()));
        let crossing = Crossing::new(&STIRRUP_OFF, span, stirrup.at, barrel);
        self.step(LEFT, span.times(0.02, 0.14), stirrup);
        self.take_front(LEFT, span.times(0.0, 0.15));
        self.take_front(RIGHT, span.times(0.03, 0.18));
        self.take_back(span.times(0.38, 0.52));
        if let Some(footholds) = hops {
            let risen = crossing.hips_at(self, DESCENDS);
            let beside = risen.offset(self.build.hip, -0.85 * self.build.leg, 0.2 * self.build.leg);
            crossing.move_body(self, [0.0, DESCENDS]);
            crossing.swing_leg(self, [0.0, DESCENDS], Spot::new(beside, stand.yaw));
            let dropped = self.hop_down(
                Span(span.at(DESCENDS), whole.1),
                &footholds,
                self.facing_flank(),
            );
            self.join_swings(RIGHT, span.at(DESCENDS));
            self.let_go(RIGHT, [dropped - 0.25, dropped + 0.15]);
            self.let_go(LEFT, [dropped - 0.2, dropped + 0.2]);
            return;
        }
        crossing.move_body(self, [0.0, 1.0]);
        crossing.swing_leg(self, [0.0, 1.0], self.below(stirrup));
        let stand = Spot::new(self.facing_flank().at, stand.yaw);
        let (to, leg) = (self.foot_at(stand, LEFT), self.build.leg);
        let out = stirrup.at + vec3(-0.22, -0.22, 0.03) * leg;
        self.swing(
            LEFT,
            span.times(0.575, 0.745),
            0.0,
            &[(span.at(0.65), out, 0.1)],
            to,
        );
        self.land_on_toes(LEFT, span.at(0.745));
        self.body(span.1, self.hips_at(stand), stand.yaw, 0.04, 0.0);
        self.let_go(RIGHT, span.times(0.66, 0.9));
        self.let_go(LEFT, span.times(0.7, 0.98));
    }

    fn swing_off(&mut self, span: Span, barrel: Solid) {
        let (_, support) = self.footing_astride();
        let crossing = Crossing::new(&LEG_OVER_OFF, span, support.at, barrel);
        // The far foot comes down on the way to where the rider goes next.
        let (stand, onward) = (self.plan.stand, self.plan.path.spot(span.1 + 0.4));
        let toward = (onward.at - stand.at)
            .with_y(0.0)
            .clamp_length_max(0.1 * self.build.leg);
        let to = self.foot_at(Spot::new(stand.at + toward, stand.yaw - 0.2), RIGHT);
        let to = Spot::new(to.at + Vec3::Z * 0.26 * self.build.leg, to.yaw);
        self.swing(LEFT, span.times(0.02, 0.22), 0.0, &[], support);
        let tiptoe = self.tiptoe(support.at);
        let heel = &mut self.tracks.feet[LEFT].heel;
        heel.key(span.at(0.05), [0.0]);
        heel.key(span.at(0.2), [tiptoe]);
        heel.ease(span.times(0.28, 0.5), [0.0]);
        self.take_front(LEFT, span.times(0.0, 0.2));
        self.take_front(RIGHT, span.times(0.0, 0.2));
        crossing.move_body(self, [0.0, 1.0]);
        crossing.swing_leg(self, [0.0, 1.0], to);
        let between = support
            .at
            .lerp(to.at, 0.6)
            .with_y(self.hips_at(stand).y - self.sized(0.01));
        self.body(span.1, between, stand.yaw - 0.15, 0.05, 0.0);
        self.let_go(RIGHT, span.times(0.62, 0.9));
        self.let_go(LEFT, span.times(0.8, 1.08));
    }
}
