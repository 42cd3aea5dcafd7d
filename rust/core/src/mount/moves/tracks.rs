//! The curves of one move on one rig, and the `Writer` that keys them.

use glam::Vec3;

use super::MoveKind;
use super::curve::{Curve, Span, Spot, near, outward};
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

pub struct Hand {
    pub place: Curve<3>,
    /// How far the hand is at `place` and not hanging, and how far it follows the handle.
    pub grip: Curve<2>,
    /// How far its place is on the occupant that it pulls out.
    pub on_occupant: Curve<1>,
    /// Where a free hand is from its shoulder, in arm lengths outwards, up and forwards, and how far
    /// it is there and not hanging.
    pub gesture: Curve<4>,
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
    pub feet: [Foot; 2],
    pub hands: [Hand; 2],
}

/// Writes the tracks of a move from start to end. Each limb goes on from wherever it was left.
pub struct Writer<'a> {
    pub plan: &'a MovePlan,
    pub build: Build,
    /// The seated pose, in the doorway if the move has a scoot.
    pub seat: Marks,
    pub tracks: MoveTracks,
}

impl MoveTracks {
    pub fn write(plan: &MovePlan, build: Build, [first, last]: [Marks; 2]) -> Self {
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
            feet: first.feet.map(|foot| Foot {
                place: Curve::starting_at(foot),
                swing: Curve::starting([0.0; 3]),
                heel: Curve::starting([0.0]),
                airborne: Vec::new(),
            }),
            hands: first.hands.map(|hand| Hand {
                place: Curve::starting(hand.to_array()),
                grip: Curve::starting([seated, 0.0]),
                on_occupant: Curve::starting([0.0]),
                gesture: Curve::starting([0.2, -0.8, 0.3, 0.0]),
            }),
        };
        let is_exit = plan.transition == Kind::Exit;
        let seat = if is_exit { first } else { last }.shifted(Vec3::NEG_X * plan.inset);
        let mut writer = Writer {
            plan,
            build,
            seat,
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
                Stage::ShutDoor => writer.shut_door(span),
                Stage::Scoot => writer.scoot(span, if is_exit { seat } else { last }),
                Stage::Dive => writer.dive(span),
                Stage::Haul => writer.haul(span),
                Stage::Dragged => writer.be_dragged(span, last),
                Stage::Wait => writer.wait(span),
                Stage::Seat if is_exit => writer.leave_seat(span),
                Stage::Seat => writer.take_seat(span),
            }
        }
        writer.tracks.smoothed()
    }

    fn smoothed(mut self) -> Self {
        self.hips.smooth();
        self.lean.smooth();
        self.look.smooth();
        for (foot, hand) in self.feet.iter_mut().zip(&mut self.hands) {
            foot.place.smooth();
            foot.swing.smooth();
            foot.heel.smooth();
            hand.place.smooth();
            hand.gesture.smooth();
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

    /// Puts a hand on a point, from hanging or from its last hold.
    pub fn reach(&mut self, side: usize, times: [f32; 2], to: Vec3) {
        self.take(side, times, to, 0.0);
    }

    /// As `reach`, to the handle if that is a fixed one and the rider is by it.
    pub fn reach_handle(&mut self, side: usize, times: [f32; 2], otherwise: Vec3) {
        let is_near = |handle: &Vec3| (*handle - otherwise).with_y(0.0).length() < 1.2;
        match self
            .plan
            .site
            .handle
            .filter(|handle| !self.plan.site.is_handle_on_door && is_near(handle))
        {
            Some(handle) => self.take(side, times, handle, 1.0),
            None => self.reach(side, times, otherwise),
        }
    }

    /// Puts the left hand on the door: on its handle or, from within, on the panel behind that.
    pub fn reach_door(&mut self, times: [f32; 2], is_within: bool, otherwise: Vec3) {
        let behind = Vec3::new(0.17, 0.04, 0.18) * f32::from(is_within);
        match self
            .plan
            .site
            .handle
            .filter(|_| self.plan.site.is_handle_on_door)
        {
            Some(handle) => self.take(LEFT, times, handle + behind, 1.0),
            None => self.reach(LEFT, times, otherwise),
        }
    }

    fn take(&mut self, side: usize, times: [f32; 2], to: Vec3, follows: f32) {
        let hand = &mut self.tracks.hands[side];
        if hand.grip.at(times[0])[0] < 1e-3 {
            hand.place.ease([times[0] - 0.004, times[0]], to.to_array());
        } else {
            hand.place.ease(times, to.to_array());
        }
        hand.grip.ease(times, [1.0, follows]);
    }

    pub fn let_go(&mut self, side: usize, times: [f32; 2]) {
        self.tracks.hands[side]
            .grip
            .ease([times[0], times[1].max(times[0] + 0.4)], [0.0; 2]);
    }

    /// Moves a free hand through a point that goes with its shoulder. A `weight` of 0 lets it hang.
    pub fn gesture(&mut self, side: usize, time: f32, from_shoulder: Vec3, weight: f32) {
        let gesture = &mut self.tracks.hands[side].gesture;
        if gesture.last()[3] == 0.0 {
            gesture.hold(time - 0.4);
        }
        gesture.key(time, from_shoulder.extend(weight).to_array());
    }

    /// Puts a hand where the seated pose has it.
    pub fn rest_hand(&mut self, side: usize, times: [f32; 2]) {
        self.reach(side, times, self.seat.hands[side]);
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
