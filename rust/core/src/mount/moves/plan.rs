//! The part of a move that is the same for every rig: its stages, its events and the way of its feet.

use glam::{Quat, Vec3};

use super::curve::{Curve, Span, Spot, heading};
use super::staging::Draft;
use super::{Door, HANDOVER, MoveKind, Site};
use crate::mount::{Kind, Notify, Timeline, TransitionSpec};
use crate::rigid::{Rigid, smoothstep};
use crate::tag::builtin;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Stage {
    /// Along the plan's path.
    Walk,
    /// Up or down a stair, a ladder or a wall, to where the path then is.
    Scale,
    OpenDoor,
    ShutDoor,
    /// Between the entry point and the place next to the seat, opening or shutting the door on the way.
    Doorway,
    /// The part that gives the move its name.
    Seat,
    /// Sideways along the cushion, between the doorway and the seat or between two seats.
    Scoot,
    Dive,
    /// The newcomer pulls the occupant out.
    Haul,
    /// The occupant is pulled out, and stumbles to a stop.
    Dragged,
    Wait,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Manner {
    Usual,
    Bail,
    Displace,
    /// With the length that the move must have.
    Displaced(f32),
}

#[derive(Clone, Debug, PartialEq)]
pub struct MovePlan {
    pub(super) transition: Kind,
    pub(super) kind: MoveKind,
    pub(super) manner: Manner,
    /// Mirrored, like every other place here but `ends`.
    pub(super) site: Site,
    /// -1 if the rider is on the seat's right.
    pub(super) sign: f32,
    /// How far left of the marker the mount's side is.
    pub(super) side: f32,
    /// How far left of the marker the rider sits in the doorway. 0 needs no scoot.
    pub(super) inset: f32,
    /// Where the rider stands next to the seat.
    pub(super) stand: Spot,
    /// On the ground at the mount's edge, facing the way in which the seat is left.
    pub(super) edge: Spot,
    pub(super) door: Door,
    /// When the door starts to open, and to shut.
    pub(super) door_times: [f32; 2],
    /// The seat is below the place from which it is entered.
    pub(super) is_hatch: bool,
    pub(super) stages: Vec<(Stage, Span)>,
    pub(super) path: Curve<4>,
    /// The first and last places of the feet frame, in the level frame.
    pub(super) ends: [Rigid; 2],
    /// Stage times run from 0 to this.
    pub(super) length: f32,
    duration: f32,
}

impl MovePlan {
    /// `site` has been through [`Site::check`], and `time_scale` is positive.
    pub fn new(spec: &TransitionSpec, site: Site, time_scale: f32) -> Self {
        Self::in_manner(spec, site, time_scale, Manner::Usual)
    }

    pub(super) fn in_manner(
        spec: &TransitionSpec,
        mut site: Site,
        time_scale: f32,
        manner: Manner,
    ) -> Self {
        let transition = spec.route.kind();
        let level_from_seat = site.seat_from_level.inverse();
        let [start, from, to] =
            [spec.start, spec.from, spec.to].map(|place| level_from_seat * place);
        let outside = match transition {
            Kind::Exit => site.door_to(to.position),
            Kind::Enter | Kind::Shuffle => from.position,
        };
        site.cut_aisle();
        let mut inner = site.waypoints.last().copied().unwrap_or(outside);
        let kind = site.choose(inner);
        let sign = if inner.x > 0.0 { -1.0 } else { 1.0 };
        if sign < 0.0 {
            site.mirror();
            inner.x = -inner.x;
        }
        let spot = |place: Rigid| {
            Spot::new(place.position, heading(place.rotation * Vec3::NEG_Z)).mirrored(sign)
        };
        let mut plan = Self {
            transition,
            kind,
            manner,
            site,
            sign,
            side: 0.0,
            inset: 0.0,
            stand: Spot::default(),
            edge: Spot::default(),
            door: Door::usual(0.45),
            door_times: [0.0, f32::INFINITY],
            is_hatch: false,
            stages: Vec::new(),
            path: Curve::starting_at(spot(start)),
            ends: [start, to],
            length: 0.0,
            duration: 0.0,
        };
        let (approach, drafts) = match transition {
            Kind::Enter => plan.get_in(inner, spot(start), spot(from), spot(to)),
            Kind::Exit => {
                let get_out = match manner {
                    Manner::Bail => Self::bail_out,
                    Manner::Displaced(_) => Self::get_dragged,
                    Manner::Usual | Manner::Displace => Self::get_out,
                };
                (None, get_out(&mut plan, inner, spot(start), spot(to)))
            }
            Kind::Shuffle => {
                let seconds = 0.6 + 0.8 * inner.with_y(0.0).length();
                (
                    None,
                    vec![Draft::Other(Stage::Scoot, seconds.max(0.85), spot(to))],
                )
            }
        };
        let wanted = spec
            .server_timing
            .map(|server| server.duration / time_scale);
        plan.lay_out(approach, drafts, wanted);
        plan.duration = plan.length * time_scale;
        plan.door.swing_time /= time_scale;
        plan.door_times = plan.time_door();
        plan
    }

    /// What carries a point of the shut door to where the move's events have it at `time`.
    pub(super) fn door_motion(&self, time: f32) -> Rigid {
        let [opened, shut] = self
            .door_times
            .map(|from| ((time - from) / self.door.seconds()).clamp(0.0, 1.0));
        self.door.motion(opened - shut)
    }

    pub fn kind(&self) -> MoveKind {
        self.kind
    }

    /// What the rider does, in a word or two.
    pub fn name(&self) -> &'static str {
        match self.kind {
            _ if self.transition == Kind::Shuffle => "shuffle",
            _ if self.manner == Manner::Bail => "bail",
            MoveKind::SitDown => "sit down",
            MoveKind::StepIn => "step in",
            MoveKind::Climb => "climb",
            MoveKind::LegOver => "leg over",
            MoveKind::Stirrup => "stirrup",
            MoveKind::StepUp => "step up",
        }
    }

    /// The share of the time in which the pose is handed to or from a seat's.
    pub fn handover_share(&self) -> f32 {
        HANDOVER / self.length
    }

    pub(super) fn seat_from_level(&self) -> Rigid {
        self.site.seat_from_level
    }

    /// Whether this is the move of an occupant who is pulled out.
    pub fn is_displaced(&self) -> bool {
        matches!(self.manner, Manner::Displaced(_))
    }

    pub(super) fn in_seat_frame(&self, spot: Spot) -> Rigid {
        let Spot { at, yaw } = spot.mirrored(self.sign);
        self.site.seat_from_level * Rigid::new(at, Quat::from_rotation_y(yaw))
    }

    /// A stage's time on the transition's clock.
    pub(super) fn seconds_at(&self, time: f32) -> f32 {
        time / self.length * self.duration
    }

    pub(super) fn span_of(&self, wanted: Stage) -> Option<Span> {
        self.stages
            .iter()
            .find(|(stage, _)| *stage == wanted)
            .map(|(_, span)| *span)
    }

    pub fn timeline(&self) -> Timeline {
        let event = |tag: &crate::tag::Tag, time: f32| Notify {
            tag: tag.clone(),
            time: self.seconds_at(time),
            end: None,
            is_method_key: false,
        };
        let seat = self.span_of(Stage::Seat).unwrap_or(Span(0.0, self.length));
        let crossing = match self.transition {
            Kind::Enter => seat
                .at(0.65)
                .max(self.occupant_end() + 0.1)
                .min(self.length),
            Kind::Exit => self.length,
            Kind::Shuffle => seat.at(0.5),
        };
        let tags = [&builtin::EVENT_DOOR_OPEN, &builtin::EVENT_DOOR_CLOSE];
        let timed = tags.into_iter().zip(self.door_times);
        let events: Vec<_> = timed
            .filter(|(_, time)| *time > 0.0 && time.is_finite())
            .map(|(tag, time)| event(tag, time))
            .collect();
        Timeline::with_events(
            self.transition,
            self.duration,
            &events,
            crossing / self.length,
        )
    }

    pub(super) fn level_from_feet(&self, progress: f32) -> Rigid {
        let time = progress * self.length;
        let spot = self.path.spot(time).mirrored(self.sign);
        // The path has only headings, so the tilt of each end is blended across the seat's stage.
        let [from, to] = self.ends.map(tilt);
        let span = self
            .span_of(Stage::Seat)
            .unwrap_or(Span(0.0, self.length))
            .part(0.15, 0.85);
        let tilt = from.slerp(to, smoothstep((time - span.0) / span.seconds()));
        Rigid::new(
            spot.at,
            (tilt * Quat::from_rotation_y(spot.yaw)).normalize(),
        )
    }

    /// Where the rider's feet frame is when `progress`, from 0 to 1, of the time has gone by.
    pub fn seat_from_feet(&self, progress: f32) -> Rigid {
        self.site.seat_from_level * self.level_from_feet(progress)
    }
}

/// What is left of a rotation without its heading.
pub(super) fn tilt(place: Rigid) -> Quat {
    place.rotation * Quat::from_rotation_y(-heading(place.rotation * Vec3::NEG_Z))
}
