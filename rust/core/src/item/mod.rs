//! Held items: their state, checking a config, and choosing and solving the held pose.

pub mod action;
pub mod aim;
pub mod carry;
pub mod choice;
pub mod config;
pub mod fade;
pub mod feel;
pub mod grip;
pub mod hold;
pub mod plan;
pub mod replay;
pub mod rollback;
pub mod settings;
pub mod solve;
pub mod state;
pub mod stowing;
