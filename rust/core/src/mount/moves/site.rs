//! What a move knows of the seat and the mount, and the choice of move that follows from it.

use glam::Vec3;

use super::Door;
use crate::mount::exits::Bounds;
use crate::rigid::Rigid;

/// The numbers are the `MOVE_` constants that scripts see, and never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveKind {
    SitDown = 1,
    StepIn = 2,
    Climb = 3,
    LegOver = 4,
    Stirrup = 5,
    StepUp = 6,
}

impl MoveKind {
    pub const ALL: [Self; 6] = [
        Self::SitDown,
        Self::StepIn,
        Self::Climb,
        Self::LegOver,
        Self::Stirrup,
        Self::StepUp,
    ];
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Seating {
    #[default]
    Sitting,
    Astride,
    Standing,
}

/// A setting that a move has ignored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    StepOutOfReach,
    HandleOutOfReach,
    WaypointTooFar,
}

/// Places are in the level frame. Nothing here depends on the rider's rig.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Site {
    pub seat_from_level: Rigid,
    /// `None` is automatic.
    pub kind: Option<MoveKind>,
    pub seating: Seating,
    /// The marker is where the hips go, and not on the floor.
    pub marks_hips: bool,
    /// The box around the mount's shapes, if it has any.
    pub bounds: Option<Bounds>,
    /// The entry point, if it is a node.
    pub entry: Option<Vec3>,
    pub has_door: bool,
    /// Without it, a door is taken to be like a car's.
    pub door: Option<Door>,
    /// With the door shut.
    pub handle: Option<Vec3>,
    /// The handle moves with the door, so it is no hold for climbing.
    pub is_handle_on_door: bool,
    pub step: Option<Vec3>,
    pub waypoints: Vec<Vec3>,
}

impl Site {
    /// The level frame in the seat's, for a rider who stands as `seat_from_feet` says.
    pub fn level_frame(seat_from_feet: Rigid) -> Rigid {
        Rigid::IDENTITY.upright((seat_from_feet.rotation * Vec3::Y).normalize_or(Vec3::Y))
    }

    /// How far above their floor an adult's hips are in this seat.
    fn seated_height(&self) -> f32 {
        match self.seating {
            Seating::Sitting => 0.52,
            Seating::Astride => 0.75,
            Seating::Standing => 0.92,
        }
    }

    /// Where an adult's hips would be.
    pub(super) fn hips_level(&self) -> f32 {
        if self.marks_hips {
            0.0
        } else {
            self.seated_height()
        }
    }

    /// Where an adult's soles would be.
    pub(super) fn floor_level(&self) -> f32 {
        self.hips_level() - self.seated_height()
    }

    pub(super) fn has_roof(&self) -> bool {
        self.roof().is_some()
    }

    pub(super) fn roof(&self) -> Option<f32> {
        let top = self.bounds.map(|bounds| bounds.max.y);
        top.filter(|top| *top > self.hips_level() + 0.65)
    }

    /// The move for a rider who stands at `entry`.
    pub(super) fn choose(&self, entry: Vec3) -> MoveKind {
        let height = self.hips_level() - entry.y;
        let is_beside = entry.x.abs() >= entry.z.abs() || (self.has_door && entry.x.abs() > 0.7);
        let is_open_in_front =
            self.bounds.is_some_and(|bounds| bounds.min.z > -0.6) && !self.has_roof();
        self.kind.unwrap_or(match self.seating {
            Seating::Standing => MoveKind::StepUp,
            Seating::Astride if height > 1.15 => MoveKind::Stirrup,
            Seating::Astride => MoveKind::LegOver,
            Seating::Sitting if height < 0.1 => MoveKind::Climb,
            Seating::Sitting if !is_beside => MoveKind::SitDown,
            Seating::Sitting if height > 1.15 || self.deck(entry).is_some() => MoveKind::Climb,
            Seating::Sitting if is_open_in_front && !self.has_door => MoveKind::SitDown,
            Seating::Sitting => MoveKind::StepIn,
        })
    }

    /// The height of the top of a wide hull that has no door, so that its seat is under a hatch.
    pub(super) fn deck(&self, entry: Vec3) -> Option<f32> {
        let bounds = self.bounds.filter(|_| !self.has_door && !self.has_roof())?;
        let width = if entry.x < 0.0 {
            -bounds.min.x
        } else {
            bounds.max.x
        };
        let is_high = bounds.max.y > self.hips_level() && bounds.max.y - entry.y > 1.1;
        (width > 0.9 && is_high && self.waypoints.is_empty()).then_some(bounds.max.y)
    }

    /// The place by the door that a get-out passes on its way to `exit`, or else `exit` itself.
    pub fn door_to(&self, exit: Vec3) -> Vec3 {
        let door = self.entry.map(|entry| entry.with_y(exit.y));
        door.filter(|door| door.distance(exit) > 0.35)
            .unwrap_or(exit)
    }

    /// Ends the waypoints where they pass the seat, so that one aisle serves every row.
    pub(super) fn cut_aisle(&mut self) {
        let Some(&last) = self.waypoints.last() else {
            return;
        };
        let across = |point: Vec3| point.with_y(0.0).length();
        let passes = self.waypoints.windows(2).enumerate().map(|(at, pair)| {
            let along = (pair[1] - pair[0]).with_y(0.0);
            let share = -pair[0].dot(along) / along.length_squared().max(1e-6);
            (at, pair[0].lerp(pair[1], share.clamp(0.0, 1.0)))
        });
        let nearest = passes
            .filter(|(_, point)| {
                (point.y - last.y).abs() < 0.3 && across(*point) < across(last) - 0.1
            })
            .min_by(|(_, one), (_, other)| across(*one).total_cmp(&across(*other)));
        if let Some((at, point)) = nearest {
            self.waypoints.truncate(at + 1);
            self.waypoints.push(point);
        }
    }

    /// Drops the settings that make no sense for a rider at `entry`.
    pub fn check(&mut self, entry: Vec3) -> Vec<Fault> {
        let is_within = |point: Vec3, across: f32, heights: std::ops::Range<f32>| {
            (point - entry).with_y(0.0).length() < across && heights.contains(&(point.y - entry.y))
        };
        let mut faults = Vec::new();
        self.entry.take_if(|entry| !entry.is_finite());
        self.door.take_if(|door| !door.is_finite());
        if self
            .step
            .take_if(|step| !is_within(*step, 1.3, 0.0..1.5))
            .is_some()
        {
            faults.push(Fault::StepOutOfReach);
        }
        if self
            .handle
            .take_if(|handle| !is_within(*handle, 1.5, 0.0..2.8))
            .is_some()
        {
            faults.push(Fault::HandleOutOfReach);
        }
        let count = self.waypoints.len();
        self.waypoints
            .retain(|point| is_within(*point, 50.0, -50.0..50.0));
        if self.waypoints.len() < count {
            faults.push(Fault::WaypointTooFar);
        }
        faults
    }

    /// The same site, seen from the seat's other side.
    pub(super) fn mirror(&mut self) {
        let points = self
            .waypoints
            .iter_mut()
            .chain(&mut self.entry)
            .chain(&mut self.handle)
            .chain(&mut self.step);
        points.for_each(|point| point.x = -point.x);
        self.door.iter_mut().for_each(Door::mirror);
        if let Some(Bounds { min, max }) = &mut self.bounds {
            (min.x, max.x) = (-max.x, -min.x);
        }
    }
}
