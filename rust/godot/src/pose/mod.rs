//! Skeleton modifiers and clip playback that mounts and held items share.

pub mod body;
pub mod clip_fitting;
pub mod clip_player;
pub mod clip_pool;
mod clip_stack;
pub mod detail;
mod graph_clips;
pub mod layer;
mod layer_playback;
mod method_keys;
mod model_watch;
pub mod order;
mod pose_layer;
pub mod poser;
mod poser_nodes;
pub mod prepared_clip;
mod private_tree;
mod property_channel;
pub mod retarget;
pub mod rig;
pub mod rig_settings;
mod track_keys;
pub mod tracks;

pub use clip_stack::{ClipStack, PoseSource};
pub use model_watch::ModelWatch;
pub use poser_nodes::{Skipped, Step};
