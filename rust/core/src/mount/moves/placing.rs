//! Where a rider stands next to the seat, and the way there.

use std::f32::consts::FRAC_PI_2;

use glam::Vec3;

use super::curve::{Spot, heading};
use super::tracks::Build;
use super::{Door, MoveKind, MovePlan, Seating, route};
use crate::mount::Kind;
use crate::mount::exits::Bounds;
use crate::rigid::smoothstep;

/// The deepest that a seat can lie inside a door and be sat on with no scoot, in metres.
const DOORWAY: f32 = 0.6;

impl MovePlan {
    /// Settles where the rider stands next to the seat, and gives the points that lead there from
    /// the entry point.
    pub(super) fn place(&mut self, entry: Vec3, inner: Vec3) -> Vec<Vec3> {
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
            // From an aisle, the seat is entered by the gap before it.
            MoveKind::StepIn if self.is_remote() => (
                -self.side - 0.25,
                -0.25,
                if self.is_get_in() { -0.45 } else { 0.5 },
            ),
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

    /// A motorcycle's rider may have a sitting posture, and still a leg on each side.
    pub(super) fn is_astride(&self) -> bool {
        self.site.seating == Seating::Astride
            || matches!(self.kind, MoveKind::LegOver | MoveKind::Stirrup)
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
    pub(super) fn by_handle(&self) -> Spot {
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
}
