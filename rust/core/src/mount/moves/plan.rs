//! The stages of a move and their times, which are the same for every rig.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3};

use super::curve::{Curve, Span, Spot, heading, near};
use super::route::{self, Walk};
use super::tracks::Build;
use super::{Door, HANDOVER, MoveKind, Site};
use crate::mount::exits::Bounds;
use crate::mount::{Kind, Notify, Timeline, TransitionSpec};
use crate::rigid::{Rigid, smoothstep};
use crate::tag::builtin;

/// A move from an entry point beside the seat is hurried to take no longer than this, in seconds.
const LONGEST: f32 = 2.95;
/// However far a stage goes, it takes no longer than this, which bounds the keys that it needs.
const LONGEST_STAGE: f32 = 120.0;
/// A rider who is further than this from the entry point walks to it, in metres.
const AT_ENTRY: f32 = 0.3;
/// The deepest that a seat can lie inside a door and be sat on with no scoot, in metres.
const DOORWAY: f32 = 0.6;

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

pub(super) enum Draft {
    Walk(Walk),
    Other(Stage, f32, Spot),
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

    /// Settles where the rider stands next to the seat, and gives the points that lead there from
    /// the entry point.
    fn place(&mut self, entry: Vec3, inner: Vec3) -> Vec<Vec3> {
        let site = &self.site;
        let is_cabin = matches!(self.kind, MoveKind::StepIn | MoveKind::Climb);
        let deck = site.deck(entry).filter(|_| self.kind == MoveKind::Climb);
        let level = match self.kind {
            MoveKind::StepUp => site.floor_level(),
            MoveKind::SitDown if site.floor_level() - inner.y > 0.3 => site.floor_level(),
            _ => deck.unwrap_or(inner.y),
        };
        self.is_hatch = is_cabin && level > site.hips_level() - 0.1;
        let (usual, widest) = match self.kind {
            MoveKind::LegOver => (0.2, 0.3),
            MoveKind::Stirrup => (0.33, 0.5),
            _ => (0.45, (-inner.x - 0.3).max(0.3)),
        };
        let shapes = site.bounds.filter(|_| site.waypoints.is_empty());
        self.side = shapes
            .map_or(usual, |bounds| -bounds.min.x)
            .min(widest)
            .max(0.15);
        if is_cabin && !self.is_hatch && self.side > DOORWAY {
            self.inset = self.side - 0.45;
        }
        let step = site.step.filter(|_| site.waypoints.is_empty());
        let (x, z, yaw) = match self.kind {
            _ if self.is_hatch => (-0.5, 0.0, -0.9),
            MoveKind::SitDown => (0.0, -0.45, 0.0),
            MoveKind::StepUp => (0.0, 0.0, 0.0),
            MoveKind::StepIn if self.transition == Kind::Exit => (-self.side - 0.4, 0.04, 0.7),
            MoveKind::StepIn => (-self.side - 0.22, 0.0, -0.45),
            MoveKind::Climb => (
                -self.side - 0.42,
                step.map_or(-0.12, |step| step.z + 0.18),
                -FRAC_PI_2 + 0.15,
            ),
            MoveKind::LegOver => (-self.side - 0.2, 0.08, -0.65),
            MoveKind::Stirrup => (-self.side - 0.4, 0.05, -1.25),
        };
        self.stand = Spot::new(Vec3::new(x, level, z), yaw);
        self.door = site.door.unwrap_or(Door::usual(self.side));
        self.edge = match self.kind {
            MoveKind::SitDown => Spot::new(Vec3::new(0.0, inner.y, -0.3), 0.0),
            MoveKind::StepUp => {
                let (toward, across) = inner.with_y(0.0).normalize_and_length();
                let at = toward * (across - 0.5).clamp(0.0, 0.6);
                Spot::new(at.with_y(inner.y), heading(toward))
            }
            _ => Spot::new(Vec3::new(-self.side, level, 0.0), FRAC_PI_2),
        };
        self.way_in(entry, inner)
    }

    /// The seat is at the end of an aisle or under a hatch, so there is no leaving it in one go.
    pub(super) fn is_remote(&self) -> bool {
        self.is_hatch || !self.site.waypoints.is_empty()
    }

