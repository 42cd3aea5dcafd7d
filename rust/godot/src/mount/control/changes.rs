//! Tells the listeners of changes to a node that leave no event in the core.

use godot::prelude::*;
use ride_and_wield_core::net::Handle;

use super::listener;
use super::rollback::names;
use crate::mount::data::mountable::MountableComponent;
use crate::mount::state::registry;

/// The node has entered the tree or been renamed, so other peers know it by a new path.
pub fn path_changed<T: GodotClass>(node: &Gd<T>) {
    registry::mount_id(node).into_iter().for_each(names::forget);
    if let Some(handle) = handle_of(node) {
        listener::tell(|listener| listener.appeared(handle));
    }
}

/// A setting that other peers must know has changed.
pub fn settings_changed<T: GodotClass>(node: &Gd<T>) {
    if let Some(handle) = handle_of(node) {
        listener::tell(|listener| listener.settings_changed(handle));
    }
}

/// `driver_gets_authority` has changed.
pub fn driver_authority_changed(component: &Gd<MountableComponent>) {
    if let Some(mount) = registry::mount_id(component) {
        listener::tell(|listener| listener.driver_changed(mount));
    }
}

fn handle_of<T: GodotClass>(node: &Gd<T>) -> Option<Handle> {
    let rider = registry::rider_id(node).map(Handle::Rider);
    rider
        .or_else(|| registry::mount_id(node).map(Handle::Mount))
        .or_else(|| registry::seat_id(node).map(Handle::Seat))
}
