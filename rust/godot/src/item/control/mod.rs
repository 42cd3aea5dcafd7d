//! Equips items, stows them and plays their actions. Only this folder changes an `ItemState`.

mod actors;
mod commands;
mod held_item;
pub mod lifecycle;
mod listener;
pub mod motion;
mod pose_weight;
mod refresh;
pub mod rollback;
mod shared_actions;
mod wall_probe;

pub use commands::{Origin, assign_item, assign_off_hand_item, equip, set_carried, set_tags};
pub use held_item::HeldItem;
pub use listener::{ItemChange, Listener, set_listeners};
pub use refresh::Stale;