    pub(super) fn is_get_in(&self) -> bool {
        self.transition == Kind::Enter
    }

    fn is_cabin(&self) -> bool {
        matches!(self.kind, MoveKind::StepIn | MoveKind::Climb) && !self.is_hatch
    }

    /// The door is beside the seat, and is worked on the way in and out.
    pub(super) fn is_by_door(&self) -> bool {
        self.site.has_door && self.is_cabin() && !self.is_remote()
    }

    /// A mount's shapes often leave its roof out, so a door is taken to mean that there is one.
    pub(super) fn has_ceiling(&self) -> bool {
        let is_covered =
            self.kind == MoveKind::StepIn || self.site.has_door || self.site.has_roof();
        self.is_cabin() && is_covered && self.transition != Kind::Shuffle
    }

    /// Where a rider stands to open or shut the door.
    fn by_handle(&self) -> Spot {
        Spot::new(Vec3::new(-self.side - 0.52, self.stand.at.y, 0.33), -0.95)
    }

    /// The same plan with the place next to the seat moved to suit one rig: a stout one stands
    /// further off, and a short one faces the footwell.
    pub(super) fn fitted(&self, build: &Build) -> Self {
        let (mut plan, stand) = (self.clone(), self.stand);
        if !self.is_cabin() && self.kind != MoveKind::SitDown {
            return plan;
        }
        let room = self.edge.at.distance(
            stand
                .at
                .with_z(stand.at.z * f32::from(self.kind == MoveKind::SitDown)),
        );
        // A cabin that is climbed into has its floor or its side level with a short rider's head.
        let radius = if self.kind == MoveKind::Climb {
            build.head
        } else {
            0.0
        }
        .max(build.girth);
        let mut shift = self
            .edge
            .offset(0.0, 0.0, -(radius + 0.02 - room).clamp(0.0, 0.4))
            - self.edge.at;
        let mut turn = 0.0;
        if build.is_short() && self.is_cabin() && !self.is_remote() && self.kind == MoveKind::StepIn
        {
            shift.z = -0.08 - stand.at.z;
            turn = if self.is_get_in() { -0.6 } else { 0.3 };
        }
        let moved = |spot: Spot| {
            let share = 1.0 - smoothstep(spot.at.distance(stand.at) / 0.35);
            Spot::new(spot.at + shift * share, spot.yaw + turn * share)
        };
        plan.path.bend(moved);
        plan.stand = moved(stand);
        plan
    }

    /// The points that lead from `entry`, by the waypoints and `inner`, to the place next to the seat.
    pub(super) fn way_in(&self, entry: Vec3, inner: Vec3) -> Vec<Vec3> {
        let site = &self.site;
        let shapes = site.bounds.filter(|_| site.waypoints.is_empty());
        let (mut way, stand, level) = (vec![entry], self.stand.at, self.stand.at.y);
        way.extend(&site.waypoints);
        if (level - inner.y).abs() > 0.12 {
            // The edge is where the mount's box begins or, failing that, a pace from the place.
            let (toward, across) = (stand - inner).with_y(0.0).normalize_and_length();
            let enters = shapes.map(|bounds| route::overlap(bounds, inner, stand).0 * across);
            let edge = enters
                .filter(|edge| *edge > 0.05 && *edge < across)
                .unwrap_or((across - 0.45).min(0.6));
            way.extend((edge > 0.7).then_some(inner + toward * (edge - 0.38)));
            way.push((inner + toward * (edge + 0.25).min(across)).with_y(level));
        }
        way.extend(self.corners(way.last().copied().unwrap_or(inner), stand));
        way.push(stand);
        way
    }

    /// The corners to pass between two places next to the seat.
    pub(super) fn corners(&self, from: Vec3, to: Vec3) -> Vec<Vec3> {
        let shapes = self.site.bounds.filter(|_| self.site.waypoints.is_empty());
        let level = self.stand.at.y;
        let chair = Bounds {
            min: Vec3::new(-0.2, level, -0.15),
            max: Vec3::new(0.2, level + 1.0, 0.2),
        };
        let obstacle = match self.kind {
            MoveKind::StepUp => None,
            MoveKind::SitDown => Some(shapes.filter(|bounds| bounds.min.z > -0.6).unwrap_or(chair)),
            _ => shapes,
        };
        obstacle.map_or(Vec::new(), |bounds| route::around(bounds, from, to))
    }

