//! The entry points of a seat, authored or assumed, and the seats that shuffles connect.

use std::collections::HashSet;

use glam::Vec3;
use godot::prelude::*;
use ride_and_wield_core::mount::exits::{self, Bounds};
use ride_and_wield_core::mount::{DoorId, EntryPointKey, MountId, SeatId};
use ride_and_wield_core::rigid::Rigid;
use ride_and_wield_core::tag::Tag;

use super::colliders::Measure;
use super::seat_index;
use crate::engine::convert::{ToCore, rigid};
use crate::engine::node_ref::{NodeRef, filled_slots};
use crate::engine::tags;
use crate::mount::data::entry_point::MountEntryPoint3D;
use crate::mount::data::seat::MountSeat3D;
use crate::mount::state::registry;
use crate::mount::state::world::read_world;

/// Where an entry point comes from.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Authored,
    /// Assumed, to the left or the right of the whole mount.
    Side,
    /// Assumed, next to the seat itself. It only leads in.
    Close,
}

#[derive(Clone)]
pub struct EntryPoint {
    pub origin: Origin,
    /// Unset for an assumed entry.
    pub node: NodeRef<MountEntryPoint3D>,
    pub door: Option<DoorId>,
    pub world_from_feet: Rigid,
    pub tag: Tag,
    pub can_enter: bool,
    pub can_exit: bool,
}

impl EntryPoint {
    /// Whether `waypoints` lead from it to the seat.
    pub fn has_aisle(&self) -> bool {
        self.first_waypoint().is_some()
    }

    pub fn first_waypoint(&self) -> Option<Vec3> {
        first_waypoint(&self.node.in_tree()?)
    }

    /// The way that a rider looks who is about to get in here: up the aisle, or else at the seat.
    pub fn facing(&self, seat: SeatId) -> Vec3 {
        let seat = || Some(seat_pose(&registry::seat_node(seat)?)?.position);
        let target = self.first_waypoint().or_else(seat);
        target.map_or(Vec3::ZERO, |target| target - self.world_from_feet.position)
    }

    /// Where a rider stands who gets out here. An assumed entry point faces the seat, which is no
    /// way to leave, so the rider then keeps the seat's heading.
    pub fn exit_pose(&self, world_from_seat: Rigid) -> Rigid {
        let heading = self
            .node
            .id()
            .map_or(world_from_seat, |_| self.world_from_feet);
        Rigid::new(self.world_from_feet.position, heading.rotation)
    }
}

/// Where the aisle of an entry point inside the tree begins. Waypoints that a move would skip do not count.
pub fn first_waypoint(node: &Gd<MountEntryPoint3D>) -> Option<Vec3> {
    const FURTHEST: f32 = 50.0;
    let (door, settings) = (node.get_global_position().to_core(), node.bind());
    let waypoints = filled_slots(&settings.waypoints).filter(|(_, it)| it.is_inside_tree());
    let mut places = waypoints.map(|(_, it)| it.get_global_position().to_core());
    places.find(|place| place.distance(door) < FURTHEST)
}

/// An entry point, and the key that names it in a ride's state and on the network.
pub type KeyedEntryPoint = (EntryPointKey, EntryPoint);

pub fn by_key(key: EntryPointKey, rider_radius: f32) -> Option<KeyedEntryPoint> {
    let mut points = of_seat(key.seat, rider_radius);
    let world_from_seat = seat_pose(&registry::seat_node(key.seat)?)?;
    add_close(&mut points, world_from_seat, rider_radius);
    Some((key, points.into_iter().nth(key.index)?))
}

/// The key of an entry point by the first seat that uses it.
pub fn key_of(node: &Gd<MountEntryPoint3D>) -> Option<EntryPointKey> {
    let mount = registry::mount_around(node.clone().upcast())?;
    let (seat, _) =
        (registry::seats_of(mount).into_iter()).find(|(_, seat)| nodes_of(seat).contains(node))?;
    let index = (of_seat(seat, 0.0).iter()).position(|point| point.node == NodeRef::to(node))?;
    Some(EntryPointKey { seat, index })
}

