//! Riders on a manual clock: their ticks, their state as bytes, and their signals.
//!
//! A tick or a written state changes the core, the rider's place and its collision at once. The
//! pose and the signals wait for [`announcing::announce`], so ticks that are run again show nothing.

pub mod announcing;
pub mod clock;
pub mod names;
pub mod plans;
pub mod reading;
pub mod replanning;
pub mod writing;

pub fn shut_down() {
    plans::shut_down();
    announcing::shut_down();
}
