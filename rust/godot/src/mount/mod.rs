//! Mounts, seats and riders: the classes that scripts see, and the engine's side of each request.

pub mod boarding;
pub mod bodies;
mod callbacks;
pub mod commands;
pub mod driver_input;
mod entry_point;
pub mod exit_search;
pub mod glide;
pub mod hull;
pub mod leaving;
pub mod links;
mod lookup;
mod mount_utils;
mod mountable;
pub mod nearest;
pub mod presentation;
mod request;
mod result;
pub mod ride;
mod rider;
pub mod roles;
mod saving;
mod seat;
pub mod seat_search;
pub mod setup;
pub mod shuffling;
pub mod space;
pub mod stance;
pub mod swing;
mod tag_names;
pub mod transition;
pub mod velocity;
pub mod ways;

pub use entry_point::MountEntryPoint3D;
pub use mountable::MountableComponent;

pub use result::{MountResult, Outcome, Refused};
pub use rider::RiderComponent;
pub use seat::MountSeat3D;
