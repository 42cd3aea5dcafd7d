//! The methods and signals of `HeldItemComponent`, and the tuning node.

mod actions;
mod component;
mod detail;
mod queries;
mod rollback;
mod setup_check;
mod sights;
mod tuning;

pub use tuning::TuningListener;
