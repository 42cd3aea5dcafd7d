//! Which entry points a rider on foot is offered, and what blocks the way in by one of them.

use std::cell::OnceCell;

use glam::Vec3;
use godot::prelude::*;
use ride_and_wield_core::mount::exit_choice::Ground;
use ride_and_wield_core::mount::{MountId, SeatId, exits};
use ride_and_wield_core::rigid::Rigid;
use ride_and_wield_core::tag::{Tag, builtin};

use super::clearance::{self, Stretch};
use super::colliders::{self, Vehicle};
use super::entry_points::{self, EntryPoint, Origin};
use super::floor::{self, Floor};
use super::rider_shape::RiderShape;
use super::space::{STEP, Space};
use crate::mount::state::registry;

/// This share of a second distance settles a tie between two equal ones.
const TIE_BREAK: f32 = 0.005;

/// For a rider aboard, a side counts as at least this many metres further away than the seat.
const SIDE_PENALTY: f32 = 0.1;

/// The way in is blocked, by this node if there is one to name.
pub struct Blocked(pub Option<Gd<Node>>);

/// A rider on foot near a mount.
pub struct Approach<'a> {
    rider_shape: &'a RiderShape,
    feet: Vec3,
    mount: MountId,
    is_on_mount: OnceCell<bool>,
    /// The rider will find its own way to the entry point, so the straight one need not be clear.
    pub walks: bool,
}

impl<'a> Approach<'a> {
    pub fn new(rider_shape: &'a RiderShape, feet: Vec3, mount: MountId) -> Self {
        Self {
            rider_shape,
            feet,
            mount,
            is_on_mount: OnceCell::new(),
            walks: false,
        }
    }

    /// Whether the rider stands on the mount's own floor. A roof above the seat is no floor.
    pub fn is_aboard(&self, seat: Vec3) -> bool {
        let is_on_mount = || {
            let floor = Floor::under(self.rider_shape, self.feet, floor::NEARBY);
            floor.and_then(|floor| registry::mount_around(floor.node.upcast())) == Some(self.mount)
        };
        (self.feet - seat).dot(self.rider_shape.up()) <= STEP
            && *self.is_on_mount.get_or_init(is_on_mount)
    }

    /// The index and the distance of each entry point on offer. The close ones are added to `points` if any is.
    pub fn offer(
        &self,
        world_from_seat: Rigid,
        points: &mut Vec<EntryPoint>,
        reach: f32,
    ) -> Vec<(usize, f32)> {
        let seat = world_from_seat.position;
        let distance = |point: &EntryPoint| {
            let place = point.world_from_feet.position;
            // Seats side by side share their assumed entries, and the nearer seat should win that tie.
            let is_shared = point.origin == Origin::Side;
            let detour = if is_shared { seat.distance(place) } else { 0.0 };
            place.distance(self.feet) + TIE_BREAK * detour
        };
        let mut offered: Vec<_> = points.iter().map(distance).enumerate().collect();
        let to_seat = seat.distance(self.feet);
        if !(entry_points::are_assumed(points) && to_seat <= reach) {
            return offered;
        }

        let distances = offered.iter().map(|(_, distance)| *distance);
        let last_side = distances.filter(|side| *side <= reach).reduce(f32::max);
        let is_behind = *self.side_of(world_from_seat) == *builtin::ENTRY_REAR;
        let is_aboard = self.is_aboard(seat);
        if is_aboard {
            // The sides lie outside the hull, so they rank after every way that stays on the deck.
            let last = (to_seat + SIDE_PENALTY).min(reach);
            offered
                .iter_mut()
                .for_each(|(_, side)| *side = side.max(last));
        }
        entry_points::add_close(points, world_from_seat, self.rider_shape.radius);
        for (index, point) in points.iter().enumerate().skip(offered.len()) {
            if is_aboard {
                offered.push((index, (to_seat + TIE_BREAK * distance(point)).min(reach)));
            } else if is_behind && point.tag == *builtin::ENTRY_REAR {
                // It ranks after both sides, so it serves only a seat that is hemmed in.
                offered.extend(last_side.map(|side| (index, side)));
            }
        }
        offered
    }

    /// Tests the way in by one of the seat's `points`. Of several obstacles, it gives the first that it met.
    pub fn check(&self, seat: SeatId, points: &[EntryPoint], index: usize) -> Result<(), Blocked> {
        let pose = registry::seat_node(seat).and_then(|node| entry_points::seat_pose(&node));
        let space = Space::around(self.rider_shape, Some(&Vehicle::of(self.mount)));
        let (space, world_from_seat) = space.zip(pose).ok_or(Blocked(None))?;
        let point = &points[index];
        if point.origin == Origin::Close
            && !self.is_aboard(world_from_seat.position)
            && self.covers(world_from_seat, point)
        {
            return Err(Blocked(None));
        }

        let mut way_in = WayIn {
            space,
            feet: self.feet,
            seat,
            seat_place: point.first_waypoint().unwrap_or(world_from_seat.position),
            origin: point.origin,
            walks: self.walks,
            is_only_door: point.origin == Origin::Authored
                && (point.has_aisle()
                    || points.iter().filter(|point| point.can_enter).count() == 1),
        };
        let door = point.world_from_feet.upright(self.rider_shape.up());
        let is_at_door = match point.origin {
            Origin::Close => point.tag == *self.side_of(world_from_seat),
            Origin::Authored | Origin::Side => self.stands_at(door.position),
        };
        way_in.by_door(door, world_from_seat).or_else(|blocked| {
            let is_clear = is_at_door && way_in.straight().is_ok();
            if is_clear { Ok(()) } else { Err(blocked) }
        })
    }

