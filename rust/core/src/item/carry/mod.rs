//! Items on the body, and the moves that lie over the held pose: draws and additive actions.

mod additive;
mod draw;
mod holster;
#[cfg(test)]
mod tests;

pub use additive::{KeptHand, add_motion};
pub use draw::{ArmMove, Fetch, Moves, Poses, upper_body_mask};
pub use holster::{Approach, Hung, Wearer, reach_share};
