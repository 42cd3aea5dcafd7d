//! Whether a rider's body fits along the way between two places.
//!
//! A standing shape would not fit past a desk or under a car's roof, where a rider stoops, and rays
//! alone pass between bars. So two rays look for walls, a ball as wide as the shoulders is swept at
//! chest height, and a plank half as wide is swept at the height of the knees.

use glam::{Mat3, Quat, Vec3};
use godot::classes::{BoxShape3D, CapsuleShape3D, Shape3D};
use godot::prelude::*;
use ride_and_wield_core::mount::exits::{self, Bounds};
use ride_and_wield_core::mount::{Phase, RiderId, SeatId};
use ride_and_wield_core::rigid::Rigid;

use super::rider_shape::RiderShape;
use super::space::{Hit, Part, Space, Walls};
use super::{entry_points, seat_index};
use crate::engine::convert::ToEngine;
use crate::mount::state::registry;
use crate::mount::state::world::read_world;

/// Heights, as shares of the rider's.
const KNEES: f32 = 0.3;
const WAIST: f32 = 0.5;
const CHEST: f32 = 0.7;
/// In a seat, a rider may duck to this share of those heights.
const DUCKED: f32 = 0.5;
/// A roof further than this above the feet, in metres, makes no cabin.
const MAX_CABIN_HEIGHT: f32 = 30.0;

/// `is_door` is true for one of the seat's own entry points, which leads through any hull.
#[derive(Clone, Copy, PartialEq)]
pub enum Stretch {
    OnFoot,
    In {
        is_door: bool,
    },
    /// From where the rider stands to the seat, by no entry point.
    StraightIn,
    Out {
        is_door: bool,
    },
}

/// Whether there is no [`obstacle`].
pub fn is_clear(space: &mut Space, from: Vec3, to: Vec3, stretch: Stretch) -> bool {
    obstacle(space, from, to, stretch).is_none()
}

/// What stops the rider. Both places are of the feet. Unless the stretch is on foot, `from` is the seat.
///
/// Other characters are no walls. Nor is the vehicle, unless one end is in a cabin of it.
pub fn obstacle(space: &mut Space, from: Vec3, to: Vec3, stretch: Stretch) -> Option<Hit> {
    let walls = match stretch {
        Stretch::OnFoot | Stretch::StraightIn => {
            cabin_at(space, from).or_else(|| cabin_at(space, to))
        }
        Stretch::In { is_door } | Stretch::Out { is_door } => {
            (!is_door).then(|| cabin_at(space, from)).flatten()
        }
    };
    let tall = space.up() * space.rider_shape().height;
    let mut probe = Probe {
        walls: walls.unwrap_or(Walls::Scenery),
        around_start: Vec::new(),
        space,
    };
    probe.around_start = probe
        .space
        .solids_at(from + tall * KNEES * DUCKED, probe.walls);
    if matches!(stretch, Stretch::In { .. } | Stretch::StraightIn) {
        // A rider may climb out of scenery that has buried the seat, but not into it.
        probe.around_start.retain(|hit| hit.part != Part::Scenery);
    }
    let mut in_posture =
        |posture: f32| probe.obstacle(|share| (from + tall * share * posture, to + tall * share));
    let upright = in_posture(1.0)?;
    if stretch != Stretch::OnFoot {
        in_posture(DUCKED)?;
    }
    Some(upright)
}

/// Someone who stays aboard and sits between the two places. A rider with no body passes anyone.
pub fn passenger_between(
    rider_shape: &RiderShape,
    seat: SeatId,
    from: Vec3,
    spot: Vec3,
) -> Option<RiderId> {
    let mount = registry::mount_of(seat).filter(|_| !rider_shape.shapes.is_empty())?;
    let (up, width) = (rider_shape.up(), 2.0 * rider_shape.radius);
    let flat = |point: Vec3| (point - from).reject_from_normalized(up);
    let in_the_way = |other: SeatId| {
        let passenger = read_world(|world| {
            world
                .occupant(other)
                .filter(|rider| world.state(*rider).phase() != Phase::Exiting)
        })?;
        let place = entry_points::seat_pose(&registry::seat_node(other)?)?.position;
        // Someone on another deck is in nobody's way.
        let is_level = (place - from).dot(up).abs() < WAIST * rider_shape.height;
        (is_level && exits::passes_through(Vec3::ZERO, flat(spot), flat(place), width))
            .then_some(passenger)
    };
    let bounds = Bounds::at(from)
        .union(Bounds::at(spot))
        .grown(width.max(WAIST * rider_shape.height));
    seat_index::seats_within(mount, bounds)
        .into_iter()
        .filter(|other| *other != seat)
        .find_map(in_the_way)
}

