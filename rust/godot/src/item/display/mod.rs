//! Shows an item's models, its layer and the held pose.

pub mod custom_overlay;
pub mod fitting;
pub mod held_clips;
pub mod item_model;
pub mod model_watch;
pub mod overlay;
pub mod pose_watch;
pub mod presentation;
