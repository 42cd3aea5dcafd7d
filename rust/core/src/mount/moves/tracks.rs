//! The curves of one move on one rig, and the `Writer` that keys them.

use glam::Vec3;

use super::MoveKind;
use super::bail::Roll;
use super::body_solver::Accents;
use super::curve::{Curve, Span, Spot, near, outward};
use super::hands::Hand;
use super::plan::{MovePlan, Stage};
use crate::mount::Kind;

pub const LEFT: usize = 0;
pub const RIGHT: usize = 1;

/// A rig's sizes, in metres.
#[derive(Clone, Copy, Debug, Default)]
pub struct Build {
    /// From the hip joint to the ankle.
    pub leg: f32,
    pub arm: f32,
    /// From the hip joints to the head, and to the shoulders.
    pub trunk: f32,
    pub shoulder: f32,
    /// The height of a standing ankle.
    pub ankle: f32,
    /// Half the distance between the hip joints.
    pub hip: f32,
    /// From the ankle to the ball of a flat foot that faces -Z.
    pub toe: Vec3,
    /// From the wrist to the middle of the palm.
    pub hand: f32,
    /// Half the distance between the shoulder joints.
    pub shoulders: f32,
    /// The radius of the head, and of the body at the waist.
    pub head: f32,
    pub girth: f32,
}

impl Build {
    /// Whether the legs are too short to sit down on a seat, or to step over a sill, made for adults.
    pub fn is_short(&self) -> bool {
        self.leg < 0.5
    }

    /// The share of an adult's bow or nod that suits this head. A big one would swing into things.
    pub fn bowing(&self) -> f32 {
        (0.3 * self.trunk / self.head).clamp(0.45, 1.0)
    }
}

/// Where a pose has the middle of the hip joints, the ankles and the wrists.
#[derive(Clone, Copy, Debug, Default)]
pub struct Marks {
    pub hips: Spot,
    pub feet: [Spot; 2],
    pub hands: [Vec3; 2],
}

impl Marks {
    pub fn shifted(self, by: Vec3) -> Self {
        let shift = |spot: Spot| Spot::new(spot.at + by, spot.yaw);
        Self {
            hips: shift(self.hips),
            feet: self.feet.map(shift),
            hands: self.hands.map(|hand| hand + by),
        }
    }
}

pub struct Foot {
    /// The ankle, were the foot flat.
    pub place: Curve<4>,
    /// The ankle's arc above that, how loosely the foot hangs, and how far the knee turns out.
    pub swing: Curve<3>,
    /// How far the foot is rolled onto its ball, in radians.
    pub heel: Curve<1>,
    /// When the foot bears no weight.
    pub airborne: Vec<Span>,
}

pub struct MoveTracks {
    /// The middle of the hip joints, and the pelvis's heading.
    pub hips: Curve<4>,
    /// The trunk's lean forwards and to the right, in radians.
    pub lean: Curve<2>,
    /// The head's turn to the left and down, in radians.
    pub look: Curve<2>,
    /// The weights of the first and the last pose.
    pub ends: Curve<2>,
    /// How far the head must keep under the roof.
    pub under_roof: Curve<1>,
    /// The hips are held to about this speed, in metres a second.
    pub fastest: f32,
    pub accents: Accents,
    pub roll: Option<Roll>,
    pub feet: [Foot; 2],
    pub hands: [Hand; 2],
}

/// Writes the tracks of a move from start to end. Each limb goes on from wherever it was left.
pub struct Writer<'a> {
    pub plan: &'a MovePlan,
    pub build: Build,
    /// The seated pose, in the doorway if the move has a scoot.
    pub seat: Marks,
    /// The height of the seat's foot targets, if it has any.
    pub footrest: Option<f32>,
    pub tracks: MoveTracks,
}