pub fn are_assumed(points: &[EntryPoint]) -> bool {
    points
        .first()
        .is_some_and(|point| point.origin == Origin::Side)
}

/// Adds the close entry points after a seat's two assumed ones, which keep their indexes.
pub fn add_close(points: &mut Vec<EntryPoint>, world_from_seat: Rigid, rider_radius: f32) {
    if !are_assumed(points) {
        return;
    }
    let door = points[0].door;
    points.extend(
        exits::close_entries(rider_radius).map(|seat_from_feet| EntryPoint {
            origin: Origin::Close,
            node: NodeRef::default(),
            door,
            world_from_feet: world_from_seat * seat_from_feet,
            tag: exits::side_of(seat_from_feet.position).clone(),
            can_enter: true,
            can_exit: false,
        }),
    );
}

/// The seat's place without its scale. `None` if it is out of the tree, flattened or not finite.
pub fn seat_pose(seat: &Gd<MountSeat3D>) -> Option<Rigid> {
    (seat.is_instance_valid() && seat.is_inside_tree())
        .then(|| rigid(seat.get_global_transform()))?
}

/// The seat's `entry_points` or, with none, its entry point children.
pub fn nodes_of(seat: &Gd<MountSeat3D>) -> Vec<Gd<MountEntryPoint3D>> {
    let listed: Vec<_> = filled_slots(&seat.bind().entry_points)
        .map(|(_, entry)| entry)
        .collect();
    if !listed.is_empty() {
        return listed;
    }
    seat.get_children()
        .iter_shared()
        .filter_map(|child| child.try_cast().ok())
        .collect()
}

fn lists_as_target(seat: &Gd<MountSeat3D>, target: &Gd<MountSeat3D>) -> bool {
    seat != target
        && filled_slots(&seat.bind().shuffle_targets).any(|(_, listed)| listed == *target)
}

pub fn are_connected(a: &Gd<MountSeat3D>, b: &Gd<MountSeat3D>) -> bool {
    lists_as_target(a, b) || lists_as_target(b, a)
}

/// The seats that this one lists in `shuffle_targets`.
pub fn targets_of(seat: &Gd<MountSeat3D>) -> Vec<Gd<MountSeat3D>> {
    let settings = seat.bind();
    let listed = filled_slots(&settings.shuffle_targets).map(|(_, target)| target);
    listed.filter(|target| target != seat).collect()
}

/// The seats that, with no entry points, are reached only by shuffling from one of `seats`.
pub fn reached_by_shuffle<'a>(
    seats: impl Iterator<Item = &'a Gd<MountSeat3D>>,
) -> HashSet<InstanceId> {
    let reached_from = |seat: &'a Gd<MountSeat3D>| {
        // Two bare seats that list each other would otherwise leave no way in at all.
        targets_of(seat)
            .into_iter()
            .filter(move |target| !(lists_as_target(target, seat) && nodes_of(seat).is_empty()))
    };
    seats
        .flat_map(reached_from)
        .map(|target| target.instance_id())
        .collect()
}

/// Whether the seat is one of [`reached_by_shuffle`].
pub fn is_reached_by_shuffle<'a>(
    seat: &Gd<MountSeat3D>,
    seats: impl Iterator<Item = &'a Gd<MountSeat3D>>,
) -> bool {
    reached_by_shuffle(seats).contains(&seat.instance_id())
}

/// The seat's entry points, in an order that is the same on every peer.
pub fn of_seat(seat: SeatId, rider_radius: f32) -> Vec<EntryPoint> {
    registry::mount_of(seat)
        .map(|mount| of_seats(mount, rider_radius)(seat))
        .unwrap_or_default()
}

