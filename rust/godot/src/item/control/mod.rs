//! Equips items, stows them and plays their actions.

pub mod held_item;
pub mod lifecycle;
