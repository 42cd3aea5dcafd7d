//! The methods and signals of `HeldItemComponent`, and the tuning node.

mod component;
mod setup_check;
mod tuning;

pub use tuning::TuningListener;
