//! Moves: full-body get-ins, shuffles and get-outs that need no clips.
//!
//! A [`MovePlan`] holds what every peer agrees on: the stages, their times and the way of the feet
//! frame. A [`MoveAnimation`] keys those stages for one rig, and gives its bones at any time.
//!
//! Both work in the level frame, which has its origin on the seat's marker, its -Z along the seat's
//! heading and its +Y along the standing rider's up. Moves are written for a rider on the seat's
//! left, and mirrored for one on its right.

mod astride;
mod bail;
mod body_solver;
mod cab;
mod cabin;
mod chair;
mod clamber;
mod climbing;
mod curve;
mod displace;
mod door;
mod doorway;
mod dropping;
mod gait;
mod hands;
mod hatch;
mod move_animation;
mod placing;
mod plan;
mod posing;
mod rising;
mod route;
mod site;
mod staging;
#[cfg(test)]
mod tests;
mod tracks;
mod walking;

pub use door::Door;
pub use gait::Gait;
pub use move_animation::{EndPose, MoveAnimation};
pub use plan::MovePlan;
pub use posing::Surroundings;
pub use rising::Rising;
pub use site::{Fault, MoveKind, Seating, Site};

/// The seconds at a seated end of a move in which the pose is handed to or from the seat's own.
pub const HANDOVER: f32 = 0.2;
/// The seconds at a standing end in which the pose fades from or to the game's animation.
pub const STANDING_FADE: f32 = 0.3;
