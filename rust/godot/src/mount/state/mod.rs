//! The core's `World`, which node has which of its ids, and the queue of signals.

pub mod absent;
pub mod lookup;
pub mod manual;
pub mod registry;
pub mod signals;
pub mod world;
