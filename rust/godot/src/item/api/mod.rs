//! The methods and signals of `HeldItemComponent`, and the tuning node.

pub mod component;
pub mod setup_check;
pub mod tuning;