    fn seat_seconds(&self) -> f32 {
        match (self.kind, self.transition) {
            _ if self.is_hatch => 1.45,
            (MoveKind::SitDown, Kind::Exit) => 1.1,
            (MoveKind::SitDown, _) => 1.3,
            (MoveKind::StepIn, _) => 1.45,
            (MoveKind::Climb, _) => 1.95,
            (MoveKind::LegOver, _) => 1.9,
            (MoveKind::Stirrup, _) => 2.45,
            (MoveKind::StepUp, _) => 0.35,
        }
    }

    fn scoot(&self, to: Spot) -> Option<Draft> {
        (self.inset > 0.0).then_some(Draft::Other(Stage::Scoot, 0.4 + 0.7 * self.inset, to))
    }

    /// The walk to the entry point, if there is one, and the stages from there.
    fn get_in(
        &mut self,
        inner: Vec3,
        start: Spot,
        entry: Spot,
        seat: Spot,
    ) -> (Option<Walk>, Vec<Draft>) {
        let mut way = self.place(entry.at, inner);
        let is_away = start.at.distance(entry.at) > AT_ENTRY;
        let next = way.get(1).copied().unwrap_or(entry.at);
        let mut yaw = start.yaw;
        let approach = is_away.then(|| {
            let corners = self
                .site
                .bounds
                .into_iter()
                .flat_map(|bounds| route::around(bounds, start.at, entry.at));
            yaw = if self.site.has_door {
                entry.yaw
            } else {
                near(heading(next - entry.at), self.stand.yaw).midpoint(self.stand.yaw)
            };
            Walk {
                way: [start.at]
                    .into_iter()
                    .chain(corners)
                    .chain([entry.at])
                    .collect(),
                yaws: [start.yaw, yaw],
                least: 0.0,
            }
        });
        way[0] = if is_away { entry.at } else { start.at };
        let mut drafts = Vec::new();
        let is_by_door = self.is_by_door() && (way[0].y - self.stand.at.y).abs() < 0.12;
        if is_by_door {
            let (mut here, by_handle) = (way[0], self.by_handle());
            let is_turned = (near(yaw, by_handle.yaw) - by_handle.yaw).abs() > 1.4;
            if is_turned || here.distance(by_handle.at) > 0.55 {
                let there = [
                    vec![here],
                    self.corners(here, by_handle.at),
                    vec![by_handle.at],
                ];
                travel(&there.concat(), [yaw, by_handle.yaw], &mut drafts);
                here = by_handle.at;
            }
            let to = if self.manner == Manner::Displace {
                self.grab_spot()
            } else {
                self.stand
            };
            let seconds = 0.5 + 0.4 * here.distance(by_handle.at) + self.door_wait();
            drafts.push(Draft::Other(Stage::Doorway, seconds - 0.1, to));
            (way, yaw) = (vec![to.at], to.yaw);
        } else if self.site.has_door {
            // A rider who faces away turns far enough to see the door.
            let facing = near(
                heading(self.site.handle.unwrap_or(Vec3::ZERO) - way[0]),
                yaw,
            );
            if (facing - yaw).abs() > 1.65 {
                let yaws = [yaw, facing + 0.6 * (yaw - facing).signum()];
                drafts.push(Draft::Walk(Walk {
                    way: vec![way[0]],
                    yaws,
                    least: 0.0,
                }));
                yaw = yaws[1];
            }
            drafts.push(Draft::Other(Stage::OpenDoor, 0.62, Spot::new(way[0], yaw)));
        }
        if self.manner == Manner::Displace {
            (way, yaw) = self.haul_out(way, yaw, &mut drafts);
        }
        if way.len() > 1 {
            travel(&way, [yaw, self.stand.yaw], &mut drafts);
        }
        let doorway = Spot::new(seat.at - Vec3::X * self.inset, seat.yaw);
        drafts.push(Draft::Other(Stage::Seat, self.seat_seconds(), doorway));
        drafts.extend(self.scoot(seat));
        if self.is_by_door() && self.inset == 0.0 {
            drafts.push(Draft::Other(Stage::ShutDoor, 0.5, seat));
        }
        (approach, drafts)
    }

