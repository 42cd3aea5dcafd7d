//! Lets go of every engine object while the engine is still there.

use super::{driver_input, rollback};
use crate::mount::animation::riders;
use crate::mount::query::outlines;
use crate::mount::ride::rides;
use crate::mount::state::{registry, signals, world};

pub fn shut_down() {
    rollback::shut_down();
    riders::shut_down();
    rides::shut_down();
    outlines::shut_down();
    driver_input::shut_down();
    signals::shut_down();
    registry::shut_down();
    world::shut_down();
}
