//! Shows an item's models, its layer and the held pose.

mod additive;
pub mod bounds;
mod custom_overlay;
mod drawing;
pub mod fitting;
pub mod floating;
mod held_clips;
pub mod holsters;
pub mod in_hand;
mod item_clips;
pub mod item_model;
mod model_pair;
pub mod overlay;
pub mod parts;
mod pose_buffer;
pub mod pose_watch;
pub mod presentation;
pub mod snapshot;