    pub(super) fn get_out(&mut self, inner: Vec3, seat: Spot, exit: Spot) -> Vec<Draft> {
        let door = self.site.door_to(exit.at);
        let mut way = self.place(door, inner);
        way.reverse();
        way.extend((door != exit.at).then_some(exit.at));
        let mut drafts =
            Vec::from_iter(self.scoot(Spot::new(seat.at - Vec3::X * self.inset, seat.yaw)));
        if self.is_by_door() && self.inset == 0.0 {
            drafts.push(Draft::Other(Stage::OpenDoor, 0.42, seat));
        }
        drafts.push(Draft::Other(Stage::Seat, self.seat_seconds(), self.stand));
        let by_handle = self.by_handle();
        let faces_door = (near(exit.yaw, by_handle.yaw) - by_handle.yaw).abs() < 1.1;
        if self.is_by_door() && faces_door && exit.at.distance(by_handle.at) < 0.55 {
            let turn = (near(exit.yaw, self.stand.yaw) - self.stand.yaw).abs();
            drafts.push(Draft::Other(
                Stage::Doorway,
                (0.72 + 0.22 * turn).max(0.9),
                exit,
            ));
        } else {
            travel(&way, [self.stand.yaw, exit.yaw], &mut drafts);
            // The feet need time to close up, however near the exit spot is.
            if let Some(Draft::Walk(walk)) = drafts.last_mut() {
                walk.least = 0.45;
            }
        }
        drafts
    }

    /// From the pull on the handle until the rider is in the doorway, in seconds.
    fn door_wait(&self) -> f32 {
        0.3 + 0.6 * self.door.seconds()
    }

    fn time_door(&self) -> [f32; 2] {
        let (doorway, opening) = (self.span_of(Stage::Doorway), self.span_of(Stage::OpenDoor));
        let share = if self.manner == Manner::Bail {
            0.3
        } else {
            0.6
        };
        let opens = opening.map_or(0.0, |span| span.at(share));
        let never = f32::INFINITY;
        match (self.transition, self.manner) {
            (Kind::Enter, _) => [
                doorway.map_or(opens, |span| (span.1 - self.door_wait()).max(span.at(0.4))),
                self.span_of(Stage::ShutDoor)
                    .map_or(never, |span| span.0 - 0.04),
            ],
            (_, Manner::Displaced(_)) => {
                [self.span_of(Stage::Wait).map_or(0.0, |span| span.1), never]
            }
            _ => [
                opens,
                doorway.map_or(never, |span| {
                    span.at(if self.kind == MoveKind::Climb {
                        0.5
                    } else {
                        0.64
                    })
                }),
            ],
        }
    }

    /// What carries a point of the shut door to where the move's events have it at `time`.
    pub(super) fn door_motion(&self, time: f32) -> Rigid {
        let [opened, shut] = self
            .door_times
            .map(|from| ((time - from) / self.door.seconds()).clamp(0.0, 1.0));
        self.door.motion(opened - shut)
    }

