//! Mount animation: the resources that describe it, and what plays it on a rider.

pub mod animation_set;
pub mod entry;
mod event;
mod notifies;
pub mod posture;
pub mod reading;
pub mod soft_load;
mod tag_query;
mod warp_window;
