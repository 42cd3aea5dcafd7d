//! Finding the nearest mount without visiting distant ones.
//!
//! A seat or entry point asks for one transform notification each time that it is indexed, so a
//! mount that keeps moving costs nothing until someone asks again.

use std::cell::RefCell;

use glam::Vec3;
use godot::prelude::*;
use ride_and_wield_core::mount::exits::Bounds;
use ride_and_wield_core::mount::{Grid, MountId};
use slotmap::SparseSecondaryMap;

use super::entry_points;
use super::rider_shape::RiderShape;
use crate::engine::peer;
use crate::mount::state::registry;

/// Up to this many mounts are all measured on each query. The engine reports moves only once a
/// frame, so this also finds one that was teleported a moment ago.
const FEW_MOUNTS: usize = 32;

#[derive(Default)]
struct Nearby {
    grid: Grid,
    moved: SparseSecondaryMap<MountId, ()>,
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
        registry::mount_actor(mount).filter(|actor| {
            actor != rider_shape.actor() && peer::are_together(actor, rider_shape.actor())
        })?;
        let entry_points = registry::seats_of(mount)
            .into_iter()
            .flat_map(|(seat, _)| entry_points::of_seat(seat, rider_shape.radius));
        let distances = entry_points
            .filter(|entry_point| entry_point.can_enter)
            .map(|entry_point| entry_point.world_from_feet.position.distance(feet));
        distances
            .filter(|distance| *distance <= reach)
            .min_by(f32::total_cmp)
    };
    let measured = candidates(feet, reach + rider_shape.radius)
        .into_iter()
        .filter_map(|mount| Some((mount, distance(mount)?)));
    measured
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .map(|(mount, _)| mount)
}

fn candidates(point: Vec3, radius: f32) -> Vec<MountId> {
    let moved = NEARBY.with_borrow_mut(|nearby| std::mem::take(&mut nearby.moved));
    let stale: Vec<MountId> = registry::read(|nodes| match nodes.mounts.count() {
        ..=FEW_MOUNTS => nodes.mounts.ids().collect(),
        _ => moved.keys().collect(),
    });
    stale.into_iter().for_each(index);
    NEARBY.with_borrow_mut(|nearby| nearby.grid.near(point, radius))
}

fn index(mount: MountId) {
    let mut points = Vec::new();
    for (seat, mut node) in registry::seats_of(mount) {
        points.extend(
            entry_points::of_seat(seat, 0.0)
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
