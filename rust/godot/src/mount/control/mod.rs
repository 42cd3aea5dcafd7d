//! Runs commands, node lifecycle and saving. Every change to the `World` goes through here.

pub mod answer;
pub mod authority;
pub mod boarding;
pub mod changes;
pub mod command;
pub mod crews;
pub mod door_commands;
pub mod driver_input;
mod event_signals;
mod flush;
pub mod leaving;
pub mod lifecycle;
pub mod link_property;
pub mod links;
pub mod listener;
pub mod placing;
pub mod postponed;
pub mod removal;
pub mod requests;
pub mod ride_sync;
pub mod roles;
pub mod saving;
pub mod shuffling;
pub mod shut_down;
pub mod timeline;
pub mod transition;
