//! Onto and off a straddled seat on legs too short to step up: a leap, by way of the stirrup if
//! the seat is high.

use glam::{Vec3, vec3};

use super::super::curve::{Span, Spot, outward};
use super::super::tracks::{LEFT, RIGHT, Writer};

/// The speed of the hips in the air, in metres a second.
const SPEED: f32 = 2.75;
/// How far the hips rise in one leap, and in two, in metres. A higher seat is climbed to.
const ONE_LEAP: f32 = 0.7;
const TWO_LEAPS: f32 = 1.6;

#[derive(Clone, Copy)]
pub struct Vault {
    ground: Spot,
    /// The near ankle between two leaps.
    foothold: Option<Spot>,
    /// The hips at the saddle's near edge.
    brink: Vec3,
}

impl Writer<'_> {
    /// `None` for a rider who can step up, or cannot leap that high.
    pub(super) fn vault(&self) -> Option<Vault> {
        self.stirrup().filter(|_| self.build.is_short())?;
        let (ground, seat) = (self.facing_flank(), self.seat.hips.at);
        let rise = seat.y - self.hips_at(ground).y;
        let foothold = (rise > ONE_LEAP).then(|| {
            // The foot goes to the stirrup that is drawn, if that is about half-way.
            let [lowest, highest] = [0.35, 0.72].map(|share| ground.at.y + share * rise);
            let [lowest, highest] = [lowest, highest].map(|y| y + self.build.ankle);
            let is_on_the_way = |y: &f32| (lowest..highest).contains(y);
            let y = (self.footrest.filter(is_on_the_way)).unwrap_or(lowest.midpoint(highest));
            let own = self.barrel().outside(vec3(-0.3, y, seat.z - 0.15), 0.08);
            (self.authored_step(-0.5))
                .filter(|step| is_on_the_way(&step.at.y))
                .unwrap_or(Spot::new(own, -0.5))
        });
        (rise < TWO_LEAPS).then_some(Vault {
            ground,
            foothold,
            brink: seat + vec3(-0.25, -0.03, 0.02),
        })
    }

    /// The hips over a foothold on the flank, at a height in legs. The lower, the further out.
    fn over_foothold(&self, foothold: Spot, height: f32) -> Vec3 {
        let (leg, out) = (self.build.leg, 0.75 * self.build.girth);
        let out = out.max(0.5 * leg) * (1.15 - 0.8 * height).min(1.0);
        foothold.at + vec3(-out, height * leg, 0.7 * self.build.hip)
    }

    /// The hips as the toes leave the ground, or reach it.
    fn stretched(&self, ground: Spot) -> Vec3 {
        self.hips_at(ground) + vec3(0.2, 0.1, 0.0) * self.build.leg
    }

    /// An ankle in the air, in legs below and behind its hip joint.
    fn dangling(&self, side: usize, hips: Spot, down: f32, back: f32) -> Vec3 {
        let leg = self.build.leg;
        hips.offset(outward(side) * self.build.hip, -down * leg, back * leg)
    }

    fn both_arms(&mut self, time: f32, from_shoulder: Vec3, weight: f32) {
        for side in [LEFT, RIGHT] {
            self.gesture(side, time + 0.02 * side as f32, from_shoulder, weight);
        }
    }

    /// Sizes the seat up, crouches with the arms back, springs, and comes down astride with a bump.
    pub(super) fn vault_on(&mut self, span: Span, vault: Vault) {
        let Vault {
            ground,
            foothold,
            brink,
        } = vault;
        let (seat, leg, yaw) = (self.seat, self.build.leg, ground.yaw);
        self.tracks.fastest = SPEED + 0.1;
        let beat = (span.seconds() / if foothold.is_some() { 2.45 } else { 1.9 }).min(1.0);
        let flight = |from: Vec3, to: Vec3| (from.distance(to) / SPEED).clamp(0.05, 0.26 * beat);
        let (standing, stretched) = (self.hips_at(ground), self.stretched(ground));
        let over = span.1 - 0.7 * beat;
        // The stay on the foothold, with the hips as it starts and ends.
        let stay = foothold.map(|foothold| {
            let [caught, sprung] = [0.04, 1.06].map(|up| self.over_foothold(foothold, up));
            let springs = over - flight(sprung, brink);
            (
                foothold,
                Span(springs - 0.46 * beat, springs),
                caught,
                sprung,
            )
        });
        let leaves = match stay {
            Some((_, stay, caught, _)) => stay.0 - flight(stretched, caught),
            None => over - flight(stretched, brink),
        };
        let lowest = leaves - 0.2 * beat;
        let ready = Span(span.0, lowest);

        self.step(RIGHT, ready.times(0.0, 0.4), self.foot_at(ground, RIGHT));
        self.body(ready.at(0.35), standing, yaw, -0.1, 0.0);
        let crouched = standing - vec3(0.16, 0.5, 0.0) * leg;
        self.body(lowest, crouched, yaw + 0.2, self.lean_by_wall(0.75), 0.0);
        self.body(leaves, stretched, yaw + 0.1, self.lean_by_wall(0.2), 0.0);
        self.look(ready.at(0.35), 0.0, -0.3);
        self.look(lowest, 0.0, -0.15);
        self.both_arms(ready.at(0.3), vec3(0.45, -0.5, 0.5), 1.0);
        self.both_arms(lowest - 0.06, vec3(0.5, -0.45, -0.7), 1.0);
        self.both_arms(leaves + 0.12, vec3(0.7, 0.35, 0.4), 1.0);
        self.both_arms(leaves + 0.4, vec3(0.7, 0.35, 0.4), 0.0);
        self.take_front(LEFT, [leaves + 0.04, leaves + 0.34]);
        self.take_back([leaves + 0.04, leaves + 0.34]);

        let (mut trailing, mut lifts) = (Vec::new(), leaves - 0.02);
        if let Some((foothold, stay, caught, sprung)) = stay {
            let [hung, dipped] = [0.34, 0.3].map(|up| self.over_foothold(foothold, up));
            self.body(stay.0, caught, yaw + 0.1, -0.2, 0.1);
            self.body(stay.at(0.28), hung, yaw + 0.15, -0.1, 0.06);
            self.body(stay.at(0.5), dipped, yaw + 0.15, 0.0, -0.04);
            self.body(stay.1, sprung, yaw + 0.25, 0.35, 0.0);
            let tucked = self.dangling(LEFT, Spot::new(stretched, yaw), 0.2, -0.45);
            let times = [lowest + 0.05, stay.0];
            self.swing(LEFT, times, 0.4, &[(leaves, tucked, 0.4)], foothold);
            // The free leg kicks for the second leap.
            for (time, hips, down, back) in [
                (stay.0, caught, 0.9, 0.3),
                (stay.at(0.55), dipped, 0.5, 0.65),
                (stay.1, sprung, 0.85, 0.45),
            ] {
                let ankle = self.dangling(RIGHT, Spot::new(hips, yaw + 0.15), down, back);
                trailing.push((time, ankle, 0.1));
            }
            lifts = stay.1;
        }

        let after = |seconds: f32| over + seconds * beat;
        let top = Spot::new(seat.hips.at + vec3(-0.1, 0.14, 0.03), -0.4);
        self.body(over, brink, -0.85, 0.55, -0.05);
        self.body(after(0.17), top.at, top.yaw, 0.5, -0.12);
        self.body(after(0.36), seat.hips.at - Vec3::Y * 0.03, 0.06, 0.26, 0.08);
        self.body(after(0.54), seat.hips.at + Vec3::Y * 0.01, 0.0, -0.1, -0.02);
        self.accent(after(0.15), [-0.2, 0.3], [0.1, 0.0]);
        self.accent(after(0.45), [0.0; 2], [0.0; 2]);
        self.look(after(0.4), 0.0, 0.25);
        let astride = seat.hips.at + vec3(self.build.hip + 0.55 * leg, 0.06, 0.45 * leg);
        trailing.extend([
            (
                over,
                self.dangling(RIGHT, Spot::new(brink, -0.85), 0.4, 0.8),
                0.2,
            ),
            (after(0.15), self.dangling(RIGHT, top, 0.05, 0.9), 0.6),
            (after(0.3), astride, 0.5),
        ]);
        self.swing(
            RIGHT,
            [leaves, after(0.5)],
            0.8,
            &trailing,
            seat.feet[RIGHT],
        );
        let splayed = self.dangling(LEFT, top, 0.7, 0.2) - Vec3::X * 0.5 * leg;
        let through = [(after(0.15), splayed, 0.3)];
        self.swing(LEFT, [lifts, after(0.44)], 0.7, &through, seat.feet[LEFT]);
        self.rest_hand(RIGHT, [after(0.05), after(0.45)]);
        self.rest_hand(LEFT, [after(0.3), after(0.65)]);
    }

    /// Brings the far leg over in front, slides off facing outwards, lands in a crouch and turns round.
    pub(super) fn vault_off(&mut self, span: Span, vault: Vault) {
        const OUT: f32 = 1.05;
        let (seat, leg) = (self.seat.hips, self.build.leg);
        self.tracks.fastest = SPEED + 0.1;
        let beat = (span.seconds() / if vault.foothold.is_some() { 2.45 } else { 1.9 }).min(1.0);
        let flight = |from: Vec3, to: Vec3| (from.distance(to) / SPEED).clamp(0.05, 0.26 * beat);
        let (ground, at) = (Spot::new(vault.ground.at, OUT), |it: f32| {
            span.0 + it * beat
        });
        let (standing, stretched) = (self.hips_at(ground), self.stretched(ground));
        let sideways = Spot::new(seat.at + vec3(-0.13, 0.02, 0.0), 0.85);
        let (mut leaves, mut from) = (at(0.58), vault.brink + vec3(0.02, -0.05, 0.0));

        self.body(
            at(0.27),
            seat.at + vec3(-0.03, 0.01, 0.02),
            0.3,
            -0.22,
            -0.08,
        );
        self.body(at(0.44), sideways.at, sideways.yaw, 0.05, 0.0);
        self.body(leaves, from, OUT, 0.15, 0.0);
        self.look(at(0.25), 0.5, 0.3);
        self.look(leaves, 0.1, 0.45);
        self.let_go(LEFT, [at(0.05), at(0.4)]);
        self.let_go(RIGHT, [at(0.02), at(0.4)]);
        self.both_arms(at(0.45), vec3(0.6, -0.6, -0.25), 1.0);
        let ahead = seat.at + vec3(0.1, 0.14, -0.85 * leg);
        let perched = |side: usize| self.dangling(side, sideways, 0.1, -0.9);
        let mut far = vec![(at(0.27), ahead, 0.0), (at(0.47), perched(RIGHT), 0.0)];
        let near = [(at(0.4), perched(LEFT) - Vec3::Y * 0.2 * leg, 0.1)];

        let mut lifts = at(0.08);
        if let Some(foothold) = vault.foothold {
            let [reached, folded] = [1.02, 0.06].map(|up| self.over_foothold(foothold, up));
            let [reached, folded] = [reached, folded].map(|hips| hips - Vec3::Z * self.build.hip);
            let lands = leaves + flight(from, reached);
            (leaves, from) = (lands + 0.27 * beat, folded);
            self.body(lands, reached, 0.7, 0.05, -0.1);
            self.body(leaves, folded, 0.8, 0.25, -0.08);
            self.swing(
                LEFT,
                [lifts, lands - 0.02],
                0.0,
                &near,
                Spot::new(foothold.at, 0.3),
            );
            let reaching = |hips: Vec3, down: f32, back: f32| {
                self.dangling(RIGHT, Spot::new(hips, OUT), down, back)
            };
            far.push((lands, reaching(reached, 0.45, -0.75), 0.0));
            far.push((leaves, reaching(folded, 0.85, -0.4), 0.0));
            lifts = leaves;
        }
        let lands = leaves + flight(from, stretched);
        let through = &near[..usize::from(vault.foothold.is_none())];
        self.swing(
            LEFT,
            [lifts, lands + 0.1],
            0.0,
            through,
            self.foot_at(ground, LEFT),
        );
        self.swing(
            RIGHT,
            [at(0.04), lands],
            0.0,
            &far,
            self.foot_at(ground, RIGHT),
        );
        self.land_on_toes(RIGHT, lands);
        self.body(lands, stretched, OUT, 0.1, 0.0);
        let lowest = lands + 0.19 * beat;
        self.body(lowest, standing - Vec3::Y * 0.5 * leg, OUT, 0.42, 0.0);
        self.both_arms(leaves, vec3(0.85, 0.3, 0.1), 1.0);
        self.both_arms(lowest + 0.06, vec3(0.6, -0.5, 0.55), 1.0);
        self.drop_arms(lowest + 0.55);

        let rest = Span(lowest, span.1);
        let turned = Spot::new(ground.at, -0.4);
        self.body(rest.at(0.4), standing, OUT - 0.1, 0.0, 0.0);
        let footing = [LEFT, RIGHT].map(|side| self.foot_at(turned, side));
        self.tread(rest.part(0.36, 1.0), footing, LEFT, true);
        self.body(span.1, standing, turned.yaw, 0.02, 0.0);
        self.look(rest.at(0.45), -0.3, 0.0);
    }
}
