//! The core's `World`, which holds every seat, link, door and ride.
//!
//! Scripts may call anything, and free anything, whenever they get control. So the closures here
//! must not reach user code: nodes are moved and signals emitted after they return.

use std::cell::RefCell;

use ride_and_wield_core::mount::World;

thread_local! {
    // A process has one SceneTree, on its main thread. Any other thread finds an empty world, in
    // which every request fails cleanly.
    static WORLD: RefCell<World> = RefCell::default();
}

pub fn read_world<R>(read: impl FnOnce(&World) -> R) -> R {
    WORLD.with_borrow(read)
}

/// Only for `mount::control`, which applies the events that a change leaves.
pub(in crate::mount) fn change_world<R>(change: impl FnOnce(&mut World) -> R) -> R {
    WORLD.with_borrow_mut(change)
}

pub fn shut_down() {
    drop(WORLD.take());
}