/// What holds in a rider who is under a roof of the vehicle and has room to stand on its floor.
fn cabin_at(space: &mut Space, feet: Vec3) -> Option<Walls> {
    let (up, RiderShape { height, radius, .. }) = (space.up(), space.rider_shape());
    let (start, aside) = (feet + up * *height * KNEES, up.any_orthonormal_pair());
    let mut vehicle_hit = |from: Vec3, way: Vec3| {
        space
            .cast(from, from + way, Walls::All)
            .filter(|hit| hit.part != Part::Scenery)
    };
    let roof = vehicle_hit(start, up * MAX_CABIN_HEIGHT)?;
    // The ray under the seat itself may find a chair.
    let has_headroom = [Vec3::ZERO, aside.0, -aside.0, aside.1, -aside.1]
        .into_iter()
        .any(|side| {
            let floor = vehicle_hit(start + side * 2.0 * *radius, -up * *height);
            floor.is_some_and(|floor| (roof.position - floor.position).dot(up) >= *height)
        });
    // A car in a ferry's hold is still a car.
    has_headroom.then_some(if roof.part == Part::Mount {
        Walls::All
    } else {
        Walls::AllButMount
    })
}

struct Probe<'a, 'b> {
    space: &'a mut Space<'b>,
    walls: Walls,
    /// The solid shapes that the way starts inside, such as the seat's own chair.
    around_start: Vec<Hit>,
}

impl Probe<'_, '_> {
    /// `line` gives the two ends of the way at a share of the rider's height.
    fn obstacle(&mut self, line: impl Fn(f32) -> (Vec3, Vec3)) -> Option<Hit> {
        let rider = self.space.rider_shape();
        // A little narrower than the rider, who may stand against a wall. With no body, the size is only a guess.
        let share = if rider.shapes.is_empty() { 0.5 } else { 0.9 };
        let radius = (share * rider.radius).min(0.25 * rider.height);
        self.cast(line(KNEES))
            .or_else(|| self.cast(line(CHEST)))
            .or_else(|| self.sweep(line(KNEES), radius / 2.0, plank))
            .or_else(|| {
                self.sweep(line(CHEST), radius, ball)?;
                self.sweep(line(WAIST), radius, ball)
            })
    }

    /// Both ways, since a trimesh stops a ray from one side only.
    fn cast(&mut self, (from, to): (Vec3, Vec3)) -> Option<Hit> {
        [(from, to), (to, from)].into_iter().find_map(|(from, to)| {
            let hit = self.space.cast(from, to, self.walls);
            hit.filter(|hit| self.blocks(hit))
        })
    }

    /// The swept shape lies between the two ends, so that it misses a wall just behind either.
    fn sweep(
        &mut self,
        (from, to): (Vec3, Vec3),
        radius: f32,
        shape: fn(f32, f32) -> Gd<Shape3D>,
    ) -> Option<Hit> {
        let length = from.distance(to);
        let radius = radius.min(length / 2.0);
        if !(length.is_finite() && radius > 0.01) {
            return None;
        }
        let along = (to - from) / length;
        let across = along
            .cross(self.space.up())
            .try_normalize()
            .unwrap_or_else(|| along.any_orthonormal_vector());
        let rotation =
            Quat::from_mat3(&Mat3::from_cols(across, along, across.cross(along))).normalize();
        let place = Rigid::new(from.midpoint(to), rotation).to_engine();
        let hits = self
            .space
            .overlaps(&shape(radius, length), place, self.walls);
        hits.into_iter().find(|hit| self.blocks(hit))
    }

    fn blocks(&self, hit: &Hit) -> bool {
        !self
            .around_start
            .iter()
            .any(|solid| (solid.body, solid.shape) == (hit.body, hit.shape))
    }
}

fn ball(radius: f32, length: f32) -> Gd<Shape3D> {
    let mut capsule = CapsuleShape3D::new_gd();
    capsule.set_radius(radius);
    capsule.set_height(length);
    capsule.upcast()
}

fn plank(radius: f32, length: f32) -> Gd<Shape3D> {
    let mut plank = BoxShape3D::new_gd();
    plank.set_size(Vector3::new(2.0 * radius, length - radius, 0.02));
    plank.upcast()
}