    fn side_of(&self, world_from_seat: Rigid) -> &'static Tag {
        exits::side_of(world_from_seat.inverse() * self.feet)
    }

    fn stands_at(&self, door: Vec3) -> bool {
        let (offset, up) = (door - self.feet, self.rider_shape.up());
        offset.reject_from_normalized(up).length() <= self.rider_shape.radius + exits::GAP
            && (-STEP..=floor::NEARBY).contains(&offset.dot(up))
    }

    /// Whether the mount reaches back as far as the point behind the seat, as a car does and a chair does not.
    fn covers(&self, world_from_seat: Rigid, point: &EntryPoint) -> bool {
        let behind = (world_from_seat.inverse() * point.world_from_feet.position).z;
        let actor = registry::mount_actor(self.mount).filter(|actor| actor.is_inside_tree());
        actor.is_none_or(|actor| colliders::bounds_in(world_from_seat, &actor).max.z >= behind)
    }
}

/// The way from a rider's feet to a seat, by one entry point.
struct WayIn<'a> {
    space: Space<'a>,
    feet: Vec3,
    seat: SeatId,
    /// The seat or, where an aisle leads to it, the start of that.
    seat_place: Vec3,
    origin: Origin,
    walks: bool,
    /// A seat's only door, or one with an aisle, is meant to be used, whoever sits nearer to it.
    is_only_door: bool,
}

impl WayIn<'_> {
    fn by_door(&mut self, door: Rigid, world_from_seat: Rigid) -> Result<(), Blocked> {
        let blocked = match self.stand(door) {
            Ok(place) => return self.via(place),
            Err(blocked) => blocked,
        };
        if self.origin != Origin::Side {
            return Err(blocked);
        }
        // Nobody chose an assumed place, so one close to it serves as well.
        let seat_from_door = world_from_seat.inverse() * door.position;
        let radius = self.space.rider_shape().radius;
        let is_clear = exits::leeway(seat_from_door, radius)
            .into_iter()
            .any(|place| {
                self.stand(Rigid::new(world_from_seat * place, door.rotation))
                    .is_ok_and(|place| self.via(place).is_ok())
            });
        if is_clear { Ok(()) } else { Err(blocked) }
    }

    /// Where the feet rest at a door that no scenery stands on.
    fn stand(&mut self, mut door: Rigid) -> Result<Vec3, Blocked> {
        match self.space.ground(door.position) {
            Ground::At(ground) => door.position = ground,
            _ if self.origin == Origin::Close => return Err(Blocked(None)),
            _ => {}
        }
        let obstruction = self.space.obstruction(door);
        obstruction.map_or(Ok(door.position), |hit| Err(Blocked(hit.node)))
    }

    fn via(&mut self, door: Vec3) -> Result<(), Blocked> {
        if !self.walks {
            self.fits(self.feet, door, Stretch::OnFoot)?;
        }
        if self.origin == Origin::Close && !self.walks {
            self.passes_nobody(door, self.feet)?;
        }
        let is_door = self.origin == Origin::Authored;
        self.fits(self.seat_place, door, Stretch::In { is_door })?;
        self.passes_nobody(self.seat_place, door)
    }

    /// From where the rider stands, which needs no test for room.
    fn straight(&mut self) -> Result<(), Blocked> {
        let stretch = match self.origin {
            Origin::Authored => Stretch::In { is_door: true },
            Origin::Side | Origin::Close => Stretch::StraightIn,
        };
        self.fits(self.seat_place, self.feet, stretch)?;
        self.passes_nobody(self.seat_place, self.feet)
    }

    fn fits(&mut self, from: Vec3, to: Vec3, stretch: Stretch) -> Result<(), Blocked> {
        let obstacle = clearance::obstacle(&mut self.space, from, to, stretch);
        obstacle.map_or(Ok(()), |hit| Err(Blocked(hit.node)))
    }

    fn passes_nobody(&self, from: Vec3, to: Vec3) -> Result<(), Blocked> {
        if self.is_only_door {
            return Ok(());
        }
        let passenger = clearance::passenger_between(self.space.rider_shape(), self.seat, from, to);
        passenger.map_or(Ok(()), |rider| {
            Err(Blocked(registry::rider_actor(rider).map(Gd::upcast)))
        })
    }
}
