//! The rules of Ride & Wield. No engine, no I/O and no clock: time, distances and the results of
//! physics queries come in as arguments, and events come out.

#![forbid(unsafe_code)]

pub mod clip;
pub mod held;
pub mod mount;
pub mod net;
pub mod pose;
pub mod rigid;
pub mod save;
pub mod tag;