impl MoveTracks {
    pub fn write(
        plan: &MovePlan,
        build: Build,
        [first, last]: [Marks; 2],
        footrest: Option<f32>,
    ) -> Self {
        let plan = &plan.fitted(&build);
        let seated = if plan.transition == Kind::Enter {
            0.0
        } else {
            1.0
        };
        let tracks = Self {
            hips: Curve::starting_at(first.hips),
            lean: Curve::starting([0.0; 2]),
            look: Curve::starting([0.0; 2]),
            ends: Curve::starting([seated, 0.0]),
            under_roof: Curve::starting([0.0]),
            fastest: 2.5,
            accents: Accents::default(),
            roll: None,
            feet: first.feet.map(|foot| Foot {
                place: Curve::starting_at(foot),
                swing: Curve::starting([0.0; 3]),
                heel: Curve::starting([0.0]),
                airborne: Vec::new(),
            }),
            hands: first.hands.map(|hand| Hand::starting(hand, seated)),
        };
        let is_exit = plan.transition == Kind::Exit;
        let seat = if is_exit { first } else { last }.shifted(Vec3::NEG_X * plan.inset);
        let mut writer = Writer {
            plan,
            build,
            seat,
            footrest,
            tracks,
        };
        let start = plan.stages.first().map_or(0.0, |(_, span)| span.0);
        writer.tracks.hips.hold(start);
        writer.tracks.lean.hold(start);
        for (index, &(stage, span)) in plan.stages.iter().enumerate() {
            let next = plan.stages.get(index + 1).map(|(stage, _)| *stage);
            match stage {
                Stage::Walk => writer.walk(span, next, last),
                Stage::Scale => writer.scale(span),
                Stage::OpenDoor if is_exit => writer.push_door(span),
                Stage::OpenDoor => writer.pull_door(span),
                Stage::Doorway if is_exit => writer.shut_behind(span, last),
                Stage::Doorway => writer.open_and_step_in(span, next),
                Stage::ShutDoor => writer.shut_door(span),
                Stage::Scoot => writer.scoot(span, if is_exit { seat } else { last }),
                Stage::Dive => writer.dive(span),
                Stage::Haul => writer.haul(span),
                Stage::Dragged => writer.be_dragged(span, last),
                Stage::Wait => writer.wait(span),
                Stage::Seat if is_exit => writer.leave_seat(span),
                Stage::Seat => writer.take_seat(span),
            }
            let is_by_seat = !matches!(
                stage,
                Stage::Walk
                    | Stage::Scale
                    | Stage::Doorway
                    | Stage::OpenDoor
                    | Stage::ShutDoor
                    | Stage::Wait
            );
            if is_by_seat && plan.has_ceiling() {
                writer
                    .tracks
                    .under_roof
                    .ease([span.0 - 0.2, span.0 + 0.1], [1.0]);
                writer.tracks.under_roof.ease([span.1, span.1 + 0.3], [0.0]);
            }
        }
        writer.tracks.smoothed()
    }

    fn smoothed(mut self) -> Self {
        self.hips.smooth();
        self.lean.smooth();
        self.look.smooth();
        self.accents.smooth();
        for (foot, hand) in self.feet.iter_mut().zip(&mut self.hands) {
            foot.place.smooth();
            foot.swing.smooth();
            foot.heel.smooth();
            hand.smooth();
        }
        self
    }
}

