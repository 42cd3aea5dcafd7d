//! Held items: checking a config, choosing and solving the held pose, and the first-person view.

pub mod aim;
pub mod choice;
pub mod config;

pub mod fade;

pub mod grip;

pub mod plan;
pub mod replay;
pub mod settings;
pub mod solve;
