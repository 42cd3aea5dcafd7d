//! Shows an item's models, its layer and the held pose.

pub mod bounds;
mod custom_overlay;
pub mod fitting;
pub mod floating;
mod held_clips;
pub mod in_hand;
pub mod item_model;
mod model_pair;
pub mod overlay;
pub mod parts;
pub mod pose_watch;
pub mod presentation;
pub mod snapshot;
