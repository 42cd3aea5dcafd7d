//! Finding the nearest mount without visiting distant ones.
//!
//! A seat or entry point asks for one transform notification each time that it is indexed, so a
//! mount that keeps moving costs nothing until someone asks again.

use std::cell::RefCell;

use glam::Vec3;
use godot::prelude::*;
use ride_and_wield_core::mount::exits::{self, Bounds};
use ride_and_wield_core::mount::{Grid, MountId};
use slotmap::SparseSecondaryMap;

use super::approach::Approach;
use super::entry_points;
use super::rider_shape::RiderShape;
use super::space::Space;
use crate::engine::{frame_hooks, peer};
use crate::mount::state::registry;
use crate::mount::state::world::read_world;

/// Up to this many mounts are all measured on each query. The engine reports moves only once a
/// frame, so this also finds one that was teleported a moment ago.
const FEW_MOUNTS: usize = 32;

#[derive(Default)]
struct Nearby {
    grid: Grid,
    moved: SparseSecondaryMap<MountId, ()>,
    /// The mounts that are yet to be measured again in this round.
    turns: Vec<MountId>,
    last_turn: (u64, u64),
}

thread_local! {
    static NEARBY: RefCell<Nearby> = RefCell::default();
}

pub fn forget(mount: MountId) {
    NEARBY.with_borrow_mut(|nearby| {
        nearby.grid.remove(mount);
        nearby.moved.remove(mount);
    });
}

/// A seat or an entry point has moved or changed.
pub fn mark_moved(node: Gd<Node>) {
    if let Some(mount) = registry::mount_around(node) {
        NEARBY.with_borrow_mut(|nearby| nearby.moved.insert(mount, ()));
    }
}

/// The one notification that a seat or an entry point had asked for has come.
pub fn report_move(mut node: Gd<Node3D>) {
    // A script on the node may want these notifications for itself.
    if node.get_script().is_none() {
        node.set_notify_transform(false);
    }
    mark_moved(node.upcast());
}

/// The mount with the nearest entry point that is within reach, whether or not its seat is free.
pub fn find(rider_shape: &RiderShape, feet: Vec3, reach: f32) -> Option<MountId> {
    let distance = |mount: MountId| {
        let seats = read_world(|world| world.seats(mount).to_vec());
        let entry_points = seats
            .into_iter()
            .flat_map(entry_points::of_seats(mount, rider_shape.radius));
        let distances = entry_points
            .filter(|entry_point| entry_point.can_enter)
            .map(|entry_point| entry_point.world_from_feet.position.distance(feet));
        distances
            .filter(|distance| *distance <= reach)
            .min_by(f32::total_cmp)
            .or_else(|| distance_aboard(rider_shape, feet, reach, mount))
    };
    let measured =
        around(rider_shape, feet, reach).filter_map(|mount| Some((mount, distance(mount)?)));
    measured
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .map(|(mount, _)| mount)
}

/// The mounts that may have a way in within reach.
pub fn around(rider_shape: &RiderShape, feet: Vec3, reach: f32) -> impl Iterator<Item = MountId> {
    let is_other = |actor: Gd<Node3D>| {
        actor != *rider_shape.actor() && peer::are_together(&actor, rider_shape.actor())
    };
    let near = candidates(rider_shape, feet, reach + rider_shape.radius).into_iter();
    near.filter(move |mount| registry::mount_actor(*mount).is_some_and(is_other))
}

/// For a rider who stands aboard, the distance to the nearest seat in reach that has assumed entry points.
fn distance_aboard(
    rider_shape: &RiderShape,
    feet: Vec3,
    reach: f32,
    mount: MountId,
) -> Option<f32> {
    let approach = Approach::new(rider_shape, feet, mount);
    let mut entry_points_of = entry_points::of_seats(mount, rider_shape.radius);
    let distance = |seat| {
        let place = entry_points::seat_pose(&registry::seat_node(seat)?)?.position;
        (place.distance(feet) <= reach
            && approach.is_aboard(place)
            && entry_points::are_assumed(&entry_points_of(seat)))
        .then(|| place.distance(feet))
    };
    let seats = read_world(|world| world.seats(mount).to_vec());
    seats
        .into_iter()
        .filter_map(distance)
        .min_by(f32::total_cmp)
}

fn candidates(rider_shape: &RiderShape, point: Vec3, radius: f32) -> Vec<MountId> {
    let moved = NEARBY.with_borrow_mut(|nearby| std::mem::take(&mut nearby.moved));
    let stale: Vec<MountId> = registry::read(|nodes| match nodes.mounts.count() {
        ..=FEW_MOUNTS => nodes.mounts.ids().collect(),
        _ => moved.keys().collect(),
    });
    stale.into_iter().for_each(index);
    let has_many = registry::read(|nodes| nodes.mounts.count()) > FEW_MOUNTS;
    if has_many {
        next_in_turn().into_iter().for_each(index);
    }
    let mut found = NEARBY.with_borrow_mut(|nearby| nearby.grid.near(point, radius));
    // Nothing reports that a hull has grown, but physics knows which ones are near.
    if let Some(space) = has_many.then(|| Space::around(rider_shape, None)).flatten() {
        let colliders = space
            .on_every_layer()
            .colliders_near(point, radius + exits::GAP);
        found.extend(colliders.into_iter().filter_map(registry::mount_around));
        found.sort_unstable();
        found.dedup();
    }
    found
}

/// One mount in each frame is measured again, which in time notices any change to any hull.
fn next_in_turn() -> Option<MountId> {
    NEARBY.with_borrow_mut(|nearby| {
        let now = frame_hooks::frame_and_tick();
        if std::mem::replace(&mut nearby.last_turn, now) == now {
            return None;
        }
        if nearby.turns.is_empty() {
            registry::read(|nodes| nearby.turns.extend(nodes.mounts.ids()));
        }
        std::iter::from_fn(|| nearby.turns.pop())
            .find(|mount| registry::mountable(*mount).is_some())
    })
}

fn index(mount: MountId) {
    let mut points = Vec::new();
    let mut entry_points_of = entry_points::of_seats(mount, 0.0);
    for (seat, mut node) in registry::seats_of(mount) {
        let of_seat = entry_points_of(seat);
        if entry_points::are_assumed(&of_seat) {
            points.extend(entry_points::seat_pose(&node).map(|pose| pose.position));
        }
        points.extend(
            of_seat
                .into_iter()
                .map(|entry_point| entry_point.world_from_feet.position),
        );
        node.set_notify_transform(true);
        entry_points::nodes_of(&node)
            .iter_mut()
            .for_each(|entry| entry.set_notify_transform(true));
    }
    NEARBY.with_borrow_mut(|nearby| match Bounds::around(points) {
        Some(bounds) => nearby.grid.place(mount, bounds),
        None => nearby.grid.remove(mount),
    });
}