    /// Gives each stage its time. Peers differ in where they saw the rider start, so it is the
    /// approach that takes up any difference from the server's `wanted` length.
    fn lay_out(&mut self, approach: Option<Walk>, drafts: Vec<Draft>, wanted: Option<f32>) {
        let haste = if self.manner == Manner::Displace {
            0.8
        } else {
            1.0
        };
        let seconds = |draft: &Draft| match draft {
            Draft::Other(Stage::Haul | Stage::Wait, seconds, _) => *seconds,
            Draft::Walk(walk) => haste * walk.seconds().min(LONGEST_STAGE),
            Draft::Other(_, seconds, _) => haste * seconds.min(LONGEST_STAGE),
        };
        let total: f32 = drafts.iter().map(seconds).sum();
        let least = match (self.is_hatch, self.is_remote()) {
            (true, _) => 0.9,
            (false, true) => 1.0,
            (false, false) => 0.72,
        };
        // The walk on from a door to an exit spot beyond it adds its own time.
        let exit = self.ends[1].position * Vec3::new(self.sign, 1.0, 1.0);
        let onward = match self.transition {
            Kind::Exit => self.site.door_to(exit).distance(exit) / 1.4,
            Kind::Enter | Kind::Shuffle => 0.0,
        };
        let pace = match self.manner {
            Manner::Usual => ((LONGEST + onward) / total)
                .max(least)
                .min(1.0)
                .max(0.85 / total),
            Manner::Bail if self.is_remote() => 0.65,
            Manner::Bail | Manner::Displace => 1.0,
            Manner::Displaced(_) => self.occupant_length() / total,
        };
        let own = approach
            .as_ref()
            .map_or(0.0, Walk::seconds)
            .min(LONGEST_STAGE);
        let lead = wanted.filter(|wanted| wanted.is_finite() && self.transition == Kind::Enter);
        let mut time = lead.map_or(own, |wanted| {
            (wanted - total * pace).min(LONGEST_STAGE).max(0.7 * own)
        });
        if let Manner::Displaced(length) = self.manner {
            time = (length - total * pace).max(0.0).min(4.0 * LONGEST_STAGE);
            self.stages.push((Stage::Wait, Span(0.0, time)));
        }
        if let Some(walk) = approach {
            walk.write(Span(0.0, time), &mut self.path);
            self.stages.push((Stage::Walk, Span(0.0, time)));
        }
        self.length = time + total * pace;
        for draft in drafts {
            let span = Span(time, time + seconds(&draft) * pace);
            time = span.1;
            let stage = match draft {
                Draft::Walk(walk) => {
                    walk.write(span, &mut self.path);
                    Stage::Walk
                }
                Draft::Other(stage, _, to) => {
                    // The feet frame is still while the pose is handed over.
                    let early = if self.transition == Kind::Enter {
                        0.0
                    } else {
                        HANDOVER
                    };
                    let late = self.length
                        - if self.transition == Kind::Exit {
                            0.0
                        } else {
                            HANDOVER
                        };
                    self.path.hold(span.0.max(early));
                    self.path.key_spot(span.1.min(late), to);
                    stage
                }
            };
            self.stages.push((stage, span));
        }
        self.path.smooth();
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

    /// Whether this is the move of a newcomer who pulls the occupant out.
    pub fn is_displacing(&self) -> bool {
        self.manner == Manner::Displace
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

/// Walks the level parts of a way, and scales the steep ones.
pub(super) fn travel(way: &[Vec3], [mut yaw, last_yaw]: [f32; 2], drafts: &mut Vec<Draft>) {
    let mut run = Vec::from_iter(way.first().copied());
    let walk = |run: Vec<Vec3>, yaws: [f32; 2], is_last: bool, drafts: &mut Vec<Draft>| {
        let is_far = run.windows(2).any(|pair| pair[0].distance(pair[1]) > 0.05);
        if is_last || is_far || (near(yaws[1], yaws[0]) - yaws[0]).abs() > 0.9 {
            drafts.push(Draft::Walk(Walk {
                way: run,
                yaws,
                least: 0.0,
            }));
        }
    };
    for pair in way.windows(2) {
        let (rise, across) = (pair[1].y - pair[0].y, (pair[1] - pair[0]).with_y(0.0));
        if rise.abs() < 0.12 || rise.abs() < 0.7 * (across.length() - 0.65) {
            run.push(pair[1]);
            continue;
        }
        // A long way down is climbed backwards, and so is a short one that ends facing the mount.
        let back = heading(-across);
        let ends_facing = way.len() <= 4 && (near(last_yaw, back) - back).abs() < 1.2;
        let is_backwards = rise < -0.65 || (rise < 0.0 && ends_facing);
        let toward = if is_backwards { -across } else { across };
        let facing = if across.length() > 0.05 {
            heading(toward)
        } else {
            heading(-pair[0])
        };
        walk(
            std::mem::replace(&mut run, vec![pair[1]]),
            [yaw, facing],
            false,
            drafts,
        );
        drafts.push(Draft::Other(
            Stage::Scale,
            0.8 + 0.97 * rise.abs(),
            Spot::new(pair[1], facing),
        ));
        yaw = facing;
    }
    walk(run, [yaw, last_yaw], true, drafts);
}
