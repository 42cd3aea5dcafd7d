//! The structs and exported properties of the mount nodes and resources.

pub mod animation_entry;
pub mod animation_set;
pub mod dismount_request;
pub mod entry_point;
pub mod event;
pub mod mountable;
#[cfg(feature = "editor")]
mod move_help;
pub mod posture;
pub mod preloaded;
pub mod request;
pub mod result;
pub mod rider;
mod rider_enums;
pub mod seat;
mod seat_enums;
pub mod tag_query;
pub mod warp_window;
