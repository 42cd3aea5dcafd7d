//! Mount animation: the resources that describe it, and what plays it on a rider.

pub mod animation_set;
mod component_clips;
pub mod default_set;
pub mod drawn_clock;
pub mod entry;
mod event;
pub mod figure;
mod model_watch;
mod notifies;
pub mod pose_stack;
pub mod posture;
pub mod reading;
pub mod rider_animation;
mod root_motion;
mod seat_ik;
mod seat_settings;
pub mod set_chain;
pub mod soft_load;
mod solved_postures;
pub mod stock;
mod tag_query;
mod warp_window;
