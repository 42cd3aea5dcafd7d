//! What a body does in its seat: it sways, stays upright, steers and falls limp.
//!
//! Directions and places are in skeleton space, in which a seated rider's seat stands still.

mod accelerometer;
mod body;
mod limp_arms;
mod rim;
mod slump;
mod spring;
mod steering;
mod sway;
mod trunk_bend;

pub use accelerometer::{Accelerometer, Elapsed};
pub use body::{BodyPose, BodySettings, Forces, SeatedBody};
pub use rim::{Grips, Rim};
pub use steering::{RimHand, Steering};