impl Writer<'_> {
    fn take_seat(&mut self, span: Span) {
        match self.plan.kind {
            _ if self.plan.is_hatch => self.lower_into_hatch(span),
            MoveKind::SitDown => self.sit_down(span),
            MoveKind::StepIn | MoveKind::Climb => self.get_into_cabin(span),
            MoveKind::LegOver | MoveKind::Stirrup => self.get_astride(span),
            MoveKind::StepUp => self.take_post(span),
        }
        let from = if self.plan.kind == MoveKind::StepUp {
            span.0 - 0.3
        } else {
            span.at(0.5)
        };
        self.tracks.ends.ease([from, span.at(0.92)], [0.0, 1.0]);
        self.look(span.1, 0.0, 0.0);
        self.body(span.1, self.seat.hips.at, self.seat.hips.yaw, 0.0, 0.0);
    }

    fn leave_seat(&mut self, span: Span) {
        match self.plan.kind {
            _ if self.plan.is_hatch => self.rise_from_hatch(span),
            MoveKind::SitDown => self.stand_up(span),
            MoveKind::StepIn | MoveKind::Climb => self.get_out_of_cabin(span),
            MoveKind::LegOver | MoveKind::Stirrup => self.get_off(span),
            MoveKind::StepUp => self.leave_post(span),
        }
        self.tracks
            .ends
            .ease([span.at(0.1), span.at(0.6).max(span.0 + 0.5)], [0.0, 0.0]);
        self.look(span.1 + 0.2, 0.0, 0.0);
    }

    /// A length that suits an adult's legs, for this rig's.
    pub fn sized(&self, metres: f32) -> f32 {
        metres * self.build.leg / 0.83
    }

    /// The height of the hips over a foot that bears them with a soft knee.
    pub fn over(&self, ankle: Vec3) -> f32 {
        ankle.y + 0.99 * self.build.leg
    }

    /// The hips of a rider who stands there.
    pub fn hips_at(&self, ground: Spot) -> Vec3 {
        ground.at.with_y(self.over(ground.at) + self.build.ankle)
    }

    /// An ankle of a rider who stands there.
    pub fn foot_at(&self, ground: Spot, side: usize) -> Spot {
        let out = outward(side);
        Spot::new(
            ground.offset(out * self.build.hip * 1.1, self.build.ankle, 0.0),
            ground.yaw - out * 0.1,
        )
    }

    pub fn foot(&self, side: usize) -> Spot {
        self.tracks.feet[side].place.last_spot()
    }

    pub fn body(&mut self, time: f32, hips: Vec3, yaw: f32, forwards: f32, right: f32) {
        self.tracks.hips.key_spot(time, Spot::new(hips, yaw));
        self.tracks.lean.key(time, [forwards, right]);
    }

    pub fn look(&mut self, time: f32, left: f32, down: f32) {
        self.tracks.look.hold(time - 0.6);
        self.tracks.look.key(time, [left, down]);
    }

    /// Rolls a foot off its place, until it lands flat at `to`.
    fn push_off(&mut self, side: usize, [from, to]: [f32; 2], heel: f32) {
        let foot = &mut self.tracks.feet[side];
        let landed = foot.airborne.last().map_or(0.0, |span| span.1);
        let peak = from + 0.12 * (to - from).min(0.4);
        let heel = heel.min(5.0 * (peak - landed));
        foot.heel
            .ease([(from - 0.08 - 0.15 * heel).max(landed), peak], [heel]);
        foot.heel.key(from + 0.8 * (to - from).min(0.5), [0.0]);
        foot.place.hold(from);
        foot.swing.hold(from);
        foot.airborne.push(Span(from, to));
    }

    /// An ordinary step. One that would hardly move the foot is not taken.
    pub fn step(&mut self, side: usize, times: [f32; 2], to: Spot) {
        let (from, span) = (self.foot(side), Span(times[0], times[1]));
        let stride = from.at.distance(to.at) / self.build.leg;
        let turn = (near(to.yaw, from.yaw) - from.yaw).abs();
        if stride < 0.01 && turn < 0.05 {
            return;
        }
        let effort = (stride + 0.15 * turn).min(1.0);
        self.push_off(side, times, 0.65 * effort);
        let arc = self.sized(0.085) * effort.sqrt() + 0.25 * (to.at.y - from.at.y).abs();
        let foot = &mut self.tracks.feet[side];
        foot.place.key_spot(span.1, to);
        foot.swing.key(span.at(0.4), [arc, 0.35 * effort, 0.0]);
        foot.swing.key(span.1, [0.0; 3]);
    }

    /// Swings a foot through points, each with its time and the knee's turn outwards, to a landing.
    pub fn swing(
        &mut self,
        side: usize,
        times: [f32; 2],
        heel: f32,
        through: &[(f32, Vec3, f32)],
        to: Spot,
    ) {
        self.push_off(side, times, heel);
        let from = self.foot(side).yaw;
        let foot = &mut self.tracks.feet[side];
        for &(time, point, knee) in through {
            let share = (time - times[0]) / (times[1] - times[0]);
            foot.place.key_spot(
                time,
                Spot::new(point, from + (near(to.yaw, from) - from) * share),
            );
            let is_level = (point.y - to.at.y).abs() < 0.3 * self.build.leg;
            foot.swing
                .key(time, [0.0, if is_level { 0.3 } else { 0.8 }, knee]);
        }
        foot.place.key_spot(times[1], to);
        foot.swing.key(times[1], [0.0; 3]);
    }

    /// A few steps on the spot, as many as the legs need, of which `last` takes the last. Unless
    /// `both` feet are to arrive, the other is left a stride behind.
    pub fn tread(&mut self, span: Span, footing: [Spot; 2], last: usize, both: bool) {
        let from = [LEFT, RIGHT].map(|side| self.foot(side));
        let turn = |side: usize| near(footing[side].yaw, from[side].yaw) - from[side].yaw;
        let middle = |feet: [Spot; 2]| feet[LEFT].at.midpoint(feet[RIGHT].at);
        let strides = middle(from).distance(middle(footing)) / (0.75 * self.build.leg);
        let is_lunge = from[1 - last].at.distance(footing[last].at) > 0.8 * self.build.leg;
        let effort = strides
            .max((turn(LEFT) + turn(RIGHT)).abs() / 2.6)
            .ceil()
            .clamp(1.0, 40.0);
        let count = effort as usize + usize::from(both || (is_lunge && effort < 2.0));
        for n in 0..count {
            let side = (last + count - 1 - n) % 2;
            let share = ((n + 1) as f32 / (count - usize::from(both)) as f32).min(1.0);
            let to = Spot::new(
                from[side].at.lerp(footing[side].at, share),
                from[side].yaw + turn(side) * share,
            );
            let slot = span.part(n as f32 / count as f32, (n + 1) as f32 / count as f32);
            self.step(
                side,
                slot.times(if count > 3 && n > 0 { -0.2 } else { 0.04 }, 1.0),
                to,
            );
        }
    }

    /// Makes one swing of the two that meet at `time`, so that the foot does not rest in the air.
    pub fn join_swings(&mut self, side: usize, time: f32) {
        let foot = &mut self.tracks.feet[side];
        let Some(next) = foot
            .airborne
            .iter()
            .position(|span| span.0 >= time)
            .filter(|next| *next > 0)
        else {
            return;
        };
        let second = foot.airborne.remove(next);
        foot.airborne[next - 1].1 = second.1;
        foot.place.remove(second.0);
        foot.swing.remove(second.0);
        foot.swing.remove(time);
    }
}
