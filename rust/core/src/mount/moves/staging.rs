//! Which stages a get-in or a get-out has, and how long each takes.

use glam::Vec3;

use super::curve::{Span, Spot, heading, near};
use super::plan::{Manner, MovePlan, Stage};
use super::route::{self, Walk};
use super::{HANDOVER, MoveKind};
use crate::mount::Kind;

/// A move from an entry point beside the seat is hurried to take no longer than this, in seconds.
const LONGEST: f32 = 2.95;
/// However far a stage goes, it takes no longer than this, which bounds the keys that it needs.
const LONGEST_STAGE: f32 = 120.0;
/// A rider who is further than this from the entry point walks to it, in metres.
const AT_ENTRY: f32 = 0.3;

/// A stage that has no place on the clock yet: with its seconds, and where it ends.
pub(super) enum Draft {
    Walk(Walk),
    Other(Stage, f32, Spot),
}

impl MovePlan {
    fn seat_seconds(&self) -> f32 {
        match (self.kind, self.transition) {
            (_, Kind::Enter) if self.is_hatch => 2.0,
            _ if self.is_hatch => 1.6,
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
    pub(super) fn get_in(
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
                (0.8 + 0.22 * turn).max(1.0),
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

    pub(super) fn time_door(&self) -> [f32; 2] {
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
                        0.58
                    })
                }),
            ],
        }
    }

    /// Gives each stage its time. Peers differ in where they saw the rider start, so it is the
    /// approach that takes up any difference from the server's `wanted` length.
    pub(super) fn lay_out(
        &mut self,
        approach: Option<Walk>,
        drafts: Vec<Draft>,
        wanted: Option<f32>,
    ) {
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
            let waits = length - total * pace;
            time = if waits.is_nan() {
                0.0
            } else {
                waits.clamp(0.0, 4.0 * LONGEST_STAGE)
            };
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
