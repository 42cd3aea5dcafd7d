//! The mount runtime: the core's world, the nodes that stand for its ids, and the loop that runs it.
//!
//! Scripts may call anything, and free anything, whenever they get control. So the runtime is only
//! ever borrowed inside [`with`], whose closure must not reach user code; nodes are moved and
//! signals emitted after it returns.

pub mod lookup;
pub mod registry;
pub mod signals;

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use ride_and_wield_core::mount::{RiderId, World};

use crate::mount::animation::drawn_clock::DrawnClock;
use crate::mount::control::driver_input;
use crate::mount::query::{nearest, velocity};
use crate::mount::ride::{bodies, doors, smoothing};

#[derive(Default)]
pub struct Runtime {
    pub world: World,
    pub nodes: registry::Registry,
    pub rides: crate::mount::ride::follow::Rides,
    /// Of the transitions that a clip or a limb target follows.
    pub drawn_clocks: HashMap<RiderId, Rc<DrawnClock>>,
    pub clock: crate::engine::frame_hooks::Clock,
    pub signals: signals::Queue,
    pub pending: crate::mount::control::lifecycle::Pending,
    pub swings: doors::MovingDoors,
    pub trails: velocity::Trails,
    pub nearby: nearest::Nearby,
    pub overlaps: Vec<bodies::Overlap>,
    pub glides: Vec<smoothing::SmoothedRider>,
    pub input_names: driver_input::Names,
}

thread_local! {
    // A process has one SceneTree, on its main thread. Any other thread finds an empty runtime, in
    // which every request fails cleanly.
    static RUNTIME: RefCell<Runtime> = RefCell::default();
}

pub fn with<R>(work: impl FnOnce(&mut Runtime) -> R) -> R {
    RUNTIME.with_borrow_mut(work)
}

/// Lets go of every engine object while the engine is still there.
pub fn shut_down() {
    drop(RUNTIME.take());
}
