//! Describes a mount's surroundings to the core's exit search.

use std::collections::HashSet;
use std::rc::Rc;

use glam::Vec3;
use godot::classes::PhysicsBody3D;
use godot::prelude::*;
use ride_and_wield_core::mount::exit_choice::{Exit, ExitScene, ExitSearch, Ground, Verdict};
use ride_and_wield_core::mount::exits::Bounds;
use ride_and_wield_core::mount::{EntryPointKey, MountId, SeatId};
use ride_and_wield_core::rigid::Rigid;
use ride_and_wield_core::tag::TagSet;

use super::clearance::{self, Stretch};
use super::colliders::Vehicle;
use super::entry_points::{self, EntryPoint, KeyedEntryPoint};
use super::rider_shape::RiderShape;
use super::seat_index;
use super::space::{Part, Space};
use super::{colliders, floor};
use crate::engine::convert::ToCore;
use crate::mount::state::registry;
use crate::mount::state::world::read_world;

/// On a mount with many seats, the exits of those further than this, in metres, are tried last.
const NEARBY: f32 = 6.0;

/// What a script asked for.
#[derive(Clone, Default)]
pub struct ExitRequest {
    /// The only one that will do.
    pub entry_point: Option<EntryPointKey>,
    pub tags: TagSet,
    pub bail: bool,
}

/// A rider who wants to get out.
pub struct Leaver {
    pub rider_shape: Rc<RiderShape>,
    pub seat: SeatId,
    pub mount: MountId,
    pub world_from_seat: Rigid,
    /// The spot to try first, in the seat's frame.
    pub preferred: Option<Rigid>,
    /// The only entry point that will do.
    pub only_by: Option<EntryPointKey>,
    /// Where the rider got in, in the frame of the mount's actor.
    pub entered_at: Option<Vec3>,
    /// Whether another rider is getting out to a spot too near this one.
    pub is_reserved: Box<dyn Fn(Vec3) -> bool>,
    /// A forced exit is a jump, which no passenger is in the way of.
    pub is_forced: bool,
    /// The rider will wait for its door or step past whoever stands at it, so nobody on foot is in the way.
    pub takes_turns: bool,
}

/// The first spot that the rider can stand on. `on_refusal` hears of those tried before it.
pub fn find(
    leaver: Leaver,
    mut on_refusal: impl FnMut(Vec3, Verdict),
) -> Option<Exit<KeyedEntryPoint>> {
    let Leaver {
        ref rider_shape,
        seat,
        mount,
        world_from_seat,
        ..
    } = leaver;
    let actor = registry::mount_actor(mount).filter(|actor| actor.is_inside_tree())?;
    let level = world_from_seat.upright(rider_shape.up());
    let bounds = colliders::bounds_in(level, &actor);
    let mut space = Space::around(rider_shape, Some(&Vehicle::of(mount)))?;
    let world_from_mount = actor.get_global_transform().to_core();
    let search = ExitSearch {
        level,
        bounds,
        up: rider_shape.up(),
        radius: rider_shape.radius,
        needs_ground: !rider_shape.shapes.is_empty() && space.is_supported(level, bounds),
        has_entry_points: registry::seat_node(seat)
            .is_some_and(|node| !entry_points::nodes_of(&node).is_empty()),
        preferred: leaver.preferred.map(|spot| world_from_seat * spot),
        entered_at: leaver
            .entered_at
            .map(|point| world_from_mount.transform_point3(point)),
    };
    let mut scene = Surroundings {
        space,
        rider_shape,
        seat,
        mount,
        level,
        doors: doors_of(seat),
        is_reserved: &leaver.is_reserved,
        is_forced: leaver.is_forced,
        takes_turns: leaver.takes_turns,
    };
    let Some(named) = leaver.only_by else {
        return search.find(&mut scene, on_refusal);
    };
    let mut exits = scene.exits_of([named.seat]);
    exits.retain(|exit| {
        exit.entry_point
            .as_ref()
            .is_some_and(|(key, _)| *key == named)
    });
    search.first_usable(&mut scene, exits, &mut on_refusal)
}

/// The bodies of the vehicle that the rider would be inside there, and those of its CSG shapes and GridMaps.
pub fn overlapped_vehicle(
    rider_shape: &RiderShape,
    mount: MountId,
    world_from_feet: Rigid,
) -> (Vec<Gd<PhysicsBody3D>>, Vec<Rid>) {
    if rider_shape.own_bodies.is_empty() {
        return Default::default();
    }
    let vehicle = Vehicle::of(mount);
    let mut bodies: Vec<_> = vehicle.bodies().collect();
    let Some(space) = Space::around(rider_shape, Some(&vehicle)) else {
        return (bodies, Vec::new());
    };
    // Whatever the rider's mask says, the mount's may see the rider.
    let hits = space.on_every_layer().touching(world_from_feet).into_iter();
    let mut touched: Vec<_> = hits
        .filter(|hit| matches!(hit.part, Part::Mount | Part::Vehicle))
        .map(|hit| hit.body)
        .collect();
    bodies.retain(|body| touched.contains(&body.get_rid()));
    touched.retain(|rid| bodies.iter().all(|body| body.get_rid() != *rid));
    (bodies, touched)
}

