//! Mounts: seats, requests, the rider state machine, links and transitions.
//!
//! A request is settled in two steps, which may run on different machines: [`choose_seat`] resolves
//! it to a seat and a way in, and [`World::begin`] applies that. The caller then moves the clock with
//! [`World::advance`], fires what is due with [`World::fire_due`], and drains [`Event`]s.

mod choice;
pub mod clip;
mod doors;
mod event;
pub mod exits;
mod grid;
mod links;
mod refusal;
mod slide;
mod speed;
mod state;
mod timeline;
mod transitions;
mod world;

#[cfg(test)]
mod tests;

pub use choice::{Choice, Obstacles, SeatOffer, Wish, choose_seat};
pub use event::{Cause, Event};
pub use grid::Grid;
pub use refusal::Refusal;
pub use slide::Slide;
pub use speed::Trail;
pub use state::{Phase, Route, State, Transition};
pub use timeline::{ClipKey, Kind, Notify, Timeline};
pub use world::{DoorId, MountId, RiderId, SeatId, World};
