//! The structs and exported properties of the mount nodes and resources.

pub mod animation_entry;
pub mod animation_set;
pub mod event;
pub mod posture;
pub mod result;
pub mod tag_query;
pub mod warp_window;
