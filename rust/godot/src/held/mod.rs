//! Held items: the config resources, the component that presents one, and the first-person view.

pub mod component;
pub mod config;
mod custom_overlay;
mod fitting;
mod holder;
pub mod holding;
mod lifecycle;
mod model_watch;
mod overlay;
mod playing;
mod pose_watch;
mod presentation;
mod setup_check;
mod tuning;
pub mod view;