/// As [`of_seat`], for many seats of one mount, which is measured only once. No game code may run between the calls.
pub fn of_seats(mount: MountId, rider_radius: f32) -> impl FnMut(SeatId) -> Vec<EntryPoint> {
    let (mut reached, mut measure) = (None, None);
    move |seat| {
        // A seat that is being removed still has its node.
        let Some(node) = registry::mount_of(seat).and(registry::seat_node(seat)) else {
            return Vec::new();
        };
        describe(&node, rider_radius, |world_from_seat| {
            let reached = reached.get_or_insert_with(|| seat_index::reached_by_shuffle(mount));
            let actor = registry::mount_actor(mount)
                .filter(|actor| actor.is_inside_tree() && !reached.contains(&node.instance_id()))?;
            Some(
                measure
                    .get_or_insert_with(|| Measure::of(&actor))
                    .bounds_in(world_from_seat),
            )
        })
    }
}

/// As [`of_seat`], from the nodes alone, so that it works in the editor. `mount` gives the mount's actor and seats.
#[cfg(feature = "editor")]
pub fn of_node(
    node: &Gd<MountSeat3D>,
    rider_radius: f32,
    mount: impl FnOnce() -> Option<(Gd<Node3D>, Vec<Gd<MountSeat3D>>)>,
) -> Vec<EntryPoint> {
    describe(node, rider_radius, |world_from_seat| {
        let (actor, _) = mount().filter(|(_, seats)| !is_reached_by_shuffle(node, seats.iter()))?;
        Some(Measure::of(&actor).bounds_in(world_from_seat))
    })
}

/// `mount_bounds` gives the mount's box in the seat's frame, if the seat may have assumed entry points.
fn describe(
    node: &Gd<MountSeat3D>,
    rider_radius: f32,
    mount_bounds: impl FnOnce(Rigid) -> Option<Bounds>,
) -> Vec<EntryPoint> {
    let Some(world_from_seat) = seat_pose(node) else {
        return Vec::new();
    };
    let side = |world_from_feet: Rigid| {
        exits::side_of(world_from_seat.inverse() * world_from_feet.position).clone()
    };

    let entries = nodes_of(node);
    if !entries.is_empty() {
        let entry_point = |entry: &Gd<MountEntryPoint3D>| {
            let world_from_feet = entry
                .is_inside_tree()
                .then(|| rigid(entry.get_global_transform()))??;
            let settings = entry.bind();
            Some(EntryPoint {
                origin: Origin::Authored,
                node: NodeRef::to(entry),
                door: registry::door_id(entry),
                world_from_feet,
                tag: tags::tag(&settings.entry_tag).unwrap_or_else(|| side(world_from_feet)),
                can_enter: settings.can_enter,
                can_exit: settings.can_exit,
            })
        };
        return entries.iter().filter_map(entry_point).collect();
    }

    let Some(bounds) = mount_bounds(world_from_seat) else {
        return Vec::new();
    };
    let assumed = |seat_from_feet: Rigid| EntryPoint {
        origin: Origin::Side,
        node: NodeRef::default(),
        door: registry::seat_id(node).and_then(assumed_door),
        world_from_feet: world_from_seat * seat_from_feet,
        tag: side(world_from_seat * seat_from_feet),
        can_enter: true,
        can_exit: true,
    };
    exits::assumed_entries(bounds, rider_radius)
        .map(assumed)
        .into()
}

pub fn assumed_door(seat: SeatId) -> Option<DoorId> {
    registry::read(|nodes| Some(nodes.seats.get(seat)?.assumed_door))
}

/// The door of the entry last used, or else the first.
pub fn door_of(seat: SeatId) -> Option<DoorId> {
    let first = || {
        nodes_of(&registry::seat_node(seat)?)
            .iter()
            .find_map(registry::door_id)
    };
    read_world(|world| world.last_door(seat))
        .or_else(first)
        .or_else(|| assumed_door(seat))
}
