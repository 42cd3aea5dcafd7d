//! Runs commands, node lifecycle and saving. Every change to the `World` goes through here.

pub mod boarding;
pub mod commands;
pub mod driver_input;
pub mod flush;
pub mod leaving;
pub mod lifecycle;
pub mod links;
pub mod roles;
pub mod saving;
pub mod shuffling;
pub mod transition;
