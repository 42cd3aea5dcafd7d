//! Mounts, seats and riders. Each folder imports only those before it in this order:
//! `data`, `state`, `query`, `ride`, `animation`, `control`, `api`.

pub mod animation;
pub mod api;
pub mod control;
pub mod data;
pub mod query;
pub mod ride;
pub mod state;

pub use api::entry_point::MountEntryPoint3D;
pub use api::mountable::MountableComponent;
pub use api::rider::RiderComponent;
pub use api::seat::MountSeat3D;
pub use data::result::{MountResult, Outcome, Refused};
