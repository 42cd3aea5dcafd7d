//! The resources that describe an item. They are plain data, since loader threads fill them in.

pub mod clip_source;
pub mod edits;
pub mod item;
pub mod look;
mod pose_entry;
pub mod saving;
mod solve_entries;
mod solve_settings;
