//! Mounts: seats, requests, the rider state machine, links and transitions.
//!
//! A request takes two steps, which may run on different machines: [`choose_seat`] resolves it to a
//! seat and an entry point, and [`World::begin`] stores a [`TransitionPlan`] for that. The caller then
//! moves the clock with [`World::step`], fires what is due with [`World::fire_due`], and drains [`Event`]s.

pub mod approach;
mod choice;
pub mod clip;
pub mod detour;
mod displacing;
mod door_travel;
mod doors;
mod doorway;
mod dragging;
mod easing;
mod event;
pub mod exit_choice;
pub mod exits;
mod grid;
mod ids;
mod input;
mod links;
mod look;
pub mod moves;
pub mod offers;
mod path;
mod plan;
mod point_grid;
mod refusal;
mod ride;
mod roles;
pub mod rollback;
mod route;
mod slide;
mod smoothing;
mod speed;
mod state;
mod timeline;
mod transitions;
pub mod turns;
mod world;

#[cfg(test)]
mod tests;

pub use approach::Approach;
pub use choice::{Choice, Obstacles, SeatOffer, SeatRules, choose_seat};
pub use door_travel::DoorTravel;
pub use doorway::Doorway;
pub use easing::{CurvePoint, Easing};
pub use event::{Cause, Event};
pub use grid::Grid;
pub use ids::{DoorId, MountId, RiderId, SeatId};
pub use look::LookLimits;
pub use path::Path;
pub use plan::{EntryPointKey, Manner, ServerTiming, TransitionPlan, TransitionSpec};
pub use point_grid::PointGrid;
pub use refusal::Refusal;
pub use ride::{Ride, RiderState};
pub use roles::roles_at_ready;
pub use route::Route;
pub use slide::{Slide, SlideSettings};
pub use smoothing::Smoothing;
pub use speed::{IMPOSSIBLE_CHANGE, Trail};
pub use state::{Phase, State, Transition};
pub use timeline::{ClipKey, Kind, Notify, Timeline};
pub use turns::{Turn, WaitingExit};
pub use world::World;
