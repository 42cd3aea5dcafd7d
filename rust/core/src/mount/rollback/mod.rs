//! Riders on a manual clock, whose ticks a game may run again.
//!
//! [`SavedRide`] is such a rider's state in a form that means the same on every peer. [`Announcer`]
//! keeps its events back, and tells only how it differs from what scripts last heard.

mod announcer;
mod saved;
mod story;

#[cfg(test)]
mod tests;

pub use announcer::Announcer;
pub use saved::{
    Leg, Place, Recipe, SavedApproach, SavedMove, SavedRide, SavedTurn, SavedWait, SeatName, Stage,
};
pub use story::Counts;
