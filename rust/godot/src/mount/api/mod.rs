//! The methods, setters, signals and configuration warnings that scripts and the editor see.

pub mod entry_point;
pub mod mount_utils;
pub mod mountable;
pub mod request;
pub mod rider;
pub mod rider_clips;
pub mod seat;
pub mod seat_pose;
pub mod tag_names;
