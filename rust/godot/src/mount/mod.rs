//! Mounts, seats and riders. Each folder imports only those before it in this order:
//! `data`, `state`, `query`, `ride`, `animation`, `control`, `api`.

pub mod animation;
mod api;
pub mod control;
pub mod data;
pub mod query;
pub mod ride;
pub mod state;

#[cfg(feature = "editor")]
pub use data::entry_point::MountEntryPoint3D;
#[cfg(feature = "editor")]
pub use data::mountable::MountableComponent;
pub use data::result::{Outcome, Refused};
#[cfg(feature = "editor")]
pub use data::rider::RiderComponent;
pub use data::seat::MountSeat3D;
