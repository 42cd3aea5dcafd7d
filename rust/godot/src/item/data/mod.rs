//! The resources that describe an item, and the component's properties.
//!
//! The resources are plain data, since loader threads fill them in.

pub mod clip_source;
pub mod component;
pub mod custom_graph;
pub mod edits;
pub mod feel;
pub mod grip;
mod handling;
pub mod item;
pub mod look;
mod pose_entry;
mod posture;
pub mod saving;
mod solve_entries;
mod solve_settings;
