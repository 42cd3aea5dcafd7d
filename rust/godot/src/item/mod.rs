//! Held items. Each folder imports only those before it in this order:
//! `data`, `display`, `control`, `api`.

pub mod api;
pub mod control;
pub mod data;
pub mod display;
