//! The methods, setters, signals and configuration warnings that scripts and the editor see.

mod animation_set;
mod entry_point;
mod mount_utils;
mod mountable;
mod request;
mod rider;
mod rider_approach;
mod rider_clips;
mod rider_detail;
mod rider_rollback;
mod rider_ways_out;
mod seat;
mod tag_names;
mod warnings;