/// Where the seat's own exit points are, unless they are only assumed, and where the aisle of each begins.
fn doors_of(seat: SeatId) -> Vec<(Vec3, Option<Vec3>)> {
    let nodes = registry::seat_node(seat).map(|node| entry_points::nodes_of(&node));
    let usable = nodes
        .into_iter()
        .flatten()
        .filter(|node| node.is_inside_tree() && node.bind().can_exit);
    usable
        .map(|node| {
            (
                node.get_global_position().to_core(),
                entry_points::first_waypoint(&node),
            )
        })
        .collect()
}

struct Surroundings<'a> {
    space: Space<'a>,
    rider_shape: &'a RiderShape,
    seat: SeatId,
    mount: MountId,
    /// The seat's place, stood upright.
    level: Rigid,
    doors: Vec<(Vec3, Option<Vec3>)>,
    is_reserved: &'a dyn Fn(Vec3) -> bool,
    is_forced: bool,
    takes_turns: bool,
}

impl Surroundings<'_> {
    fn exits_of(&self, seats: impl IntoIterator<Item = SeatId>) -> Vec<Exit<KeyedEntryPoint>> {
        let mut entry_points_of = entry_points::of_seats(self.mount, self.rider_shape.radius);
        let mut exits = Vec::new();
        for seat in seats {
            let all = entry_points_of(seat).into_iter().enumerate();
            let exit = |(index, entry_point): (usize, EntryPoint)| Exit {
                world_from_feet: entry_point.exit_pose(self.level),
                entry_point: Some((EntryPointKey { seat, index }, entry_point)),
            };
            exits.extend(
                all.filter(|(_, entry_point)| entry_point.can_exit)
                    .map(exit),
            );
        }
        exits
    }

    /// If the spot is at one of the seat's doors, where the aisle of that begins, if it has one.
    fn door_at(&self, spot: Vec3) -> Option<Option<Vec3>> {
        // A spot has been moved up or down to the ground.
        let is_here = |(door, _): &&(Vec3, Option<Vec3>)| {
            let across = (*door - spot).reject_from_normalized(self.space.up());
            across.length() < self.rider_shape.radius
        };
        (self.doors.iter().find(is_here)).map(|(_, aisle)| *aisle)
    }

    fn nearby_seats(&self) -> Vec<SeatId> {
        seat_index::seats_within(self.mount, Bounds::at(self.level.position).grown(NEARBY))
    }
}

impl ExitScene for Surroundings<'_> {
    type EntryPoint = KeyedEntryPoint;

    fn own_exits(&mut self) -> Vec<Exit<KeyedEntryPoint>> {
        self.exits_of([self.seat])
    }

    fn other_exits(&mut self) -> Vec<Exit<KeyedEntryPoint>> {
        self.exits_of(
            self.nearby_seats()
                .into_iter()
                .filter(|seat| *seat != self.seat),
        )
    }

    fn distant_exits(&mut self) -> Vec<Exit<KeyedEntryPoint>> {
        let nearby: HashSet<_> = self.nearby_seats().into_iter().collect();
        let seats = read_world(|world| world.seats(self.mount).to_vec());
        self.exits_of(seats.into_iter().filter(|seat| !nearby.contains(seat)))
    }

    fn is_reserved(&mut self, spot: Vec3) -> bool {
        !self.takes_turns && (self.is_reserved)(spot)
    }

    fn is_behind_passenger(&mut self, spot: Vec3) -> bool {
        !self.is_forced
            && self.door_at(spot).flatten().is_none()
            && clearance::passenger_between(self.rider_shape, self.seat, self.level.position, spot)
                .is_some()
    }

    fn linked_bounds(&mut self) -> Option<Bounds> {
        let root = read_world(|world| world.linked_root(self.mount));
        let actor = registry::mount_actor(root)
            .filter(|actor| root != self.mount && actor.is_inside_tree())?;
        Some(colliders::bounds_in(self.level, &actor))
    }

    /// A rider with no physics body can stand anywhere.
    fn ground(&mut self, spot: Vec3) -> Ground {
        if self.rider_shape.shapes.is_empty() {
            Ground::At(spot)
        } else {
            self.space.ground(spot)
        }
    }

    fn deck(&mut self, spot: Vec3) -> Option<Vec3> {
        let actor = registry::mount_actor(self.mount)?;
        floor::deck_under(
            self.rider_shape,
            &actor,
            Rigid::new(spot, self.level.rotation),
        )
    }

    fn is_path_clear(&mut self, from: Vec3, to: Vec3) -> bool {
        let door = self.door_at(to);
        let (is_door, from) = (door.is_some(), door.flatten().unwrap_or(from));
        clearance::is_clear(&mut self.space, from, to, Stretch::Out { is_door })
    }

    fn has_room(&mut self, world_from_feet: Rigid) -> bool {
        let hits = self.space.touching(world_from_feet);
        (hits.iter()).all(|hit| self.takes_turns && hit.part == Part::Character)
    }
}
